"""One MLIR operation, with its value names and regions taken out, to a form, through grammars/mlir.lark."""

import re
from functools import cache
from typing import Any, NamedTuple

from lark import Transformer

from irparse.compilers.mlir.text import operations
from irparse.compilers.mlir.text.syntax import Printed, syntax_of
from irparse.compilers.mlir.text.types import looks_like_type, mlir_type, with_whole_types
from irparse.grammar import build_parser
from irparse.graph.piece import Form
from irparse.graph.types import UNKNOWN, Type
from irparse.quick_parser import QuickParser
from irparse.reading.driver import per_outline
from irparse.reading.syntax import STRING, split_commas

REGION = "{...}"
_REFERENCE = re.compile(rf'@((?>[\w.$]|-(?!>))++|{STRING})|\^([\w.$\-]++)|"(?>[^"\\\n]++|\\.)*+"?')
_SIZES = re.compile(r" ?\{[%, ]*+\}")
_FEW_RESULTS = 64
_VISIBILITY = ("public", "private", "nested")


class Statement(NamedTuple):
    form: Form
    groups: tuple[int, ...]
    """How many results each result name stands for."""
    symbols: tuple[str, ...]
    symbol: str
    labels: tuple[str, ...]
    loc: str

    @property
    def declares(self) -> bool:
        """The names in its text are those of a signature, and not operands."""
        return bool(self.symbol) or self.form.function


class TooManyResults(Exception):
    """A count such as `%0:999999`, which would cost memory out of all proportion to its text."""


class _Dictionary(str):
    """Its text with the entries in order of their keys."""

    entries: list[tuple[str, str]]


class _Location(str):
    pass


def _joined(items: list[str]) -> str:
    spaced = [item if item == "," else f" {item}" for item in items if type(item) is not _Location]
    return "".join(spaced).lstrip(" ")


class _Operations(Transformer[Any, Any]):
    def flat(self, items: list[str]) -> str:
        (text,) = items
        return _enclosed(text[0], " ".join(text[1:-1].split()), text[-1])

    def parens(self, items: list[str]) -> str:
        return _enclosed("(", _joined(items), ")")

    def brackets(self, items: list[str]) -> str:
        return _enclosed("[", _joined(items), "]")

    def angles(self, items: list[str]) -> str:
        return f"<{_joined(items)}>"

    def location(self, items: list[str]) -> str:
        return _Location(items[1][1:-1])

    def properties(self, items: list[str]) -> str:
        return items[1]

    def dictionary(self, items: list[str]) -> str:
        entries: list[list[str]] = [[]]
        for item in items:
            if item == ",":
                entries.append([])
            else:
                entries[-1].append(item)
        keyed = all(entry and (len(entry) == 1 or entry[1] == "=") for entry in entries)
        if not keyed or any("%" in item for item in items):
            return "{" + _joined(items) + "}"
        pairs = sorted((entry[0].strip('"'), _joined(entry[2:])) for entry in entries)
        text = _Dictionary("{" + ", ".join(f"{key} = {value}" if value else key for key, value in pairs) + "}")
        text.entries = pairs
        return text

    def generic(self, items: list[str]) -> tuple[str, list[str], bool]:
        return items[0][1:-1], items[1:], True

    def custom(self, items: list[str]) -> tuple[str, list[str], bool]:
        return str(items[0]), items[1:], False

    def start(self, parts: list[Any]) -> Statement:
        results, (name, items, generic) = parts
        groups = tuple(int(r.partition(":")[2].strip(" =") or 1) for r in results.split(",")) if results else ()
        if sum(groups) > _FEW_RESULTS + sum(map(len, items)):
            raise TooManyResults
        return _statement(operations.full_name(name), groups, items, generic)


def _enclosed(opener: str, inside: str, closer: str) -> str:
    # A signature must read the same with locations, which keep it from being one token.
    return opener + inside.replace("% :", "%:") + closer


