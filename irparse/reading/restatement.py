"""Restates a program for the fingerprint and the diff, with what the compilers know about order and references.

The graph lies below that knowledge, so `read_program` hands each program this function, as a reader hands it `locate`.
Every operation keeps its address.
"""

from functools import cache

from irparse.graph.piece import Effect, Piece
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.dialects import listed
from irparse.knowledge.dimensions import dimensions_of
from irparse.knowledge.equivalences import EQUIVALENCES, Equivalence
from irparse.knowledge.meanings import Meaning
from irparse.reading.dimensions import without_size_names

_NONE: frozenset[str] = frozenset()


@cache
def _equivalence(format: str) -> Equivalence:
    return next((row for row in EQUIVALENCES if row.format == format), Equivalence(format))


def restate(program: Program, with_size_names: bool) -> list[Piece]:
    """A piece for each of the program's: the same one, unless it has to be compared in another way."""
    rules = _equivalence(program.format)
    scheduled = rules.scheduled_parts(program) if rules.scheduled_parts else ()
    pieces = list(program.pieces)
    communicating: set[int] = set()
    order, recursive = program.callee_order
    for part in (*order, *recursive, 0):
        piece = pieces[part]
        callees = _NONE
        if communicating and piece.symbols:
            targets = ((symbol, program.resolve(symbol, part)) for symbol in piece.symbols)
            callees = frozenset(symbol for symbol, target in targets if target and target[0] in communicating)
        key = ("restated", part in scheduled, callees)
        known: tuple[Piece | None, bool] | None = piece.memo.get(key)
        if known is None:
            collectives = _collectives(program, part, callees)
            known = piece.memo[key] = (_restated(piece, rules, collectives, part in scheduled), bool(collectives))
        pieces[part] = known[0] or piece
        if known[1]:
            communicating.add(part)
    if with_size_names or dimensions_of(program.format) is None:
        return pieces
    return [without_size_names(piece, program.format) for piece in pieces]


def _collectives(program: Program, part: int, callees: frozenset[str]) -> set[int]:
    """The collectives of a function, and its calls of the `callees`, which hold some.

    Only the compilers' tables are asked: a fingerprint must not depend on the user's rules.
    """
    piece = program.pieces[part]
    found = {index for index, node in enumerate(piece.nodes if callees else ()) if not callees.isdisjoint(node.symbols)}
    entries = {name: listed(program.format, name) for name in set(piece.op_names)}
    asked = {name: e for name, e in entries.items() if e and (not isinstance(e, Meaning) or _is_collective(e))}
    effects = piece.effects if asked else []
    for index, node in enumerate(piece.nodes) if asked else ():
        entry = asked.get(node.form.name)
        # Rules for functions and loop nests can be slow. A function has no place, and a loop that writes keeps its own.
        if entry is None or node.form.function or (effects[index] is Effect.WRITE and index in piece.owned_blocks):
            continue
        if isinstance(entry, Meaning) or _is_collective(entry(Site(program, part, index))):
            found.add(index)
    return found


def _is_collective(meaning: Meaning) -> bool:
    return meaning.category == "collective" or "collective" in meaning.holds


def _restated(piece: Piece, rules: Equivalence, ordered: set[int], scheduled: bool) -> Piece | None:
    """Return the piece as it is compared, or None if it needs no change."""
    if scheduled:
        ordered = {index for index, name in enumerate(piece.op_names) if name not in rules.unscheduled}
    nodes = piece.nodes
    ways = {name: way for name in set(piece.op_names) if (way := rules.restatements.get(name.rpartition(".")[2]))}
    if ways:
        nodes = [ways[node.form.name](node) if node.form.name in ways else node for node in nodes]
    if not ordered and nodes == piece.nodes:
        return None
    return Piece(nodes, piece.blocks, [], piece.borrows, ordered=frozenset(ordered))
