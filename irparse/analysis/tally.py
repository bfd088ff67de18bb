"""Counts and sizes that one piece gives by itself. None is unknown, and stays so in any sum."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from irparse.graph.categories import category_at
from irparse.graph.piece import Form, Piece
from irparse.graph.types import total_bytes

_GENERATED = (".iota", ".zeros", ".ones", ".full")
_WORKSPACE_SIZE = re.compile(r", (?:T\.uint64\()?(\d{1,19})(?:u64|\))?, \d++, \d++\)?$")
_ARRAYS = ("tensor", "buffer")


class Tally(NamedTuple):
    categories: Counter[str]
    dtypes: Counter[str]
    fused_functions: int
    vector_ops: int
    constant_bytes: int | None
    allocated_bytes: int | None
    largest_value_bytes: int | None
    jumps_back: bool
    """It has loops that are made of branches."""


def known_sum(values: Iterable[int | None]) -> int | None:
    found = list(values)
    return None if None in found else sum(value or 0 for value in found)


def known_max(values: Iterable[int | None]) -> int | None:
    found = list(values)
    return None if None in found else max((value or 0 for value in found), default=0)


def is_fused_function(form: Form, symbol: str) -> bool:
    return "Primitive" in form.attrs or (form.attrs.get("kind") == "tir" and "fused_" in symbol)


def tally_of(piece: Piece) -> Tally:
    tally: Tally | None = piece.memo.get("tally")
    if tally is None:
        tally = piece.memo["tally"] = _count(piece)
    return tally


def _count(piece: Piece) -> Tally:
    categories: Counter[str] = Counter()
    dtypes: Counter[str] = Counter()
    vector_ops = 0
    constants: list[int | None] = []
    allocations: list[int | None] = []
    values = [argument.type for block in piece.blocks for argument in block.arguments]
    untyped = False
    for (form, category), count in Counter(
        (n.form, category_at(piece, at)) for at, n in enumerate(piece.nodes)
    ).items():
        categories[category] += count
        values += (leaf for type in form.types for leaf in type.elements or (type,))
        if category != "structure" and form.types and form.types[0].dtype:
            dtypes[form.types[0].dtype] += count
        if (
            any(type.kind == "vector" for type in form.types)
            or "lanes" in form.attrs
            or form.name.startswith("vector.")
        ):
            vector_ops += count
        size = total_bytes(form.types)
        if category == "allocation":
            if form.name.endswith("Workspace"):
                size = int(match[1]) if (match := _WORKSPACE_SIZE.search(form.text)) else None
            allocations.append(size and size * count)
        elif _holds_data(form, category):
            constants.append(size and size * count)
        untyped |= category in ("matmul", "convolution", "transpose") and any(not type.text for type in form.types)
    fused = sum(
        is_fused_function(node.form, node.symbol) for node in piece.nodes if node.form.name.endswith("function")
    )
    largest = None if untyped else known_max(type.bytes for type in values if type.kind in _ARRAYS)
    return Tally(
        categories, dtypes, fused, vector_ops, known_sum(constants), known_sum(allocations), largest, _jumps_back(piece)
    )


def _holds_data(form: Form, category: str) -> bool:
    if form.name.endswith(".global"):
        return "constant" in form.attrs or "constant" in form.text.split()
    # A constant whose type is printed and is no number, such as a string, holds no array.
    plain = any(type.text and type.kind == "other" for type in form.types)
    return category == "constant" and not plain and not form.name.endswith(_GENERATED)


def _jumps_back(piece: Piece) -> bool:
    """Whether the branches between blocks form a cycle."""
    if not any(node.successors for node in piece.nodes):
        return False
    targets = [set(piece.nodes[members[-1]].successors) if members else set() for members in piece.members]
    entering = Counter(target for found in targets for target in found)
    free = [block for block in range(len(targets)) if not entering[block]]
    for block in free:
        entering.subtract(targets[block])
        free += (target for target in targets[block] if not entering[target])
    return len(free) < len(targets)
