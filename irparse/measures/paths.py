"""The longest chain of operations and the deepest nest of loops, through calls."""

from collections.abc import Collection
from typing import NamedTuple

from irparse.graph.memo import once
from irparse.graph.memory_edges import memory_edges
from irparse.graph.piece import Piece
from irparse.measures.amount import UNKNOWN, Amount
from irparse.measures.facts import Facts

_WEIGHTLESS = ("structure", "constant")


class Paths(NamedTuple):
    """The paths of a function, through all that it calls."""

    critical_path: Amount
    loop_depth: Amount


_RECURSIVE = Paths(UNKNOWN, UNKNOWN)


def paths_of(facts: Facts, part: int) -> Paths:
    """Work out a part's paths, after those of all it names. They are unknown if it reaches recursion."""
    found: dict[int, Paths] = facts.table("paths")
    if part in once(facts, recursive):
        return _RECURSIVE
    program, stack = facts.program, [part]
    while stack:
        top = stack[-1]
        if top not in found:
            targets = (program.resolve(symbol, top) for symbol in program.pieces[top].symbols) if top else ()
            if waiting := [target[0] for target in targets if target and target[0] and target[0] not in found]:
                stack += waiting
                continue
            memo = facts.variant(top).memo
            if "paths" not in memo:
                memo["paths"] = _Chains(facts, top).paths()
            found[top] = memo["paths"]
        stack.pop()
    return found[part]


def memory_edges_of(facts: Facts, part: int) -> list[tuple[int, int]]:
    """Find a part's memory edges. Give this to `Facts.once`."""
    return memory_edges(facts.program, part)


def recursive(facts: Facts) -> set[int]:
    """Return the parts that reach recursion."""
    return set(facts.program.callee_order[1])


def redo_paths(facts: Facts, part: int, indices: Collection[int]) -> bool:
    """Bring a part's paths up to date after the callees of some nodes changed. Return whether they did too."""
    found, kept = facts.table("paths"), facts.table("chains")
    if not part or part not in found:
        return False
    if part not in kept:
        kept[part] = _Chains(facts, part)
    elif not kept[part].take_callees(facts, indices):
        return False
    old, found[part] = found[part], kept[part].paths()
    return bool(found[part] != old)


class _Chains:
    """What the paths of a part follow from: its edges, and a weight and a depth for each node."""

    def __init__(self, facts: Facts, part: int) -> None:
        program = facts.program
        self._part = part
        self._piece = piece = program.pieces[part]
        self._categories = [meaning.category for meaning in facts.meanings(part)]
        self._weights = [int(category not in _WEIGHTLESS) for category in self._categories]
        self._depths: dict[int, int] = {}
        """The depth of the loops that a node calls, where there are any."""
        self._writers: dict[int, list[int]] = {}
        for writer, reader in facts.once(part, memory_edges_of):
            self._writers.setdefault(reader, []).append(writer)
        # Outside functions, a symbol is mostly an export rather than a call.
        if part and piece.symbols:
            self.take_callees(facts, [index for index, node in enumerate(piece.nodes) if node.symbols])

    def take_callees(self, facts: Facts, indices: Collection[int]) -> bool:
        """Weigh some nodes by the functions that they name. Return whether that changed anything."""
        known, changed = facts.table("paths"), False
        for index in indices:
            weight, depth = int(self._categories[index] not in _WEIGHTLESS), 0
            for symbol in self._piece.nodes[index].symbols:
                if (target := facts.program.resolve(symbol, self._part)) and target[0]:
                    callee = known[target[0]]
                    weight, depth = max(weight, callee.critical_path), max(depth, callee.loop_depth)
            changed |= (weight, depth) != (self._weights[index], self._depths.pop(index, 0))
            self._weights[index] = weight
            if depth:
                self._depths[index] = depth
        return changed

    def paths(self) -> Paths:
        piece = self._piece
        return Paths(
            _critical_path(piece, self._weights, self._writers), _loop_depth(piece, self._categories, self._depths)
        )


def _critical_path(piece: Piece, weights: list[int], writers: dict[int, list[int]]) -> int:
    """Count the most operations on one chain of data and memory edges, through bodies and calls."""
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


def _loop_depth(piece: Piece, categories: list[str], called_depths: dict[int, int]) -> int:
    if "loop" not in categories:
        return max(called_depths.values(), default=0)
    depths: list[int] = []
    for index, category in enumerate(categories):
        owner = piece.parent(index)
        depths.append((depths[owner] if owner >= 0 else 0) + (category == "loop"))
    return max([*depths, *(depths[index] + depth for index, depth in called_depths.items())])
