"""One printed IR text of a run, and the timeline it belongs to."""

import weakref
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Protocol

from irparse import progress
from irparse.dumps.entry import Entry, Excerpt, When
from irparse.dumps.logs import fallback_format
from irparse.errors import Error, LimitError, WrongType
from irparse.graph.location import Origin
from irparse.graph.program import Program
from irparse.knowledge.formats import format_named
from irparse.knowledge.levels import Level, level_of
from irparse.knowledge.remarks import Remarks
from irparse.measures.sources import Origins
from irparse.reading.programs import empty_program, read_program, with_problem
from irparse.settings.value import Settings
from irparse.text import plural, printable
from irparse.views.module import Module

INPUT = "(input)"


class Timeline:
    """The snapshots of one compiled module, or of one compilation nested in another, in order."""

    def __init__(self, name: str, nested: bool = False, snapshots: Sequence["Snapshot"] = ()) -> None:
        self.base_name = name
        """What the dump calls it. Several timelines may have the same."""
        self.unique_name: str | None = None
        """Set once all the timelines of its run are known."""
        self.nested = nested
        """It is a helper of another timeline: a constant being folded, or one kernel's generated code."""
        self.snapshots = snapshots
        """Its snapshots, in pipeline order."""

    @property
    def name(self) -> str:
        """No other timeline of the run has it: a name that repeats gets `#2`, `#3`, ..."""
        if self.unique_name is None and self.snapshots:
            self.snapshots[0].shared.timelines()
        return self.unique_name or self.base_name

    def __reduce__(self) -> tuple[Any, ...]:
        return (getattr, (self.snapshots[0], "timeline")) if self.snapshots else (Timeline, (self.name, self.nested))

    def __len__(self) -> int:
        return len(self.snapshots)

    def __iter__(self) -> Iterator["Snapshot"]:
        return iter(self.snapshots)

    def __repr__(self) -> str:
        return printable(f"<Timeline {self.name}: {plural(len(self), 'snapshot')}{', nested' if self.nested else ''}>")


class Splice(Protocol):
    """A partial dump's place in its whole module. It answers for that module without reading all of it."""

    def is_of_large_module(self) -> bool:
        """Whether the whole module is too large to be read for each dump."""

    def op_counts(self) -> Counter[str]:
        """Count the operations of the whole module."""

    def is_complete(self) -> bool:
        """Whether all of the whole module was understood."""

    def is_idle(self) -> bool:
        """Whether the dump left the module's text as it was."""


@dataclass(eq=False)
class Links:
    """A snapshot's place among the others."""

    timeline: Timeline
    input: "Snapshot | None" = None
    """The snapshot that holds what the pass was given."""
    output: "Snapshot | None" = None
    """The end of the same pass, if this is a before-snapshot."""
    since: "Snapshot | None" = None
    """The changes since this one are credited here. Along a timeline, these steps add up to all that happened."""
    credit: str | None = None
    """Who made those changes, if not the snapshot's own pass."""
    group: bool = False
    """Other dumps lie between the two ends of its pass, as when that runs other passes."""
    depth: int = 0
    """How many passes are running around its own."""
    cut: bool = False
    """From here on the timeline holds only the module's kernels, or only their lowered code."""
    splits: bool = False
    """The pass keeps a part of the module, and the rest goes on in another timeline."""
    scope: str | None = None
    """The part of the module that is printed, if not all of it."""
    view: "Callable[[Snapshot], tuple[Module, Module] | None] | None" = None
    """Makes an earlier snapshot and this one comparable, where one prints more of the module than the other."""
    whole: Callable[[], Module] | None = None
    """The whole module at this point, where only a part of it is printed."""
    whole_view: "Callable[[Snapshot], tuple[Module, Module]] | None" = None
    """The whole module at an earlier snapshot and at this one, where their `whole_module`s are not comparable."""
    unit: Hashable = None
    """Equal for dumps that print the same part of the module, and None for those that print all of it."""
    splice: Splice | None = None
    """Answers for the whole module, where only a part of it is printed."""
    result: "Snapshot | None" = None
    """This snapshot named for the pass whose output it shows, in a log that prints only before each pass."""


