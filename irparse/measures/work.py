"""The work of each operation with all that it runs: kernels, arithmetic and bytes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from irparse.graph.piece import Piece, type_at
from irparse.graph.site import Site
from irparse.graph.types import total_bytes
from irparse.knowledge.meanings import (
    BY_CATEGORY,
    CONTRACTIONS,
    FROM_TYPES,
    HIDES_CONTRACTIONS,
    Count,
    Meaning,
    Role,
    operand_and_result_bytes,
)
from irparse.measures.amount import (
    AT_LEAST_ONCE,
    UNKNOWN,
    Amount,
    Assumed,
    AtLeast,
    amount,
    bounded,
    is_partial,
    known_part,
    sum_of,
)
from irparse.measures.facts import Facts, next_serial

_HIDDEN_BY = {
    "kernels": ("kernels", "traffic"),
    "flops": ("static_flops", "matmul_flops"),
    "executed_flops": ("flops",),
    "traffic_bytes": ("traffic",),
    "collectives": ("collective_bytes",),
    "collective_bytes": ("collective_bytes",),
}
"""The figures that are unknown where an operation may hide a metric."""
_FEW_OPERANDS = 4
_MANY_TERMS = 32
_ARRAYS = ("tensor", "tuple")
_LARGEST = 1 << 512
"""Loops nested in hostile text could otherwise multiply without bound."""


class Work(NamedTuple):
    """A lower bound among its figures counts each loop of unknown length once."""

    kernels: Amount = 0
    static_flops: Amount = 0
    """The FLOPs of matmuls and convolutions. Like `kernels`, it counts every body outside kernels once."""
    flops: Amount = 0
    matmul_flops: Amount = 0
    traffic: Amount = 0
    collective_bytes: Amount = 0

    @property
    def unknown(self) -> frozenset[str]:
        """The names of the figures that are only lower bounds."""
        return _partial_figures(tuple(map(type, self)))

    @property
    def weight(self) -> tuple[int, int, int, int]:
        """What works are ranked by."""
        _, _, flops, matmul, traffic, collective = map(known_part, self)
        return flops, matmul, traffic, collective

    def without_knowing(self, figures: Iterable[str]) -> "Work":
        """Make lower bounds of some figures."""
        changes = {name: getattr(self, name) + UNKNOWN for name in figures}
        return self._replace(**changes) if changes else self

    def times(self, runs: Amount) -> "Work":
        """Return the work of so many runs."""
        if type(runs) is int and runs == 1:
            return self
        if known_part(runs) * max(self.weight) > _LARGEST:
            runs = AT_LEAST_ONCE
        kernels, static, flops, matmul, traffic, collective = self
        return Work(kernels, static, flops * runs, matmul * runs, traffic * runs, collective * runs)


@cache
def _partial_figures(types: tuple[type, ...]) -> frozenset[str]:
    return frozenset(name for name, each in zip(Work._fields, types, strict=True) if each is AtLeast)


NO_WORK = Work()
_NONE: frozenset[str] = frozenset()
_RECURSION = NO_WORK.without_knowing(Work._fields)


def add(works: Sequence[Work]) -> Work:
    """Return the sum, in which a figure is unknown if it is so in any term."""
    if len(works) < 2:
        return works[0] if works else NO_WORK
    return Work._make(map(sum if len(works) < _MANY_TERMS else sum_of, zip(*works, strict=True)))


@dataclass(eq=False)
class PieceWork:
    """The work of a piece's nodes, by their index. A node that does no work and has no body is left out."""

    serial: int = field(default_factory=next_serial)
    own: dict[int, Work] = field(default_factory=dict)
    totals: dict[int, Work] = field(default_factory=dict)
    """The work of one run of a node, with its bodies."""
    runs: dict[int, Sequence[Amount]] = field(default_factory=dict)
    """How often it runs each body, where that is not once. A branch that is not the dearest has 0."""
    called: set[int] = field(default_factory=set)
    """Nested functions that run where they are called, and not where they stand."""
    causes: dict[int, frozenset[str]] = field(default_factory=dict)
    """The figures that it makes unknown."""
    open_loops: set[int] = field(default_factory=set)
    """Loops that do work, and whose trips the text does not tell."""
    whole: Work = NO_WORK


