"""The operators of Relax."""

from irparse.compilers.tvm import calls
from irparse.compilers.tvm.libraries import COLLECTIVES
from irparse.compilers.tvm.operators import flops
from irparse.compilers.tvm.operators.common import COMMON, ELEMENTWISE, MARKER, MATMUL, MOVEMENT, UNCOUNTED
from irparse.compilers.tvm.operators.flops import per_input, per_result
from irparse.knowledge.meanings import ALLOCATION, OPAQUE_KERNEL, STRUCTURE, free, kernel, table

OPERATORS = {
    **COMMON,
    **{f"ccl.{word}": meaning for word, meaning in COLLECTIVES.items()},
    **table(
        ("output dataflow", STRUCTURE),
        ("matmul linear nn.linear", MATMUL),
        (
            "nn.attention nn.attention_bias",
            kernel("matmul", flops.attention_with_softmax, matmul_flops=flops.attention, holds=("matmul",)),
        ),
        ("nn.attention_var_len", kernel("matmul", None, holds=("matmul",))),
        ("permute_dims", kernel("transpose")),
        ("to_vdevice", kernel("copy")),
        ("astype", kernel("convert", per_result(1))),
        ("square", ELEMENTWISE),
        ("nn.silu nn.softplus", kernel("arithmetic", per_result(1))),
        ("nn.leakyrelu", kernel("arithmetic", per_result(3))),
        ("nn.gelu", kernel("arithmetic", per_result(4))),
        ("nn.selu", kernel("arithmetic", per_result(5))),
        ("nn.gelu_tanh", kernel("arithmetic", per_result(8))),
        ("nn.pixel_shuffle nn.batch_flatten", kernel("arithmetic")),
        ("nn.rms_norm", kernel("reduction", per_input(4))),
        ("std", kernel("other", per_input(4))),
        ("outer log_add_exp", kernel("other", per_result(1))),
        ("ewise_fma dequantize", kernel("other", per_result(2))),
        ("quantize", kernel("other", per_result(5))),
        ("concat flatten", kernel("shape")),
        (
            "atan2 dynamic_strided_slice eye eye_like flip gather_elements index_tensor slice_scatter tril triu "
            "tensor_to_shape shape_to_tensor size dist.redistribute_replica_to_shard",
            MOVEMENT,
        ),
        (
            "bucketize hamming_window index_put median multinomial_from_uniform nonzero grad.avg_pool2d_backward "
            "grad.max_pool2d_backward grad.nll_loss_backward grad.take_backward",
            UNCOUNTED,
        ),
        ("dist.redistribute", kernel("other", hides=frozenset({"collectives"}))),
        ("shape_of", free("shape")),
        (
            "null_value match_cast print assert_op hint_on_device wrap_param builtin.stop_lift_params grad.no_grad "
            "grad.start_checkpoint grad.end_checkpoint dist.annotate_sharding inspect.tensor_byte_offset "
            "inspect.tensor_dtype_bits inspect.tensor_dtype_code inspect.tensor_dtype_lanes inspect.tensor_elem_offset "
            "inspect.tensor_ndim inspect.tensor_shape_i inspect.tensor_stride_i",
            MARKER,
        ),
        ("builtin.alloc_tensor memory.alloc_storage vm.alloc_storage", ALLOCATION),
        (
            "memory.alloc_tensor memory.ensure_zero_offset memory.kill_storage memory.kill_tensor memory.view "
            "vm.alloc_tensor vm.kill_object",
            free("memory"),
        ),
        (
            "call_tir call_tir_inplace call_tir_with_grad dist.call_tir dist.call_tir_local_view vm.call_tir_dyn",
            calls.kernel_call,
        ),
        ("call_packed call_pure_packed call_dps_packed call_inplace_packed call_builtin_with_ctx", calls.packed_call),
        ("call_py_func", OPAQUE_KERNEL),
        ("make_closure", calls.CLOSURE),
        ("invoke_closure invoke_pure_closure", calls.call),
    ),
}
