"""One printed IR text of a run, and the timeline it belongs to."""

import os
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from irparse.analysis.diff import Diff, diff_modules
from irparse.dumps.entry import Entry, Excerpt, When
from irparse.dumps.logs import fallback_format
from irparse.errors import Error, LimitError, WrongType
from irparse.graph.location import Origin
from irparse.graph.program import Program
from irparse.knowledge.formats import format_named
from irparse.knowledge.levels import level_of
from irparse.reading.programs import empty_program, read_program, with_problem
from irparse.text import plural, printable
from irparse.views.module import Module
from irparse.views.op import Op

if TYPE_CHECKING:
    import pandas

INPUT = "(input)"


@dataclass(eq=False, repr=False)
class Timeline:
    """The snapshots of one compiled module, or of one compilation nested in another, in order."""

    name: str
    nested: bool = False
    """It is a helper of another timeline: a constant being folded, or one kernel's LLVM IR."""
    snapshots: Sequence["Snapshot"] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.snapshots)

    def __iter__(self) -> Iterator["Snapshot"]:
        return iter(self.snapshots)

    def __repr__(self) -> str:
        return printable(f"<Timeline {self.name}: {plural(len(self), 'snapshot')}{', nested' * self.nested}>")


@dataclass(eq=False)
class Links:
    """A snapshot's place among the others."""

    timeline: Timeline
    input: "Snapshot | None" = None
    """Holds what the pass was given."""
    output: "Snapshot | None" = None
    """For a before-snapshot, the end of the same pass."""
    since: "Snapshot | None" = None
    """The changes since this one are credited here. Along a timeline, these steps add up to all that happened."""
    credit: str | None = None
    """Who made those changes, if not the snapshot's own pass."""
    group: bool = False
    depth: int = 0
    cut: bool = False
    """From here on the timeline holds only the module's kernels."""
    scope: str | None = None
    """The part of the module that is printed, if not all of it."""
    view: "Callable[[Snapshot], tuple[Module, Module] | None] | None" = None
    """Makes an earlier snapshot and this one comparable, where one prints more of the module than the other."""
    whole: Callable[[], Module] | None = None
    """The whole module at this point, where only a part of it is printed."""


class RecentReads:
    """What the snapshots of one run share: the few texts and modules that were used last."""

    def __init__(self, *, strict: bool) -> None:
        self.strict = strict
        self.modules: deque[Module] = deque(maxlen=4)
        self.last: tuple[Entry, Excerpt] | None = None


