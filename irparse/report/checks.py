"""The data of the view that shows the gate's result."""

from collections.abc import Iterator

from irparse.analysis.pass_diffs import step_diff
from irparse.gate.offenders import run_number
from irparse.gate.results import CheckResult, Offender, RuleResult
from irparse.report import schema
from irparse.report.content import Content
from irparse.run.run import Run
from irparse.run.snapshot import INPUT, Snapshot
from irparse.views.source_labels import source_label

_ORDER = ("failed", "error", "improved", "passed")
_STORED_AT_ONCE = 5000


def check_data(result: CheckResult, run: Run | None, content: Content) -> schema.CheckData:
    """Write the results, the broken rules first. Nothing links to a pass if `run` is None."""
    results = sorted(result.results, key=lambda each: _ORDER.index(each.status))
    return schema.CheckData(tally=result.tally, rules=[_Rule(each, run, content).data() for each in results])


class _Rule:
    """One result, and the ways from it to the passes."""

    def __init__(self, result: RuleResult, run: Run | None, content: Content) -> None:
        self._result, self._run, self._content = result, run, content
        at = result.snapshot
        self._point = run.snapshots[at] if run and at is not None and at < len(run.snapshots) else None
        self._passes: dict[tuple[str | None, int | None], schema.StepAt | None] = {}

    def data(self) -> schema.RuleData:
        result = self._result
        if self._point and result.offenders:
            self._content.documents.add(self._point.module)
        return schema.RuleData(
            rule=result.rule,
            module=result.module,
            status=result.status,
            message=result.message,
            causes=[(cause, result.unlisted_causes.get(cause, [])) for cause in result.causes],
            at=self._content.step_at(self._point) if self._point else None,
            passAt=self._pass_at(result.pass_name, result.pass_run),
            offenders=[self._offender(offender) for offender in result.offenders],
            moreOffenders=result.more_offenders,
            unlisted=list(self._unlisted()),
        )

    def _unlisted(self) -> Iterator[schema.Ref]:
        offenders, store = self._result.unlisted, self._content.store
        for start in range(0, len(offenders), _STORED_AT_ONCE):
            if store.full:
                return
            yield store.add([self._offender(offender) for offender in offenders[start : start + _STORED_AT_ONCE]])

    def _offender(self, offender: Offender) -> schema.Offender:
        return schema.Offender(
            name=offender.name,
            function=offender.function,
            file=self._content.store.file(offender.file),
            line=offender.line,
            source=source_label(offender.source_file, offender.source_line),
            scope=offender.scope or "",
            inferred=offender.inferred,
            note=offender.note,
            new=offender.new,
            passName=offender.pass_name,
            passAt=self._pass_at(offender.pass_name, offender.pass_run),
        )

    def _pass_at(self, name: str | None, number: int | None) -> schema.StepAt | None:
        if (name, number) not in self._passes:
            found = self._find(name, number)
            self._passes[name, number] = self._content.step_at(found) if found else None
        return self._passes[name, number]

    def _find(self, name: str | None, number: int | None) -> Snapshot | None:
        """Find the run of the pass that has the number, or else the last one that changed anything."""
        if name is None or self._run is None or self._point is None:
            return None
        snapshots = self._point.timeline.snapshots
        named = [s for s in snapshots[: snapshots.index(self._point) + 1] if s.credited_pass_or_input == name]
        if name == INPUT:
            return next(iter(named), snapshots[0])
        numbered = (snapshot for snapshot in named if number and run_number(self._run, snapshot) == number)
        changing = (snapshot for snapshot in reversed(named) if step_diff(snapshot))
        return next(numbered, None) or next(changing, None) or next(reversed(named), None)
