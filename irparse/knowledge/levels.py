"""The levels of IR that a compilation goes through, and which one a program is at."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from irparse.graph.conventions import KIND
from irparse.graph.memo import once
from irparse.graph.program import Address, Program
from irparse.knowledge.meanings import COUNTED_CATEGORIES
from irparse.knowledge.registry import Topic

ARRAY_METRICS = frozenset({*COUNTED_CATEGORIES, "flops"} - {"loops", "allocations", "converts"})
"""They describe the model's operations, which late levels no longer show."""
SIZE_METRICS = frozenset({"constant_bytes", "allocated_bytes", "largest_value_bytes"})


@dataclass(frozen=True)
class Level:
    """One level of IR, and the signs that a program is at it."""

    name: str
    rank: int = 1000
    """A program is at the level of the lowest rank that it shows a sign of. The model is 0, and machine code 1000."""
    signs: tuple[str, ...] = ()
    """Dialects, or names of operations up to their second dot."""
    formats: tuple[str, ...] = ()
    """If any are given, only these can be at this level."""
    default: bool = False
    """A program in one of `formats` that shows no sign of any level is at this one."""
    function_kind: str | None = None
    """A function whose attribute `kind` is this counts as an operation of that dialect."""
    dialects: frozenset[str] | None = None
    """All that a program at this level can hold, where that is a closed set."""
    unknown: frozenset[str] = frozenset()
    """Metrics that cannot be told at this level."""
    kernels_only: bool = False
    """Only the code of kernels is left, and not the graph that calls them."""
    opaque_kernels: bool = False
    """The model's operations lie in kernels whose inside is not shown, so selectors are asked of the level before."""
    generated: bool = False
    """Code generated from the last IR of a compiler. It is the end of a module only where there is no other."""
    neutral: tuple[str, ...] = ()
    """Dialects that occur at any level, and so never name one."""
    rejected: Callable[[Program], Iterable[tuple[Address, str]]] | None = None
    """Finds the operations of its `signs` that code generation would reject, each with the pass that lowers it."""


LEVELS: Topic[Level] = Topic("levels")


@cache
def _ranked() -> list[Level]:
    return sorted(LEVELS, key=lambda level: level.rank)


def only_level(format: str) -> Level | None:
    """The level of all text in a format, if it can be at no other."""
    own = [level for level in _ranked() if format in level.formats]
    return own[0] if len(own) == 1 and own[0].default and own[0].dialects else None


def dialects_of(program: Program) -> Counter[str]:
    """How many operations of each dialect it has."""
    counts: Counter[str] = Counter()
    for name, count in program.op_counts.items():
        counts[name.partition(".")[0]] += count
    kinds = {level.function_kind for level in _ranked()}
    for placement in program.placements:
        if (kind := placement.piece.nodes[0].form.attrs.get(KIND)) and kind in kinds:
            counts[kind] += 1
    return counts


def level_of(program: Program) -> Level:
    """A program of dialects that no compiler lists is at a level named after the commonest."""
    return once(program, _level_of)


def _level_of(program: Program) -> Level:
    dialects = dialects_of(program)
    present = {*dialects, *(".".join(name.split(".", 2)[:2]) for name in program.op_counts)}
    possible = [level for level in _ranked() if not level.formats or program.format in level.formats]
    shown = next((level for level in possible if not present.isdisjoint(level.signs)), None)
    neutral = {"core", *(dialect for level in possible for dialect in level.neutral)}
    others = (name for name, _ in dialects.most_common() if name not in neutral)
    return shown or next((level for level in possible if level.default), None) or Level(next(others, program.format))
