"""Cuts HLO text into computations, and builds a piece from each distinct one."""

import re
from dataclasses import replace
from itertools import repeat

from lark import UnexpectedInput

from irparse.compilers.xla.hlo.elements import define_element
from irparse.compilers.xla.hlo.instructions import parse_instruction
from irparse.compilers.xla.hlo.lines import joined_instruction
from irparse.compilers.xla.hlo.sources import locator
from irparse.compilers.xla.hlo.statements import Malformed, Statement, parse_statement, printed_operand_types
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import FUNCTION, MODULE, OUTSIDE, Argument, Block, Form, Node, Piece, first_results
from irparse.graph.program import Program
from irparse.graph.types import UNKNOWN
from irparse.reading.driver import Functions, per_line, per_outline
from irparse.reading.syntax import explain

_USUAL_HEADER = re.compile(r"(ENTRY )?%?([\w.\-]++) (?:\((?>[^\n]*?\) -> )[^\n]* )?\{").fullmatch
_HEADER_START = re.compile(r" *+(?:ENTRY +)?%?([\w.\-]++) *+(?:\(|\{ *$)").match
_TABLES = re.compile(r'(?>(?>FileNames|FunctionNames|FileLocations|StackFrames|\d++ [{"][^\n]*+)?+ *+\n)*+').match
_DEFINED = re.compile(r"\s*+(?:ROOT )?%?([\w.\-]++) = ").match
_HEADER_FORMS = {
    None: Form(FUNCTION, function=True),
    "ENTRY ": Form(FUNCTION, {"entry": "true"}, function=True),
}
_ONE_BODY = [Block(-1, 0, 0, 0), Block(0, 0, 0, 0)]

_pieces: Functions[tuple[Piece, int]] = Functions()


def read(text: str) -> Program:
    outer = PieceBuilder(closed=False)
    preamble: list[str] = []
    line = 0
    # Printed computations end in "}" and a blank line, so most chunks are one computation seen before.
    chunks = text.split("\n}\n\n")
    last = chunks.pop()
    for chunk in chunks:
        known = _pieces.find(chunk)
        if known:
            outer.place(known[0], line)
            line += known[1]
        else:
            line = _read_chunk(outer, chunk, line, preamble, closed=True)
    _read_chunk(outer, last, line, preamble, closed=False)
    has_entry = any("entry" in placed.piece.nodes[0].form.attrs for placed in reversed(outer.placements))
    # A fragment may call computations that were not pasted with it.
    if outer.depth or has_entry:
        _check_callees(outer)
    if outer.depth:
        ending = text.rstrip()
        last_line = line + last.count("\n") - text.count("\n", len(ending))
        outer.leave(last_line)
        # XLA prints the entry computation last, so a dump cut between two computations lacks it.
        if not has_entry:
            outer.problem(last_line, "the module has no ENTRY computation: the dump is cut off")
    return Program("hlo", text, outer.finish(), outer.placements, locator("".join(preamble)))


def _check_callees(outer: PieceBuilder) -> None:
    defined = {placement.piece.nodes[0].symbol for placement in outer.placements}
    for piece, line, _, _ in outer.placements:
        for node in () if defined.issuperset(piece.symbols) else piece.nodes:
            for name in (name for name in node.symbols if name not in defined):
                outer.problem(line + node.line, f"the computation {name} is not defined")


def _read_chunk(outer: PieceBuilder, chunk: str, first: int, preamble: list[str], *, closed: bool) -> int:
    """Read lines from the text's line `first` on; `closed` if a "}" and a blank line follow."""
    if chunk.startswith("HloModule") and not outer.nodes:
        header, _, chunk = chunk.partition("\n")
        _read_module_header(outer, header, first)
        tables = _TABLES(chunk)
        assert tables is not None
        preamble.append(tables[0])
        chunk = chunk[tables.end() :]
        first += 1 + tables[0].count("\n")
        if closed and (known := _pieces.find(chunk)):
            outer.place(known[0], first)
            return first + known[1]
    whole = chunk.rstrip("\n")
    if not closed and whole.endswith("\n}"):
        chunk, closed = whole[:-2], True
        if known := _pieces.find(chunk):
            outer.place(known[0], first)
            return first + known[1]
    lines = chunk.split("\n")
    if closed and (piece := _usual_computation(lines)):
        outer.place(piece, first)
        return first + _pieces.keep(chunk, (piece, len(lines) + 2))[1]
    if closed:
        lines.append("}")
    at = 0
    while at < len(lines):
        text = lines[at]
        if _HEADER_START(text):
            piece, end = _read_computation(lines, at)
            outer.place(piece, first + at)
            if closed and at == 0 and end == len(lines):
                _pieces.keep(chunk, (piece, len(lines) + 1))
            at = end
            continue
        if text.lstrip().startswith("HloModule") and not outer.nodes:
            _read_module_header(outer, text, first + at)
        elif (table := _TABLES(text + "\n")) and table.end():
            preamble.append(text + "\n")
        elif text.strip() and not text.lstrip().startswith("//"):
            at = _read_loose_instruction(outer, lines, at, first)
        at += 1
    return first + len(lines) + 1


@per_outline
def _module_header(text: str) -> Statement:
    return parse_statement(text, "module")


def _read_module_header(outer: PieceBuilder, text: str, line: int) -> None:
    try:
        header = _module_header(text)
    except (UnexpectedInput, Malformed) as error:
        outer.problem(line, *_explained(error, "module header"))
        header = Statement(Form(MODULE, text=text), "")
    outer.enter(outer.add(header.form, line, symbol=header.name), line)


