"""Where a timeline starts and ends, for a question about some dialects.

A timeline can go on in another text: HLO as lmhlo, or Relax as only its kernels. To ask about HLO after
that would always find nothing.
"""

from irparse.knowledge.levels import dialects_of
from irparse.run.snapshot import Snapshot, Timeline
from irparse.views.selector import parse_selector


def dialects_named(selector: str) -> set[str]:
    """Those of the operations it selects; empty if it can select any."""
    dialects = {chain[-1].name.partition(".")[0] for chain in parse_selector(selector)}
    return set() if any("*" in dialect or "?" in dialect or dialect == "core" for dialect in dialects) else dialects


def _stretches(timeline: Timeline) -> list[list[Snapshot]]:
    stretches: list[list[Snapshot]] = []
    for snapshot in timeline:
        if not stretches or snapshot.links.cut or snapshot.format != stretches[-1][-1].format:
            stretches.append([])
        stretches[-1].append(snapshot)
    return stretches


def _holds(stretch: list[Snapshot], dialects: set[str]) -> bool:
    return any(not dialects.isdisjoint(dialects_of(snapshot.module.program)) for snapshot in (stretch[-1], *stretch))


def ends_of(timeline: Timeline) -> list[Snapshot]:
    """The last snapshot of each text, the latest first. Generated LLVM IR counts only if there is nothing else."""
    ends = [stretch[-1] for stretch in reversed(_stretches(timeline))]
    return [end for end in ends if end.format != "llvm"] or ends


def end_holding(timeline: Timeline, dialects: set[str]) -> Snapshot | None:
    if not dialects:
        return ends_of(timeline)[0]
    return next((stretch[-1] for stretch in reversed(_stretches(timeline)) if _holds(stretch, dialects)), None)


def start_holding(timeline: Timeline, dialects: set[str]) -> Snapshot:
    if dialects:
        return next((s[0] for s in _stretches(timeline) if _holds(s, dialects)), timeline.snapshots[0])
    # Not every XLA dump has the StableHLO that comes before this.
    return next((s for s in timeline if s.label == "before_optimizations"), timeline.snapshots[0])
