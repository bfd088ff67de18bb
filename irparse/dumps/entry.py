"""What is known of a snapshot before its text is parsed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from irparse.knowledge.remarks import Remarks

When = Literal["before", "after"]
Stored = Callable[[], bytes]
"""The way back to some bytes of a file."""


class Excerpt(NamedTuple):
    """One clean IR text."""

    text: str
    line: int
    """The line of the file where it starts."""
    format: str
    problem: str | None = None
    """Damage that the text itself does not show."""


class Skipped(NamedTuple):
    """A file, or the rest of one, that gave no snapshot."""

    path: str
    reason: str
    failed: bool = False
    """It may have held IR, but could not be read."""


class Failure(NamedTuple):
    """What shows that a compilation stopped short."""

    path: str
    line: int | None
    cause: str
    running: str | None = None
    """The pass that had begun and not ended."""
    last_ended: str | None = None

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        if self.running:
            return f"{place}: {self.cause}; {self.running} was running"
        return f"{place}: {self.cause}" + (f"; the last dump is of {self.last_ended}" if self.last_ended else "")


@dataclass(eq=False)
class Entry:
    """One snapshot as the loader finds it."""

    path: str
    read: Callable[[], Excerpt]
    pass_name: str | None = None
    when: When | None = None
    label: str = ""
    """What to call it where no pass made it."""
    other_names: tuple[str, ...] = ()
    """Other names of the pass, such as the one on the command line."""
    next_pass: str | None = None
    pipeline: str | None = None
    chain: tuple[Any, ...] = ()
    """Entries with one chain come from one compiler process or module."""
    rank: str = ""
    """The process that printed it, in a log that several share."""
    chain_name: str = ""
    nested: bool = False
    linker: str | None = None
    """The name of the `Linker` that finds each pass's input. With None, that is the entry before."""
    order: tuple[Any, ...] = ()
    number: int | None = None
    """The number in its file name. A gap means that a dump is missing."""
    follows: bool = True
    """False if passes that left no dump may have run since the entry before."""
    format: str | None = None
    """The format, if that is known before the text is read."""
    head: str = ""
    """The first line of IR under a marker that gives the format, which says how much of the module follows."""
    scope: str | None = None
    """The function or loop that the pass ran on."""
    failure: Failure | None = None
    """The compilation that this is part of did not finish."""
    inside_pass: bool = False
    """A pass printed it in the middle of its work, and `pass_name` names that step."""
    seconds: float | None = None
    depth: int = 0
    is_start: bool = False
    """It shows what the compiler's passes were given, though a snapshot in another format may come before it."""
    is_boundary: bool = False
    """It marks the start of a pipeline, and its `pass_name` is not that of a pass."""
    side_files: Mapping[str, Stored] = field(default_factory=dict)
    """What the compiler wrote beside this snapshot, by kind."""
    bindings: Mapping[str, Sequence[str]] | None = None
    """An imported module lists here the variables that were made for each node of the graph before it."""
    buffer_bytes: Callable[[], int | None] | None = None

    @property
    def failed(self) -> bool:
        """Whether it has a `failure`."""
        return self.failure is not None


@dataclass
class Dump:
    """All that was found at a path."""

    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    silent_passes: set[str] = field(default_factory=set)
    """Passes that are known to have run, but printed nothing."""
    is_log: bool = False
    """A compiler's markers were found, though perhaps only above text of a kind that is skipped."""
    remarks: list[Remarks] = field(default_factory=list)
    """The places where the compiler said something besides IR."""
