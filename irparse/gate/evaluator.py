"""Holds one run against the rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from irparse.analysis.cost.subject import device_at
from irparse.errors import Error
from irparse.gate import blind_spots, causes, findings, offenders, scope, shares, values
from irparse.gate.baseline import Baseline, Recorded
from irparse.gate.outdated import has_same_ir, recorded_settings, why_outdated
from irparse.gate.pass_rules import check_pass
from irparse.gate.results import RuleResult
from irparse.gate.roster import Roster, short_fingerprint
from irparse.gate.rules import Rule, RuleSet
from irparse.gate.typos import check_spelling
from irparse.run.endings import why_unfinished
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline

DUMP_RULE = "the dump can be read"
MODULES_RULE = "the baseline's modules"


@dataclass
class Evaluation:
    """The outcome for one run."""

    results: list[RuleResult]
    recorded: Baseline
    """What a new baseline would hold."""


def evaluate(run: Run, rules: RuleSet, baseline: Baseline, prefix: str = "", *, update: bool = False) -> Evaluation:
    """Check each rule. With `update`, record a new baseline; the old one then only says how far the run must get.

    `prefix` tells this run's entries from those of other runs.
    """
    evaluator = _Evaluator(run, rules, baseline, prefix, update=update)
    results = [RuleResult(DUMP_RULE, None, "error", f"{s.path}: {s.reason}") for s in run.skipped if s.failed]
    checked = [result for rule in rules.rules for result in evaluator.check(rule)]
    results += (*evaluator.unpaired_modules(), *checked)
    for result in results:
        result.run = run.path
    return Evaluation(results, evaluator.recorded)


def _shown(number: float) -> str:
    return f"{int(number):,}" if number == int(number) else f"{number:,.6g}"


def _place(point: Snapshot, rule: Rule) -> str:
    if rule.after or rule.before:
        return f"after {rule.after}" if rule.after else f"before {rule.before}"
    return f"{point.when or 'after'} {point.label}" if point.pass_name else f"in {point.label}"


class _Evaluator:
    def __init__(self, run: Run, rules: RuleSet, baseline: Baseline, prefix: str, *, update: bool) -> None:
        self.recorded = Baseline.empty()
        self._run = run
        self._rules = rules
        self._dump = prefix.removesuffix(":") or None
        self._prefix = prefix
        self._update = update
        self._baseline = self.recorded if update else baseline
        self._earlier = Roster(run, baseline, prefix)
        self._roster = Roster(run, Baseline.empty(), prefix) if update else self._earlier
        if set(self._roster.keys.values()) == set(self._earlier.keys.values()):
            # Modules of one name keep their numbers through an update, in whichever order they were compiled.
            self._roster.keys = self._earlier.keys
        self._keys = self._roster.keys
        self._new_modules: dict[str, None] = {}
        self._explained: set[Timeline] = set()

    def check(self, rule: Rule) -> list[RuleResult]:
        stopped: dict[Timeline, str] = {}
        try:
            timelines = scope.timelines_of(self._run, rule, self._roster.names)
            stopped = {timeline: why for timeline in timelines if (why := self._why_stopped(timeline))}
            if rule.kind in ("must_run", "must_change"):
                return [self._check_pass(rule, timelines, stopped)]
            if not rule.at_end:
                # What came before the stop can be checked, but a build that died is no baseline.
                died = [t for t in stopped if self._update and not _holds_only_input(t)]
                refusals = [RuleResult(rule.name, self._keys[t], "error", stopped[t]) for t in died]
                return refusals or self._check_modules(rule, timelines, {})
            # Operators that were left are why the compiler failed, so that rule is broken and not just unchecked.
            judged = [
                t for t in timelines if t not in stopped or (rule.kind == "no_unlowered" and _failed_after_passes(t))
            ]
            results = self._check_modules(rule, judged, stopped) if judged else []
        except Error as error:
            results = [RuleResult(rule.name, self._dump, "error", str(error))]
        said = {result.module for result in results}
        return results + [
            RuleResult(rule.name, self._keys[timeline], "error", why, snapshot=timeline.snapshots[-1].index)
            for timeline, why in stopped.items()
            if self._keys[timeline] not in said and rule.at_end
        ]

    def _why_stopped(self, timeline: Timeline) -> str | None:
        why = why_unfinished(timeline) or self._earlier.why_short(timeline, if_fewer_steps=self._update)
        return why and f"the compilation did not finish: {why}"

    def _check_pass(self, rule: Rule, timelines: list[Timeline], stopped: dict[Timeline, str]) -> RuleResult:
        result = check_pass(rule, self._run, timelines, self._dump or ", ".join(rule.module) or None)
        # The pass might have come later.
        if result.status == "failed" and stopped:
            return RuleResult(rule.name, result.module, "error", next(iter(stopped.values())))
        return result

    def _check_modules(self, rule: Rule, timelines: list[Timeline], stopped: dict[Timeline, str]) -> list[RuleResult]:
        points = scope.points_of(self._run, rule, timelines)
        if not rule.allow_absent:
            if rule.kind == "select":
                check_spelling(self._run, rule.subject, points)
                blind_spots.require_sources(rule, points)
            scope.check_dialects(points, rule)
        results = []
        for point in points:
            key = self._keys[point.timeline]
            if rule.needs_baseline and not self._update and key not in self._roster.known:
                self._new_modules[key] = None
                continue
            result = RuleResult(rule.name, key, "passed", "", snapshot=point.index)
            try:
                blind_spots.require_content(point)
                (self._check_structure if rule.kind == "same_structure" else self._check_count)(rule, point, result)
                if result.status != "failed" and point.timeline in stopped:
                    raise Error(stopped[point.timeline])
                self._record_module(rule, point)
            except Error as error:
                result.status, result.message = "error", str(error)
            results.append(result)
        # The module is still there, but the rule no longer finds its function, dialect or pass in it.
        accounted = {self._keys[timeline] for timeline in (*stopped, *(point.timeline for point in points))}
        accounted |= {key for timeline, key in self._keys.items() if scope.is_left_to_its_caller(timeline, rule)}
        lost = sorted(self._expected(rule) & set(self._keys.values()) - accounted)
        message = "the baseline has an entry for it, but the rule finds nothing to check in it now"
        return [*results, *(RuleResult(rule.name, key, "error", message) for key in lost)]

    def _expected(self, rule: Rule) -> set[str]:
        """The keys of this run's modules for which the baseline has the rule."""
        entry = self._baseline.rules.get(rule.name) if rule.needs_baseline and not self._update else None
        return entry["modules"].keys() & self._roster.known if entry else set()

    def unpaired_modules(self) -> Iterator[RuleResult]:
        """Give one result for each module that is new, gone or renamed, however many rules there are."""
        expected = {key for rule in self._rules.rules for key in self._expected(rule)}
        gone, new = sorted(expected - set(self._keys.values())), list(self._new_modules)
        # A function that was compiled for several shapes has several keys.
        renamings = {
            (old.partition("#")[0], name.partition("#")[0]): old
            for old, name in sorted(self._roster.renamed.items(), reverse=True)
            if old in expected
        }
        for (old, name), key in renamings.items():
            message = f"{old} was renamed to {name}, and its input is the same. --update-baseline takes the new name"
            yield RuleResult(MODULES_RULE, key, "passed", message, outdated=True)
        if len(gone) == len(new) == 1:
            messages = {
                gone[0]: f"the baseline has {gone[0]}, but the dump does not; it has {new[0]} instead. "
                "If it was renamed, take the new name with --update-baseline"
            }
        else:
            messages = dict.fromkeys(gone, "the baseline has this module, but the dump does not")
            messages |= dict.fromkeys(new, "the baseline has no entry for this module; add one with --update-baseline")
        yield from (RuleResult(MODULES_RULE, key, "error", message) for key, message in messages.items())

    def _record_module(self, rule: Rule, point: Snapshot) -> None:
        if not self._update:
            return
        key, timeline = self._keys[point.timeline], point.timeline
        if key not in self.recorded.modules:
            self.recorded.modules[key] = self._roster.identity(timeline).copy()
            if end := self._roster.ending(timeline):
                self.recorded.modules[key]["end"] = end
            if settings := recorded_settings(self._run.settings):
                self.recorded.modules[key]["settings"] = settings
        if rule.needs_baseline:
            structure = self.recorded.modules[key].setdefault("structure", {})
            structure[point.title] = short_fingerprint(point, self.recorded.fingerprint_version)

    def _record(self, rule: Rule, point: Snapshot, value: float | str) -> None:
        entry: Recorded = {"value": value, "format": point.format, "passes": values.passes_shown(point.timeline)}
        if rule.kind == "same_structure":
            entry["by_pass"] = dict(values.structure_by_pass(point, rule, self.recorded.fingerprint_version))
        elif rule.kind == "finding":
            entry["counted"] = findings.summary(rule, point)
        else:
            entry["by_pass"] = dict(values.by_pass(values.changes_of(point, rule)))
            if by_part := shares.largest(shares.shares_of(rule, point)):
                entry["by_part"] = by_part
            elif (ops := values.counted(point.whole_module, rule)) or not value:
                entry["counted"] = offenders.summary_of(ops)
            if values.is_estimate(rule, point):
                entry["estimated"] = True
        if device := _device_name(rule, point):
            entry["device"] = device
        record = self.recorded.rules.setdefault(rule.name, {"measures": rule.measures, "modules": {}})
        record["modules"][self._keys[point.timeline]] = entry

    def _entry(self, rule: Rule, point: Snapshot) -> Recorded:
        known = self._baseline.rules.get(rule.name)
        entry = known["modules"].get(self._keys[point.timeline]) if known else None
        if known is None or entry is None:
            raise Error("the baseline has no entry for it; add one with --update-baseline")
        if known["measures"] != rule.measures or isinstance(entry["value"], str) != (rule.kind == "same_structure"):
            raise Error(f"the baseline's entry is for `{known['measures']}`; renew it with --update-baseline")
        return entry

    def _comparable_entry(self, rule: Rule, point: Snapshot, value: float | str) -> Recorded:
        """Return the baseline's entry, or this run's own when a new baseline is being made."""
        if self._update:
            self._record(rule, point, value)
        entry = self._entry(rule, point)
        remedy = "dump the same files, or renew the baseline with --update-baseline"
        if entry.get("format", point.format) != point.format:
            raise Error(
                f"the baseline's value was read from {entry['format']}, and this one from {point.format}: {remedy}"
            )
        if (then := entry.get("device")) != (now := _device_name(rule, point)):
            raise Error(
                f"the baseline's value is for {then or 'no device'}, and this one for {now or 'no device'}: "
                "compile for the same device, or renew the baseline with --update-baseline"
            )
        if entry.get("estimated", False) != values.is_estimate(rule, point):
            rough, exact = ("the baseline", "this dump") if entry.get("estimated") else ("this dump", "the baseline")
            raise Error(f"{rough} gives only an estimate, and {exact} the compiler's own figure: {remedy}")
        return entry

    def _holds_by_fingerprint(self, rule: Rule, point: Snapshot, result: RuleResult) -> bool:
        """Whether the baseline was measured in another way, but of the same IR. Raises if it was of other IR."""
        key = self._keys[point.timeline]
        outdated = why_outdated(rule, self._run.settings, key, self._baseline)
        if outdated is None:
            return False
        result.baseline, result.outdated = self._entry(rule, point)["value"], True
        renew = "renew the baseline from a good run with --update-baseline"
        if outdated.other_workload and result.found != result.baseline:
            raise Error(f"{outdated.reason}. Give the same, or {renew}")
        if not has_same_ir(point, key, self._baseline):
            raise Error(f"{outdated.reason}, and its fingerprints do not show the same IR: {renew}")
        result.message = f"{outdated.reason}. The IR is unchanged, so the rule holds; {renew}"
        return True

    def _check_structure(self, rule: Rule, point: Snapshot, result: RuleResult) -> None:
        version = self._baseline.fingerprint_version
        found = result.found = values.structure_of(point.whole_module, rule, version)
        entry = self._comparable_entry(rule, point, found)
        result.baseline, result.expected = entry["value"], "the baseline's structure"
        result.message = "the structure is the baseline's"
        if found != result.baseline:
            result.status = "failed"
            result.message = (
                f"expected the fingerprint {str(result.baseline)[:12]}, found {found[:12]} {_place(point, rule)}"
            )
            causes.explain_structure(result, rule, point, entry, version)

    def _check_count(self, rule: Rule, point: Snapshot, result: RuleResult) -> None:
        result.found = values.value_at(point, rule)
        if rule.max_increase is not None and not self._update:
            # A fixed limit needs no baseline, so it is judged even where the baseline is outdated.
            if rule.max is not None or rule.min is not None:
                is_outdated = why_outdated(rule, self._run.settings, self._keys[point.timeline], self._baseline)
                if is_outdated:
                    self._check_limits(replace(rule, max_increase=None), point, result)
            if result.status == "failed" or self._holds_by_fingerprint(rule, point, result):
                return
        self._check_limits(rule, point, result)

    def _check_limits(self, rule: Rule, point: Snapshot, result: RuleResult) -> None:
        value = result.found
        if not isinstance(value, int | float):
            why = blind_spots.why_unknown(rule.subject, rule, point)
            raise Error(f"{rule.subject} is unknown {_place(point, rule)}: {why}")
        highest = 0 if rule.kind == "no_unlowered" else rule.max
        bounds = [f"at {word} {_shown(n)}" for word, n in (("least", rule.min), ("most", highest)) if n is not None]
        entry = None
        if rule.max_increase is not None:
            entry = self._comparable_entry(rule, point, value)
            base = result.baseline = entry["value"]
            assert not isinstance(base, str)
            unit = "%" if rule.increase_is_percent else ""
            slack = f" + {_shown(rule.max_increase)}{unit}" if rule.max_increase else ""
            bounds.append(f"at most the baseline's {_shown(base)}{slack}")
            allowed = base + rule.allowed_increase(base)
            highest = allowed if highest is None else min(highest, allowed)
            result.status = "improved" if value < base else "passed"
        result.expected = " and ".join(bounds)
        subject = f"the known part of {rule.subject}" if rule.known_part else rule.subject or "un-lowered operators"
        result.message = f"{subject}: expected {result.expected}, found {_shown(value)} {_place(point, rule)}"
        too_few = rule.min is not None and value < rule.min
        if too_few or (highest is not None and value > highest):
            result.status = "failed"
            self._explain(rule, point, result, None if self._update else entry, too_few=too_few)
            return
        if isinstance(result.baseline, int | float) and rule.has_collapsed(value, result.baseline):
            result.status, result.expected = "failed", f"about the baseline's {_shown(result.baseline)}"
            result.message = (
                f"{subject} fell from {_shown(result.baseline)} to {_shown(value)} {_place(point, rule)}, as when a "
                "dump is cut or the model loses a part. If the gain is real, accept it with --update-baseline"
            )
            return
        if highest is not None and not rule.allow_absent:
            blind_spots.require_in_sight(rule, point)
        if result.status == "improved":
            result.message += "; keep the gain with --update-baseline"

    def _explain(
        self, rule: Rule, point: Snapshot, result: RuleResult, entry: Recorded | None, *, too_few: bool
    ) -> None:
        if rule.kind == "no_unlowered":
            causes.explain_unlowered(result, rule, self._run, point)
            return
        if rule.kind == "finding":
            findings.explain(result, rule, point, entry)
            return
        causes.explain_count(result, rule, self._run, point, entry, too_few=too_few)
        if not too_few:
            shares.explain(result, shares.shares_of(rule, point), entry.get("by_part", {}) if entry else None)
        if entry and point.timeline not in self._explained and (other := self._roster.other_arguments(point.timeline)):
            result.causes.append(other)
            self._explained.add(point.timeline)


def _device_name(rule: Rule, point: Snapshot) -> str | None:
    device = device_at(point) if rule.depends_on_device else None
    return device.name if device else None


def _holds_only_input(timeline: Timeline) -> bool:
    """Whether it is a model's text that was kept by itself, with no sign that any pass began."""
    failure = timeline.snapshots[-1].entry.failure
    quiet = failure is not None and failure.line is None and failure.running is None
    return quiet and not any(snapshot.pass_name for snapshot in timeline)


def _failed_after_passes(timeline: Timeline) -> bool:
    """Whether its log ends in an error that no pass raised."""
    last = timeline.snapshots[-1]
    failure = last.entry.failure
    return failure is not None and failure.path == last.path and failure.running is None
