"""Gathers what the page shows: an index of all passes, and the store with their texts and details."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from irparse.analysis.diff import Diff
from irparse.gate.results import CheckResult
from irparse.knowledge.meanings import CATEGORIES
from irparse.limits import MIB
from irparse.measures import metrics
from irparse.report.detail import detail_of
from irparse.report.store import LONGEST_LINE, Store
from irparse.run import frames
from irparse.run.compare import Comparison
from irparse.run.passes import pass_row, with_undoing
from irparse.run.run import Run
from irparse.run.snapshot import INPUT, Snapshot, Timeline
from irparse.text import plural
from irparse.views.module import Module

Watcher = Callable[[Sequence[Snapshot]], Iterable[Snapshot]]

BUDGET = 6 * MIB
"""Compressed bytes of texts and details. With the index, and as base64, the file stays under 10 MB."""
_DIAGNOSTICS = 5


class Content:
    def __init__(self, title: str) -> None:
        self.store = Store(BUDGET)
        self.incomplete: list[int] = []
        self._title = title
        self._timelines: list[dict[str, Any]] = []
        self._places: dict[int, tuple[int, int]] = {}
        self._tables: dict[tuple[tuple[str, Any], ...], int] = {}
        self._banner: list[dict[str, Any]] = []
        self._notes: list[str] = []
        self._start: tuple[int, int] | None = None
        self._left_out = 0

    def _table(self, values: dict[str, Any]) -> int:
        """Neighbouring passes mostly have the same figures, which are kept once."""
        return self._tables.setdefault(tuple(values.items()), len(self._tables))

    def add_run(self, run: Run, watch: Watcher = iter) -> None:
        self.add_timelines(run.timelines, "", watch)
        self._notes += (f"{skipped.path}: {skipped.reason}" for skipped in run.skipped if skipped.failed)

    def add_timelines(self, timelines: Sequence[Timeline], prefix: str, watch: Watcher = iter) -> None:
        # If room runs out, it is the nested compilations that go without their text.
        ordered = sorted(timelines, key=lambda timeline: timeline.nested)
        steps: dict[Timeline, list[dict[str, Any]]] = {timeline: [] for timeline in ordered}
        rows = []
        for snapshot in watch([snapshot for timeline in ordered for snapshot in timeline]):
            diff = snapshot.step_diff()
            rows.append(pass_row(snapshot, diff))
            steps[snapshot.timeline].append(self._step(snapshot, diff))
        flat = (step for own in steps.values() for step in own)
        for step, row in zip(flat, with_undoing(rows), strict=True):
            step |= {"name": row.credit if row.size else row.pass_name, "when": row.when, "depth": row.depth}
            step |= {
                "scope": row.scope,
                "level": row.level,
                "undoes": row.undoes,
                "number": row.snapshot,
                "headline": row.summary,
            }
            if not row.complete:
                step["damaged"] = True
                self.incomplete.append(row.snapshot)
        for timeline, own in steps.items():
            self._places |= {s.index: (len(self._timelines), at) for at, s in enumerate(timeline)}
            self._timelines.append({"name": prefix + timeline.name, "nested": timeline.nested, "steps": own})

    def _step(self, snapshot: Snapshot, diff: Diff | None) -> dict[str, Any]:
        step = self._figures(snapshot.whole_module, frames.measure(snapshot)) | self._change(snapshot.module, diff)
        if snapshot.links.group and (whole := snapshot.diff()):
            step["group"] = whole.summary()
        return step

    def _figures(self, module: Module, measured: dict[str, Any]) -> dict[str, Any]:
        return {
            "metrics": self._table(measured),
            "categories": self._table(dict(metrics.category_counts(module.facts))),
            "counts": self._table(dict(module.op_counts())),
        }

    def _change(self, module: Module, diff: Diff | None) -> dict[str, Any]:
        step: dict[str, Any] = {"diagnostics": [str(found) for found in module.diagnostics[:_DIAGNOSTICS]]}
        if diff is not None:
            step["sizes"] = list(diff.sizes.values())
        if diff:
            step["summary"] = diff.summary()
            step["added"], step["removed"] = (Counter(op.name for op in ops) for ops in (diff.added, diff.removed))
            detail = detail_of(diff, self.store)
            step["detail"] = detail and self.store.add(detail)
        step["document"] = self.store.document(module)
        self._left_out += step["document"] is None or (bool(diff) and not step["detail"])
        return step

    def add_comparison(self, comparison: Comparison) -> None:
        first = comparison.first_divergence
        for module in comparison.modules:
            found = module.first_divergence
            if found is None or (module.a.nested and found is not first):
                continue
            where = found.pass_name or "the input"
            self._start = self._start or (len(self._timelines), 0)
            self._banner.append(
                {
                    "kind": "failed",
                    "title": f"{module.a.name}: the runs first differ at {where}",
                    "lines": [found.reason],
                    "go": (len(self._timelines), 0),
                }
            )
            steps = [
                self._figures(snapshot.whole_module, frames.measure(snapshot))
                | self._change(diff.new, diff)
                | {
                    "name": name,
                    "level": snapshot.level,
                    "depth": 0,
                    "number": snapshot.index,
                    "damaged": not diff.complete,
                }
                for name, snapshot, diff in (
                    (f"first divergence: {where}", found.b, found.diff()),
                    ("at the end", module.b.snapshots[-1], module.final_diff()),
                )
            ]
            self._timelines.append(
                {"name": f"A → B: {module.a.name}", "nested": False, "steps": steps, "between": True}
            )
        for side, only in (("A", comparison.only_in_a), ("B", comparison.only_in_b)):
            self._banner += ({"kind": "failed", "title": f"{t.name} is only in run {side}", "lines": []} for t in only)
        if not comparison:
            self._banner.append({"kind": "passed", "title": "The runs do not differ", "lines": []})
        outer = [module for module in comparison.modules if not module.a.nested]
        self.add_timelines([*(module.a for module in outer), *comparison.only_in_a], "A: ")
        self.add_timelines([*(module.b for module in outer), *comparison.only_in_b], "B: ")

    def add_check(self, result: CheckResult) -> None:
        for each in result.failures:
            place = self._places.get(each.snapshot) if each.snapshot is not None else None
            if place:
                steps = self._timelines[place[0]]["steps"][: place[1] + 1]
                guilty = [at for at, step in enumerate(steps) if step["name"] == each.pass_name and step.get("summary")]
                place = (place[0], guilty[-1] if guilty else 0 if each.pass_name == INPUT else place[1])
            self._banner.append(
                {"kind": each.status, "title": each.title, "lines": [each.message, *each.details()], "go": place}
            )
            self._start = self._start or place
        if result.ok:
            self._banner.append({"kind": "passed", "title": result.tally, "lines": []})

    def index(self) -> dict[str, Any]:
        self.store.close()
        notes = list(self._notes)
        if self._left_out:
            notes.append(f"To keep this file small, the IR of {plural(self._left_out, 'snapshot')} is left out.")
        if self.store.lines_were_cut:
            notes.append(f"Lines are cut after {LONGEST_LINE:,} characters.")
        return {
            "title": self._title,
            "timelines": self._timelines,
            "tables": [dict(table) for table in self._tables],
            "categories": CATEGORIES,
            "banner": self._banner,
            "notes": notes,
            "start": self._start,
        }


def title_of(path: str) -> str:
    return os.path.basename(os.path.abspath(path))