def _statement(name: str, groups: tuple[int, ...], items: list[str], generic: bool) -> Statement:
    attrs, items, loc = _take_dictionaries_and_location(items)
    symbol = attrs.pop("sym_name", "").strip('"')
    if not generic and not groups and (operations.defines_symbol(name) or (items and items[0] in _VISIBILITY)):
        at = next((i for i, item in enumerate(items[:6]) if item.startswith("@")), None)
        symbol = symbol if at is None else items.pop(at)[1:].strip('"')
    references = _References()
    if attrs:
        attrs = {key: references.take(value).replace("\\25", "%") for key, value in sorted(attrs.items())}
    items = [references.take(item) if "@" in item or "^" in item else str(item) for item in items]
    text = _joined(items)
    if symbol and operations.symbol_name_matters(name, text, attrs, REGION in text):
        attrs["sym_name"] = symbol
    if not generic:
        attrs = _inline_attributes(name, items) | attrs
    results = sum(groups)
    on_buffers = "memref<" in text
    types = _result_types(name, items, results) if results else ()
    access, syntax = None, syntax_of(name)
    whole = with_whole_types(items) if " <" in text else items
    exact = _with_encoding(types if whole == items or not results else _result_types(name, whole, results), whole)
    if syntax.access or syntax.results:
        printed = Printed(name, attrs, whole, text.count("%"), exact, generic)
        access = syntax.access(printed) if syntax.access else None
        if results and syntax.results and (better := syntax.results(printed)) and len(better) == results:
            exact = tuple(better)
    # The text holds all that the types follow from, so stored fingerprints outlast a better rule.
    type_key = None if exact == types else "\1".join(type.text for type in types)
    if access is None and (on_buffers or name.startswith("llvm.")):
        access = operations.access_of(name, _outs(items), _operand_types(items))
    effect = operations.effect_of(name, attrs, access, results, on_buffers)
    form = Form(name, attrs, exact, text, effect, access, function=operations.is_function(name), type_key=type_key)
    return Statement(form, groups, tuple(references.symbols), symbol, tuple(references.labels), loc)


def _with_encoding(types: tuple[Type, ...], items: list[str]) -> tuple[Type, ...]:
    """A comparison's result has the encoding of its operands."""
    if len(types) == 1 and types[0].dtype == "bool" and types[0].kind == "tensor" and items[-2:-1] == [":"]:
        layout = None if types[0].layout else mlir_type(items[-1]).layout
        return (mlir_type(f"{types[0].text[:-1]}, {layout}>"),) if layout else types
    return types


class _References:
    """Takes the names of symbols and blocks out of text, since they are noise there."""

    def __init__(self) -> None:
        self.symbols: list[str] = []
        self.labels: list[str] = []

    def take(self, text: str) -> str:
        return _REFERENCE.sub(self._replace, text) if "@" in text or "^" in text else str(text)

    def _replace(self, match: re.Match[str]) -> str:
        if match[1]:
            self.symbols.append(match[1].strip('"'))
        elif match[2]:
            self.labels.append(match[2])
        else:
            return match[0]
        return match[0][0]


def _take_dictionaries_and_location(items: list[str]) -> tuple[dict[str, str], list[str], str]:
    attrs: dict[str, str] = {}
    rest: list[str] = []
    loc = ""
    for item in items:
        if type(item) is _Location:
            loc = str(item)
        elif type(item) is _Dictionary and rest[-1:] != ["="] and not any(key in attrs for key, _ in item.entries):
            attrs.update(item.entries)
            if rest[-1:] == ["attributes"]:
                rest.pop()
        else:
            rest.append(item)
    return attrs, rest, loc


