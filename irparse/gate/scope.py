"""The modules, snapshots and functions that a rule is about."""

from collections import Counter
from difflib import SequenceMatcher

from irparse.dumps.entry import When
from irparse.errors import Error, did_you_mean
from irparse.gate.rules import Rule
from irparse.gate.values import functions_of, rule_value
from irparse.run import frames, selection
from irparse.run.compare import stable_name
from irparse.run.endings import dialects_named, end_holding, ends_of, start_holding
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline

# These describe whole-array operations, which are gone once only kernels' code is left.
_GRAPH_METRICS = (
    "kernels", "fusions", "copies", "transposes", "collectives", "matmuls", "convolutions", "flops", "constant_bytes",
)  # fmt: skip
_DIALECTS_AT = {
    "HLO": {"hlo"}, "Relax": {"relax", "tir"}, "Relay": {"relay", "tir"}, "TIR": {"tir"}, "LLVM IR": {"llvm"},
    "graph executor": {"graph"},
}  # fmt: skip
_NOT_IN_MLIR = {dialect for dialects in _DIALECTS_AT.values() for dialect in dialects} - {"llvm"}
_KERNEL_LEVELS = ("TIR", "LLVM IR")


def module_keys(run: Run) -> dict[Timeline, str]:
    """Names for the baseline that hold no path, and no number that changes from one compile to the next."""
    seen: Counter[str] = Counter()
    keys = {}
    for timeline in run.timelines:
        name = "main" if len(run.snapshots) == 1 else stable_name(timeline.name)
        seen[name] += 1
        keys[timeline] = name if seen[name] == 1 else f"{name}#{seen[name]}"
    return keys


def timelines_of(run: Run, rule: Rule) -> list[Timeline]:
    if rule.module:
        stable = [timeline for timeline, key in module_keys(run).items() if key == rule.module]
        return stable or selection.matching_timelines(run.timelines, rule.module)
    return [timeline for timeline in run.timelines if not timeline.nested] or list(run.timelines)


def points_of(run: Run, rule: Rule) -> list[Snapshot]:
    """One snapshot for each module that the rule applies to."""
    timelines = timelines_of(run, rule)
    if rule.after or rule.before:
        points = _at_pass(run, timelines, rule)
    elif rule.at == "start":
        points = [start_holding(timeline, _dialects(rule)) for timeline in timelines]
    else:
        points = [point for timeline in timelines if (point := _end(timeline, rule))]
        nested = [
            timeline for timeline in run.timelines if timeline.nested and rule.kind == "select" and not rule.module
        ]
        points = points or [point for timeline in nested if (point := _end(timeline, rule))]
        if not points and rule.kind == "no_unlowered":
            raise Error("the dump holds no Relax")
        points = points or [timeline.snapshots[-1] for timeline in timelines]
    if rule.function:
        having = [point for point in points if functions_of(point.whole_module, rule)]
        if not having:
            known = {name for point in points for name in point.whole_module.functions}
            raise Error(f"no function is named {rule.function!r}.{did_you_mean(rule.function, sorted(known))}")
        return having
    return points


def _at_pass(run: Run, timelines: list[Timeline], rule: Rule) -> list[Snapshot]:
    name, occurrence = selection.split_occurrence(rule.after or rule.before or "")
    when: When = "after" if rule.after else "before"
    points: dict[Timeline, Snapshot] = {}
    for timeline in timelines:
        try:
            found = run.candidates_in(timeline.snapshots, name, when)
        except Error:
            # An XLA pass that changed nothing leaves no file, so the file that names it as next is its result.
            found = [s for s in timeline if s.entry.follows and selection.is_named(name, s.entry.next_pass or "")]
        if found:
            points[timeline] = selection.pick(found, name, occurrence or (-1 if rule.after else 1))
    if not points:
        run.candidates_in([s for timeline in timelines for s in timeline], name, when)
        raise Error(f"the dump does not hold the IR {when} {name!r}")
    known = next(iter(points.values()))
    # A device's half of a module starts later, and another compiler's module has other passes.
    others = (t for t in timelines if t not in points and t.snapshots[0].links.input is None)
    alike = [t for t in others if any(s.format == known.format for s in t)]
    return sorted([*points.values(), *(_in_force(t, known, rule) for t in alike)], key=lambda point: point.index)


def _in_force(timeline: Timeline, known: Snapshot, rule: Rule) -> Snapshot:
    """The IR of a module at the place where another module shows a pass that changed nothing in this one."""
    steps = [[s for s in own if s.entry.pipeline and s.entry.follows] for own in (known.timeline, timeline)]
    keys = [[(s.entry.pipeline, s.label) for s in own] for own in steps]
    runs = SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_matching_blocks()
    pairs = [(steps[0][a + k], b + k) for a, b, size in runs for k in range(size)]
    first = max((at for own, at in pairs if own.index <= known.index), default=None)
    stop = min((at for own, at in pairs if own.index > known.index), default=len(steps[1]))
    # The pass lies somewhere among the steps that only this module has, so they must all agree.
    candidates = steps[1][first:stop] if first is not None else []
    if len({rule_value(candidate, rule) for candidate in candidates}) != 1:
        raise Error(f"{timeline.name} has no dump at {rule.after or rule.before}; narrow the rule with `module`")
    return candidates[0]


def check_dialects(points: list[Snapshot], rule: Rule) -> None:
    """A rule about a dialect that this IR cannot hold would pass for ever."""
    wanted = _dialects(rule)
    for point in points:
        held = _DIALECTS_AT.get(point.level)
        if not wanted or (wanted & held if held and point.format != "mlir" else wanted - _NOT_IN_MLIR):
            return
    names = " or ".join(sorted(wanted))
    raise Error(f"the IR there is {points[0].level}, which holds no {names}. If that is meant, set allow_absent = true")


def _dialects(rule: Rule) -> set[str]:
    return (
        dialects_named(rule.subject) if rule.kind == "select" else {"relax"} if rule.kind == "no_unlowered" else set()
    )


def _end(timeline: Timeline, rule: Rule) -> Snapshot | None:
    """The last snapshot at which the rule's subject can still exist. Asking later would always pass."""
    labels = {snapshot.label for snapshot in timeline}
    if (
        "before_optimizations" in labels
        and "after_optimizations" not in labels
        and "lmhlo" not in labels
        and len(labels) > 1
    ):
        raise Error(f"{timeline.name} has no after_optimizations dump: its compilation did not finish")
    if rule.kind != "metric":
        return end_holding(timeline, _dialects(rule))
    ends = ends_of(timeline)
    if rule.subject in _GRAPH_METRICS:
        ends = [end for end in ends if end.level not in _KERNEL_LEVELS] or ends
    return next((end for end in ends if frames.measure(end).get(rule.subject, 0) is not None), ends[0])
