"""What readers produce: pieces of graph that hold no absolute position, so snapshots can share them.

A `Form` is shared by all operations that print alike, a `Piece` by all snapshots that print the same
function. Nothing here changes once its reader returns it. `Module` and `Op` are views of it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from irparse.graph.types import UNKNOWN, Type

Ref = tuple[int, int]
"""A value: `(node, k)` is that node's k-th result, `(~block, k)` that block's k-th argument."""

OUTSIDE = 0
"""The block that holds a piece's top-level nodes. Its arguments are the names the piece leaves undefined."""

MODULE = "core.module"
FUNCTION = "core.function"
OPAQUE = "core.opaque"

_MOST_SHARED_RESULTS = 1 << 16

ENTRY = "entry"
"""The attribute of the function in which a module starts, if its format marks one."""
ROOT = "root"
"""The attribute of the operation whose result a body returns, in a format that has no return."""


_first_results: list[Ref] = []


def first_results(count: int) -> list[Ref]:
    """The first result of each of at least `count` nodes. Pieces share these, which saves a fifth of their memory."""
    global _first_results
    found = _first_results
    if len(found) < count:
        found = found + [(index, 0) for index in range(len(found), count)]
        _first_results = found[:_MOST_SHARED_RESULTS]
    return found


class Effect(IntEnum):
    """How far an operation is tied to its place. One with regions also takes its body's effects."""

    NONE = 0  # may be reordered freely
    READ = 1  # may not cross a WRITE
    WRITE = 2  # keeps its order


class Access(NamedTuple):
    """What an operation does to buffers. Numbers are operand positions."""

    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    partial: bool = False
    """The write may leave old contents in place, as a store of one element does."""
    view_of: int | None = None
    """The first result aliases this operand."""
    view_offset: int | None = None
    """The operand that holds the view's offset in bytes; its definition has the attribute `value`."""
    gathers: bool = False
    """Memory edges of the operations inside also attach to this one, as for a fusion."""


@dataclass(slots=True, eq=False)
class Form:
    """All that an operation says, without names, operands, location and regions.

    Two operations are equal when their forms have one digest and their operands correspond. So whatever
    has meaning must be in `name`, `attrs`, `types` or `text`, and no noise may be.
    """

    name: str
    attrs: Mapping[str, str] = field(default_factory=dict)
    types: tuple[Type, ...] = ()
    """One for each result, `UNKNOWN` where it is not printed."""
    text: str = ""
    """The rest of the syntax, with a placeholder for each operand."""
    effect: Effect = Effect.NONE
    access: Access | None = None
    function: bool = False
    """The operation is a function of the module, if it has a body."""
    inline: bool = False
    """Printed inside another operation's statement, so it has no lines of its own."""
    type_key: str | None = None
    """Compared in place of the types' text, where that holds names of values."""
    _digest: bytes = b""

    @property
    def digest(self) -> bytes:
        """A hash of all that is compared."""
        if not self._digest:
            types = "\1".join(t.text for t in self.types) if self.type_key is None else self.type_key
            attrs = (f"{key}\1{value}" for key, value in sorted(self.attrs.items()))
            self._digest = digest_of("\0".join((self.name, self.text, types, *attrs)))
        return self._digest


def digest_of(text: str) -> bytes:
    """A hash that is the same in every process."""
    return blake2b(text.encode("utf-8", "replace"), digest_size=16).digest()


@dataclass(slots=True, eq=False)
class Node:
    """One operation of a piece. Lines count from the piece's first line, which is 0."""

    form: Form
    block: int
    line: int
    end: int
    operands: tuple[Ref, ...] = ()
    names: tuple[str, ...] = ()
    """Names of the results, without `%`. Unnamed results are left out."""
    loc: str = ""
    """The model's source location as printed; `Program.locate` reads it on demand."""
    symbols: tuple[str, ...] = ()
    """Functions and globals it refers to, without `@` or `%`."""
    symbol: str = ""
    """The symbol it defines. Names are noise: where one matters, as a declaration's does, put it in the form too."""
    successors: tuple[int, ...] = ()
    """Blocks it names: where a branch goes, or where a phi's values come from."""
    controls: tuple[Ref, ...] = ()
    """Values that it must come after but does not use."""


