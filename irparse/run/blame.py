"""Which passes brought in or removed what a selector matches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irparse.analysis.diff import Diff, diff_modules
from irparse.graph.program import Address
from irparse.run.snapshot import INPUT, Timeline
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.search import addresses
from irparse.views.selector import parse_selector


class Blame(NamedTuple):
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


def blame(timelines: Iterable[Timeline], selector: str) -> list[Blame]:
    parse_selector(selector)
    return [row for timeline in timelines for row in _blame_timeline(timeline, selector)]


def _blame_timeline(timeline: Timeline, selector: str) -> Iterator[Blame]:
    # For each set of matches that has been seen, the pass that moved on from it.
    left_by: dict[frozenset[tuple[bytes, int]], str] = {}
    for snapshot in timeline:
        modules = snapshot.step_modules()
        if modules is None and snapshot is not timeline.snapshots[0]:
            continue
        old, new = modules or (None, snapshot.whole_module)
        if old and old.program is new.program:
            continue
        before, after = addresses(old, selector) if old else set(), addresses(new, selector)
        diff = diff_modules(old, new) if old and before and old.format == new.format else None
        # No diff crosses formats, so there only the net change is known.
        kept = _survivors(diff, before, after) if diff is not None else min(len(before), len(after))
        if kept == len(before) == len(after):
            continue
        undoes = None
        if old and diff is not None:
            lowered = sum((gone.part, gone.index) in before for gone, _ in diff.replaced)
            undoes = left_by.get(_forms(new, after)) if 2 * lowered < len(before) - kept or len(after) > kept else None
        elif old and not before:
            undoes = left_by.get(_forms(new, after))
        credit = snapshot.credited_pass_or_input
        if old and credit != INPUT:
            left_by[_forms(old, before)] = credit
        complete = new.complete and (old is None or old.complete)
        counts = len(after) - kept, len(before) - kept, len(after)
        yield Blame(timeline.name, snapshot.index, credit, *counts, undoes, complete, snapshot.path)


def _forms(module: Module, found: set[Address]) -> frozenset[tuple[bytes, int]]:
    pieces = module.program.pieces
    return frozenset(Counter(pieces[part].nodes[index].form.digest for part, index in found).items())


def _survivors(diff: Diff, before: set[Address], after: set[Address]) -> int:
    """How many operations match on both sides."""
    equal = diff.equal_functions
    old_counts = Counter(part for part, _ in before)
    kept = sum(
        min(count, old_counts[equal[part]]) for part, count in Counter(p for p, _ in after).items() if part in equal
    )
    origins = (diff.origin(Op(diff.new, *address)) for address in after if address[0] not in equal)
    return kept + sum(origin is not None and (origin.part, origin.index) in before for origin in origins)
