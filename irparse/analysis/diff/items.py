"""The operations that take part in matching, linked to each other. Functions that are equal stay out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from types import MappingProxyType

from irparse.graph.fingerprint import input_identities, part_digests, symbol_identity
from irparse.graph.piece import OUTSIDE, ROOT, Block, Effect, Form, Node, digest_of
from irparse.graph.program import Address, Program
from irparse.reading.driver import memoized

_NONE: Mapping[int, Mapping[int, int]] = MappingProxyType({})


class Scope:
    """A block of one side."""

    __slots__ = ("block", "items", "owner", "partner", "slots")

    def __init__(self, block: Block, owner: "Item | None") -> None:
        self.block = block
        self.owner = owner
        self.items: list[Item] = []
        self.partner: Scope | None = None
        self.slots: dict[int, int] | None = None
        """The place of each argument in the partner, where they do not simply keep their places."""


Source = tuple["Item | Scope | bytes", int]
"""Where an operand comes from: an operation, a block's arguments, or outside the function."""


class Item:
    """An operation of one side."""

    __slots__ = (
        "address", "callees", "controls", "down", "effect", "function", "key", "node", "operands", "partner", "pinned",
        "scope", "scopes", "stand_in", "successors", "symbols", "users", "whole",
    )  # fmt: skip

    def __init__(self, address: Address, node: Node, scope: Scope, effect: Effect) -> None:
        self.address = address
        self.node = node
        self.scope = scope
        self.effect = effect
        self.key = _key(node.form)
        """Equal for operations that may be the same one, unchanged."""
        self.down = 0
        """A hash of it and all it is computed from."""
        self.whole = 0
        """`down` with its body."""
        self.function: Item | None = None
        self.operands: list[Source] = []
        self.users: list[tuple[Item, int]] = []
        self.scopes: tuple[Scope, ...] = ()
        self.successors: tuple[Scope, ...] = ()
        self.controls: tuple[Item, ...] = ()
        self.symbols: tuple[bytes, ...] = ()
        self.callees: tuple[Item | None, ...] = ()
        self.partner: Item | None = None
        self.pinned = False
        """Its partner is certain, since operations that are left out of the matching are tied to both."""
        self.stand_in: Item | None = None
        """An operation of another kind that has this one's place on the other side."""

    @property
    def parent(self) -> "Item | None":
        """The operation whose region holds it."""
        return self.scope.owner

    def release(self) -> None:
        """Drop its links, so that the graph is freed without the garbage collector."""
        self.partner = self.stand_in = self.function = self.scope.owner = self.scope.partner = None
        self.scopes = self.callees = self.successors = self.controls = ()
        self.operands.clear()
        self.users.clear()
        self.scope.items.clear()


def _key(form: Form) -> bytes:
    # An operation can become a root just by moving into a new function, so that does not make it another one.
    return _key_of_root(form) if ROOT in form.attrs else form.digest


@memoized
def _key_of_root(form: Form) -> bytes:
    attrs = {key: value for key, value in form.attrs.items() if key != ROOT}
    return Form(form.name, attrs, form.types, form.text, type_key=form.type_key).digest


