"""What was read from each snapshot of a run: taken from the cache, or worked out and then stored."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from irparse.run.snapshot import Snapshot

if TYPE_CHECKING:
    from irparse.store.results import Results

Task = Callable[[Snapshot], Any]
Outcomes = Generator[Any, None, None]
Mapper = Callable[[Task, Sequence[Snapshot]], Outcomes]
"""Runs a task on snapshots, perhaps in other processes, and yields the results in order."""
_SAVE_SECONDS = 3


def one_by_one(task: Task, snapshots: Sequence[Snapshot]) -> Outcomes:
    """The `Mapper` that works in this process."""
    yield from map(task, snapshots)


class Needs(Enum):
    """All that a reading looks at. Its record is reused wherever that is the same."""

    TEXT = auto()
    """What the snapshot prints."""
    MODULE = auto()
    """The whole module there, its side files, and the settings."""
    STEP = auto()
    """The whole module there and at `links.since`, the settings, whether it is first, and `has_several_steps`."""


class Reading(NamedTuple):
    """A function of a snapshot and some arguments. It returns what JSON can hold; a tuple may come back as a list."""

    function: Callable[..., Any]
    needs: Needs
    arguments: tuple[Any, ...] = ()


class Counts(NamedTuple):
    """The operations that a snapshot prints, by name."""

    ops: dict[str, int]
    complete: bool


def _counts(snapshot: Snapshot) -> Counts:
    module = snapshot.module
    return Counts(dict(module.program.op_counts), module.complete)


_COUNTS = Reading(_counts, Needs.TEXT)


def _read(reading: Reading, counted: bool, snapshot: Snapshot) -> tuple[Any, Counts | None, bool]:
    record = reading.function(snapshot, *reading.arguments)
    return record, _counts(snapshot) if counted else None, snapshot.shared.a_read_failed


class Records:
    """The records of one run. Without `results`, all is worked out each time."""

    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        self.results: Results | None = None
        """The run's part of the cache."""
        self.mapper: Mapper = one_by_one
        """How the snapshots that have no record are read."""
        self.sequential_mapper: Mapper = one_by_one
        """The mapper for a task that has to see all snapshots in one process."""
        self._snapshots = snapshots
        self._counted: dict[int, Counts] = {}
        self._texts: list[object] = []

    def read(self, reading: Reading, snapshots: Sequence[Snapshot], *, count: bool = False) -> list[Any]:
        """Return a record for each snapshot. With `count`, a later call of `counts` need not read them again."""
        results = self.results
        keys = [self._key(results, reading, snapshot) for snapshot in snapshots] if results else []
        stored = results.find(keys) if results else {}
        records = {at: stored[key] for at, key in enumerate(keys) if key in stored}
        missing = [at for at in range(len(snapshots)) if at not in records]
        # Counting costs nothing once a snapshot is read, and answers other questions.
        task = partial(_read, reading, (count or bool(results)) and reading is not _COUNTS)
        mapper = self.mapper if len(missing) > 1 else one_by_one
        unsaved: dict[bytes, Any] = {}
        saved_at = time.monotonic()
        try:
            with closing(mapper(task, [snapshots[at] for at in missing])) as outcomes:
                for at, (record, counts, failed) in zip(missing, outcomes, strict=True):
                    snapshot = snapshots[at]
                    records[at] = record
                    snapshot.shared.a_read_failed |= failed
                    if count:
                        self._counted[snapshot.index] = counts
                    if results and not failed:
                        unsaved[keys[at]] = record
                        unsaved |= {self._key(results, _COUNTS, snapshot): counts} if counts else {}
                    if results and time.monotonic() - saved_at > _SAVE_SECONDS:
                        results.keep(unsaved)
                        unsaved, saved_at = {}, time.monotonic()
        finally:
            # Also after Ctrl-C, so that the next command goes on from here.
            if results:
                results.keep(unsaved)
        return [records[at] for at in range(len(snapshots))]

    def known_counts(self, snapshots: Sequence[Snapshot]) -> dict[int, Counts]:
        """Return the counts that are known without reading, by the snapshot's index."""
        if results := self.results:
            indices = {self._key(results, _COUNTS, s): s.index for s in snapshots if s.index not in self._counted}
            self._counted |= {indices[key]: Counts(*found) for key, found in results.find(list(indices)).items()}
        return {s.index: self._counted[s.index] for s in snapshots if s.index in self._counted}

    def counts(self, snapshots: Sequence[Snapshot]) -> list[Counts]:
        """Return the counts of each snapshot."""
        read = iter(self.read(_COUNTS, [snapshot for snapshot in snapshots if snapshot.index not in self._counted]))
        return [self._counted.get(snapshot.index) or Counts(*next(read)) for snapshot in snapshots]

    def _key(self, results: "Results", reading: Reading, snapshot: Snapshot) -> bytes:
        name = (reading.function.__module__, reading.function.__name__, reading.arguments)
        texts = self._texts = self._texts or _texts(results, self._snapshots)
        if reading.needs is Needs.TEXT:
            return results.key(name, texts[snapshot.index])
        entry = snapshot.entry
        if reading.needs is Needs.MODULE:
            alone = not (snapshot.links.whole or entry.side_files or entry.buffer_bytes)
            around: tuple[object, ...] = ()
        else:
            since = snapshot.links.since
            alone = compares_printed_texts(snapshot)
            around = (
                since and texts[since.index],
                snapshot is snapshot.timeline.snapshots[0],
                has_several_steps(snapshot),
            )
        subject = texts[snapshot.index] if alone else (results.dump_digest, snapshot.index)
        return results.key(name, snapshot.shared.settings, subject, *around)


def records_of(snapshot: Snapshot) -> Records:
    """Return the records of the snapshot's run."""
    records: Records = snapshot.shared.memo[Records]
    return records


def incomplete_among(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Return those that cannot be read completely. They may be of several runs, whose workers and cache are used."""
    complete = {snapshot: snapshot.was_complete for snapshot in snapshots}
    for records in dict.fromkeys(map(records_of, snapshots)):
        unread = [s for s, known in complete.items() if known is None and records_of(s) is records]
        complete.update((s, counts.complete) for s, counts in zip(unread, records.counts(unread), strict=True))
    return [snapshot for snapshot in snapshots if not complete[snapshot]]


def compares_printed_texts(snapshot: Snapshot) -> bool:
    """Whether its step is from all that one snapshot prints to all that it prints, with nothing pieced together."""
    links = snapshot.links
    return not (links.whole or links.view or links.whole_view or (links.since and links.since.links.whole))


def has_several_steps(snapshot: Snapshot) -> bool:
    """Whether its timeline is long enough for one pass to undo another. That of a kernel's code seldom is."""
    return len(snapshot.timeline) > 2


def _texts(results: "Results", snapshots: Sequence[Snapshot]) -> list[object]:
    """What stands for each snapshot's text: its file's content and its place there. Other files do not change that."""
    totals = Counter(snapshot.path for snapshot in snapshots)
    seen: Counter[str] = Counter()
    texts: list[object] = []
    for snapshot in snapshots:
        seen[path := snapshot.path] += 1
        content = results.file_digest(path) or results.dump_digest
        texts.append((path, content, seen[path], totals[path], snapshot.label, snapshot.entry.format))
    return texts
