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
from irparse.views.op import Op

_LONGEST_EVENT = 160
MOST_SPLICED = 300_000
"""Where a log prints one function at a time, tracing a pass takes the whole module. This many operations in all."""


class _Stretch(NamedTuple):
    length: int
    earlier: Op | None
    event: str = ""
    inferred: bool = False

    def goes_on_with(self, following: "_Stretch") -> bool:
        if self[2:] != following[2:] or not (self.earlier and following.earlier):
            return self[1:] == following[1:]
        first, then = self.earlier, following.earlier
        return (then.module, then.part, then.index) == (first.module, first.part, first.index + self.length)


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
            if merged and merged[-1].goes_on_with(stretch):
                merged[-1] = merged[-1]._replace(length=merged[-1].length + stretch.length)
            else:
                merged.append(stretch)
        store = self._store
        return store.add([
            Descent(length, place_of(earlier, store) if earlier else None, shorten(event, _LONGEST_EVENT), inferred)
            for length, earlier, event, inferred in merged
        ])  # fmt: skip

    def _stretches(self, snapshot: Snapshot, diff: Diff | None) -> Iterator[_Stretch]:
        module = snapshot.module
        if diff is not None and diff.new.text != module.text:
            diff = None
        if diff is not None and diff.old.text == module.text and len(diff.old.origin.stretches) == 1:
            pieces = module.program.pieces
            yield _Stretch(len(pieces[0].nodes), Op(diff.old, 0, 0) if pieces[0].nodes else None)
            if pieces[1:]:
                yield _Stretch(module.program.size - len(pieces[0].nodes), Op(diff.old, 1, 0))
            return
        tracer = Tracer()
        if snapshot.links.whole and (diff is None or diff):
            self._spliced += snapshot.whole_op_counts.total()
        too_dear = snapshot.links.whole and self._spliced > MOST_SPLICED
        for part, piece in enumerate(module.program.pieces):
            twin = None if diff is None else diff.equal_functions.get(part)
            if diff is not None and twin is not None and piece.nodes and diff.old.program.pieces[twin] is piece:
                yield _Stretch(len(piece.nodes), Op(diff.old, twin, 0))
                continue
            for index in range(len(piece.nodes)):
                if twin is not None or too_dear:
                    yield _by_diff(diff, part, index, changed=twin is None)
                else:
                    step = next(tracer.steps(snapshot, Op(module, part, index)))
                    yield _Stretch(1, step.earlier, step.event, step.inferred)


def _by_diff(diff: Diff | None, part: int, index: int, *, changed: bool) -> _Stretch:
    earlier = None if diff is None else diff.origin(Op(diff.new, part, index))
    if earlier is None:
        return _Stretch(1, None, "is not followed further in this report")
    same = not changed or diff is None or earlier.node.form.digest == Op(diff.new, part, index).node.form.digest
    return _Stretch(1, earlier, "" if same else "changed")
