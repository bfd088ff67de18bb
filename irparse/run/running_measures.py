"""The metrics of a large module after each dump of one function, without measuring all of it again.

Functions that name each other form a group. Groups are independent, so the module's metrics are sums and maxima
over them, and a dump changes only the group of its function.
"""

import threading
import weakref
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from irparse.graph.piece import Piece
from irparse.graph.program import Placement, Program
from irparse.knowledge.levels import Level
from irparse.knowledge.meanings import Role
from irparse.measures.metrics import Measures
from irparse.measures.tally import DTYPE_PREFIX
from irparse.run.snapshot import Snapshot
from irparse.run.splices import Splices
from irparse.views.descriptions import in_force
from irparse.views.module import Module

_MAXIMA = ("loop_depth", "critical_path", "largest_value_bytes")
_OF_THE_WHOLE = ("peak_bytes", "temp_bytes")
"""They do not follow from the groups'. Where the module has them, it is measured whole."""


@dataclass(eq=False)
class _Group:
    functions: dict[str, Piece] = field(default_factory=dict)
    measures: Measures | None = None


class _Totals:
    """Of a module whose functions stand side by side, none of them an entry or a kernel."""

    def __init__(self, program: Program, level: Level) -> None:
        self.level = level
        self.holds = True
        """False once the module is not of that kind."""
        self._program = program
        self._place = program.placements[0] if program.placements else Placement(program.outer, 0, 0, 0)
        self._groups: dict[str, _Group] = {}
        self._users: defaultdict[str, set[str]] = defaultdict(set)
        self._stale: set[_Group] = set()
        self._sums: Counter[str] = Counter()
        self._unknown: Counter[str] = Counter()
        self._maxima: dict[str, Counter[int]] = {metric: Counter() for metric in _MAXIMA}
        self._outside = self._measure(_Group())
        for placement in program.placements:
            self.holds &= placement.block == self._place.block and placement.piece.nodes[0].symbol not in self._groups
            self.put(placement.piece)

    def put(self, piece: Piece) -> None:
        """Add a function, or replace the one of its name."""
        name = piece.nodes[0].symbol
        self.holds &= bool(name)
        for symbol in piece.symbols:
            self._users[symbol].add(name)
        related = (name, *piece.symbols, *self._users.get(name, ()))
        groups = {self._groups[other] for other in related if other in self._groups}
        group = max(groups, key=lambda each: len(each.functions), default=_Group())
        for other in groups:
            self._count(other, -1)
            other.measures = None
            if other is not group:
                group.functions |= other.functions
                self._groups |= dict.fromkeys(other.functions, group)
                self._stale.discard(other)
        group.functions[name], self._groups[name] = piece, group
        self._stale.add(group)

    def _measure(self, group: _Group) -> Measures:
        placements = [self._place._replace(piece=piece) for piece in group.functions.values()]
        module = Module(replace(self._program, placements=placements, memo={}))
        facts = module.facts
        facts.level = self.level
        heads = (facts.meanings(part)[0] for part in range(1, len(placements) + 1))
        self.holds &= not any(head.entry or head.role is Role.KERNEL for head in heads)
        return module.measures()

    def _count(self, group: _Group, sign: int) -> None:
        if group.measures:
            for metric, value in group.measures.at_least.items():
                if metric in _MAXIMA:
                    self._maxima[metric][value] += sign
                    if not self._maxima[metric][value]:
                        del self._maxima[metric][value]
                else:
                    self._sums[metric] += sign * (value - self._outside.at_least.get(metric, 0))
            self._unknown.update(dict.fromkeys(group.measures.unknown, sign))

    def measures(self) -> Measures:
        while self._stale:
            group = self._stale.pop()
            group.measures = self._measure(group)
            self._count(group, 1)
        outside = self._outside.at_least
        found = {metric: outside.get(metric, 0) + self._sums[metric] for metric in {**outside, **self._sums}}
        found |= {metric: max([outside[metric], *self._maxima[metric]]) for metric in _MAXIMA}
        found |= dict.fromkeys(_OF_THE_WHOLE, 0)
        dtypes = {metric: found.pop(metric) for metric in sorted(found) if metric.startswith(DTYPE_PREFIX)}
        unknown = frozenset({*+self._unknown, *self._outside.unknown, *_OF_THE_WHOLE})
        return Measures(found | {metric: count for metric, count in dtypes.items() if count}, unknown)


class _Series:
    """The measures after each position of some splices, as far as they have been asked for."""

    def __init__(self) -> None:
        self.found: list[Measures | None] = [None]
        self._totals: _Totals | None = None
        self._given_up = False

    def advance(self, splices: Splices) -> None:
        position = len(self.found)
        if position > 1 and splices.is_idle(position):
            self.found.append(self.found[-1])
        else:
            self.found.append(None if self._given_up else self._after(splices, position))
            self._given_up = self.found[-1] is None

    def _after(self, splices: Splices, position: int) -> Measures | None:
        snapshot = splices.steps[position - 1][0]
        printed, level = snapshot.module.program, snapshot.whole_level
        if self._totals is None or self._totals.level != level:
            whole = splices.module_at(position)
            self._totals = _Totals(whole.program, level)
            self._totals.holds &= whole.measures().unknown.issuperset(_OF_THE_WHOLE)
        else:
            self._totals.holds &= not printed.outer.nodes
            for placement in printed.placements:
                self._totals.put(placement.piece)
        measures = self._totals.measures() if self._totals.holds else None
        return measures if self._totals.holds else None


_series: weakref.WeakKeyDictionary[Splices, dict[Hashable, _Series]] = weakref.WeakKeyDictionary()
_lock = threading.RLock()


def whole_measures(snapshot: Snapshot) -> Measures:
    """As `snapshot.whole_module.measures()`."""
    if snapshot.links.splice:
        splices, position = snapshot.links.splice.locate()
        if splices.is_large:
            with _lock:
                series = _series.setdefault(splices, {}).setdefault(in_force(), _Series())
                while len(series.found) <= position:
                    series.advance(splices)
            if found := series.found[position]:
                return found
    return snapshot.whole_module.measures()
