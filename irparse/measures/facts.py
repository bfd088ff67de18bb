"""The meanings of a program's operations, worked out once for each distinct function with all that it names."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from irparse.graph.memo import once
from irparse.graph.piece import Piece
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.dialects import listed
from irparse.knowledge.levels import Level, level_of
from irparse.knowledge.meanings import Meaning, unknown
from irparse.measures.descriptions import described
from irparse.settings.value import NO_SETTINGS, Description, Settings

T = TypeVar("T")
Overrides = Mapping[int, Mapping[int, Description]]
"""What the user says of some nodes, by part and index."""

_MOST_VARIANTS = 4
next_serial = itertools.count(1).__next__


class Variant:
    """What is known of a piece. Programs share it where the piece names the same things."""

    __slots__ = ("memo", "serial")

    def __init__(self) -> None:
        self.serial = next_serial()
        self.memo: dict[Hashable, Any] = {}


class Facts:
    """One program's view of the variants of its pieces."""

    def __init__(self, program: Program, settings: Settings = NO_SETTINGS, overrides: Overrides | None = None) -> None:
        self.program = program
        self.settings = settings
        self.memo: dict[Hashable, Any] = {}
        """Results for the whole program."""
        self._overrides = overrides or {}
        self._variants: dict[int, Variant] = {}
        self._meanings_of: dict[int, list[Meaning]] = {}
        self._calls_of: dict[int, dict[int, list[Site]]] = {}
        self._tables: dict[Hashable, dict[int, Any]] = {}

    @cached_property
    def level(self) -> Level:
        return level_of(self.program)

    def variant(self, part: int) -> Variant:
        """Return what is known of a part, given what it names in this program."""
        if part not in self._variants:
            self._find_variants(part)
        return self._variants[part]

    def _find_variants(self, first: int) -> None:
        program, variants = self.program, self._variants
        stack, entered = [first], set()
        while stack:
            part = stack[-1]
            piece = program.pieces[part]
            if not (piece.symbols or "sought" in piece.memo or part in self._overrides):
                variants[stack.pop()] = _variant_of(piece, ())
                continue
            targets = [program.resolve(symbol, part) for symbol in piece.symbols]
            if part not in entered:
                entered.add(part)
                waiting = [t[0] for t in targets if t and t[0] and t[0] not in variants and t[0] not in entered]
                if waiting:
                    stack += waiting
                    continue
            stack.pop()
            if part in variants:
                continue
            key: list[Hashable] = [self._identity(target, variants) for target in targets]
            # A symbol may name a function in a nested module, which `resolve` does not look into.
            key += (symbol in once(program, _function_names) for symbol in piece.symbols)
            for symbol in tuple(piece.memo.get("sought", ())):
                found = program.resolve(symbol, part)
                key.append(found and (serial_of(program.pieces[found[0]]), found[1]))
            key += self._overrides.get(part, {}).items()
            variants[part] = _variant_of(piece, tuple(key))

    def _identity(self, target: tuple[int, int] | None, variants: dict[int, Variant]) -> Hashable:
        if target is None:
            return None
        if not target[0]:
            return self.program.outer.nodes[target[1]].form.digest
        # What lies on a cycle of calls is shared with no other program.
        return variants[target[0]].serial if target[0] in variants else next_serial()

    def table(self, name: Hashable) -> dict[int, Any]:
        """Return the results of one kind that have been worked out so far, by their part."""
        return self._tables.get(name) or self._tables.setdefault(name, {})

    def forget(self, part: int) -> None:
        """Drop all that is known of a part, because it or what it names has been replaced."""
        tables: list[dict[int, Any]] = [self._variants, self._meanings_of, self._calls_of, *self._tables.values()]
        for table in tables:
            table.pop(part, None)

    def look_again(self, part: int, indices: Iterable[int]) -> bool:
        """Take in that the functions which some nodes name were replaced. False if that changes their meaning."""
        program, meanings, calls = self.program, self.meanings(part), self.calls(part)
        for index in indices:
            site = Site(program, part, index)
            entry = listed(program.format, site.name) or unknown
            if (entry if isinstance(entry, Meaning) else entry(site)) is not meanings[index]:
                return False
            if index in calls:
                calls[index] = [Site(program, *callee.address) for callee in calls[index]]
        # What `once` keeps follows from the meanings. The rest holds results of the callees, and others share it.
        old, self._variants[part] = self.variant(part), Variant()
        self._variants[part].memo.update((key, kept) for key, kept in old.memo.items() if callable(key))
        return True

    def once(self, part: int, compute: Callable[["Facts", int], T]) -> T:
        """Return the result of `compute`, which must hold no part numbers, since other programs share it."""
        memo = self.variant(part).memo
        if compute not in memo:
            memo[compute] = compute(self, part)
        result: T = memo[compute]
        return result

    def meanings(self, part: int) -> list[Meaning]:
        """Return the meaning of each node of a part."""
        if part not in self._meanings_of:
            self._meanings_of[part] = self.once(part, Facts._meanings)
        return self._meanings_of[part]

    def _meanings(self, part: int) -> list[Meaning]:
        program = self.program
        names = program.pieces[part].op_names
        by_name = {name: listed(program.format, name) or unknown for name in set(names)}
        meanings = [
            entry if isinstance(entry := by_name[name], Meaning) else entry(Site(program, part, index))
            for index, name in enumerate(names)
        ]
        for index, description in self._overrides.get(part, {}).items():
            meanings[index] = described(meanings[index], description)
        return meanings

    def meaning(self, site: Site) -> Meaning:
        """Return the meaning of one operation."""
        return (self._meanings_of.get(site.part) or self.meanings(site.part))[site.index]

    def calls(self, part: int) -> dict[int, list[Site]]:
        """Return the functions that each node runs, for the nodes that run any."""
        if part not in self._calls_of:
            meanings, found = self.meanings(part), {}
            for index in self.once(part, _callers):
                # Outside functions, a symbol is mostly an export or an attribute rather than a call.
                if not part and self.program.placements and meanings[index].category in ("structure", "other"):
                    continue
                site, rule = Site(self.program, part, index), meanings[index].callees
                if callees := list(rule(site)) if rule else site.callees:
                    found[index] = callees
            self._calls_of[part] = found
        return self._calls_of[part]


def _function_names(program: Program) -> set[str]:
    return {placement.piece.nodes[0].symbol for placement in program.placements}


def _callers(facts: Facts, part: int) -> list[int]:
    pairs = zip(facts.program.pieces[part].nodes, facts.meanings(part), strict=True)
    return [index for index, (node, meaning) in enumerate(pairs) if node.symbols or meaning.callees]


def serial_of(piece: Piece) -> int:
    """Return a number that no other piece has."""
    serial: int = piece.memo.setdefault("serial", next_serial())
    return serial


def _variant_of(piece: Piece, key: Hashable) -> Variant:
    variants: dict[Hashable, Variant] = piece.memo.get("variants", {})
    if key not in variants:
        # A caller can outlast any number of changes to its callees.
        variants = piece.memo["variants"] = {**dict(list(variants.items())[1 - _MOST_VARIANTS :]), key: Variant()}
    return variants[key]


def facts_of(program: Program) -> Facts:
    """Return a program's facts without any settings."""
    return once(program, Facts)
