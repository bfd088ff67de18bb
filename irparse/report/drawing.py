"""What the page needs to draw a diff. It chooses the operations and lays them out itself."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from irparse.analysis.diff import Diff
from irparse.graph.memo import once
from irparse.graph.program import Address
from irparse.measures.facts import Facts
from irparse.measures.paths import memory_edges_of
from irparse.report.places import place_of
from irparse.report.schema import Drawing, Fusion, Ops
from irparse.report.store import Store
from irparse.views.op import Op


def drawing_of(diff: Diff) -> Drawing:
    """Write which operations changed, which are the same on both sides, and the memory edges of the changed ones."""
    changed, moved = ([change.new for change in changes] for changes in (diff.changed, diff.moved))
    by_kind = {"removed": diff.removed, "added": diff.added, "changed": changed, "moved": moved}
    old = [*diff.removed, *(change.old for change in (*diff.changed, *diff.moved))]
    return Drawing(
        changes={kind: _in_rows(ops) for kind, ops in by_kind.items()},
        twins=_twins(diff.origins),
        memoryEdges=[list(_memory_edges(ops)) for ops in (old, [*diff.added, *changed, *moved])],
    )


def _in_rows(ops: Sequence[Op]) -> list[Ops]:
    rows: list[list[int]] = []
    expected = None
    for op in ops:
        if (op.part, op.index) != expected:
            rows.append([op.part, op.index, 0])
        rows[-1][2] += 1
        expected = op.part, op.index + 1
    return [Ops(*row) for row in rows]


def _twins(origins: Mapping[Address, Address]) -> list[tuple[int, int, Ops]]:
    rows: list[list[int]] = []
    expected = None
    for (part, index), (old_part, old_index) in origins.items():
        if (old_part, old_index, part, index) != expected:
            rows.append([old_part, old_index, part, index, 0])
        rows[-1][4] += 1
        expected = old_part, old_index + 1, part, index + 1
    return [(old_part, old_index, Ops(*new)) for old_part, old_index, *new in rows]


def _memory_edges(ops: Sequence[Op]) -> Iterator[tuple[int, int, int]]:
    """Yield the edges that start or end at one of some operations of a module."""
    by_part: dict[int, set[int]] = {}
    for op in ops:
        if op.node.form.access:
            by_part.setdefault(op.part, set()).add(op.index)
    for part, indices in by_part.items():
        for writer, reader in ops[0].module.facts.once(part, memory_edges_of):
            if writer in indices or reader in indices:
                yield part, writer, reader


def fusions_of(diff: Diff, store: Store) -> list[Fusion]:
    """List the fusions that a diff made or filled. The page draws the one that the reader chooses."""
    moved = _filled_fusions(diff)
    # A compiler copies a cheap operation into several fusions, and it has moved into only one of them.
    made = (holder for op in diff.added if op.category == "fusion" for holder in op.callees or (op,))
    added = set(diff.added)
    holders = sorted({*moved, *(holder for holder in made if holder in added)}, key=lambda op: op.id)
    return [Fusion(_title(holder), place_of(holder, store), moved[holder]) for holder in holders]


def _title(holder: Op) -> str:
    return holder.symbol or ", ".join(holder.node.names) or holder.name


def _filled_fusions(diff: Diff) -> Counter[Op]:
    """Count the operations that went into each fusion or new function."""
    added = set(diff.added)
    holders: Counter[Op] = Counter()
    for move in diff.moved:
        parent, function = move.new.parent, move.new.function
        if parent and parent.category == "fusion":
            holders[parent] += 1
        elif function and (function in added or function.part in once(diff.new.facts, _fused_parts)):
            holders[function] += 1
    return holders


def _fused_parts(facts: Facts) -> set[int]:
    return {
        callee.part
        for part in range(len(facts.program.pieces))
        for index, callees in facts.calls(part).items()
        if facts.meanings(part)[index].category == "fusion"
        for callee in callees
    }
