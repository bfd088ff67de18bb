"""Types of values, with one spelling of each dtype for all formats."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

Kind = Literal["tensor", "buffer", "vector", "scalar", "tuple", "other"]
Shape = tuple[int | str, ...]

_NAMED_DTYPES = {
    "pred": "bool", "i1": "bool", "uint1": "bool", "boolean": "bool",
    "half": "f16", "float": "f32", "double": "f64", "bfloat": "bf16", "fp128": "f128", "x86_fp80": "f80",
    "long": "i64", "int": "i32", "short": "i16", "char": "i8", "byte": "u8",
    "complex<f32>": "c64", "complex<f64>": "c128", "complexfloat": "c64", "complexdouble": "c128",
}  # fmt: skip
_PREFIXES = {
    "float": "f",
    "bfloat": "bf",
    "int": "i",
    "s": "i",
    "si": "i",
    "uint": "u",
    "ui": "u",
    "complex": "c",
}
_SIZED = re.compile(r"([a-z]+)(\d{1,6})_?(e\d\w*)?")
_BITS = re.compile(r"(?:bf|[fiuc])(\d{1,6})(?:e\d\w*)?")
_OTHER_BITS = {"bool": 8, "index": 64, "tf32": 32}


def normal_dtype(spelling: str) -> str:
    """`float32`, `Float` and `f32` are `f32`; `s32` and `int32` are `i32`; `pred` and `i1` are `bool`."""
    name = spelling.lower()
    if name in _NAMED_DTYPES:
        return _NAMED_DTYPES[name]
    if match := _SIZED.fullmatch(name):
        return _PREFIXES.get(match[1], match[1]) + match[2] + (match[3] or "")
    return name


def dimension(text: str) -> int | str:
    """A size as a number, or as its text if it is symbolic."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else text


@dataclass(frozen=True)
class Type:
    """The type of a value. What the dump does not say is None."""

    text: str
    dtype: str | None = None
    shape: Shape | None = None
    layout: str | None = None
    kind: Kind = "other"
    elements: tuple["Type", ...] = field(default=(), compare=False)
    """The leaves of a tuple, flattened."""
    stored_bytes: int | None = field(default=None, compare=False)
    """Set by a reader where the layout pads or packs the elements."""

    @cached_property
    def size(self) -> int | None:
        """The number of elements, or None if a dimension is symbolic."""
        if self.shape is None:
            return None
        sizes = [size for size in self.shape if isinstance(size, int)]
        return math.prod(sizes) if len(sizes) == len(self.shape) <= 64 else None

    @cached_property
    def bytes(self) -> int | None:
        """Its size in memory, or None if that is unknown."""
        if self.stored_bytes is not None:
            return self.stored_bytes
        if self.kind == "tuple":
            parts = [element.bytes for element in self.elements]
            return None if None in parts else sum(part or 0 for part in parts)
        if self.dtype == "token":
            return 0
        match = _BITS.fullmatch(self.dtype or "")
        bits = int(match[1]) if match else _OTHER_BITS.get(self.dtype or "")
        size = self.size
        return None if bits is None or size is None else (size * bits + 7) // 8

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Type {self.text or '?'}>"


UNKNOWN = Type("")


def leaves(types: Iterable[Type]) -> list[Type]:
    """The types, with the elements of each tuple in its place. An empty tuple stays."""
    return [leaf for type in types for leaf in type.elements or (type,)]


def total_bytes(types: Sequence[Type]) -> int | None:
    """Add up their sizes. Return None if there are no types, or the size of one is unknown."""
    total = 0
    for type in types:
        if type.bytes is None:
            return None
        total += type.bytes
    return total if types else None
