"""Works out what the page says of one pass. Nothing here is stored, so that any process can do it, in any order."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from irparse.analysis import frames
from irparse.analysis.diff import Diff
from irparse.analysis.pass_diffs import pass_diff, step_diff
from irparse.analysis.pass_rows import PassRow
from irparse.analysis.passes import States, pass_row
from irparse.analysis.snapshot_measures import whole_category_counts
from irparse.cache import collector_paused
from irparse.graph.memo import once
from irparse.report.descents import Descents
from irparse.report.detail import detail_of
from irparse.report.document_drafts import NO_ROOM, DocumentDraft, Drafter, line_count, room_needed
from irparse.report.store import Store, to_json
from irparse.run.records import compares_printed_texts
from irparse.run.snapshot import Snapshot
from irparse.text import plural

_DIAGNOSTICS = 5
_MORE = re.compile(r"and [\d,]++ more")


class SummaryDraft(NamedTuple):
    """A diff in a few sentences."""

    lines: list[str]
    whole: list[str] | None
    """The same with nothing left out, if the lines say "and 3 more"."""


class ChangeDraft(NamedTuple):
    """A `schema.Change` whose parts are not yet in the store."""

    sizes: list[int]
    summary: SummaryDraft
    added: Counter[str]
    removed: Counter[str]
    complete: bool
    detail: str | None
    """What `detail_of` gave."""


class StepDraft(NamedTuple):
    """The parts of a `schema.Step` that take diffing, measuring or tracing."""

    row: PassRow
    states: States
    metrics: Mapping[str, float | None]
    categories: Mapping[str, int]
    counts: Mapping[str, int]
    change: ChangeDraft | None
    group: SummaryDraft
    history: str | None
    """The `schema.Descent`s as JSON. None if the text seemed to have no room, and then the change has no detail."""
    document: DocumentDraft
    compared: list[DocumentDraft]
    """The two modules of the change, if that has a detail."""
    dropped: tuple[str, list[str]] | None
    diagnostics: list[str]
    extent: tuple[str | None, int, int]
    """The file, and its first and last line there."""
    a_read_failed: bool


def summary_draft(diff: Diff | None) -> SummaryDraft:
    """Return no sentences for an empty diff."""
    lines = diff.summary() if diff else []
    return SummaryDraft(lines, diff.summary(everything=True) if diff and any(map(_MORE.search, lines)) else None)


def change_draft(diff: Diff, files: Store, *, detailed: bool = True) -> ChangeDraft:
    """`files` is asked only for the numbers of files."""
    added, removed = (Counter(op.name for op in ops) for ops in (diff.added, diff.removed))
    detail = detail_of(diff, files) if diff and detailed else None
    return ChangeDraft(list(diff.sizes.values()), summary_draft(diff), added, removed, diff.complete, detail)


@dataclass
class StepReader:
    """The task that drafts each step of a run."""

    files: dict[str, int]
    """The numbers of all the run's files."""
    descents: Descents
    room: int
    """The characters that the store still takes. A worker may see an older, larger value, which only wastes time."""

    def __call__(self, snapshot: Snapshot) -> StepDraft:
        """Draft a step, without what the store has no room for."""
        return self.draft(snapshot, detailed=room_needed(snapshot.module) <= self.room)

    def draft(self, snapshot: Snapshot, *, detailed: bool) -> StepDraft:
        """Draft a step. If it is `detailed`, it has its history and the marks of its diff."""
        files, module, memo = Store(0, self.files), snapshot.module, snapshot.shared.memo
        drafter: Drafter = memo.get(Drafter) or memo.setdefault(Drafter, Drafter())
        file, first = module.origin.locate(1)
        with collector_paused():
            diff = step_diff(snapshot)
            compared = []
            if diff and detailed:
                # The text of the snapshot before is in the store by now, or had no room.
                since = snapshot.links.since
                is_stored = since and since.timeline is snapshot.timeline and compares_printed_texts(snapshot)
                compared = [
                    drafter.draft(diff.old, NO_ROOM if is_stored else self.room),
                    drafter.draft(diff.new, self.room),
                ]
            return StepDraft(
                *pass_row(snapshot, diff),
                # The report is cached whole, and two transactions for each snapshot would only slow it.
                metrics=frames.measure(snapshot, cached=False),
                categories=whole_category_counts(snapshot),
                counts=snapshot.whole_op_counts,
                change=None if diff is None else change_draft(diff, files, detailed=detailed),
                group=summary_draft(pass_diff(snapshot) if snapshot.links.group else None),
                history=to_json(self.descents.of(snapshot, diff, files)) if detailed else None,
                document=drafter.draft(module, self.room),
                compared=compared,
                dropped=_dropped(snapshot),
                diagnostics=[str(found) for found in module.diagnostics[:_DIAGNOSTICS]],
                extent=(file, first, first + once(module.program, line_count) - 1),
                a_read_failed=snapshot.shared.a_read_failed,
            )


def _dropped(snapshot: Snapshot) -> tuple[str, list[str]] | None:
    """Where a timeline goes on with only some of its functions, its figures fall though no pass removed anything."""
    snapshots = snapshot.timeline.snapshots
    if not snapshot.links.cut or not (at := snapshots.index(snapshot)):
        return None
    earlier, kept = snapshots[at - 1], snapshot.whole_module.functions
    gone = [name for name in earlier.whole_module.functions if name not in kept]
    if not gone:
        return None
    sentence = (
        f"From here on the dump shows only kernels. It leaves out {plural(len(gone), 'function')} of "
        f"{earlier.level}, and so do the figures."
    )
    return sentence, gone
