"""The parts of a module that a pass can run on and print alone, and how a format's text shows them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from irparse.dumps.entry import Entry
from irparse.run.spliced_text import SplicedText


class Extent(Enum):
    """How much of a module a unit is."""

    MODULE = auto()
    CONTAINER = auto()
    """It may hold functions."""
    FUNCTION = auto()
    FRAGMENT = auto()
    """Blocks of a function, which cannot be put back into it."""
    NOTHING = auto()


class Unit(NamedTuple):
    """The operation that a dump prints."""

    extent: Extent
    kind: str = ""
    symbol: str | None = None


NOTHING = Unit(Extent.NOTHING)


class Span(NamedTuple):
    """Whole lines of a text, and the indentation of the first."""

    start: int
    end: int
    indent: str = ""


@dataclass(frozen=True)
class UnitSyntax:
    """What a compiler tells about a format whose passes print only the part that they ran on."""

    format: str
    printed_by: Callable[[Entry], Unit]
    opened_by: Callable[[str], Unit]
    """The unit that starts with a line."""
    printed_spans: Callable[[str], Iterable[Span]]
    """The units in a dump that is not a whole module."""
    find: Callable[[str, Unit], Iterator[Span]]
    """All places in a text that could be the unit."""
    cuts: Callable[[str], Iterable[int]]
    """Starts of lines at which a module can be cut without cutting any unit but itself."""
    symbols: Callable[[str], Iterable[str]]
    """The symbols that a text defines or uses."""
    preamble_end: Callable[[str], int] = lambda _: 0
    """Finds the end of the definitions that each unit needs in order to be read."""
    is_inner_module: Callable[[Entry, Entry], bool] = lambda *_: False
    """Whether the first is a module inside the second, and not its next state."""
    runs: Callable[[str, str], bool] = lambda *_: False
    """Whether the first pass runs the second on what it has changed."""
    without_tables: Callable[[SplicedText], SplicedText] | None = None
    """Drops the tables that each dump numbers afresh, since those of an older module do not fit a newer function."""
    with_declarations: Callable[[SplicedText, SplicedText], SplicedText] | None = None
    """Adds to a spliced module the declarations that its functions need and only the next whole module prints."""
    deletes: Callable[[str, str], bool] | None = None
    """Whether this pass deletes this function, without printing that, once it has removed the last use of it."""


def likeness(syntax: UnitSyntax, a: str, b: str) -> tuple[float, float]:
    """Return the shares of symbols and of lines that two texts have in common, which tell nameless units apart."""

    def share(own: set[str], other: set[str]) -> float:
        return len(own & other) / len(own | other) if own or other else 1.0

    lines = (set(map(str.strip, text.strip().split("\n"))) for text in (a, b))
    return share(set(syntax.symbols(a)), set(syntax.symbols(b))), share(*lines)
