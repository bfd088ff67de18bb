"""Leaves out of a contraction the products with the zeros that a schedule pads its tiles with.

Only blocks show this: their axes say which rows and columns of a staged operand are real.
"""

from irparse.compilers.tvm.tir.body import Body, once
from irparse.compilers.tvm.tir.contractions import UNCLEAR, contractions_of
from irparse.compilers.tvm.tir.indices import Atom, Indices, Sum
from irparse.compilers.tvm.tir.terms import arguments, stored
from irparse.graph.piece import Piece, Ref
from irparse.knowledge.meanings import product

_MOST_STEPS = 8


def useful_flops(piece: Piece) -> dict[int, int]:
    """For each statement that multiplies padded tiles, the FLOPs of all its runs on real elements."""
    if "tir.axis" not in piece.op_names or not piece.nodes[0].form.function:
        return {}
    body, indices, found = once(piece, Body), Indices(piece), {}
    writers: dict[Ref, list[int]] = {}
    for store in body.stores:
        writers.setdefault(body.accessed(store), []).append(store)
    for index, kind in once(piece, contractions_of).statements.items():
        if kind == UNCLEAR or piece.nodes[index].form.name != "tir.store":
            continue
        limits: dict[Atom, int] = {}
        for load in body.loads(stored(piece.nodes[index])):
            for axis, limit in _limits(body, indices, writers, load):
                limits[axis] = min(limit, limits.get(axis, limit), axis.values[1] + 1)
        total = product((2, _runs(body, index), *limits.values())) if limits else None
        if total is not None:
            found[index] = total // (product(axis.values[1] + 1 for axis in limits) or 1)
    return found


def _runs(body: Body, index: int) -> int | None:
    factors = [body.executions(index)]
    while (index := body.piece.parent(index)) >= 0 and len(factors) <= 256:
        factors.append(None if body.name((index, 0)) == "tir.while" else body.threads.runs.get(index, 1))
    return product(factors)


def _axis(index: Sum) -> Atom | None:
    atom, factor = next(iter(index.terms), (None, 0))
    is_plain = len(index.terms) == factor == 1 and not index.constant
    return atom if atom and is_plain and atom.kind in ("spatial", "reduce") else None


def _limits(body: Body, indices: Indices, writers: dict[Ref, list[int]], load: int) -> list[tuple[Atom, int]]:
    """Follow a load back through its copies to `T.if_then_else(i < 27, A[...], 0)`."""
    nodes = body.piece.nodes
    axes = [_axis(index) for index in indices.of(load)]
    for _ in range(_MOST_STEPS):
        stores = writers.get(body.accessed(load), ())
        values = stored(nodes[stores[0]]) if len(stores) == 1 and body.scope(body.accessed(load)) != "global" else ()
        if len(values) != 1 or values[0][0] < 0:
            break
        named = dict(zip(map(_axis, indices.of(stores[0])), axes, strict=False)) | {None: None}
        load = values[0][0]
        if nodes[load].form.name == "tir.if_then_else":
            bounds = _upper_bounds(body, indices, nodes[load].operands[:1])
            return [(axis, limit) for atom, limit in bounds if (axis := named.get(atom))]
        if nodes[load].form.name != "tir.load":
            break
        axes = [named.get(_axis(index)) for index in indices.of(load)]
    return []


def _upper_bounds(body: Body, indices: Indices, conditions: tuple[Ref, ...]) -> list[tuple[Atom | None, int]]:
    waiting, found = list(conditions), []
    for ref in waiting:
        name = body.name(ref)
        if name == "tir.and" and len(waiting) < 2 * _MOST_STEPS:
            waiting += body.piece.nodes[ref[0]].operands
        elif name == "tir.lt":
            node = body.piece.nodes[ref[0]]
            terms = arguments(node.form.text)
            if len(node.operands) == 1 and len(terms) == 2 and (limit := terms[1].number):
                found.append((_axis(indices.value(node.operands[0])), limit))
    return found
