"""Reads a Relay module or a bare expression, and builds a piece from each distinct function."""

import re
from functools import partial
from typing import NamedTuple

from lark import UnexpectedInput

from irparse.compilers.tvm.relay.annotations import locate
from irparse.compilers.tvm.relay.body import ANONYMOUS, Body
from irparse.compilers.tvm.relay.statements import parse_line
from irparse.compilers.tvm.tir_text.functions import place_primfn
from irparse.compilers.tvm.tir_text.lines import complaint
from irparse.compilers.tvm.tir_text.sections import Section, cut, read_other_section
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import OUTSIDE, Form, Piece
from irparse.graph.program import Program
from irparse.reading.driver import Functions
from irparse.reading.syntax import indent_of

_CONSTRUCTOR_NAME = re.compile(r"^ ++([\w.]++)", re.M)
# The printer declares the inputs of an expression first. Without those, the lines were cut from a function.
_WHOLE_EXPRESSION = re.compile(r"\s*+free_var ").match


class _Function(NamedTuple):
    piece: Piece
    length: int
    defined: frozenset[str]
    borrowed: dict[str, int]
    """The names that it leaves undefined, each with the line of its first use."""


_functions: Functions[_Function] = Functions()


def read(text: str) -> Program:
    sections = list(cut(text))
    if not any(section.kind == "function" for section in sections):
        sections = [_as_function(section) for section in sections]
    is_fragment = [section.kind for section in sections] == [""] and not _WHOLE_EXPRESSION(text)
    outer = PieceBuilder(closed=not is_fragment)
    constructors = frozenset(name for s in sections if s.kind == "type" for name in _CONSTRUCTOR_NAME.findall(s.text))
    is_module = any(section.kind in ("function", "primfn", "type") for section in sections)
    functions: list[tuple[int, _Function]] = []
    for section in sections:
        if section.kind == "function":
            function = _functions.read((section.text, constructors), partial(_read_function, section, constructors))
            functions.append((section.line, function))
            outer.place(function.piece, section.line)
            used = function.length
        elif section.kind == "type":
            used = _read_type(outer, section)
        else:
            used = place_primfn(outer, section) if section.kind == "primfn" else read_other_section(outer, section)
        if used <= section.text.count("\n"):
            _read_rest(outer, section, used, constructors, is_module=is_module, is_fragment=is_fragment)
    _check_borrowed(outer, functions)
    return Program("relay", text, outer.finish(), outer.placements, locate)


def _read_function(section: Section, constructors: frozenset[str]) -> _Function:
    body = Body(PieceBuilder(closed=False, borrows=True), constructors)
    length = body.read_function(section.lines)
    piece = body.builder.finish()
    inputs = piece.blocks[OUTSIDE].arguments
    nodes = reversed(piece.nodes) if inputs else ()
    borrowed = {inputs[slot].name: n.line for n in nodes for holder, slot in n.operands if holder == ~OUTSIDE}
    return _Function(piece, length, frozenset(body.expressions.defined), borrowed)


def _as_function(section: Section) -> Section:
    """A function that is printed by itself has no name, and may follow the line with the version."""
    lines = section.lines
    first = next((at for at in range(section.kind == "remark", len(lines)) if lines[at].strip()), len(lines))
    if section.kind in ("", "remark") and first < len(lines) and ANONYMOUS(lines[first]):
        return Section("function", section.line + first, "\n".join(lines[first:]))
    return section


def _check_borrowed(outer: PieceBuilder, functions: list[tuple[int, _Function]]) -> None:
    """A value that two functions share is printed in the first, so only earlier functions can lend."""
    if not any(function.borrowed for _, function in functions):
        return
    defined: set[str] = set()
    for start, function in functions:
        for name, line in function.borrowed.items():
            if name not in defined:
                outer.problem(start + line, f"%{name} is used but never defined")
        defined |= function.defined


def _read_rest(
    outer: PieceBuilder,
    section: Section,
    used: int,
    constructors: frozenset[str],
    *,
    is_module: bool,
    is_fragment: bool,
) -> None:
    """Read lines that are in no definition: all of a bare expression, or in a module, damage."""
    lines = section.lines
    loose = [at for at in range(used, len(lines)) if lines[at].strip() and not lines[at].lstrip().startswith("//")]
    if is_module and not any(indent_of(lines[at]) for at in loose):
        for at in loose:
            outer.opaque(lines[at], section.line + at, "this line is in no function")
    elif loose:
        if is_module:
            outer.problem(section.line + loose[0], "this line is in no function")
        Body(outer, constructors).read_expression(lines, used, section.line, is_fragment=is_fragment)


def _read_type(outer: PieceBuilder, section: Section) -> int:
    lines = section.lines
    try:
        header, _ = parse_line(lines[0], "type_header")
    except UnexpectedInput as error:
        outer.opaque(lines[0], section.line, *complaint(error, lines[0], "type"))
        return 1
    node = outer.nodes[outer.add(Form("core.type"), section.line, symbol=header.text.partition("[")[0])]
    constructors = []
    at = 0
    for at in range(1, len(lines) if header.continues else 1):
        line = lines[at]
        if line.strip() == "}":
            break
        try:
            if indent_of(line) > indent_of(lines[0]) and line.strip():
                constructors.append(parse_line(line, "constructor")[0].text)
            elif line.strip():
                outer.opaque(line, section.line + at, "cannot read this constructor")
        except UnexpectedInput as error:
            outer.opaque(line, section.line + at, *complaint(error, line, "constructor"))
    else:
        if header.continues:
            outer.problem(section.line + at, "the text ends inside a type: the dump is cut off")
    node.form = Form("core.type", {"name": header.text}, text=" | ".join(constructors))
    node.end = section.line + at
    return at + 1
