"""Follows operations back through the passes, to where they began."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from irparse.analysis.lineage.calls import Path, calls_of
from irparse.analysis.lineage.matcher import How
from irparse.analysis.lineage.step import Link, Step, is_whole_kernel
from irparse.graph.memo import once
from irparse.graph.program import Program
from irparse.run.scoped import locate
from irparse.run.snapshot import Snapshot
from irparse.views.module import Module
from irparse.views.op import Graph, Op

COLUMNS = ("snapshot", "pass_name", "event", "name", "function", "path", "line", "source", "inferred")
FIRST = "is in the first snapshot"
CREATED = "created"


class HistoryEvent(NamedTuple):
    """What the pass that ends at `snapshot` did to make `op` out of `earlier`."""

    snapshot: Snapshot
    op: Op
    event: str
    """Empty if the pass left it alone."""
    earlier: Op | None
    inferred: bool = False
    """`earlier` was a choice among equals."""

    @property
    def credit(self) -> str:
        """The name of the pass."""
        return self.snapshot.credited_pass_or_input

    def row(self) -> tuple[object, ...]:
        """Return its values for `COLUMNS`."""
        op, place, source = self.op, self.op.location, self.op.source
        return (
            self.snapshot.index, self.credit, self.event, op.name, op.function_name, place.file, place.line,
            source and str(source), self.inferred,
        )  # fmt: skip


class Transition(NamedTuple):
    """The way from the module of one snapshot back to that of the snapshot it follows from."""

    since: Snapshot
    old: Module
    new: Module
    step: Step


def predecessor(snapshot: Snapshot) -> Snapshot | None:
    """The snapshot that holds what this one was made from, which may lie in another timeline."""
    links, timeline = snapshot.links, snapshot.timeline
    if links.since:
        return links.since
    first = timeline.snapshots[0]
    if snapshot.printed is not first.printed:
        return next((s for s in reversed(timeline.snapshots) if s.index < snapshot.index), None)
    if links.input or not timeline.nested:
        return links.input
    # One kernel's generated code goes on from the end of the module that its timeline is named for.
    owner = timeline.base_name.rpartition("/")[0]
    earlier = (snapshot.shared.snapshots[at].timeline for at in reversed(range(snapshot.index)))
    end = next((other.snapshots[-1] for other in earlier if other.base_name == owner), None)
    return end if end and end.index < snapshot.index and end.format != snapshot.format else None


def transition_to(snapshot: Snapshot) -> Transition | None:
    """Return the way back from a snapshot, or None if it follows from no other."""
    since = predecessor(snapshot)
    if since is None:
        return None
    old, new = since.whole_module, snapshot.whole_module
    bindings = snapshot.entry.bindings if old.program is not new.program else None
    return Transition(since, old, new, Step(old.program, new.program, bindings))


class Tracer:
    """Keeps what it has matched, so that many operations can be followed through the same passes.

    `by_function`: where a log prints the functions of a large module one by one, go through the dumps of the
    operation's own function only. Earlier operations then lie in modules that hold nothing else.
    """

    def __init__(self, *, by_function: bool = False) -> None:
        self._by_function = by_function
        self._functions: dict[Snapshot, Transition] = {}
        self._bases: dict[Snapshot, Module] = {}
        self._transitions: dict[Snapshot, Transition | None] = {}
        self._parts: dict[tuple[Graph, Snapshot], Step] = {}

    def transition(self, snapshot: Snapshot) -> Transition | None:
        """Return `transition_to(snapshot)`, which is made only once."""
        if snapshot not in self._transitions:
            self._transitions[snapshot] = transition_to(snapshot)
        return self._transitions[snapshot]

    def steps(self, snapshot: Snapshot, op: Op) -> Iterator[HistoryEvent]:
        """Yield the events from `snapshot` backwards. The last has no `earlier`, and its event says why."""
        path: Path | None = None
        first = op
        while True:
            while len(path or ()) < 2 and (leap := self._in_its_function(snapshot, op)):
                event, snapshot = leap
                yield event
                if event.earlier is None:
                    return
                op, path = event.earlier, None
            transition = self.transition(snapshot)
            if transition is None:
                break
            if path is None:
                path = self._path_of(op, snapshot, transition.new)
                if path is None:
                    yield HistoryEvent(snapshot, op, "is not in this snapshot", None)
                    return
            link = transition.step.back(path)
            if link is None:
                yield HistoryEvent(snapshot, op, why_it_stops(transition), None)
                return
            earlier = Op(transition.old, *link.path[-1])
            inferred = link.inferred or (link.among_others and is_part_of_kernel(first))
            yield HistoryEvent(snapshot, op, event_of(link, transition.step), earlier, inferred)
            snapshot, op, path = transition.since, earlier, link.path
        yield HistoryEvent(snapshot, op, FIRST, None)

    def _in_its_function(self, snapshot: Snapshot, op: Op) -> "tuple[HistoryEvent, Snapshot] | None":
        """The last change to its function, and the snapshot before that. None where the whole module is needed."""
        if not (self._by_function and snapshot.links.splice and op.part):
            return None
        splices, position = locate(snapshot)
        name = op.piece.nodes[0].symbol
        if not (splices.is_large and splices.base and name):
            return None
        base = self._bases.get(splices.base) or self._bases.setdefault(splices.base, splices.base.module)
        if name not in once(base.program, parts_by_name):
            return None
        at = splices.last_change(name, position)
        if not at:
            twin = self._twin(op, base)
            return (HistoryEvent(snapshot, op, "", twin), splices.base) if twin else None
        changed = splices.steps[at - 1][0]
        if changed not in self._functions:
            old, new = splices.change(at)
            self._functions[changed] = Transition(
                predecessor(changed) or changed, old, new, Step(old.program, new.program)
            )
        since, old, new, step = transition = self._functions[changed]
        own = self._twin(op, new)
        # What a function called may have been inlined.
        if own is None or len(old.program.pieces) != 2 or old.program.pieces[1].symbols:
            return None
        link = step.back(((own.part, own.index),))
        if link is None:
            return HistoryEvent(changed, own, why_it_stops(transition), None), since
        earlier = Op(old, *link.path[-1])
        return HistoryEvent(changed, own, event_of(link, step), earlier, link.inferred), since

    def _twin(self, op: Op, module: Module) -> Op | None:
        """The same operation in another module that holds its function."""
        part = once(module.program, parts_by_name).get(op.piece.nodes[0].symbol)
        same = part and module.program.pieces[part].op_names == op.piece.op_names
        return Op(module, part, op.index) if part and same else None

    def _path_of(self, op: Op, snapshot: Snapshot, whole: Module) -> Path | None:
        """The operation may be of a module that prints more or less of the same snapshot."""
        path: Path = ((op.part, op.index),)
        if op.module.program is whole.program or op.module.text == whole.text:
            return path
        if (op.module, snapshot) not in self._parts:
            self._parts[op.module, snapshot] = Step(whole.program, op.module.program)
        link = self._parts[op.module, snapshot].back(path)
        return link.path if link else None

    def story(self, snapshot: Snapshot, op: Op) -> list[HistoryEvent]:
        """The passes that touched it or in which it could not be told from its like, earliest first."""
        steps = (
            s if s.event else s._replace(event="is one of several alike")
            for s in self.steps(snapshot, op)
            if s.event or s.inferred
        )
        return list(steps)[::-1]


def parts_by_name(program: Program) -> dict[str, int]:
    """Return each function's part by its name, leaving out those that share theirs."""
    names = [piece.nodes[0].symbol for piece in program.pieces[1:]]
    counts = Counter(names)
    return {name: part for part, name in enumerate(names, 1) if counts[name] == 1}


def is_part_of_kernel(op: Op) -> bool:
    """Whether it may come from any operation that went into its kernel, and not only from the main one."""
    return not is_whole_kernel(calls_of(op.module.program), (op.part, op.index))


def event_of(link: Link, step: Step) -> str:
    """Say in a few words what the pass did. Empty if it left the operation alone."""
    if link.how is How.SAME and not step.translated:
        return link.change
    earlier = step.old.site(link.path[-1]).node
    if link.how is How.GENERATED:
        return f"generated for {earlier.symbol or earlier.names[0]}"
    if link.how is How.AROUND:
        return f"made around {earlier.form.name}"
    return f"{'translated' if step.translated else 'made'} from {earlier.form.name}"


def why_it_stops(transition: Transition) -> str:
    """Return the event of an operation that has no origin."""
    if transition.step.translated:
        return f"translated from {transition.old.format}"
    return CREATED if transition.old.complete else "created, or its origin could not be read"