def _usual_computation(lines: list[str]) -> Piece | None:
    """Quickly read a computation, without its closing brace. None unless each line is one plain instruction."""
    header = _USUAL_HEADER(lines[0]) if _HEADER_START(lines[0]) else None
    statements = list(map(_plain_instruction, lines[1:])) if header else []
    if not (header and statements and all(statements)):
        return None
    forms, names, operands, callees, metadata, predecessors = zip(*statements, strict=True)
    scope = dict(zip(names, first_results(len(lines))[1 : len(lines)], strict=True))
    if len(scope) < len(names) or any(predecessors):
        return None
    lookup = scope.__getitem__
    try:
        refs = [tuple(map(lookup, used)) if used else () for used in operands]
    except KeyError:
        return None
    # Each node has the number of its line.
    at = [index for index, _ in scope.values()]
    function = Node(_HEADER_FORMS[header[1]], OUTSIDE, 0, len(lines), symbol=header[2])
    body = map(Node, forms, repeat(1), at, at, refs, zip(names), metadata, callees)
    return Piece([function, *body], _ONE_BODY, [])


def _read_computation(lines: list[str], start: int) -> tuple[Piece, int]:
    """Return the piece, and the index of the line after it."""
    builder = PieceBuilder(forward=True)
    _read_computation_header(builder, lines[start])
    last = 0
    for line in range(1, len(lines) - start):
        if line <= last:
            continue
        text = lines[start + line]
        statement = _plain_instruction(text)
        if statement is None:
            stripped = text.strip()
            if stripped.startswith("}"):
                _read_computation_end(builder, text, line)
                return builder.finish(), start + line + 1
            if not stripped or stripped.startswith("//"):
                continue
            if stripped.endswith("{") and _USUAL_HEADER(text):
                return builder.finish(line - 1), start + line
            last = _read_instruction(builder, lines, start + line, start)[1] - start
            continue
        _add(builder, statement, line)
    return builder.finish(len(lines) - start - 1), len(lines)


@per_line
def _plain_instruction(text: str) -> Statement | None:
    """Parse a line that is one whole instruction. Return None for any other."""
    stripped = text.strip()
    if not stripped or stripped.startswith(("}", "//")) or stripped.endswith((",", "(", "{")):
        return None
    try:
        return parse_instruction(text)
    except (UnexpectedInput, Malformed):
        return None


def _read_computation_header(builder: PieceBuilder, text: str) -> None:
    if usual := _USUAL_HEADER(text):
        header = Statement(_HEADER_FORMS[usual[1]], usual[2])
    else:
        try:
            header = parse_statement(text, "computation")
        except UnexpectedInput as error:
            builder.problem(0, *explain(error, "computation header"))
            name = _HEADER_START(text)
            header = Statement(_HEADER_FORMS[None], name[1] if name else "")
    builder.enter(builder.add(header.form, 0, symbol=header.name), 0)


def _read_computation_end(builder: PieceBuilder, text: str, line: int) -> None:
    if text != "}":
        function = builder.nodes[0]
        try:
            attrs = parse_statement(text, "computation_end").form.attrs
            function.form = replace(function.form, attrs={**function.form.attrs, **attrs}, _digest=b"")
        except (UnexpectedInput, Malformed) as error:
            builder.problem(line, *_explained(error, "end of a computation"))
    builder.leave(line)


def _read_instruction(builder: PieceBuilder, lines: list[str], at: int, origin: int) -> tuple[str | None, int]:
    """Add what starts at a line. Return the text that was read, if any, and the index of its last line.

    `origin` is the index that the piece's first line has in `lines`.
    """
    line = at - origin
    whole, last = joined_instruction(lines, at)
    try:
        statement = parse_instruction(whole.removesuffix(","))
    except (UnexpectedInput, Malformed):
        whole, last = lines[at], at
        try:
            statement = parse_instruction(whole)
        except (UnexpectedInput, Malformed) as error:
            message, column = _explained(error, "instruction")
            defined = _DEFINED(whole)
            builder.opaque(whole, line, message, column, (defined[1],) if defined else ())
            return None, at
    if whole.endswith(","):
        builder.problem(last - origin, "no attribute follows this comma")
    builder.nodes[_add(builder, statement, line)].end = last - origin
    return whole.removesuffix(","), last


def _explained(error: UnexpectedInput | Malformed, what: str) -> tuple[str, int]:
    return (f"cannot read this {what}: {error}", 0) if isinstance(error, Malformed) else explain(error, what)


def _read_loose_instruction(outer: PieceBuilder, lines: list[str], at: int, first: int) -> int:
    """Read an instruction in no computation, as in a pasted fragment. What it uses from outside is an input."""
    inputs = outer.blocks[OUTSIDE].arguments
    known = len(inputs)
    text, last = _read_instruction(outer, lines, at, -first)
    if text and outer.depth:
        outer.problem(first + at, "this instruction is in no computation")
    if text and len(inputs) > known:
        types = printed_operand_types(text)
        # Inputs are compared by their uses, whether or not their shapes are printed.
        inputs[known:] = [Argument(name, types.get(name, UNKNOWN), "") for name, _, _ in inputs[known:]]
    return last


def _add(builder: PieceBuilder, statement: Statement, line: int) -> int:
    form, name, operands, callees, metadata, predecessors = statement
    if name in builder.scope:
        builder.problem(line, f"{name} is defined twice")
    for operand in operands:
        if "#" in operand:
            define_element(builder, operand, line)
    index = builder.add(form, line, operands, (name,), loc=metadata, symbols=callees)
    if not predecessors:
        return index
    builder.nodes[index].controls = tuple(builder.scope[p] for p in predecessors if p in builder.scope)
    for missing in (p for p in predecessors if p not in builder.scope):
        builder.problem(line, f"the control predecessor {missing} is not defined before it")
    return index
