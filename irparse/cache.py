"""Memory: a bounded cache, so that a log of any size can be read, and a rest for the garbage collector."""

import gc
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from irparse.limits import MIB

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Cache(Generic[K, V]):
    """Two generations: when the young one is full the old one is dropped, apart from what was used again.

    Dumps repeat what they printed a moment ago, so this does as well as an LRU at less cost per hit.
    """

    __slots__ = ("_budget", "_old", "_size", "_young")

    def __init__(self, budget: int = 24 * MIB) -> None:
        self._budget = budget
        self._size = 0
        self._young: dict[K, tuple[V, int]] = {}
        self._old: dict[K, tuple[V, int]] = {}

    def get(self, key: K) -> V | None:
        entry = self._young.get(key)
        if entry is None:
            entry = self._old.pop(key, None) if self._old else None
            if entry is None:
                return None
            self.put(key, *entry)
        return entry[0]

    def put(self, key: K, value: V, size: int) -> V:
        """Store and return `value`. `size` is the length of the text it was made from."""
        if self._size > self._budget:
            self._old, self._young, self._size = self._young, {}, 0
        self._size += size + 64
        self._young[key] = (value, size)
        return value


@contextmanager
def collector_paused() -> Iterator[None]:
    """Graphs are many small objects that stay alive; collecting while they are built doubles the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