def _inline_attributes(name: str, items: list[str]) -> dict[str, str]:
    """`dims = [0]` and the like, and a constant's value. They stay in the form's text too."""
    attrs = {}
    for at in range(1, len(items) - 1) if "=" in items else ():
        if items[at] == "=" and items[at - 1].isidentifier():
            end = at + 4 if items[at + 2 : at + 3] == ["x"] else at + 2
            attrs[items[at - 1]] = " ".join(items[at + 1 : end])
    if name.endswith(".constant") and items:
        attrs["value"] = items[0]
    return attrs


def _outs(items: list[str]) -> range:
    if "outs" not in items[:-1]:
        return range(0)
    at = items.index("outs")
    first = sum(item.count("%") for item in items[:at])
    return range(first, first + items[at + 1].count("%"))


def _operand_types(items: list[str]) -> list[Type]:
    at = _last(items, "->")
    if at < 2 or items[at - 2] != ":" or not items[at - 1].startswith("("):
        return []
    return _types_in(items[at - 1 : at])


def _last(items: list[str], token: str) -> int:
    return len(items) - 1 - items[::-1].index(token) if token in items else -1


def _types_in(items: list[str]) -> list[Type]:
    if items and items[0].startswith("("):
        items = split_commas(items[0][1:-1])
    elif any(">, " in item for item in items):
        items = [part for item in items for part in split_commas(item)]
    return [mlir_type(item) for item in items if looks_like_type(item)]


def _result_types(name: str, items: list[str], count: int) -> tuple[Type, ...]:
    if fixed := operations.fixed_result(name):
        return (fixed,) * count
    arrow, colon = _last(items, "->"), _last(items, ":")
    if name.startswith(operations.SIZED_DIALECTS):
        types = _sized_results(name, items)[-count:]
    elif arrow > colon or (arrow >= 0 and REGION in items[arrow:]):
        types = _types_in(items[arrow + 1 :])[:count]
    elif colon >= 0:
        section = items[colon + 1 :]
        if (target := max(_last(section, "to"), _last(section, "into"))) >= 0:
            types = _types_in(section[target + 1 :])
        elif "from" in section:
            types = _types_in(section[: section.index("from")])
        else:
            types = operations.results_of_list(name, _types_in(section), items[colon - 1], count)
    elif "outs" in items[:-1]:
        types = _types_in(split_commas(items[items.index("outs") + 1][1:-1].partition(":")[2]))
    else:
        types = [mlir_type("i1")] if items in (["true"], ["false"]) else []
    return tuple(types) if len(types) == count else (UNKNOWN,) * count


def _sized_results(name: str, items: list[str]) -> list[Type]:
    """Types in the order of the text, of which the results are the last. One that is tied to an operand is unknown."""
    if "count" in items and REGION in items[: items.index("count")]:
        items = items[: items.index("count")]
    arrow = _last(items, "->")
    types = []
    for at in range(max(arrow, 0), len(items)):
        item, before = items[at], items[max(at - 3, 0) : at]
        if item.startswith("(") and before[-1:] in (["->"], ["=>"]):
            entries = (_SIZES.sub("", entry) for entry in split_commas(item[1:-1]))
            texts = (entry.rpartition(" in ")[2].rpartition(" as ")[2] for entry in entries)
            types += [mlir_type(text) if looks_like_type(text) else UNKNOWN for text in texts]
        elif item == "%" and 0 <= arrow < at and before[-1] in ("->", "in") and items[at + 1 : at + 2] != ["as"]:
            types.append(UNKNOWN)
        # What follows `= dense<...> :` is the type of an initial value.
        elif looks_like_type(item) and before[::2] != ["=", ":"]:
            printed = mlir_type(item)
            types.append(printed if arrow >= 0 else operations.result_of_printed(name, printed))
    return types


@cache
def _parser() -> QuickParser:
    return build_parser("mlir", _Operations(), plain_tokens=True)


@per_outline
def parse_statement(text: str) -> Statement:
    """Raises `lark.UnexpectedInput` or `TooManyResults`."""
    statement: Any = _parser().parse(text)
    assert isinstance(statement, Statement)
    return statement
