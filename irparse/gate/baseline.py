"""The baseline file: for each rule and module, the value that a good run had."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from irparse.errors import Error
from irparse.graph import fingerprint
from irparse.knowledge.corrections import REVISION
from irparse.output.files import write_atomically
from irparse.text import decode_any

VERSION = 2
"""Of the file's layout. Version 1 holds only `rules`, with the first metrics and the first fingerprints."""


class Recorded(TypedDict):
    """One rule on one module: its value, and what explains a failure."""

    value: int | float | str
    format: NotRequired[str]
    """Of the snapshot that gave it."""
    by_pass: NotRequired[dict[str, Any]]
    """What each pass added to the value or took from it."""
    counted: NotRequired[dict[str, int] | str]
    """The operations behind the value; see `offenders.summary_of`."""
    by_part: NotRequired[dict[str, int]]
    """The value's largest shares, by layer or buffer."""
    estimated: NotRequired[bool]
    """The value is an estimate, where another dump might give the compiler's own."""


class RuleBaseline(TypedDict):
    """One rule on all its modules."""

    measures: str
    modules: dict[str, Recorded]


class RecordedEnd(TypedDict):
    """Where a timeline ended."""

    passes: list[str]
    """The last few."""
    runs: int
    """How often the last of them had run."""
    steps: int


class ModuleRecord(TypedDict, total=False):
    """What tells a module from others of its name, and how far its compilation went."""

    arguments: str
    signature: str
    input: str
    """The start of its input's fingerprint."""
    end: RecordedEnd
    structure: dict[str, str]
    """The start of the fingerprint at each snapshot that a rule looked at."""


@dataclass
class Baseline:
    """The content of a baseline file, of any version."""

    rules: dict[str, RuleBaseline] = field(default_factory=dict)
    modules: dict[str, ModuleRecord] = field(default_factory=dict)
    dumps: list[str] = field(default_factory=list)
    """The names of the dumps, if there were several. A module's key starts with its dump's name and a colon."""
    descriptions: str = ""
    """A hash of the `[[operation]]` tables that were in force."""
    metrics_revision: int = REVISION
    fingerprint_version: int = fingerprint.VERSION

    def add(self, other: "Baseline") -> None:
        """Take in what was recorded of another dump."""
        self.modules |= other.modules
        for name, entry in other.rules.items():
            self.rules.setdefault(name, {"measures": entry["measures"], "modules": {}})["modules"] |= entry["modules"]


def read_baseline(path: str | os.PathLike[str]) -> Baseline:
    """Raises `Error` if the file is missing or damaged, or comes from a later irparse."""
    name = os.fspath(path)
    try:
        data = json.loads(decode_any(Path(path).read_bytes()))
    except FileNotFoundError:
        raise Error(f"{name}: the baseline is missing; make it from a good run with --update-baseline") from None
    except OSError as error:
        raise Error(f"{name}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Error(f"{name}: the baseline is not valid JSON: {error}") from None
    if isinstance(data, dict) and data.get("version", VERSION) not in (1, VERSION):
        raise Error(f"{name}: the baseline has version {data['version']!r}, and this irparse reads 1 and {VERSION}")
    try:
        baseline = _from_version_1(data) if data["version"] == 1 else _from_version_2(data)
        well_formed = _well_formed(baseline)
    except (KeyError, TypeError, AttributeError):
        well_formed = False
    if not well_formed:
        raise Error(f"{name}: this is not a baseline of irparse, or it is damaged")
    if baseline.metrics_revision > REVISION or baseline.fingerprint_version > fingerprint.VERSION:
        raise Error(f"{name}: a later irparse wrote the baseline, and measures differently; upgrade this one")
    return baseline


def _from_version_1(data: Any) -> Baseline:
    keys = {key for rule in data["rules"].values() for key in rule["modules"]}
    dumps = sorted({key.partition(":")[0] for key in keys}) if all(":" in key for key in keys) else []
    return Baseline(data["rules"], dumps=dumps * (len(dumps) > 1), metrics_revision=1, fingerprint_version=1)


def _from_version_2(data: Any) -> Baseline:
    return Baseline(
        data["rules"], data["modules"], data.get("dumps", []), data.get("descriptions", ""),
        data["metrics_revision"], data["fingerprint_version"],
    )  # fmt: skip


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _are_texts(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_entry(entry: Any) -> bool:
    counted = entry.get("counted", "")
    counts = [*entry.get("by_part", {}).values(), *(() if isinstance(counted, str) else counted.values())]
    values = [entry["value"], *entry.get("by_pass", {}).values()]
    return all(map(_is_number, counts)) and all(isinstance(value, str) or _is_number(value) for value in values)


def _is_module(module: Any) -> bool:
    end = module.get("end")
    texts = [
        *(module.get(key, "") for key in ("arguments", "signature", "input")),
        *module.get("structure", {}).values(),
    ]
    return _are_texts(texts) and (
        end is None
        or (end["passes"] and _are_texts(end["passes"]) and all(map(_is_number, (end["runs"], end["steps"]))))
    )


def _well_formed(baseline: Baseline) -> bool:
    rules = baseline.rules.values()
    return (
        all(type(number) is int and number > 0 for number in (baseline.metrics_revision, baseline.fingerprint_version))
        and _are_texts([baseline.descriptions, *baseline.dumps, *(rule["measures"] for rule in rules)])
        and all(_is_entry(entry) for rule in rules for entry in rule["modules"].values())
        and all(map(_is_module, baseline.modules.values()))
    )


def write_baseline(path: str | os.PathLike[str], baseline: Baseline) -> None:
    """As sorted JSON, in the newest version."""
    data = {key: value for key, value in vars(baseline).items() if value or key in ("rules", "modules")}
    write_atomically(path, json.dumps({"version": VERSION, **data}, indent=2, sort_keys=True) + "\n")
