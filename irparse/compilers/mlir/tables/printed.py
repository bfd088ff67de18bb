"""Reads numbers and types from the text of an operation, in its custom form or its generic one."""

import re
from functools import reduce

from irparse.compilers.mlir.text.types import mlir_type
from irparse.graph.site import Site
from irparse.graph.types import Type
from irparse.knowledge.meanings import operand

_INTEGER = re.compile(r"(?<![\w.])-?\d{1,19}(?![\w.])")
_LIST = re.compile(r"(?:array<\w++:?|dense<)?([\d\-\[\], ]*+)(?:$|[>:])")
_IN_ANGLES = r"<(?>[^<>\-]++|->?|{})*+>"
_ARRAY_TYPE = re.compile(r"(?<![\w.])(?:tensor|memref|vector)" + reduce(str.format, [_IN_ANGLES] * 4).format("(?!)"))
_SPACES = {
    "3": "shared",
    "#gpu.address_space<workgroup>": "shared",
    "#gpu.address_space<private>": "private",
    **{f"#tpu.memory_space<{name}>": name for name in ("vmem", "smem", "host")},
}


def integers(text: str | None) -> list[int] | None:
    """The numbers of `3 : i64`, `[1, 2]`, `array<i64: 1, 2>` or `dense<[1, 2]>`. None for any other text."""
    match = _LIST.match(text) if text and len(text) < 1000 else None
    return [int(number) for number in _INTEGER.findall(match[1])] if match else None


def integer(text: str | None, default: int | None = None) -> int | None:
    """The one number in an attribute, or `default` if there is no such attribute."""
    if text is None:
        return default
    found = integers(text)
    return found[0] if found and len(found) == 1 else None


def per_axis(text: str | None, axes: int, default: int) -> list[int] | None:
    """An attribute's number for each axis. One number stands for all."""
    found = [default] if text is None else integers(text)
    if found and len(found) == 1:
        return found * axes
    return found if found is not None and len(found) == axes else None


def segment_sizes(site: Site) -> list[int] | None:
    """How many operands each of its groups has, which only the generic form prints."""
    return integers(site.attrs.get("operandSegmentSizes") or site.attrs.get("operand_segment_sizes"))


def array_types(text: str) -> list[Type]:
    """The tensors, memrefs and vectors that a text names, in order."""
    return [mlir_type(found) for found in _ARRAY_TYPE.findall(text)]


def size_at(type: Type, axis: int) -> int | None:
    """The length of an axis, or None if it is dynamic or not there."""
    shape = type.shape or ()
    size = shape[axis] if -len(shape) <= axis < len(shape) else None
    return size if isinstance(size, int) else None


def memory_space(type: Type) -> str:
    """The memory that a buffer's type names, or "" for the device's main memory."""
    return _SPACES.get((type.layout or "").rpartition(", ")[2], "") if type.kind == "buffer" else ""


def first_operand_size(site: Site) -> int | None:
    """The elements of its first operand."""
    return operand(site, 0).size


def global_array(site: Site) -> Type | None:
    """The type of a global, if that is an array."""
    declared = array_types(site.attrs.get("type") or site.attrs.get("global_type") or site.form.text[-2000:])
    declared = declared or array_types(site.form.text[:2000])
    return declared[-1] if declared else None


def has_initial_value(site: Site) -> bool:
    """Whether a global is given one, after `=` or in parentheses."""
    untyped = _ARRAY_TYPE.sub("", site.form.text[:4000])
    if untyped.startswith("()"):
        return "initial_value" in site.attrs or "value" in site.attrs
    return "=" in untyped or "(" in untyped


def is_private(function: Site) -> bool:
    """Whether only its own module can call it."""
    return function.form.text.startswith("private") or function.attrs.get("sym_visibility") == '"private"'


def has_keyword(site: Site, word: str) -> bool:
    """Whether it has a keyword, which the generic form prints as an attribute."""
    return word in site.attrs or f"is_{word}" in site.attrs or word in site.form.text[:200].split()
