"""Attribute, type and location aliases. Their names are numbered afresh in each dump, so only content counts."""

import re

from irparse.compilers.mlir.text.lines import ALIAS
from irparse.compilers.mlir.text.locations import Locations
from irparse.graph.location import Provenance
from irparse.graph.piece import digest_of
from irparse.reading.driver import memoized, per_line

_LONGEST_EXPANSION = 4096
"""Longer content is replaced by its hash, since aliases of aliases can grow without bound."""
_MOST_GROWTH = 64


# A pattern that starts with one fixed character is searched for several times as fast.
_BY_SIGIL = [re.compile(ALIAS.pattern.replace("[#!]", sigil)) for sigil in "#!"]
_AROUND_ALIASES = re.compile(f"({ALIAS.pattern})").split


@per_line
def _split_at_aliases(text: str) -> list[str]:
    """The aliases are at the odd places."""
    return _AROUND_ALIASES(text)


def aliases_in(text: str) -> tuple[str, ...]:
    return tuple({name: None for pattern in _BY_SIGIL for name in pattern.findall(text)})


@memoized
def _hashed(value: str) -> str:
    return f"#alias.x<{digest_of(value).hex()}>"


class Aliases:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self._locations = Locations()

    def define(self, statement: str) -> None:
        name, _, value = map(str.strip, statement.partition("="))
        if value.startswith("loc("):
            self._locations.aliases[name] = value
            return
        value = self.expand(value.removeprefix("type "))
        self.values[name] = value if len(value) <= _LONGEST_EXPANSION else _hashed(value)

    def expand(self, text: str) -> str:
        """Put the content of each known alias in its place."""
        values = self.values
        if not values or len(parts := _split_at_aliases(text)) == 1:
            return text
        names = parts[1::2]
        contents = list(map(values.get, names, names))
        if sum(len(values.get(name, "")) for name in names) > 2 * _LONGEST_EXPANSION + _MOST_GROWTH * len(text):
            contents = [_hashed(values[name]) if name in values else name for name in names]
        expanded = parts.copy()
        expanded[1::2] = contents
        return "".join(expanded)

    def locate(self, loc: str) -> Provenance | None:
        return self._locations.read(loc)
