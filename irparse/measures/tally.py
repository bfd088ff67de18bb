"""The counts and sizes that one piece gives by itself."""

from collections import Counter
from dataclasses import dataclass, field

from irparse.graph.conventions import LANES
from irparse.graph.piece import Form, Piece
from irparse.graph.site import Site
from irparse.knowledge.meanings import CONTRACTIONS, Meaning, Role
from irparse.measures.facts import Facts
from irparse.measures.work import count

DTYPE_PREFIX = "ops_"
"""`ops_f32` counts the operations whose result is of that dtype."""

_ARRAYS = ("tensor", "buffer")
_OF_THE_MODEL = CONTRACTIONS | {"transpose", "collective"}


@dataclass(eq=False)
class Tally:
    sums: Counter[str] = field(default_factory=Counter)
    """By category or metric."""
    per_call: Counter[str] = field(default_factory=Counter)
    """Work on whole arrays by category, which in a kernel function counts for each call of it."""
    largest_value_bytes: int = 0
    causes: dict[str, list[int]] = field(default_factory=dict)
    """For each metric that is unknown, the nodes that make it so."""

    def blame(self, metric: str, index: int) -> None:
        self.causes.setdefault(metric, []).append(index)


def tally_of(facts: Facts, part: int) -> Tally:
    piece, meanings = facts.program.pieces[part], facts.meanings(part)
    tally = Tally()
    alike: dict[tuple[Form, Meaning], list[int]] = {}
    for index, key in enumerate(zip([node.form for node in piece.nodes], meanings, strict=True)):
        alike.setdefault(key, []).append(index)
    for (form, meaning), indices in alike.items():
        _count(tally, form, meaning, indices)
        for metric, size in (("constant_bytes", meaning.constant_bytes), ("allocated_bytes", meaning.allocated_bytes)):
            for index in indices if size != 0 else ():
                found = count(size, Site(facts.program, part, index))
                tally.sums[metric] += found or 0
                if found is None:
                    tally.blame(metric, index)
    for block in piece.blocks:
        for type in (argument.type for argument in block.arguments if argument.type.kind in _ARRAYS):
            tally.largest_value_bytes = max(tally.largest_value_bytes, type.bytes or 0)
            if type.bytes is None:
                tally.blame("largest_value_bytes", max(block.owner, 0))
    if (branch := _branch_on_a_cycle(piece)) is not None:
        tally.blame("loops", branch)
        tally.blame("loop_depth", branch)
    return tally


def _count(tally: Tally, form: Form, meaning: Meaning, indices: list[int]) -> None:
    category, times = meaning.category, len(indices)
    on_arrays = meaning.role is Role.KERNEL or category in _OF_THE_MODEL
    (tally.per_call if on_arrays else tally.sums)[category] += times
    for held in meaning.holds:
        tally.per_call[held] += times
    if category != "structure" and form.types and form.types[0].dtype:
        tally.sums[DTYPE_PREFIX + form.types[0].dtype] += times
    if meaning.vector or LANES in form.attrs or any(type.kind == "vector" for type in form.types):
        tally.sums["vector_ops"] += times
    sizes = [leaf.bytes for type in form.types for leaf in type.elements or (type,) if leaf.kind in _ARRAYS]
    tally.largest_value_bytes = max([tally.largest_value_bytes, *filter(None, sizes)])
    untyped = category in _OF_THE_MODEL - {"collective"} and any(not type.text for type in form.types)
    for metric in (*meaning.hides, *("largest_value_bytes",) * (untyped or None in sizes)):
        tally.causes.setdefault(metric, []).extend(indices)


def _branch_on_a_cycle(piece: Piece) -> int | None:
    """A branch that shows that the piece has loops made of branches."""
    if len(piece.blocks) < 3 or not any(node.successors for node in piece.nodes):
        return None
    targets = [set(piece.nodes[members[-1]].successors) if members else set() for members in piece.members]
    entering = Counter(target for found in targets for target in found)
    free = [block for block in range(len(targets)) if not entering[block]]
    for block in free:
        entering.subtract(targets[block])
        free += (target for target in targets[block] if not entering[target])
    stuck = sorted(set(range(len(targets))) - set(free))
    return next((piece.members[b][-1] for b in stuck if any(target <= b for target in targets[b])), None)
