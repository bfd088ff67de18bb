"""Adds the nodes of TIR expressions to a piece, and resolves their variables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from irparse.compilers.tvm.tir.terms import integer
from irparse.compilers.tvm.tir_text import dtypes
from irparse.compilers.tvm.tir_text.attributes import PLACEHOLDER, without_meta_indices
from irparse.compilers.tvm.tir_text.statements import Expr, group, render
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import Access, Effect, Form, Ref
from irparse.graph.types import UNKNOWN, Type
from irparse.reading.driver import memoized

_PURE = frozenset({
    "abs", "acos", "acosh", "address_of", "asin", "asinh", "atan", "atan2", "atanh", "bitwise_and", "bitwise_not",
    "bitwise_or", "bitwise_xor", "broadcast", "call_llvm_pure_intrin", "call_pure_extern", "cast", "ceil", "clz",
    "copysign", "cos", "cosh", "erf", "exp", "exp10", "exp2", "fabs", "floor", "floordiv", "floormod", "fma", "fmod",
    "hypot", "if_then_else", "isfinite", "isinf", "isnan", "isnullptr", "large_uint_imm", "ldexp", "likely", "log",
    "log10", "log1p", "log2", "max", "min", "nearbyint", "nextafter", "popcount", "pow", "q_multiply_shift",
    "q_multiply_shift_per_axis", "ramp", "reduce", "reinterpret", "round", "rsqrt", "select", "shift_left",
    "shift_right", "shuffle", "sigmoid", "sin", "sinh", "sqrt", "tan", "tanh", "trunc", "tvm_access_ptr", "tvm_tuple",
    "type_annotation", "vectorcombine", "vectorhigh", "vectorlow", "vscale",
})  # fmt: skip
_RENAMED = {"tvm_if_then_else": "if_then_else", "tvm_address_of": "address_of", "tvm_handle_is_null": "isnullptr"}
_IMPURE_PREFIXES = ("tvm_", "llvm_intrin", "prefetch")
_COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
_SHORT_BROADCAST = re.compile(r"x(\d{1,6})").fullmatch
_LOAD = Access(reads=(0,))
VIEW = Access(view_of=0)


class Value(NamedTuple):
    """An expression as its user sees it: literals, and a placeholder for each operand."""

    text: str
    refs: tuple[Ref | str, ...] = ()
    """A name stands for a variable that nothing defines."""
    type: Type = UNKNOWN


def joined(parts: Sequence[str], values: Sequence[Value]) -> Value:
    """A list of values has the type of its last, which for indices gives the lanes of the access."""
    text = parts[0] + "".join(value.text + part for value, part in zip(values, parts[1:], strict=True))
    return Value(text, tuple(ref for value in values for ref in value.refs), values[-1].type if values else UNKNOWN)


def with_derived(form: Form, attrs: Mapping[str, str]) -> Form:
    """Add attributes that other operations decide. They stay out of the digest, so one edit changes one form."""
    return replace(form, attrs={**form.attrs, **attrs}, _digest=form.digest)


@memoized
def _form(name: str, text: str, type: Type, printed: str, effect: Effect, access: Access | None, inline: bool) -> Form:
    """Only a type that is `printed` is compared; one inferred from the operands is not this operation's fact."""
    return Form(name, {}, (type,), text, effect, access, inline=inline, type_key=printed)


