"""The loop nests of a diff, which the page shows side by side."""

from collections.abc import Sequence

from irparse.analysis.diff import Diff
from irparse.knowledge import loop_nests
from irparse.report.schema import Loop, Nest


def nests_of(diff: Diff) -> list[Nest]:
    """List the nests that differ. A block that replaces another stands beside it, as in the terminal."""
    nests = diff.loop_nests
    replaced = {(nest.function, nest.replaces.name) for nest in nests if nest.replaces}
    return [
        Nest(
            title=f"{nest.replaces.name} → {nest.block}" if nest.replaces else nest.block,
            function=nest.function,
            old=_loops(nest.replaces.loops if nest.replaces else nest.old),
            new=_loops(nest.new),
            details=list(nest.details),
        )
        for nest in nests
        if nest.new is not None or (nest.function, nest.block) not in replaced
    ]


def _loops(loops: Sequence[loop_nests.Loop] | None) -> list[Loop] | None:
    if loops is None:
        return None
    return [
        Loop(
            loop.axis or "-",
            "?" if loop.extent is None else str(loop.extent),
            "" if loop.kind == loop_nests.SERIAL else loop.kind,
        )
        for loop in loops
    ]
