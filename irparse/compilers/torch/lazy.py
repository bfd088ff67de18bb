"""The lazy tensor IR, `IR { ... }`, as PyTorch/XLA and PyTorch's own lazy backend print it."""

import re
from functools import partial

from irparse.graph.builder import PieceBuilder
from irparse.graph.location import Location, Provenance
from irparse.graph.piece import FUNCTION, Effect, Form, Piece, Ref
from irparse.graph.program import Program
from irparse.graph.types import UNKNOWN, Type, dimension, normal_dtype
from irparse.reading.driver import Functions, memoized
from irparse.reading.syntax import split_commas

_START = re.compile(r"^(?=[ \t]*+IR \{ *$)", re.M)
_NODE = re.compile(r"%(\w++) = ((?:[^:]|:(?!:))*?) ?(?<!\w)(\w++)::(\w++)\(([%\w., ]*+)\)(?:, (.++))?").fullmatch
_NAME = re.compile(r"%(\w++) =").match
_SHAPES = re.compile(r"(?<!\w)(\w++)\[([^\[\]]*+)\](\{[^{}]*+\})?").finditer
_ATTRIBUTE = re.compile(r"(\w++)(?:=|: )(.*+)").fullmatch
_FRAME = re.compile(r"(?:([^@]*+)@)?(.*):(\d{1,9})").fullmatch
_COUNTER = re.compile(r"\.\d++$")
_RESTATED = ("xla_shape", "num_outputs", "NodeType")
_ORDERED = ("xla.send", "xla.recv")
_GRAPH = Form(FUNCTION, function=True)
_RETURN = Form("core.return")

_pieces: Functions[tuple[Piece, int]] = Functions()


@memoized
def _types(text: str) -> tuple[Type, ...]:
    """One for each output: `f32[2,3]{1,0}`, `(f32[2]{0}, s64[2]{0})`, or `[Float[2,3]]` in PyTorch's own backend."""
    found = (
        Type(shape[0], normal_dtype(shape[1]), tuple(map(dimension, split_commas(shape[2]))), shape[3], "tensor")
        for shape in _SHAPES(text)
    )
    return tuple(found) or (Type(text) if text else UNKNOWN,)


def _attributes(text: str) -> dict[str, str]:
    pairs: list[tuple[str, list[str]]] = [("", [])]
    for part in split_commas(text):
        if pair := _ATTRIBUTE(part):
            pairs.append((pair[1], [pair[2]]))
        else:
            pairs[-1][1].append(part)
    return {key: ", ".join(parts) for key, parts in pairs if parts and key not in _RESTATED}


@memoized
def _form(name: str, types: str, attrs: tuple[tuple[str, str], ...]) -> Form:
    named = dict(attrs)
    text = named.pop("", "")
    return Form(name, named, _types(types), text, Effect.WRITE if name in _ORDERED else Effect.NONE)


def _operand(builder: PieceBuilder, text: str) -> str | Ref:
    """`%3.1` is the second output of `%3`."""
    name, _, slot = text.lstrip("%").partition(".")
    ref = builder.scope.get(name)
    if ref and slot.isdecimal() and len(slot) < 9 and int(slot) < len(builder.nodes[ref[0]].form.types):
        return ref[0], int(slot)
    return text.lstrip("%")


def _read_graph(text: str) -> tuple[Piece, int]:
    """The nodes that are marked `ROOT` are the operands of a `core.return` at the closing brace."""
    builder, lines = PieceBuilder(), text.split("\n")
    builder.enter(builder.add(_GRAPH, 0, symbol="main"), 0)
    roots: list[tuple[int, str, Ref]] = []
    for number, line in enumerate(map(str.strip, lines[1:]), 1):
        if line == "}":
            builder.add(_RETURN, number, [ref for _, _, ref in sorted(roots)])
            builder.leave(number)
            return builder.finish(), number + 1
        if node := _NODE(line):
            attrs = _attributes(node[6] or "")
            root, loc = attrs.pop("ROOT", None), f"{attrs.pop('scope', '')}\n{attrs.pop('location', '')}"
            form = _form(f"{node[3]}.{node[4]}", node[2], tuple(attrs.items()))
            operands = [_operand(builder, operand) for operand in split_commas(node[5])]
            index = builder.add(form, number, operands, (node[1],), loc=loc.strip() and loc)
            if root is not None:
                roots += ((len(root), root, (index, slot)) for slot in range(len(form.types)))
        elif line:
            name = _NAME(line)
            builder.opaque(line, number, "cannot read this node", 0, (name[1],) if name else ())
    return builder.finish(len(lines) - 1), len(lines)


def read(text: str) -> Program:
    """Each `IR { }` is a function."""
    outer, line = PieceBuilder(), 0
    for position, chunk in enumerate(_START.split(text)):
        taken = 0
        if position:
            piece, taken = _pieces.read(chunk.rstrip(), partial(_read_graph, chunk.rstrip()))
            outer.place(piece, line)
        for number, stray in enumerate(chunk.split("\n")[taken:], line + taken):
            if stray.strip():
                outer.opaque(stray, number, "this line is in no graph")
        line += chunk.count("\n")
    return Program("lazy", text, outer.finish(), outer.placements, _locate)


def _locate(loc: str) -> Provenance | None:
    """Reads a scope such as `Net.1/Linear.2/aten::addmm.1` and, on the next line, `forward@model.py:12`."""
    scope, _, position = loc.partition("\n")
    frame = _FRAME(position[:4096])
    layer = "/".join(_COUNTER.sub("", part) for part in scope.split("/") if "::" not in part)
    frames = (Location(frame[2], int(frame[3]), frame[1]),) if frame else ()
    return Provenance(frames, scope or None, layer or None) if frames or scope else None
