"""TorchScript graphs, as `print(module.graph)` shows them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from lark import Token, Transformer, UnexpectedInput

from irparse.compilers.torch.effects import RETURN, effects
from irparse.grammar import build_parser
from irparse.graph.builder import PieceBuilder
from irparse.graph.location import Provenance
from irparse.graph.piece import FUNCTION, Argument, Form, Piece
from irparse.graph.program import Program
from irparse.graph.types import UNKNOWN, Type, dimension, normal_dtype
from irparse.quick_parser import QuickParser
from irparse.reading.driver import Functions, Outlines, memoized
from irparse.reading.syntax import STRING, explain, indent_of, split_commas

_GRAPH_START = re.compile(r"^[ \t]*+(?:with (\S++) = )?graph\(", re.M)
_RULE = re.compile(
    r"\s*+(?:(?P<graph>(?:with \S++ = )?graph\()|(?P<block>block\d++\()|(?P<outputs>(?:return|->) ?\())"
).match
_STARTS_STATEMENT = re.compile(r"\s*+(?:%|= |block\d++\(|(?:return|->) ?\()").match
_BEFORE_LOCATION = re.compile(rf'(?>[^")]++|{STRING}|\)(?!, scope: | # ))*+\)?').match
_STRING = re.compile(STRING + "?")
_VALUE = r"%((?>[^\s,():%]++|::)++)"
_STRINGS_AND_NAMES = re.compile(rf"({STRING}?)|{_VALUE}").split
_DEFINED = re.compile(rf"{_VALUE} :").findall
_MANGLING = re.compile(r"___torch_mangle_\d++\.?")
_SUBGRAPH_KIND = re.compile(r"(\w++::\w+)_\d++").fullmatch
_SUBGRAPH_USE = re.compile(rf"{STRING}?|= (\w++::\w++)").findall
_ATTRIBUTE = re.compile(r"(\w++)=(.*)", re.S).fullmatch

_TENSOR = re.compile(
    r"(Tensor|B?Float\w*+|Double|Half|Long|U?Int\d*+|Short|Char|Byte|Bool|Complex\w++|QU?Int\w++)(?:\(((?>[^()]++|\([^()]*+\))*+)\))?"
).fullmatch
_TUPLE_LEAF = re.compile(r"[^\s,()]++(?:\((?>[^()]++|\([^()]*+\))*+\)[^\s,()]*+)?|(?<=\))[\[?]").findall
_SCALARS = {"int": "i64", "float": "f64", "bool": "bool", "complex": "c128"}
_GRAPH = Form(FUNCTION, function=True)

_Span = tuple[int, int]


class _Statement(NamedTuple):
    """All but the names, of which the first `len(form.types)` are defined and the others used."""

    form: Form
    subgraph: str = ""


def _span(part: Token | _Span) -> _Span:
    return (part.start_pos or 0, part.end_pos or 0) if isinstance(part, Token) else part


class _Parts(Transformer[Any, Any]):
    """Brackets become spans of the text, so that deep nesting copies nothing."""

    def group(self, parts: list[Any]) -> _Span:
        first, last = (_span(part) for part in (parts[0], parts[-1]))
        return first[0], last[1]

    type = attributes = nested = group

    def definitions(self, parts: list[Any]) -> list[Any]:
        return parts

    definition = operands = node = definitions

    def graph(self, parts: list[Any]) -> list[Any]:
        return [parts[-1], None, None, None, []]

    block = graph

    def outputs(self, parts: list[Any]) -> list[Any]:
        return [[], None, None, None, parts[0]]


@cache
def _parser() -> QuickParser:
    return build_parser("torchscript", _Parts(), ["graph", "block", "node", "outputs"])


@memoized
def _type(text: str) -> Type:
    if text.startswith("(") and text.endswith(")"):
        return Type(text, kind="tuple", elements=tuple(_leaf_type(leaf) for leaf in _TUPLE_LEAF(text)))
    return _leaf_type(text)


def _leaf_type(text: str) -> Type:
    if text in _SCALARS:
        return Type(text, _SCALARS[text], (), kind="scalar")
    tensor = _TENSOR(text)
    if tensor is None:
        return Type(text)
    details = split_commas(tensor[2] or "")
    # Older versions print a stride after each size, as `3:1`, or mark it with `!`.
    shape = tuple(dimension(size.partition(":")[0].rstrip("!")) for size in details if "=" not in size)
    strides = next((detail for detail in details if detail.startswith("strides=")), None)
    if tensor[1] == "Tensor":
        return Type(text, None, shape or None, strides, "tensor")
    return Type(text, normal_dtype(tensor[1]), None if tensor[2] is None else shape, strides, "tensor")


def _attributes(text: str) -> dict[str, str]:
    pairs: list[tuple[str, list[str]]] = []
    for part in split_commas(text):
        if pair := _ATTRIBUTE(part):
            pairs.append((pair[1], [pair[2]]))
        elif pairs:
            pairs[-1][1].append(part)
        else:
            pairs.append(("value", [part]))
    attrs = {key: ", ".join(parts) for key, parts in pairs if key != "warn_id"}
    # A tensor is padded into columns, and older versions break it into lines.
    return {key: value if '"' in value else " ".join(value.split()) for key, value in attrs.items()}


def _parse(text: str, rule: str, subgraphs: frozenset[str]) -> tuple[_Statement, list[str]]:
    parsed: Any = _parser().parse(text, start=rule)
    definitions, kind, attributes, scalars, operands = parsed
    names = [value[1:] for value in (*(value for value, _ in definitions), *operands)]
    types = tuple(_type(_MANGLING.sub("", text[slice(*span)])) if span else UNKNOWN for _, span in definitions)
    if kind is None:
        return _Statement(RETURN if rule == "outputs" else Form(rule, types=types)), names
    attrs = _attributes(_MANGLING.sub("", text[attributes[0] + 1 : attributes[1] - 1])) if attributes else {}
    kind, subgraph = str(kind), ""
    if kind.startswith("^"):
        kind, attrs["callable"] = "prim::PythonOp", kind[1:]
    elif (numbered := _SUBGRAPH_KIND(kind)) and (kind.startswith("prim::") or kind in subgraphs):
        kind, subgraph = numbered[1], kind
    name = kind.replace("::", ".")
    return _Statement(Form(name, attrs, types, str(scalars or ""), *effects(name, len(operands))), subgraph), names


_statements = Outlines(_parse)
_pieces: Functions[tuple[Piece, int]] = Functions()


def _statement(text: str, rule: str, subgraphs: frozenset[str]) -> tuple[_Statement, list[str]]:
    """Statements that differ only in names share the grammar's result. Raises `lark.UnexpectedInput`."""
    parts = _STRINGS_AND_NAMES(_MANGLING.sub("", text.strip()))
    names = [name for name in parts[2::3] if name]
    del parts[2::3]
    return _statements.read((subgraphs, *parts), names, text, rule, subgraphs)


