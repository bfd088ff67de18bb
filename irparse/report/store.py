"""The report's bulky data: each distinct thing once, in compressed blobs that the page opens on demand."""

import json
import zlib
from typing import Any

from irparse.graph.piece import OUTSIDE, Piece, digest_of
from irparse.text import shorten
from irparse.views.module import Module

Ref = tuple[int, int]
"""A blob, and a place in it."""

_BLOB_SIZE = 1 << 20
LONGEST_LINE = 2000


def packed(data: Any) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 7)


class Store:
    def __init__(self, budget: int) -> None:
        self.blobs: list[bytes] = []
        self.lines_were_cut = False
        self._budget = budget
        self._size = 0
        self._open: list[str] = []
        self._open_size = 0
        self._texts: dict[bytes, Ref] = {}
        self._documents: dict[bytes, Ref] = {}

    @property
    def full(self) -> bool:
        return self._size > self._budget

    def add(self, item: Any) -> Ref:
        text = json.dumps(item, separators=(",", ":"))
        self._open.append(text)
        self._open_size += len(text)
        ref = (len(self.blobs), len(self._open) - 1)
        if self._open_size > _BLOB_SIZE:
            self.close()
        return ref

    def close(self) -> None:
        if self._open:
            self.blobs.append(zlib.compress(f"[{','.join(self._open)}]".encode(), 7))
            self._size += len(self.blobs[-1])
            self._open, self._open_size = [], 0

    def document(self, module: Module) -> dict[str, Any] | None:
        """Where its text is, function by function, and which lines of which files it is; None if there is no room."""
        key = digest_of(module.text)
        if key not in self._documents:
            segments = self._segments(module)
            if segments is None:
                return None
            self._documents[key] = self.add(segments)
        return {"text": self._documents[key], "origin": module.origin.stretches}

    def _segments(self, module: Module) -> list[tuple[int, int, int]] | None:
        """For each stretch of lines, its place in the store and its length."""
        program = module.program
        lines = module.text.split("\n")
        spans: list[tuple[int, int, Piece | None]] = []
        done = 0
        for piece, start, _, _ in program.placements:
            end = start + piece.nodes[0].end + 1
            if start >= done:
                spans += [(done, start, None), (start, end, piece)]
                done = end
        spans.append((done, len(lines), None) if spans else (0, len(lines), program.outer))
        segments = []
        for start, end, holder in spans:
            own = lines[start:end]
            if not any(own):
                segments += [(-1, 0, len(own))] * bool(own)
                continue
            key = digest_of("\n".join(own))
            if key not in self._texts:
                if self.full or sum(map(len, own)) > 12 * self._budget:
                    return None
                self.lines_were_cut |= any(len(line) > LONGEST_LINE for line in own)
                self._texts[key] = self.add(["\n".join(shorten(line, LONGEST_LINE) for line in own), _values(holder)])
            segments.append((*self._texts[key], len(own)))
        return segments


def _values(piece: Piece | None) -> list[Any]:
    """The named values that are defined more than once in the piece: name, line, and lines of the uses.

    The page finds any other value by its name alone, which saves most of the space.
    """
    if piece is None:
        return []
    defined = [
        (name, (at, slot), node.line) for at, node in enumerate(piece.nodes) for slot, name in enumerate(node.names)
    ]
    defined += (
        (argument.name, (~at, slot), block.line)
        for at, block in enumerate(piece.blocks)
        if at != OUTSIDE
        for slot, argument in enumerate(block.arguments)
    )
    counts: dict[str, int] = {}
    for name, _, _ in defined:
        counts[name.partition("#")[0]] = counts.get(name.partition("#")[0], 0) + ("#" not in name)
    repeated = [entry for entry in defined if counts[entry[0].partition("#")[0]] > 1]
    users = piece.users if repeated else {}
    return [
        [name.partition("#")[0], line, *{piece.nodes[u].line for u in users.get(ref, ())}]
        for name, ref, line in repeated
    ]
