"""The longest chain of operations and the deepest nest of loops, through calls."""

from typing import NamedTuple

from irparse.graph.memo import once
from irparse.graph.memory_edges import memory_edges
from irparse.graph.piece import Piece
from irparse.measures.facts import Facts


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


def _paths(facts: Facts, part: int, known: dict[int, Paths | None]) -> Paths | None:
    program = facts.program
    piece = program.pieces[part]
    below: dict[int, list[Paths]] = {}
    for index, node in enumerate(piece.nodes if piece.symbols and (part or not program.placements) else ()):
        for target in (program.resolve(symbol, part) for symbol in node.symbols):
            if target and target[0]:
                callee = known.get(target[0])
                if callee is None:
                    return None
                below.setdefault(index, []).append(callee)
    categories = [meaning.category for meaning in facts.meanings(part)]
    return Paths(
        _critical_path(piece, categories, below, memory_edges(program, part)), _loop_depth(piece, categories, below)
    )


def _critical_path(
    piece: Piece, categories: list[str], below: dict[int, list[Paths]], memory: list[tuple[int, int]]
) -> int:
    """The most operations on one chain of data and memory edges, through bodies and calls."""
    writers: dict[int, list[int]] = {}
    for writer, reader in memory:
        writers.setdefault(reader, []).append(writer)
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
        for writer in writers.get(index, ()):
            start = max(start, ends[writer])
        weight = int(categories[index] not in ("structure", "constant"))
        if index in below:
            weight = max([weight, *(callee.critical_path for callee in below[index])])
        starts[index], ends[index] = start, start + weight
        if owner >= 0 and ends[index] > ends[owner]:
            ends[owner] = ends[index]
        if index in owners:
            around.append(index)
    return max(ends, default=0)


def _loop_depth(piece: Piece, categories: list[str], below: dict[int, list[Paths]]) -> int:
    if "loop" not in categories:
        return max((callee.loop_depth for found in below.values() for callee in found), default=0)
    depths: list[int] = []
    for index, category in enumerate(categories):
        owner = piece.parent(index)
        depths.append((depths[owner] if owner >= 0 else 0) + (category == "loop"))
    return max([*depths, *(depths[index] + callee.loop_depth for index, found in below.items() for callee in found)])
