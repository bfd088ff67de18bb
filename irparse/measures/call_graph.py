"""The measures of functions that call each other, updated by the one that changed."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, reduce
from operator import or_

from irparse.graph.memory_edges import argument_access
from irparse.graph.piece import Piece
from irparse.graph.site import Site
from irparse.measures.call_peaks import CallPeaks
from irparse.measures.facts import Facts
from irparse.measures.memory import entries
from irparse.measures.metrics import MEMORY_METRICS, WORK_METRICS, Measures, measure, own_measures
from irparse.measures.paths import Chains, paths_of
from irparse.measures.roots import roots
from irparse.measures.tally import tally_of
from irparse.measures.work import NO_WORK, Work, add, callee_settings, region_count, work_of

_LARGEST = 1 << 128
"""Far beyond this, work stops multiplying, and so is no sum."""


class _Function:
    """A function's figures, which follow those of its callees."""

    def __init__(self, facts: Facts, part: int) -> None:
        self._facts, self._part = facts, part
        self.own = own_measures(facts, part)
        self.work = work_of(facts, part).whole
        self.chains = Chains(facts, part, paths_of(facts))

    @property
    def outside(self) -> Hashable:
        """What callers and the choice of entries depend on, apart from memory and the figures that are followed."""
        program, head = self._facts.program, self._facts.meanings(self._part)[0]
        site = Site(program, self._part, 0)
        kind = site.form.function, bool(site.blocks()), head.private, head.entry, head.role
        return kind, argument_access(program, self._part), self.work.executed

    @cached_property
    def _runs(self) -> dict[str, list[int | None]]:
        """For each callee, how often each call of it runs. None in a branch, which counts only if it is the dearest."""
        facts, part = self._facts, self._part
        piece, meanings, repeats = facts.program.pieces[part], facts.meanings(part), work_of(facts, part).runs
        found: dict[str, list[int | None]] = {}
        for call, callees in facts.calls(part).items():
            for body, callee in enumerate(callees, region_count(piece, call)):
                index, runs = call, 1
                while index >= 0 and not meanings[index].exclusive:
                    times = repeats[index][body] if index in repeats else 1
                    runs *= 1 if times is None else times
                    block = piece.blocks[piece.nodes[index].block]
                    index, body = block.owner, block.region
                found.setdefault(callee.node.symbol, []).append(runs if index < 0 and runs < _LARGEST else None)
        return found

    def add_work(self, callee: str, more: Work) -> bool:
        """Take in that each run of a callee does more work. False if this function's is no sum of that."""
        for runs in self._runs.get(callee, ()) if more != NO_WORK else ():
            if runs is None:
                return False
            self.work = add((self.work, more.times(runs)))
        return True

    def follow_unknown(self, callee: str, old: int, unknown_in: Callable[[str], int]) -> bool:
        """Take in that other figures of a callee are unknown than `old`. False if this function's cannot be told."""
        new = unknown_in(callee)
        if new == old or callee not in self._runs:
            return True
        still = reduce(or_, (unknown_in(name) for name, runs in self._runs.items() if all(runs)), 0)
        self.work = self.work._replace(unknown=self.work.unknown | new)
        return all(self._runs[callee]) and not old & ~still


def _calls_plainly(facts: Facts, part: int) -> bool:
    """Whether it calls only other whole functions, by their names, and not from a kernel."""
    named = set(facts.program.pieces[part].symbols)
    callees = (callee for found in facts.calls(part).values() for callee in found)
    return all(c.part not in (0, part) and not c.index and c.node.symbol in named for c in callees) and not any(
        in_kernel for _, in_kernel in callee_settings(facts, part, in_kernel=False)
    )


def _difference(new: Work, old: Work) -> Work:
    return Work(*(a - b for a, b in zip(new[:-1], old[:-1], strict=True)))


