"""Keeps the result of an analysis with the thing that it is about."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar


class _HasMemo(Protocol):
    @property
    def memo(self) -> dict[Any, Any]: ...


Subject = TypeVar("Subject", bound=_HasMemo)
T = TypeVar("T")


def once(subject: Subject, compute: Callable[[Subject], T]) -> T:
    """`compute(subject)`, stored once it is complete. `compute` is the key, so it cannot be a local function."""
    if compute not in subject.memo:
        # Of two threads that get here, both go on with the first result.
        subject.memo.setdefault(compute, compute(subject))
    found: T = subject.memo[compute]
    return found
