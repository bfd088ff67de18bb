"""Turns a dump's entries into snapshots, and links each chain of them when that is first needed."""

from collections import Counter
from functools import partial

from irparse.dumps.entry import Entry
from irparse.run.linkers import link
from irparse.run.snapshot import RecentReads, Snapshot, Timeline


def make_snapshots(entries: list[Entry]) -> tuple[Snapshot, ...]:
    # Where there is one snapshot, failing to read it is failing altogether.
    recent = RecentReads(strict=len(entries) == 1)
    chains: dict[object, list[Snapshot]] = {}
    snapshots = []
    for index, entry in enumerate(entries):
        chain = chains.setdefault(entry.chain, [])
        chain.append(Snapshot(entry, index, recent, partial(link, chain)))
        snapshots.append(chain[-1])
    return tuple(snapshots)


def timelines_of(snapshots: tuple[Snapshot, ...]) -> tuple[Timeline, ...]:
    """In the order of their first snapshots. A name that repeats gets `#2`, `#3`, ..."""
    timelines = tuple(dict.fromkeys(snapshot.timeline for snapshot in snapshots))
    seen: Counter[str] = Counter()
    for timeline in timelines:
        seen[timeline.name] += 1
        if seen[timeline.name] > 1:
            timeline.name += f"#{seen[timeline.name]}"
    return timelines
