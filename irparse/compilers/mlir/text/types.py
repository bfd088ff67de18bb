"""MLIR types."""

import re
from dataclasses import replace
from functools import reduce

from irparse.compilers.mlir.text.syntax import syntax_of
from irparse.graph.types import Kind, Type, dimension, normal_dtype
from irparse.reading.driver import memoized
from irparse.reading.syntax import split_commas

_SCALAR = re.compile(r"(?:[su]?i|b?f|tf)\d++(?:E\w++)?|index|complex<f\d++>")
_SHAPED = re.compile(r"(tensor|memref|vector)< *+((?>(?:\d++|\?|\*|\[\d++\]) *+x *+)*+)(.*)>", re.S)
_LEAF = re.compile(r"tensor<(?>[^<>]++|<[^<>]*+>)*+>|!\w++\.token")
_KINDS: dict[str, Kind] = {"tensor": "tensor", "memref": "buffer", "vector": "vector"}
_TYPED_POINTER = re.compile(r"!llvm\.ptr<(\D.*)>")
_BRACE = re.compile(r"[ <]?\{|\}")
_SPACED_TYPE = re.compile(r"(?<![\w.])(tensor|![\w.]++) <")
ANGLES = reduce(str.format, [r"<(?>[^<>\-]++|->?|{})*+>"] * 12).format("(?!)")
"""A pattern for angle brackets with their content, nested as deep as layouts are."""


def with_whole_types(items: list[str]) -> list[str]:
    """The grammar takes apart a type that nests deeply, or is printed without its name. This puts each together."""
    whole: list[str] = []
    for item in items:
        if item.startswith("<") and whole and (whole[-1] == "tensor" or whole[-1].startswith("!")):
            item = f"{whole.pop()} {item}"
        if item.startswith("<") or (" <" in item and _SPACED_TYPE.search(item)):
            item = _with_angles(_SPACED_TYPE.sub(r"\1<", item))
        whole.append(item)
    return whole


def _with_angles(text: str) -> str:
    """`#layout {...}` was `#layout<{...}>`."""
    closers: list[str] = []

    def restored(brace: re.Match[str]) -> str:
        if brace[0] == "}":
            return closers.pop() if closers else "}"
        closers.append("}>" if brace[0] == " {" else "}")
        return "<{" if brace[0] == " {" else brace[0]

    return _BRACE.sub(restored, text)


def looks_like_type(text: str) -> bool:
    return text.startswith(("!", "tensor<", "memref<", "vector<", "tuple<", "none")) or bool(_SCALAR.fullmatch(text))


@memoized
def mlir_type(text: str) -> Type:
    if _SCALAR.fullmatch(text):
        return Type(text, normal_dtype(text), (), kind="scalar")
    if shaped := _SHAPED.fullmatch(text):
        sizes = [size.strip() for size in shaped[2].split("x")[:-1]]
        element, *layout = split_commas(shaped[3]) or [""]
        dtype = normal_dtype(element) if _SCALAR.fullmatch(element) else None
        shape = None if "*" in sizes else tuple(map(dimension, sizes))
        type = Type(text, dtype, shape, ", ".join(layout) or None, _KINDS[shaped[1]])
        # An element of a dialect's own type, such as a pointer, may have a size. Deeper nests are not followed.
        each = mlir_type(element).stored_bytes if element.startswith("!") and element.count("!") == 1 else None
        return replace(type, stored_bytes=each * type.size) if each and type.size is not None else type
    if text.startswith("tuple<"):
        return Type(text, kind="tuple", elements=tuple(map(mlir_type, _LEAF.findall(text))))
    if text.startswith("!") and (rule := syntax_of(text[1:]).type) and (own := rule(text)):
        return own
    return Type(text, "token", ()) if text.endswith(".token") else Type(text)


def element_type(shaped: Type) -> Type:
    match = _SHAPED.fullmatch(shaped.text)
    return mlir_type((split_commas(match[3]) or [""])[0]) if match else Type("")


def real_type(complex: Type) -> Type:
    return mlir_type(complex.text[len("complex<") : -1] if complex.text.startswith("complex<") else "")


def pointee_type(printed: Type) -> Type:
    """What a typed pointer, of before LLVM 17, points to. Any other type is returned as it is."""
    match = _TYPED_POINTER.fullmatch(printed.text)
    if match is None:
        return printed
    pointee = (split_commas(match[1]) or [""])[0]
    return mlir_type(pointee if looks_like_type(pointee) else f"!llvm.{pointee}")


def with_length(vector: Type, length: int) -> Type:
    """Give a vector type another first dimension."""
    match = _SHAPED.fullmatch(vector.text)
    return mlir_type(f"{match[1]}<{length}x{match[2].partition('x')[2]}{match[3]}>" if match else "")


def respelled(shaped: Type, *, container: str | None = None, element: str | None = None) -> Type:
    """Keep a type's shape, and change its container or its element type."""
    match = _SHAPED.fullmatch(shaped.text)
    if match is None:
        return mlir_type(element or "")
    return mlir_type(f"{container or match[1]}<{match[2]}{element or element_type(shaped).text}>")