class Side:
    """The outer piece of a program, and those of its functions that have no equal on the other side."""

    def __init__(self, program: Program, parts: list[int], left_out: Mapping[int, Mapping[int, int]] = _NONE) -> None:
        """`left_out` gives a number, the same on both sides, to the nodes of each part that need no matching."""
        self.program = program = program.compared
        self.digests = part_digests(program, only=())
        self.items: list[Item] = []
        self.at: dict[int, dict[int, Item]] = {}
        self.scopes = self._add_part(0, None, {})
        for number in parts:
            self._add_part(number, self.scopes[program.placements[number - 1].block], left_out.get(number, {}))
        for item in self.items:
            if item.node.symbols:
                targets = (program.resolve(symbol, item.address[0]) for symbol in item.node.symbols)
                item.callees = tuple(self.at[t[0]].get(t[1]) if t and t[0] in self.at else None for t in targets)

    def _add_part(self, number: int, host: Scope | None, left_out: Mapping[int, int]) -> list[Scope]:
        piece = self.program.pieces[number]
        scopes = [Scope(block, None) for block in piece.blocks]
        scopes[OUTSIDE] = host or scopes[OUTSIDE]
        effects = piece.effects
        items = {
            index: Item((number, index), node, scopes[node.block], effects[index])
            for index, node in enumerate(piece.nodes)
            if index not in left_out
        }
        for owner, blocks in piece.owned_blocks.items():
            if owner >= 0:
                items[owner].scopes = tuple(scopes[block] for block in blocks)
                for block in blocks:
                    scopes[block].owner = items[owner]
        identities = {s: symbol_identity(self.program, s, number, self.digests) for s in piece.symbols}
        inputs = input_identities(self.program, number)
        for item in items.values():
            node, owner_item = item.node, item.scope.owner
            item.scope.items.append(item)
            item.function = (owner_item.function if owner_item else None) or (item if node.form.function else None)
            hashes: list[object] = [item.key]
            for position, (holder, slot) in enumerate(node.operands):
                if source := items.get(holder):
                    source.users.append((item, position))
                    item.operands.append((source, slot))
                    hashes.append(source.down + slot)
                elif holder >= 0:
                    item.operands.append((b"%d" % left_out[holder], slot))
                    hashes.append((left_out[holder], slot))
                elif holder == ~OUTSIDE:
                    item.operands.append((inputs[slot], 0))
                    hashes.append(inputs[slot])
                else:
                    scope = scopes[~holder]
                    item.operands.append((scope, slot))
                    # The function's own hash is left out, or a new attribute on it would change every hash inside.
                    seed = scope.owner.down if scope.owner and scope.owner is not item.function else 0
                    hashes.append((seed, scope.block.position, slot))
            if node.symbols:
                item.symbols = tuple(identities[symbol] for symbol in node.symbols)
                hashes.append(item.symbols)
            if node.successors:
                item.successors = tuple(scopes[block] for block in node.successors)
            if node.controls:
                item.controls = tuple(items[holder] for holder, _ in node.controls if holder >= 0)
            item.down = item.whole = hash(tuple(hashes))
        for item in reversed(items.values()):
            if item.scopes:
                item.whole = hash((item.down, *sorted(i.whole for scope in item.scopes for i in scope.items)))
        self.at[number] = items
        self.items += items.values()
        return scopes


def unequal_parts(old: Program, new: Program) -> tuple[list[int], list[int], dict[int, int]]:
    """The functions of each side that need matching, and the pairs that do not, from new to old."""
    classes: defaultdict[tuple[bytes | int, bytes], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    sizes = Counter([len(piece.nodes) for piece in (*old.pieces[1:], *new.pieces[1:])])
    for side, program in enumerate((old, new)):
        # A function that is the only one of its size has no equal, and needs no hash.
        alike = (number for number, piece in enumerate(program.pieces) if number and sizes[len(piece.nodes)] > 1)
        digests, hosts = part_digests(program, only=alike), _host_keys(program)
        for number, (piece, _, block, _) in enumerate(program.placements, 1):
            classes[digests[number] or len(piece.nodes), hosts[block]][side].append(number)
    left_old: list[int] = []
    left_new: list[int] = []
    equal: dict[int, int] = {}
    for olds, news in classes.values():
        if len(olds) == len(news):
            equal.update(zip(news, olds, strict=True))
            continue
        # One side has more copies of this function. Those of one name are paired here, the rest by their callers.
        by_name = {new.pieces[number].nodes[0].symbol: number for number in news}
        for number in olds:
            twin = by_name.pop(old.pieces[number].nodes[0].symbol, None)
            if twin is None:
                left_old.append(number)
            else:
                equal[twin] = number
        left_new += (number for number in news if number not in equal)
    return sorted(left_old), sorted(left_new), equal


def _host_keys(program: Program) -> list[bytes]:
    """Name the operations around each block of the outer piece."""
    outer = program.outer
    keys = [b""]
    for block in outer.blocks[1:]:
        owner = outer.nodes[block.owner]
        keys.append(digest_of(f"{keys[owner.block].hex()}/{owner.form.name}"))
    return keys
