"""The metrics of XLA's dialects that earlier releases gave other values."""

from irparse.knowledge.corrections import Correction

_CONTRACTIONS = ("matmuls", "convolutions", "flops")
_WORK = ("kernels", "fusions", "copies", "transposes", "converts", "collectives", "loops", "loop_depth", *_CONTRACTIONS)
_ALWAYS_PAIRED = "hlo.all-gather-start, hlo.all-reduce-start, hlo.collective-permute-start, hlo.copy-start"
_SUB_BYTE = ("i2", "i4", "u2", "u4", "f4e2m1fn", "f6e2m3fn", "f6e3m2fn")

CORRECTIONS = (
    Correction(
        2, ("kernels",), "hlo.*-done, hlo.*-update, lmhlo*_done, *hlo.async_*",
        "an asynchronous operation is one kernel",
    ),
    Correction(
        2, _WORK, f"hlo.*-start:not({_ALWAYS_PAIRED}), *hlo.async_start",
        "an asynchronous start counts as the operation that it wraps",
    ),
    Correction(
        2, ("kernels",),
        "hlo.add-dependency, hlo.domain, hlo.trace, *hlo.add_dependency, *hlo.domain, *hlo.trace, *hlo.after_all, "
        "*hlo.create_token, *hlo.optimization_barrier, mhlo.compute_reshape_shape, mhlo.cstr_reshapable, "
        "lmhlo.dynamic_bitcast, sdy.*[category=other]",
        "barriers, tokens and sharding annotations are no kernels",
    ),
    Correction(
        2, ("kernels",),
        "*hlo.composite, sdy.manual_computation, sdy.named_computation, chlo.rank_specialization_cluster, "
        "lmhlo.command_buffer",
        "the kernels inside a composite or a shard_map count",
    ),
    Correction(
        2, ("kernels", "collectives", *_CONTRACTIONS),
        "hlo.custom-call[category=call], *hlo.custom_call[category=call], lmhlo_gpu.cudnn_conv_reorder*",
        "a custom call counts as what its target does: an annotation as nothing, and an unknown one as unknown",
    ),
    Correction(
        2, _CONTRACTIONS,
        "hlo.custom-call[category=matmul]:not([custom_call_target^=__cublas]), *hlo.custom_call[category=matmul], "
        "*hlo.custom_call[category=convolution], lmhlo_gpu.fMHA*",
        "attention and other library calls count as the matmuls and convolutions that they hold",
    ),
    Correction(
        2, _CONTRACTIONS, "hlo.scaled-dot, hlo.ragged-dot, *hlo.ragged_dot",
        "scaled and ragged dots have their true FLOPs",
    ),
    Correction(
        2, ("matmuls", "convolutions"), "*hlo.convolution[category=matmul]",
        "a convolution without a window is a matmul",
    ),
    Correction(2, ("flops",), "*hlo.dynamic_conv", "padding that is an operand leaves the FLOPs unknown"),
    Correction(
        2, ("collectives",), "sdy.reduce_scatter, sdy.all_slice, *hlo.cross-replica-sum",
        "sdy.reduce_scatter and cross-replica-sum are collectives, and sdy.all_slice is none",
    ),
    Correction(
        2, ("constant_bytes", "largest_value_bytes"),
        ", ".join(('hlo.*[type*=":"]', 'hlo.*[type*="<="]', *(f"hlo.*[dtype={dtype}]" for dtype in _SUB_BYTE))),
        "an array's size follows its layout: tiles are padded, and only a packed element takes less than a byte",
    ),
    Correction(
        2, (*_WORK, "constant_bytes", "largest_value_bytes", "critical_path"), "vhlo.*",
        "VHLO's operations and types are read as StableHLO's",
    ),
    Correction(2, ("matmuls", "flops"), "tpu.matmul", "the matmuls of a Pallas kernel are counted"),
)  # fmt: skip
