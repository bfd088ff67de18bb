"""The buffer assignment and live ranges that XLA writes beside its final HLO.

The peak is taken from the ranges, and not from the one that XLA prints. XLA looks for that moment with each step's new
buffers added before the last step's are freed, and then lists a value and its successor in one place both. So its
figure can be a quarter too low, or more than all that it allocated.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from irparse.compilers.xla.spaces import is_tiled, space_name
from irparse.knowledge.buffers import AssignedBuffer, Assignment

_ALLOCATION = re.compile(
    r"^allocation \d++: (?:0x[0-9a-f]++, )?size (\d{1,19})([^\n]*+)((?>\n value: [^\n]*+)*+)", re.M
)
_VALUE = re.compile(r"<\d++ ([^\s{<>]++) ?(\{[\d,]*+\})?[^<>\n]*+> \(size=(\d{1,19}),offset=(\d++)\): ([^\n]*+)")
_STEP = re.compile(r"^ ++\d++:(\S++)$", re.M)
_RANGE = re.compile(r"^ ++([^\s{]++)(\{[\d,]*+\}):(\d{1,9})-(\d{1,9})$", re.M)
_AT_THE_PEAK = re.compile(r"^ ++([^\s{]++)(\{[\d,]*+\}): ([1-9]\d{0,18}) bytes", re.M)
_COLOR = re.compile(r", color (\d{1,9})")

_Ranges = dict[tuple[str, str], tuple[int, int]]
"""The first and last step of each value, by its name and its place in a tuple."""


class _Allocation(NamedTuple):
    size: int
    flags: str
    values: str
    """The lines that list what it holds."""
    space: str

    @property
    def is_argument(self) -> bool:
        return ", parameter " in self.flags

    @property
    def is_output(self) -> bool:
        return "maybe-live-out" in self.flags


def _text(stored: Callable[[], bytes]) -> str:
    return stored().decode("utf-8", "ignore").replace("\r", "")


def _allocations(text: str) -> list[_Allocation]:
    on_tpu = is_tiled(text)
    allocations = []
    for size, flags, values in _ALLOCATION.findall(text):
        color = _COLOR.search(flags)
        allocations.append(
            _Allocation(int(size), flags, values, space_name(int(color[1]) if color else 0, on_tpu=on_tpu))
        )
    return allocations


def allocated_bytes(assignment: Callable[[], bytes]) -> int | None:
    """Add up the allocations in the main memory. None if the file lists none."""
    allocations = _allocations(_text(assignment))
    return sum(allocation.size for allocation in allocations if not allocation.space) if allocations else None


def read_assignment(side_files: Mapping[str, Callable[[], bytes]]) -> Assignment | None:
    """None if there is no assignment, or it was cut off."""
    text = _text(side_files["buffer-assignment"]) if "buffer-assignment" in side_files else ""
    allocations = _allocations(text)
    if not (allocations and text.endswith("\n")):
        return None
    main = [allocation for allocation in allocations if not allocation.space]
    totals = Assignment(
        argument_bytes=sum(each.size for each in main if each.is_argument),
        output_bytes=sum(each.size for each in main if each.is_output),
        alias_bytes=sum(each.size for each in main if each.is_argument and each.is_output),
        temp_bytes=sum(each.size for each in main if "preallocated-temp" in each.flags),
    )
    # Older versions keep the live ranges in the same file.
    ranges = _text(side_files["live-range"]) if "live-range" in side_files else text
    sequence, found, rest = ranges.partition("HloLiveRange")[2].partition("BufferLiveRange:")
    if not found or ("live-range" in side_files and "Live ranges at" not in rest):
        return totals
    sized = {(name, element or "{}") for name, element, *_ in _VALUE.findall(text)}
    at_peak = {(name, element) for name, element, _ in _AT_THE_PEAK.findall(rest)}
    if not sized.issuperset(at_peak):
        return None
    schedule = _STEP.findall(sequence)
    live = {(name, element): (int(start), int(end)) for name, element, start, end in _RANGE.findall(rest)}
    buffers = [buffer for allocation in allocations for buffer in _buffers(allocation, live, len(schedule))]
    return totals._replace(schedule=schedule, buffers=buffers)


def _buffers(allocation: _Allocation, live: _Ranges, last_step: int) -> list[AssignedBuffer]:
    """Between an argument's last use and an output's definition, their allocation can hold temporaries."""
    ranged = sorted(
        (live[name, element or "{}"], name, element, type, int(size), offset)
        for name, element, size, offset, type in _VALUE.findall(allocation.values)
        if (name, element or "{}") in live
    )
    buffers = []
    taken: dict[str, tuple[int, str]] = {}
    for (start, end), name, element, type, size, offset in reversed(ranged):
        # A value that hands its place to the next counts once with it.
        taken_at, successor = taken.get(offset, (None, None))
        if taken_at == end:
            end -= 1
        taken[offset] = start, name
        buffers.append(AssignedBuffer(name, element, type, size, "temporary", start, end, successor, allocation.space))
    if not buffers:
        return []
    if ", constant" in allocation.flags:
        # It is loaded with the program, however briefly it is used.
        return [buffers[-1]._replace(kind="constant", start=0, end=last_step)]
    if allocation.is_output:
        buffers[0] = buffers[0]._replace(kind="output")
    if allocation.is_argument:
        argument = buffers.pop()._replace(kind="argument")
        # What updates a donated argument in place, as each trip of a loop does, is still that argument.
        while buffers and buffers[-1].bytes == argument.bytes and buffers[-1].start <= argument.end + 1:
            argument = argument._replace(end=max(argument.end, buffers.pop().end))
        buffers.append(argument)
    return buffers
