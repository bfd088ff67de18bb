"""Gathers the timelines that the page shows: an index of all passes, and the store with their texts and details."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain, groupby, islice

from irparse.analysis.diff import Diff
from irparse.analysis.passes import with_undoing
from irparse.cache import collector_paused
from irparse.knowledge.meanings import CATEGORIES
from irparse.limits import MIB
from irparse.report import schema
from irparse.report.descents import Descents, traced_among
from irparse.report.detail import with_documents
from irparse.report.document_drafts import LONGEST_LINE, DocumentDraft, Drafter
from irparse.report.documents import Documents, dtype_spellings
from irparse.report.steps import ChangeDraft, StepDraft, StepReader, SummaryDraft, change_draft
from irparse.report.store import Store
from irparse.run.endings import why_unfinished
from irparse.run.records import records_of
from irparse.run.snapshot import Snapshot, Timeline
from irparse.text import plural

BUDGET = 6 * MIB
"""Compressed bytes of the store. With the index, and as base64, the file stays under 10 MB."""
_NESTED = "This is a part of another compilation, which has the figures."


class Content:
    """What is added first has its text if room runs out: verdicts, then analyses, then passes, nested ones last."""

    def __init__(self, title: str, runs: Sequence[Sequence[Timeline]]) -> None:
        self.title = title
        self.store = Store(BUDGET)
        self.documents = Documents(self.store)
        self.incomplete: list[int] = []
        """The snapshots that were not read completely."""
        self._tables: dict[tuple[tuple[str, float | None], ...], int] = {}
        self.timelines = {
            timeline: schema.Timeline(
                name=timeline.name,
                run=run,
                nested=timeline.nested,
                unfinished=why_unfinished(timeline),
                steps=[],
                advice=_NESTED,
                cost=_NESTED,
                memory=_NESTED,
                assumed=[],
            )
            for run, timelines in enumerate(runs)
            for timeline in sorted(timelines, key=lambda timeline: timeline.nested)
        }
        """What the index says of each timeline."""
        self.numbers = {timeline: at for at, timeline in enumerate(self.timelines)}
        """The place of each timeline in the index."""

    def step_at(self, snapshot: Snapshot) -> schema.StepAt:
        """Where the page shows a snapshot."""
        return self.numbers[snapshot.timeline], snapshot.timeline.snapshots.index(snapshot.printed)

    def change(self, diff: Diff) -> schema.Change:
        """Store a diff, with its details if there is room."""
        modules = [self.documents.drafter.draft(module, self.store.room) for module in (diff.old, diff.new) if diff]
        return self._change(change_draft(diff, self.store), modules)

    def _change(self, draft: ChangeDraft, modules: Sequence[DocumentDraft]) -> schema.Change:
        detail = None
        if draft.detail and modules and not self.store.full:
            old, new = map(self.documents.add_draft, modules)
            if old and new and not self.store.full:
                detail = self.store.add_json(with_documents(draft.detail, [old, new]))
        return schema.Change(
            sizes=draft.sizes,
            summary=self._summary(draft.summary),
            added=self._table(draft.added),
            removed=self._table(draft.removed),
            complete=draft.complete,
            detail=detail,
        )

    def _summary(self, draft: SummaryDraft) -> schema.Summary:
        return schema.Summary(draft.lines, self.store.add(draft.whole) if draft.whole and not self.store.full else None)

    @contextmanager
    def adding_passes(self) -> Iterator[None]:
        """Start the workers, let the caller add what has a better claim to room, and then add each snapshot's step."""
        ordered = [
            snapshot for timeline in sorted(self.timelines, key=lambda each: each.nested) for snapshot in timeline
        ]
        steps, rows = [], []
        with closing(self._drafts(ordered)) as drafts:
            started = list(islice(drafts, 1))
            yield
            for snapshot, reader, draft in chain(started, drafts):
                with collector_paused():
                    document = self.documents.add_draft(draft.document)
                    # A text that is in the store already needs no room.
                    is_lacking = document and draft.history is None and not self.store.full
                    step = self._step(reader.draft(snapshot, detailed=True) if is_lacking else draft, document)
                reader.room = self.store.room
                steps.append(step)
                self.timelines[snapshot.timeline]["steps"].append(step)
                # Two runs can have a timeline of one name.
                rows.append((draft.row._replace(timeline=str(self.numbers[snapshot.timeline])), draft.states))
        for step, row in zip(steps, with_undoing(rows), strict=True):
            step["undoes"] = row.undoes
        self.incomplete = [step["number"] for step in steps if step["damaged"]]

    def _drafts(self, ordered: list[Snapshot]) -> Generator[tuple[Snapshot, StepReader, StepDraft], None, None]:
        """The run's workers draft the steps. Only this process fills the store, in order, so the page is the same."""
        traced = traced_among(ordered)
        for records, of_one_run in groupby(ordered, key=records_of):
            snapshots = list(of_one_run)
            shared = snapshots[0].shared
            for snapshot in shared.snapshots:
                self.store.file(snapshot.path)
            descents = Descents({snapshot.index for snapshot in snapshots if snapshot in traced})
            reader = StepReader(dict(self.store.files), descents, self.store.room)
            # A log of single functions is followed from its start, and each worker would have to do that again.
            in_order = any(snapshot.is_part_of_large_module for snapshot in snapshots)
            shared.memo[Drafter] = self.documents.drafter
            with closing((records.sequential_mapper if in_order else records.mapper)(reader, snapshots)) as drafts:
                for snapshot, draft in zip(snapshots, drafts, strict=True):
                    shared.a_read_failed |= draft.a_read_failed
                    yield snapshot, reader, draft
            shared.memo.pop(Drafter, None)

    def _step(self, draft: StepDraft, document: schema.Document | None) -> schema.Step:
        row, (file, first, last) = draft.row, draft.extent
        return schema.Step(
            number=row.snapshot,
            name=row.credit if row.size else row.pass_name,
            when=row.when,
            depth=row.depth,
            scope=row.scope,
            level=row.level,
            headline=row.summary,
            undoes=None,
            dropped=draft.dropped,
            damaged=not row.complete,
            diagnostics=draft.diagnostics,
            metrics=self._table(draft.metrics),
            categories=self._table(draft.categories),
            counts=self._table(draft.counts),
            document=document,
            change=self._change(draft.change, draft.compared if document else ()) if draft.change else None,
            group=self._summary(draft.group),
            extent=(self.store.file(file), first, last),
            history=self.store.add_json(draft.history) if draft.history and document and not self.store.full else None,
        )

    def _table(self, values: Mapping[str, float | None]) -> int:
        """Neighbouring passes mostly have the same figures, which are kept once."""
        return self._tables.setdefault(tuple(values.items()), len(self._tables))

    def index(
        self, main: int, unread: list[str], comparison: schema.ComparisonData | None, check: schema.CheckData | None
    ) -> schema.Index:
        """Call it last. `main` is the timeline to show first."""
        steps = (step for timeline in self.timelines.values() for step in timeline["steps"])
        left_out = sum(step["document"] is None for step in steps)
        notes = []
        if left_out:
            notes.append(f"To keep this file small, the IR of {plural(left_out, 'snapshot')} is left out.")
        if self.documents.lines_were_cut:
            notes.append(f"Lines are cut after {LONGEST_LINE:,} characters.")
        return schema.Index(
            title=self.title,
            timelines=list(self.timelines.values()),
            main=main,
            tables=[dict(table) for table in self._tables],
            files=list(self.store.files),
            categories=list(CATEGORIES),
            dtypes=dtype_spellings(),
            wrapped=sorted(self.documents.wrapped_names),
            unread=unread,
            notes=notes,
            comparison=comparison,
            check=check,
        )
