"""The buffer assignment and live ranges that XLA writes beside its final HLO.

The peak is taken from the ranges, and not from the one that XLA prints. XLA looks for that moment with each step's new
buffers added before the last step's are freed, and then lists a value and its successor in one place both. So its
figure can be a quarter too low, or more than all that it allocated.
"""

import re
from collections.abc import Callable, Mapping

from irparse.knowledge.buffers import AssignedBuffer, Assignment, Kind

_ALLOCATION = re.compile(
    r"^allocation \d++: (?:0x[0-9a-f]++, )?size (\d{1,19})([^\n]*+)((?:\n value: [^\n]*+)*+)", re.M
)
_VALUE = re.compile(r"<\d++ ([^\s{<>]++) ?(\{[\d,]*+\})?[^<>\n]*+> \(size=(\d{1,19}),offset=(\d++)\): ([^\n]*+)")
_STEP = re.compile(r"^ ++\d++:(\S++)$", re.M)
_RANGE = re.compile(r"^ ++([^\s{]++)(\{[\d,]*+\}):(\d{1,9})-(\d{1,9})$", re.M)
_AT_THE_PEAK = re.compile(r"^ ++([^\s{]++)(\{[\d,]*+\}): ([1-9]\d{0,18}) bytes", re.M)
_ON_THE_HOST = re.compile(r", color 5\b")


def read_assignment(side_files: Mapping[str, Callable[[], bytes]]) -> Assignment | None:
    if "buffer-assignment" not in side_files:
        return None
    text = side_files["buffer-assignment"]().decode("utf-8", "ignore").replace("\r", "")
    if not text.endswith("\n") or not _ALLOCATION.search(text):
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
    sized = {(name, element or "{}") for name, element, *_ in _VALUE.findall(text)}
    at_peak = {(name, element): int(size) for name, element, size in _AT_THE_PEAK.findall(rest)}
    if not sized.issuperset(at_peak):
        # The assignment was cut off.
        return None
    live = {(name, element): (int(start), int(end)) for name, element, start, end in _RANGE.findall(rest)}
    buffers = [buffer for _, said, values in allocations for buffer in _buffers(said, values, live)]
    return Assignment(argument, output, alias, temp, _STEP.findall(sequence), buffers, sum(at_peak.values()) or None)


def _buffers(said: str, values: str, live: dict[tuple[str, str], tuple[int, int]]) -> list[AssignedBuffer]:
    """Between an argument's last use and an output's definition, their allocation can hold temporaries."""
    ranged = sorted(
        (live[name, element or "{}"], name, element, type, int(size), offset)
        for name, element, size, offset, type in _VALUE.findall(values)
        if (name, element or "{}") in live
    )
    kinds: list[Kind] = ["constant" if ", constant" in said else "temporary"] * len(ranged)
    if ranged and "maybe-live-out" in said:
        kinds[-1] = "output"
    if ranged and ", parameter " in said:
        kinds[0] = "argument"
    buffers = []
    taken: dict[str, tuple[int, str]] = {}
    for ((start, end), name, element, type, size, offset), kind in zip(ranged[::-1], kinds[::-1], strict=True):
        # A value that hands its place to the next counts once with it.
        taken_at, successor = taken.get(offset, (None, None))
        if taken_at == end:
            end -= 1
        taken[offset] = start, name
        buffers.append(AssignedBuffer(name, element, type, size, kind, start, end, successor))
    return buffers
