"""What a custom call does, by its target. One that is not listed is a kernel of which nothing is known."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from irparse.compilers.xla.rules import arithmetic, contractions, traffic
from irparse.compilers.xla.rules.launches import triton_launch
from irparse.compilers.xla.rules.spellings import number, outputs, said, target_of
from irparse.graph.site import Site
from irparse.knowledge.meanings import (
    HIDES_CONTRACTIONS,
    HIDES_HEAVY_WORK,
    OPAQUE_KERNEL,
    Count,
    Meaning,
    Rule,
    free,
    kernel,
    table,
)


def no_callees(_: Site) -> Sequence[Site]:
    """Some operations name functions without running them."""
    return ()


def library(category: str, flops: Count, **facts: Any) -> Meaning:
    """A kernel whose FLOPs cover all that it does. The computations that it names only describe it."""
    return kernel(category, flops, **{"traffic": traffic.whole, "runs": 0, **facts})


GEMM = library("matmul", contractions.dot_flops, traffic=traffic.without_scratch)
CONVOLUTION = library("convolution", contractions.forward_flops, traffic=traffic.without_scratch)
INPUT_GRADIENT = replace(CONVOLUTION, flops=contractions.input_gradient_flops)
FILTER_GRADIENT = replace(CONVOLUTION, flops=contractions.filter_gradient_flops)
ATTENTION = library("matmul", contractions.attention_flops, holds=("matmul",))
ATTENTION_GRADIENT = library("matmul", contractions.attention_gradient_flops, holds=("matmul",) * 3)
UNCOUNTED = library("call", None)
"""Such a kernel holds no matmul, convolution or collective, but its arithmetic has no fixed count."""

_OPAQUE = replace(OPAQUE_KERNEL, traffic=traffic.whole)
_ON_ONE_DEVICE = library("call", None, hides=HIDES_CONTRACTIONS)
_PLAIN_GEMM = replace(GEMM, flops=contractions.last_axis_flops)
_NO_ARITHMETIC = library("call", 0)
_ANNOTATION = free("call", runs=0)
_CHOLESKY = library("call", arithmetic.cholesky_flops)
_LU = library("call", arithmetic.lu_flops)
_QR = library("call", arithmetic.qr_flops)
_TRIANGULAR_SOLVE = library("call", arithmetic.triangular_solve_flops)


def _callback(site: Site) -> Meaning:
    """A callback that returns nothing, such as a debug print, computes no part of the model."""
    return _ON_ONE_DEVICE if any(type.bytes != 0 for type in outputs(site)) else _NO_ARITHMETIC


def _estimate(site: Site, key: str) -> int | None:
    return number(said(site).partition("cost_estimate")[2], key) or None


_PALLAS = replace(
    _ON_ONE_DEVICE,
    flops=lambda site: _estimate(site, "flops"),
    traffic=lambda site: _estimate(site, "bytes_accessed") or traffic.whole(site),
)
_PALLAS_WITH_PEERS = replace(_PALLAS, hides=HIDES_HEAVY_WORK)
_COMMUNICATES = re.compile(
    r'(?:has_communication|uses_xla_collective_metadata)(?>\\22|[\\"])*+ ?[:=] ?true'
    r"|collective_id|xla_replica_ids|nvshmem"
)
_HAS_CONFIGURATION = re.compile(r"custom_call_config|kernel_hash")


def _pallas(site: Site) -> Meaning:
    """A kernel that Mosaic compiles says whether it talks to other devices, and may carry its author's estimate."""
    text = said(site)
    return _PALLAS if _HAS_CONFIGURATION.search(text) and not _COMMUNICATES.search(text) else _PALLAS_WITH_PEERS


