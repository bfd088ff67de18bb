"""The diffs between the snapshots of a timeline."""

from irparse.analysis.diff import Diff, diff_modules
from irparse.run.snapshot import Snapshot


def pass_diff(snapshot: Snapshot) -> Diff | None:
    """Return what its pass did. None if the dump does not hold its input, or for a before-snapshot its output."""
    if snapshot.when == "before":
        return pass_diff(snapshot.links.output) if snapshot.links.output else None
    return diff_between(snapshot.links.input, snapshot)


def step_diff(snapshot: Snapshot) -> Diff | None:
    """Return the changes that are credited to a snapshot. Along a timeline, each change is in one such diff."""
    return diff_between(snapshot.links.since, snapshot)


def diff_between(earlier: Snapshot | None, later: Snapshot) -> Diff | None:
    """Return None if the two cannot be compared."""
    pair = later.comparable_with(earlier) if earlier else None
    if pair is None or pair[0].format != pair[1].format:
        return None
    return diff_modules(*pair, of_one_compilation=True)