class Expressions:
    def __init__(self, builder: PieceBuilder) -> None:
        self.builder = builder
        self.line = 0
        self.lasting: dict[str, Ref] = {}
        """Names declared at their first use, which stay valid after the region of that use."""
        self.declared: dict[str, str] = {}
        """The types of variables, which are printed only once."""
        self.bare_allocations: set[Ref] = set()
        self.unflattened = False
        """A `realize` of TVM 0.6 was seen, so `A(i, j)` may be a load."""

    def type_of(self, ref: Ref | str) -> Type:
        return UNKNOWN if isinstance(ref, str) else self.builder.type_of(ref)

    def declared_type(self, variable: Expr) -> Type:
        if variable.type:
            self.declared[variable.name] = variable.type
        return dtypes.value_type(self.declared.get(variable.name, ""))

    def lookup(self, name: str) -> Ref | None:
        return self.builder.scope.get(name) or self.lasting.get(name)

    def value(self, root: Expr, *, statement: bool = False) -> Value:
        """Add the operations of an expression, operands first. With `statement`, the last one owns the line."""
        values: list[Value] = []
        stack = [(root, False)]
        while stack:
            expr, ready = stack.pop()
            if expr.kind == "literal":
                values.append(Value(expr.parts[0]))
            elif expr.kind == "variable":
                values.append(self._variable(expr))
            elif ready:
                first = len(values) - len(expr.children)
                values[first:] = [self._combine(expr, values[first:], inline=bool(stack) or not statement)]
            else:
                if expr.kind == "call" and self._is_tensor(expr.name):
                    expr = Expr("load", ("", "", ""), tensor_element(expr))
                stack.append((expr, True))
                stack.extend((child, False) for child in reversed(expr.children))
        return values[0]

    def access_type(self, buffer: Value, indices: Value) -> Type:
        """The type of what a load or a store moves."""
        element = dtypes.element_of(buffer.type)
        lanes = dtypes.lanes_of(indices.type)
        # An index into a bare allocation counts scalars, whatever was allocated.
        bare = not self.bare_allocations.isdisjoint(buffer.refs)
        return dtypes.with_lanes(element, lanes) if lanes > 1 or bare else element

    def bind(self, variable: Expr, value: Value, *, inline: bool) -> Value:
        printed = self.declared_type(variable)
        type = printed if printed.text else value.type
        access = VIEW if value.refs and dtypes.is_address(type) else None
        form = _form("tir.let", value.text, type, printed.text, Effect.NONE, access, inline)
        return self._add(form, value.refs, (variable.name,))

    def _add(self, form: Form, refs: Sequence[Ref | str], names: tuple[str, ...] = (), symbol: str = "") -> Value:
        index = self.builder.add(form, self.line, refs, names, symbols=(symbol,) if symbol else ())
        return Value(PLACEHOLDER, ((index, 0),), form.types[0])

    def _variable(self, expr: Expr) -> Value:
        ref = self.lookup(expr.name)
        if ref is None and (expr.type or expr.name in self.declared or expr.name.startswith("meta[")):
            entry = without_meta_indices(expr.name) if expr.name.startswith("meta[") else ""
            name = "core.var" if not entry or entry.endswith(("Var]", "Buffer]")) else "core.constant"
            form = Form(name, types=(self.declared_type(expr),), text=entry, inline=True)
            ref = self.lasting[expr.name] = (self.builder.add(form, self.line, (), (expr.name,)), 0)
        return Value(PLACEHOLDER, (ref or expr.name,), self.type_of(ref or expr.name))

    def _is_tensor(self, callee: str) -> bool:
        """TVM 0.6 prints the load of a tensor like a call."""
        return self.unflattened and (callee in self.builder.scope or intrinsic_name(callee) is None)

    def _combine(self, expr: Expr, values: list[Value], *, inline: bool) -> Value:
        if expr.kind == "let":
            return values[1]
        if expr.kind == "bind":
            return self.bind(expr, values[0], inline=True)
        whole = joined(expr.parts, values)
        if expr.kind == "group":
            return whole
        if expr.kind == "buffer":
            type = declared_buffer_type(expr)
            form = _form("tir.decl_buffer", whole.text, type, "", Effect.NONE, VIEW, True)
            declared = self._add(form, whole.refs, (expr.name,))
            self.lasting[expr.name] = self.builder.scope[expr.name]
            return declared
        if expr.kind == "load":
            type = dtypes.value_type(expr.type) if expr.type else self.access_type(values[0], values[1])
            return self._add(_form("tir.load", whole.text, type, "", Effect.READ, _LOAD, inline), whole.refs)
        if expr.kind == "operator":
            type = _result_type(expr.name, expr, values)
            return self._add(_form(f"tir.{expr.name}", whole.text, type, "", Effect.NONE, None, inline), whole.refs)
        return self._call(expr, values, whole, inline=inline)

    def _call(self, expr: Expr, values: list[Value], whole: Value, *, inline: bool) -> Value:
        intrinsic = intrinsic_name(expr.name)
        symbol = expr.name[1:] if intrinsic is None and expr.name.startswith("@") else ""
        name = "core.call" if symbol else f"tir.{intrinsic or 'call_extern'}"
        text = whole.text[len(symbol) + 1 :] if symbol else whole.text
        addresses = tuple(at for at, ref in enumerate(whole.refs) if dtypes.is_address(self.type_of(ref)))
        effect, access = Effect.NONE, None
        if intrinsic == "tvm_access_ptr" and addresses:
            access = Access(view_of=addresses[-1])
        elif intrinsic == "tvm_struct_get":
            effect = Effect.READ
        elif intrinsic not in _PURE:
            # What a function of the module does to its arguments is read off its body.
            effect, access = Effect.WRITE, None if symbol else Access(addresses, addresses, partial=True)
        type = _result_type(intrinsic or "", expr, values)
        return self._add(_form(name, text, type, expr.type, effect, access, inline), whole.refs, symbol=symbol)


def tensor_element(call: Expr) -> tuple[Expr, Expr]:
    """The buffer and the indices of `A(i, j)`."""
    return Expr("variable", ("",), name=call.name), group("[", call.children, "]")


def declared_buffer_type(buffer: Expr) -> Type:
    return dtypes.buffer_type(buffer.type, map(render, buffer.children[2].children))


@memoized
def intrinsic_name(callee: str) -> str | None:
    """The name after `tir.` of what is built into TVM; None for a function or a tensor of the user's."""
    name = callee.removeprefix("@")
    if name.startswith("tir."):
        return name.removeprefix("tir.")
    if dtypes.is_dtype(name) or name == "handle":
        return "cast"
    if _SHORT_BROADCAST(name):
        return "broadcast"
    name = _RENAMED.get(name, name)
    return name if name in _PURE or name.startswith(_IMPURE_PREFIXES) else None


def _result_type(name: str, expr: Expr, operands: list[Value]) -> Type:
    if expr.type or name == "cast":
        return dtypes.value_type(expr.type or expr.name)
    if name in ("ramp", "broadcast") and operands:
        short = _SHORT_BROADCAST(expr.name)
        lanes = integer(short[1] if short else operands[-1].text)
        return dtypes.with_lanes(operands[0].type, lanes) if lanes else UNKNOWN
    if expr.kind == "call" and name not in ("min", "max", "floordiv", "floormod", "select"):
        return UNKNOWN
    values = operands[1:] if name == "select" else operands
    alike = next((value.type for value in values if value.type.text), UNKNOWN)
    return dtypes.with_lanes(dtypes.value_type("bool"), dtypes.lanes_of(alike)) if name in _COMPARISONS else alike
