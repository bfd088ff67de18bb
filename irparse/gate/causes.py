"""Says why a rule broke: which operations, from which line of the model, brought in by which pass."""

from itertools import zip_longest
from typing import Any

from irparse.analysis.unlowered import unlowered
from irparse.gate import values
from irparse.gate.results import Offender, RuleResult
from irparse.gate.rules import Rule
from irparse.graph.location import Location
from irparse.graph.program import Address
from irparse.run.history import Tracer
from irparse.run.snapshot import INPUT, Snapshot
from irparse.views.op import Op
from irparse.views.search import addresses

_SHOWN = 10
_TRACED = 200
_CAUSES = 3


def _offender(op: Op, pass_name: str | None, source: Op, note: str = "") -> Offender:
    place, origin = op.location, source.source or Location()
    return Offender(op.name, op.function_name, place.file, place.line, origin.file, origin.line, pass_name, note)


class _Tracing:
    def __init__(self, selector: str) -> None:
        self._selector = selector
        self._tracer = Tracer()
        self._matches: dict[int, set[Address]] = {}

    def offender(self, point: Snapshot, op: Op, note: str = "") -> Offender:
        """Go back for as long as the operation matched; the model's line may be known only from further back."""
        credit, source = None, op
        for step in self._tracer.steps(point, op):
            source = source if source.source and source.source.file else step.earlier or source
            if credit is None and not (step.earlier and self._counts(step.earlier)):
                credit = step.credit
            if credit and source.source and source.source.file:
                break
        return _offender(op, credit, source, note)

    def _counts(self, earlier: Op) -> bool:
        # The tracer keeps its modules alive, so their ids are not used again.
        key = id(earlier.module.program)
        if key not in self._matches:
            self._matches[key] = addresses(earlier.module, self._selector)
        return (earlier.part, earlier.index) in self._matches[key]


def explain_count(
    result: RuleResult, rule: Rule, point: Snapshot, recorded: dict[str, Any] | None, *, too_few: bool
) -> None:
    now = values.value_by_pass(point, rule)
    before = {name: change for name, change in (recorded or {}).items() if not isinstance(change, str)}
    sign = -1 if too_few else 1
    excess = {name: sign * (now.get(name, 0) - before.get(name, 0)) for name in (*now, *before)}
    # What was already worse in the input explains the passes that only carried it on.
    culprits = sorted(
        (name for name in excess if excess[name] > 0), key=lambda n: (n != INPUT or recorded is None, -excess[n])
    )
    result.causes = [_cause(name, now, before, compared=recorded is not None) for name in culprits[:_CAUSES]]
    result.pass_name = culprits[0] if culprits else INPUT if too_few else None
    selector = values.selector_of(rule)
    if selector and not too_few:
        ops = values.in_scope(point.whole_module, rule, point.whole_module.find(selector))
        if rule.subject.endswith("bytes"):
            ops.sort(key=lambda op: -(op.bytes or 0))
        tracing = _Tracing(selector)
        offenders = [tracing.offender(point, op) for op in ops[:_TRACED]]
        if recorded is None and rule.kind == "select" and offenders:
            # Following the survivors is exact, where totals also count operations that are gone again.
            credits = [offender.pass_name for offender in offenders]
            result.causes, result.pass_name = [], max(credits, key=credits.count)
        elif not rule.subject.endswith("bytes"):
            offenders.sort(key=lambda offender: offender.pass_name != result.pass_name)
        result.offenders, result.more_offenders = offenders[:_SHOWN], max(len(ops) - _SHOWN, 0)


def _cause(name: str, now: dict[str, int], before: dict[str, Any], *, compared: bool) -> str:
    if name == INPUT:
        return f"the input has {now.get(name, 0):,}" + f", against {before.get(name, 0):,} in the baseline" * compared
    if name not in now:
        return f"{name} made it {before[name]:+,} in the baseline; here it did not run, or had no such effect"
    return f"{name} made it {now[name]:+,}" + f", against {before.get(name, 0):+,} in the baseline" * compared


def explain_unlowered(result: RuleResult, rule: Rule, point: Snapshot) -> None:
    lowered_by = dict(unlowered(point.whole_module))
    ops = values.in_scope(point.whole_module, rule, list(lowered_by))
    tracers = {op.name: _Tracing(op.name) for op in ops[:_SHOWN]}
    result.offenders = [tracers[op.name].offender(point, op, f"lowered by {lowered_by[op]}") for op in ops[:_SHOWN]]
    result.more_offenders = max(len(ops) - _SHOWN, 0)
    result.pass_name = result.offenders[0].pass_name


def explain_structure(result: RuleResult, rule: Rule, point: Snapshot, recorded: dict[str, Any]) -> None:
    now = values.structure_by_pass(point, rule)
    ran = {snapshot.credited_pass for snapshot in point.timeline}
    for here, there in zip_longest(now.items(), sorted(recorded.items()), fillvalue=("", "")):
        if here[1] != there[1]:
            name, expected = here[0].partition(" ")[2], there[0].partition(" ")[2]
            later = [key.partition(" ")[2] for key in now if key > here[0]]
            missing = expected and expected != name and (expected not in ran or expected not in later)
            result.pass_name = expected if missing else name
            what = (
                "changed the IR in the baseline, but not here" if missing else "is the first to give another structure"
            )
            result.causes = ["the input differs" if result.pass_name == INPUT else f"{result.pass_name} {what}"]
            return
