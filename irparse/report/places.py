"""How the page's data points at operations."""

from irparse.graph.memo import once
from irparse.graph.piece import Piece
from irparse.report.schema import Place
from irparse.report.store import Store
from irparse.views.op import Op


def _ranks(piece: Piece) -> list[int]:
    """For each node, how many before it start on its line."""
    seen: dict[int, int] = {}
    ranks = []
    for node in piece.nodes:
        rank = seen[node.line] = seen.get(node.line, -1) + 1
        ranks.append(rank)
    return ranks


def place_of(op: Op, store: Store) -> Place:
    """It holds for every module that has these lines of the dump, with more or less around them."""
    file, line = op.module.origin.locate(op.line)
    return Place(store.file(file), line, once(op.piece, _ranks)[op.index])
