"""Builds a piece from each distinct LLVM function, or from a loop or instructions that stand alone."""

import re
from typing import NamedTuple

from lark import UnexpectedInput

from irparse.compilers.llvm.text.atoms import Malformed, plain_name
from irparse.compilers.llvm.text.outlines import NAME, complaint, parse_shared, resolved_form
from irparse.compilers.llvm.text.statements import Statement
from irparse.compilers.llvm.text.tables import Tables
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import FUNCTION, OPAQUE, Argument, Form, Node, Piece
from irparse.reading.driver import Functions

# The cases of a switch, the destinations of an invoke and the clauses of a landingpad have lines of their own.
_STATEMENTS = re.compile(r"\n(?![ \t]++(?:i\d++ |\]|to label |unwind |catch |filter |cleanup(?![-\w$.:])))").split
# Before LLVM 9 a numbered block has its label in a comment.
_LABEL = re.compile(rf"\s*+(?:({NAME}):\s*+(?:;.*)?|; <label>:(\d++).*)").fullmatch
_HEADER_END = re.compile(r"\{[ \t]*+(?:;[^\n{]*+)?$", re.M).search
CLOSING_BRACE = r"\}[^\S\n]*+(?:;[^\n]*+)?"
_CLOSING_BRACE = re.compile(rf"[ \t]*+{CLOSING_BRACE}").fullmatch
_DEFINED = re.compile(rf"\s*+%({NAME}) *+=").match
_SYMBOL = re.compile(rf"@({NAME})").search
_FRAGMENT = Form(FUNCTION, {"fragment": "true"}, function=True)


class Function(NamedTuple):
    piece: Piece
    contents: dict[str, str]
    """The attribute groups and metadata that its forms hold. It is valid only in a module where they are the same."""
    locations: frozenset[str]


_functions: Functions[Function] = Functions()


def read_function(text: str, tables: Tables, *, fragment: bool = False) -> Function:
    """`text` goes from `define` to the closing brace; a fragment has neither."""

    def build() -> Function:
        body = _Body(tables, fragment)
        piece = body.read(text)
        return Function(piece, body.contents, frozenset(node.loc for node in piece.nodes if node.loc))

    def fits(known: Function) -> bool:
        return all(tables.content(reference) == content for reference, content in known.contents.items())

    return _functions.read(text, build, fits)


def _parameters(header: Statement, names: list[str]) -> list[Argument]:
    printed = (names[at] for at in header.values)
    parameters = []
    numbered = 0
    for parameter in header.parameters:
        # Before LLVM 9 a numbered parameter is printed without its name.
        name = next(printed) if parameter.name else str(numbered)
        numbered += name.isdigit()
        parameters.append(Argument(name, parameter.type, parameter.text))
    return parameters


