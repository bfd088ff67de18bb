"""Tells a value that differs because irparse measures it differently now from one that a compilation changed."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from irparse.gate import values
from irparse.gate.baseline import Baseline
from irparse.gate.roster import short_fingerprint
from irparse.gate.rules import Rule
from irparse.graph.types import normal_dtype
from irparse.knowledge.corrections import CORRECTIONS, REVISION
from irparse.knowledge.meanings import COUNTED_CATEGORIES
from irparse.measures.tally import DTYPE_PREFIX
from irparse.run.endings import ends_of, start_of
from irparse.run.frames import RUN_METRICS
from irparse.run.snapshot import INPUT, Snapshot
from irparse.views.descriptions import describing, in_force
from irparse.views.selector import Condition, compounds, parse_selector

_OF_RESULTS = ("dtype", "shape", "rank", "size", "bytes", "layout")
_EVERY_RESULT_SINCE = 2
"""The revision from which a condition on a result looks at every result."""


class Outdated(NamedTuple):
    """Why a baseline's value cannot be compared with today's."""

    reason: str
    same_ir: bool
    """The baseline's fingerprints show that the IR did not change."""


def why_outdated(rule: Rule, point: Snapshot, key: str, baseline: Baseline, descriptions: str) -> Outdated | None:
    """For a value that is not the baseline's. `descriptions` is the hash of the `[[operation]]` tables in force."""
    metrics = _metrics_behind(rule)
    redescribed = descriptions != baseline.descriptions and rule.kind != "same_structure"
    if not metrics or not (redescribed or baseline.metrics_revision < REVISION):
        return None
    same_ir = rule.kind != "same_structure" and _is_unchanged(point, key, baseline)
    reasons = _corrections(rule, metrics, point, baseline.metrics_revision)
    if reasons and not redescribed and not same_ir and _input_is_worse(rule, point, key, baseline):
        return None
    if reasons:
        return Outdated(f"irparse has corrected this since the baseline was written ({'; '.join(reasons)})", same_ir)
    if redescribed and (same_ir or _is_described(rule, point)):
        return Outdated("the [[operation]] tables have changed since the baseline was written", same_ir)
    return Outdated("irparse has corrected this since the baseline was written", same_ir) if same_ir else None


def _conditions(rule: Rule) -> list[Condition]:
    selector = parse_selector(rule.subject) if rule.kind == "select" else ()
    return [condition for compound in compounds(selector) for condition in compound.conditions]


def _metrics_behind(rule: Rule) -> set[str]:
    """The names under which a correction to its value would be listed."""
    if rule.kind == "same_structure":
        return {"structure"}
    if rule.kind == "metric":
        return {rule.subject} - RUN_METRICS.keys()
    counting = {category: metric for metric, category in COUNTED_CATEGORIES.items()}
    return {
        counting.get(value, value)
        if key == "category"
        else DTYPE_PREFIX + normal_dtype(value)
        if key == "dtype"
        else key
        for key, _, value in _conditions(rule)
        if key in ("category", "operand_dtype", *_OF_RESULTS)
    }


def _corrections(rule: Rule, metrics: set[str], point: Snapshot, revision: int) -> list[str]:
    module = point.whole_module
    with describing(()):
        found = [
            correction.what
            for correction in CORRECTIONS
            if correction.revision > revision
            and any(fnmatchcase(metric, pattern) for metric in metrics for pattern in correction.metrics)
            and module.find(correction.selector)
        ]
    on_results = revision < _EVERY_RESULT_SINCE and any(c.key in _OF_RESULTS for c in _conditions(rule))
    if on_results and any(list(op.arrays) not in ([], [op.type]) for op in values.counted(module, rule)):
        found.append("a condition looks at every result of a tuple")
    return list(dict.fromkeys(found))


def _input_is_worse(rule: Rule, point: Snapshot, key: str, baseline: Baseline) -> bool:
    """Whether the input alone, which no correction touches, grew by enough to break the rule."""
    entry = baseline.rules[rule.name]["modules"][key]
    base, start = entry["value"], start_of(point.timeline)
    old = entry.get("by_pass", {}).get(INPUT, None if base else 0)
    if isinstance(base, str) or not isinstance(old, int) or not start.is_input:
        return False
    allowed = rule.allowed_increase(base)
    grew = (values.value_at(start, rule) or 0) > old + allowed and (values.value_at(point, rule) or 0) > base + allowed
    return grew and not _corrections(rule, _metrics_behind(rule), start, baseline.metrics_revision)


def _is_described(rule: Rule, point: Snapshot) -> bool:
    """Whether the descriptions can have a part in the value. Of those that are gone, that cannot be told."""
    with describing(()):
        plain = values.value_at(point, rule)
    return not in_force() or plain != values.value_at(point, rule)


def _is_unchanged(point: Snapshot, key: str, baseline: Baseline) -> bool:
    version = baseline.fingerprint_version
    if key in baseline.modules:
        return baseline.modules[key].get("structure", {}).get(point.title) == short_fingerprint(point, version)
    # Version 1 has fingerprints only in a rule on the structure: of the end, and after each pass.
    whole = Rule("", "same_structure", "")
    entries = (rule["modules"].get(key) for rule in baseline.rules.values() if rule["measures"] == whole.measures)
    entry, end = next(filter(None, entries), None), ends_of(point.timeline)[0]
    return (
        entry is not None
        and entry["value"] == values.structure_of(end.whole_module, whole, version)
        and list(dict(sorted(entry.get("by_pass", {}).items())).values())
        == list(values.structure_by_pass(end, whole, version).values())
    )