class Shared(Protocol):
    """What the snapshots of one run share."""

    @property
    def snapshots(self) -> Sequence["Snapshot"]:
        """All of them."""

    recent_modules: deque[Module]
    """Kept alive, since the next question is likely to be about a neighbour."""
    last_read: tuple[Entry, Excerpt] | None
    a_read_failed: bool
    """The cause may pass, as when a file was being written, so what follows from it is not put in the cache."""
    settings: Settings
    remarks: tuple[Remarks, ...]
    memo: dict[Hashable, Any]
    """What analyses keep for the run."""

    def link(self, snapshot: "Snapshot") -> None:
        """Set `linked` on the snapshot and on the others of its chain."""

    def timelines(self) -> Sequence[Timeline]:
        """Link all snapshots, and give each timeline its unique name."""


def _snapshot_at(shared: Shared, index: int, as_result: bool) -> "Snapshot":
    return shared.snapshots[index].as_result if as_result else shared.snapshots[index]


class Snapshot:
    """The IR at one point of a run. Its text is read and parsed when `module` is first asked for."""

    module_type: ClassVar[type[Module]] = Module

    def __init__(self, entry: Entry, index: int, shared: Shared) -> None:
        self.entry = entry
        """What was known of it before it was read."""
        self.shared = shared
        """What it shares with the other snapshots of its run."""
        self.linked: Links | None = None
        """A linker sets this; others read `links`."""
        self.is_linked = False
        """Its whole chain is linked, so that any thread may read `linked`."""
        self._index = index
        self.was_complete: bool | None = None
        """Whether all of its text was understood. None until it has been read."""
        self._module: Callable[[], Module | None] = lambda: None

    def __reduce__(self) -> tuple[Any, ...]:
        return _snapshot_at, (self.shared, self._index, self is not self.printed)

    @property
    def index(self) -> int:
        """Its place in `run.snapshots`."""
        return self._index

    @property
    def path(self) -> str:
        """The file that holds it."""
        return self.entry.path

    @cached_property
    def line(self) -> int:
        """The line of the file where its IR starts."""
        return self.excerpt().line

    @property
    def pass_name(self) -> str | None:
        """The pass that it was printed before or after, if the dump names one."""
        return self.entry.pass_name

    @property
    def when(self) -> When | None:
        """Whether it was printed `before` or `after` its pass."""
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
        """The compilation that it is part of."""
        return self.links.timeline

    @cached_property
    def level(self) -> str:
        """The level of IR that the module is at: `Relax`, `TIR`, `stablehlo`, `HLO`, ..."""
        return self.whole_level.name

    @property
    def whole_level(self) -> Level:
        """All that is known of `level`."""
        if self.links.splice is None:
            return level_of(self.module.program)
        counted = empty_program(self.format)
        counted.op_counts = self.whole_op_counts
        return level_of(counted)

    @property
    def whole_is_complete(self) -> bool:
        """Whether what it prints, and the whole module around that, were understood."""
        return self.module.complete and (self.links.splice is None or self.links.splice.is_complete())

    @property
    def is_part_of_large_module(self) -> bool:
        """It prints one of so many functions that the whole module is not to be read for each dump."""
        return self.links.splice is not None and self.links.splice.is_of_large_module()

    @property
    def whole_op_counts(self) -> Counter[str]:
        """The operations of the whole module by name. This is quick even where only one function is printed."""
        return self.links.splice.op_counts() if self.links.splice else self.module.program.op_counts

    @property
    def links(self) -> Links:
        """Its place among the other snapshots."""
        if not self.is_linked:
            self.shared.link(self)
        assert self.linked is not None
        return self.linked

    @cached_property
    def format(self) -> str:
        """The format of its text, which is not parsed for this."""
        return self.entry.format or self.excerpt().format

    @property
    def printed_scope(self) -> str | None:
        """The function or loop that its pass ran on, if not the whole module."""
        return self.links.scope or self.entry.scope

    @property
    def printed(self) -> "Snapshot":
        """The member of `run.snapshots` that holds its text: itself, unless it is another's `as_result`."""
        return self.shared.snapshots[self._index]

    @property
    def as_result(self) -> "Snapshot":
        """Itself, or in a log that prints only before each pass, the same IR as the output of the pass before."""
        return (self.when == "before" and self.links.result) or self

    def seen_as_result_of(self, before: "Snapshot", links: Links) -> "Snapshot":
        """A snapshot with this one's text, as if it had been printed after the pass of `before`."""
        names = before.entry
        entry = replace(self.entry, pass_name=names.pass_name, other_names=names.other_names, scope=names.scope)
        result = type(self)(replace(entry, when="after"), self._index, self.shared)
        result.linked, result.is_linked = links, True
        return result

    @property
    def _is_alone(self) -> bool:
        """Failing to read the only snapshot is failing altogether."""
        return len(self.shared.snapshots) == 1

    def excerpt(self) -> Excerpt:
        """Its text, read from the file."""
        if (last := self.shared.last_read) and last[0] is self.entry:
            return last[1]
        try:
            excerpt = self.entry.read()
        except Error as error:
            self.shared.a_read_failed = True
            if self._is_alone:
                raise Error(f"{self.path}: {error}") from None
            excerpt = Excerpt("", 1, self.entry.format or fallback_format(), str(error))
        self.shared.last_read = (self.entry, excerpt)
        return excerpt

    @property
    def module(self) -> Module:
        """What it prints, as a graph."""
        module = self._module() if self is self.printed else self.printed.module
        if module is None:
            excerpt = self.excerpt()
            module = self.new_module(self._parse(excerpt), Origin.at(self.path, excerpt.line))
            module.origins = self.origins
            self.hold(module)
            progress.advance("snapshots")
        return module

    def new_module(self, program: Program, origin: Origin) -> Module:
        """Make a module with the run's settings."""
        return self.module_type(program, origin, self.shared.settings)

    @property
    def origins(self) -> Origins | None:
        """The way to the sources of earlier snapshots. That takes an analysis, which the public class brings."""
        return None

    def hold(self, module: Module) -> None:
        """Make this the snapshot's module, for as long as it is in use or among the last few."""
        self._module, self.was_complete = weakref.ref(module), module.complete
        self.shared.recent_modules.append(module)

    @property
    def is_complete(self) -> bool:
        """Whether all of its text was understood. A text that was read once is not read again for this."""
        return self.module.complete if self.was_complete is None else self.was_complete

    def _parse(self, excerpt: Excerpt) -> Program:
        if not excerpt.text or excerpt.text.isspace():
            return empty_program(excerpt.format, excerpt.problem)
        try:
            program = read_program(excerpt.text, format_named(excerpt.format))
        except LimitError as error:
            if self._is_alone:
                raise LimitError(f"{self.path}:{excerpt.line + error.line - 1}: {error}") from None
            return empty_program(excerpt.format, str(error), error.line - 1)
        return with_problem(program, excerpt.problem)

    @property
    def whole_module(self) -> Module:
        """The whole module at this point. A function that is printed alone is put back into the last whole one."""
        module = self.links.whole() if self.links.whole else self.module
        module.origins = module.origins or self.origins
        return module

    def comparable_with(self, earlier: "Snapshot") -> tuple[Module, Module] | None:
        """The same part of the module at an earlier snapshot and at this one. None if the dump does not hold it."""
        return self.links.view(earlier) if self.links.view else (earlier.whole_module, self.module)

    def step_modules(self) -> tuple[Module, Module] | None:
        """The whole module before and after the changes that are credited here."""
        since = self.links.since
        if since is None:
            return None
        if self.links.whole_view:
            return self.links.whole_view(since)
        if self.links.whole:
            return since.whole_module, self.whole_module
        return self.comparable_with(since)

    @property
    def is_input(self) -> bool:
        """It shows what the compiler was given, perhaps translated, as far as the dump can tell."""
        return (self is self.timeline.snapshots[0] and self.links.input is None) or self.entry.is_start

    @property
    def credited_pass(self) -> str:
        """The pass that made the changes in `step_diff`, or a phrase such as `cse or an earlier pass`."""
        return self.links.credit or self.label

    @property
    def credited_pass_or_input(self) -> str:
        """The credited pass, or `(input)` for what the compiler was given."""
        return INPUT if self.is_input else self.credited_pass

    @property
    def title(self) -> str:
        """Such as `after cse`."""
        return " ".join(filter(None, (self.when, self.label)))

    def __eq__(self, other: object) -> bool:
        """One that is seen as another pass's result equals the printed one, and so is found in its timeline."""
        return isinstance(other, Snapshot) and other.shared is self.shared and other.index == self._index

    def __hash__(self) -> int:
        return self._index

    def __repr__(self) -> str:
        return printable(f"<Snapshot {self.index}: {self.title} in {self.path}>")


def module_of(holder: Module | Snapshot) -> Module:
    """Return the module itself, or the snapshot's module."""
    if not isinstance(holder, Module | Snapshot):
        raise WrongType(f"a Module or a Snapshot is needed, not {type(holder).__name__}")
    return holder.module if isinstance(holder, Snapshot) else holder
