"""For each operation of a snapshot, what it was before the pass. The page chains these into histories."""

from collections.abc import Iterator
from typing import NamedTuple

from irparse.analysis.diff import Diff
from irparse.report.places import place_of
from irparse.report.schema import Descent, Ref
from irparse.report.store import Store
from irparse.run.history import Tracer
from irparse.run.snapshot import Snapshot
from irparse.text import shorten
from irparse.views.module import Module
from irparse.views.op import Op

_LONGEST_EVENT = 160
MOST_SPLICED = 300_000
"""Where a log prints one function at a time, tracing a pass takes the whole module. This many operations in all."""


class _Stretch(NamedTuple):
    length: int
    earlier: Op | None
    event: str = ""
    inferred: bool = False
    stride: int = 1

    def joined(self, following: "_Stretch") -> "_Stretch | None":
        """None if the two cannot be told as one."""
        first, then, stride = self.earlier, following.earlier, self.stride
        if self[2:4] != following[2:4] or (first is None) != (then is None):
            return None
        if first and then:
            stride = then.index - first.index if self.length == following.length == 1 else stride
            place = first.module, first.part, first.index + self.length * stride
            strides = (0, 1) if following.length == 1 else (following.stride,)
            if stride not in strides or (then.module, then.part, then.index) != place:
                return None
        return _Stretch(self.length + following.length, first, self.event, self.inferred, stride)


class Descents:
    """The histories of one report."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._spliced = 0

    def add(self, snapshot: Snapshot, diff: Diff | None) -> Ref | None:
        """`diff` is the snapshot's `step_diff`. None if there is no room."""
        if self._store.full:
            return None
        merged: list[_Stretch] = []
        for stretch in self._stretches(snapshot, diff):
            if merged and (joined := merged[-1].joined(stretch)):
                merged[-1] = joined
            else:
                merged.append(stretch)
        store = self._store
        return store.add([
            Descent(length, place_of(op, store) if op else None, stride, shorten(event, _LONGEST_EVENT), inferred)
            for length, op, event, inferred, stride in merged
        ])  # fmt: skip

    def _stretches(self, snapshot: Snapshot, diff: Diff | None) -> Iterator[_Stretch]:
        module = snapshot.module
        if diff is not None and diff.new.text != module.text:
            diff = None
        if diff is not None and diff.old.text == module.text and len(diff.old.origin.stretches) == 1:
            return _unchanged(diff.old)
        if snapshot.links.whole:
            self._spliced += snapshot.whole_op_counts.total()
            if self._spliced > MOST_SPLICED:
                return _by_diff(module, diff)
        return _traced(snapshot)


def _unchanged(old: Module) -> Iterator[_Stretch]:
    outside = len(old.program.outer.nodes)
    for part, length in enumerate((outside, old.program.size - outside)):
        if length:
            yield _Stretch(length, Op(old, part, 0))


def _traced(snapshot: Snapshot) -> Iterator[_Stretch]:
    module, tracer = snapshot.module, Tracer()
    transition = tracer.transition(snapshot)
    for part, piece in enumerate(module.program.pieces):
        if transition and transition.new.program is module.program and (same := transition.step.unchanged(part)):
            yield _Stretch(len(piece.nodes), Op(transition.old, same, 0))
            continue
        for index in range(len(piece.nodes)):
            step = next(tracer.steps(snapshot, Op(module, part, index)))
            yield _Stretch(1, step.earlier, step.event, step.inferred)


def _by_diff(module: Module, diff: Diff | None) -> Iterator[_Stretch]:
    """A diff pairs by structure alone, so what it says of a change is marked as inferred."""
    changed = set() if diff is None else {change.new for change in (*diff.changed, *diff.moved)}
    for part, piece in enumerate(module.program.pieces):
        for index in range(len(piece.nodes)):
            op = Op(module if diff is None else diff.new, part, index)
            if diff is None or (earlier := diff.origin(op)) is None:
                yield _Stretch(1, None, "is not followed further in this report")
            else:
                yield _Stretch(1, earlier, "changed" * (op in changed), op in changed)
