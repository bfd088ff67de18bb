"""Pairs the before- and after-snapshots of a log, which nest like brackets."""

from collections.abc import Callable

from irparse.run.snapshot import Snapshot

BETWEEN_PASSES = "(between passes)"


class Brackets:
    """The passes that have begun and not yet ended."""

    def __init__(self) -> None:
        self._open: dict[tuple[str | None, object], list[Snapshot]] = {}

    def open(self, before: Snapshot, scope: object = None) -> None:
        """A pass begins on some part of the module."""
        self._open.setdefault((before.pass_name, scope), []).append(before)

    def close(
        self, after: Snapshot, scope: object = None, choose: Callable[[list[Snapshot]], Snapshot] | None = None
    ) -> Snapshot | None:
        """The before-snapshot of `after`: the innermost, unless `choose` picks among several that threads began."""
        waiting = self._open.get((after.pass_name, scope)) if after.when == "after" else None
        if not waiting:
            return None
        before = waiting.pop(waiting.index(choose(waiting)) if choose and len(waiting) > 1 else -1)
        before.links.output = after
        return before


def set_nesting(snapshots: list[Snapshot]) -> None:
    """Give each snapshot its depth, and credit what changed just before a pass began to the pass around it."""
    around: list[Snapshot] = []
    for snapshot in snapshots:
        links = snapshot.links
        around = [before for before in around if before.links.output is not snapshot]
        links.depth = len(around) or snapshot.entry.depth
        if snapshot.when == "before":
            outer = next((b for b in reversed(around) if b.timeline is links.timeline), None)
            inside = outer is not None and snapshot.entry.follows
            links.credit = outer.label if outer and inside else BETWEEN_PASSES
            if links.output:
                around.append(snapshot)
