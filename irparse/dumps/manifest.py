"""The manifests that `capture` writes beside the dumps: JSON Lines, so that a crash loses no earlier line.

The first line is a header. Each further one is a step, or, from version 2, says how the program ended.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from irparse.dumps.entry import When
from irparse.errors import Error
from irparse.knowledge.captures import CAPTURES

FILE_NAME = "irparse-capture.jsonl"
_VERSIONS = (1, 2)
_NEVER_ENDED = "the capture never ended: its program was killed, or is still running"


class ManifestRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One snapshot."""

    file: str
    """Its name in the manifest's folder; empty if the module printed as nothing."""
    pass_name: str | None
    when: When | None
    depth: int = 0
    seconds: float | None = None
    label: str = ""
    bindings: Mapping[str, Sequence[str]] | None = None
    """The variables that an importer made for each node of the graph in the step before."""


class Manifest(NamedTuple):
    """What a capture says of everything in or under one folder."""

    steps: list[ManifestRecord]
    every_pass: bool
    """False if only named passes were recorded."""
    unfinished: str | None
    """How the program failed to end well. None if it did, and for version 1, which does not say."""
    running: str | None
    """The innermost pass that began and never ended, where every pass was recorded."""
    empty_format: str
    """The format of a step that has no file."""


def read_manifest(text: str) -> Manifest:
    """Read a manifest, or raise `Error`. A last line without its newline was cut off, and is left out."""
    lines = text.split("\n")[:-1]
    number = 1
    steps = []
    try:
        header = msgspec.json.decode(lines[0]) if lines else {"version": _VERSIONS[-1]}
        if header["version"] not in _VERSIONS:
            raise Error(f"it has version {header['version']!r}, and this irparse reads up to version {_VERSIONS[-1]}")
        unfinished = _NEVER_ENDED if header["version"] > 1 else None
        for number, line in enumerate(lines[1:], 2):  # noqa: B007
            record = msgspec.json.decode(line)
            if "ended" in record:
                unfinished = _failure(record)
            else:
                steps.append(msgspec.convert(record, ManifestRecord))
    except (msgspec.DecodeError, ValueError, TypeError, KeyError, RecursionError) as error:
        raise Error(f"line {number} is not a line of a capture manifest ({error})") from None
    every_pass = bool(header.get("every_pass"))
    empty_format = next(hooks.empty_format for hooks in CAPTURES if hooks.empty_format)
    return Manifest(steps, every_pass, unfinished, _running(steps) if every_pass else None, empty_format)


def _failure(record: dict[str, Any]) -> str | None:
    match record["ended"]:
        case "exit":
            return f"the captured program exited with status {record['status']}" if record["status"] != 0 else None
        case "signal":
            return f"the captured program was killed by {record['signal']}"
        case "exception":
            return f"the captured program raised {record['exception']}"
    raise ValueError("an unknown kind of ending")


def _running(steps: list[ManifestRecord]) -> str | None:
    running: list[ManifestRecord] = []
    for step in steps:
        if step.when:
            # A pass that raised never ends, but the program may have gone on.
            while running and running[-1].depth >= step.depth:
                running.pop()
            if step.when == "before":
                running.append(step)
    return running[-1].pass_name if running else None
