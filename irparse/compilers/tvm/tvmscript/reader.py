"""Cuts TVMScript into functions, and reads what lies between them."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from irparse.compilers.tvm.tvmscript.functions import Function, FunctionReader, with_attrs
from irparse.compilers.tvm.tvmscript.lines import join_wrapped, scan
from irparse.compilers.tvm.tvmscript.metadata import read_table
from irparse.compilers.tvm.tvmscript.plans import Kind, Plan, dialect_for
from irparse.compilers.tvm.tvmscript.statements import plan_for
from irparse.compilers.tvm.tvmscript.vocabulary import BUFFER_FIELDS
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import MODULE, OUTSIDE, Form, Piece
from irparse.graph.program import Program
from irparse.graph.types import Type
from irparse.reading.driver import Functions
from irparse.reading.syntax import indent_of

_DECORATOR = r"@[\w.]*\.(?:prim_func|function)\b"
_FUNCTION = re.compile(rf"([ \t]*+)(?:{_DECORATOR}|def \w)").match
_CLASS = re.compile(r"class (\w++)(?:\(\))?:").fullmatch
_IMPORT = re.compile(r"from [\w.]++ import \w|import [\w.]++(?: as \w++)?$").match
_TABLE = re.compile(r'metadata = [\w.]*load_json\("""').match
_TABLE_END = re.compile(r'"""\) *+$|(?=\n(?:@|# from |metadata = ))', re.M).search
_WRAPPED_LINES = re.compile(r"[^\n]*+(?:\n(?![ \t]*+(?:@|def |class ))[^\n]*+){0,1000}").match
_LAST_WORD = re.compile(r"[ :=(,]([A-Za-z_][\w.]*+)$").search
_TRAILER = re.compile(r"(?>\s++|#(?! Metadata omitted)[^\n]*+)*+\Z").match
_HEADER = re.compile(r"^(?:@|class |def |metadata = |(?:# )?from tvm|import )", re.M).search
_STATEMENT_FIRST = re.compile(r"(?>\s++|#[^\n]*+)*+(?!@|def |class )\S").match
_CUT_OFF = "the dump is cut off"
# A TIR function cannot end with one of these, for each is there for the sake of what follows it.
_PRELUDES = frozenset(
    (
        "tir.axis",
        "tir.reads",
        "tir.writes",
        "tir.where",
        "tir.match_buffer",
        "tir.attr",
        "tir.launch_thread",
        "core.var",
    )
)


class _Known(NamedTuple):
    piece: Piece
    """The piece of `function`. The cache weighs an entry by its first field."""
    function: Function
    length: int
    """How many characters it takes up, with the end of its last line."""
    uses_metadata: bool


_functions: Functions[_Known] = Functions()


@lru_cache(maxsize=16)
def _next_function(indent: str, decorated: bool) -> re.Pattern[str]:
    return re.compile(f"\n{indent}{_DECORATOR}" if decorated else f"\n{indent}(?:{_DECORATOR}|def )")


def read(text: str) -> Program:
    if _HEADER(text) or not _STATEMENT_FIRST(text):
        return _ModuleReader(text).read()
    return Program("tvmscript", text, FunctionReader(text.split("\n"), "Module", {}).read_statements())


