"""The way back from the operations of one module to those of the module before it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from irparse.analysis.lineage.calls import DEEPEST_CALL, MOST_CALLS, Calls, Path, Said, calls_of, is_function
from irparse.analysis.lineage.evidence import PLUMBING
from irparse.analysis.lineage.items import Item, Unfolded
from irparse.analysis.lineage.matcher import Bindings, How, Match, match
from irparse.analysis.untouched import untouched
from irparse.cache import collector_paused
from irparse.graph.piece import Node
from irparse.graph.program import Address, Program
from irparse.knowledge.lineage import Origin, Origins
from irparse.measures.amount import known_part
from irparse.measures.sources import sources_of
from irparse.measures.work import NO_WORK, work_of
from irparse.text import shorten

_REST = 0
"""Stands for what lies outside functions, with the uncalled functions that only one module has."""


@dataclass(slots=True)
class Link:
    """Where an operation came from."""

    path: Path
    how: How = How.SAME
    inferred: bool = False
    """It was a choice among equals."""
    change: str = ""
    """What happened to an operation that is still the same one."""
    among_others: bool = False
    """The origin is only the main one of the operations in a new kernel."""


Stretch = tuple[Link | None, int, int]
"""Operations in a row: the link of the first, their number, and how far the origin moves on with each (1 or 0)."""


def is_whole_kernel(calls: Calls, address: Address) -> bool:
    """The main operation of a kernel stands for all of it, but a part of its code may come from any other."""
    site = calls.site(address)
    return is_function(site.node) or calls.facts.meaning(site).category in ("call", "fusion")


class Step:
    """Functions of one name are matched when they are first asked about, and each only once."""

    def __init__(self, old: Program, new: Program, bindings: Bindings | None = None) -> None:
        self.old, self.new = calls_of(old), calls_of(new)
        self.translated = old.format != new.format
        self._bindings = bindings
        self._links: dict[int, dict[Path, Link | None]] = {}
        self._kept: dict[int, dict[int, int]] = {}
        """The origins of the operations that needed no matching, for each part that has been matched."""

    def back(self, path: Path) -> Link | None:
        """Find an operation's origin. None if it is new, or nothing shows where it came from."""
        if self.old is self.new:
            return Link(path)
        if self.origins is not None:
            return self._main_origin(self.origins.get(path[-1], ()))
        path, guessed = self._from_a_known_function(path)
        link = (None if self._by_kernel_only else self._walk(path)) or self._generated(path)
        return replace(link, inferred=True) if link and guessed else link

    def back_from_all(self, part: int) -> Iterator[Stretch]:
        """Yield `back` of all the operations in a part."""
        count = len(self.new.program.pieces[part].nodes)
        path, guessed = self._from_a_known_function(((part, 0),))
        if same := self.unchanged(part):
            yield Link(((same, 0),)), count, 1
        elif count and self.origins is None and self._by_kernel_only:
            yield self.back(((part, 0),)), count, 0
        elif self.translated or self.old is self.new or guessed:
            yield from ((self.back(((part, index),)), 1, 0) for index in range(count))
        else:
            # Only the first function of the path can be in both modules, so one match holds them all.
            calls, links, kept, start = path[:-1], self._matched(path[0][0]), self._kept.get(part, {}), 0
            found = [kept[at] - at if at in kept else links.get((*calls, (part, at))) for at in range(count)]
            for shift_or_link, alike in groupby(found):
                length = len(list(alike))
                if isinstance(shift_or_link, int):
                    yield Link(((self._counterparts[part], start + shift_or_link),)), length, 1
                else:
                    yield shift_or_link, length, 0
                start += length

    @cached_property
    def _by_kernel_only(self) -> bool:
        return self.translated and self.new.facts.level.generated and not self.new.has_sources

    def same_function(self, path: Path) -> Link | None:
        """Find a function itself by its name, without matching what it holds. None for any other operation."""
        part, index = path[0]
        other = None if self.translated or index or len(path) > 1 else self._counterparts.get(part)
        return Link(((other, 0),)) if other else None

    @cached_property
    def origins(self) -> Origins | None:
        """The compiler's own answer for a translation, if it has one."""
        return self.new.clues.origins(self.old.program, self.new.program) if self.translated else None

    def _main_origin(self, origins: Sequence[Origin]) -> Link | None:
        """A kernel stands for the operation with the most work in it."""
        facts = self.old.facts

        def weight(origin: Origin) -> tuple[int, int, int]:
            work = work_of(facts, origin.address[0]).totals.get(origin.address[1], NO_WORK)
            return known_part(work.matmul_flops), known_part(work.flops), known_part(work.kernels)

        working = [origin for origin in origins if weight(origin)[1]] or origins
        if not working:
            return None
        main = max(working, key=weight)
        places = {sources_of(facts).of(self.old.site(origin.address), None).frame for origin in working}
        return Link((main.address,), How.MADE_FROM, main.inferred or len(places) > 1, among_others=len(working) > 1)

    def unchanged(self, part: int) -> int | None:
        """The old part that is this very function, if there is one."""
        other = self._counterparts.get(part)
        if not other or self.old.program.pieces[other] is not self.new.program.pieces[part]:
            return None
        return None if part in self._callers_of_new else other

    @cached_property
    def _callers_of_new(self) -> set[int]:
        """A call can be printed before its function is."""
        return {part for made in self._unshared[1] for part, _ in self.new.callers.get(made, ())}

    @cached_property
    def _counterparts(self) -> dict[int, int]:
        """The old function of the same name, for each new one that has one."""
        if self._bindings is not None or (self.translated and self.new.facts.level.generated):
            return {}
        return {part: self.old.parts[name] for name, part in self.new.parts.items() if name in self.old.parts}

    def _from_a_known_function(self, path: Path) -> tuple[Path, bool]:
        """A new function is known only by its calls. If none is given, the first of several is a guess."""
        guessed = False
        while (part := path[0][0]) and part not in self._counterparts and len(path) < DEEPEST_CALL:
            callers = self.new.callers.get(part)
            if not callers or self.kernel_behind(part):
                break
            path, guessed = (callers[0], *path), guessed or len(callers) > 1
        return path, guessed

    def _walk(self, path: Path) -> Link | None:
        """Follow the path back through each of its functions that both modules have."""
        if len(path) == 1:
            return self._within(path)
        starts = [0, *(at for at in range(1, len(path)) if self._starts_anew(path, at))]
        outer: Link | None = None
        for start, end in zip(starts, [*starts[1:], len(path)], strict=True):
            link = self._within(path[start:end])
            if link and outer and link.path[0][0] in self.old.callees(outer.path[-1][0]).get(outer.path[-1][1], ()):
                link = replace(link, path=outer.path + link.path, inferred=link.inferred or outer.inferred)
            outer = link
        return outer

    def _starts_anew(self, path: Path, at: int) -> bool:
        if path[at][0] not in self._counterparts:
            return False
        starts = (start for start in range(at) if not start or path[start][0] in self._counterparts)
        return not any(path[start : at + 1] in self._matched(path[start][0]) for start in starts)

    def _within(self, path: Path) -> Link | None:
        part, index = path[0]
        if len(path) == 1 and (other := self.unchanged(part)):
            return Link(((other, index),))
        links, kept = self._matched(part), self._kept.get(part, {})
        return Link(((self._counterparts[part], kept[index]),)) if index in kept else links.get(path)

    def _matched(self, part: int) -> dict[Path, Link | None]:
        other = self._counterparts.get(part)
        unit = _REST if other is None else part
        if unit not in self._links:
            if self.unchanged(part):
                self._links[unit] = {}
            else:
                with collector_paused():
                    self._links[unit] = self._match(*self._rest()) if other is None else self._match([other], [part])
        return self._links[unit]

    @cached_property
    def _unshared(self) -> tuple[set[int], set[int]]:
        """The functions that only the old module has, and those that only the new one has."""
        shared = self._counterparts
        return set(self.old.parts.values()) - set(shared.values()), set(self.new.parts.values()) - set(shared)

    def _rest(self) -> tuple[list[int], list[int]]:
        gone, made = self._unshared
        olds, news = [0, *sorted(gone - set(self.old.callers))], [0, *sorted(made - set(self.new.callers))]
        if news[1:] and not olds[1:]:
            # Code that was outlined into a function that nothing is seen to call can be known by its sources.
            kept = {id(piece) for piece in self.new.program.pieces}
            changed = [part for part in self.old.parts.values() if id(self.old.program.pieces[part]) not in kept]
            olds += changed if self.new.has_sources else ()
        return olds, news

    def _match(self, olds: list[int], news: list[int]) -> dict[Path, Link | None]:
        # A function is opened if calls of it came or went, since it may have been inlined, outlined or cloned.
        gone, made = self._unshared
        old_calls, new_calls = _called(self.old, olds, gone), _called(self.new, news, made)
        uneven = [name for name in old_calls | new_calls if old_calls[name] != new_calls[name]]
        gone = gone | {self.old.parts[name] for name in uneven}
        made = made | {self.new.parts[name] for name in uneven}
        kept = self._kept[news[0]] = self._untouched(olds[0], news[0], made) if news[0] != _REST else {}
        old = Unfolded(self.old, olds, gone, set(kept.values()), translated=self.translated)
        new = Unfolded(self.new, news, made, kept, translated=self.translated)
        matches = match(old, new, self.new.facts, self.new.clues.names, self._bindings, translated=self.translated)
        links: dict[Path, Link | None] = {
            item.path: None if item in matches else self._from_elsewhere(item, olds) for item in new.items
        }
        for item, found in matches.items():
            change = _change(item, found.old, matches) if found.how is How.SAME and not self.translated else ""
            links[item.path] = Link(found.old.path, found.how, found.inferred, change, found.among_others)
        old.release()
        new.release()
        return links

    def _untouched(self, old: int, new: int, opened: set[int]) -> dict[int, int]:
        """Return the operations that need no matching, with their origins. Nothing new can be a copy of one."""
        found = untouched(self.old.program, old, self.new.program, new)
        if found is None:
            return {}
        olds, pieces = self.old.program.pieces[old].nodes, self.new.program.pieces
        names = {node.names for node in olds}
        made = [node for node in pieces[new].nodes if node.names not in names]
        made += (node for part in opened for node in pieces[part].nodes)
        could_be_copied = _sharing_a_source([self.new.said[loc] for loc in {node.loc for node in made}])
        shared = {loc for loc in {node.loc for node in olds} if could_be_copied(self.old.said[loc])} if made else ()
        old_calls, new_calls = self.old.callees(old), self.new.callees(new)
        inner = found.inner.items()
        kept = {i: twin for i, twin in inner if not (olds[twin].loc in shared or twin in old_calls or i in new_calls)}
        copied = _copied_producers(olds, set(kept.values()), made)
        return {index: twin for index, twin in kept.items() if twin not in copied} if copied else kept

    @cached_property
    def _by_source(self) -> dict[Hashable, list[Address]]:
        """The old operations by source and name, with those of functions that are gone or changed first."""
        program = self.old.program
        kept = {id(piece) for piece in self.new.program.pieces}
        found: dict[Hashable, list[Address]] = {}
        for part, piece in sorted(enumerate(program.pieces), key=lambda each: id(each[1]) in kept):
            for index, node in enumerate(piece.nodes):
                _, frame, name = self.old.said[node.loc]
                for look in (node.form.digest, node.form.name) if frame or name else ():
                    found.setdefault((name, frame, look), []).append((part, index))
        return found

    def _from_elsewhere(self, item: Item, searched: list[int]) -> Link | None:
        """An operation can move, or be copied, from one function that stays into another."""
        if self.translated or not (item.own_name or item.frame) or item.category in PLUMBING:
            return None
        keys = ((item.own_name, item.frame, look) for look in (item.node.form.digest, item.node.form.name))
        alike = next(filter(None, map(self._by_source.get, keys)), None)
        if not alike or alike[0][0] in searched:
            return None
        change = f"moved from {self.old.names[alike[0][0]][0]} to {item.function}"
        return Link((alike[0],), How.SAME, len(alike) > 1, change)

    def kernel_behind(self, part: int) -> Address | None:
        """The operation or function of the old module for which a function of generated code was made."""
        if not (part and self.translated and self.new.facts.level.generated):
            return None
        symbol = self.new.names[part][0]
        names = (symbol, self.old.clues.kernel_of(symbol) or symbol)
        return next(filter(None, map(self.old.kernel_named, names)), None)

    def _generated(self, path: Path) -> Link | None:
        kernel = next(filter(None, (self.kernel_behind(part) for part, _ in reversed(path))), None)
        return Link((kernel,), How.GENERATED) if kernel else None


