"""Operators that code generation would reject, and the passes that lower them."""

from typing import NamedTuple

from irparse.knowledge.lowerings import LOWERINGS
from irparse.views.module import Module
from irparse.views.op import Op


class Unlowered(NamedTuple):
    """An operator that is left, and the pass that lowers it."""

    op: Op
    lowered_by: str


def unlowered(module: Module) -> list[Unlowered]:
    """The operators that code generation would reject, each with the pass that lowers it."""
    return [Unlowered(op, by) for lowering in LOWERINGS for op, by in lowering.rejected(module)]


def checked_dialects() -> set[str]:
    """The dialects that `unlowered` looks at."""
    return {dialect for lowering in LOWERINGS for dialect in lowering.dialects}


def checked_levels() -> list[str]:
    """The names of the levels at which `unlowered` can find anything."""
    return [lowering.level for lowering in LOWERINGS]
