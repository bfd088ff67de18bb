"""The five kinds of edge between operations."""

from collections.abc import Iterator
from typing import Literal

from irparse.graph.memory_edges import memory_edges
from irparse.graph.piece import OUTSIDE, Piece
from irparse.graph.program import Program

EdgeKind = Literal["data", "memory", "control", "call", "contains"]
Edge = tuple[int, int, EdgeKind]


def edges(program: Program) -> Iterator[Edge]:
    """Every edge between operation ids. The use of a block argument is a data edge from the block's owner."""
    parts = program.parts
    for number, (piece, _, _, ids) in enumerate(parts):
        for index, node in enumerate(piece.nodes):
            if parent := program.parent(number, index):
                yield parts[parent[0]].ids[parent[1]], ids[index], "contains"
            for holder, slot in dict.fromkeys(node.operands):
                if holder != ~OUTSIDE:
                    yield ids[holder if holder >= 0 else piece.blocks[~holder].owner], ids[index], "data"
                elif piece.borrows and (lender := program.lent.get(piece.blocks[OUTSIDE].arguments[slot].name)):
                    yield parts[lender[0]].ids[lender[1]], ids[index], "data"
            for symbol in dict.fromkeys(node.symbols):
                if target := program.resolve(symbol, number):
                    target_id = parts[target[0]].ids[target[1]]
                    if parts[target[0]].piece.nodes[target[1]].form.function:
                        yield ids[index], target_id, "call"
                    else:
                        yield target_id, ids[index], "data"
        yield from ((ids[a], ids[b], "control") for a, b in _control_edges(piece))
        yield from ((ids[a], ids[b], "memory") for a, b in memory_edges(program, number))


def _control_edges(piece: Piece) -> Iterator[tuple[int, int]]:
    """Link a branch to the first operation of each block that it goes to, and a control predecessor to its node."""
    for index, node in enumerate(piece.nodes):
        yield from ((holder, index) for holder, _ in node.controls if holder >= 0)
        # A node that names blocks but does not end its own is a phi: the branches already give its edges.
        if node.successors and piece.members[node.block][-1] == index:
            targets = (piece.members[block] for block in dict.fromkeys(node.successors))
            yield from ((index, target[0]) for target in targets if target)
