"""A run: all the snapshots of one dump."""

import html
import os
from collections.abc import Sequence
from typing import ClassVar, Self

from irparse.cache import Lease
from irparse.dumps.entry import Dump, Skipped, When
from irparse.errors import Error
from irparse.measures.calling import check_entry
from irparse.run import selection
from irparse.run.dimensions import resolve_sizes
from irparse.run.records import Records
from irparse.run.snapshot import Snapshot, Timeline
from irparse.run.timelines import RunSnapshots
from irparse.settings.value import NO_SETTINGS, Settings
from irparse.text import plural, printable


class Run:
    """The snapshots of one dump."""

    snapshot_type: ClassVar[type[Snapshot]] = Snapshot

    def __init__(
        self, path: str, dump: Dump, source: str | tuple[str, ...] | None = None, settings: Settings = NO_SETTINGS
    ) -> None:
        self.seen_sizes: list[str] = []
        """The symbolic sizes that were met in the search for those of the settings."""
        if settings.dims or settings.entry:
            printed = RunSnapshots(dump.entries, NO_SETTINGS, Snapshot).snapshots
            settings, self.seen_sizes = resolve_sizes(settings, (snapshot.module.program for snapshot in printed), path)
            if settings.entry:
                check_entry(settings.entry, (snapshot.module.facts for snapshot in printed))
        self.settings = settings
        self.path = path
        """Where it was loaded from."""
        self.source = source or path
        """What `load` was given: the path, or a tuple of files."""
        self._shared = RunSnapshots(dump.entries, settings, self.snapshot_type, dump.remarks)
        self.snapshots = self._shared.snapshots
        """All of them, in pipeline order."""
        self.skipped: tuple[Skipped, ...] = tuple(dump.skipped)
        """The files that gave no snapshot, each with its `path` and `reason`."""
        self.silent_passes = dump.silent_passes
        """Passes that are known to have run, but printed nothing."""
        self.remarks = self._shared.remarks
        """The places where the compiler said something besides IR."""
        self._lease = Lease()

    def with_settings(self, settings: Settings) -> Self:
        """Return the same dump under other settings."""
        if settings == self.settings:
            return self
        entries = [snapshot.entry for snapshot in self.snapshots]
        dump = Dump(entries, list(self.skipped), self.silent_passes, remarks=list(self.remarks))
        run = type(self)(self.path, dump, self.source, settings)
        run.records.results, run.records.mapper = self.records.results, self.records.mapper
        run.records.sequential_mapper = self.records.sequential_mapper
        return run

    @property
    def records(self) -> Records:
        """What was read from its snapshots."""
        return self._shared.records

    @property
    def timelines(self) -> tuple[Timeline, ...]:
        """One for each compiled module or nested compilation."""
        if not self.snapshots:
            raise no_ir(self.path, self.skipped)
        return self._shared.timelines()

    def after(self, name: str, *, occurrence: int | None = None, module: str | None = None) -> Snapshot:
        """The IR after a pass. Among repeats, `occurrence` counts from 1, or from -1 for the last."""
        return self._select(name, "after", occurrence, module)

    def before(self, name: str, *, occurrence: int | None = None, module: str | None = None) -> Snapshot:
        """The IR that a pass was given: its own before-dump, or else the snapshot that holds its input."""
        return self._select(name, "before", occurrence, module)

    def _select(self, name: str, when: When, occurrence: int | None, module: str | None) -> Snapshot:
        name, suffix = selection.split_occurrence(name)
        return selection.pick(self.candidates(name, when, module), name, occurrence or suffix)

    def candidates(self, name: str, when: When, module: str | None) -> list[Snapshot]:
        """The IR before or after each run of a pass. Raises `Error` if there is none."""
        return self.candidates_in(self.snapshots_of(module), name, when)

    def candidates_in(self, pool: Sequence[Snapshot], name: str, when: When) -> list[Snapshot]:
        """Find `candidates` among some snapshots."""
        runs = selection.named(pool, name)
        if when == "after" and runs and all(s.when == "before" for s in runs):
            runs = selection.named([s.as_result for s in pool], name) or runs
        found = [s for s in runs if s.when in (when, None) and (when == "after" or s.when or not s.pass_name)]
        if when == "before" and not found:
            found = [given for s in selection.prefer_outer(runs) if (given := s.links.input)]
            found = found or [s for s in pool if selection.is_named(name, s.entry.next_pass or "")]
        if not found and runs:
            raise Error(f"the dump does not hold the IR {when} {name!r}")
        if not found:
            raise selection.unknown_pass(pool, name, self.silent_passes)
        return selection.prefer_outer(found)

    def timelines_named(self, module: str | None) -> Sequence[Timeline]:
        """Those that a name or a pattern matches; all for None."""
        return self.timelines if module is None else selection.matching_timelines(self.timelines, module)

    def snapshots_of(self, module: str | None) -> Sequence[Snapshot]:
        """Return `named_snapshots`, without linking any timeline if all are wanted."""
        return self.snapshots if module is None else self.named_snapshots(module)

    def named_snapshots(self, module: str | None) -> Sequence[Snapshot]:
        """The snapshots of `timelines_named`, in pipeline order."""
        return sorted((s for timeline in self.timelines_named(module) for s in timeline), key=lambda s: s.index)

    def __repr__(self) -> str:
        skipped = f", {plural(len(self.skipped), 'file')} skipped" if self.skipped else ""
        return printable(f"<Run {self.path}: {plural(len(self.snapshots), 'snapshot')}{skipped}>")

    def _repr_html_(self) -> str:
        shown = [timeline for timeline in self._shared.timelines() if not timeline.nested][:20]
        cells = ((t.name, plural(len(t), "snapshot"), t.snapshots[0].label, t.snapshots[-1].label) for t in shown)
        rows = "".join("<tr>" + "".join(f"<td>{html.escape(c)}</td>" for c in row) + "</tr>" for row in cells)
        head = "<tr><th>module</th><th></th><th>first</th><th>last</th></tr>"
        return f"<table><caption>{html.escape(repr(self)[1:-1])}</caption>{head}{rows}</table>"


def no_ir(path: str, skipped: Sequence[Skipped]) -> Error:
    if not skipped:
        return Error(f"{path}: {'the directory is empty' if os.path.isdir(path) else 'no IR was found in it'}")
    first = next((each for each in skipped if each.failed), skipped[0])
    if len(skipped) == 1 or (first.failed and sum(each.failed for each in skipped) == 1):
        return Error(f"{first.path}: {first.reason}")
    return Error(f"{path}: no IR in {plural(len(skipped), 'file')}, such as {first.path}: {first.reason}")
