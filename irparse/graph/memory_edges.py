"""Memory edges: from a write to each later read that can see it, through views."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from irparse.graph.conventions import VALUE
from irparse.graph.piece import Access, Piece, Ref
from irparse.graph.program import Program

_LIVE_WRITES = 64
"""Past this many visible writes to a buffer, the oldest is linked to the newest, so edges stay linear."""
_INTEGER = re.compile(r"\d{1,19}\b")
_NO_ACCESS = Access()


class _Range(NamedTuple):
    buffer: Ref | str
    low: float = 0
    high: float = math.inf
    exact: bool = True
    """False for a view that covers an unknown part of the range."""


class _Write(NamedTuple):
    node: int
    low: float
    high: float
    block: int | None
    """Later reads inside this block see nothing older in the range. None if the write may be partial."""


def memory_edges(program: Program, number: int) -> list[tuple[int, int]]:
    """Pairs of nodes in one part. They follow the order of the text: none goes round a loop."""
    piece = program.pieces[number]
    accesses = list(_accesses(program, number, through_calls=True))
    if not any(writes for _, _, writes, _ in accesses):
        return []
    gatherers = _gatherers(piece)
    ends = _block_ends(piece)
    live: dict[Ref | str, list[_Write]] = {}
    found: dict[tuple[int, int], None] = {}
    for index, reads, writes, partial in accesses:
        for read in reads:
            for writer in _visible(live[read.buffer], read, index, ends) if read.buffer in live else ():
                found[writer, index] = None
                if gatherers[writer] != gatherers[index]:
                    found[gatherers[writer], gatherers[index]] = None
        for written in writes:
            block = piece.nodes[gatherers[index]].block if written.exact and not partial else None
            earlier = live.setdefault(written.buffer, [])
            if block is not None:
                earlier[:] = (w for w in earlier if not _hidden(w, written, piece, gatherers, block))
            earlier.append(_Write(index, written.low, written.high, block))
            rivals = [w for w in earlier if w.low < written.high and written.low < w.high]
            if len(rivals) > _LIVE_WRITES:
                earlier.remove(rivals[0])
                found[rivals[0].node, index] = None
    return [(writer, reader) for writer, reader in found if writer != reader]


def _hidden(write: _Write, by: _Range, piece: Piece, gatherers: list[int], block: int) -> bool:
    return by.low <= write.low and write.high <= by.high and piece.nodes[gatherers[write.node]].block == block


def _visible(writes: list[_Write], read: _Range, reader: int, block_ends: list[int]) -> Iterator[int]:
    unseen = [(read.low, read.high)]
    for write in reversed(writes):
        if any(write.low < high and low < write.high for low, high in unseen):
            yield write.node
            if write.block is not None and reader <= block_ends[write.block]:
                parts = (p for low, high in unseen for p in ((low, min(high, write.low)), (max(low, write.high), high)))
                unseen = [(low, high) for low, high in parts if low < high]
                if not unseen:
                    return


def _accesses(
    program: Program, number: int, *, through_calls: bool
) -> Iterator[tuple[int, list[_Range], list[_Range], bool]]:
    piece = program.pieces[number]
    views: dict[Ref, _Range] = {}
    for index, node in enumerate(piece.nodes):
        access = node.form.access
        if access is None and node.symbols and node.operands and through_calls:
            access = _callee_access(program, number, index)
        if access is None:
            continue
        refs = node.operands
        if access.view_of is not None and access.view_of < len(refs):
            views[index, 0] = _view(
                piece, index, access, views.get(refs[access.view_of]) or _Range(refs[access.view_of])
            )
        elif access.view_of is not None and node.symbols:
            views[index, 0] = _Range(node.symbols[0])
        if access.reads or access.writes:
            reads = [views.get(refs[at]) or _Range(refs[at]) for at in access.reads if at < len(refs)]
            writes = [views.get(refs[at]) or _Range(refs[at]) for at in access.writes if at < len(refs)]
            yield index, reads, writes, access.partial


def _view(piece: Piece, index: int, access: Access, source: _Range) -> _Range:
    node = piece.nodes[index]
    size = piece.type_of((index, 0)).bytes
    if access.view_offset is None or access.view_offset >= len(node.operands):
        whole = size is not None and size == piece.type_of(node.operands[access.view_of or 0]).bytes
        return source._replace(exact=source.exact and whole)
    holder = node.operands[access.view_offset][0]
    offset = _INTEGER.match(piece.nodes[holder].form.attrs.get(VALUE, "")) if holder >= 0 else None
    if offset is None or size is None or not source.exact:
        return source._replace(exact=False)
    low = source.low + int(offset[0])
    return _Range(source.buffer, low, low + size)


def _callee_access(program: Program, number: int, index: int) -> Access | None:
    """What a call does to its operands, judged by what the callee's own body does to its arguments."""
    node = program.pieces[number].nodes[index]
    target = program.resolve(node.symbols[0], number)
    if not target or not target[0]:
        return None
    arguments, access = argument_access(program, target[0])
    return access if arguments == len(node.operands) else None


def argument_access(program: Program, number: int) -> tuple[int, Access | None]:
    """How many arguments a function has, and what its own body does to them."""
    callee = program.pieces[number]
    if len(callee.blocks) < 2:
        return 0, None
    slots = range(len(callee.blocks[1].arguments))
    access: Access | None = callee.memo.get("access")
    if access is None:
        reads, writes = set(), set()
        for _, read, written, _ in _accesses(program, number, through_calls=False):
            reads |= {r.buffer for r in read}
            writes |= {w.buffer for w in written}
        access = callee.memo["access"] = Access(
            tuple(s for s in slots if (~1, s) in reads),
            tuple(s for s in slots if (~1, s) in writes),
            partial=True,
        )
    return len(slots), access


def _gatherers(piece: Piece) -> list[int]:
    """Map each node to the innermost fusion or block around it that gathers edges, or else to itself."""
    gatherers: list[int] = []
    for index, node in enumerate(piece.nodes):
        owner = piece.blocks[node.block].owner
        if owner >= 0 and not (node.form.access or _NO_ACCESS).gathers:
            around = gatherers[owner]
            gatherers.append(around if (piece.nodes[around].form.access or _NO_ACCESS).gathers else index)
        else:
            gatherers.append(index)
    return gatherers


def _block_ends(piece: Piece) -> list[int]:
    """Find the last node inside each block, at any depth."""
    ends = [-1] * len(piece.blocks)
    for node, end in zip(piece.nodes, piece.ends, strict=True):
        ends[node.block] = max(ends[node.block], end - 1)
    return ends
