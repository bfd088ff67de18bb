"""A module's functions and who calls them. An operation in a shared function is one thing for each call."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irparse.graph.location import Location, Provenance
from irparse.graph.memo import once
from irparse.graph.piece import FUNCTION, Node
from irparse.graph.program import Address, Program
from irparse.graph.site import Site
from irparse.knowledge.lineage import Names, clues_for
from irparse.measures.facts import facts_of
from irparse.measures.roots import roots, uncalled
from irparse.measures.sources import sources_of

Path = tuple[Address, ...]
"""Calls, outermost first, and then an operation in what the last one calls. The outer calls may be left out."""

MOST_CALLS = 512
"""Calls of calls multiply. No more than this many calls of one function are told apart."""
DEEPEST_CALL = 32
_NOT_IN_A_SYMBOL = re.compile(r"\W")


class Said(NamedTuple):
    """What the text says of an operation's place in the model."""

    stack: tuple[Location, ...]
    frame: tuple[str | None, int | None] | None
    """The `place_of` its innermost frame."""
    name: str | None
    """The framework's name for it."""


class _Sayings(dict[str, Said]):
    """Reads each distinct location of a program once."""

    def __init__(self, program: Program) -> None:
        self._locate = program.locate

    def __missing__(self, loc: str) -> Said:
        frames, name, _ = (self._locate(loc) if loc else None) or Provenance()
        said = self[loc] = Said(frames, place_of(frames[0]) if frames else None, name)
        return said


def place_of(frame: Location) -> tuple[str | None, int | None]:
    """Return its file and line. Some formats keep the file's directory apart, so that is left out."""
    return frame.file and frame.file.rpartition("/")[2], frame.line


class Calls:
    """The call graph of a program, between its parts."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.facts = facts_of(program)
        self.clues = clues_for(program.format)
        self.said = _Sayings(program)
        self._callees: dict[int, dict[int, list[int]]] = {}
        self._calls_in_place: dict[int, dict[Address, list[Address]]] = {}

    def site(self, address: Address) -> Site:
        """The operation at an address."""
        return Site(self.program, *address)

    @cached_property
    def names(self) -> list[tuple[str, int]]:
        """The symbol of each part, and how many earlier parts have the same."""
        seen: Counter[str] = Counter()
        names = [("", -1)]
        for piece in self.program.pieces[1:]:
            symbol = piece.nodes[0].symbol
            names.append((symbol, seen[symbol]))
            seen[symbol] += 1
        return names

    @cached_property
    def parts(self) -> dict[tuple[str, int], int]:
        """The part that has each of `names`."""
        return {name: part for part, name in enumerate(self.names) if part}

    def callees(self, part: int) -> dict[int, list[int]]:
        """The parts that each operation of a part runs."""
        if part not in self._callees:
            found = {
                index: parts
                for index, sites in self.facts.calls(part).items()
                if (parts := [site.part for site in sites if site.part not in (0, part)])
            }
            for index, meaning in enumerate(self.facts.meanings(part)):
                if meaning.category == "call" and index not in found:
                    name = self.clues.launched(self.site((part, index)))
                    if name and (callee := self.parts.get((name, 0), part)) != part:
                        found[index] = [callee]
            self._callees[part] = found
        return self._callees[part]

    @cached_property
    def callers(self) -> dict[int, list[Address]]:
        """The calls of each part that is called."""
        callers: dict[int, list[Address]] = {}
        for part in range(len(self.program.pieces)):
            for index, callees in sorted(self.callees(part).items()):
                for callee in dict.fromkeys(callees):
                    callers.setdefault(callee, []).append((part, index))
        return callers

    def calls_in_place(self, function: Site) -> list[Address]:
        """The calls of a function that is printed inside another."""
        part = function.part
        if part not in self._calls_in_place:
            found: dict[Address, list[Address]] = {}
            for index, callees in self.facts.calls(part).items():
                for callee in callees:
                    found.setdefault(callee.address, []).append((part, index))
            self._calls_in_place[part] = found
        return self._calls_in_place[part].get(function.address, [])

    def category(self, address: Address) -> str:
        """The category of an operation."""
        return self.facts.meanings(address[0])[address[1]].category

    @cached_property
    def _kernels(self) -> dict[str, Address]:
        found = {_plain(symbol): (part, 0) for (symbol, repeat), part in self.parts.items() if not repeat}
        if self.clues.names is Names.LASTING:
            for part, piece in enumerate(self.program.pieces):
                for index, node in enumerate(piece.nodes):
                    if node.names:
                        found.setdefault(_plain(node.names[0]), (part, index))
        return found

    def kernel_named(self, name: str) -> Address | None:
        """What generated code of that name was made for: a function, or else the operation with such a result."""
        return self._kernels.get(_plain(name))

    @property
    def has_sources(self) -> bool:
        """Whether the text places any operation in the model."""
        return sources_of(self.facts).any_printed

    @cached_property
    def _dead_starts(self) -> set[int]:
        return set(uncalled(self.facts)) - set(roots(self.facts)) - {0}

    @cached_property
    def dead(self) -> set[int]:
        """The functions that never run, such as a private one that nothing calls, and what only that one calls."""
        if not self._dead_starts:
            return set()
        return set(range(len(self.program.pieces))) - {part for _, part in self.contexts()}

    def contexts(self) -> Iterator[tuple[Path, int]]:
        """Each part that can run, once for each chain of calls that reaches it."""
        starts = (part for part in range(len(self.program.pieces)) if part not in self.callers)
        waiting: list[tuple[Path, int]] = [((), part) for part in starts if part not in self._dead_starts]
        reached: Counter[int] = Counter()
        for calls, part in waiting:
            yield calls, part
            if len(calls) < DEEPEST_CALL:
                for index, callees in sorted(self.callees(part).items()):
                    for callee in callees:
                        if reached[callee] < MOST_CALLS and all(callee != outer for outer, _ in calls):
                            reached[callee] += 1
                            waiting.append(((*calls, (part, index)), callee))


def _plain(symbol: str) -> str:
    """Assemblers allow fewer characters in a name than compilers do."""
    return _NOT_IN_A_SYMBOL.sub("_", symbol)


def is_function(node: Node) -> bool:
    """Whether it is a function of the module, or one that is printed in place inside another."""
    return node.form.function or node.form.name == FUNCTION


def calls_of(program: Program) -> Calls:
    """The call graph of a program, which is made once."""
    return once(program, Calls)
