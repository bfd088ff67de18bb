"""What each pass of a run changed, as rows."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irparse.analysis.diff import Diff
from irparse.analysis.diff.summary import headline
from irparse.run.snapshot import Snapshot


class PassRow(NamedTuple):
    timeline: str
    snapshot: int
    pass_name: str
    when: str | None
    depth: int
    scope: str | None
    level: str
    ops: int
    added: int | None
    removed: int | None
    changed: int | None
    moved: int | None
    """None where there is nothing to compare with."""
    summary: str
    credit: str
    """Who made the changes, if the pass's own name does not say."""
    undoes: str | None
    seconds: float | None
    complete: bool
    path: str
    line: int

    @property
    def size(self) -> int:
        return sum(count or 0 for count in (self.added, self.removed, self.changed, self.moved))


def diffed_row(snapshot: Snapshot) -> tuple[PassRow, str]:
    return pass_row(snapshot, snapshot.step_diff())


def pass_row(snapshot: Snapshot, diff: Diff | None) -> tuple[PassRow, str]:
    """The row for the snapshot's step, and its module's fingerprint. Along a timeline each change is in one row."""
    module = snapshot.module
    if diff is not None:
        counts: tuple[int | None, ...] = tuple(diff.sizes.values())
    else:
        counts = (None,) * 4
    whole = snapshot.whole_module
    summary = headline(diff) if diff else ""
    if diff is None and (snapshot.links.since or snapshot is snapshot.timeline.snapshots[0]):
        summary = "nothing to compare with" if snapshot.links.since else "the first snapshot"
    added, removed, changed, moved = counts
    row = PassRow(
        snapshot.timeline.name, snapshot.index, snapshot.label, snapshot.when, snapshot.links.depth,
        snapshot.printed_scope, snapshot.level, whole.program.size, added, removed, changed, moved,
        summary, snapshot.credited_pass, None, snapshot.seconds,
        module.complete and (diff is None or diff.complete), snapshot.path, snapshot.line,
    )  # fmt: skip
    return row, whole.fingerprint


def with_undoing(rows: Iterable[tuple[PassRow, str]]) -> Iterator[PassRow]:
    """Mark each pass that takes its module back to a structure that an earlier pass had left."""
    left_by: dict[tuple[str, str], str] = {}
    last: dict[str, str] = {}
    for row, fingerprint in rows:
        earlier = last.get(row.timeline)
        if row.size and earlier and earlier != fingerprint:
            row = row._replace(undoes=left_by.get((row.timeline, fingerprint)))
            left_by[row.timeline, earlier] = row.credit
        if row.added is not None or earlier is None:
            last[row.timeline] = fingerprint
        yield row
