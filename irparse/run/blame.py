"""Which passes brought in or removed what a selector matches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irparse.analysis.diff import Diff, diff_modules
from irparse.graph.program import Address
from irparse.run.snapshot import INPUT, Snapshot, Timeline
from irparse.run.splices import Splices
from irparse.run.units import Extent
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.search import addresses, name_matches
from irparse.views.selector import Compound, Selector, parse_selector

_NEED_THE_MODULE = ("target", "host_target", "source", "stack", "scope", "inferred")
"""Conditions that an operation can take from what lies around its function."""


class Blame(NamedTuple):
    """A pass that changed what matches."""

    timeline: str
    snapshot: int
    pass_name: str
    added: int
    removed: int
    total: int
    undoes: str | None
    """An earlier pass whose effect on the matches this one took back."""
    complete: bool
    path: str


COLUMNS = Blame._fields


class _Matches(NamedTuple):
    """All that matches in a module, in a form that adds up over its parts."""

    number: int = 0
    digest: int = 0

    def replacing(self, old: "_Matches", new: "_Matches") -> "_Matches":
        return _Matches(self.number - old.number + new.number, self.digest - old.digest + new.digest)


def blame(timelines: Iterable[Timeline], selector: str) -> list[Blame]:
    """In the order of the timelines, and of the passes in each."""
    parse_selector(selector)
    return [row for timeline in timelines for row in _blame_timeline(timeline, selector)]


def _blame_timeline(timeline: Timeline, selector: str) -> Iterator[Blame]:
    # For each set of matches that has been seen, the pass that moved on from it.
    left_by: dict[_Matches, str] = {}
    parts = _Parts(parse_selector(selector))
    known: _Matches | None = None
    for snapshot in timeline:
        part = parts.change_at(snapshot) if known else None
        modules = part or snapshot.step_modules()
        if modules is None and snapshot is not timeline.snapshots[0]:
            known = known if snapshot.links.splice and snapshot.links.splice.is_idle() else None
            continue
        old, new = modules or (None, snapshot.whole_module)
        if old and old.program is new.program and (known or not snapshot.links.splice):
            continue
        before, after = addresses(old, selector) if old else set(), addresses(new, selector)
        earlier, now = _summed(old, before) if old else _Matches(), _summed(new, after)
        if part and known:
            earlier, now = known, known.replacing(earlier, now)
        known = now
        diff = diff_modules(old, new) if old and before and old.format == new.format else None
        # No diff crosses formats, so there only the net change is known.
        kept = _survivors(diff, before, after) if diff is not None else min(len(before), len(after))
        if kept == len(before) == len(after):
            continue
        undoes = left_by.get(now) if old and _may_undo(snapshot, diff, before, after, kept) else None
        credit = snapshot.credited_pass_or_input
        if old and credit != INPUT:
            left_by[earlier] = credit
        complete = new.complete and (old is None or old.complete) and (not part or snapshot.whole_is_complete)
        counts = len(after) - kept, len(before) - kept, now.number
        yield Blame(timeline.name, snapshot.index, credit, *counts, undoes, complete, snapshot.path)


def _may_undo(snapshot: Snapshot, diff: Diff | None, before: set[Address], after: set[Address], kept: int) -> bool:
    """Operations that were lowered to others, or that go on in another timeline, were not taken back."""
    if snapshot.links.splits:
        return False
    if diff is None:
        return not before
    lowered = sum((gone.part, gone.index) in before for gone, _ in diff.replaced)
    return 2 * lowered < len(before) - kept or len(after) > kept


class _Parts:
    """Tells when the printed function is enough to see what a dump did to the matches in a large module."""

    def __init__(self, selector: Selector) -> None:
        chains = list(selector)
        for chain in chains:
            chains += (inner for compound in chain for negation in compound.negations for inner in negation)
        self._ancestors: list[Compound] = [compound for chain in chains for compound in chain[:-1]]
        conditions = (condition for chain in chains for compound in chain for condition in compound.conditions)
        self._needs_module = any(condition[0] in _NEED_THE_MODULE for condition in conditions)
        self._splices: Splices | None = None
        self._named: set[str] = set()
        self._outside_matches = False

    def change_at(self, snapshot: Snapshot) -> tuple[Module, Module] | None:
        """The old and the new function, or None if the whole module is needed."""
        if snapshot.links.splice is None or snapshot.links.since is None:
            return None
        splices, position = snapshot.links.splice.locate()
        if not splices.is_large:
            return None
        old, new = splices.change(position)
        if self._ancestors and not self._stands_alone(splices, position, old, new):
            return (new, new) if splices.is_idle(position) else None
        return (new, new) if splices.is_idle(position) else None if self._needs_module else (old, new)

    def _stands_alone(self, splices: Splices, position: int, old: Module, new: Module) -> bool:
        """A selector such as `a b` looks through calls, and at what holds the function."""
        if splices is not self._splices:
            program = splices.module_at(position).program
            self._splices, self._named = splices, {symbol for piece in program.pieces for symbol in piece.symbols}
            outside = set(program.outer.op_names)
            self._outside_matches = any(name_matches(name, c.name) for name in outside for c in self._ancestors)
        pieces = (*old.program.pieces, *new.program.pieces)
        used = {symbol for piece in pieces for symbol in piece.symbols}
        self._named |= used
        is_called = any(piece.nodes[0].symbol in self._named for piece in pieces if piece.nodes)
        return splices.steps[position - 1][1].extent is Extent.FUNCTION and not (
            used or is_called or self._outside_matches
        )


def _summed(module: Module, found: set[Address]) -> _Matches:
    pieces = module.program.pieces
    return _Matches(len(found), sum(int.from_bytes(pieces[part].nodes[index].form.digest) for part, index in found))


def _survivors(diff: Diff, before: set[Address], after: set[Address]) -> int:
    """How many operations match on both sides."""
    equal = diff.equal_functions
    old_counts = Counter(part for part, _ in before)
    kept = sum(
        min(count, old_counts[equal[part]]) for part, count in Counter(p for p, _ in after).items() if part in equal
    )
    origins = (diff.origin(Op(diff.new, *address)) for address in after if address[0] not in equal)
    return kept + sum(origin is not None and (origin.part, origin.index) in before for origin in origins)