class Argument(NamedTuple):
    """An argument of a block."""

    name: str
    type: Type = UNKNOWN
    text: str | None = None
    """What is compared, in place of the type's text: the type with the argument's attributes, say."""

    @property
    def key(self) -> str:
        """What is compared."""
        return self.type.text if self.text is None else self.text


@dataclass(slots=True, eq=False)
class Block:
    """A block of a region. Its nodes point to it with `Node.block`."""

    owner: int
    """The node whose region this block is in; -1 for `OUTSIDE`."""
    region: int
    position: int
    """Its place in the region."""
    line: int
    label: str = ""
    arguments: list[Argument] = field(default_factory=list)


class Problem(NamedTuple):
    """Something that was not understood."""

    line: int
    column: int
    message: str


@dataclass(eq=False)
class Piece:
    """A function, or all that lies outside functions. An owner comes before the nodes in its regions."""

    nodes: list[Node]
    blocks: list[Block]
    problems: list[Problem]
    borrows: bool = False
    """Its undefined names may be results in another piece, as in Relay."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """Analyses keep their results here, and so run once for all snapshots that share the piece.

    Threads share it too: store a result only when it is complete.
    """
    ordered: frozenset[int] = frozenset()
    """Nodes that keep their order although their forms have no effect. Only `Program.compared` has any."""

    def parent(self, index: int) -> int:
        """The node whose region holds this one, or -1."""
        return self.blocks[self.nodes[index].block].owner

    def type_of(self, ref: Ref) -> Type:
        """The type of a value."""
        return type_at(self.nodes, self.blocks, ref)

    @cached_property
    def op_names(self) -> list[str]:
        """The name of each node."""
        return [node.form.name for node in self.nodes]

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The symbols its nodes refer to, each once."""
        return tuple({symbol: None for node in self.nodes for symbol in node.symbols})

    @cached_property
    def owned_blocks(self) -> dict[int, list[int]]:
        """The blocks of each node that has regions, in order."""
        owned: dict[int, list[int]] = {}
        for index, block in enumerate(self.blocks):
            owned.setdefault(block.owner, []).append(index)
        return owned

    @cached_property
    def members(self) -> list[list[int]]:
        """The nodes of each block, in order."""
        members: list[list[int]] = [[] for _ in self.blocks]
        for index, node in enumerate(self.nodes):
            members[node.block].append(index)
        return members

    @cached_property
    def ends(self) -> list[int]:
        """The index after the last node inside each node."""
        ends = list(range(1, len(self.nodes) + 1))
        for index in reversed(range(len(ends))):
            owner = self.blocks[self.nodes[index].block].owner
            if owner >= 0 and ends[index] > ends[owner]:
                ends[owner] = ends[index]
        return ends

    @cached_property
    def users(self) -> dict[Ref, list[int]]:
        """The nodes that use each value. A value that nothing uses is left out."""
        users: dict[Ref, list[int]] = {}
        for index, node in enumerate(self.nodes):
            for ref in node.operands:
                if ref not in users:
                    users[ref] = [index]
                elif users[ref][-1] != index:
                    users[ref].append(index)
        return users

    @cached_property
    def functions(self) -> list[int]:
        """The outermost function around each node, or -1."""
        functions: list[int] = []
        for index, node in enumerate(self.nodes):
            owner = self.blocks[node.block].owner
            outer = functions[owner] if owner >= 0 else -1
            functions.append(index if outer < 0 and node.form.function else outer)
        return functions

    @cached_property
    def effects(self) -> list[Effect]:
        """Each node's effect, its body's included. Defining a function or a symbol has none."""
        effects = [node.form.effect for node in self.nodes]
        for index in self.ordered:
            effects[index] = Effect.WRITE
        if not any(effects):
            return effects
        for index in range(len(effects) - 1, -1, -1):
            node = self.nodes[index]
            if node.symbol or node.form.function:
                effects[index] = Effect.NONE
            elif effects[index] and (owner := self.blocks[node.block].owner) >= 0:
                effects[owner] = max(effects[owner], effects[index])
        return effects


def type_at(nodes: list[Node], blocks: list[Block], ref: Ref) -> Type:
    """The type of a value, in a piece that may still be being built."""
    holder, slot = ref
    if holder < 0:
        return blocks[~holder].arguments[slot].type
    types = nodes[holder].form.types
    return types[slot] if slot < len(types) else UNKNOWN
