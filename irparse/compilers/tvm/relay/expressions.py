"""Adds the nodes of Relay expressions to a piece, and resolves their variables."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from irparse.compilers.tvm.relay.statements import Declaration, Term
from irparse.compilers.tvm.tir_text.attributes import PLACEHOLDER
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import Argument, Effect, Form, Ref
from irparse.graph.types import UNKNOWN, Type
from irparse.reading.driver import memoized

# For a function printed without its module's types: capitalised names, and the constructors of the prelude's tensors.
_LIKELY_CONSTRUCTOR = re.compile(r"[A-Z]\w*+|tensor(?:\d|_nil|_constructor)_\w++").fullmatch
_LONGEST_FIELD_PATH = 8


class Value(NamedTuple):
    """An expression as its user sees it."""

    text: str
    operands: tuple[Ref | str, ...] = ()
    symbols: tuple[str, ...] = ()
    node: int | None = None
    """The operation that the expression itself is, if it is one."""


@memoized
def _variant(form: Form, constructor: str, pure: bool, inline: bool) -> Form:
    if constructor:
        form = replace(form, name="core.construct", attrs={**form.attrs, "constructor": constructor}, _digest=b"")
    return replace(form, effect=Effect.NONE if pure else form.effect, inline=inline)


class Expressions:
    def __init__(self, builder: PieceBuilder, constructors: frozenset[str]) -> None:
        self.builder = builder
        self.line = 0
        self.slots: dict[str, str] = {}
        self.defined: dict[str, Ref] = {}
        """Every name so far. A shared value is printed where it is first used, and later used outside that scope."""
        self.pure_closures: set[Ref] = set()
        self.last_effect = -1
        self._constructors = constructors
        self._constants: dict[str, int] = {}

    def name(self, declaration: Declaration) -> str:
        """A variable that two functions declare has a suffix in the second, but only on the declaration."""
        return self.slots[declaration.slot].removesuffix("-malformed-ir")

    def define(self, name: str, ref: Ref) -> None:
        self.builder.define(name, ref)
        self.defined[name] = ref

    def enter(self, owner: int, parameters: Iterable[Declaration] = ()) -> None:
        arguments = [Argument(self.name(p), p.type, p.type.text + p.detail if p.detail else None) for p in parameters]
        self.builder.enter(owner, self.line, arguments)
        for slot, argument in enumerate(arguments):
            self.defined[argument.name] = (~self.builder.block, slot)

    def value(self, root: Term, *, temporary: bool = False) -> Value:
        """Add the operations of a statement's value, operands first. `temporary` if `%N =` names it."""
        values: list[Value] = []
        stack = [(root, False)]
        while stack:
            term, ready = stack.pop()
            if term.children and not ready:
                stack.append((term, True))
                stack.extend((child, False) for child in reversed(term.children))
            elif term.kind == "variable":
                values.append(self._variable(term, inline=bool(stack), prefer_field=temporary and not stack))
            elif term.kind == "constant":
                values.append(self._constant(term))
            elif term.form is not None:
                first = len(values) - len(term.children)
                values[first:] = [self._operation(term, term.form, values[first:], inline=bool(stack))]
            elif term.kind == "word" and not stack and self._is_constructor(term.name):
                values.append(self._operation(term, Form("", types=(term.type,)), (), inline=False))
            else:
                values.append(Value(term.shown, (), (term.name,) if term.kind == "global" else ()))
        return values[0]

    def _is_constructor(self, name: str) -> bool:
        return name in self._constructors or _LIKELY_CONSTRUCTOR(name) is not None

    def _operation(self, term: Term, form: Form, arguments: Sequence[Value], *, inline: bool) -> Value:
        operands = [operand for argument in arguments for operand in argument.operands]
        constructor = term.name if self._is_constructor(term.name) else ""
        pure = form.name == "core.call" and not self.pure_closures.isdisjoint(arguments[0].operands)
        if constructor or pure or inline:
            form = _variant(form, constructor, pure, inline)
        symbols = tuple(symbol for argument in arguments for symbol in argument.symbols)
        index = self.builder.add(form, self.line, operands, loc=self.slots.get(term.span, ""), symbols=symbols)
        if form.effect:
            self.last_effect = index
        return Value(PLACEHOLDER, ((index, 0),), (), index)

    def _constant(self, term: Term) -> Value:
        assert term.form is not None
        entry = self.slots[term.name]
        index = self._constants.get(entry)
        if index is None or term.type not in (UNKNOWN, *self.builder.nodes[index].form.types):
            index = self._constants[entry] = self.builder.add(term.form, self.line, loc=self.slots.get(term.span, ""))
        return Value(PLACEHOLDER, ((index, 0),))

    def _variable(self, term: Term, *, inline: bool, prefer_field: bool) -> Value:
        name, fields = self._split(self.slots[term.name], prefer_field=prefer_field)
        value = Value(PLACEHOLDER, (self.builder.scope.get(name) or self.defined.get(name) or name,))
        for position, field in enumerate(fields, 1):
            last = position == len(fields)
            form = _getitem(field, term.type if last else UNKNOWN)
            value = self._operation(term._replace(name=""), form, [value], inline=inline or not last)
        return value

    def _split(self, printed: str, *, prefer_field: bool) -> tuple[str, list[str]]:
        """Tell the variable `%input.1` from field 1 of `%input`. A `%N` never names a plain variable."""
        known = printed in self.defined or printed in self.builder.scope
        if known and not prefer_field:
            return printed, []
        name, fields = printed, list[str]()
        while len(fields) < _LONGEST_FIELD_PATH:
            name, _, field = name.rpartition(".")
            if not name or not field.isdecimal():
                break
            fields.insert(0, field)
            if name in self.defined or name.isdecimal():
                return name, fields
        name, _, field = printed.rpartition(".")
        return (name, [field]) if prefer_field and name and field.isdecimal() and not known else (printed, [])


@memoized
def _getitem(field: str, type: Type) -> Form:
    return Form("core.getitem", {"index": field}, (type,), PLACEHOLDER)
