"""One IR text as placed pieces. Snapshots that print the same text share a `Program`."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from irparse.graph.conventions import ENDS_MODULE
from irparse.graph.location import Provenance
from irparse.graph.piece import Piece, Problem


class Placement(NamedTuple):
    """Where a function's piece stands in the outer piece."""

    piece: Piece
    line: int
    """The 0-based line of the text at which the piece starts."""
    block: int
    position: int
    """How many nodes of the outer piece come before it."""


class Part(NamedTuple):
    """A placed piece and the ids its nodes have in the module. Part 0 is the outer piece."""

    piece: Piece
    line: int
    block: int
    ids: Sequence[int]


Address = tuple[int, int]
"""A part, and a node in it."""


def _no_location(_: str) -> Provenance | None:
    return None


@dataclass(eq=False)
class Program:
    """The outer piece, and the functions placed in it."""

    format: str
    text: str
    outer: Piece
    placements: list[Placement] = field(default_factory=list)
    locate: Callable[[str], Provenance | None] = _no_location
    """Reads a `Node.loc`."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """Analyses keep their results here. Threads share it: store a result only when it is complete."""
    restate: Callable[["Program", bool], list[Piece]] | None = None
    """Gives the pieces of `compared`. The flag says whether the names of symbolic sizes count."""

    @property
    def compared(self) -> "Program":
        """The program as the fingerprint and the diff see it. Every operation has the address that it has here."""
        return self._compared or self

    @cached_property
    def _compared(self) -> "Program | None":
        return self.restated(with_size_names=False)

    def restated(self, *, with_size_names: bool) -> "Program | None":
        """Return None if the program is compared as it is."""
        if self.restate is None or (pieces := self.restate(self, with_size_names)) == self.pieces:
            return None
        restated = self.with_pieces(pieces)
        restated.restate = None
        restated._definitions = self._definitions  # noqa: SLF001
        return restated

    def with_pieces(self, pieces: list[Piece]) -> "Program":
        """Return the program with another piece for each part."""
        placed = zip(self.placements, pieces[1:], strict=True)
        placements = [old if old.piece is piece else old._replace(piece=piece) for old, piece in placed]
        return Program(self.format, self.text, pieces[0], placements, self.locate, restate=self.restate)

    @cached_property
    def pieces(self) -> list[Piece]:
        """The piece of each part."""
        return [self.outer, *(placement.piece for placement in self.placements)]

    @cached_property
    def size(self) -> int:
        """The number of operations."""
        return sum(len(piece.nodes) for piece in self.pieces)

    @cached_property
    def op_counts(self) -> Counter[str]:
        """How often each operation occurs."""
        return Counter(chain.from_iterable([piece.op_names for piece in self.pieces]))

    @cached_property
    def parts(self) -> list[Part]:
        """The outer piece, then each function."""
        outer_ids: list[int] = []
        parts = [Part(self.outer, 0, -1, outer_ids)]
        next_id = 0
        for piece, line, block, position in self.placements:
            if waiting := position - len(outer_ids):
                outer_ids.extend(range(next_id, next_id + waiting))
                next_id += waiting
            parts.append(Part(piece, line, block, range(next_id, next_id + len(piece.nodes))))
            next_id += len(piece.nodes)
        outer_ids.extend(range(next_id, next_id + len(self.outer.nodes) - len(outer_ids)))
        return parts

    def runs(self) -> Iterator[tuple[int, range]]:
        """Each part with a stretch of its nodes, in the order of the text."""
        done = 0
        for number, placement in enumerate(self.placements, 1):
            if placement.position > done:
                yield 0, range(done, placement.position)
                done = placement.position
            yield number, range(len(placement.piece.nodes))
        yield 0, range(done, len(self.outer.nodes))

    def address(self, op_id: int) -> Address:
        """The operation with an id."""
        number = bisect_right(self._first_ids, op_id)
        if number and op_id - self._first_ids[number - 1] < len(self.parts[number].ids):
            return number, op_id - self._first_ids[number - 1]
        return 0, bisect_right(self.parts[0].ids, op_id) - 1

    @cached_property
    def _first_ids(self) -> list[int]:
        return [part.ids[0] for part in self.parts[1:]]

    def parent(self, number: int, index: int) -> Address | None:
        """The operation whose region holds this one."""
        part = self.parts[number]
        owner = part.piece.parent(index)
        if owner < 0 and number:
            number, owner = 0, self.outer.blocks[part.block].owner
        return (number, owner) if owner >= 0 else None

    @cached_property
    def hosted(self) -> dict[int, list[int]]:
        """The parts that are placed in each block of the outer piece."""
        hosted: dict[int, list[int]] = {}
        for number, placement in enumerate(self.placements, 1):
            hosted.setdefault(placement.block, []).append(number)
        return hosted

    @cached_property
    def _definitions(self) -> tuple[dict[str, Address], dict[tuple[str, int], Address]]:
        """The first definition of each symbol. If any has several, also the first in each block."""
        found = [(each.piece.nodes[0].symbol, each.block, (part, 0)) for part, each in enumerate(self.placements, 1)]
        found += (
            (node.symbol, node.block, (0, index))
            for index, node in enumerate(self.outer.nodes)
            # The top module's name is in no symbol table, and may equal a function's.
            if not (node.block == 0 and node.form.name.endswith(ENDS_MODULE))
        )
        found = [each for each in reversed(found) if each[0]]
        first = {symbol: address for symbol, _, address in found}
        return first, {(symbol, block): at for symbol, block, at in found} if len(first) < len(found) else {}

    def resolve(self, symbol: str, number: int) -> Address | None:
        """The definition of a symbol that part `number` uses: its neighbour if any, else a function first."""
        first, by_block = self._definitions
        near = by_block.get((symbol, self.placements[number - 1].block)) if by_block and number else None
        return near or first.get(symbol)

    @cached_property
    def lent(self) -> dict[str, tuple[int, int, int]]:
        """Part, node and slot of the first result with each name, for pieces that borrow."""
        lent: dict[str, tuple[int, int, int]] = {}
        for number, piece in enumerate(self.pieces):
            for index, node in enumerate(piece.nodes):
                for slot, name in enumerate(node.names):
                    lent.setdefault(name, (number, index, slot))
        return lent

    @cached_property
    def callee_order(self) -> tuple[list[int], list[int]]:
        """Function parts with callees first, and apart from them those that reach a cycle."""
        waiting: dict[int, int] = {}
        callers: dict[int, list[int]] = {}
        for number, placement in enumerate(self.placements, 1):
            targets = (self.resolve(symbol, number) for symbol in placement.piece.symbols)
            callees = {target[0] for target in targets if target and target[0]}
            waiting[number] = len(callees)
            for callee in callees:
                callers.setdefault(callee, []).append(number)
        order = [number for number, count in waiting.items() if not count]
        for number in order:
            for caller in callers.get(number, ()):
                waiting[caller] -= 1
                if not waiting[caller]:
                    order.append(caller)
        return order, [number for number, count in waiting.items() if count]

    @cached_property
    def problems(self) -> list[Problem]:
        """What was not understood. Lines count from the start of the text, which is 0."""
        found = list(self.outer.problems)
        for placement in self.placements:
            if placement.piece.problems:
                found += (p._replace(line=p.line + placement.line) for p in placement.piece.problems)
        return sorted(found)

    @cached_property
    def lines(self) -> list[str]:
        """The lines of the text."""
        return self.text.split("\n")
