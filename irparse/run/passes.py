"""What each pass of a run changed, as rows."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irparse.analysis.diff import Diff
from irparse.analysis.diff.summary import headline
from irparse.run.snapshot import Snapshot

_NAMESPACE = re.compile(r"(?:\(anonymous namespace\)|\b\w++)::")


def short_pass_name(name: str) -> str:
    """As tables for people show it: without C++ namespaces. `--after` and `--pass` take this too."""
    return _NAMESPACE.sub("", name)


class PassRow(NamedTuple):
    """A row of `irparse passes`."""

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
        """How many operations differ."""
        return sum(count or 0 for count in (self.added, self.removed, self.changed, self.moved))


class States(NamedTuple):
    """Fingerprints by which a pass is seen to take back another's work."""

    after: str
    before: str | None = None
    """Given only where both are of the printed function, since hashing a large module each time costs too much."""


def diffed_row(snapshot: Snapshot) -> tuple[PassRow, States]:
    """As `pass_row`, with the diff worked out here."""
    return pass_row(snapshot, snapshot.step_diff())


def pass_row(snapshot: Snapshot, diff: Diff | None) -> tuple[PassRow, States]:
    """The row for the snapshot's step. Along a timeline each change is in one row."""
    module = snapshot.module
    if diff is not None:
        counts: tuple[int | None, ...] = tuple(diff.sizes.values())
    else:
        counts = (None,) * 4
    named = snapshot.as_result
    summary = headline(diff) if diff else ""
    if diff is None and (snapshot.links.since or snapshot is snapshot.timeline.snapshots[0]):
        summary = "nothing to compare with" if snapshot.links.since else "the first snapshot"
    added, removed, changed, moved = counts
    row = PassRow(
        snapshot.timeline.name, snapshot.index, named.label, named.when, snapshot.links.depth,
        named.printed_scope, snapshot.level, snapshot.whole_op_counts.total(), added, removed, changed, moved,
        summary, snapshot.credited_pass, None, snapshot.seconds,
        module.complete and (diff is None or diff.complete), snapshot.path, snapshot.line,
    )  # fmt: skip
    if snapshot.links.splice and snapshot.links.splice.locate()[0].is_large:
        return row, States(diff.new.fingerprint, diff.old.fingerprint) if diff else States("", "")
    return row, States(snapshot.whole_module.fingerprint)


def with_undoing(rows: Iterable[tuple[PassRow, States]]) -> Iterator[PassRow]:
    """Mark each pass that takes its module back to a structure that an earlier pass had left."""
    left_by: dict[tuple[str, str | None, str], str] = {}
    last: dict[str, str] = {}
    for row, (after, before) in rows:
        scope = None if before is None else row.scope
        earlier = last.get(row.timeline) if before is None else before
        if row.size and earlier and earlier != after:
            row = row._replace(undoes=left_by.get((row.timeline, scope, after)))
            left_by[row.timeline, scope, earlier] = row.credit
        if before is None and (row.added is not None or earlier is None):
            last[row.timeline] = after
        elif before is not None and row.size:
            last.pop(row.timeline, None)
        yield row
