"""Puts a user's descriptions of operations in force, for every category and metric that is asked for meanwhile."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from irparse.measures.descriptions import Description

__all__ = ["Description", "carrying_descriptions", "describing", "in_force"]

T = TypeVar("T")

# Modules are made on demand in many places, and shared, so the descriptions go with the question and not with them.
_in_force: ContextVar[tuple[Description, ...]] = ContextVar("descriptions", default=())


def in_force() -> tuple[Description, ...]:
    """Those of the innermost `describing` in this thread."""
    return _in_force.get()


@contextmanager
def describing(descriptions: Iterable[Description]) -> Iterator[None]:
    """For this thread only: a worker has to enter it again. Of two that match an operation, the later holds."""
    token = _in_force.set(tuple(descriptions))
    try:
        yield
    finally:
        _in_force.reset(token)


def carrying_descriptions(task: Callable[..., T]) -> Callable[..., T]:
    """The task, such that a worker runs it with the descriptions that are in force here."""
    return partial(_run_describing, in_force(), task)


def _run_describing(descriptions: tuple[Description, ...], task: Callable[..., T], *arguments: Any) -> T:
    with describing(descriptions):
        return task(*arguments)
