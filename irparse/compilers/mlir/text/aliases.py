"""Attribute, type and location aliases. Their names are numbered afresh in each dump, so only content counts."""

import re

from irparse.compilers.mlir.text.lines import ALIAS
from irparse.compilers.mlir.text.locations import Locations
from irparse.graph.location import Provenance
from irparse.graph.piece import digest_of
from irparse.reading.driver import memoized

_LONGEST_EXPANSION = 4096
"""Longer content is replaced by its hash, since aliases of aliases can grow without bound."""
_MOST_GROWTH = 64


# A pattern that starts with one fixed character is searched for several times as fast.
_BY_SIGIL = [re.compile(ALIAS.pattern.replace("[#!]", sigil)) for sigil in "#!"]


def aliases_in(text: str) -> tuple[str, ...]:
    return tuple({name: None for pattern in _BY_SIGIL for name in pattern.findall(text)})


@memoized
def _hashed(value: str) -> str:
    return f"#alias.x<{digest_of(value).hex()}>"


class Aliases:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self._locations = Locations()
        self._expanded: dict[str, str] = {}

    def define(self, statement: str) -> None:
        name, _, value = (part.strip() for part in statement.partition("="))
        if value.startswith("loc("):
            self._locations.aliases[name] = value
            return
        value = self.expand(value.removeprefix("type "))
        self._expanded.clear()
        self.values[name] = value if len(value) <= _LONGEST_EXPANSION else _hashed(value)

    def expand(self, text: str) -> str:
        if not self.values:
            return text
        if text not in self._expanded:
            grown = sum(len(self.values.get(name, "")) for name in ALIAS.findall(text))
            spell = _hashed if grown > 2 * _LONGEST_EXPANSION + _MOST_GROWTH * len(text) else str
            self._expanded[text] = ALIAS.sub(lambda m: spell(self.values[m[0]]) if m[0] in self.values else m[0], text)
        return self._expanded[text]

    def locate(self, loc: str) -> Provenance | None:
        return self._locations.read(loc)