class _ModuleReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._outer = PieceBuilder(closed=False)
        self._dialect = dialect_for(True, "R", frozenset(("Module",)), False)
        self._position = 0
        self._line = 0
        self._last_line = 0
        self._name = "Module"
        self._module: int | None = None
        self._module_indent = 0
        self._awaits_class = False
        self._has_members = False
        self._constants: dict[str, Type] = {}
        self._table_digest = ""
        self._uses_metadata = False
        self._as_printed = False
        self._accounts_for_metadata = False
        self._unjoinable_until = 0

    def read(self) -> Program:
        text = self._text
        while self._position < len(text):
            if text[self._position] == "\n":
                self._position += 1
                self._line += 1
            elif start := _FUNCTION(text, self._position):
                self._read_function(start[1])
            else:
                self._read_line()
        self._close_module()
        if self._as_printed and not self._outer.placements and self._outer.blocks[-1].owner < 0:
            self._outer.problem(self._last_line, f"no module or function follows the imports: {_CUT_OFF}")
        program = Program("tvmscript", text, self._outer.finish(), self._outer.placements)
        if self._outer.nodes and not self._outer.problems:
            self._check_whole()
        return program

    def _read_function(self, indent: str) -> None:
        text, start = self._text, self._position
        following = _next_function(indent, text[start + len(indent)] == "@").search(text, start)
        chunk = text[start : following.start() if following else len(text)]
        is_pasted = chunk.startswith("def ") and not (self._has_members or self._as_printed or self._outer.nodes)
        key = (chunk, self._name, self._table_digest, "pasted" if is_pasted else "")
        known = _functions.read(key, lambda: self._build(chunk, is_pasted))
        function = known.function
        if self._module is not None and len(indent) <= self._module_indent:
            self._close_module()
        self._outer.place(function.piece, self._line)
        self._has_members = True
        self._uses_metadata |= known.uses_metadata
        self._position += known.length
        self._line += function.line_count
        self._last_line = self._line - 1
        if following is None and not function.piece.problems and _TRAILER(text, min(self._position, len(text))):
            self._check_ending(function, chunk.rstrip())

    def _build(self, chunk: str, is_pasted: bool) -> _Known:
        lines = chunk.split("\n")
        function = FunctionReader(lines, self._name, self._constants).read(is_pasted=is_pasted)
        length = sum(map(len, lines[: function.line_count])) + function.line_count
        return _Known(function.piece, function, length, 'metadata["' in chunk)

    def _check_ending(self, function: Function, text: str) -> None:
        """Look for signs that the last function of the text stops early."""
        last = function.last
        if last.kind is Kind.ATTRIBUTES or (last.steps and last.steps[0].form.name in _PRELUDES):
            self._outer.problem(self._last_line, f"the function ends before its body: {_CUT_OFF}")
        elif word := _LAST_WORD(scan(text[text.rfind("\n") + 1 :])[0][-200:]):
            root, _, field = word[1].partition(".")
            free = [given.name for given in function.piece.blocks[OUTSIDE].arguments]
            if root in ("T", "R"):
                is_cut = root in free or bool(field and field not in BUFFER_FIELDS)
            else:
                is_cut = root in free and root not in self._outer.scope and len(re.findall(rf"\b{root}\b", text)) == 1
            if is_cut:
                self._outer.problem(self._last_line, f"{word[1]} is not defined: {_CUT_OFF}")

    def _check_whole(self) -> None:
        """Look for signs that the text stops between two functions."""
        outer = self._outer
        if not any(node.form.name == MODULE for node in outer.nodes):
            return
        defined = {placed.piece.nodes[0].symbol for placed in outer.placements} | {n.symbol for n in outer.nodes}
        for placed in outer.placements:
            if placed.piece.problems:
                return
            for symbol in placed.piece.symbols:
                if symbol not in defined:
                    line = next(node.line for node in placed.piece.nodes if symbol in node.symbols)
                    outer.problem(placed.line + line, f"the module has no function {symbol}: {_CUT_OFF}")
                    return
        if self._as_printed and self._uses_metadata and not self._accounts_for_metadata:
            outer.problem(self._last_line, f'TVM would end this module with "# Metadata omitted": {_CUT_OFF}')

    def _read_line(self) -> None:
        text, start = self._text, self._position
        stop = text.find("\n", start)
        line = text[start : len(text) if stop < 0 else stop]
        code = line.strip()
        length = len(line)
        if code.startswith("#"):
            self._as_printed |= code.startswith("# from tvm.script import ")
            self._accounts_for_metadata |= code.startswith("# Metadata omitted")
        elif table := _TABLE(code):
            length = self._read_table(start + indent_of(line) + table.end()) - start
        elif code and not _IMPORT(code):
            length = self._read_statement(line)
        self._line += text.count("\n", start, start + length) + 1
        self._position += length + 1

    def _read_table(self, start: int) -> int:
        """Return the position at which the table's last line ends."""
        text = self._text
        ending = _TABLE_END(text, start)
        stop, end = ending.span() if ending else (len(text.rstrip()),) * 2
        if stop == end:
            self._outer.problem(self._line, f"the metadata table does not end: {_CUT_OFF}")
        elif _TRAILER(text, end):
            self._outer.problem(self._line, f"nothing follows the metadata table: {_CUT_OFF}")
        self._close_module()
        form, self._constants = read_table(text[start:stop])
        self._table_digest, self._accounts_for_metadata = form.attrs["digest"], True
        self._outer.add(form, self._line, end=self._line + text.count("\n", start, stop))
        return end

    def _read_statement(self, line: str) -> int:
        """Read a statement that is in no function; return its length."""
        code = line.strip()
        if header := _CLASS(scan(code)[0]):
            if not self._awaits_class:
                self._open_module(Form(MODULE), line)
                self._outer.problem(self._line, "this class has no decorator")
            self._name, self._awaits_class, self._last_line = header[1], False, self._line
            assert self._module is not None
            self._outer.nodes[self._module].symbol = self._name
            return len(line)
        plan = plan_for(code, self._dialect)
        lines = [line]
        if plan.kind is Kind.UNREADABLE and self._line >= self._unjoinable_until and scan(code)[1] > 0:
            window = _WRAPPED_LINES(self._text, self._position)
            candidates = window[0].split("\n") if window else lines
            joined, last = join_wrapped(candidates, 0)
            if joined is None:
                self._unjoinable_until = self._line + last
            else:
                plan, lines = plan_for(joined, self._dialect), candidates[: last + 1]
        end = self._line + len(lines) - 1
        if not self._add(plan, line, end):
            reason = plan.note if plan.kind is Kind.UNREADABLE else "it is in no function"
            text = " ".join(part.strip() for part in lines)
            self._outer.opaque(text, self._line, f"cannot read this statement: {reason}", end=end)
        self._last_line = end
        return sum(map(len, lines)) + len(lines) - 1

    def _add(self, plan: Plan, line: str, end: int) -> bool:
        outer = self._outer
        module = outer.nodes[self._module] if self._module is not None else None
        if plan.kind is Kind.NOTHING and module:
            self._has_members = True
            return True
        if len(plan.steps) != 1 or plan.inline:
            return False
        form, _, symbols, _, names, _ = plan.steps[0]
        if plan.kind is Kind.DECORATOR and form.name == MODULE:
            self._open_module(form, line)
            self._awaits_class = True
        elif plan.kind is Kind.ATTRIBUTES and form.name == MODULE and module:
            module.form = with_attrs(module.form, form.attrs)
            module.symbols += symbols
            outer.add_operands(self._module or 0, reversed(plan.inputs))
            self._has_members = True
        elif form.name == "core.var":
            if indent_of(line) <= self._module_indent:
                self._close_module()
            outer.add(form, self._line, reversed(plan.inputs), names, end=end)
        elif form.name == "core.bind" and module and "ExternFunc(" in form.text:
            outer.add(replace(form, name="core.declare", types=(), _digest=b""), self._line, end=end, symbol=names[0])
            self._has_members = True
        else:
            return False
        return True

    def _open_module(self, form: Form, line: str) -> None:
        self._close_module()
        self._module = self._outer.add(form, self._line)
        self._module_indent, self._has_members = indent_of(line), False
        self._outer.enter(self._module, self._line)

    def _close_module(self) -> None:
        if self._module is None:
            return
        if self._awaits_class:
            self._outer.problem(self._outer.nodes[self._module].line, "no class follows this decorator")
        elif not self._has_members:
            self._outer.problem(self._last_line, f"the module has no body: {_CUT_OFF}")
        self._outer.leave(self._last_line, keep_names=True)
        self._module, self._awaits_class = None, False
