"""Memory: caches that live on one budget, and a rest for the garbage collector.

Caches take no lock. An entry is complete before it is stored, and each step is one operation on a dict,
so the worst that threads can do to each other is to work the same thing out twice.
"""

import gc
import sys
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from irparse.limits import MIB

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

BUDGET = 48 * MIB
"""Bytes that all caches together hold."""
LEASED_BUDGET = 8 * BUDGET
"""The same, while a `Lease` is alive."""

_leases: set[int] = set()
_shares: list["BudgetShare"] = []


class BudgetShare:
    """A fraction of the budget, for entries that cost about the same to make again.

    Its caches have two generations. When the young ones are full the old ones are dropped, apart from what was
    used again. Dumps repeat what they printed a moment ago, so this does as well as an LRU at less cost per hit.
    """

    def __init__(self, fraction: float) -> None:
        self.caches: list[Cache[Any, Any]] = []
        self._fraction = fraction
        self._young = self._old = 0
        _shares.append(self)

    def admit(self, size: int) -> bool:
        """Make room for an entry of `size` bytes. False if it is too large to keep."""
        room = (LEASED_BUDGET if _leases else BUDGET) * self._fraction / 2
        if self._young + size > room:
            if size > room and not _leases:
                return False
            self._age()
        self._young += size
        return True

    def trim(self) -> None:
        """Drop generations until what is left fits the budget without a lease."""
        for _ in range(2):
            if max(self._young, self._old) > BUDGET * self._fraction / 2:
                self._age()

    def _age(self) -> None:
        self._old, self._young = self._young, 0
        for cache in self.caches:
            cache.age()


class Cache(dict[K, V]):
    """A dict that forgets. `weigh` gives the bytes that an entry holds. Make one per module, not per call."""

    __slots__ = ("_old", "_share", "_weigh")

    def __init__(self, share: BudgetShare, weigh: Callable[[K, V], int]) -> None:
        self._share, self._weigh = share, weigh
        self._old: dict[K, V] = {}
        share.caches.append(self)

    def find(self, key: K) -> V | None:
        """The value, from either generation. The dict's own `get` is faster, and sees the young one only."""
        value = self.get(key)
        if value is None and self._old and (value := self._old.pop(key, None)) is not None:
            self.keep(key, value)
        return value

    def keep(self, key: K, value: V) -> V:
        """Store and return `value`, which must not change afterwards."""
        if self._share.admit(self._weigh(key, value)):
            self[key] = value
        return value

    def age(self) -> None:
        """Drop the old generation, and start a new one."""
        self._old = self.copy()
        self.clear()


class Lease:
    """Whoever reads a series of snapshots holds one, since each snapshot repeats most of the one before.

    The caches may grow while any is alive, and shrink when the last one goes.
    """

    def __init__(self) -> None:
        _leases.add(id(self))
        weakref.finalize(self, _end_lease, id(self)).atexit = False

    def __reduce__(self) -> tuple[type["Lease"], tuple[()]]:
        return Lease, ()


def _end_lease(lease: int) -> None:
    _leases.discard(lease)
    for share in () if _leases else _shares:
        share.trim()


class _Pauses:
    lock = threading.RLock()
    count = 0
    was_enabled = False
    blocks = 0
    """The blocks of memory that were in use after the last full collection here."""


_WORTH_SPARING = 5_000
_MOST_NEW_BLOCKS = 4_000_000
_FROZEN_BY_PYTHON = 1_000


def _spare_new_objects() -> None:
    """Move what a pause has built to the oldest generation. The collector would walk it all twice on its way there."""
    # What the application has frozen must stay so.
    if gc.get_count()[0] < _WORTH_SPARING or gc.get_freeze_count() > _FROZEN_BY_PYTHON:
        return
    gc.freeze()
    gc.unfreeze()
    # The collector does not count these towards its next full run, so that is done here.
    if sys.getallocatedblocks() > _Pauses.blocks + max(_MOST_NEW_BLOCKS, _Pauses.blocks // 4):
        gc.collect()
        _Pauses.blocks = sys.getallocatedblocks()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Graphs are many small objects that stay alive; collecting while they are built doubles the time.

    The collector belongs to the whole process, so the first thread in stops it and the last one out restores it.
    """
    with _Pauses.lock:
        if not _Pauses.count:
            _Pauses.was_enabled = gc.isenabled()
            gc.disable()
        _Pauses.count += 1
    try:
        yield
    finally:
        with _Pauses.lock:
            _Pauses.count -= 1
            if not _Pauses.count and _Pauses.was_enabled:
                _spare_new_objects()
                gc.enable()


@contextmanager
def collector_relaxed() -> Iterator[None]:
    """Collect less often, so that small graphs are spared too. Only commands use this, as they own the process."""
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, 4 * _WORTH_SPARING), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
