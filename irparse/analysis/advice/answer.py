"""What `advise()` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from irparse.analysis.advice.finding import COLUMNS, Finding
from irparse.analysis.advice.subject import Subject
from irparse.analysis.cost.groups import Cost
from irparse.analysis.cost.subject import cost_at, first_that_fits
from irparse.analysis.memory import memory_at, memory_of
from irparse.analysis.profile.join import Profile
from irparse.analysis.subjects import last_with_cost, last_with_memory
from irparse.cache import collector_paused
from irparse.dumps.logs import fallback_format
from irparse.knowledge.advice import ADVICE, KINDS
from irparse.reading.programs import empty_program
from irparse.run.run import Run, no_ir
from irparse.run.snapshot import Snapshot
from irparse.text import plural
from irparse.views.module import Module
from irparse.views.table import Table

if TYPE_CHECKING:
    import pandas

FIGURES = ("device", "roofline_seconds", "bound", "peak_bytes", "fits")
_FROM_REMARKS = "graph_break"


@dataclass(frozen=True, repr=False)
class Advice:
    """How long one call of a module takes at least, whether it fits, and what to fix. What is not known is None."""

    subject: Subject
    findings: list[Finding]
    """The most valuable first."""
    kinds_checked: frozenset[str] = field(default_factory=frozenset)
    """The kinds that were found or ruled out. Some need a device or sizes, and some apply only to one framework."""
    kinds_undecided: frozenset[str] = field(default_factory=frozenset)
    """The kinds that apply and were not found, but that the dump could hide."""

    @property
    def device(self) -> str | None:
        """The name of the device."""
        return self.subject.device.name if self.subject.device else None

    @property
    def roofline_seconds(self) -> float | None:
        """The sum of the kernels' floors."""
        floor = self.subject.cost.floor
        return floor.seconds if floor and not floor.partial and self.subject.module.program.size > 1 else None

    @property
    def bound(self) -> str | None:
        """What sets most of that floor: `compute`, `memory` or `network`."""
        floor = self.subject.cost.floor
        return floor.bound if floor else None

    @property
    def peak_bytes(self) -> int | None:
        """The most that is live at once on one device."""
        return self.subject.memory.peak_bytes

    @property
    def fits(self) -> bool | None:
        """Whether the device has room for the peak, and for all that the compiler sets aside."""
        capacity = self.subject.device and self.subject.device.memory_bytes
        if capacity and self.subject.needed_bytes > capacity:
            return False
        return True if capacity and self.peak_bytes is not None else None

    @property
    def table(self) -> Table:
        """A row for each finding."""
        return Table(COLUMNS, [finding[: len(COLUMNS)] for finding in self.findings])

    def to_frame(self) -> "pandas.DataFrame":
        """Return a row for each finding."""
        return self.table.to_frame()

    def to_dict(self) -> dict[str, Any]:
        """Return all of it, ready for `json.dumps`."""
        return {name: getattr(self, name) for name in FIGURES} | {"findings": [f.to_dict() for f in self.findings]}

    def __repr__(self) -> str:
        kinds = ", ".join(dict.fromkeys(finding.kind for finding in self.findings))
        return f"<Advice: {plural(len(self.findings), 'finding')}{f' ({kinds})' if kinds else ''}>"

    def _repr_html_(self) -> str:
        return str(self.to_frame()[["kind", "source_line", "summary", "advice"]].to_html(index=False))


def _has_all_sizes(subject: Subject) -> bool:
    """Most kinds weigh what they see, and an array of unknown size weighs nothing."""
    return not subject.lacks_sizes


def _advise(subject: Subject, kinds: Sequence[str] = KINDS) -> Advice:
    findings: list[Finding] = []
    checked: list[str] = []
    undecided: list[str] = []
    # A loop of unknown length counts once, so what it holds can seem too small to matter.
    looping = subject.with_many_trips()
    for name in kinds:
        kind = import_module(f"irparse.analysis.advice.kinds.{name}")
        applies = getattr(kind, "applies", None)
        if subject.advisor.remedy([name]) and (applies is None or applies(subject)):
            found = list(kind.find(subject))
            findings += found
            can_rule_out = getattr(kind, "can_rule_out", _has_all_sizes)
            if found or (can_rule_out(subject) and not (looping and any(kind.find(looping)))):
                checked.append(name)
            else:
                undecided.append(name)
    return Advice(
        subject, sorted(findings, key=lambda finding: -finding.value), frozenset(checked), frozenset(undecided)
    )


def advise_module(module: Module, profile: Profile | None = None) -> Advice:
    """Advise from a module's text alone."""
    with collector_paused():
        return _advise(Subject(module, Cost(module.sources, profile), memory_of(module)))


def advise_at(snapshot: Snapshot, profile: Profile | None = None) -> Advice:
    """Advise on a snapshot, with the files beside it and the snapshots before it."""
    with collector_paused():
        return _advise_with_cost(snapshot, cost_at(snapshot, profile))


def advise_first_that_fits(candidates: Sequence[Snapshot], profile: Profile | None) -> tuple[Snapshot, Advice]:
    """Advise on the first of some snapshots that the profile fits."""
    with collector_paused():
        snapshot, cost = first_that_fits(candidates, profile)
        return snapshot, _advise_with_cost(snapshot, cost)


def advise_on_remarks(run: Run) -> Advice:
    """Advise on a log that holds no IR, but what the compiler said of the model."""
    module = Module(empty_program(fallback_format()), settings=run.settings)
    subject = Subject(module, Cost(module.sources), memory_of(module))
    subject.remarks = run.remarks
    subject.advisor = next(advisor for advisor in ADVICE if advisor.remedy([_FROM_REMARKS]))
    advice = _advise(subject, [_FROM_REMARKS])
    if not advice.findings:
        # "No findings" would pass for a verdict on a program that was never seen.
        raise no_ir(run.path, run.skipped)
    return advice


def _advise_with_cost(snapshot: Snapshot, cost: Cost) -> Advice:
    # For a compilation as a whole, the peak is the one that `memory` gives.
    is_end = snapshot == last_with_cost(snapshot.timeline)
    memory = memory_at(last_with_memory(snapshot.timeline) if is_end else snapshot)
    return _advise(Subject(snapshot.whole_module, cost, memory, snapshot))
