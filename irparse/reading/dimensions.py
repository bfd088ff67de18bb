"""Gives symbolic sizes their values, and hides their names from the fingerprint and the diff."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from irparse.graph.piece import OUTSIDE, Argument, Form, Piece
from irparse.graph.program import Program
from irparse.graph.types import Type
from irparse.knowledge.dimensions import dimensions_of


def _names_of(piece: Piece, format: str) -> list[str]:
    names: list[str] | None = piece.memo.get("sizes")
    if names is None:
        dimensions = dimensions_of(format)
        names = piece.memo["sizes"] = list(dict.fromkeys(dimensions.names(piece))) if dimensions else []
    return names


def size_names(program: Program, parts: Iterable[int] | None = None) -> list[str]:
    """Return the symbolic sizes of some parts, or of all."""
    pieces = program.pieces if parts is None else [program.pieces[part] for part in parts]
    return list(dict.fromkeys(name for piece in pieces for name in _names_of(piece, program.format)))


def specialised(program: Program, values: Mapping[str, int]) -> Program:
    """Return the program as if the values had been printed. Its text stays as it was."""
    dimensions = dimensions_of(program.format)
    if dimensions is None or values.keys().isdisjoint(size_names(program)):
        return program
    key = ("specialised", *values.items())
    if key not in program.memo:
        found = dimensions.specialised(program, values)
        outer = replace(found.outer, problems=program.outer.problems)
        program.memo[key] = replace(found, text=program.text, outer=outer, memo={})
    result: Program = program.memo[key]
    return result


def with_types(piece: Piece, change: Callable[[Type], Type]) -> Piece:
    """Return a piece in which each result and argument has the type that `change` makes of its own."""

    @cache
    def changed(form: Form) -> Form:
        return replace(form, types=tuple(map(change, form.types)), _digest=b"")

    blocks = [
        replace(block, arguments=[argument._replace(type=change(argument.type)) for argument in block.arguments])
        for block in piece.blocks
    ]
    return replace(
        piece, nodes=[replace(node, form=changed(node.form)) for node in piece.nodes], blocks=blocks, memo={}
    )


def without_size_names(piece: Piece, format: str) -> Piece:
    """Return a piece that compares as if its sizes were numbered in order of use. It still shows their names."""
    if "numbered" not in piece.memo:
        names = _names_of(piece, format)
        piece.memo["numbered"] = _numbered(piece, names) if names else None
    numbered: Piece = piece.memo["numbered"] or piece
    return numbered


def _numbered(piece: Piece, names: list[str]) -> Piece:
    numbers = {name: f"\2{at}" for at, name in enumerate(names)}
    hide = partial(re.compile(r"(?<![\w.])\w++").sub, lambda word: numbers.get(word[0], word[0]))

    @cache
    def compared(form: Form) -> Form:
        types = "\1".join(type.text for type in form.types) if form.type_key is None else form.type_key
        attrs = {key: hide(value) for key, value in form.attrs.items()}
        return replace(form, _digest=Form(form.name, attrs, text=hide(form.text), type_key=hide(types)).digest)

    def argument_of(block: int, argument: Argument) -> Argument:
        return Argument(hide(argument.name) if block == OUTSIDE else argument.name, argument.type, hide(argument.key))

    blocks = [
        replace(block, arguments=[argument_of(at, argument) for argument in block.arguments])
        for at, block in enumerate(piece.blocks)
    ]
    return replace(
        piece, nodes=[replace(node, form=compared(node.form)) for node in piece.nodes], blocks=blocks, memo={}
    )
