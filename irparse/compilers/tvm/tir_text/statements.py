"""One line of printed TIR to a small tree, through grammars/tir_text.lark."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from lark import Transformer

from irparse.compilers.tvm.tir_text.attributes import canonical
from irparse.compilers.tvm.tir_text.lines import check_nesting
from irparse.grammar import build_parser
from irparse.quick_parser import QuickParser
from irparse.reading.driver import per_outline

_OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "==": "eq", "!=": "ne",
    "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "&&": "and", "||": "or",
}  # fmt: skip
_NAME = r"[^\W\d][\w.$]*+"
_NAMED_SUBJECT = re.compile(rf"({_NAME})|(iter_var\()({_NAME})(,.*+)|(\w++\()({_NAME}), 0x[0-9a-f]++\)").fullmatch


class Expr(NamedTuple):
    """`parts` is the text around the children: one more string than there are children."""

    kind: str
    """`literal`, `variable`, `buffer`, `load`, `call`, `operator`, `bind`, `let`, or `group` for mere syntax."""
    parts: tuple[str, ...]
    children: tuple["Expr", ...] = ()
    name: str = ""
    type: str = ""


class Statement(NamedTuple):
    kind: str
    """The name of its rule in the grammar."""
    exprs: tuple[Expr, ...]
    words: tuple[str, ...]
    """Its tokens in order, with an empty string for an optional one that is absent."""


def literal(text: str) -> Expr:
    return Expr("literal", (text,))


def group(opening: str, children: Sequence[Expr], closing: str, separator: str = ", ") -> Expr:
    parts = (opening, *[separator] * (len(children) - 1), closing) if children else (opening + closing,)
    return Expr("group", parts, tuple(children))


def walk(root: Expr) -> Iterator[Expr]:
    stack = [root]
    while stack:
        expr = stack.pop()
        yield expr
        stack.extend(reversed(expr.children))


def render(root: Expr, label: Callable[[str], str] = str) -> str:
    """The expression as text, with each variable's name passed through `label`."""
    out = []
    stack: list[Expr | str] = [root]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            out.append(item)
        elif item.kind == "variable":
            out.append(label(item.name))
        else:
            out.append(item.parts[0])
            for child, part in zip(reversed(item.children), reversed(item.parts), strict=False):
                stack += (part, child)
    return "".join(out)


class _Statements(Transformer[Any, Any]):
    def __default__(self, rule: str, parts: list[Any], meta: Any) -> Any:
        if rule.startswith("_"):
            # Lark's own rules for repetition, which it splices into their parents.
            return super().__default__(rule, parts, meta)  # type: ignore[no-untyped-call]
        exprs = tuple(part for part in parts if isinstance(part, Expr))
        return Statement(str(rule), exprs, tuple(str(part or "") for part in parts if not isinstance(part, Expr)))

    def commented_attribute(self, parts: list[Any]) -> Statement:
        printed = parts[0][len("// attr [") : -2]
        named = _NAMED_SUBJECT(printed)
        if named is None:
            subject = literal(canonical(printed))
        else:
            variable = Expr("variable", ("",), name=named[1] or named[3] or named[6])
            opening = named[2] or named[5]
            subject = group(opening, [variable], named[4] or ")") if opening else variable
        return Statement("attribute", (subject, parts[2]), (str(parts[1]), ""))

    def ending(self, parts: list[str]) -> str:
        return parts[0]

    def number(self, parts: list[str]) -> Expr:
        return literal(str(parts[0]))

    string = number

    def variable(self, parts: list[Any]) -> Expr:
        return Expr("variable", ("",), (), str(parts[0]), (parts[1] or "")[2:])

    def buffer(self, parts: list[Any]) -> Expr:
        name, data, dtype, *rest = parts
        listed = group("Buffer(", [data, literal(str(dtype)), *map(_as_expr, rest)], ")")
        return listed._replace(kind="buffer", name=str(name), type=str(dtype))

    def parameters(self, parts: list[Expr]) -> Expr:
        return group("[", parts, "]")

    def extents(self, parts: list[Any]) -> Expr:
        return group("[", parts[1::2], "]")

    def interval(self, parts: list[Expr]) -> Expr:
        return group("", parts, "", ":")

    def place(self, parts: list[Expr]) -> Expr:
        return group("", parts, "", "")

    def keyword(self, parts: list[Any]) -> Expr:
        return group(str(parts[0]), parts[1:], "")

    def parenthesized(self, parts: list[Expr]) -> Expr:
        return parts[0]

    def binary(self, parts: list[Any]) -> Expr:
        left, operator, right = parts
        return Expr("operator", ("(", f" {operator} ", ")"), (left, right), _OPERATORS[operator])

    def negation(self, parts: list[Expr]) -> Expr:
        return Expr("operator", ("!", ""), (parts[0],), "not")

    def cast(self, parts: list[Any]) -> Expr:
        return Expr("operator", (f"cast({parts[0]}, ", ")"), (parts[1],), "cast", str(parts[0]))

    def load(self, parts: list[Any]) -> Expr:
        cast, place, predicate = parts
        if predicate is None:
            return Expr("load", (str(cast or ""), "", ""), place.children, type=(cast or "")[1:-2])
        return Expr("load", (str(cast or ""), "", " if ", ""), (*place.children, predicate), type=(cast or "")[1:-2])

    def let_in(self, parts: list[Expr]) -> Expr:
        variable, value, body = parts
        binding = Expr("bind", ("", ""), (value,), variable.name, variable.type)
        return Expr("let", ("let ", " in ", ""), (binding, body))

    def call(self, parts: list[Any]) -> Expr:
        callee = str(parts[0])
        listed = group(callee, [part for part in parts[1:] if isinstance(part, Expr)], ")")
        if callee == "IterVar(":
            return listed
        dtype = next((part.removeprefix("dtype=") for part in parts[1:] if isinstance(part, str)), "")
        return listed._replace(kind="call", name=callee[:-1], type=dtype)

    list = parameters


def _as_expr(part: Expr | str) -> Expr:
    return part if isinstance(part, Expr) else literal(str(part))


@cache
def _parser() -> QuickParser:
    return build_parser("tir_text", _Statements(), ["signature", "header", "statement"])


@per_outline
def _parse(text: str, rule: str) -> Statement:
    check_nesting(text)
    statement: Any = _parser().parse(text, start=rule)
    assert isinstance(statement, Statement)
    return statement


def parse_line(line: str, rule: str = "statement") -> Statement:
    """Raises `lark.UnexpectedInput`."""
    return _parse(line.strip(), rule)
