"""A metric's value by layer, kernel, collective or buffer, and which of those grew."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from irparse.analysis.cost.subject import cost_at
from irparse.analysis.cost.table import cost_table
from irparse.analysis.memory import memory_at
from irparse.gate.results import RuleResult
from irparse.gate.rules import ROOFLINE, Rule
from irparse.knowledge.dialects import plain_name
from irparse.measures.table import MEMORY_METRICS
from irparse.run.snapshot import Snapshot
from irparse.text import shorten

_KEPT = 40
_SHOWN = 5
_REST = "all the rest"
_NUMBERING = re.compile(r"[._]?(?<![\d.])[\d.]++$|\.\d++")
_UNITS = {"executed_flops": " FLOPs", ROOFLINE: " ns"}
_COST_COLUMNS = {"executed_flops": "flops", "traffic_bytes": "traffic_bytes", ROOFLINE: ROOFLINE}


class Shares(NamedTuple):
    """A value's parts. Their labels hold no path, line or number of the compiler's, and so survive other changes."""

    amounts: Counter[str]
    unit: str
    """What follows an amount. A time is kept in whole nanoseconds."""
    sources: dict[str, str]
    """Where in the model the largest part of each comes from."""


def _label(*words: str | None) -> str:
    return " ".join(shorten(word, 60) for word in words if word)


def _rows(metric: str, point: Snapshot) -> Iterator[tuple[str, int | None, dict[str, Any]]]:
    module = point.whole_module
    if metric in MEMORY_METRICS:
        for row in memory_at(point).live_table.records():
            if metric == "peak_bytes" or row["kind"] == "temporary":
                name = _NUMBERING.sub("", row["name"] or "") if row["kind"] == "argument" else None
                yield _label(row["kind"], name, row["type"], row["scope"] and f"in {row['scope']}"), row["bytes"], row
    elif metric == "collective_bytes":
        for row in cost_table(module, cost_at(point), "collective").records():
            axes, scope = row["axes"] and f"over {row['axes']}", row["scope"] and f"in {row['scope']}"
            yield _label(plain_name(row["name"]), axes, scope), row["bytes"], row
    elif column := _COST_COLUMNS.get(metric):
        cost = cost_at(point)
        layers = cost_table(module, cost, "scope").records()
        if any(row["scope"] for row in layers):
            yield from ((f"layer {row['scope']}" if row["scope"] else "no layer", row[column], row) for row in layers)
        else:
            kernels = cost_table(module, cost, "kernel").records()
            yield from ((_label("kernel", _NUMBERING.sub("", r["kernel"] or r["name"])), r[column], r) for r in kernels)


def shares_of(rule: Rule, point: Snapshot) -> Shares:
    """Split a rule's value into parts. Only costs and memory have any."""
    shares = Shares(Counter(), _UNITS.get(rule.subject, " bytes"), {})
    rows = _rows(rule.subject, point) if rule.kind == "metric" and not rule.function else ()
    for label, amount, row in sorted(rows, key=lambda found: -(found[1] or 0)):
        if amount:
            if rule.subject == ROOFLINE:
                amount = round(amount * 1e9)
            shares.amounts[label] += amount
            if row.get("source_file"):
                shares.sources.setdefault(label, f"{row['source_file']}:{row['source_line']}")
    return shares


def largest(shares: Shares) -> dict[str, int]:
    """What a baseline keeps."""
    kept = dict(shares.amounts.most_common(_KEPT))
    rest = shares.amounts.total() - sum(kept.values())
    return {**kept, _REST: rest} if rest else kept


def explain(result: RuleResult, shares: Shares, recorded: dict[str, int] | None) -> None:
    """Add a cause for each of those that grew most, or without a baseline for each of the largest."""
    lines = _described(shares, recorded)
    result.causes += lines[:_SHOWN]
    if rest := lines[_SHOWN:]:
        more = f"and {len(rest):,} more grew"
        result.causes.append(more)
        result.unlisted_causes[more] = rest


def _described(shares: Shares, recorded: dict[str, int] | None) -> list[str]:
    amounts, unit = shares.amounts, shares.unit

    def line(label: str, text: str) -> str:
        return f"{label}{text}, from {shares.sources[label]}" if label in shares.sources else f"{label}{text}"

    if recorded is None:
        return [line(label, f": {amount:,}{unit}") for label, amount in amounts.most_common(_SHOWN)]
    # What the baseline left out was no larger than the least that it kept.
    ceiling = min((n for label, n in recorded.items() if label != _REST), default=0) if _REST in recorded else 0
    growth = +Counter({label: amount - recorded.get(label, ceiling) for label, amount in amounts.items()})
    lines = []
    for label, more in growth.most_common():
        if label in recorded or ceiling:
            grew = "grew by" if label in recorded else "grew by at least"
            lines.append(line(label, f" {grew} {more:,} to {amounts[label]:,}{unit}"))
        else:
            lines.append(line(label, f" is new, with {more:,}{unit}"))
    others = sum(amount for label, amount in amounts.items() if label not in recorded)
    if not growth and others > recorded.get(_REST, 0):
        lines.append(f"{_REST} grew by {others - recorded.get(_REST, 0):,} to {others:,}{unit}")
    return lines
