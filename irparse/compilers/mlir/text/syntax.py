"""How a compiler tells the reader about its own dialects: as `MLIR_SYNTAX` in its `mlir_syntax.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from irparse.graph.piece import Access
from irparse.graph.types import Type
from irparse.knowledge.registry import Topic


class Printed(NamedTuple):
    """One operation, with a bare `%` for each value, `@` for each symbol and `{...}` for each region."""

    name: str
    attrs: Mapping[str, str]
    items: Sequence[str]
    """What follows the name: words, types, punctuation, and each bracket with its content as one item."""
    operands: int
    types: tuple[Type, ...]
    """One for each result, by the rules that most dialects follow; `UNKNOWN` where those do not tell."""
    generic: bool


@dataclass(frozen=True)
class DialectSyntax:
    """Each rule may answer None, which leaves it to the general ones."""

    dialects: tuple[str, ...]
    type: Callable[[str], Type | None] | None = None
    """Reads a type that starts with `!` and one of the dialects. The result's `text` is the text given."""
    results: Callable[[Printed], Sequence[Type] | None] | None = None
    """The type of each result. Fingerprints do not depend on it."""
    access: Callable[[Printed], Access | None] | None = None
    """What an operation does to buffers."""
    continues: Callable[[str], object] | None = None
    """Whether a line that starts no operation goes on with the one above it, though it is not indented further."""
    pure: Callable[[str], bool] | None = None
    """Whether an operation of this name that has results may be reordered. Fingerprints depend on it."""


MLIR_SYNTAX: Topic[DialectSyntax] = Topic("mlir_syntax")
_NO_RULES = DialectSyntax(())


@cache
def _by_dialect() -> dict[str, DialectSyntax]:
    return {dialect: syntax for syntax in MLIR_SYNTAX for dialect in syntax.dialects}


def syntax_of(name: str) -> DialectSyntax:
    """The rules for an operation, or for a type without its `!`."""
    return _by_dialect().get(name.partition(".")[0], _NO_RULES)