_TARGETS = table(
    ("""Sharding SPMDFullToShardShape SPMDShardToFullShape LayoutConstraint annotate_device_placement MoveToHost
        MoveToDevice PinToDevice PinToDeviceSram Pin Unpin CreateBuffer AllocateBuffer NopReturnToken control_dep
        dce_sink InspectSharding ShardBarrierFrom ShardBarrierTo AssumeGatherIndicesInBound ConcatBitcast
        pipeline_marker xla_pipeline_marker shape_assertion stablehlo.shape_refinement_operand_wrapper""", _ANNOTATION),
    ("__cublas$gemm __cublas$lt$matmul __cublas$lt$matmul$f8 __cublas$lt$matmul$mx", GEMM),
    ("__op$block_scaled_dot __cudnn$blockScaledDot __onednn$matmul", _PLAIN_GEMM),
    ("__cublas$lt$groupedMatmul", replace(GEMM, flops=None)),
    ("mhlo.ragged_dot", library("matmul", contractions.ragged_dot_flops)),
    ("""__cudnn$convForward __cudnn$convForwardGraph __cudnn$convBiasActivationForward __onednn$convolution
        DynamicConvolutionForward""", CONVOLUTION),
    ("__cudnn$convBackwardInput", INPUT_GRADIENT),
    ("__cudnn$convBackwardFilter", FILTER_GRADIENT),
    ("""__cudnn$convReorderFilter __cudnn$convReorderFilterAndBias __onednn$matmul_reorder TopK __gpu$TopK ApproxTopK
        PartialReduce mhlo.topk stablehlo.dynamic_top_k stablehlo.dynamic_approx_top_k PadToStatic SliceToDynamic
        X64Combine X64SplitLow X64SplitHigh GatherScatterIndicesBitpacked stablehlo.dynamic_rng_bit_generator
        cu_threefry2x32 cu_threefry2x32_ffi cuda_threefry2x32 hip_threefry2x32 hip_threefry2x32_ffi __xla_gpu_assert
        mhlo.erf mhlo.tan mhlo.acos mhlo.acosh mhlo.asin mhlo.asinh mhlo.atanh mhlo.cosh mhlo.sinh""", _NO_ARITHMETIC),
    ("""__cudnn$norm __cudnn$batchNormalizationForwardInference __cudnn$batchNormalizationForwardTraining
        __cudnn$batchNormalizationBackward __onednn$layernorm __onednn$softmax Eigh EighTpu ResizeNearest
        ResizeNearestGrad ResizeBilinear ResizeBilinearGrad InvertDiagBlocksLowerTriangular CompactWyHelper
        InvertDiagBlocksUpperTriangular stablehlo.dynamic_reduce_window __op$quantize __op$dequantize""", UNCOUNTED),
    ("Cholesky __cusolver$cholesky", _CHOLESKY),
    ("LuDecomposition LuDecompositionBlock", _LU),
    ("Qr QrDecompositionBlock ProductOfElementaryHouseholderReflectors", _QR),
    ("__cublas$triangularSolve", _TRIANGULAR_SOLVE),
    ("__gpu$xla.gpu.triton triton_kernel_call triton_kernel_call_ffi __triton",
     replace(_ON_ONE_DEVICE, launch=triton_launch)),
    ("tpu_custom_call mosaic_gpu mosaic_gpu_v2", _pallas),
)  # fmt: skip

_SOLVER = r"(?:lapack|blas|(?:cu|hip|roc)(?:solver|blas|hybrid))_[sdcz]?"
# For targets that come in families. The first that matches wins.
_FAMILIES: tuple[tuple[re.Pattern[str], Meaning | Rule], ...] = tuple(
    (re.compile(pattern), meaning)
    for pattern, meaning in (
        (r"(?:local_)?xla\.sdy\.\w++", _ANNOTATION),
        (r"__cudnn\$fmha\w*Backward\w*", ATTENTION_GRADIENT),
        (r"__cudnn\$fmha\w++", ATTENTION),
        (r"__cudnn\$\w++", _ON_ONE_DEVICE),
        (
            r"te_(?:self_|cross_)?fused_attn_forward(?:_ffi)?",
            replace(ATTENTION, flops=contractions.transformer_engine_flops),
        ),
        (
            r"te_(?:self_|cross_)?fused_attn_backward(?:_ffi)?",
            replace(ATTENTION_GRADIENT, flops=contractions.transformer_engine_gradient_flops),
        ),
        (r"te_(?:(?:layer|rms)?norm|scaled_\w*?softmax)_(?:for|back)ward\w*+", UNCOUNTED),
        (r"__cub\$DeviceRadixSort\w*+|xla\.gpu\.ext\.cub_sort\w*+", library("call", arithmetic.sort_flops)),
        (r"__cub\$Device\w++|xla\.gpu\.ext\.cub_\w++", UNCOUNTED),
        (r"xla_(?:ffi_)?(?:partitioned_)?python_[cg]pu_callback", _callback),
        (rf"{_SOLVER}potrf\w*+", _CHOLESKY),
        (rf"{_SOLVER}getrf\w*+", _LU),
        (rf"{_SOLVER}(?:geqrf|orgqr|ungqr)\w*+", _QR),
        (rf"{_SOLVER}trsm\w*+", _TRIANGULAR_SOLVE),
        (rf"{_SOLVER}(?:syrk|gemm)\w*+", library("matmul", None)),
        (r"(?:cu|cuda|hip)_lu_pivots_to_permutation", _NO_ARITHMETIC),
        (rf"{_SOLVER}\w++|(?:cu|hip)(?:sparse_gtsv2|_cholesky_update)\w*+|(?:dynamic_)?ducc_fft|pocketfft", UNCOUNTED),
        (r"(?:cu|hip)sparse_\w++|cpu_csr_sparse_dense_ffi", _ON_ONE_DEVICE),
    )
)


def custom_call(site: Site) -> Meaning:
    """The meaning of its target."""
    target = target_of(site)[:200]
    found = _TARGETS.get(target) or next((found for family, found in _FAMILIES if family.fullmatch(target)), _OPAQUE)
    return found if isinstance(found, Meaning) else found(site)
