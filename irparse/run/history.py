"""Follows one operation back through the passes, to where it began."""

from collections.abc import Iterator
from typing import NamedTuple

from irparse.analysis.diff import Diff, diff_modules
from irparse.run.snapshot import Snapshot
from irparse.views.module import Module
from irparse.views.op import Op

COLUMNS = ("snapshot", "pass_name", "event", "name", "function", "path", "line", "source")


class HistoryEvent(NamedTuple):
    """What the pass that ends at `snapshot` did to make `op` out of `earlier`."""

    snapshot: Snapshot
    op: Op
    event: str
    """Empty if the pass left it alone."""
    earlier: Op | None

    @property
    def credit(self) -> str:
        return self.snapshot.credited_pass_or_input

    def row(self) -> tuple[object, ...]:
        op, place = self.op, self.op.location
        return (
            self.snapshot.index,
            self.credit,
            self.event,
            op.name,
            op.function_name,
            place.file,
            place.line,
            op.source and str(op.source),
        )


class Tracer:
    """Keeps the diffs of a timeline, so that many operations can be followed through it."""

    def __init__(self) -> None:
        self._diffs: dict[Snapshot, Diff | Module | None] = {}

    def steps(self, snapshot: Snapshot, op: Op) -> Iterator[HistoryEvent]:
        """From `snapshot` backwards."""
        current: Op | None = op
        while current:
            while snapshot.links.since is None and (earlier := _one_before(snapshot)):
                snapshot = earlier
            since, change = snapshot.links.since or snapshot.links.input, self._change(snapshot)
            if since is None or change is None:
                yield HistoryEvent(snapshot, current, "is in the first snapshot", None)
                return
            if isinstance(change, Module):
                step = _across_formats(snapshot, current, change)
            else:
                step = _through(snapshot, _same_in(change.new, current), change)
            yield step
            snapshot, current = since, step.earlier

    def _change(self, snapshot: Snapshot) -> Diff | Module | None:
        """The diff of a step, or its old module if that is in another format."""
        if snapshot not in self._diffs:
            given = snapshot.links.input
            pair = snapshot.step_modules() or (snapshot.comparable_with(given) if given else None)
            self._diffs[snapshot] = pair and (diff_modules(*pair) if pair[0].format == pair[1].format else pair[0])
        return self._diffs[snapshot]


def _one_before(snapshot: Snapshot) -> Snapshot | None:
    snapshots = snapshot.timeline.snapshots
    return snapshots[at - 1] if (at := snapshots.index(snapshot)) else None


def _same_in(module: Module, op: Op) -> Op:
    """`op` in a module that prints the same lines of the dump, with more or less around them."""
    if module.text == op.module.text:
        return Op(module, op.part, op.index)
    place, name = op.location, op.name
    alike = [
        [other for other in m.walk() if other.name == name and other.location == place] for m in (op.module, module)
    ]
    if len(alike[0]) == len(alike[1]):
        return alike[1][alike[0].index(op)]
    return diff_modules(module, op.module).origin(op) or op


def _through(snapshot: Snapshot, op: Op, diff: Diff) -> HistoryEvent:
    if op.module is not diff.new:
        return HistoryEvent(snapshot, op, "", None)
    if origin := diff.origin(op):
        change = next((c for c in (*diff.moved, *diff.changed) if c.new == op), None)
        verb = "moved " if change in diff.moved else "changed: "
        return HistoryEvent(snapshot, op, verb + "; ".join(change.details) if change else "", origin)
    replaced = {new: old for old, new in diff.replaced}
    if source := replaced.get(op):
        return HistoryEvent(snapshot, op, f"made from {source.name}", source)
    symbols = op.node.symbols
    if symbols and (calls := [gone for gone in diff.removed if gone.node.symbols == symbols]):
        # The k-th new call of a function stands for the k-th that is gone.
        place = [new for new in diff.added if new.node.symbols == symbols].index(op)
        source = calls[min(place, len(calls) - 1)]
        return HistoryEvent(snapshot, op, f"made from {source.name}", source)
    if op.source and (source := next((gone for gone in diff.removed if gone.source == op.source), None)):
        return HistoryEvent(snapshot, op, f"made from {source.name}, which has the same source", source)
    # The body of a new kernel comes from whatever its call replaced, and a new fusion from what went into it.
    holders = set(_holders(op))
    for new, old in replaced.items():
        if new in holders or not holders.isdisjoint(new.callees):
            return HistoryEvent(snapshot, op, f"made from {old.name}", old)
    inside = {inner for holder in (op, *op.callees) for inner in holder.walk()}
    if move := next((move for move in reversed(diff.moved) if move.new in inside), None):
        return HistoryEvent(snapshot, op, f"made around {move.old.name}", move.old)
    return HistoryEvent(snapshot, op, "created", None)


def _holders(op: Op) -> Iterator[Op]:
    holder: Op | None = op
    while holder:
        yield holder
        holder = holder.parent


def _across_formats(snapshot: Snapshot, op: Op, old: Module) -> HistoryEvent:
    """No diff crosses formats, but a translation keeps source locations, and lmhlo the HLO's names."""
    source = op.source
    related = [other for other in old.walk() if source and (other.source == source or source.name in other.node.names)]
    alike = [other for other in related if other.category == op.category] or related[-1:]
    # A loop in the model gives many operations one source: the k-th stands for the k-th.
    place = (
        [own for own in op.module.walk() if own.name == op.name and own.source == source].index(op)
        if len(alike) > 1
        else 0
    )
    earlier = alike[min(place, len(alike) - 1)] if alike else None
    return HistoryEvent(snapshot, op, f"translated from {earlier.name if earlier else old.format}", earlier)


def history_rows(snapshot: Snapshot, op: Op) -> list[tuple[object, ...]]:
    """The passes that touched it, earliest first."""
    return [step.row() for step in Tracer().steps(snapshot, op) if step.event][::-1]
