"""Holds one run against the rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from irparse.errors import Error, did_you_mean
from irparse.gate import causes, scope, values
from irparse.gate.baseline import Baseline, Recorded
from irparse.gate.results import RuleResult
from irparse.gate.rules import Rule
from irparse.gate.typos import check_spelling, near_miss
from irparse.run import selection
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot
from irparse.views.module import Module

DUMP_RULE = "the dump can be read"


@dataclass
class Evaluation:
    results: list[RuleResult] = field(default_factory=list)
    recorded: Baseline = field(default_factory=dict)
    """What a new baseline would hold."""


def evaluate(run: Run, rules: tuple[Rule, ...], baseline: Baseline | None, prefix: str = "") -> Evaluation:
    """With no `baseline`, record one instead of comparing. `prefix` tells this run's entries from others'."""
    evaluator = _Evaluator(run, baseline, prefix)
    results = [RuleResult(DUMP_RULE, None, "error", f"{s.path}: {s.reason}") for s in run.skipped if s.failed]
    for rule in rules:
        try:
            results += evaluator.check(rule)
        except Error as error:
            results.append(RuleResult(rule.name, prefix.removesuffix(":") or None, "error", str(error)))
    for result in results:
        result.run = run.path
    return Evaluation(results, evaluator.recorded)


def _shown(number: float) -> str:
    return f"{int(number):,}" if number == int(number) else f"{number:,.6g}"


def _require_read(*modules: Module) -> None:
    for first in (module.diagnostics[0] for module in modules if not module.complete):
        raise Error(f"{first.file}:{first.line}: the snapshot was not read completely: {first.message}")


def _require_complete(snapshot: Snapshot) -> None:
    _require_read(snapshot.module, snapshot.whole_module)
    if not any(name not in ("core.module", "builtin.module") for name in snapshot.whole_module.op_counts()):
        raise Error(f"{snapshot.path}:{snapshot.line}: the module is empty")


def _require_finished(point: Snapshot) -> None:
    for last in (snapshot for snapshot in point.timeline if snapshot.entry.failed):
        raise Error(f"{last.path}:{last.line}: the compilation did not finish: it failed in or after {last.label}")


class _Evaluator:
    def __init__(self, run: Run, baseline: Baseline | None, prefix: str) -> None:
        self._run = run
        self._baseline = baseline
        self._prefix = prefix
        self._keys = {timeline: prefix + key for timeline, key in scope.module_keys(run).items()}
        self.recorded: Baseline = {}

    def check(self, rule: Rule) -> list[RuleResult]:
        if rule.kind in ("must_run", "must_change"):
            return [self._check_pass(rule)]
        points = scope.points_of(self._run, rule)
        if rule.kind == "select" and not rule.allow_absent:
            check_spelling(self._run, rule.subject, points)
        if not rule.allow_absent:
            scope.check_dialects(points, rule)
        results = []
        for point in points:
            result = RuleResult(rule.name, self._keys[point.timeline], "passed", "", snapshot=point.index)
            try:
                _require_complete(point)
                (self._check_structure if rule.kind == "same_structure" else self._check_count)(rule, point, result)
                # What is broken stays broken, but a compilation that failed has no end to approve.
                if result.status != "failed" and not (rule.after or rule.before or rule.at == "start"):
                    _require_finished(point)
            except Error as error:
                result.status, result.message = "error", str(error)
            results.append(result)
        return [*results, *self._vanished(rule, {result.module for result in results})]

    def _vanished(self, rule: Rule, present: set[str | None]) -> Iterator[RuleResult]:
        known = self._baseline.get(rule.name) if self._baseline and rule.needs_baseline else None
        for key in known["modules"] if known else ():
            if key.startswith(self._prefix) and key not in present:
                yield RuleResult(rule.name, key, "error", "the baseline has this module, but the dump does not")

    def _recorded(self, rule: Rule, point: Snapshot, value: float | str) -> Recorded:
        """The baseline's entry; when a new baseline is being made, this run's own."""
        key = self._keys[point.timeline]
        if self._baseline is None:
            trail = values.structure_by_pass if rule.kind == "same_structure" else values.value_by_pass
            entry: Recorded = {"value": value, "by_pass": dict(trail(point, rule))}
            self.recorded.setdefault(rule.name, {"measures": rule.measures, "modules": {}})["modules"][key] = entry
            return entry
        known = self._baseline.get(rule.name)
        if known is None or key not in known["modules"]:
            raise Error("the baseline has no entry for it; add one with --update-baseline")
        if known["measures"] != rule.measures or isinstance(known["modules"][key]["value"], str) != isinstance(
            value, str
        ):
            raise Error(f"the baseline's entry is for `{known['measures']}`; renew it with --update-baseline")
        return known["modules"][key]

    def _check_structure(self, rule: Rule, point: Snapshot, result: RuleResult) -> None:
        result.found = values.structure_of(point.whole_module, rule)
        recorded = self._recorded(rule, point, result.found)
        result.baseline, result.expected = recorded["value"], "the baseline's structure"
        result.message = "the structure is the baseline's"
        if result.found != result.baseline:
            result.status = "failed"
            result.message = (
                f"expected the fingerprint {str(result.baseline)[:12]}, found {result.found[:12]} {_place(point, rule)}"
            )
            causes.explain_structure(result, rule, point, recorded.get("by_pass", {}))

    def _check_count(self, rule: Rule, point: Snapshot, result: RuleResult) -> None:
        value = result.found = values.value_at(point, rule)
        if value is None:
            raise Error(
                f"{rule.subject} is unknown {_place(point, rule)}: a shape is symbolic, or this IR does not show it"
            )
        highest = 0 if rule.kind == "no_unlowered" else rule.max
        bounds = [f"at {word} {_shown(n)}" for word, n in (("least", rule.min), ("most", highest)) if n is not None]
        recorded = None
        if rule.max_increase is not None:
            recorded = self._recorded(rule, point, value)
            result.baseline = recorded["value"]
            base = float(recorded["value"])
            allowed = base + (base * rule.max_increase / 100 if rule.increase_is_percent else rule.max_increase)
            slack = f" + {_shown(rule.max_increase)}{'%' * rule.increase_is_percent}" if rule.max_increase else ""
            bounds.append(f"at most the baseline's {_shown(base)}{slack}")
            highest = allowed if highest is None else min(highest, allowed)
            if value < base:
                result.status = "improved"
        result.expected = " and ".join(bounds)
        subject = rule.subject or "un-lowered operators"
        result.message = f"{subject}: expected {result.expected}, found {_shown(value)} {_place(point, rule)}"
        too_few = rule.min is not None and value < rule.min
        if too_few or (highest is not None and value > highest):
            result.status = "failed"
            if rule.kind == "no_unlowered":
                causes.explain_unlowered(result, rule, point)
            else:
                trail = recorded.get("by_pass") if recorded and self._baseline is not None else None
                causes.explain_count(result, rule, point, trail, too_few=too_few)
        elif result.status == "improved":
            result.message += "; keep the gain with --update-baseline"

    def _check_pass(self, rule: Rule) -> RuleResult:
        snapshots = [snapshot for timeline in scope.timelines_of(self._run, rule) for snapshot in timeline]
        runs = [snapshot for snapshot in selection.named(snapshots, rule.subject) if snapshot.pass_name]
        next_passes = {s.entry.next_pass for s in self._run.snapshots}
        silent = {s.entry.next_pass or "" for s in snapshots} | (self._run.silent_passes - next_passes)
        ran = bool(runs) or any(selection.is_named(rule.subject, name) for name in silent)
        known = sorted({name.rpartition(".")[2] for s in snapshots if s.pass_name for name in selection.names_of(s)})
        if not known:
            raise Error("the dump records no passes")
        if not ran and not rule.allow_absent and (meant := near_miss(rule.subject.rpartition(".")[2], known)):
            raise Error(
                f"no pass is named {rule.subject!r}, but {meant!r} ran: a likely typo. If not, set allow_absent = true"
            )
        verb = "run" if rule.kind == "must_run" else "change something"
        result = RuleResult(
            rule.name, self._prefix.removesuffix(":") or rule.module, "passed", f"{rule.subject} did {verb}"
        )
        result.expected, result.snapshot = f"{rule.subject} to {verb}", runs[0].index if runs else None
        if not ran or (rule.kind == "must_change" and not _changed_something(runs, rule)):
            result.found = "it changed nothing" if ran else "it left no dump: it did not run, or changed nothing"
            result.status, result.pass_name = "failed", rule.subject
            result.message = (
                f"expected {result.expected}, but {result.found}.{'' if ran else did_you_mean(rule.subject, known)}"
            )
        return result


def _changed_something(runs: list[Snapshot], rule: Rule) -> bool:
    unknown = None
    for snapshot in runs:
        diff = snapshot.diff()
        if diff is None:
            unknown = snapshot
            continue
        _require_read(diff.old, diff.new)
        if rule.function and not (values.functions_of(diff.old, rule) or values.functions_of(diff.new, rule)):
            unknown = snapshot
        elif values.structure_of(diff.old, rule) != values.structure_of(diff.new, rule):
            return True
    if unknown:
        part = f"the function {rule.function} in " if rule.function else ""
        raise Error(f"the dump does not hold {part}the input of {unknown.label}")
    return False


def _place(point: Snapshot, rule: Rule) -> str:
    if rule.after or rule.before:
        return f"after {rule.after}" if rule.after else f"before {rule.before}"
    return f"{point.when or 'after'} {point.label}" if point.pass_name else f"in {point.label}"
