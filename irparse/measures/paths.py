"""The longest chain of operations and the deepest nest of loops, through calls."""

from collections.abc import Mapping
from typing import NamedTuple

from irparse.graph.memo import once
from irparse.graph.memory_edges import memory_edges
from irparse.graph.piece import Piece
from irparse.measures.facts import Facts

_WEIGHTLESS = ("structure", "constant")


class Paths(NamedTuple):
    critical_path: int
    loop_depth: int


def paths_of(facts: Facts) -> dict[int, Paths | None]:
    """By part. One that reaches recursion has none."""
    return once(facts, _all_paths)


def _all_paths(facts: Facts) -> dict[int, Paths | None]:
    found: dict[int, Paths | None] = {}
    for part in (*facts.program.callee_order[0], 0):
        memo = facts.variant(part).memo
        if "paths" not in memo:
            memo["paths"] = _paths(facts, part, found)
        found[part] = memo["paths"]
    return found


def _paths(facts: Facts, part: int, known: Mapping[int, Paths | None]) -> Paths | None:
    chains = Chains(facts, part, known)
    return None if chains.reaches_recursion else chains.paths()


class Chains:
    """What the paths of a part follow from. Those of a callee can be replaced."""

    def __init__(self, facts: Facts, part: int, known: Mapping[int, Paths | None]) -> None:
        program = facts.program
        self._piece = piece = program.pieces[part]
        self.categories = [meaning.category for meaning in facts.meanings(part)]
        self.reaches_recursion = False
        self._weights = [int(category not in _WEIGHTLESS) for category in self.categories]
        self._writers: dict[int, list[int]] = {}
        for writer, reader in memory_edges(program, part):
            self._writers.setdefault(reader, []).append(writer)
        self._callees: dict[str, Paths] = {}
        self._calls: dict[str, list[int]] = {}
        self._loop_depth: int | None = None
        for index, node in enumerate(piece.nodes if piece.symbols and (part or not program.placements) else ()):
            for symbol in node.symbols:
                if (target := program.resolve(symbol, part)) and target[0]:
                    callee = known.get(target[0])
                    self.reaches_recursion |= callee is None
                    self._callees[symbol] = callee = callee or Paths(0, 0)
                    self._calls.setdefault(symbol, []).append(index)
                    self._weights[index] = max(self._weights[index], callee.critical_path)

    def put(self, symbol: str, paths: Paths) -> bool:
        """Give a callee other paths. False if it had these."""
        old, self._callees[symbol] = self._callees[symbol], paths
        if old.loop_depth != paths.loop_depth:
            self._loop_depth = None
        for index in self._calls[symbol]:
            named = (self._callees[name] for name in self._piece.nodes[index].symbols if name in self._callees)
            self._weights[index] = max(
                int(self.categories[index] not in _WEIGHTLESS), *(p.critical_path for p in named)
            )
        return old != paths

    def paths(self) -> Paths:
        """With the callees as they are now."""
        if self._loop_depth is None:
            calls = [(index, self._callees[name].loop_depth) for name, found in self._calls.items() for index in found]
            self._loop_depth = _loop_depth(self._piece, self.categories, calls)
        return Paths(_critical_path(self._piece, self._weights, self._writers), self._loop_depth)


def _critical_path(piece: Piece, weights: list[int], writers: dict[int, list[int]]) -> int:
    """The most operations on one chain of data and memory edges, through bodies and calls."""
    starts, ends = [0] * len(piece.nodes), [0] * len(piece.nodes)
    around: list[int] = []
    owners = piece.owned_blocks
    for index, node in enumerate(piece.nodes):
        owner = piece.blocks[node.block].owner
        while around and around[-1] != owner:
            done = around.pop()
            if around:
                ends[around[-1]] = max(ends[around[-1]], ends[done])
        start = starts[owner] if owner >= 0 else 0
        for holder, _ in node.operands:
            if holder >= 0 and ends[holder] > start:
                start = ends[holder]
        if index in writers:
            for writer in writers[index]:
                start = max(start, ends[writer])
        starts[index], ends[index] = start, start + weights[index]
        if owner >= 0 and ends[index] > ends[owner]:
            ends[owner] = ends[index]
        if index in owners:
            around.append(index)
    return max(ends, default=0)


def _loop_depth(piece: Piece, categories: list[str], calls: list[tuple[int, int]]) -> int:
    """`calls` has each node that names a function, with that function's depth."""
    if "loop" not in categories:
        return max((depth for _, depth in calls), default=0)
    depths: list[int] = []
    for index, category in enumerate(categories):
        owner = piece.parent(index)
        depths.append((depths[owner] if owner >= 0 else 0) + (category == "loop"))
    return max([*depths, *(depths[index] + depth for index, depth in calls)])
