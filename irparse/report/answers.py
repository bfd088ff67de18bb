"""The advice, the cost and the memory of each module, taken from the snapshots that the commands take."""

from collections.abc import Sequence

from irparse.analysis.advice.answer import Advice, advise_at
from irparse.analysis.advice.finding import Finding
from irparse.analysis.profile.join import OtherProgram, Profile
from irparse.analysis.subjects import cost_snapshots, last_with_cost, last_with_memory, lost_end, main_timelines
from irparse.dumps.entry import Skipped
from irparse.measures.amount import UNKNOWN, is_assumed
from irparse.report import schema
from irparse.report.content import Content
from irparse.report.costs import amount, cost_data, rests_on_trips
from irparse.report.memory import memory_data
from irparse.report.store import Store
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline
from irparse.views.source_labels import source_label

_NO_ROOM = "This is left out, to keep the report small."
_NO_BUFFERS = "No snapshot of this module shows a program's buffers."


class Answers:
    """Adds the answers to a report's content."""

    def __init__(self, content: Content) -> None:
        self.advice: dict[Timeline, Advice] = {}
        """The advice on each timeline, except those that are nested or whose last snapshot cannot be read."""
        self._content = content

    def add_run(self, run: Run, profile: Profile | None) -> Timeline:
        """Answer for each module of a run, and return the one to open on."""
        timelines = main_timelines(run, None)
        lost = [each for each in timelines if lost_end(run.skipped, each)]
        dearest_first = lost or [snapshot.timeline for snapshot in cost_snapshots(run)]
        ordered = list(dict.fromkeys((*dearest_first, *timelines)))
        self.add(ordered, run.skipped, profile, nested=True)
        timed = (each for each in ordered if each in self.advice and self.advice[each].subject.cost.timings)
        return next(timed, ordered[0]) if profile and not lost else ordered[0]

    def add(
        self, timelines: Sequence[Timeline], skipped: Sequence[Skipped], profile: Profile | None, nested: bool = False
    ) -> None:
        """Answer for some modules of one run. Raises `OtherProgram` if the profile fits none, and all can be read."""
        refusals = []
        timelines = [each for each in timelines if nested or not each.nested]
        for timeline in timelines:
            if why := lost_end(skipped, timeline):
                shown = self._content.timelines[timeline]
                shown["advice"] = shown["cost"] = shown["memory"] = f"There are no figures. {why}"
                continue
            snapshot = last_with_cost(timeline)
            try:
                self._add(snapshot, advise_at(snapshot, profile), [])
            except OtherProgram as refusal:
                refusals.append(refusal)
                self._add(snapshot, advise_at(snapshot), ["The profile is not of this module."])
        if refusals and len(refusals) == len(timelines):
            raise refusals[0]

    def _add(self, snapshot: Snapshot, advice: Advice, notes: list[str]) -> None:
        timeline, store = snapshot.timeline, self._content.store
        self.advice[timeline] = advice
        shown = self._content.timelines[timeline]
        shown["assumed"] = _assumed_metrics(advice)
        if store.full:
            shown["advice"] = shown["cost"] = shown["memory"] = _NO_ROOM
            return
        cost = cost_data(snapshot, advice.subject, store)
        cost["notes"] += notes
        shown["advice"], shown["cost"] = store.add(self._advice_data(advice)), store.add(cost)
        with_memory = last_with_memory(timeline)
        memory = memory_data(with_memory, advice.subject.memory, store)
        shown["memory"] = store.add(memory) if memory else _NO_BUFFERS
        # These texts come before those of the passes, since the answers lead to them.
        for each in (snapshot, with_memory):
            self._content.documents.add(each.module)

    def _advice_data(self, advice: Advice) -> schema.AdviceData:
        subject = advice.subject
        floor, footprint = subject.cost.floor, subject.memory.footprint
        return schema.AdviceData(
            device=advice.device,
            capacity=subject.device.memory_bytes if subject.device else None,
            bound=(floor.bound, getattr(floor, floor.bound) / floor.seconds) if floor and floor.bound else None,
            fused=subject.advisor.is_fused(subject.module.program),
            peak=amount(footprint.peak_bytes if footprint.steps else UNKNOWN),
            needed=subject.needed_bytes,
            estimated=footprint.estimated,
            fits=advice.fits,
            findings=[finding_data(finding, self._content.store) for finding in advice.findings],
            kindsChecked=len(advice.kinds_checked),
        )


def finding_data(finding: Finding, store: Store) -> schema.Finding:
    """Write a finding for the page."""
    return schema.Finding(
        kind=finding.kind,
        summary=finding.summary,
        others=finding.others,
        advice=finding.advice,
        secondsSaved=finding.seconds_saved,
        bytesSaved=finding.bytes_saved,
        kernel=finding.kernel,
        place=(store.file(finding.path), finding.line) if finding.line else None,
        source=source_label(finding.source_file, finding.source_line),
        scope=finding.scope or "",
        inferred=finding.inferred,
    )


def _assumed_metrics(advice: Advice) -> list[str]:
    subject = advice.subject
    metrics = [name for name, value in subject.module.measures().amounts.items() if is_assumed(value)]
    return [*metrics, "roofline_seconds"] if rests_on_trips(subject.cost.work) else metrics
