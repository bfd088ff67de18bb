"""What the MLIR reader has to know of XLA's dialects: which operations are pure, and which buffers lmhlo's write."""

import re
from collections.abc import Callable
from dataclasses import replace

from irparse.compilers.mlir.text.syntax import DialectSyntax, Printed
from irparse.compilers.mlir.text.types import mlir_type
from irparse.graph.piece import Access
from irparse.graph.types import Type

_IMPURE = re.compile(r".*\.(?:infeed|outfeed|send|recv|rng)(?:_v\d)?")
_VERSIONED_TYPE = re.compile(r"!vhlo\.(\w{1,30})_v\d\b")
_RENAMED_TYPES = {"bool": "i1", "token": "!stablehlo.token"}
_ACCESS = {
    "lmhlo.fusion": Access(gathers=True),
    "lmhlo.while": Access(),
    "lmhlo.case": Access(reads=(0,)),
    "lmhlo.terminator": Access(),
    "lmhlo_gpu.cublas_lt_matmul": Access(reads=(0, 1, 2, 4), writes=(3,)),
    "lmhlo_gpu.cublas.lt.matmul": Access(reads=(0, 1, 2, 4), writes=(3,)),
}
# How many of an operation's n operands, from the end, are outputs. The default is one.
_OUTPUTS: list[tuple[re.Pattern[str], Callable[[int], int]]] = [
    (re.compile(r"conv_.*"), lambda n: 2),  # the result and scratch space
    (re.compile(r"batch_norm_(?:training|grad)"), lambda n: 3),
    (re.compile(r"cholesky"), lambda n: n - 1),
    (re.compile(r"sort|all_.*|reduce_scatter.*"), lambda n: n // 2),
    (re.compile(r"reduce|reduce_window"), lambda n: n // 3),
    (re.compile(r"infeed"), lambda n: n),
    (re.compile(r"outfeed|send.*"), lambda n: 0),
]
_IN_PLACE = ("scatter", "dynamic-update-slice", "dynamic_update_slice")
_SEGMENTS = re.compile(r"(?:array<i32: ?|dense<\[?)([\d, ]++)")


def _access(op: Printed) -> Access | None:
    if op.name in _ACCESS:
        return _ACCESS[op.name]
    if op.name.startswith("xla_lhlo") and not any("memref<" in item for item in op.items):
        return None
    short = op.name.partition(".")[2]
    outputs = next((count(op.operands) for pattern, count in _OUTPUTS if pattern.fullmatch(short)), 1)
    segments = _SEGMENTS.match(op.attrs.get("operand_segment_sizes") or op.attrs.get("operandSegmentSizes") or "")
    if segments and short in ("custom_call", "reduce", "reduce_window"):
        sizes = segments[1].replace(",", " ").split()
        outputs = int(sizes[-1][:6]) if sizes else 0
    first = max(op.operands - outputs, 0)
    accumulates = short in _IN_PLACE or not op.attrs.get("beta", "0.0").startswith("0.0")
    return Access(tuple(range(op.operands if accumulates else first)), tuple(range(first, op.operands)))


def _is_pure(name: str) -> bool:
    return not _IMPURE.fullmatch(name)


def _versioned_type(text: str) -> Type | None:
    """`!vhlo.tensor_v1<8x!vhlo.f32_v1>` is `tensor<8xf32>`."""
    plain = _VERSIONED_TYPE.sub(lambda match: _RENAMED_TYPES.get(match[1], match[1]), text)
    return None if plain.startswith("!vhlo") else replace(mlir_type(plain), text=text)


MLIR_SYNTAX = (
    DialectSyntax(("stablehlo", "mhlo", "chlo", "sdy"), pure=_is_pure),
    DialectSyntax(("vhlo",), type=_versioned_type, pure=_is_pure),
    DialectSyntax(("lmhlo", "lmhlo_gpu", "xla_lhlo"), access=_access),
)
