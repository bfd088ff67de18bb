"""The order in which a function's operations are taken to run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irparse.graph.piece import Effect, Piece, Ref
from irparse.graph.site import Site
from irparse.measures.facts import Facts
from irparse.measures.work import kernel_holders, region_count


class Enter(NamedTuple):
    """A region begins to run."""

    owner: int
    region: int


class Leave(NamedTuple):
    """A region has run."""

    owner: int
    region: int


Step = int | Enter | Leave
"""A node runs. One with regions comes after them."""


def captured(piece: Piece, index: int) -> Sequence[Ref]:
    """Return a node's operands, and the values from outside that its regions use."""
    operands = piece.nodes[index].operands
    if index not in piece.owned_blocks:
        return operands
    inside = (ref for node in piece.nodes[index + 1 : piece.ends[index]] for ref in node.operands)
    return [*operands, *(ref for ref in inside if (ref[0] if ref[0] >= 0 else piece.blocks[~ref[0]].owner) < index)]


def schedule(facts: Facts, function: Site, returned: Sequence[Ref], *, as_printed: bool) -> list[Step]:
    """Unless the text is a schedule, each operation runs when the results or a side effect first need it.

    So the order depends on the structure alone, as the fingerprint does.
    """
    piece, meanings = function.piece, facts.meanings(function.part)
    holders, effects = facts.once(function.part, kernel_holders), piece.effects
    nodes, owners = piece.nodes, piece.owned_blocks

    def is_open(index: int) -> bool:
        """It only groups statements, whose names stay visible after it."""
        node = nodes[index]
        return index in owners and meanings[index].category == "structure" and not (node.operands or node.form.types)

    def needed(owner: Site, region: int) -> Iterator[Step]:
        for block in owner.blocks(region):
            waiting = piece.members[block][::-1]
            last = waiting[0] if waiting and not (returned and owner is function) else -1
            while waiting:
                index = waiting.pop()
                if is_open(index):
                    waiting += (inner for own in reversed(owners[index]) for inner in reversed(piece.members[own]))
                elif as_printed or effects[index] is Effect.WRITE or index == last:
                    yield index

    def before(index: int) -> Iterator[Step]:
        is_kernel = holders[index] >= 0
        yield from (
            holder for holder, _ in (captured(piece, index) if is_kernel else nodes[index].operands) if holder >= 0
        )
        only_declares = nodes[index].form.function or meanings[index].category == "structure"
        if not is_kernel and (nodes[index].operands or not only_declares):
            for region in range(region_count(piece, index)):
                yield Enter(index, region)
                yield from needed(function.at(index), region)
                yield Leave(index, region)

    steps: list[Step] = []
    seen = {function.index}
    first = [*needed(function, 0), *(holder for holder, _ in returned if holder >= 0)]
    stack: list[tuple[int, Iterator[Step]]] = [(-1, iter(first))]
    while stack:
        for step in stack[-1][1]:
            if not isinstance(step, int):
                steps.append(step)
            elif step not in seen:
                seen.add(step)
                if step in owners:
                    stack.append((step, before(step)))
                    break
                if waiting := [holder for holder, _ in nodes[step].operands if holder >= 0 and holder not in seen]:
                    stack.append((step, iter(waiting)))
                    break
                steps.append(step)
        else:
            steps.append(stack.pop()[0])
    return steps[:-1]
