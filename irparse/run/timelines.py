"""The snapshots of one run. Each chain of them is linked into timelines when that is first needed."""

import threading
from collections import Counter, deque
from collections.abc import Hashable, Sequence
from typing import Any

from irparse.dumps.entry import Entry, Excerpt
from irparse.knowledge.remarks import Remarks
from irparse.run.linkers import link
from irparse.run.records import Records
from irparse.run.snapshot import Snapshot, Timeline
from irparse.settings.value import Settings
from irparse.views.module import Module


class RunSnapshots:
    """What the snapshots of one run share. Threads may use it at once, and it pickles as its entries."""

    def __init__(
        self,
        entries: Sequence[Entry],
        settings: Settings,
        snapshot_type: type[Snapshot],
        remarks: Sequence[Remarks] = (),
    ) -> None:
        self.settings = settings
        self.remarks = tuple(remarks)
        self._snapshot_type = snapshot_type
        self.snapshots = tuple(snapshot_type(entry, index, self) for index, entry in enumerate(entries))
        self.recent_modules: deque[Module] = deque(maxlen=4)
        self.last_read: tuple[Entry, Excerpt] | None = None
        self.a_read_failed = False
        self.records = Records(self.snapshots)
        self.memo: dict[Hashable, Any] = {Records: self.records}
        self._lock = threading.RLock()
        self._timelines: tuple[Timeline, ...] | None = None
        self._unlinked: dict[object, list[Snapshot]] = {}
        for snapshot in self.snapshots:
            self._unlinked.setdefault(snapshot.entry.chain, []).append(snapshot)

    def __reduce__(self) -> tuple[Any, ...]:
        return RunSnapshots, (
            [snapshot.entry for snapshot in self.snapshots],
            self.settings,
            self._snapshot_type,
            self.remarks,
        )

    def link(self, snapshot: Snapshot) -> None:
        """Link the snapshot's chain, unless that is done or this thread is doing it."""
        with self._lock:
            chain = self._unlinked.pop(snapshot.entry.chain, None)
            if chain is None:
                return
            try:
                link(chain)
            except BaseException:
                self._unlinked[snapshot.entry.chain] = chain
                raise
            for member in chain:
                member.is_linked = True

    def timelines(self) -> tuple[Timeline, ...]:
        """Return the timelines in the order of their first snapshots. A name that repeats gets `#2`, `#3`, ..."""
        with self._lock:
            if self._timelines is None:
                timelines = tuple(dict.fromkeys(snapshot.timeline for snapshot in self.snapshots))
                seen: Counter[str] = Counter()
                for timeline in timelines:
                    seen[name := timeline.base_name] += 1
                    timeline.unique_name = name if seen[name] == 1 else f"{name}#{seen[name]}"
                self._timelines = timelines
            return self._timelines
