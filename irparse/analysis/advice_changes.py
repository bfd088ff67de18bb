"""Which findings of `advise` one run has that another lacked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from irparse.analysis.advice.answer import advise_at
from irparse.analysis.advice.finding import Finding
from irparse.run.snapshot import Snapshot
from irparse.views.source_labels import file_name


class Findings(NamedTuple):
    """The part of a snapshot's advice that is compared."""

    found: Sequence[Finding]
    kinds_checked: frozenset[str]
    kinds_undecided: frozenset[str]


def findings_at(snapshot: Snapshot) -> Findings:
    """Advise once, however many rules ask."""
    kept: dict[int, Findings] = snapshot.shared.memo.setdefault(findings_at, {})
    if snapshot.index not in kept:
        advice = advise_at(snapshot)
        kept[snapshot.index] = Findings(advice.findings, advice.kinds_checked, advice.kinds_undecided)
    return kept[snapshot.index]


def counted_by_place(findings: Sequence[Finding]) -> dict[str, int]:
    """Count them by labels that hold no folder, such as `upcast in Net/dense at model.py:12`."""
    return Counter(map(_label, findings))


def _label(finding: Finding) -> str:
    layer = f" in {finding.scope}" if finding.scope else ""
    return f"{finding.kind}{layer} at {file_name(finding.source_file) or '?'}:{finding.source_line or '?'}"


def new_findings(findings: Sequence[Finding], earlier: Mapping[str, int]) -> list[Finding]:
    """Return those that `earlier` does not account for. An edit above a finding moves its line, and leaves it old."""
    left = Counter(earlier)
    unmatched = [finding for finding in findings if not _take(left, _label(finding))]
    moved = Counter(label.rpartition(":")[0] for label in left.elements())
    return [finding for finding in unmatched if not _take(moved, _label(finding).rpartition(":")[0])]


def _take(counts: Counter[str], label: str) -> bool:
    if counts[label] <= 0:
        return False
    counts[label] -= 1
    return True
