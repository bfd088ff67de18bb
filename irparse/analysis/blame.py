"""Which passes brought in or removed what a selector matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from irparse.analysis.diff import Diff, diff_modules
from irparse.analysis.pass_rows import Blame
from irparse.graph.program import Address
from irparse.run.records import Counts, Needs, Reading, compares_printed_texts, records_of
from irparse.run.scoped import locate
from irparse.run.snapshot import INPUT, Snapshot, Timeline
from irparse.run.splices import Splices
from irparse.run.units import Extent
from irparse.selector import Compound, Selector, parse_selector
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.search import addresses, compound_matches, name_matches

_NEED_THE_MODULE = ("target", "host_target", "source", "stack", "scope", "inferred")
"""Conditions that an operation can take from what lies around its function."""


COLUMNS = Blame._fields


class _Matches(NamedTuple):
    """All that matches in a module, in a form that adds up over its parts."""

    number: int = 0
    digest: int = 0

    def replacing(self, old: "_Matches", new: "_Matches") -> "_Matches":
        return _Matches(self.number - old.number + new.number, self.digest - old.digest + new.digest)


class _Change(NamedTuple):
    """What one step did to the matches."""

    earlier: _Matches = _Matches()
    now: _Matches = _Matches()
    added: int = 0
    removed: int = 0
    may_undo: bool = False
    complete: bool = True


_NO_STEP, _SAME_TEXT, _NEEDS_ORDER = "no step", "same text", "needs order"
"""These stand for a `_Change`. The last marks a function of a large module, whose totals follow from those before."""


def blame(timelines: Iterable[Timeline], selector: str) -> list[Blame]:
    """Return a row for each pass that changed the matches, in order. The timelines must be of one run."""
    names = [chain[-1].name for chain in parse_selector(selector)]
    timelines = list(timelines)
    snapshots = [snapshot for timeline in timelines for snapshot in timeline]
    if not snapshots:
        return []
    records = records_of(snapshots[0])
    counts = records.known_counts(snapshots)
    known = {name for each in counts.values() for name in each.ops}
    matching = {name for name in known if any(name_matches(name, pattern) for pattern in names)}
    # Where functions are printed alone, their totals start from those of the whole modules.
    spliced = {snapshot.timeline for snapshot in snapshots if snapshot.links.splice}
    suspects = [s for s in snapshots if s.timeline in spliced or not _is_ruled_out(s, counts, matching)]
    read = records.read(Reading(_change_alone, Needs.STEP, (selector,)), suspects, count=True)
    changes = dict(zip(suspects, map(_from_record, read), strict=True))
    return [row for timeline in timelines for row in _blame_timeline(timeline, selector, changes)]


def _is_ruled_out(snapshot: Snapshot, counts: Mapping[int, Counts], matching: set[str]) -> bool:
    """Whether neither side of its step has an operation of a name that matches."""
    sides = (counts.get(side.index) for side in (snapshot, snapshot.links.since) if side)
    return compares_printed_texts(snapshot) and all(side and matching.isdisjoint(side.ops) for side in sides)


def _from_record(record: Any) -> _Change | str:
    return record if isinstance(record, str) else _Change(_Matches(*record[0]), _Matches(*record[1]), *record[2:])


def _change_alone(snapshot: Snapshot, selector: str) -> _Change | str:
    if snapshot.is_part_of_large_module:
        return _NEEDS_ORDER
    return _change(snapshot, snapshot.step_modules(), selector, may_skip=True)


def _change(snapshot: Snapshot, modules: tuple[Module, Module] | None, selector: str, may_skip: bool) -> _Change | str:
    if modules is None and snapshot is not snapshot.timeline.snapshots[0]:
        return _NO_STEP
    old, new = modules or (None, snapshot.whole_module)
    if may_skip and old and old.program is new.program:
        return _SAME_TEXT
    before, after = addresses(old, selector) if old else set(), addresses(new, selector)
    diff = diff_modules(old, new, of_one_compilation=True) if old and before and old.format == new.format else None
    # No diff crosses formats, so there only the net change is known.
    kept = _survivors(diff, before, after) if diff is not None else min(len(before), len(after))
    changed = not kept == len(before) == len(after)
    return _Change(
        _summed(old, before) if old else _Matches(), _summed(new, after), len(after) - kept, len(before) - kept,
        changed and old is not None and _may_undo(diff, before, after, kept),
        new.complete and (old is None or old.complete),
    )  # fmt: skip


def _blame_timeline(timeline: Timeline, selector: str, changes: Mapping[Snapshot, _Change | str]) -> Iterator[Blame]:
    # For each set of matches that has been seen, the pass that moved on from it.
    left_by: dict[_Matches, str] = {}
    parts = PrintedParts(parse_selector(selector))
    known: _Matches | None = None
    for snapshot in timeline:
        change, part = changes.get(snapshot, _NO_STEP), None
        if change == _NEEDS_ORDER:
            part = parts.change_at(snapshot) if known else None
            change = _change(snapshot, part or snapshot.step_modules(), selector, may_skip=known is not None)
        if isinstance(change, str):
            splice = snapshot.links.splice
            known = known if change == _SAME_TEXT or (splice and splice.is_idle()) else None
            continue
        earlier, now = (known, known.replacing(change.earlier, change.now)) if part and known else change[:2]
        known = now
        if not (change.added or change.removed):
            continue
        # What goes on in another timeline was not taken back.
        undoes = left_by.get(now) if change.may_undo and not snapshot.links.splits else None
        credit = snapshot.credited_pass_or_input
        if snapshot.links.since and credit != INPUT:
            left_by[earlier] = credit
        complete = change.complete and (not part or snapshot.whole_is_complete)
        counts = change.added, change.removed, now.number
        yield Blame(timeline.name, snapshot.index, credit, *counts, undoes, complete, snapshot.path)


def _may_undo(diff: Diff | None, before: set[Address], after: set[Address], kept: int) -> bool:
    """Operations that were lowered to others were not taken back."""
    if diff is None:
        return not before
    lowered = sum((gone.part, gone.index) in before for gone, _ in diff.replaced)
    return 2 * lowered < len(before) - kept or len(after) > kept


class PrintedParts:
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
        self._calls_under_ancestors = False

    @property
    def always_suffice(self) -> bool:
        """Whether an operation's own function alone decides if it matches."""
        return not self._ancestors and not self._needs_module

    def change_at(self, snapshot: Snapshot) -> tuple[Module, Module] | None:
        """The old and the new function, or None if the whole module is needed."""
        if snapshot.links.splice is None or snapshot.links.since is None:
            return None
        splices, position = locate(snapshot)
        if not splices.is_large:
            return None
        old, new = splices.change(position)
        # Asked of every dump, since it notes the symbols that each one names.
        alone = not self._ancestors or self._stands_alone(splices, position, old, new)
        if splices.is_idle(position):
            return new, new
        return (old, new) if alone and not self._needs_module else None

    def _stands_alone(self, splices: Splices, position: int, old: Module, new: Module) -> bool:
        """A selector such as `a b` looks through calls, and at what holds the function."""
        if splices is not self._splices:
            whole = splices.module_at(position)
            self._splices, self._named = splices, {symbol for piece in whole.program.pieces for symbol in piece.symbols}
            self._outside_matches = any(not part for part, _ in self._ancestors_in(whole))
            self._calls_under_ancestors = self._calls_under_ancestor(whole)
        pieces = (*old.program.pieces, *new.program.pieces)
        used = {symbol for piece in pieces for symbol in piece.symbols}
        self._named |= used
        if used and not self._calls_under_ancestors:
            self._calls_under_ancestors = self._calls_under_ancestor(old) or self._calls_under_ancestor(new)
        is_called = any(piece.nodes[0].symbol in self._named for piece in pieces if piece.nodes)
        crosses_calls = self._calls_under_ancestors and (used or is_called)
        return splices.steps[position - 1][1].extent is Extent.FUNCTION and not (crosses_calls or self._outside_matches)

    def _ancestors_in(self, module: Module) -> set[Address]:
        return {address for compound in self._ancestors for address in compound_matches(module, compound)}

    def _calls_under_ancestor(self, module: Module) -> bool:
        """Whether the `a` of `a b` is or holds a call. If it never does, no match depends on another function."""
        pieces = module.program.pieces
        held = (pieces[part].nodes[at : pieces[part].ends[at]] for part, at in self._ancestors_in(module))
        return any(node.symbols for nodes in held for node in nodes)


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
