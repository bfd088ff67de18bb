"""What the MLIR reader has to know of torch-mlir: its tensor types, and the results that it does not print."""

import re
from collections.abc import Sequence

from irparse.compilers.mlir.text.syntax import DialectSyntax, Printed
from irparse.graph.types import Type, dimension, normal_dtype

_TENSOR = re.compile(r"!torch\.v?tensor(?:<(?:\[([\d?, ]*+)\]|\*), ?(?:!torch\.q)?(\w++|complex<\w++>)(?:,.*)?>)?")
_IMPLIED = {
    **{f"torch.constant.{kind}": kind for kind in ("int", "float", "bool", "number", "str", "none")},
    "torch.constant.device": "Device",
}


def _type(text: str) -> Type | None:
    """`!torch.vtensor<[2,?],f32>`. The sizes may be `*`, the dtype `unk`, and both may be left out."""
    tensor = _TENSOR.fullmatch(text)
    if tensor is None:
        return None
    shape = None if tensor[1] is None else tuple(dimension(size) for size in tensor[1].replace(",", " ").split())
    return Type(text, None if tensor[2] in (None, "unk") else normal_dtype(tensor[2]), shape, kind="tensor")


def _results(op: Printed) -> Sequence[Type] | None:
    if op.name in _IMPLIED and len(op.types) == 1:
        return (Type(f"!torch.{_IMPLIED[op.name]}"),)
    # `: a, b -> c, d` has no brackets around several results.
    if op.generic or "->" not in op.items:
        return None
    printed = [item for item in op.items[list(op.items).index("->") + 1 :] if item.startswith("!torch.")]
    return [_type(text) or Type(text) for text in printed] if len(printed) == len(op.types) else None


MLIR_SYNTAX = (DialectSyntax(("torch",), _type, _results),)