def _open_brackets(line: str) -> int:
    code = _STRING.sub("", line) if '"' in line else line
    return code.count("[") - code.count("]")


def _cut(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """Each statement with its first and last line. A graph's header and a tensor constant can take several."""
    first = 0
    while first < len(lines):
        last = first
        if not first:
            while lines[last].rstrip().endswith(",") and last + 1 < len(lines) and "%" in lines[last + 1]:
                last += 1
        elif "[value=" in lines[first]:
            depth = _open_brackets(lines[first])
            while depth > 0 and last + 1 < len(lines) and not _STARTS_STATEMENT(lines[last + 1]):
                last += 1
                depth += _open_brackets(lines[last])
        if lines[first].strip():
            yield "\n".join(lines[first : last + 1]), first, last
        first = last + 1


class _Graph:
    """Builds the piece of one graph. `symbols` gives the symbol of each subgraph that its nodes name."""

    def __init__(self, symbol: str, symbols: dict[str, str]) -> None:
        self._builder = PieceBuilder()
        self._builder.add(_GRAPH, 0, symbol=symbol)
        self._symbols = symbols
        self._subgraphs = frozenset(symbols)
        self._indents: list[int] = []
        """The indentation of each open block's header."""
        self._owner: int | None = None
        """The node that a block would belong to."""

    def read(self, lines: list[str]) -> tuple[Piece, int]:
        """Return the piece, and how many of the lines it takes."""
        builder = self._builder
        for text, line, end in _cut(lines):
            start = _RULE(text)
            rule = (start and start.lastgroup) or "node"
            code = _BEFORE_LOCATION(text) if rule == "node" else None
            cut = code.end() if code and code[0].endswith(")") else len(text)
            try:
                statement, names = _statement(text[:cut], rule, self._subgraphs)
            except UnexpectedInput as error:
                self._unreadable(text, rule, line, end, error)
            else:
                self._add(statement, names, rule, text, line, end, text[cut:].strip())
            if not builder.depth:
                return builder.finish(), end + 1
        return builder.finish(len(lines) - 1), len(lines)

    def _unreadable(self, text: str, rule: str, line: int, end: int, error: UnexpectedInput) -> None:
        builder = self._builder
        message, column = explain(error, "node" if rule in ("node", "outputs") else f"{rule} header")
        column = column if line == end else 0
        defined = tuple(_DEFINED(text))
        if rule in ("graph", "block"):
            builder.problem(line, message, column)
            self._open(rule, text, line, [Argument(name) for name in defined])
            return
        index = builder.opaque(text, line, message, column, defined, end)
        if rule == "outputs":
            self._close(end)
        elif _STARTS_STATEMENT(text):
            self._owner = index

    def _add(
        self, statement: _Statement, names: list[str], rule: str, text: str, line: int, end: int, loc: str
    ) -> None:
        builder = self._builder
        form, subgraph = statement
        defined, used = names[: len(form.types)], names[len(form.types) :]
        while self._indents and indent_of(text) <= self._indents[-1]:
            builder.problem(line, "the block before this line has no `->`")
            self._close(line - 1)
        if rule in ("graph", "block"):
            self._open(rule, text, line, [Argument(*pair) for pair in zip(defined, form.types, strict=True)])
            return
        if rule == "outputs" and text.lstrip().startswith("->") and not self._indents:
            builder.opaque(text, line, "this `->` is in no block")
            return
        symbols = (self._symbols.get(subgraph, subgraph),) if subgraph else ()
        self._owner = builder.add(form, line, used, tuple(defined), end=end, loc=loc, symbols=symbols)
        if rule == "outputs":
            self._close(end)

    def _open(self, rule: str, text: str, line: int, arguments: list[Argument]) -> None:
        owner = 0
        if rule == "block":
            self._indents.append(indent_of(text))
            owner = self._builder.opaque("", line, "this block has no node") if self._owner is None else self._owner
        self._builder.enter(owner, line, arguments)
        self._owner = None

    def _close(self, line: int) -> None:
        self._owner = self._builder.blocks[self._builder.block].owner
        self._builder.leave(line)
        del self._indents[-1:]


class _Subgraphs:
    """Gives each subgraph a symbol of its own.

    Numbers restart in every graph, and a graph's subgraphs follow it depth first. So a `with` answers the
    latest use of its name that is still open.
    """

    def __init__(self, printed: set[str]) -> None:
        self._printed = printed
        self._uses: Counter[str] = Counter()
        self.waiting: dict[str, list[str]] = {}

    def define(self, kind: str) -> str:
        return self.waiting[kind].pop() if self.waiting.get(kind) else self._fresh(kind)

    def use(self, graph: str) -> dict[str, str]:
        symbols = {}
        for kind in dict.fromkeys(_SUBGRAPH_USE(graph)):
            if _SUBGRAPH_KIND(kind) and (kind.startswith("prim::") or kind in self._printed):
                symbols[kind] = self._fresh(kind)
                self.waiting.setdefault(kind, []).append(symbols[kind])
        return symbols

    def _fresh(self, kind: str) -> str:
        self._uses[kind] += 1
        return kind if self._uses[kind] == 1 else f"{kind}.{self._uses[kind]}"


def read(text: str) -> Program:
    outer = PieceBuilder()
    starts = list(_GRAPH_START.finditer(text))
    offsets = [*(start.start() for start in starts), len(text)]
    subgraphs = _Subgraphs({start[1] for start in starts if start[1]})
    _keep_stray_lines(outer, text[: offsets[0]].split("\n"), 0)
    line = text.count("\n", 0, offsets[0])
    for start, end in zip(starts, offsets[1:], strict=True):
        chunk = text[start.start() : end]
        symbol = subgraphs.define(start[1]) if start[1] else ""
        symbols = subgraphs.use(chunk)
        graph = chunk.rstrip()
        key = (graph, symbol, *symbols.items())
        lines = graph.split("\n")
        piece, taken = _pieces.read(key, partial(_Graph(symbol, symbols).read, lines))
        outer.place(piece, line)
        _keep_stray_lines(outer, lines[taken:], line + taken)
        line += chunk.count("\n")
    if missing := [kind for kind, symbols in subgraphs.waiting.items() if symbols]:
        outer.problem(text.rstrip().count("\n"), f"the subgraph {missing[0][:60]} is not printed: the dump is cut off")
    return Program("torchscript", text, outer.finish(), outer.placements, _locate)


def _keep_stray_lines(outer: PieceBuilder, lines: list[str], first: int) -> None:
    for line, text in enumerate(lines, first):
        if text.strip():
            outer.opaque(text, line, "this line is in no graph")


def _locate(loc: str) -> Provenance | None:
    """Read `, scope: __module.fc # model.py:12:0`, of which either part may be absent."""
    scope, _, position = f" {loc}".partition(" # ")
    name = scope.partition("scope: ")[2].strip()
    file, *numbers = position.rsplit(":", 2)
    line = dimension(numbers[0]) if numbers else None
    # Each part of a scope is the whole path of a module, and the last is the innermost.
    layer = name.rpartition("/")[2].removeprefix("__module").strip(".").replace(".", "/")
    found = Provenance.at(file or None, line if isinstance(line, int) else None, name or None)
    return found._replace(scope=layer if name.startswith("__module") else name or None) if file or name else None