def kernel_holders(facts: Facts, part: int) -> list[int]:
    """Return for each node the outermost kernel of its piece that it is or lies in, or -1."""
    piece = facts.program.pieces[part]
    holders = [-1] * len(piece.nodes)
    owners = piece.owned_blocks
    for index, meaning in enumerate(facts.meanings(part)):
        role = meaning.role
        if role is not Role.FREE and holders[index] < 0 and (role is Role.KERNEL or _on_arrays(piece, index)):
            end = piece.ends[index] if index in owners else index + 1
            holders[index:end] = [index] * (end - index)
    return holders


def _on_arrays(piece: Piece, index: int) -> bool:
    node = piece.nodes[index]
    return any(type.kind in _ARRAYS for type in node.form.types) or any(
        piece.type_of(ref).kind == "tensor" for ref in node.operands
    )


class Callee(NamedTuple):
    """A part as it is called. Inside a kernel, none of its operations is a kernel of its own."""

    part: int
    in_kernel: bool


def _callees(facts: Facts, part: int, in_kernel: bool) -> list[Callee]:
    calls = facts.calls(part)
    holders = facts.once(part, kernel_holders) if calls and not in_kernel else None
    return [
        Callee(callee.part, holders is None or holders[index] >= 0)
        for index, callees in calls.items()
        for callee in callees
        if callee.part != part
    ]


def settled(facts: Facts, in_kernel: bool) -> dict[int, PieceWork]:
    """Return the work that has been worked out so far by part, callees first."""
    return facts.table(("work", in_kernel))


def work_of(facts: Facts, part: int, in_kernel: bool = False) -> PieceWork:
    """Work out a part's work, after that of all it calls. `in_kernel` says that a kernel calls it."""
    if found := settled(facts, in_kernel).get(part):
        return found
    done = settled(facts, False), settled(facts, True)
    stack = [Callee(part, in_kernel)]
    below: dict[Callee, list[Callee]] = {}
    while stack:
        top = stack[-1]
        if top.part not in done[top.in_kernel] and top not in below:
            below[top] = _callees(facts, *top)
            stack += (each for each in below[top] if each.part not in done[each.in_kernel] and each not in below)
            continue
        stack.pop()
        if top.part not in done[top.in_kernel]:
            works = [done[each.in_kernel].get(each.part) for each in below[top]]
            key = facts.settings.trips, [work and work.serial for work in works]
            memo = facts.variant(top.part).memo
            known = memo.get(("work", top.in_kernel))
            if known is None or known[0] != key:
                known = memo["work", top.in_kernel] = key, _Sum(facts, *top).run()
            done[top.in_kernel][top.part] = known[1]
    return done[in_kernel][part]


def redo_work(facts: Facts, part: int, indices: Collection[int]) -> bool:
    """Bring a part's work up to date after the callees of some nodes changed. Return whether its total did."""
    changed = False
    for in_kernel in (False, True):
        if old := settled(facts, in_kernel).get(part):
            new = settled(facts, in_kernel)[part] = _Sum(facts, part, in_kernel).run_again(old, indices)
            changed |= new.whole != old.whole
    return changed


def works_below(facts: Facts, parts: Iterable[int]) -> Iterator[tuple[int, PieceWork]]:
    """Yield the work of some parts, and of all that they call."""
    waiting = [Callee(part, False) for part in parts]
    seen = set(waiting)
    while waiting:
        callee = waiting.pop()
        yield callee.part, work_of(facts, *callee)
        below = set(_callees(facts, *callee)) - seen
        seen |= below
        waiting += below


def count(value: Count, site: Site) -> int | None:
    """Work out a `Count` for one operation. One that is negative or absurd is unknown."""
    found = value(site) if callable(value) else value
    return found if found is None or 0 <= found < _LARGEST else None


def collective_bytes(meaning: Meaning, site: Site) -> int | None:
    """Return the size of a collective's results."""
    return total_bytes(meaning.results(site) if meaning.results else site.form.types)


def region_count(piece: Piece, index: int) -> int:
    """Return how many regions a node has."""
    blocks = piece.owned_blocks.get(index)
    return piece.blocks[blocks[-1]].region + 1 if blocks else 0


def _bodies_first(piece: Piece) -> Iterator[int]:
    owners = piece.owned_blocks
    if len(piece.blocks) == 2 and 0 in owners and piece.nodes[-1].block == 1:
        yield from (*range(1, len(piece.nodes)), 0)
        return
    ends = piece.ends
    around: list[int] = []
    for index in range(len(ends)):
        while around and ends[around[-1]] <= index:
            yield around.pop()
        if index in owners:
            around.append(index)
        else:
            yield index
    yield from reversed(around)


