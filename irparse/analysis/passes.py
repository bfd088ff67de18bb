"""What each pass of a run changed, as rows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from irparse.analysis.diff import Diff
from irparse.analysis.diff.summary import headline
from irparse.analysis.pass_diffs import step_diff
from irparse.analysis.pass_rows import PassRow
from irparse.run.records import Needs, Reading, has_several_steps, records_of
from irparse.run.snapshot import Snapshot


class States(NamedTuple):
    """Fingerprints by which a pass is seen to take back another's work."""

    after: str
    before: str | None = None
    """Given only where both are of the printed function, since hashing a large module each time costs too much."""


class _Step(NamedTuple):
    """The part of a row that takes reading the IR."""

    level: str
    ops: int
    sizes: Sequence[int] | None
    summary: str
    complete: bool
    line: int
    after: str
    before: str | None = None


def pass_rows(snapshots: Sequence[Snapshot]) -> list[PassRow]:
    """Return a row for each of one run's snapshots, in order."""
    steps = records_of(snapshots[0]).read(Reading(_diffed_step, Needs.STEP), snapshots) if snapshots else []
    return list(with_undoing(_row(snapshot, _Step(*step)) for snapshot, step in zip(snapshots, steps, strict=True)))


def pass_row(snapshot: Snapshot, diff: Diff | None) -> tuple[PassRow, States]:
    """The row for the snapshot's step. Along a timeline each change is in one row."""
    return _row(snapshot, _step(snapshot, diff))


def _diffed_step(snapshot: Snapshot) -> _Step:
    return _step(snapshot, step_diff(snapshot))


def _step(snapshot: Snapshot, diff: Diff | None) -> _Step:
    if snapshot.is_part_of_large_module:
        states = States(diff.new.fingerprint, diff.old.fingerprint) if diff else States("", "")
    else:
        states = States(snapshot.whole_module.fingerprint if has_several_steps(snapshot) else "")
    return _Step(
        snapshot.level, snapshot.whole_op_counts.total(), None if diff is None else tuple(diff.sizes.values()),
        headline(diff) if diff else "", snapshot.module.complete and (diff is None or diff.complete), snapshot.line,
        *states,
    )  # fmt: skip


def _row(snapshot: Snapshot, step: _Step) -> tuple[PassRow, States]:
    named = snapshot.as_result
    summary = step.summary
    if step.sizes is None and (snapshot.links.since or snapshot is snapshot.timeline.snapshots[0]):
        summary = "nothing to compare with" if snapshot.links.since else "the first snapshot"
    added, removed, changed, moved = step.sizes or (None,) * 4
    row = PassRow(
        snapshot.timeline.name, snapshot.index, named.label, named.when, snapshot.links.depth, named.printed_scope,
        step.level, step.ops, added, removed, changed, moved, summary, snapshot.credited_pass, None, snapshot.seconds,
        step.complete, snapshot.path, step.line,
    )  # fmt: skip
    return row, States(step.after, step.before)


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
