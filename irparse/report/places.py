"""How the page's data points at operations and at lines of the model."""

from collections import Counter

from irparse.graph.memo import once
from irparse.graph.piece import Piece
from irparse.report.schema import Place
from irparse.report.store import Store
from irparse.views.changes import file_name
from irparse.views.op import Op


def _ranks(piece: Piece) -> list[int]:
    """For each node, how many before it start on its line."""
    seen: Counter[int] = Counter()
    ranks = []
    for node in piece.nodes:
        ranks.append(seen[node.line])
        seen[node.line] += 1
    return ranks


def place_of(op: Op, store: Store) -> Place:
    """It holds for every module that has these lines of the dump, with more or less around them."""
    file, line = op.module.origin.locate(op.line)
    return Place(store.file(file), line, once(op.piece, _ranks)[op.index])


def source_label(file: str | None, line: int | None) -> str:
    """Such as `model.py:12`; empty if there is no file."""
    return f"{file_name(file)}:{line}" if file and line else file_name(file) or ""
