"""One way to ask for an operation's opcode, inputs, outputs and numbers, however its dialect prints them."""

import re
import struct
from collections.abc import Iterable, Sequence
from functools import cache

from irparse.compilers.xla.hlo.shapes import tuple_members
from irparse.graph.piece import Form
from irparse.graph.site import Site
from irparse.graph.types import UNKNOWN, Type
from irparse.reading.driver import memoized

_VERSION = re.compile(r"_v\d++$")
_INTEGERS = re.compile(r"-?\d{1,19}")
_QUOTED = re.compile(r'"([^"]*+)"')
_HEX = re.compile(r'dense<"0x((?>[0-9A-Fa-f]{16})++)"')
_RESULT_FIRST = ("hlo.copy-start", "hlo.send", "hlo.recv")


@memoized
def opcode(name: str) -> str:
    """`hlo.dynamic-slice` and `vhlo.dynamic_slice_v1` are both `dynamic_slice`."""
    return _VERSION.sub("", name.partition(".")[2]).replace("-", "_")


def leaves(types: Iterable[Type]) -> list[Type]:
    """The types, with each tuple replaced by its arrays."""
    return [leaf for type in types for leaf in (type.elements if type.kind == "tuple" else (type,))]


def inputs(site: Site) -> list[Type]:
    """The types of its operands, without the buffers that it writes."""
    types, access = site.operand_types, site.form.access
    return [type for at, type in enumerate(types) if at not in access.writes] if access else types


def outputs(site: Site) -> Sequence[Type]:
    """The arrays that it makes: its results, the buffers that it writes, or what an asynchronous start will give."""
    form = site.node.form
    if form.access and form.access.writes:
        types = site.operand_types
        return [types[at] for at in form.access.writes if at < len(types)]
    if not form.types or form.types[0].kind != "tuple":
        return form.types
    if lists_operands(form):
        return leaves(tuple_members(form.types[0])[1:2] or [UNKNOWN])
    return leaves(tuple_members(form.types[0])[:1] or [UNKNOWN] if form.name in _RESULT_FIRST else form.types)


def lists_operands(form: Form) -> bool:
    """Whether it is an asynchronous start whose tuple holds its operands, then its results, then any context."""
    if form.name == "hlo.all-reduce-start":
        # Older versions give it only its results.
        return any(type.text.startswith("((") for type in form.types)
    return form.name.endswith("-start") and form.name not in _RESULT_FIRST


def output(site: Site) -> Type:
    """The first of its outputs."""
    found = outputs(site)
    return found[0] if found else UNKNOWN


def target_of(site: Site) -> str:
    """Return a custom call's target. It is an attribute, or in MLIR's pretty form the last symbol."""
    attrs = site.attrs
    quoted = _QUOTED.search(attrs.get("custom_call_target") or attrs.get("call_target_name") or "")
    return quoted[1] if quoted else "".join(site.node.symbols[-1:])


def said(site: Site) -> str:
    """Join the text and the attributes. The pretty forms of MLIR keep some attributes only in their text."""
    form = site.node.form
    return " ".join((form.text, *(f"{key}={value}" for key, value in form.attrs.items())))


@cache
def _value_of(keys: str) -> re.Pattern[str]:
    quote = r'(?>\\22|[\\"])*+'
    wrappers = r"(?>#vhlo\.\w++<)?+(?>dense<|array<i\d++:?+)?+"
    return re.compile(rf'(?:(?<=\\22)|\b)(?:{keys}){quote} ?[=:] ?{wrappers}((?>[-\d\[\]{{x_, "]|\\(?>22)?+)*+)')


def numbers(text: str, keys: str) -> list[int] | None:
    """The integers after the first of some keys, given as a pattern, in HLO, MLIR or JSON. None if there is no key."""
    match = _value_of(keys).search(text)
    return None if match is None else integers(match[1].replace("\\22", ""))


def number(text: str, keys: str) -> int | None:
    """The first of `numbers`."""
    found = numbers(text, keys)
    return found[0] if found else None


def integers(text: str) -> list[int]:
    """All integers in a text."""
    return [int(digits) for digits in _INTEGERS.findall(text)]


def dense_integers(attribute: str) -> list[int]:
    """The values of an MLIR array of i64, which is printed in hexadecimal once it is long."""
    if match := _HEX.search(attribute):
        return [value for (value,) in struct.iter_unpack("<q", bytes.fromhex(match[1]))]
    return integers(attribute.partition("dense<")[2].partition(">")[0])
