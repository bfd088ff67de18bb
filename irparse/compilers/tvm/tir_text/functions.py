"""Builds a piece from each distinct `primfn`."""

from dataclasses import dataclass, field

from lark import UnexpectedInput

from irparse.compilers.tvm.tir_text.attributes import dictionary, function_attributes, targets
from irparse.compilers.tvm.tir_text.body import Body
from irparse.compilers.tvm.tir_text.expressions import Expressions, declared_buffer_type
from irparse.compilers.tvm.tir_text.lines import complaint
from irparse.compilers.tvm.tir_text.sections import Section
from irparse.compilers.tvm.tir_text.statements import Expr, Statement, parse_line, render, walk
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import FUNCTION, Argument, Form, Piece
from irparse.reading.driver import Functions
from irparse.reading.syntax import indent_of

_pieces: Functions[tuple[Piece, int]] = Functions()


@dataclass(slots=True)
class _Header:
    symbol: str = ""
    returns: str = ""
    parameters: tuple[Expr, ...] = ()
    attrs: dict[str, str] = field(default_factory=dict)
    buffers: dict[str, Expr] = field(default_factory=dict)
    mapped: dict[str, list[str]] = field(default_factory=dict)
    """For each parameter, the buffers that it stands for: flattened first, then as it was before."""
    unreadable: list[tuple[int, str, int]] = field(default_factory=list)

    def take(self, statement: Statement) -> None:
        words = statement.words
        if statement.kind == "signature":
            self.symbol, self.returns = words[0][1:-3], words[1].strip()
            self.parameters = statement.exprs[0].children
        elif statement.kind == "short_signature":
            self.parameters, self.attrs = statement.exprs[0].children, dictionary(words[0])
        elif statement.kind == "function_attributes":
            self.attrs |= dictionary(words[0])
        else:
            self.buffers |= {expr.name: expr for expr in statement.exprs if expr.kind == "buffer"}
            for key, expr in zip(words[:-1], statement.exprs, strict=False):
                self.mapped.setdefault(key[:-2], []).append(expr.name)


def place_primfn(outer: PieceBuilder, section: Section) -> int:
    """Return how many of the section's lines the function takes."""
    piece, length = _pieces.read(section.text, lambda: _read(section.lines))
    outer.place(piece, section.line)
    return length


def _read(lines: list[str]) -> tuple[Piece, int]:
    header, body_start = _read_header(lines)
    # `PrimFunc([A, B])` declares no buffers, so its body uses names that nothing defines.
    declares = not lines[0].lstrip().startswith("PrimFunc")
    builder = PieceBuilder(closed=declares and not header.unreadable)
    attrs = function_attributes(header.attrs, "tir")
    if "target" in attrs:
        attrs |= targets(attrs["target"])
    symbol = header.symbol or attrs.get("global_symbol", "").strip('"') or "main"
    builder.add(Form(FUNCTION, attrs, text=header.returns, function=True), 0, symbol=symbol)
    body = Body(builder)
    _enter(header, body.expressions)
    for line, message, column in header.unreadable:
        builder.opaque(lines[line], line, message, column)
    body.enter_function(indent_of(lines[0]), body_start - 1, loops_print_ends=declares)
    end = body.read(lines, body_start)
    return builder.finish(), end


def _read_header(lines: list[str]) -> tuple[_Header, int]:
    header = _Header()
    for at, line in enumerate(lines):
        try:
            if line.strip():
                header.take(parse_line(line, "header" if at else "signature"))
        except UnexpectedInput as error:
            is_logging = at > 0 and indent_of(line) <= indent_of(lines[0])
            if at and not is_logging and _is_statement(line):
                header.unreadable.append((at - 1, "the function's header does not end in a brace", 0))
                return header, at
            header.unreadable.append((at, *complaint(error, line, "function header")))
            if is_logging:
                continue
            if not at and line.lstrip().startswith("@"):
                header.symbol = line.split()[0][1:]
        if line.rstrip().endswith("{"):
            return header, at + 1
    return header, len(lines)


def _is_statement(line: str) -> bool:
    try:
        parse_line(line)
    except UnexpectedInput:
        return False
    return True


def _enter(header: _Header, expressions: Expressions) -> None:
    """Open the body. A parameter, its buffers and their data pointer are all one argument, as in TVMScript."""
    builder = expressions.builder
    for expr in (expr for buffer in header.buffers.values() for expr in walk(buffer) if expr.kind == "variable"):
        expressions.declared_type(expr)
    positions = {parameter.name: at for at, parameter in enumerate(header.parameters)}
    sizes: dict[str, str] = {}

    def label(name: str) -> str:
        """Names are noise, so a buffer's declaration has variables by position and by order of appearance."""
        return f"%{positions[name]}" if name in positions else sizes.setdefault(name, f"${len(sizes)}")

    arguments = []
    for at, parameter in enumerate(header.parameters):
        type = expressions.declared_type(parameter)
        names = header.mapped.pop(parameter.name, [])
        buffers = [header.buffers.pop(name) for name in names if name in header.buffers]
        for buffer in buffers:
            positions.setdefault(buffer.name, at)
            positions.setdefault(buffer.children[0].name, at)
        if not buffers:
            arguments.append(Argument(parameter.name, type))
            continue
        pointer = expressions.declared_type(buffers[0].children[0])
        text = " ".join([type.text, pointer.text, *(render(buffer, label) for buffer in buffers)])
        arguments.append(Argument(buffers[0].name, declared_buffer_type(buffers[0]), text))
    builder.enter(0, 0, arguments)
    for name, at in positions.items():
        builder.define(name, (~builder.block, at))
    for name, text in sizes.items():
        type = expressions.declared_type(Expr("variable", ("",), name=name))
        builder.add(Form("core.var", types=(type,), text=text, inline=True), 0, names=(name,))
    for buffer in header.buffers.values():
        expressions.value(buffer)
    if not header.unreadable:
        for name in header.mapped:
            builder.problem(0, f"the buffer map has {name}, which is no parameter")
