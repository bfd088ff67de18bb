"""The compilers' live objects, which are read through their own printers and so give the graph of a dump."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from irparse.knowledge.registry import Topic


@dataclass(frozen=True)
class LiveObject:
    """One kind of object that `parse` takes."""

    description: str
    """What an error message calls it."""
    recognises: Callable[[object], bool]
    """Whether an object is of this kind. It imports no compiler."""
    printer: Callable[[Any], tuple[str, str]]
    """The object's text, with source locations, and the format of that."""


OBJECTS: Topic[LiveObject] = Topic("objects")


def is_instance(obj: object, package: str, *names: str) -> bool:
    """Whether its class, or a base, has one of these names and comes from a module whose name has `package` in it.

    Classes go by name, since their modules change from version to version.
    """
    return any(base.__name__ in names and package in base.__module__ for base in type(obj).__mro__)
