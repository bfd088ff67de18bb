"""Says why a rule broke: which operations, from which line of the model, brought in by which pass."""

from collections import Counter
from functools import partial
from itertools import zip_longest

from irparse.analysis.unlowered import unlowered
from irparse.gate import offenders, values
from irparse.gate.baseline import Recorded
from irparse.gate.offenders import OffenderTracer, Trace
from irparse.gate.results import RuleResult
from irparse.gate.rules import Rule
from irparse.measures.table import DTYPE_PREFIX
from irparse.run.run import Run
from irparse.run.snapshot import INPUT, Snapshot, Timeline
from irparse.text import plural

_SHOWN = 10
_OLD_SHOWN = 3
_TRACED = 200
_CAUSES = 3
_UNITS = {
    "ops": "operation",
    "vector_ops": "vector operation",
    "loop_depth": "nested loop",
    "critical_path": "dependent step",
}


def explain_count(
    result: RuleResult, rule: Rule, run: Run, point: Snapshot, recorded: Recorded | None, *, too_few: bool
) -> None:
    """Fill in the passes to blame and the offenders. `recorded` is the baseline's entry, if there is one."""
    changes = values.changes_of(point, rule)
    now = values.by_pass(changes)
    trail = recorded.get("by_pass", {}) if recorded else {}
    before = {name: int(change) for name, change in trail.items() if not isinstance(change, str)}
    sign = -1 if too_few else 1
    excess = {name: sign * (now.get(name, 0) - before.get(name, 0)) for name in (*now, *before)}
    suspects = _culprits(excess, input_first=recorded is not None)
    if values.is_of_memory(rule):
        # An estimate wanders from pass to pass, so only a step that explains most of the rise is blamed.
        rise = abs(float(result.found or 0) - float(result.baseline or 0))
        suspects = [name for name in suspects if 2 * excess[name] >= rise]
    no_blame = _why_no_pass_is_blamed(point.timeline, recorded)
    culprits = [name for name in suspects if name == INPUT or not no_blame]
    ran = {snapshot.credited_pass for snapshot in point.timeline}
    result.causes = [_cause(name, rule, now, before if recorded else None, ran) for name in culprits[:_CAUSES]]
    result.pass_name = culprits[0] if culprits else INPUT if too_few and not suspects and not recorded else None
    traces = [] if too_few else _list_offenders(result, rule, run, point, recorded)
    if no_blame and suspects and not culprits:
        result.causes.append(no_blame)
    traced = Counter(trace.snapshot for trace in traces if trace.pass_name == result.pass_name)
    steps = +Counter({s: sign * n for s, n in changes.items() if s.credited_pass_or_input == result.pass_name})
    # A baseline holds only the sum over a pass's runs, so with several the totals do not tell which one is new.
    guilty = traced or (steps if recorded is None or len(steps) == 1 else None)
    if result.pass_name and guilty and (number := offenders.run_number(run, guilty.most_common(1)[0][0])):
        result.pass_run = number
        result.causes.insert(1, f"the run to look at is {result.pass_name}#{number}")


def _culprits(excess: dict[str, int], *, input_first: bool) -> list[str]:
    # The steps inside one pass, named `pass/step`, can take each other back.
    net: Counter[str] = Counter()
    for name, more in excess.items():
        net[name.partition("/")[0]] += more
    worse = [name for name in excess if excess[name] > 0 and net[name.partition("/")[0]] > 0]
    # What was already worse in the input explains the passes that only carried it on.
    return sorted(worse, key=lambda name: (not (input_first and name == INPUT), -excess[name]))


def _why_no_pass_is_blamed(timeline: Timeline, recorded: Recorded | None) -> str | None:
    shown = values.passes_shown(timeline)
    if shown == "none":
        return "the difference arises after the input, but the dump shows no passes: dump every pass to see where"
    if recorded and (then := recorded.get("passes", shown)) != shown:
        return f"the difference arises after the input, but the dump shows {shown} passes, and the baseline's {then}"
    return None


def _amount(number: int, rule: Rule) -> str:
    """Return a number with its unit, such as `3 kernels` or `4,096 bytes`."""
    metric = rule.subject
    if rule.kind != "metric":
        return plural(number, "match")
    if metric.startswith(DTYPE_PREFIX):
        return plural(number, f"{metric.removeprefix(DTYPE_PREFIX)} operation")
    if metric.endswith(("bytes", "flops")):
        return plural(number, "byte" if metric.endswith("bytes") else "FLOP")
    if metric == "copies":
        return f"{number:,} {'copy' if number == 1 else 'copies'}"
    return plural(number, _UNITS.get(metric, metric.removesuffix("s")))


def _effect(change: int, rule: Rule) -> str:
    return f"{'added' if change > 0 else 'removed'} {_amount(abs(change), rule)}" if change else "made no difference"


