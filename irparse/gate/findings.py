"""The rule `finding`, which counts what `advise` finds of one kind."""

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice_changes import counted_by_place, findings_at, new_findings
from irparse.gate.baseline import Recorded
from irparse.gate.results import Offender, RuleResult
from irparse.gate.rules import Rule
from irparse.run.snapshot import Snapshot

_SHOWN = 10


def matching(rule: Rule, point: Snapshot) -> list[Finding] | None:
    """Return None if the kind cannot be looked for there."""
    found, kinds_checked, _ = findings_at(point)
    return [each for each in found if each.kind == rule.subject] if rule.subject in kinds_checked else None


def is_undecided(kind: str, point: Snapshot) -> bool:
    """Whether the kind applies there, but the dump could hide it."""
    return kind in findings_at(point).kinds_undecided


def summary(rule: Rule, point: Snapshot) -> dict[str, int]:
    """Return what a baseline keeps to tell new findings from old."""
    return dict(counted_by_place(matching(rule, point) or []))


def explain(result: RuleResult, rule: Rule, point: Snapshot, recorded: Recorded | None) -> None:
    """List the findings, the new ones first, and say what to do about them."""
    found = matching(rule, point) or []
    counted = recorded.get("counted") if recorded else None
    new = new_findings(found, counted) if isinstance(counted, dict) else None
    ordered = sorted(found, key=lambda each: each not in (new or ()))
    shown = ordered[:_SHOWN]
    result.causes = list(dict.fromkeys(each.advice for each in shown if new is None or each in new))
    offenders = [_offender(each, None if new is None else each in new, point) for each in ordered]
    result.offenders, result.unlisted = offenders[:_SHOWN], offenders[_SHOWN:]
    result.more_offenders = len(result.unlisted)


def _offender(finding: Finding, new: bool | None, point: Snapshot) -> Offender:
    file, line = (finding.path, finding.line) if finding.path and finding.line else (point.path, point.line)
    return Offender(
        finding.kind, None, file, line, finding.source_file, finding.source_line, None, finding.summary,
        scope=finding.scope, kernel=finding.kernel, new=new, inferred=finding.inferred,
    )  # fmt: skip
