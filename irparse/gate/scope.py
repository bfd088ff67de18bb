"""The modules, snapshots and functions that a rule is about."""

from collections import Counter
from fnmatch import fnmatchcase

from irparse.errors import Error, did_you_mean
from irparse.gate.rules import Rule
from irparse.graph.module import Module
from irparse.graph.op import Op
from irparse.run import frames, selection
from irparse.run.compare import stable_name
from irparse.run.endings import dialects_named, end_holding, ends_of, start_holding
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline

# These describe whole-array operations, which are gone once only kernels' code is left.
_GRAPH_METRICS = ("kernels", "fusions", "copies", "transposes", "collectives", "matmuls", "convolutions", "flops")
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
        having = [point for point in points if functions_of(point._whole, rule)]
        if not having:
            known = {name for point in points for name in point._whole.functions}
            raise Error(f"no function is named {rule.function!r}.{did_you_mean(rule.function, sorted(known))}")
        return having
    return points


def functions_of(module: Module, rule: Rule) -> list[Op] | None:
    """None for the whole module. XLA's `main.15` is named by `main` too."""
    if rule.function is None:
        return None
    return [
        op
        for name, op in module.functions.items()
        if fnmatchcase(name, rule.function) or stable_name(name) == rule.function
    ]


def _at_pass(run: Run, timelines: list[Timeline], rule: Rule) -> list[Snapshot]:
    name, occurrence = selection.split_occurrence(rule.after or rule.before or "")
    points = []
    errors = []
    for timeline in timelines:
        try:
            found = run._candidates_in(timeline.snapshots, name, "after" if rule.after else "before")
        except Error as error:
            # An XLA pass that changed nothing leaves no file, so the file that names it as next is its result.
            found = [s for s in timeline if s._entry.follows and selection.is_named(name, s._entry.next_pass or "")]
            errors.append(error)
        if found:
            points.append(selection.pick(found, name, occurrence or (-1 if rule.after else 1)))
    if not points:
        run._candidates_in([s for timeline in timelines for s in timeline], name, "after" if rule.after else "before")
        raise errors[0]
    return points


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
        ends.sort(key=lambda end: end.level in _KERNEL_LEVELS)
    return next((end for end in ends if frames.measure(end).get(rule.subject, 0) is not None), ends[0])
