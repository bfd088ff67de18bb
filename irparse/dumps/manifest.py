"""The manifest that `capture` writes beside TVM's dumps: JSON Lines, so that a crash loses no earlier line."""

import json
from typing import NamedTuple

from irparse.dumps.entry import When
from irparse.errors import Error

FILE_NAME = "irparse-capture.jsonl"
VERSION = 1


class ManifestRecord(NamedTuple):
    file: str
    pass_name: str | None
    when: When | None
    depth: int = 0
    seconds: float | None = None
    label: str = ""


def read_manifest(text: str) -> tuple[list[ManifestRecord], bool]:
    """The steps, and whether every pass was recorded. A last line without its newline was cut off."""
    lines = text.split("\n")[:-1]
    number = 1
    try:
        header = json.loads(lines[0]) if lines else {"version": VERSION}
        if header["version"] != VERSION:
            raise Error(f"it has version {header['version']!r}, and this irparse reads version {VERSION}")
        steps = []
        for number, line in enumerate(lines[1:], 2):  # noqa: B007
            steps.append(_checked(ManifestRecord(**json.loads(line))))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Error(f"line {number} is not a line of a capture manifest ({error})") from None
    return steps, bool(header.get("every_pass"))


def _checked(step: ManifestRecord) -> ManifestRecord:
    kinds = (str, str | None, str | None, int, float | int | None, str)
    if not all(map(isinstance, step, kinds)) or step.when not in ("before", "after", None):
        raise TypeError("a field has the wrong type")
    return step
