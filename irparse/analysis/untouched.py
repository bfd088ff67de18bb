"""The operations of a large function that lie away from all that a pass changed. They need no matching."""

from typing import NamedTuple

from irparse.graph.memo import once
from irparse.graph.piece import Piece
from irparse.graph.program import Program
from irparse.knowledge.lineage import Names, clues_for
from irparse.measures.facts import serial_of

LEAST_SIZE = 200


class Untouched(NamedTuple):
    """Both map operations of the new function to their twins in the old one."""

    inner: dict[int, int]
    """These print the same statement on both sides, and so do their operands and users."""
    rim: dict[int, int]
    """The operands and users of the inner ones that are not inner themselves."""


def untouched(old: Program, old_part: int, new: Program, new_part: int) -> Untouched | None:
    """Compare two functions by their results' names. None where names tell nothing, or most of them is touched."""
    before, after = old.pieces[old_part], new.pieces[new_part]
    if len(after.nodes) < LEAST_SIZE or old.format != new.format or clues_for(new.format).names is not Names.LASTING:
        return None
    # The diff and the histories ask one after the other.
    known: tuple[int, Untouched | None] | None = new.memo.get((Untouched, new_part))
    if known is None or known[0] != serial_of(before):
        known = new.memo[Untouched, new_part] = serial_of(before), _untouched(before, after)
    return known[1]


def _untouched(before: Piece, after: Piece) -> Untouched | None:
    if len(after.ordered) * 2 > len(after.nodes) or not (once(before, _is_plain) and once(after, _is_plain)):
        return None
    twins = _same_statements(before, after)
    kept = dict(zip(twins.values(), twins, strict=True))
    changed = set(range(len(after.nodes))).difference(twins)
    gone = set(range(len(before.nodes))).difference(kept)
    near = changed | {holder for index in changed for holder, _ in after.nodes[index].operands}
    near.update(kept[holder] for index in gone for holder, _ in before.nodes[index].operands if holder in kept)
    near.update(index for index, node in enumerate(after.nodes) for holder, _ in node.operands if holder in changed)
    # What a call runs may have changed, and what has an effect may have been reordered.
    near.update(index for index, node in enumerate(after.nodes) if node.symbols or node.form.effect)
    near.update(after.ordered, (kept[index] for index in before.ordered if index in kept))
    if len(near) * 2 > len(after.nodes):
        return None
    inner = {index: twin for index, twin in twins.items() if index not in near}
    rim = {holder for index in inner for holder, _ in after.nodes[index].operands if holder in near}
    rim.update(index for index in near - changed for holder, _ in after.nodes[index].operands if holder in inner)
    return Untouched(inner, {index: twins[index] for index in sorted(rim)})


def _is_plain(piece: Piece) -> bool:
    """Whether it is one list of operations, each with a name of its own, that are tied by their operands alone."""
    is_flat = len(piece.blocks) == 2 and not any(block.arguments for block in piece.blocks)
    return is_flat and len({node.names for node in piece.nodes if not node.controls}) == len(piece.nodes)


def _same_statements(before: Piece, after: Piece) -> dict[int, int]:
    by_name = {node.names: index for index, node in enumerate(before.nodes)}
    named = [by_name.get(node.names, 0) for node in after.nodes]
    twins = {}
    for index, node in enumerate(after.nodes):
        twin = before.nodes[named[index]]
        is_alike = twin.form is node.form or twin.form.digest == node.form.digest
        if named[index] and is_alike and twin.symbols == node.symbols and len(twin.operands) == len(node.operands):
            for at, (holder, slot) in enumerate(node.operands):
                if twin.operands[at] != (named[holder], slot):
                    break
            else:
                twins[index] = named[index]
    return twins