class _Body:
    def __init__(self, tables: Tables, fragment: bool) -> None:
        self.contents: dict[str, str] = {}
        self._tables = tables
        self._fragment = fragment
        self._builder = PieceBuilder(forward=True, closed=not fragment)
        self._labels: set[str] = set()
        self._targets: set[str] = set()
        self._entry_label = ""
        self._in_block = False
        """A block has begun and its terminator has not come yet."""
        self._repeating = False

    def read(self, text: str) -> Piece:
        builder = self._builder
        line = 0
        if self._fragment:
            builder.enter(builder.add(_FRAGMENT, 0), 0)
        else:
            brace = _HEADER_END(text)
            header = text[: brace.end()] if brace else text.partition("\n")[0]
            self._header(header)
            text = text[len(header) + 1 :]
            line = header.count("\n") + 1
        if text:
            for statement in _STATEMENTS(text):
                end = line + statement.count("\n")
                if statement.startswith("  %") and not self._repeating:
                    self._instruction(statement, line, end)
                elif _CLOSING_BRACE(statement) and not self._fragment:
                    self._end_block(line)
                    builder.leave(line)
                else:
                    self._other(statement, line, end)
                line = end + 1
        if self._fragment:
            # Pasted instructions have no label, and may stop anywhere.
            self._in_block &= bool(self._labels)
            self._end_block(line - 1)
            # Empty blocks stand for those outside the loop.
            for label in sorted(self._targets - self._labels, key=lambda label: (len(label), label)):
                builder.start_block(label, line - 1)
            builder.leave(line - 1)
        return builder.finish(line - 1)

    def _header(self, text: str) -> None:
        builder = self._builder
        parameters: list[Argument] = []
        try:
            header, names = parse_shared(text, "function")
        except (UnexpectedInput, Malformed) as error:
            builder.problem(0, *complaint(error, "function header", text))
            name = _SYMBOL(text)
            builder.add(Form(FUNCTION, text=text, function=True), 0, symbol=plain_name(name[1]) if name else "")
        else:
            parameters = _parameters(header, names)
            builder.add(
                self._form(header, names),
                0,
                loc="" if header.location is None else "!" + names[header.location],
                symbols=tuple(names[at] for at in header.symbols),
                symbol="" if header.defined is None else names[header.defined],
            )
        builder.enter(0, 0, parameters)
        self._entry_label = str(sum(parameter.name.isdigit() for parameter in parameters))

    def _other(self, text: str, line: int, end: int) -> None:
        stripped = text.lstrip()
        if label := _LABEL(text):
            self._start_block(plain_name(label[1] or label[2]), line)
        elif not stripped or self._repeating or (stripped.startswith((";", "uselistorder ")) and line == end):
            return
        elif stripped.startswith("#dbg_"):
            # A debug record says where a source variable lives. Like a location, it is no part of the program.
            try:
                parse_shared(text, "debug_record")
            except (UnexpectedInput, Malformed) as error:
                self._builder.opaque(text, line, *complaint(error, "debug record", text), end=end)
        else:
            self._instruction(text, line, end)

    def _start_block(self, label: str, line: int) -> None:
        self._end_block(line)
        # A loop's dump prints an exit block once for each edge into it.
        self._repeating = self._fragment and label in self._labels
        if self._repeating:
            return
        if label in self._labels:
            self._builder.problem(line, f"two blocks are labelled {label}")
        if label:
            self._labels.add(label)
        self._builder.start_block(label, line)
        self._entry_label = ""
        self._in_block = True

    def _end_block(self, line: int) -> None:
        last = self._builder.nodes[-1].form.name
        if self._in_block and last != OPAQUE:
            self._builder.problem(line, "the block ends without a terminator: instructions are missing")
        self._in_block = False

    def _instruction(self, text: str, line: int, end: int) -> None:
        builder = self._builder
        try:
            statement, names = parse_shared(text, "instruction")
        except (UnexpectedInput, Malformed) as error:
            if self._entry_label:
                self._start_block(self._entry_label, line)
            name = _DEFINED(text)
            builder.opaque(
                text, line, *complaint(error, "instruction", text), (plain_name(name[1]),) if name else (), end
            )
            return
        if not self._in_block:
            self._start_block(self._entry_label, line)
        nodes, scope = builder.nodes, builder.scope
        index = len(nodes)
        node = Node(self._form(statement, names) if statement.references else statement.form, builder.block, line, end)
        nodes.append(node)
        try:
            node.operands = tuple([scope[names[at]] for at in statement.values])
        except KeyError:
            builder.add_operands(index, [names[at] for at in statement.values])
        if statement.defined is not None:
            result = names[statement.defined]
            if result in scope:
                builder.problem(line, f"{result} is defined twice")
            node.names = (result,)
            scope[result] = (index, 0)
        if statement.symbols:
            node.symbols = tuple([names[at] for at in statement.symbols])
        if statement.location is not None:
            node.loc = "!" + names[statement.location]
        if statement.labels:
            labels = [names[at] for at in statement.labels]
            self._targets.update(labels)
            builder.branch(index, labels)
        self._in_block = not statement.ends_block

    def _form(self, statement: Statement, names: list[str]) -> Form:
        contents = []
        for _, sigil, at in statement.references:
            reference = sigil + names[at]
            content = self.contents.get(reference)
            if content is None:
                content = self.contents[reference] = self._tables.content(reference)
            contents.append(content)
        return resolved_form(statement, contents)
