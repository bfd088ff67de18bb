"""The report's bulky data: each distinct item once, as one compressed line of JSON."""

import json
import zlib
from collections.abc import Hashable, Sequence
from hashlib import sha256
from itertools import count, pairwise

from irparse.report.schema import Delta, Ref

_LEVEL = 5
_SHORTEST_DELTA = 12
_MOST_UNPACKED = 40
"""The most that is stored before compression, as a multiple of the budget. The browser has to hold it all."""

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def packed(data: object) -> bytes:
    """Encode as compressed JSON."""
    return zlib.compress(to_json(data).encode(), _LEVEL)


class Store:
    """It takes items even when it is `full`: what can be left out asks first."""

    def __init__(self, budget: int, files: dict[str, int] | None = None) -> None:
        self.files = {} if files is None else files
        self._budget = budget
        self._compressor = zlib.compressobj(_LEVEL)
        self._packed = bytearray()
        self._unpacked_size = 0
        self._refs: dict[bytes, Ref] = {}
        self._latest: dict[Hashable, tuple[Ref, Sequence[Hashable]]] = {}

    @property
    def full(self) -> bool:
        """Whether the budget is used up."""
        return self.room < 0

    @property
    def room(self) -> int:
        """The length of text that is likely to fit. IR packs to a tenth or less."""
        return min((self._budget - len(self._packed)) * 10, _MOST_UNPACKED * self._budget - self._unpacked_size)

    def file(self, path: str | None) -> int:
        """The number by which items name a file."""
        return self.files.setdefault(path or "<text>", len(self.files))

    def add(self, item: object) -> Ref:
        """Store an item, unless an equal one is there."""
        return self.add_json(to_json(item))

    def add_json(self, text: str) -> Ref:
        """Store an item that is encoded already."""
        line = f"{text}\n".encode()
        key = sha256(line).digest()
        if key not in self._refs:
            self._refs[key] = len(self._refs)
            self._packed += self._compressor.compress(line)
            self._unpacked_size += len(text)
        return self._refs[key]

    def add_list(self, series: Hashable, items: Sequence[Hashable], *, encoded: bool = False) -> Ref:
        """Store a list as a `Delta` from the last of its series: most passes change little of a function.

        With `encoded`, each item is JSON already.
        """
        if len(items) < _SHORTEST_DELTA:
            return self._add_delta(_delta(None, (), items), encoded)
        base, old = self._latest.get(series) or (None, ())
        if base is None or items != old:
            self._latest[series] = self._add_delta(_delta(base, old, items), encoded), items
        return self._latest[series][0]

    def _add_delta(self, delta: Delta, encoded: bool) -> Ref:
        if not encoded:
            return self.add(delta)
        fresh = ",".join(map(str, delta["fresh"]))
        return self.add_json(to_json(delta | {"fresh": []}).replace("[]", f"[{fresh}]", 1))

    def close(self) -> bytes:
        """All the items."""
        return bytes(self._packed + self._compressor.flush())


def _delta(base: Ref | None, old: Sequence[Hashable], new: Sequence[Hashable]) -> Delta:
    # A copy starts only where two items in a row match: one alone costs more to point at than to repeat.
    starts = dict(zip(pairwise(old), count(), strict=False))
    if not starts:
        return Delta(base=None, fresh=list(new), copies=[])
    fresh: list[object] = []
    copies: list[int] = []
    at = told = 0
    while at < len(new):
        start = starts.get((new[at], new[at + 1])) if at + 1 < len(new) else None
        if start is None:
            fresh.append(new[at])
            at += 1
            continue
        length, most = 2, min(len(new) - at, len(old) - start)
        while length < most and new[at + length] == old[start + length]:
            length += 1
        copies += (len(fresh) - told, start, length)
        told = len(fresh)
        at += length
    return Delta(base=base if copies else None, fresh=fresh, copies=copies)
