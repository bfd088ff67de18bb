"""An export is printed like the definition of a symbol, but it refers to the function of that name."""

from dataclasses import replace

from irparse.graph.piece import Node
from irparse.knowledge.equivalences import Equivalence


def _with_target(export: Node) -> Node:
    return replace(export, symbols=(*export.symbols, export.symbol)) if export.symbol else export


EQUIVALENCES = (Equivalence("mlir", restatements={"export": _with_target, "entry_point": _with_target}),)
