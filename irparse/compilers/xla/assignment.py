"""The buffer assignment and live ranges that XLA writes beside its final HLO."""

import re
from collections.abc import Callable, Mapping

from irparse.knowledge.buffers import AssignedBuffer, Assignment, Kind

_ALLOCATION = re.compile(
    r"^allocation \d++: (?:0x[0-9a-f]++, )?size (\d{1,19})([^\n]*+)((?:\n value: [^\n]*+)*+)", re.M
)
_VALUE = re.compile(r"<\d++ ([^\s{>]++) ?(\{[\d,]*+\})?[^>\n]*+> \(size=(\d{1,19}),[^)\n]*+\): ([^\n]*+)")
_STEP = re.compile(r"^ ++\d++:(\S++)$", re.M)
_RANGE = re.compile(r"^ ++([^\s{]++)(\{[\d,]*+\}):(\d{1,9})-(\d{1,9})$", re.M)
_ON_THE_HOST = re.compile(r", color 5\b")


def read_assignment(side_files: Mapping[str, Callable[[], bytes]]) -> Assignment | None:
    if "buffer-assignment" not in side_files:
        return None
    text = side_files["buffer-assignment"]().decode("utf-8", "ignore").replace("\r", "")
    # XLA prints this after the last allocation, so a file without it was cut off.
    if "\nTotal bytes used" not in text and "\nUsed values:" not in text:
        return None
    allocations = [found for found in _ALLOCATION.findall(text) if not _ON_THE_HOST.search(found[1])]
    flags = ((", parameter ",), ("maybe-live-out",), (", parameter ", "maybe-live-out"), ("preallocated-temp",))
    argument, output, alias, temp = (
        sum(int(size) for size, said, _ in allocations if all(flag in said for flag in wanted)) for wanted in flags
    )
    # Older versions keep the live ranges in the same file.
    ranges = (
        side_files["live-range"]().decode("utf-8", "ignore").replace("\r", "") if "live-range" in side_files else text
    )
    sequence, found, rest = ranges.partition("HloLiveRange")[2].partition("BufferLiveRange:")
    if not found or ("live-range" in side_files and "Live ranges at" not in rest):
        return Assignment(argument, output, alias, temp)
    live = {(name, element): (int(start), int(end)) for name, element, start, end in _RANGE.findall(rest)}
    buffers = [buffer for _, said, values in allocations for buffer in _buffers(said, values, live)]
    return Assignment(argument, output, alias, temp, _STEP.findall(sequence), buffers)


def _buffers(said: str, values: str, live: dict[tuple[str, str], tuple[int, int]]) -> list[AssignedBuffer]:
    """Between an argument's last use and an output's definition, their allocation can hold temporaries."""
    ranged = sorted(
        (live[name, element or "{}"], name, element, type, int(size))
        for name, element, size, type in _VALUE.findall(values)
        if (name, element or "{}") in live
    )
    kinds: list[Kind] = ["constant" if ", constant" in said else "temporary"] * len(ranged)
    if ranged and "maybe-live-out" in said:
        kinds[-1] = "output"
    if ranged and ", parameter " in said:
        kinds[0] = "argument"
    return [
        AssignedBuffer(name, element, type, size, kind, *span)
        for (span, name, element, type, size), kind in zip(ranged, kinds, strict=True)
    ]
