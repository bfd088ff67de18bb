"""Cuts MLIR text into functions, so that only those not seen before are scanned."""

import re
from dataclasses import replace
from typing import NamedTuple

from irparse.compilers.mlir.text.aliases import Aliases, aliases_in
from irparse.compilers.mlir.text.scanner import Scanner
from irparse.errors import LimitError
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import Block, Node, Piece, Problem, digest_of
from irparse.graph.program import Placement, Program
from irparse.reading.driver import Functions
from irparse.reading.syntax import STRING

_HEADER_LINE = r'( *+)(?:func[ .]|\w++\.(?:func|initializer) |"\w++\.func"\()[^\n]*+(?<=\{)'
_ONLY_ALIASES = re.compile(r"\s*+[#!]").match
_FIRST_HEADER = re.compile(_HEADER_LINE).match
_HEADER = re.compile(rf"\n{_HEADER_LINE}").search

# XLA printed lmhlo with MLIR's "pretty" locations, which have no `loc(...)` around them.
_BARE = rf'{STRING}(?:\([^()\n]*+\))?|\[(?>{STRING}|[^\[\]"\n]++|\[[^\[\]\n]*+\])*+\]|[^\s:,()\[\]"]++:\d++:\d++'
_UNKNOWN_AT_END = re.compile(r"^ *+%[^\n/]* \[unknown\]$", re.M).search
_BARE_AT_END = re.compile(rf" ({_BARE})$", re.M)
_BARE_AFTER_ARGUMENT = re.compile(
    rf"(%[\w$.\-]++: [\w.!]++(?:<(?>[^<>\n]++|<[^<>\n]*+>)*+>)?(?: \{{[^{{}}\n]*+\}})?) ({_BARE})(?=[,)])"
)


class _Function(NamedTuple):
    piece: Piece
    lines: int
    aliases: tuple[str, ...]
    meanings: tuple[str | None, ...]
    """What the aliases stood for. The piece is valid only in a module where they stand for the same."""


class _Frame(NamedTuple):
    """What lies around the functions, read as if each function had one line."""

    piece: Piece
    places: list[Placement]
    aliases: Aliases
    lines: int


_functions: Functions[_Function] = Functions()
_frames: Functions[_Frame] = Functions()
_ANY_FUNCTION = PieceBuilder().finish()


def read(original: str) -> Program:
    text, marker, resources = _with_standard_locations(original).partition("\n{-#")
    program = _read_in_parts(text) or _read_in_one(text)
    if not program.size and _ONLY_ALIASES(text):
        program.outer.problems.append(
            Problem(text.rstrip().count("\n"), 0, "no operation follows the aliases: the dump is cut off")
        )
    if marker:
        _attach_resources(program, resources, text.count("\n") + 1)
    return program


def _read_in_one(text: str) -> Program:
    aliases = Aliases()
    scanner = Scanner(aliases)
    scanner.feed(text, 0)
    scanner.finish(text.rstrip().count("\n"))
    return Program("mlir", text, scanner.outer.finish(), scanner.outer.placements, aliases.locate)


def _read_in_parts(text: str) -> Program | None:
    """Read function by function. Return None if the cuts, which go by indentation, miss whole functions."""
    gaps, functions = _cut(text)
    frame = _frames.read(gaps, lambda: _read_frame(gaps)) if functions else None
    if frame is None:
        return None
    placements = []
    # Where each line of the frame is in the text, whose functions have `growth` lines beyond one each so far.
    moved: list[int] = []
    growth = 0
    for place, function in zip(frame.places, functions, strict=True):
        try:
            found = _read_function(function, frame.aliases)
        except LimitError as error:
            raise LimitError(str(error), error.line + place.line + growth) from None
        if found is None:
            return None
        placements.append(Placement(found.piece, place.line + growth, place.block, place.position))
        moved += range(len(moved) + growth, place.line + 1 + growth)
        growth += found.lines - 1
    moved += range(len(moved) + growth, frame.lines + growth)
    nodes = [
        Node(
            n.form, n.block, moved[n.line], moved[n.end], n.operands, n.names, n.loc, n.symbols, n.symbol, n.successors
        )
        for n in frame.piece.nodes
    ]
    blocks = [Block(b.owner, b.region, b.position, moved[b.line], b.label, b.arguments) for b in frame.piece.blocks]
    return Program("mlir", text, Piece(nodes, blocks, []), placements, frame.aliases.locate)


def _cut(text: str) -> tuple[tuple[str, ...], list[str]]:
    """The functions, and the text before, between and after them. Each gap but the last ends with a newline."""
    gaps: list[str] = []
    functions: list[str] = []
    done = 0
    header = _FIRST_HEADER(text) or _HEADER(text)
    while header and (close := text.find(f"\n{header[1]}}}", header.end())) >= 0:
        end = text.find("\n", close + 1)
        end = len(text) if end < 0 else end
        gaps.append(text[done : header.start(1)])
        functions.append(text[header.start(1) : end])
        done = end + 1
        header = _HEADER(text, end)
    return (*gaps, text[done:]), functions


def _read_frame(gaps: tuple[str, ...]) -> _Frame | None:
    aliases = Aliases()
    scanner = Scanner(aliases)
    places = []
    line = 0
    for gap in gaps[:-1]:
        scanner.feed(gap, line)
        line += gap.count("\n") + 1
        if not scanner.settle():
            return None
        places.append(Placement(_ANY_FUNCTION, line - 1, scanner.outer.block, len(scanner.outer.nodes)))
    scanner.feed(gaps[-1], line)
    scanner.finish(line)
    piece = scanner.outer.finish()
    if piece.problems or scanner.outer.placements:
        return None
    return _Frame(piece, places, aliases, line + gaps[-1].count("\n") + 1)


def _read_function(text: str, aliases: Aliases) -> _Function | None:
    """Read one function. Return None if the text is more or less than that."""

    def meanings(names: tuple[str, ...]) -> tuple[str | None, ...]:
        return tuple(map(aliases.values.get, names))

    def build() -> _Function | None:
        scanner = Scanner(aliases)
        scanner.feed(text, 0)
        if not scanner.settle() or scanner.outer.nodes or len(scanner.outer.placements) != 1:
            return None
        used = aliases_in(text)
        return _Function(scanner.outer.placements[0].piece, text.count("\n") + 1, used, meanings(used))

    return _functions.read(text, build, lambda known: known.meanings == meanings(known.aliases))


def _with_standard_locations(text: str) -> str:
    ending = text[-4096:].rstrip().rpartition("\n")[2]
    start = text[: 1 << 16]
    if not (ending.startswith(('} "', "} [")) or (" [unknown]" in start and _UNKNOWN_AT_END(start))):
        return text
    return _BARE_AT_END.sub(r" loc(\1)", _BARE_AFTER_ARGUMENT.sub(r"\1 loc(\2)", text))


def _attach_resources(program: Program, resources: str, line: int) -> None:
    """Blobs in the `{-# ... #-}` section belong to no operation, so their hash is an attribute of the first."""
    content, closer, rest = resources.partition("#-}")
    if not closer or rest.strip():
        program.outer.problems.append(
            Problem(line, 0, "text follows the resources" if closer else "the resources are cut off")
        )
    if program.outer.nodes and "dialect_resources" in content:
        first = program.outer.nodes[0]
        first.form = replace(first.form, attrs={**first.form.attrs, "resources": digest_of(content).hex()}, _digest=b"")
