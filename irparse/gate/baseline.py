"""The baseline file: for each rule and module, the value that a good run had."""

import json
import os
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from irparse.errors import Error
from irparse.output.files import write_atomically
from irparse.text import decode_any

VERSION = 1
"""Goes up when a stored value, a fingerprint included, would come out differently; old files are then migrated."""


class Recorded(TypedDict):
    value: int | float | str
    by_pass: NotRequired[dict[str, Any]]
    """What each pass added to the value or took from it. Only explanations use it."""


class RuleBaseline(TypedDict):
    measures: str
    modules: dict[str, Recorded]


Baseline = dict[str, RuleBaseline]


def read_baseline(path: str | os.PathLike[str]) -> Baseline:
    try:
        data = json.loads(decode_any(Path(path).read_bytes()))
    except FileNotFoundError:
        raise Error(
            f"{os.fspath(path)}: the baseline is missing; make it from a good run with --update-baseline"
        ) from None
    except OSError as error:
        raise Error(f"{os.fspath(path)}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Error(f"{os.fspath(path)}: the baseline is not valid JSON: {error}") from None
    if isinstance(data, dict) and data.get("version", VERSION) != VERSION:
        raise Error(
            f"{os.fspath(path)}: the baseline has version {data['version']!r}, and this irparse reads version {VERSION}"
        )
    if not _well_formed(data):
        raise Error(f"{os.fspath(path)}: this is not a baseline of irparse, or it is damaged")
    rules: Baseline = data["rules"]
    return rules


def _well_formed(data: Any) -> bool:
    def is_value(value: Any) -> bool:
        return isinstance(value, str) or (type(value) in (int, float) and abs(value) < float("inf"))

    try:
        return "version" in data and all(
            isinstance(rule["measures"], str)
            and all(
                is_value(m["value"]) and all(map(is_value, m.get("by_pass", {}).values()))
                for m in rule["modules"].values()
            )
            for rule in data["rules"].values()
        )
    except (KeyError, TypeError, AttributeError):
        return False


def write_baseline(path: str | os.PathLike[str], baseline: Baseline) -> None:
    write_atomically(path, json.dumps({"version": VERSION, "rules": baseline}, indent=2, sort_keys=True) + "\n")
