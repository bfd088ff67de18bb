"""The part of a graph that a diff touches, with its neighbours, and with both sides in one drawing."""

from collections.abc import Iterator
from typing import NamedTuple

from irparse.analysis.diff.result import Diff
from irparse.graph.memory_edges import memory_edges
from irparse.views.op import Op


class Vertex(NamedTuple):
    """An operation, on one side of the diff or on both."""

    change: str
    """added, removed, changed, moved, or unchanged."""
    old: Op | None
    new: Op | None
    detail: str = ""

    @property
    def op(self) -> Op:
        """The new operation, or else the old one."""
        op = self.new or self.old
        assert op is not None
        return op


class Link(NamedTuple):
    """An edge between two vertices, by their places in `Neighbourhood.vertices`."""

    source: int
    target: int
    kind: str
    change: str


class Neighbourhood:
    """The changes and the operations around them."""

    def __init__(self, diff: Diff) -> None:
        self.vertices: list[Vertex] = []
        self._diff = diff
        self._at: dict[Op, int] = {}
        self._successor = {old: new for new, old in diff.origins.items()}
        self._writers: dict[tuple[int, int], dict[int, list[int]]] = {}
        touched = [Vertex(*entry) for entry in diff.entries()]
        for vertex in touched:
            self._add(vertex)
        for vertex in touched:
            for side in filter(None, (vertex.new, vertex.old)):
                around = (*(op for op, _ in self._sources(side)), *side.users)
                for neighbour in around:
                    if neighbour not in self._at:
                        self._add(self._unchanged(neighbour))

    def _add(self, vertex: Vertex) -> None:
        for side in filter(None, (vertex.old, vertex.new)):
            self._at[side] = len(self.vertices)
        self.vertices.append(vertex)

    def _unchanged(self, op: Op) -> Vertex:
        diff, address = self._diff, (op.part, op.index)
        if op.module is diff.new:
            earlier = diff.origins.get(address)
            return Vertex("unchanged" if earlier else "added", Op(diff.old, *earlier) if earlier else None, op)
        later = self._successor.get(address)
        return Vertex("unchanged" if later else "removed", op, Op(diff.new, *later) if later else None)

    def _sources(self, op: Op) -> Iterator[tuple[Op, str]]:
        yield from ((source, "data") for source in op.inputs)
        key = (id(op.module), op.part)
        if op.node.form.access:
            if key not in self._writers:
                self._writers[key] = {}
                for writer, reader in memory_edges(op.module.program, op.part):
                    self._writers[key].setdefault(reader, []).append(writer)
            yield from ((Op(op.module, op.part, w), "memory") for w in self._writers[key].get(op.index, ()))

    def links(self) -> list[Link]:
        """The edges of both sides, each marked as added, removed or unchanged."""
        sides: list[dict[tuple[int, int, str], None]] = [{}, {}]
        for target, vertex in enumerate(self.vertices):
            for found, op in zip(sides, (vertex.old, vertex.new), strict=True):
                sources = list(self._sources(op)) if op else []
                if op and op.parent and not any(source in self._at for source, _ in sources):
                    sources.append((op.parent, "contains"))
                found.update({(self._at[source], target, kind): None for source, kind in sources if source in self._at})
        old, new = sides
        return [
            Link(*edge, "removed" if edge not in new else "unchanged" if edge in old else "added") for edge in old | new
        ]
