"""The namespaces beside ATen: `prims`, quantised operators, collectives, and those of Inductor and PyTorch/XLA."""

import re

from irparse.compilers.torch.operators.arguments import Arguments, first_input
from irparse.compilers.torch.operators.aten import ATEN, VIEW, aten, no_kernel, operator, pointwise
from irparse.compilers.torch.operators.contractions import LEFT_TIMES_WEIGHT
from irparse.compilers.torch.operators.convolutions import SIZES_UNKNOWN, forward
from irparse.graph.site import Site
from irparse.knowledge.meanings import OPAQUE_KERNEL, STRUCTURE, Exchange, Meaning, Pattern, Rule, table

_FUSED_SUFFIXES = re.compile(r"(?>_(?:relu|tanh|leaky|add|scalar|out|dynamic|fp16|unpacked_weight))*+$")
_QUANTISED_CONVOLUTION = "input x_scale x_zero_point weight w_scale w_zero_point bias stride padding dilation groups"


def _collective(pattern: Pattern, signature: str = "") -> Meaning:
    """A group is printed by its name, so its size is known only where the operator takes that too."""

    def exchange(site: Site) -> Exchange:
        given = Arguments(site, signature)
        splits, groups = given["output_split_sizes"].items, given["groups"].items
        listed = splits or (groups and groups[0].items)
        return Exchange(
            pattern, len(listed) if listed else given["group_size"].integer() or given["shard_count"].integer()
        )

    reduces = pattern in (Pattern.ALL_REDUCE, Pattern.REDUCE_SCATTER)
    return operator("collective", (lambda site: first_input(site).size) if reduces else 0, exchange=exchange)


COLLECTIVES = table(
    ("all_reduce all_reduce_coalesced reduce", _collective(Pattern.ALL_REDUCE)),
    ("all_gather_into_tensor all_gather_into_tensor_coalesced all_gather_into_tensor_out",
        _collective(Pattern.ALL_GATHER, "input group_size")),
    ("reduce_scatter_tensor reduce_scatter_tensor_coalesced reduce_scatter_tensor_out",
        _collective(Pattern.REDUCE_SCATTER, "input reduce_op group_size")),
    ("all_to_all_single", _collective(Pattern.ALL_TO_ALL, "input output_split_sizes")),
    ("shard_dim_alltoall", _collective(Pattern.ALL_TO_ALL)),
    ("gather", _collective(Pattern.ALL_GATHER)),
    ("broadcast scatter isend batch_p2p_ops", _collective(Pattern.POINT_TO_POINT)),
    ("irecv", _collective(Pattern.RECEIVE)),
    ("wait_tensor wait_tensors _wrap_tensor_autograd", STRUCTURE),
)  # fmt: skip
OLD_COLLECTIVES = table(
    ("all_gather_into_tensor all_gather_into_tensor_coalesced",
        _collective(Pattern.ALL_GATHER, "input tag ranks group_size")),
    ("reduce_scatter_tensor reduce_scatter_tensor_coalesced",
        _collective(Pattern.REDUCE_SCATTER, "input reduce_op tag ranks group_size")),
)  # fmt: skip
PROCESS_GROUP = table(
    ("allreduce_ allreduce_coalesced_ reduce_", _collective(Pattern.ALL_REDUCE)),
    ("""allgather_ _allgather_base_ allgather_coalesced_ allgather_into_tensor_coalesced_ gather_""",
        _collective(Pattern.ALL_GATHER)),
    ("reduce_scatter_ _reduce_scatter_base_ reduce_scatter_tensor_coalesced_", _collective(Pattern.REDUCE_SCATTER)),
    ("alltoall_ alltoall_base_", _collective(Pattern.ALL_TO_ALL)),
    ("broadcast_ scatter_ send", _collective(Pattern.POINT_TO_POINT)),
    ("recv_ recv_any_source_", _collective(Pattern.RECEIVE)),
)  # fmt: skip

