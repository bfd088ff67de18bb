"""The drawing of a diff: its changes with their neighbours, and a frame for each fusion."""

from collections import Counter

from irparse.analysis.diff import Diff
from irparse.analysis.diff.neighbourhood import Neighbourhood
from irparse.graph.memo import once
from irparse.measures.facts import Facts
from irparse.report.places import place_of
from irparse.report.schema import Drawing, Vertex
from irparse.report.store import Store
from irparse.text import shorten
from irparse.views.op import Op

_DRAWN = 60


def drawing_of(diff: Diff, store: Store) -> Drawing:
    """A frame stands for its function with the parameters and the return, and for the call if there is just one."""
    around = Neighbourhood(diff, _DRAWN)
    holders = _fusions(diff, [vertex.new for vertex in around.vertices])
    filled = {holder for vertex, holder in zip(around.vertices, holders, strict=True) if vertex.change == "moved"}
    holders = [holder if holder in filled else None for holder in holders]
    calls = Counter(callee for vertex in around.vertices if vertex.new for callee in vertex.new.callees)
    groups = {holder: at for at, holder in enumerate(dict.fromkeys(filter(None, holders)))}
    vertices: dict[int, Vertex] = {}
    for at, (vertex, holder) in enumerate(zip(around.vertices, holders, strict=True)):
        op = vertex.op
        if holder and vertex.change == "added":
            sole_call = holder in op.callees and calls[holder] == 1
            if sole_call or op == holder or (op.category == "structure" and holder not in op.callees):
                continue
        group, side = groups[holder] if holder else None, int(vertex.new is not None)
        place = place_of(op, store)
        vertices[at] = Vertex(
            change=vertex.change, name=op.name, caption=_caption(op), group=group, side=side, place=place
        )
    numbers = {at: number for number, at in enumerate(vertices)}
    edges = []
    for source, target, kind, change in around.links():
        if source in vertices and target in vertices:
            # A value that now goes through a fusion's parameter or result still flows.
            ends = vertices[source], vertices[target]
            kept = any(end["group"] is not None for end in ends) and all(end["side"] for end in ends)
            edges.append(
                (numbers[source], numbers[target], kind, "unchanged" if kept and change == "removed" else change)
            )
    titles = [holder.symbol or ", ".join(holder.node.names) or holder.name for holder in groups]
    return Drawing(vertices=list(vertices.values()), edges=edges, groups=titles, leftOut=around.left_out)


def _fusions(diff: Diff, ops: list[Op | None]) -> list[Op | None]:
    """For each new operation, the fusion or function that operations went into, if it is in one or calls one."""
    added = set(diff.added)
    holders = set()
    for move in diff.moved:
        parent, function = move.new.parent, move.new.function
        if parent and parent.category == "fusion":
            holders.add(parent)
        elif function and (function in added or function.part in once(diff.new.facts, _fused_parts)):
            holders.add(function)
    near = ((op, op.parent, op.function, *op.callees) if op else () for op in ops)
    return [next((holder for holder in own if holder in holders), None) for own in near]


def _fused_parts(facts: Facts) -> set[int]:
    return {
        callee.part
        for part in range(len(facts.program.pieces))
        for index, callees in facts.calls(part).items()
        if facts.meanings(part)[index].category == "fusion"
        for callee in callees
    }


def _caption(op: Op) -> str:
    """What best tells it from others of its name: what it defines or calls, or else its type."""
    if op.symbol or op.node.symbols:
        return shorten(op.symbol or op.node.symbols[-1], 60)
    shaped = op.dtype and op.shape is not None
    return shorten(f"{op.dtype}[{','.join(map(str, op.shape or ()))}]" if shaped else op.type.text, 60)
