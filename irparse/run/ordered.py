"""Links snapshots whose order says it all, as in one XLA module."""

from irparse.run.snapshot import Links, Snapshot, Timeline


def link_ordered(snapshots: list[Snapshot]) -> None:
    first = snapshots[0]._entry
    timeline = Timeline(first.chain_name or "main", first.nested, snapshots)
    # For each pipeline that is running, the snapshot from before it began.
    running: dict[str, Snapshot | None] = {}
    previous = None
    for snapshot in snapshots:
        entry = snapshot._entry
        links = Links(timeline, previous if entry.follows else None, since=previous, group=entry.group)
        if entry.group:
            links.input = running.pop(entry.pass_name or "", None)
        elif entry.pipeline:
            running.setdefault(entry.pipeline, links.input)
        if previous and not entry.follows:
            links.credit = f"{snapshot.label} or an earlier pass"
        elif entry.pass_name == "pipeline-start":
            links.credit = f"before {entry.pipeline}"
        elif entry.pipeline and entry.next_pass is None:
            links.credit = f"{entry.pipeline}/{entry.pass_name}"
        snapshot._linked, previous = links, snapshot
