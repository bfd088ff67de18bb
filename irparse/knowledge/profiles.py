"""What profilers write: how long each kernel ran."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from irparse.knowledge.registry import Topic


class Timing(NamedTuple):
    """The time and the number of one kernel's calls."""

    seconds: float
    calls: int | None

    def plus(self, other: "Timing") -> "Timing":
        """The calls are unknown if those of either are."""
        calls = None if self.calls is None or other.calls is None else self.calls + other.calls
        return Timing(self.seconds + other.seconds, calls)


NO_TIME = Timing(0.0, 0)


@dataclass
class Recording:
    """The kernels that one program ran, or one run of a program, by the names that the profiler gives them."""

    kernels: dict[str, Timing] = field(default_factory=dict)
    module: str | None = None
    """If it is given, the recording is of one module only, so a kernel that a module lacks shows it to be another."""


@dataclass(frozen=True)
class Profiler:
    """How to read what one profiler writes."""

    read: Callable[[Path], list[Recording] | None] | None = None
    """Takes a file or a directory, and returns None if that is not its own."""
    other_names: Callable[[str], Iterable[str]] | None = None
    """What the IR may call a kernel that ran under a given name."""


PROFILES: Topic[Profiler] = Topic("profiles")