def _cause(name: str, rule: Rule, now: dict[str, int], before: dict[str, int] | None, ran: set[str]) -> str:
    if name == INPUT:
        # Fusion and scheduling shrink these so much that the input's figure could be mistaken for an error.
        unfused = rule.subject == "traffic_bytes" or values.is_of_memory(rule)
        sentence = f"the input{', before any pass,' if unfused else ''} has {_amount(now.get(name, 0), rule)}"
        return sentence if before is None else f"{sentence}, against {before.get(name, 0):,} in the baseline"
    if before is None:
        return f"{name} {_effect(now.get(name, 0), rule)}"
    then = _effect(before.get(name, 0), rule)
    if name not in ran:
        return f"{name} {then} in the baseline; here it did not run, or changed nothing"
    return f"{name} {_effect(now.get(name, 0), rule)} here, and {then} in the baseline"


def _list_offenders(
    result: RuleResult, rule: Rule, run: Run, point: Snapshot, recorded: Recorded | None
) -> list[Trace]:
    """List the new ones first. Returns the traces of those that are to blame."""
    ops = values.counted(point.whole_module, rule)
    by_size = rule.subject.endswith("bytes")
    if by_size:
        ops.sort(key=lambda op: -(op.bytes or 0))
    surplus = offenders.surplus(ops, recorded["counted"]) if recorded and "counted" in recorded else None
    suspects = ops if surplus is None else [op for op in ops if op in surplus] if by_size else list(surplus)
    tracer = OffenderTracer(
        run, point, partial(values.counted, rule=rule), by_function=values.counts_by_function(rule),
        by_name=rule.subject == "kernels",
    )  # fmt: skip
    traces = [tracer.trace(op) for op in suspects[: _SHOWN if by_size else _TRACED]]
    if recorded is None and rule.kind == "select" and traces:
        # Following the survivors is exact, where totals also count operations that are gone again.
        result.causes, result.pass_name = [], Counter(trace.pass_name for trace in traces).most_common(1)[0][0]
    elif not by_size:
        unsure = {op for op, (new, alike) in (surplus or {}).items() if new < alike}
        traces.sort(key=lambda trace: (trace.op in unsure, trace.pass_name != result.pass_name))
    for trace in traces[:_SHOWN]:
        new, alike = surplus[trace.op] if surplus else (0, 0)
        # Among operations that look alike, the dump does not say which one is the new one.
        note = f"one of {alike:,} alike, {new:,} more than in the baseline" if new < alike else ""
        result.offenders.append(tracer.offender(trace, new=0 < new == alike or None, note=note))
    old = [op for op in ops if op not in surplus] if surplus is not None else []
    room = min(_SHOWN - len(result.offenders), _OLD_SHOWN)
    result.offenders += (tracer.offender(tracer.trace(op), new=False) for op in old[:room])
    result.more_offenders = len(ops) - len(result.offenders)
    listed, known = {*(trace.op for trace in traces[:_SHOWN]), *old[:room]}, set(old)
    rest = [op for op in (*suspects, *old) if op not in listed]
    certain = {op for op, (new, alike) in (surplus or {}).items() if new == alike}
    result.unlisted = [offenders.untraced(op, new=False if op in known else op in certain or None) for op in rest]
    return traces


def explain_unlowered(result: RuleResult, rule: Rule, run: Run, point: Snapshot) -> None:
    """List the operators that are left, each with the pass that lowers it."""
    lowered_by = dict(unlowered(point.whole_module))
    ops = values.in_scope(point.whole_module, rule, list(lowered_by))
    names = {op.name for op in ops[:_SHOWN]}
    tracer = OffenderTracer(run, point, lambda module: module.find(", ".join(names)))
    result.offenders = [tracer.offender(tracer.trace(op), note=f"lowered by {lowered_by[op]}") for op in ops[:_SHOWN]]
    result.more_offenders = max(len(ops) - _SHOWN, 0)
    result.unlisted = [offenders.untraced(op, note=f"lowered by {lowered_by[op]}") for op in ops[_SHOWN:]]
    result.pass_name = result.offenders[0].pass_name


def explain_structure(result: RuleResult, rule: Rule, point: Snapshot, recorded: Recorded, version: int) -> None:
    """Name the first pass after which the fingerprint is not the baseline's."""
    now = values.structure_by_pass(point, rule, version)
    no_blame = _why_no_pass_is_blamed(point.timeline, recorded)
    ran = {snapshot.credited_pass for snapshot in point.timeline}
    for here, there in zip_longest(now.items(), sorted(recorded.get("by_pass", {}).items()), fillvalue=("", "")):
        if here[1] != there[1]:
            name, expected = here[0].partition(" ")[2], there[0].partition(" ")[2]
            later = [key.partition(" ")[2] for key in now if key > here[0]]
            missing = expected and expected != name and (expected not in ran or expected not in later)
            if no_blame and INPUT not in (name, expected):
                result.causes = [no_blame]
                return
            result.pass_name = expected if missing else name
            what = (
                "changed the IR in the baseline, but not here" if missing else "is the first to give another structure"
            )
            result.causes = ["the input differs" if result.pass_name == INPUT else f"{result.pass_name} {what}"]
            return
