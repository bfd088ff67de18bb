"""Leaves out of a contraction the products that only fill up the tiles of a schedule.

A ragged tile is either guarded, or padded with zeros. The zeros show only while blocks have their axes, which say
which rows and columns of a staged operand are real.
"""

from itertools import accumulate
from operator import mul

from irparse.compilers.tvm.tir.body import Body
from irparse.compilers.tvm.tir.contractions import UNCLEAR, contractions_of
from irparse.compilers.tvm.tir.indices import VARIABLES, Atom, Indices, Sum
from irparse.compilers.tvm.tir.terms import arguments, stored
from irparse.graph.memo import once
from irparse.graph.piece import Piece, Ref
from irparse.knowledge.loop_nests import Padding
from irparse.knowledge.meanings import product

_MOST_STEPS = 8


def padding(piece: Piece) -> Padding | None:
    """How the FLOPs of a function's contractions divide into real products and padding. None if it shows none."""
    useful = once(piece, useful_flops)
    if not useful:
        return None
    body, statements = once(piece, Body), once(piece, contractions_of).statements
    flops = {index: _all_flops(body, index) or 0 for index, kind in statements.items() if kind != UNCLEAR}
    padded = sum(flops[index] - real for index, real in useful.items())
    return Padding(sum(flops.values()) - padded, padded) if padded else None


def _all_flops(body: Body, statement: int) -> int | None:
    return product((body.multiply_add_flops(statement), _runs(body, statement)))


def useful_flops(piece: Piece) -> dict[int, int]:
    """For each statement that multiplies ragged tiles, the FLOPs of all its runs on real elements."""
    statements = once(piece, contractions_of).statements
    if not statements or not piece.nodes[0].form.function:
        return {}
    body, indices, found = once(piece, Body), Indices(piece), {}
    writers: dict[Ref, list[int]] = {}
    if "tir.axis" in piece.op_names:
        for store in body.stores:
            writers.setdefault(body.accessed(store), []).append(store)
    for index, kind in statements.items():
        node = piece.nodes[index]
        if kind == UNCLEAR or node.form.name != "tir.store":
            continue
        bounds = _upper_bounds(body, indices, indices.guards(index))
        bounds += (
            bound for load in body.loads(stored(node)) if writers for bound in _limits(body, indices, writers, load)
        )
        real, padded = _share(bounds)
        if real < padded and (total := _all_flops(body, index)) is not None:
            found[index] = total * real // padded
    return found


def _share(bounds: list[tuple[Sum, int]]) -> tuple[int, int]:
    """How many iterations keep within some bounds, out of how many. Only those on whole split loops are counted."""
    tightest: dict[frozenset[tuple[Atom, int]], int] = {}
    for index, limit in bounds:
        tightest[index.terms] = min(limit - index.constant, tightest.get(index.terms, limit - index.constant))
    real = padded = 1
    seen: set[Atom] = set()
    for terms, limit in tightest.items():
        digits = sorted((factor, atom.values[1] + 1) for atom, factor in terms if atom.variables and atom.values[1])
        extents = list(accumulate((extent for _, extent in digits), mul, initial=1))
        is_split = [factor for factor, _ in digits] == extents[:-1]
        if is_split and all(atom.kind in VARIABLES and atom not in seen for atom, _ in terms):
            seen.update(atom for atom, _ in terms)
            real, padded = real * min(max(limit, 0), extents[-1]), padded * extents[-1]
    return real, padded


def _runs(body: Body, index: int) -> int | None:
    factors: list[int | None] = []
    while (index := body.piece.parent(index)) >= 0 and len(factors) <= 256:
        factors.append(None if body.name((index, 0)) == "tir.while" else body.threads.runs.get(index, 1))
    return product(factors)


def _axis(index: Sum) -> Atom | None:
    atom, factor = next(iter(index.terms), (None, 0))
    is_plain = len(index.terms) == factor == 1 and not index.constant
    return atom if atom and is_plain and atom.kind in ("spatial", "reduce") else None


def _limits(body: Body, indices: Indices, writers: dict[Ref, list[int]], load: int) -> list[tuple[Sum, int]]:
    """Follow a load back through its copies to `T.if_then_else(i < 27, A[...], 0)`."""
    nodes = body.piece.nodes
    axes = [_axis(index) for index in indices.of(load)]
    for _ in range(_MOST_STEPS):
        stores = writers.get(body.accessed(load), [])
        values = stored(nodes[stores[0]]) if len(stores) == 1 and body.scope(body.accessed(load)) != "global" else ()
        if len(values) != 1 or values[0][0] < 0:
            break
        named = dict(zip(map(_axis, indices.of(stores[0])), axes, strict=False)) | {None: None}
        load = values[0][0]
        if nodes[load].form.name == "tir.if_then_else":
            bounds = _upper_bounds(body, indices, nodes[load].operands[:1])
            return [
                (Sum(frozenset({(axis, 1)})), limit) for index, limit in bounds if (axis := named.get(_axis(index)))
            ]
        if nodes[load].form.name != "tir.load":
            break
        axes = [named.get(_axis(index)) for index in indices.of(load)]
    return []


def _upper_bounds(body: Body, indices: Indices, conditions: tuple[Ref, ...]) -> list[tuple[Sum, int]]:
    waiting, found = list(conditions), []
    for ref in waiting:
        name = body.name(ref)
        if name in ("tir.and", "tir.likely") and len(waiting) < 4 * _MOST_STEPS:
            waiting += body.piece.nodes[ref[0]].operands
        elif name == "tir.lt":
            node = body.piece.nodes[ref[0]]
            terms = arguments(node.form.text)
            if len(node.operands) == 1 and len(terms) == 2 and (limit := terms[1].number):
                found.append((indices.value(node.operands[0]), limit))
    return found
