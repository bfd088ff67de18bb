"""Finds the transposes of a TIR function: the statements that store elements in another order than they load them."""

from collections.abc import Sequence
from itertools import pairwise

from irparse.compilers.tvm.tir.body import Body
from irparse.compilers.tvm.tir.contractions import contractions_of
from irparse.compilers.tvm.tir.indices import Indices, variables_of
from irparse.compilers.tvm.tir.terms import stored
from irparse.graph.memo import once
from irparse.graph.piece import Piece, Ref

_MOST_COPIES = 8
_Copy = tuple[int, int]
"""A store, and one of its loads."""


def transposes_of(piece: Piece) -> int:
    """How many there are. Use it through `once`."""
    body, contractions = once(piece, Body), once(piece, contractions_of)
    copies: dict[tuple[Ref, Ref, int], list[_Copy]] = {}
    for store in body.stores:
        if store not in contractions.accumulating and store not in contractions.statements:
            for position, load in enumerate(body.loads(stored(piece.nodes[store]))):
                copies.setdefault((body.accessed(store), body.accessed(load), position), []).append((store, load))
    if not copies:
        return 0
    indices = Indices(piece)
    computed = {body.accessed(store) for store in contractions.accumulating}
    found: set[tuple[Ref, Ref]] = set()
    through_tiles: set[Ref] = set()
    for (target, source, _), pairs in copies.items():
        scopes = body.scope(target), body.scope(source)
        if scopes == ("global", "global") and _may_hold(body, source, target):
            if _permutes(indices, pairs):
                found.add((target, source))
        elif scopes[0] == "global" and body.is_own(source) and (scopes[1] == "global" or source not in computed):
            # The last step of a transpose through a tile, or of a computation that keeps one tile at a time.
            if _swaps_strides(indices, pairs[0]):
                through_tiles.add(source)
        elif scopes == ("global", "global"):
            if _swaps_strides(indices, pairs[0]):
                found.add((target, source))  # with a broadcast
        elif scopes == ("shared", "global") and not computed and _swaps_strides(indices, pairs[0]):
            through_tiles.add(target)
    return len(found) + len(through_tiles)


def _may_hold(body: Body, source: Ref, target: Ref) -> bool:
    """Whether the source is at least as large as the target, as far as that is known."""
    given, needed = (next((view.size for view in body.views(storage)), None) for storage in (source, target))
    return given is None or needed is None or given >= needed


def _permutes(indices: Indices, pairs: Sequence[_Copy]) -> bool:
    written, read = (indices.of(access) for access in pairs[0])
    if all(indices.of(store) == indices.of(load) for store, load in pairs[:_MOST_COPIES]):
        return False
    if len(written) > 1 and len(set(written)) == len(read) and set(written) == set(read):
        return True
    if variables_of(written) != variables_of(read) or any(atom.indirect for index in read for atom, _ in index.terms):
        return False
    places: set[tuple[tuple[int, ...], tuple[int, ...]]] = set()
    for store, load in {*pairs[: _MOST_COPIES // 2], *pairs[:: -(-len(pairs) // _MOST_COPIES)]}:
        to, start = ([index.values for index in indices.of(access)] for access in (store, load))
        places.update((tuple(v[at] for v in to), tuple(v[at] for v in start)) for at in indices.running(load))
    order = [start for _, start in sorted(places)]
    # A broadcast reads an element twice, and a flip or a roll moves the first element.
    return len(set(order)) == len(order) > 1 and order[0] == min(order) and any(a > b for a, b in pairwise(order))


def _swaps_strides(indices: Indices, pair: _Copy) -> bool:
    """Whether of two variables, one is the slower in the store and the other in the load."""
    if any(factor < 0 for index in indices.of(pair[1]) for _, factor in index.terms):
        return False  # a flip
    to, start = (
        {
            atom: (-axis, abs(factor))
            for axis, index in enumerate(indices.of(access))
            for atom, factor in index.terms
            if any(atom.values) and atom.kind != "mul" and atom.variables
        }
        for access in pair
    )
    order = [start[atom] for atom in sorted(to, key=lambda atom: (to[atom], start.get(atom, ()))) if atom in start]
    return any(a > b for a, b in pairwise(order))