class _Sum:
    """Adds up the work of one part, whose callees are settled."""

    def __init__(self, facts: Facts, part: int, in_kernel: bool) -> None:
        self._facts, self._part = facts, part
        self._piece = piece = facts.program.pieces[part]
        self._calls = facts.calls(part)
        # In a kernel's callee, every node lies in a kernel that is none of them.
        self._holders = [len(piece.nodes)] * len(piece.nodes) if in_kernel else facts.once(part, kernel_holders)
        self._result = PieceWork()
        self._alike: dict[object, tuple[Work, frozenset[str]]] = facts.memo.setdefault("work by types", {})

    def run(self) -> PieceWork:
        part = self._part
        self._result.called = {
            callee.index
            for callees in self._calls.values()
            for callee in callees
            if callee.part == part and (callee.index or not part)
        }
        return self._visit(_bodies_first(self._piece))

    def run_again(self, old: PieceWork, indices: Collection[int]) -> PieceWork:
        """Go on from an earlier result, and visit only some nodes and those around them."""
        if old.called:
            return self.run()
        stale: set[int] = set()
        for index in indices:
            while index >= 0 and index not in stale:
                stale.add(index)
                index = self._piece.parent(index)
        own, totals, runs, causes = old.own.copy(), old.totals.copy(), old.runs.copy(), old.causes.copy()
        for index in stale:
            for table in (own, totals, runs, causes):
                table.pop(index, None)
        self._result = PieceWork(own=own, totals=totals, runs=runs, causes=causes, open_loops=old.open_loops - stale)
        return self._visit(sorted(stale, reverse=True))

    def _visit(self, bodies_first: Iterable[int]) -> PieceWork:
        program, part, piece, result = self._facts.program, self._part, self._piece, self._result
        meanings, holders, calls, owners = self._facts.meanings(part), self._holders, self._calls, piece.owned_blocks
        for index in bodies_first:
            meaning, holder = meanings[index], holders[index]
            has_bodies = index in owners or index in calls
            if meaning.flops == 0 and holder != index and not has_bodies and _is_idle(meaning, piece, index, holder):
                continue
            own, unknown = self._own(meaning, index, holder)
            total = own
            if own is not NO_WORK:
                result.own[index] = own
            if unknown:
                result.causes[index] = unknown
            if has_bodies:
                total = self._with_bodies(own, meaning, Site(program, part, index))
            result.totals[index] = total
        result.whole = self._of_blocks((0,))
        return result

    def _of_blocks(self, blocks: Iterable[int]) -> Work:
        members, called = self._piece.members, self._result.called
        indices: Iterable[int] = chain.from_iterable(members[block] for block in blocks)
        if called:
            indices = (index for index in indices if index not in called)
        return add(list(filter(None, map(self._result.totals.get, indices))))

    def _own(self, meaning: Meaning, index: int, holder: int) -> tuple[Work, frozenset[str]]:
        """Return a node's own work, and which figures of that are unknown."""
        piece = self._piece
        node = piece.nodes[index]
        key: tuple[object, ...] | None = None
        if len(node.operands) <= _FEW_OPERANDS and _follows_from_types(meaning):
            key = (meaning, node.form, holder == index, holder < 0, holder < 0 and _touches_memory(piece, index))
            # The program keeps the types alive, and so their ids in use.
            for ref in node.operands:
                key += (id(type_at(piece.nodes, piece.blocks, ref)),)
            if known := self._alike.get(key):
                return known
        work = _own_work(meaning, Site(self._facts.program, self._part, index), holder)
        found = work, work.unknown
        if key:
            self._alike[key] = found
        return found

    def _with_bodies(self, own: Work, meaning: Meaning, site: Site) -> Work:
        index = site.index
        bodies = [self._region(site, region) for region in range(region_count(self._piece, index))]
        bodies += (self._callee(index, callee) for callee in self._calls.get(index, ()))
        if meaning.runs != 1 or meaning.exclusive:
            bodies = self._repeated(bodies, meaning, site)
        inside = add(bodies)
        if self._holders[index] != index:
            return add((own, inside))
        # A kernel's loops are how it does its work, so they count in the static figure too.
        matmul = own.matmul_flops + inside.matmul_flops
        static = bounded(matmul, is_partial(own.static_flops))
        collective = own.collective_bytes + inside.collective_bytes
        return Work(own.kernels, static, own.flops + inside.flops, matmul, own.traffic, collective)

    def _region(self, site: Site, region: int) -> Work:
        piece = self._piece
        blocks = site.blocks(region)
        work = self._of_blocks(blocks)
        lasts = (members[-1] for block in blocks if (members := piece.members[block])) if len(blocks) > 1 else ()
        # Which blocks run, and how often, is not worked out.
        branch = next((last for last in lasts if len(piece.nodes[last].successors) > 1), None)
        if branch is None:
            return work
        repeated = work.times(AT_LEAST_ONCE)
        self._blame(branch, repeated.unknown - work.unknown)
        return repeated

    def _callee(self, index: int, callee: Site) -> Work:
        in_kernel = self._holders[index] >= 0
        work = self._result if callee.part == self._part else settled(self._facts, in_kernel).get(callee.part)
        if work is None or callee.index not in work.totals:
            self._blame(index, _RECURSION.unknown)
            return _RECURSION
        return work.totals[callee.index]

    def _repeated(self, bodies: list[Work], meaning: Meaning, site: Site) -> list[Work]:
        given = meaning.runs(site) if callable(meaning.runs) else meaning.runs
        stated = [given] * len(bodies) if given is None or isinstance(given, int) else [*given, *[None] * len(bodies)]
        trips, is_loop = self._facts.settings.trips, meaning.category == "loop"
        unstated = Assumed(trips) if is_loop and trips is not None else AT_LEAST_ONCE
        runs: list[Amount] = [unstated if times is None else max(times, 0) for times in stated[: len(bodies)]]
        if is_loop and any(times is None and body != NO_WORK for times, body in zip(stated, bodies, strict=False)):
            self._result.open_loops.add(site.index)
        repeated = [body.times(times) for body, times in zip(bodies, runs, strict=True)]
        if unknown := add(repeated).unknown:
            self._blame(site.index, unknown - add(bodies).unknown)
        if meaning.exclusive and bodies:
            dearest = max(range(len(bodies)), key=lambda at: repeated[at].weight)
            for at in range(len(bodies)):
                if at != dearest:
                    # A branch of unknown cost may be the dearest.
                    runs[at], repeated[at] = 0, repeated[at].times(0).without_knowing(repeated[at].unknown)
        self._result.runs[site.index] = runs
        return repeated

    def _blame(self, index: int, unknown: frozenset[str]) -> None:
        if "matmul_flops" in unknown and self._holders[index] >= 0:
            unknown |= {"static_flops"}
        if unknown:
            self._result.causes[index] = self._result.causes.get(index, _NONE) | unknown


