"""How a framework's stack frames and names lead to the user's own line and layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from irparse.knowledge.registry import Topic


class Layer(NamedTuple):
    """A place in the model, as an operation's name gives it."""

    path: tuple[str, ...] = ()
    backward: bool = False
    root: str = ""
    """The compiled function that the name starts at. Under a call with another root, it goes on from that call's."""


@dataclass(frozen=True)
class Framework:
    """What tells a framework's frames from the user's, and how its names give layers."""

    library: str
    """A pattern that is found in the paths of the framework's own files, wherever it is installed."""
    layer: Callable[[str], Layer | None] | None = None
    """Reads the framework's name for an operation."""


SOURCES: Topic[Framework] = Topic("sources")
