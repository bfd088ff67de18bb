"""Structural hashes that ignore names, locations and the order of independent pure operations.

Baselines store the result, so a change to what is hashed needs a new version. Version 1 hashes a program as it was
read. In version 2 a schedule, the order of collectives and the target of an export count. Version 3 hashes
`Program.compared`, which also ignores the names of symbolic sizes.
"""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from itertools import chain

from irparse.graph.memo import once
from irparse.graph.piece import OUTSIDE, Effect, Piece, digest_of
from irparse.graph.program import Program

VERSION = 3
_RECURSION_ROUNDS = 3


_new_hash = blake2b(digest_size=16).copy


def _hash(data: bytes) -> bytes:
    # A copy is made in half the time that it takes to read the arguments.
    state = _new_hash()
    state.update(data)
    return state.digest()


def fingerprint(program: Program, version: int = VERSION) -> bytes:
    """The hash of the whole module."""
    return part_digests(program, version)[0]


def part_digests(program: Program, version: int = VERSION, *, only: Iterable[int] | None = None) -> list[bytes]:
    """The hash of each function with all it calls; at 0, of the whole module.

    With `only`, a hash may be left empty unless its function is among those or is named by an operation.
    """
    if version == 2:
        program = program.restated(with_size_names=True) or program
    elif version > 2:
        program = program.compared
    digests = once(program, _digests_of_named)
    if digests[0]:
        return digests
    for number in range(1, len(digests)) if only is None else only:
        digests[number] = digests[number] or _function_digest(program, number, digests)
    if only is None:
        hosted = {block: sorted(digests[n] for n in numbers) for block, numbers in program.hosted.items()}
        identities = {symbol: symbol_identity(program, symbol, 0, digests) for symbol in program.outer.symbols}
        digests[0] = _piece_digest(program.outer, identities, input_identities(program, 0), hosted)
    return digests


def _digests_of_named(program: Program) -> list[bytes]:
    digests = [b""] * len(program.pieces)
    named = set(chain.from_iterable(piece.symbols for piece in program.pieces))
    order, recursive = program.callee_order
    for number in order:
        if program.pieces[number].nodes[0].symbol in named:
            digests[number] = _function_digest(program, number, digests)
    for _ in range(_RECURSION_ROUNDS if recursive else 0):
        earlier = list(digests)
        for number in recursive:
            digests[number] = _function_digest(program, number, earlier)
    return digests


def symbol_identity(program: Program, symbol: str, user: int, digests: list[bytes]) -> bytes:
    """A function is known by its body, a global by its form, and what is not defined here by its name."""
    target = program.resolve(symbol, user)
    if target is None:
        return digest_of(symbol)
    return digests[target[0]] if target[0] else program.outer.nodes[target[1]].form.digest


def input_identities(program: Program, number: int) -> list[bytes]:
    """A name that a piece leaves undefined is known by the operation it borrows it from, else by itself."""
    piece = program.pieces[number]
    identities = []
    for argument in piece.blocks[OUTSIDE].arguments:
        lender = program.lent.get(argument.name) if piece.borrows else None
        identities.append(
            program.pieces[lender[0]].nodes[lender[1]].form.digest if lender else digest_of(argument.name)
        )
    return identities


def _function_digest(program: Program, number: int, digests: list[bytes]) -> bytes:
    piece = program.pieces[number]
    identities = [symbol_identity(program, symbol, number, digests) for symbol in piece.symbols]
    inputs = input_identities(program, number) if piece.blocks[OUTSIDE].arguments else []
    key = _hash(b",".join((*identities, *inputs))) if identities or inputs else b""
    digest: bytes | None = piece.memo.get(key)
    if digest is None:
        digest = piece.memo[key] = _piece_digest(piece, dict(zip(piece.symbols, identities, strict=True)), inputs, {})
    return digest


def _piece_digest(
    piece: Piece, symbols: Mapping[str, bytes], inputs: list[bytes], hosted: Mapping[int, list[bytes]]
) -> bytes:
    """Hash each node with all it depends on, then with all that depends on it.

    The second pass tells two equal constants from one that is used twice, and gives owners their bodies.
    """
    down, contexts = _hash_downwards(piece, symbols, inputs)
    nodes, blocks = piece.nodes, piece.blocks
    dependents: list[list[bytes]] = [[] for _ in nodes]
    whole: list[bytes] = []
    for index, block in enumerate(blocks):
        if index != OUTSIDE or index in hosted:
            signature = digest_of("\0".join(a.key for a in block.arguments)) if index != OUTSIDE else b""
            entry = _hash(b"".join((contexts[index], signature, *hosted.get(index, ()))))
            (dependents[block.owner] if block.owner >= 0 else whole).append(entry)
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        later = dependents[index]
        later.sort()
        state = _new_hash()
        state.update(down[index])
        for holder, _ in node.operands:
            if holder >= index:
                state.update(down[holder])
        state.update(b"".join(later))
        up = state.digest()
        for position, (holder, _) in enumerate(node.operands):
            if 0 <= holder < index:
                dependents[holder].append(b"%b%d;" % (up, position))
        owner = blocks[node.block].owner
        (dependents[owner] if owner >= 0 else whole).append(up)
    return _hash(b"".join(sorted(whole)))


def _hash_downwards(piece: Piece, symbols: Mapping[str, bytes], inputs: list[bytes]) -> tuple[list[bytes], list[bytes]]:
    nodes, blocks, owned = piece.nodes, piece.blocks, piece.owned_blocks
    contexts = [b""] * len(blocks)
    writes = [0] * len(blocks)
    down: list[bytes] = []
    for index, (node, effect) in enumerate(zip(nodes, piece.effects, strict=True)):
        parts = [node.form.digest, contexts[node.block]]
        for holder, slot in node.operands:
            if holder == ~OUTSIDE:
                parts.append(inputs[slot])
            elif holder < 0:
                parts.append(b"%b%d" % (contexts[~holder], slot))
            else:
                source = down[holder] if holder < index else nodes[holder].form.digest
                parts.append(b"%b%d" % (source, slot) if slot else source)
        if node.symbols:
            parts += [symbols[symbol] for symbol in node.symbols]
        if node.successors:
            parts += [contexts[block] for block in node.successors]
        if node.controls:
            parts += sorted(down[holder] for holder, _ in node.controls if 0 <= holder < index)
        if effect:
            writes[node.block] += effect is Effect.WRITE
            parts.append(b"after %d" % writes[node.block])
        digest = _hash(b",".join(parts))
        down.append(digest)
        for block in owned.get(index, ()):
            contexts[block] = _hash(b"%b%d.%d" % (digest, blocks[block].region, blocks[block].position))
    return down, contexts
