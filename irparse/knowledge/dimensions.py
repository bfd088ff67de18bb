"""Symbolic sizes: what a format calls them, and how a program reads once they have values."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from irparse.graph.piece import Piece
from irparse.graph.program import Program
from irparse.graph.types import leaves
from irparse.knowledge.registry import Topic

_VARIABLE = re.compile(r"(?<![\w.])[A-Za-z_]\w*+(?![.(])")


class Dimensions(NamedTuple):
    """What one format knows of its symbolic sizes."""

    format: str
    names: Callable[[Piece], Iterable[str]]
    """The sizes that a function uses, in the order in which it first does."""
    bounds: Callable[[str], Mapping[str, int]]
    """The upper bounds that a text states."""
    specialised: Callable[[Program, Mapping[str, int]], Program]
    """The program as if those values had been printed. Its operations keep their lines."""


DIMENSIONS: Topic[Dimensions] = Topic("dimensions")


@cache
def dimensions_of(format: str) -> Dimensions | None:
    """Return None for a format without named sizes."""
    return next((row for row in DIMENSIONS if row.format == format), None)


def variables(expression: str) -> list[str]:
    """Return the names in a size such as `max(2 * n, m)`, without those of functions."""
    return _VARIABLE.findall(expression)


def names_in_shapes(piece: Piece) -> list[str]:
    """The `names` of a format that prints its sizes in its types."""
    arguments = (argument.type for block in piece.blocks for argument in block.arguments)
    forms = dict.fromkeys(node.form for node in piece.nodes)
    results = (type for form in forms for type in form.types)
    shapes = (leaf.shape or () for leaf in leaves((*arguments, *results)))
    sizes = dict.fromkeys(size for shape in shapes for size in shape if isinstance(size, str))
    return list(dict.fromkeys(name for size in sizes for name in variables(size)))
