"""Reads the statements of a Relay function, or a bare expression, line by line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lark import UnexpectedInput

from irparse.compilers.tvm.relay.expressions import Expressions, Value
from irparse.compilers.tvm.relay.statements import Declaration, Statement, parse_line
from irparse.compilers.tvm.tir_text.attributes import PLACEHOLDER
from irparse.compilers.tvm.tir_text.lines import complaint, line_after, opens_region
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import FUNCTION, Form
from irparse.graph.types import Type
from irparse.reading.driver import memoized
from irparse.reading.syntax import indent_of

_DEFINED = re.compile(r"\s*+(?:let %((?>[^\s:]++|:(?! ))++)|%([^\s=]++) =)").match
_SYMBOL = re.compile(r"\s*+def @([^\s(\[]*+)").match
ANONYMOUS = re.compile(r"fn ?(?=[(\[])").match
_OPENERS = ("closure", "if", "match", "block")


@dataclass(frozen=True, slots=True)
class _Binder:
    name: str
    declaration: Declaration
    line: int
    span: str


@dataclass(slots=True)
class _Frame:
    kind: str
    """`top`, `function`, `case`, `else`, `opaque`, or the kind of term that opened it."""
    node: int
    indent: int
    binder: _Binder | None = None
    waiting: list[_Binder] = field(default_factory=list)
    """The lets whose value is a chain of lets that has not ended yet."""
    has_result: bool = False
    damaged: bool = False


@memoized
def _plain_form(name: str, text: str, type: Type | None, inline: bool) -> Form:
    return Form(name, {}, () if type is None else (type,), text, inline=inline)


class Body:
    def __init__(self, builder: PieceBuilder, constructors: frozenset[str]) -> None:
        self.builder = builder
        self.expressions = Expressions(builder, constructors)
        self._frames: list[_Frame] = []
        self._line = self._indent = 0

    def read_function(self, lines: Sequence[str]) -> int:
        """Read a `def`, or a function that is printed by itself, and return how many lines it has."""
        anonymous = ANONYMOUS(lines[0])
        try:
            first = f"def @main{lines[0][anonymous.end() :]}" if anonymous else lines[0]
            header, self.expressions.slots = parse_line(first, "definition")
        except UnexpectedInput as error:
            symbol = _SYMBOL(lines[0])
            form = Form(FUNCTION, {"kind": "relay"}, function=True)
            self.expressions.enter(self.builder.add(form, 0, symbol=symbol[1] if symbol else ""))
            self.builder.opaque(lines[0], 0, *complaint(error, lines[0], "function header"))
        else:
            assert header.value is not None and header.value.form is not None
            attrs = {**header.value.form.attrs, "anonymous": "True"} if anonymous else header.value.form.attrs
            form = replace(header.value.form, attrs=attrs, types=(), function=True, _digest=b"")
            self.expressions.enter(self.builder.add(form, 0, symbol=header.text), header.value.parameters)
        self._frames.append(_Frame("function", 0, indent_of(lines[0])))
        return self._read(lines, 1, 0)

    def read_expression(self, lines: Sequence[str], start: int, offset: int, *, is_fragment: bool = False) -> None:
        """Read lines that are in no function. A fragment need not end in a value."""
        self._frames.append(_Frame("top", -1, -1, damaged=is_fragment))
        self._read(lines, start, offset)

    def _read(self, lines: Sequence[str], at: int, offset: int) -> int:
        while at < len(lines) and self._frames:
            text = lines[at].lstrip()
            if text and not text.startswith("//"):
                self._line = self.expressions.line = offset + at
                self._indent = len(lines[at]) - len(text)
                self._read_line(lines, at, text)
            at += 1
        if self._frames and not (self._frames[-1].kind == "top" and self._is_whole(self._frames[-1])):
            self.builder.problem(self._line, "the text ends inside an expression: the dump is cut off")
        while self.builder.depth:
            self.builder.leave(self._line)
        return at

    def _read_line(self, lines: Sequence[str], at: int, text: str) -> None:
        frame = self._frames[-1]
        closes = text[0] in "})" and frame.kind != "top"
        in_match = frame.kind == "match" or (frame.kind == "opaque" and "=>" in text)
        try:
            statement, self.expressions.slots = parse_line(
                text, "end" if closes else "clause" if in_match else "statement"
            )
        except UnexpectedInput as error:
            self._unreadable(lines, at, *complaint(error, lines[at]))
            return
        if statement.kind == "binding" and self._looks_like_logging(statement, line_after(lines, at)):
            self._unreadable(lines, at, "cannot read this statement", 0)
        elif statement.kind == "binding":
            self._binding(statement)
        elif statement.kind == "clause":
            self._clause(statement)
        elif statement.kind == "free_variable":
            self._free_variable(statement.declarations[0])
        elif statement.kind == "else":
            self._otherwise()
        else:
            self._end(statement, bracket=text[0])

    def _looks_like_logging(self, statement: Statement, following: str) -> bool:
        """`Done` and `retry(3)` are expressions too, but a body has one value, which is indented and comes last."""
        assert statement.value is not None
        if statement.declarations or statement.continues or statement.value.kind in _OPENERS or self.expressions.slots:
            return False
        frame = self._frames[-1]
        return frame.has_result or (self._indent <= max(frame.indent, 0) and following.lstrip()[:1] not in "})")

    def _unreadable(self, lines: Sequence[str], at: int, message: str, column: int) -> None:
        text = lines[at].strip()
        outer_indent = self._frames[-1].indent
        closes = text[0] in "})" and self._indent == outer_indent
        defined = _DEFINED(text)
        names = (defined[1] or defined[2],) if defined else ()
        node = self.builder.opaque(text, self._line, message, column, names)
        self.expressions.last_effect = node
        self._frames[-1].damaged = True
        for name in names:
            self.expressions.defined[name] = (node, 0)
        if closes and opens_region(lines, at, outer_indent - 1):
            self._otherwise()
        elif closes:
            self._end(Statement("end", continues=self._frames[-1].binder is not None), bracket="")
        elif opens_region(lines, at, outer_indent):
            self.expressions.enter(node)
            self._frames.append(_Frame("opaque", node, self._indent, damaged=True))

    def _binding(self, statement: Statement) -> None:
        term, frame, expressions = statement.value, self._frames[-1], self.expressions
        assert term is not None
        if frame.has_result:
            self.builder.problem(self._line, "this statement follows the value of its block")
            frame.has_result, frame.damaged = False, True
        binders = [
            _Binder(expressions.name(declared), declared, self._line, expressions.slots.get(declared.span, ""))
            for declared in statement.declarations
        ]
        binder = binders.pop() if binders else None
        frame.waiting += binders
        value = expressions.value(term, temporary=binder is not None and not binder.declaration.is_let)
        if term.kind not in _OPENERS:
            self._conclude(value, binder, self._line, continues=statement.continues)
            return
        assert value.node is not None
        if binder and term.kind == "closure":
            # A closure can call itself by the name that is being bound.
            expressions.define(binder.name, (value.node, 0))
        expressions.enter(value.node, term.parameters)
        self._frames.append(_Frame(term.kind, value.node, self._indent, binder))

    def _conclude(self, value: Value, binder: _Binder | None, line: int, *, continues: bool) -> None:
        """Give a finished value its name, or return it from its block."""
        frame = self._frames[-1]
        if binder is None and not continues:
            form = _plain_form("core.return", value.text, None, value.node is not None)
            self.builder.add(form, line, value.operands, symbols=value.symbols)
            frame.has_result = True
            return
        if binder is None and frame.waiting:
            binder = frame.waiting.pop()
        if binder is None:
            if value.node is None:
                self.builder.add(
                    _plain_form("core.bind", value.text, None, False), line, value.operands, symbols=value.symbols
                )
            return
        declared, index = binder.declaration, value.node
        if declared.is_let or index is None:
            name = "core.let" if declared.is_let else "core.bind"
            form = _plain_form(name, value.text + declared.detail, declared.type, index is not None)
            index = self.builder.add(form, line, value.operands, loc=binder.span, symbols=value.symbols)
            if not self.expressions.pure_closures.isdisjoint(value.operands):
                self.expressions.pure_closures.add((index, 0))
        self.builder.nodes[index].names = (binder.name,)
        self.expressions.define(binder.name, (index, 0))

    def _free_variable(self, declared: Declaration) -> None:
        name, span = self.expressions.name(declared), self.expressions.slots.get(declared.span, "")
        form = _plain_form("core.var", declared.detail, declared.type, False)
        self.expressions.defined[name] = (self.builder.add(form, self._line, (), (name,), loc=span), 0)

    def _clause(self, statement: Statement) -> None:
        match = self._frames[-1]
        if match.has_result and match.kind == "match":
            # The first clause that fits wins, so each has a region of its own, which keeps their order.
            self.builder.leave(self._line)
            self.expressions.enter(match.node)
        match.has_result = True
        node = self.builder.add(Form("core.case", {"pattern": statement.text}), self._line)
        self.expressions.enter(node, statement.declarations)
        self._frames.append(_Frame("case", node, self._indent))
        if statement.value is not None:
            self._conclude(self.expressions.value(statement.value), None, self._line, continues=False)
            self._leave()

    def _is_whole(self, frame: _Frame) -> bool:
        return frame.damaged or frame.kind == "match" or (frame.has_result and not frame.waiting)

    def _leave(self) -> _Frame:
        frame = self._frames.pop()
        if not self._is_whole(frame):
            self.builder.problem(self._line, "this block ends without a value")
        self.builder.leave(self._line)
        return frame

    def _otherwise(self) -> None:
        frame = self._leave()
        if frame.kind not in ("if", "opaque"):
            self.builder.problem(self._line, "this `else` follows no `if`")
        self.expressions.enter(frame.node)
        self._frames.append(
            _Frame("else" if frame.kind == "if" else frame.kind, frame.node, frame.indent, frame.binder)
        )

    def _end(self, statement: Statement, bracket: str) -> None:
        frame = self._leave()
        node = self.builder.nodes[frame.node]
        if frame.kind == "if":
            self.builder.problem(self._line, "this `if` has no `else`")
        elif bracket and frame.kind != "opaque" and (bracket == ")") != (frame.kind == "block"):
            self.builder.problem(self._line, f"this {bracket} closes another kind of bracket")
        if frame.kind in ("function", "case", "opaque"):
            return
        if statement.value is not None:
            node.loc = self.expressions.slots.get(statement.value.span, "")
            if statement.value.type.text:
                node.form = replace(node.form, types=(statement.value.type,), _digest=b"")
        if frame.kind == "closure" and self.expressions.last_effect < frame.node:
            self.expressions.pure_closures.add((frame.node, 0))
        value = Value(PLACEHOLDER, ((frame.node, 0),), (), frame.node)
        self._conclude(value, frame.binder, node.line, continues=statement.continues)
