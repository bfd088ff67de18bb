"""How `capture` makes a compiler dump."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from irparse.knowledge.registry import Topic


@dataclass(frozen=True)
class Hooks:
    """What runs for one compiler inside the captured program."""

    file: Path
    """A file with a function `install(capture)`. It is loaded by path, maybe in another Python, so it may import
    only the standard library. `capture/startup/irparse_hooks.py` defines its argument."""
    environment: Callable[[Path, Sequence[str]], dict[str, str]] | None = None
    """Variables for a command that the file does not reach, given the directory and the names of the passes."""
    empty_format: str | None = None
    """The format of a module that the compiler prints as nothing."""


CAPTURES: Topic[Hooks] = Topic("captures")