class Snapshot:
    """The IR at one point of a run. Its text is read and parsed when `module` is first asked for."""

    def __init__(self, entry: Entry, index: int, recent: RecentReads, link: Callable[[], None]) -> None:
        self.entry = entry
        self._index = index
        self._recent = recent
        self._link = link
        self.linked: Links | None = None
        self._module: Callable[[], Module | None] = lambda: None

    @property
    def index(self) -> int:
        """Its place in `run.snapshots`."""
        return self._index

    @property
    def path(self) -> str:
        return self.entry.path

    @cached_property
    def line(self) -> int:
        """The line of the file where its IR starts."""
        return self.excerpt().line

    @property
    def pass_name(self) -> str | None:
        return self.entry.pass_name

    @property
    def when(self) -> When | None:
        return self.entry.when

    @property
    def label(self) -> str:
        """Its pass, or else a name such as `before_optimizations`."""
        return self.pass_name or self.entry.label or "(unnamed)"

    @property
    def seconds(self) -> float | None:
        """How long the pass took, if the dump records that."""
        return self.entry.seconds

    @property
    def timeline(self) -> Timeline:
        return self.links.timeline

    @cached_property
    def level(self) -> str:
        """The level of IR that the module is at: `Relax`, `TIR`, `stablehlo`, `HLO`, ..."""
        return level_of(self.whole_module.program).name

    @property
    def links(self) -> Links:
        if self.linked is None:
            self._link()
        assert self.linked is not None
        return self.linked

    @cached_property
    def format(self) -> str:
        return self.entry.format or self.excerpt().format

    @property
    def printed_scope(self) -> str | None:
        return self.links.scope or self.entry.scope

    def excerpt(self) -> Excerpt:
        if self._recent.last and self._recent.last[0] is self.entry:
            return self._recent.last[1]
        try:
            excerpt = self.entry.read()
        except Error as error:
            if self._recent.strict:
                raise Error(f"{self.path}: {error}") from None
            excerpt = Excerpt("", 1, self.entry.format or fallback_format(), str(error))
        self._recent.last = (self.entry, excerpt)
        return excerpt

    @property
    def module(self) -> Module:
        module = self._module()
        if module is None:
            excerpt = self.excerpt()
            module = Module(self._parse(excerpt), Origin.at(self.path, excerpt.line))
            self.hold(module)
        return module

    def hold(self, module: Module) -> None:
        """Make this the snapshot's module, for as long as it is in use or among the last few."""
        self._module = weakref.ref(module)
        self._recent.modules.append(module)

    def _parse(self, excerpt: Excerpt) -> Program:
        if not excerpt.text or excerpt.text.isspace():
            return empty_program(excerpt.format, excerpt.problem)
        try:
            program = read_program(excerpt.text, format_named(excerpt.format))
        except LimitError as error:
            if self._recent.strict:
                raise LimitError(f"{self.path}:{excerpt.line + error.line - 1}: {error}") from None
            return empty_program(excerpt.format, str(error), error.line - 1)
        return with_problem(program, excerpt.problem)

    @property
    def whole_module(self) -> Module:
        return self.links.whole() if self.links.whole else self.module

    def comparable_with(self, earlier: "Snapshot") -> tuple[Module, Module] | None:
        return self.links.view(earlier) if self.links.view else (earlier.whole_module, self.module)

    def diff(self) -> Diff | None:
        """What this pass did. None if the dump does not hold its input, or for a before-snapshot its output."""
        if self.when == "before":
            return self.links.output.diff() if self.links.output else None
        return self.diff_from(self.links.input)

    def step_diff(self) -> Diff | None:
        return self.diff_from(self.links.since)

    def diff_from(self, earlier: "Snapshot | None") -> Diff | None:
        pair = self.comparable_with(earlier) if earlier else None
        return diff_modules(*pair) if pair and pair[0].format == pair[1].format else None

    def step_modules(self) -> tuple[Module, Module] | None:
        """The whole module before and after the changes that are credited here."""
        since = self.links.since
        if since is None:
            return None
        if self.links.whole and (since.links.whole or self.module.format != "llvm"):
            return since.whole_module, self.whole_module
        return self.comparable_with(since)

    @property
    def is_input(self) -> bool:
        """It shows what the compiler was given, perhaps translated, as far as the dump can tell."""
        return (self is self.timeline.snapshots[0] and self.links.input is None) or self.entry.is_start

    def history(self, op: Op) -> "pandas.DataFrame":
        """A row for each pass that made, moved or changed one of this snapshot's operations, earliest first."""
        from irparse.run import frames, history

        return frames.frame(history.COLUMNS, history.history_rows(self, op))

    @property
    def credited_pass(self) -> str:
        return self.links.credit or self.label

    @property
    def credited_pass_or_input(self) -> str:
        """Who answers for what is new here."""
        return INPUT if self.is_input else self.credited_pass

    @property
    def title(self) -> str:
        return " ".join(filter(None, (self.when, self.label)))

    def cost(self, by: str = "kernel", profile: "str | os.PathLike[str] | None" = None) -> "pandas.DataFrame":
        """As `Module.cost`, of the whole module at this point."""
        return self.whole_module.cost(by, profile)

    def to_frame(self) -> "pandas.DataFrame":
        """The module's frame, with line numbers of the file."""
        from irparse.views.op_table import to_frame

        return to_frame(self.module, file_lines=True)

    def __repr__(self) -> str:
        return printable(f"<Snapshot {self.index}: {self.title} in {self.path}>")


def module_of(holder: Module | Snapshot) -> Module:
    if not isinstance(holder, Module | Snapshot):
        raise WrongType(f"a Module or a Snapshot is needed, not {type(holder).__name__}")
    return holder.module if isinstance(holder, Snapshot) else holder
