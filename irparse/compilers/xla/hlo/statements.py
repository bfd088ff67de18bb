"""One HLO statement to a form, through grammars/hlo.lark."""

import json
import re
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Transformer

from irparse.grammar import build_parser
from irparse.graph.piece import FUNCTION, MODULE, Effect, Form
from irparse.graph.types import Type, dimension, normal_dtype
from irparse.reading.driver import memoized
from irparse.reading.syntax import split_commas

CALLEE_KEYS = (
    "calls", "to_apply", "condition", "body", "select", "scatter", "true_computation", "false_computation",
    "branch_computations", "called_computations",
)  # fmt: skip
LITERAL_OPCODES = {"parameter": "number", "constant": "value"}
_EFFECTFUL = frozenset(
    {"infeed", "outfeed", "send", "send-done", "recv", "recv-done", "rng", "rng-get-and-update-state"}
)
# Tables of source positions and instruction names, which say nothing about the computation.
_NOISE = ("metadata", "origin", "stack_frame_index", "debug_attributes")
_ARRAY = re.compile(r"\b([a-z]\w*+)\[([^\[\]]*+)\](?:\{([^{}]*+)\})?")
_COMMENT = re.compile(r"/\*\w++=\d*+\*/ ?")
_NAME = re.compile(r"%?([\w.\-]++)")


class Statement(NamedTuple):
    form: Form
    name: str
    operands: tuple[str, ...] = ()
    callees: tuple[str, ...] = ()
    metadata: str = ""
    predecessors: tuple[str, ...] = ()


class Malformed(Exception):
    """The grammar accepts the statement's outline, but its parts are wrong."""


class _Statements(Transformer[Any, Any]):
    def group(self, parts: list[str]) -> str:
        return "".join(parts)

    value = shape = signature = parenthesized = nested = group

    def attribute(self, parts: list[str]) -> tuple[str, str]:
        return str(parts[0]), parts[1]

    def module(self, parts: list[Any]) -> Statement:
        return Statement(Form(MODULE, _attributes(parts[1:])), _plain(parts[0]))

    def computation(self, parts: list[Any]) -> Statement:
        # The signature only repeats the parameters and the root.
        attrs = {"entry": "true"} if parts[0] else {}
        return Statement(Form(FUNCTION, attrs, function=True), _plain(parts[1]))

    def computation_end(self, parts: list[Any]) -> Statement:
        return Statement(Form(FUNCTION, _attributes(parts)), "")

    def instruction(self, parts: list[Any]) -> Statement:
        root, name, shape, opcode, arguments, *pairs = parts
        attrs = _attributes(pairs)
        callees: list[str] = []
        for key in attrs:
            if key in CALLEE_KEYS:
                names = _NAME.findall(attrs[key])
                callees += names
                attrs[key] = ", ".join("@" for _ in names)
        predecessors = tuple(_NAME.findall(attrs.pop("control-predecessors", "")))
        operands: tuple[str, ...] = ()
        if opcode in LITERAL_OPCODES:
            attrs[LITERAL_OPCODES[opcode]] = arguments[1:-1]
        else:
            operands = operand_names(arguments[1:-1])
        if root:
            attrs["root"] = "true"
        effectful = opcode in _EFFECTFUL or attrs.get("custom_call_has_side_effect") == "true"
        form = Form(f"hlo.{opcode}", attrs, (hlo_type(shape),), effect=Effect.WRITE if effectful else Effect.NONE)
        return Statement(form, _plain(name), operands, tuple(callees), dict(pairs).get("metadata", ""), predecessors)


def _plain(name: str) -> str:
    return str(name).removeprefix("%")


def _attributes(pairs: list[tuple[str, str]]) -> dict[str, str]:
    return {key: _canonical(key, value) for key, value in sorted(pairs) if key not in _NOISE}


def _canonical(key: str, value: str) -> str:
    if key == "frontend_attributes":
        return "{" + ",".join(sorted(split_commas(value[1:-1]))) + "}"
    if key == "backend_config" and value.startswith('{"'):
        try:
            return json.dumps(json.loads(value), sort_keys=True, separators=(",", ":"))
        except (ValueError, RecursionError):
            return value
    return _COMMENT.sub("", value)


def operand_names(text: str) -> tuple[str, ...]:
    """The names in an operand list, whose shapes, if printed, only repeat the definitions'."""
    names = []
    for operand in split_commas(_COMMENT.sub("", text)):
        match = _NAME.fullmatch(operand.rpartition(" ")[2])
        if match is None:
            raise Malformed(f"{operand[:40]!r} is not an operand")
        names.append(match[1])
    return tuple(names)


@memoized
def hlo_type(text: str) -> Type:
    if text.startswith("("):
        leaves = tuple(hlo_type(match[0]) for match in _ARRAY.finditer(text))
        return Type(_COMMENT.sub("", text), kind="tuple", elements=leaves)
    match = _ARRAY.match(text)
    if match is None:
        return Type(text)
    shape = tuple(dimension(size.strip()) for size in match[2].split(",") if size)
    return Type(text, normal_dtype(match[1]), shape, match[3], "tensor")


@cache
def _parser() -> Lark:
    return build_parser("hlo", _Statements(), ["module", "computation", "computation_end", "instruction"])


def parse_statement(text: str, rule: str) -> Statement:
    """Raises `lark.UnexpectedInput` or `Malformed`."""
    statement: Any = _parser().parse(text, start=rule)
    assert isinstance(statement, Statement)
    return statement
