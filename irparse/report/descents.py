"""Says what each operation of a snapshot was before the pass. The page chains these into histories."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from irparse.analysis.diff import Diff
from irparse.analysis.history import Tracer, Transition, event_of, is_part_of_kernel, why_it_stops
from irparse.graph.memo import once
from irparse.graph.program import Address, Program
from irparse.report.places import place_of
from irparse.report.schema import Descent
from irparse.report.store import Store
from irparse.run.snapshot import Snapshot
from irparse.store.contents import is_compressed
from irparse.text import shorten
from irparse.views.module import Module
from irparse.views.op import Graph, Op

_LONGEST_EVENT = 160
MOST_TRACED = 160_000_000
"""The characters of text whose operations are traced. After that the diffs, which are at hand, must do."""


@dataclass(slots=True)
class _Range:
    """Operations in a row to which the same happened. They come from one operation, or from a row."""

    length: int
    module: Graph | None
    """Holds what they were before. None if they have no origin."""
    first: Address
    event: str
    inferred: bool
    stride: int


class _Ranges(list[_Range]):
    """Takes the operations of a module in order, and joins those that can be told as one."""

    def add(
        self,
        module: Graph | None,
        first: Address = (0, 0),
        event: str = "",
        inferred: bool = False,
        length: int = 1,
        stride: int = 1,
    ) -> None:
        last = self[-1] if self else None
        if last and last.module is module and last.event == event and last.inferred == inferred:
            distance = _distance(module, last.first, first) if module else last.length
            if last.length == 1 and distance == 0 and (length == 1 or not stride):
                last.stride = 0
            if distance == last.length * last.stride and (last.stride == stride or length == 1):
                last.length += length
                return
        self.append(_Range(length, module, first, event, inferred, stride if length > 1 else 1))

    def add_op(self, earlier: Op | None, event: str = "", inferred: bool = False) -> None:
        if earlier:
            self.add(earlier.module, (earlier.part, earlier.index), event, inferred)
        else:
            self.add(None, event=event, inferred=inferred)


def _distance(module: Graph, first: Address, second: Address) -> int | None:
    """Count the operations from one to another. None if the page may not find both in one snapshot."""
    if first[0] == second[0]:
        return second[1] - first[1]
    if not (first[0] and second[0]) or len(module.origin.line_sources) > 1:
        return None
    starts = once(module.program, _starts)
    return starts[second[0]] + second[1] - starts[first[0]] - first[1]


def _starts(program: Program) -> list[int]:
    return list(accumulate((len(piece.nodes) for piece in program.pieces), initial=0))


def traced_among(snapshots: Sequence[Snapshot]) -> set[Snapshot]:
    """Pick the first snapshots, as far as `MOST_TRACED` allows. A text that repeats the one before costs nothing."""
    paths = {snapshot.path for snapshot in snapshots}
    is_plain = all(os.path.isfile(path) and not is_compressed(path) for path in paths)
    if is_plain and sum(map(os.path.getsize, paths)) < MOST_TRACED:
        return set(snapshots)
    traced: set[Snapshot] = set()
    characters, previous = 0, ""
    for snapshot in snapshots:
        if characters >= MOST_TRACED:
            break
        traced.add(snapshot)
        text = snapshot.excerpt().text
        if text != previous:
            characters += len(text)
        previous = text
    return traced


class Descents:
    """The histories of one run. `traced` holds the indices of the snapshots to trace."""

    def __init__(self, traced: set[int]) -> None:
        self._indices = traced
        self._read_beyond = 0
        """The characters of other snapshots that were read for functions which are printed alone."""

    def of(self, snapshot: Snapshot, diff: Diff | None, files: Store) -> list[Descent]:
        """Say where each operation came from. `diff` is the snapshot's `step_diff`."""
        module, ranges = snapshot.module, _Ranges()
        if diff is not None and diff.new.text != module.text:
            diff = None
        if diff is not None and diff.old.text == module.text and len(diff.old.origin.line_sources) == 1:
            _add_unchanged(ranges, diff.old)
        elif snapshot.index in self._indices and self._read_beyond < MOST_TRACED:
            self._add_traced(ranges, snapshot, diff)
        else:
            _add_by_diff(ranges, module, diff, range(len(module.program.pieces)))
        return [
            Descent(
                each.length,
                place_of(Op(each.module, *each.first), files) if each.module else None,
                each.stride,
                shorten(each.event, _LONGEST_EVENT),
                each.inferred,
            )
            for each in ranges
        ]

    def _add_traced(self, ranges: _Ranges, snapshot: Snapshot, diff: Diff | None) -> None:
        module, tracer = snapshot.module, Tracer(by_function=True)
        # The whole of a large module must not be put together for each function that a log prints.
        alone = snapshot.is_part_of_large_module
        transition = None if alone else tracer.transition(snapshot)
        read: set[Graph] = set()
        for part, piece in enumerate(module.program.pieces):
            if alone and not part:
                _add_by_diff(ranges, module, diff, [part])
            elif transition and transition.new.program is module.program:
                _add_linked(ranges, transition, part)
            else:
                for index in range(len(piece.nodes)):
                    step = next(tracer.steps(snapshot, Op(module, part, index)))
                    read.add((step.earlier or step.op).module)
                    if step.snapshot.printed is snapshot.printed:
                        ranges.add_op(step.earlier, step.event, step.inferred)
                    else:
                        ranges.add_op(step.op)
        if alone:
            self._read_beyond += sum(len(other.text) for other in read)


def _add_linked(ranges: _Ranges, transition: Transition, part: int) -> None:
    """Add the first of `Tracer.steps` for all the operations of a part at once."""
    _, old, new, step = transition
    index = 0
    for link, length, stride in step.back_from_all(part):
        if link is None:
            ranges.add(None, event=why_it_stops(transition), length=length)
        else:
            inferred = link.inferred or (link.among_others and is_part_of_kernel(Op(new, part, index)))
            ranges.add(old, link.path[-1], event_of(link, step), inferred, length, stride)
        index += length


def _add_unchanged(ranges: _Ranges, old: Module) -> None:
    outside = len(old.program.outer.nodes)
    for part, length in enumerate((outside, old.program.size - outside)):
        if length:
            ranges.add(old, (part, 0), length=length)


def _add_by_diff(ranges: _Ranges, module: Module, diff: Diff | None, parts: Iterable[int]) -> None:
    """A diff pairs by structure alone, so what it says of a change is marked as inferred."""
    changed = set() if diff is None else {change.new for change in (*diff.changed, *diff.moved)}
    for part in parts:
        piece = module.program.pieces[part]
        twin = None if diff is None else diff.equal_functions.get(part)
        if diff is not None and twin and diff.old.program.pieces[twin] is piece:
            ranges.add(diff.old, (twin, 0), length=len(piece.nodes))
            continue
        for index in range(len(piece.nodes)):
            op = Op(module if diff is None else diff.new, part, index)
            if diff is None or (earlier := diff.origin(op)) is None:
                ranges.add(None, event="is not followed further in this report")
            else:
                ranges.add_op(earlier, "changed" if op in changed else "", op in changed)