@lru_cache(maxsize=1024)
def _follows_from_types(meaning: Meaning) -> bool:
    counts = (meaning.flops, meaning.matmul_flops, meaning.traffic)
    return meaning.category != "collective" and all(
        not callable(each) or each in FROM_TYPES or each is BY_CATEGORY for each in counts
    )


def _is_idle(meaning: Meaning, piece: Piece, index: int, holder: int) -> bool:
    return (
        not meaning.hides
        and (meaning.matmul_flops is BY_CATEGORY or meaning.matmul_flops == 0)
        and meaning.category != "collective"
        and (holder >= 0 or (meaning.traffic is operand_and_result_bytes and not _touches_memory(piece, index)))
    )


def _touches_memory(piece: Piece, index: int) -> bool:
    node = piece.nodes[index]
    access = node.form.access
    return bool(access and (access.reads or access.writes) and not node.symbols and index not in piece.owned_blocks)


def _own_work(meaning: Meaning, site: Site, holder: int) -> Work:
    is_kernel = holder == site.index
    flops = count(meaning.flops, site)
    matmul: int | None = 0
    if meaning.matmul_flops is not BY_CATEGORY:
        matmul = count(meaning.matmul_flops, site)
    elif meaning.category in CONTRACTIONS:
        matmul = flops
    elif meaning.hides and not HIDES_CONTRACTIONS.isdisjoint(meaning.hides):
        matmul = None
    traffic: int | None = 0
    if is_kernel or (holder < 0 and meaning.traffic is not operand_and_result_bytes):
        traffic = count(meaning.traffic, site)
    elif holder < 0 and meaning.category not in ("structure", "call") and _touches_memory(site.piece, site.index):
        traffic = None
    collective = collective_bytes(meaning, site) if meaning.category == "collective" else 0
    work = Work(int(is_kernel), amount(matmul), amount(flops), amount(matmul), amount(traffic), amount(collective))
    if meaning.hides:
        hidden = {figure for metric in meaning.hides for figure in _HIDDEN_BY.get(metric, ())}
        work = work.without_knowing(hidden - {"kernels", "traffic"} if holder >= 0 and not is_kernel else hidden)
    return NO_WORK if work == NO_WORK else work
