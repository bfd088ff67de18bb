"""Cuts LLVM IR into functions, tables and other definitions, and puts the module together."""

import re
from typing import NamedTuple

from lark import UnexpectedInput

from irparse.compilers.llvm.text.atoms import Malformed
from irparse.compilers.llvm.text.functions import CLOSING_BRACE, read_function
from irparse.compilers.llvm.text.outlines import NAME, complaint, parse_definition, resolved_form
from irparse.compilers.llvm.text.tables import Tables
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import MODULE, Form
from irparse.graph.program import Program
from irparse.text import shorten

_HEADER = re.compile(
    r'; ModuleID = .*|(?:source_filename|target (datalayout|triple)) *+= *+"([^"]*+)"\s*+(?:;.*)?'
).fullmatch
# Comments, and the link-time summary, which only repeats the module.
_NOISE = re.compile(r";|\^\d++ = ").match
# How each rule of the grammar starts.
_STARTS = {
    "function": r"define\b",
    "declaration": r"declare\b",
    "variable": r"@",
    "named_type": rf"%{NAME} *+= *+type\b",
    "named_metadata": r"![^\d]",
    "directive": rf"\${NAME} *+= *+comdat |module asm |uselistorder_bb ",
}
_RULE = re.compile("|".join(f"(?P<{rule}>{start})" for rule, start in _STARTS.items())).match
# The closing brace, or else the first line that cannot be in a function.
_FUNCTION_END = re.compile(rf"\n[ \t]*+(?:({CLOSING_BRACE}$)|define |declare |attributes #|![\w.]++ = )", re.M).search


class _Entry(NamedTuple):
    rule: str | None
    text: str
    line: int


class _Layout:
    """A first pass, because the tables come after the functions that use them."""

    def __init__(self, text: str) -> None:
        self.entries: list[_Entry] = []
        self.tables = Tables()
        self.target: dict[str, str] = {}
        self.header_line: int | None = None
        position = line = 0
        while position < len(text):
            end = text.find("\n", position)
            end = len(text) if end < 0 else end
            statement = text[position:end]
            stripped = statement.lstrip()
            if stripped.startswith("define "):
                end = _function_end(text, position)
                self.entries.append(_Entry("function", text[position:end].rstrip(), line))
                line += text.count("\n", position, end)
            elif stripped and not self.tables.add(stripped):
                self._add(statement, stripped, line)
            position = end + 1
            line += 1

    def _add(self, statement: str, stripped: str, line: int) -> None:
        header = _HEADER(stripped)
        if header and header[1] not in self.target:
            if self.header_line is None:
                self.header_line = line
            if header[1]:
                self.target[header[1]] = header[2]
        elif not _NOISE(stripped):
            start = _RULE(stripped)
            self.entries.append(_Entry(start.lastgroup if start else None, statement, line))

    @property
    def is_fragment(self) -> bool:
        """Whether the text is only blocks, as after a loop pass."""
        defines = self.header_line is not None or self.tables.rows or any(entry.rule for entry in self.entries)
        return bool(self.entries) and not defines


def _function_end(text: str, start: int) -> int:
    end = _FUNCTION_END(text, start)
    return len(text) if end is None else end.end() if end[1] else end.start()


def read(text: str) -> Program:
    layout = _Layout(text)
    tables = layout.tables
    outer = PieceBuilder(closed=False)
    trimmed = text.rstrip()
    last_line = trimmed.count("\n")
    if layout.is_fragment:
        first = layout.entries[0].line
        outer.place(read_function(trimmed.split("\n", first)[-1], tables, fragment=True).piece, first)
        return Program("llvm", text, outer.finish(), outer.placements)
    if layout.header_line is not None:
        first = min([layout.header_line, *(entry.line for entry in layout.entries[:1])])
        outer.enter(outer.add(Form(MODULE, layout.target), first), first)
    locations: set[str] = set()
    for entry in layout.entries:
        if entry.rule == "function":
            function = read_function(entry.text, tables)
            outer.place(function.piece, entry.line)
            locations |= function.locations
        else:
            _add_definition(outer, entry, tables)
    # Only a whole module has a header. Without one, what the text refers to may well be elsewhere.
    if layout.header_line is not None:
        if missing := tables.missing() | (locations - tables.rows.keys()) | _check_symbols(outer):
            example = shorten(min(missing), 60)
            outer.problem(last_line, f"{example} is used but never defined: the dump is cut off or damaged")
        outer.leave(last_line)
    return Program("llvm", text, outer.finish(), outer.placements, tables.locate)


def _add_definition(outer: PieceBuilder, entry: _Entry, tables: Tables) -> None:
    rule, text, line = entry
    if rule is None:
        outer.opaque(text, line, "cannot read this line: it is in no function, and is not a new definition")
        return
    try:
        statement = parse_definition(text, rule)
    except (UnexpectedInput, Malformed) as error:
        outer.opaque(text, line, *complaint(error, rule.replace("_", " "), text))
        return
    names = statement.names
    form = resolved_form(statement, [tables.content(sigil + names[at]) for _, sigil, at in statement.references])
    outer.add(
        form,
        line,
        loc="" if statement.location is None else "!" + names[statement.location],
        symbols=tuple(names[at] for at in statement.symbols),
        # Types have names of their own, which may equal a global's.
        symbol="" if statement.defined is None or rule == "named_type" else names[statement.defined],
    )


def _check_symbols(outer: PieceBuilder) -> set[str]:
    """Report symbols that are defined twice, and return those that are used but not defined."""
    definitions = [(node.line, node.symbol) for node in outer.nodes]
    definitions += ((placement.line, placement.piece.nodes[0].symbol) for placement in outer.placements)
    defined: set[str] = set()
    for line, symbol in sorted(definitions):
        if symbol and symbol in defined:
            outer.problem(line, f"@{shorten(symbol, 60)} is defined twice")
        defined.add(symbol)
    used = {symbol for node in outer.nodes for symbol in node.symbols}
    used.update(symbol for placement in outer.placements for symbol in placement.piece.symbols)
    return {f"@{symbol}" for symbol in used - defined}