def _copied_producers(olds: list[Node], left_out: set[int], made: list[Node]) -> set[int]:
    """Find those left out that feed the rest and look like a new operation. A copy without a source is known so."""
    forms = {node.form.digest for node in made}
    waiting = list(set(range(len(olds))) - left_out) if forms else []
    found: set[int] = set()
    for index in waiting:
        for holder, _ in olds[index].operands:
            if holder in left_out and holder not in found and olds[holder].form.digest in forms:
                found.add(holder)
                waiting.append(holder)
    return found


def _sharing_a_source(sources: list[Said]) -> Callable[[Said], bool]:
    """Make a test for having one of these sources. Operations whose names differ have other ones, even on one line."""
    names, frames = {said.name for said in sources}, {said.frame for said in sources} - {None}
    unnamed = {said.frame for said in sources if not said.name} - {None}
    return lambda said: (said.name in names or said.frame in unnamed) if said.name else said.frame in frames


def _called(calls: Calls, parts: list[int], opened: set[int]) -> Counter[tuple[str, int]]:
    """How many calls some parts make of each function that is not opened, directly or through those that are."""
    waiting = list(parts)
    counts: Counter[int] = Counter()
    for part in waiting:
        for callee in (callee for callees in calls.callees(part).values() for callee in callees):
            counts[callee] += 1
            if callee in opened and counts[callee] <= MOST_CALLS:
                waiting.append(callee)
    return Counter({calls.names[part]: count for part, count in counts.items() if part not in opened})


def _change(new: Item, old: Item, matches: dict[Item, Match]) -> str:
    """Say in a few words what the pass did to it. Empty if the pass left it alone."""
    a, b = old.node.form, new.node.form
    if a.name != b.name:
        return f"made from {a.name}"
    details = []
    if a is not b and a.digest != b.digest:
        was, now = a.types[0].text if a.types else "", b.types[0].text if b.types else ""
        if was != now:
            details.append(f"type {shorten(was, 40) or 'none'} → {shorten(now, 40) or 'none'}")
        details += sorted({key for key, _ in a.attrs.items() ^ b.attrs.items()})
        details = details or ["operands" if len(new.operands) != len(old.operands) else "syntax"]
    before, after = old.function, new.function
    if before != after and not b.function:
        return "; ".join((f"moved from {before or 'the top level'} to {after or 'the top level'}", *details))
    holder = matches.get(new.parent) if new.parent else None
    if new.parent and old.parent and not b.function and not (holder and holder.old is old.parent):
        outer, inner = old.parent.node.form.name, new.parent.node.form.name
        if outer != inner:
            return "; ".join((f"moved from {outer} to {inner}", *details))
    return "changed: " + "; ".join(details) if details else ""
