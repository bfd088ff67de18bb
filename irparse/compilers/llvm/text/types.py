"""LLVM's types, and the type of each instruction's result."""

import re
from collections.abc import Callable
from dataclasses import replace

from irparse.compilers.llvm.text.atoms import Field, render, type_span
from irparse.compilers.llvm.text.opcodes import CALLS, CASTS, OPERAND_COUNTS
from irparse.graph.types import UNKNOWN, Kind, Type, dimension, normal_dtype
from irparse.reading.driver import memoized
from irparse.reading.syntax import split_commas

_SEQUENCE = re.compile(r"[\[<]((?:vscale x )?\d++) x ")
_SHAPED = re.compile(r"((?>[\[<](?:vscale x )?\d++ x )*+)([^\]>*(]++)[\]>]*+").fullmatch
_NUMBER = re.compile(r"i\d++|half|bfloat|float|double|fp128|x86_fp80").fullmatch
_DEEPEST_MEMBER = 16


@memoized
def llvm_type(text: str) -> Type:
    """Pointers and structs have no dtype: their size depends on the data layout."""
    shaped = _SHAPED(text)
    if shaped is None:
        return Type(text)
    shape = tuple(map(dimension, _SEQUENCE.findall(shaped[1])))
    dtype = normal_dtype(shaped[2]) if _NUMBER(shaped[2]) else None
    if not shape and not dtype:
        return Type(text)
    kind: Kind = "scalar" if not shape else "vector" if text.startswith("<") else "tensor"
    return Type(text, dtype, shape, kind=kind)


def buffer_type(text: str) -> Type:
    return replace(llvm_type(text), kind="buffer")


def type_text(atoms: Field) -> str:
    start, end = type_span(atoms)
    return render([atoms[start:end]])


def return_type(atoms: Field) -> str:
    """A call prints its result's type, or the whole type of a variadic callee."""
    start, end = type_span(atoms)
    is_signature = end - start > 1 and atoms[end - 1].text == "(" and atoms[end - 2].text not in ("addrspace", "target")
    return render([atoms[start : end - 1 if is_signature else end]])


def result_type(opcode: str, fields: list[Field]) -> Type:
    """`fields` are the operands, as many as the opcode needs."""
    if opcode == "alloca":
        return _allocated(fields)
    if opcode in CALLS:
        text = return_type(fields[0])
    elif opcode in CASTS:
        text = next((type_text(fields[0][at:]) for at, atom in enumerate(fields[0]) if atom.text == "to"), "")
    elif opcode == "extractvalue":
        text = _member(type_text(fields[0]), [render([index]) for index in fields[1:]])
    elif opcode in _RESULTS:
        text = _RESULTS[opcode]([type_text(atoms) for atoms in fields])
    else:
        text = type_text(fields[0]) if opcode in OPERAND_COUNTS and fields else ""
    return llvm_type(text) if text else UNKNOWN


def _allocated(fields: list[Field]) -> Type:
    element = type_text(fields[0])
    count = render([fields[1][-1:]]) if len(fields) > 1 and type_text(fields[1]) else "1"
    if count == "1":
        return buffer_type(element)
    if count.isdigit():
        return buffer_type(f"[{count} x {element}]")
    one = llvm_type(element)
    return Type(f"[? x {element}]", one.dtype, ("?", *(one.shape or ())), kind="buffer")


def _element(sequence: str) -> str:
    start = _SEQUENCE.match(sequence)
    return sequence[start.end() : -1] if start else ""


def _with_lanes_of(vector: str, element: str) -> str:
    start = _SEQUENCE.match(vector)
    return f"{start[0]}{element}>" if start and element else element


def _member(aggregate: str, indices: list[str]) -> str:
    for index in indices[:_DEEPEST_MEMBER]:
        if aggregate.endswith(("}", "}>")):
            members = split_commas(aggregate.removeprefix("<").removesuffix(">")[1:-1])
            aggregate = next((member for at, member in enumerate(members) if str(at) == index), "")
        else:
            aggregate = _element(aggregate)
    return aggregate if len(indices) <= _DEEPEST_MEMBER else ""


def _address(types: list[str]) -> str:
    """The type of a computed address, which is not printed where pointers are typed."""
    pointer = _element(types[1]) or types[1]
    vector = next((text for text in types[1:] if text.startswith("<")), "")
    return _with_lanes_of(vector, pointer) if pointer.startswith("ptr") else ""


# From the types of the operands. Other known opcodes give their first operand's type.
_RESULTS: dict[str, Callable[[list[str]], str]] = {
    **dict.fromkeys(("icmp", "fcmp"), lambda types: _with_lanes_of(types[0], "i1")),
    **dict.fromkeys(("select", "atomicrmw", "va_arg"), lambda types: types[1]),
    **dict.fromkeys(("catchswitch", "catchpad", "cleanuppad"), lambda _: "token"),
    "cmpxchg": lambda types: f"{{ {types[1]}, i1 }}",
    "extractelement": lambda types: _element(types[0]),
    "shufflevector": lambda types: _with_lanes_of(types[2], _element(types[0])),
    "getelementptr": _address,
}