class CallGraph:
    """Of a program whose functions stand side by side, none of them an entry or a kernel.

    A change costs as much as the function with all that it calls, and one quick pass over each function above it.
    """

    def __init__(self, facts: Facts, facts_for: Callable[[Iterable[Piece]], Facts]) -> None:
        """`facts_for` gives the facts of the same program with only some functions."""
        self._facts, self._facts_for = facts, facts_for
        self._names = ["", *(piece.nodes[0].symbol for piece in facts.program.pieces[1:])]
        self._parts = {name: part for part, name in enumerate(self._names) if part}
        self._pieces = {name: facts.program.pieces[part] for name, part in self._parts.items()}
        self._functions: dict[str, _Function] = {}
        self._measures = measure(facts)

    def put(self, piece: Piece) -> tuple[Measures, Counter[str]] | None:
        """Replace the function of that name. Gives the measures, and the change in the count of each category.

        None if the program has to be measured again, and then this object is of no more use.
        """
        name = piece.nodes[0].symbol
        if set(self._callees(piece)) != set(self._callees(self._pieces[name])) or not self._is_plain:
            return None
        self._pieces[name] = piece
        facts = self._facts_for(self._reached_from(name))
        old, new = self._function(name), _Function(facts, 1)
        if new.outside != old.outside or not _calls_plainly(facts, 1):
            return None
        # What is unknown in another function stays so in the program.
        for metric in new.own.unknown ^ old.own.unknown:
            if not any(metric in self._function(other).own.unknown for other in self._pieces if other != name):
                return None
        self._functions[name] = new
        more = self._tell_callers(name, old)
        if more is None or (self._peaks and not self._peaks.put(facts, Site(facts.program, 1, 0))):
            return None
        found = Counter(self._measures.at_least)
        found.update(new.own.at_least)
        found.subtract(old.own.at_least)
        found.update({metric: more.at_least(figure) for metric, figure in WORK_METRICS.items()})
        self._largest[name] = new.own.at_least["largest_value_bytes"]
        maxima = {
            "largest_value_bytes": max(self._largest.values()),
            "critical_path": max(self._longest.values()),
            "loop_depth": max(self._deepest.values()),
            **dict(zip(MEMORY_METRICS, self._peaks.peaks if self._peaks else (0, 0), strict=True)),
        }
        self._measures = self._measures._replace(at_least={**found, **maxima})
        categories = Counter(new.chains.categories)
        categories.subtract(old.chains.categories)
        return (self._measures, categories) if max(*found.values(), *new.work) < _LARGEST else None

    def _tell_callers(self, name: str, old: _Function) -> Work | None:
        """Update the functions above one that changed, callees first. Gives the work that the program gains."""
        gained = NO_WORK
        before = {name: old.work}
        waiting = [(self._ranks[name], name)]
        while waiting:
            _, callee = heapq.heappop(waiting)
            function = self._function(callee)
            paths = function.chains.paths()
            more = _difference(function.work, before[callee])
            turned = function.work.unknown ^ before[callee].unknown
            if callee in self._roots:
                gained = add((gained, more))
                if turned and turned & ~reduce(or_, map(self._unknown_in, self._roots - {"", callee}), 0):
                    return None
            self._longest[callee], self._deepest[callee] = paths
            for caller in self._callers[callee]:
                above = self._function(caller)
                if (above.chains.put(callee, paths) or more != NO_WORK or turned) and caller not in before:
                    before[caller] = above.work
                    heapq.heappush(waiting, (self._ranks[caller], caller))
                if not (
                    above.add_work(callee, more)
                    and above.follow_unknown(callee, before[callee].unknown, self._unknown_in)
                ):
                    return None
        return gained

    def _unknown_in(self, name: str) -> int:
        return self._function(name).work.unknown

    def _function(self, name: str) -> _Function:
        """One that was not asked for yet is as it was at first, since no change has reached it."""
        if name not in self._functions:
            self._functions[name] = _Function(self._facts, self._parts[name])
        return self._functions[name]

    def _callees(self, piece: Piece) -> list[str]:
        return [symbol for symbol in piece.symbols if symbol in self._pieces]

    def _reached_from(self, name: str) -> list[Piece]:
        reached, seen = [self._pieces[name]], {name}
        for piece in reached:
            found = [callee for callee in self._callees(piece) if callee not in seen]
            seen.update(found)
            reached += (self._pieces[callee] for callee in found)
        return reached

    @cached_property
    def _is_plain(self) -> bool:
        facts = self._facts
        if facts.program.callee_order[1] or facts.calls(0):
            return False
        return max(self._measures.at_least.values()) < _LARGEST and all(
            _calls_plainly(facts, part) for part in self._parts.values()
        )

    @cached_property
    def _callers(self) -> dict[str, list[str]]:
        callers = defaultdict(list)
        for name, piece in self._pieces.items():
            for callee in self._callees(piece):
                callers[callee].append(name)
        return callers

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {self._names[part]: rank for rank, part in enumerate(self._facts.program.callee_order[0])}

    @cached_property
    def _roots(self) -> set[str]:
        return {self._names[part] for part in roots(self._facts)}

    @cached_property
    def _peaks(self) -> CallPeaks | None:
        found = entries(self._facts, roots(self._facts))
        return CallPeaks(self._facts, found) if found else None

    @cached_property
    def _largest(self) -> dict[str, int]:
        return {name: self._facts.once(p, tally_of).largest_value_bytes for p, name in enumerate(self._names)}

    @cached_property
    def _longest(self) -> dict[str, int]:
        """No callee's paths exceed its caller's, so the program's are the greatest of any function."""
        return {self._names[part]: found.critical_path for part, found in paths_of(self._facts).items() if found}

    @cached_property
    def _deepest(self) -> dict[str, int]:
        return {self._names[part]: found.loop_depth for part, found in paths_of(self._facts).items() if found}