PRIMS = table(
    ("broadcast_in_dim collapse_view split_dim view_of view_of_dtype", VIEW),
    ("convert_element_type inductor_cvt_e8m0_rceil", ATEN["to"]),
    ("device_put copy_to copy_strided", ATEN["clone"]),
    ("collapse rev", ATEN["flip"]),
    ("iota", ATEN["arange"]),
    ("""bessel_i0 bessel_i0e bessel_i1 bessel_i1e bessel_j0 bessel_j1 spherical_bessel_j0 cbrt erf_inv erfcx ndtri zeta
        inductor_seed inductor_seeds inductor_random inductor_randint inductor_rand_eager_offset
        inductor_rand_eager_offsets""", ATEN["exp"]),
    ("shift_left shift_right_arithmetic", pointwise(1)),
    ("fma", pointwise(2)),
    ("blackwell_decompose_k_partial", operator("matmul", None)),
    ("xor_sum _low_memory_max_pool_offsets_to_indices _low_memory_max_pool2d_offsets_to_indices", ATEN["sum"]),
    ("prepare_softmax_online", ATEN["logsumexp"]),
    ("_low_memory_max_pool_with_offsets _low_memory_max_pool2d_with_offsets", ATEN["max_pool2d"]),
    ("fft_c2c fft_c2r fft_r2c", ATEN["_fft_c2c"]),
    ("_make_token _sink_tokens maximum_value minimum_value inductor_lookup_seed inductor_force_stride_order",
        STRUCTURE),
)  # fmt: skip

BACKENDS = table(
    ("""_linear_pointwise _mkl_linear qlinear_pointwise linear_dynamic_fp16 linear_relu_dynamic_fp16""",
        LEFT_TIMES_WEIGHT),
    ("_convolution_pointwise", lambda site: _pointwise_convolution(site, "binary" in site.attrs.get("overload", ""))),
    ("_convolution_transpose_pointwise _convolution_pointwise_", SIZES_UNKNOWN),
    ("qconv_pointwise qconv1d_pointwise qconv2d_pointwise qconv3d_pointwise", forward(_QUANTISED_CONVOLUTION)),
    ("_reinterpret_tensor _alloc_from_pool resize_storage_bytes_", no_kernel("shape")),
    ("accumulate_grad_", pointwise(1)),
    ("_record_function_enter _record_function_enter_new _record_function_exit", STRUCTURE),
)  # fmt: skip
"""The operators of `mkldnn`, `mkl`, `onednn`, `inductor` and `profiler`, whose names do not clash."""

LAZY = table(
    ("device_data get_dimensions_size optimization_barrier custom_sharding mark_tensor not_supported", STRUCTURE),
    ("cast", ATEN["to"]),
    ("generic_slice select as_strided_view_update dynamic_view dynamic_expand", VIEW),
    ("update_slice unselect diagonal_view_update", ATEN["slice_scatter"]),
    ("replication_pad", ATEN["pad"]),
    ("quantize_tensor dequantize_tensor", ATEN["dequantize"]),
    ("adam_optimizer_step sgd_optimizer_step moving_average nms", operator("arithmetic", None)),
    ("cross_replica_sum", _collective(Pattern.ALL_REDUCE)),
    ("all_gather", _collective(Pattern.ALL_GATHER)),
    ("reduce_scatter", _collective(Pattern.REDUCE_SCATTER)),
    ("all_to_all", _collective(Pattern.ALL_TO_ALL)),
    ("collective_permute send", _collective(Pattern.POINT_TO_POINT)),
    ("recv", _collective(Pattern.RECEIVE)),
    ("tpu_custom_call gpu_custom_call custom_call", OPAQUE_KERNEL),
)  # fmt: skip

TM_TENSOR = table(
    ("attention", ATEN["scaled_dot_product_attention"]),
    ("scatter", operator("shape", None, runs=None)),
    ("scan sort topk", operator("reduction", None, runs=None)),
    ("yield", STRUCTURE),
)


def _pointwise_convolution(site: Site, binary: bool) -> Meaning:
    return forward(f"input {'other ' if binary else ''}weight bias padding stride dilation groups")(site)


def collective(name: str) -> Meaning | Rule | None:
    """A functional collective, in place or not."""
    return COLLECTIVES.get(name.removesuffix("_"))


def quantised(name: str) -> Meaning | Rule | None:
    """A quantised operator means what the plain one does. Its weights are packed into an object without a shape."""
    if "pack" in name.replace("unpacked_weight", "") or name.startswith("make_"):
        return operator("copy")
    plain = name if name in ATEN else name[: next(_FUSED_SUFFIXES.finditer(name)).start()]
    if plain.startswith("conv"):
        return SIZES_UNKNOWN if plain[-2:] in ("1d", "2d", "3d") else no_kernel("shape")
    if plain.startswith(("embedding_bag", "batch_norm", "quantize_per", "dequantize_per", "choose_qparams")):
        return ATEN[{"e": "embedding_bag", "b": "quantized_batch_norm", "c": "aminmax"}.get(plain[0], "dequantize")]
    return LEFT_TIMES_WEIGHT if plain.startswith("linear") else aten(plain)
