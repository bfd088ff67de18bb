"""Which operators a compiler's code generator rejects, and which pass lowers each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from irparse.knowledge.registry import Topic

if TYPE_CHECKING:
    from irparse.views.module import Module
    from irparse.views.op import Op


@dataclass(frozen=True)
class Lowering:
    """The operators of one level of IR that must be gone before code is generated."""

    level: str
    dialects: frozenset[str]
    rejected: "Callable[[Module], Iterable[tuple[Op, str]]]"
    """Those that a module still has, each with the name of the pass that lowers it."""


LOWERINGS: Topic[Lowering] = Topic("lowerings")
