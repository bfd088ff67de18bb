"""The operators of Relay."""

from irparse.compilers.tvm import calls
from irparse.compilers.tvm.operators import flops
from irparse.compilers.tvm.operators.common import COMMON, CONVOLUTION, MARKER, MATMUL, MOVEMENT, UNCOUNTED, ranks
from irparse.compilers.tvm.operators.flops import per_input, per_result
from irparse.knowledge.meanings import ALLOCATION, free, kernel, table

OPERATORS = {
    **COMMON,
    **table(
        (
            "nn.dense nn.matmul nn.batch_matmul nn.contrib_dense_pack qnn.dense qnn.batch_matmul "
            "qnn.contrib_dense_pack",
            MATMUL,
        ),
        ("nn.sparse_dense nn.internal.sparse_dense_padded nn.bitserial_dense", kernel("matmul", None)),
        (
            "nn.contrib_conv2d_NCHWc nn.contrib_depthwise_conv2d_NCHWc nn.contrib_conv2d_gemm_without_weight_transform "
            "nn.contrib_conv2d_winograd_without_weight_transform nn.contrib_conv3d_winograd_without_weight_transform "
            "nn.deformable_conv2d qnn.conv2d qnn.conv2d_transpose",
            CONVOLUTION,
        ),
        ("nn.conv2d_backward_weight nn.sparse_conv2d nn.bitserial_conv2d nn.correlation", kernel("convolution", None)),
        (
            "transpose auto_scheduler_layout_transform meta_schedule_layout_transform nn.sparse_transpose",
            kernel("transpose"),
        ),
        ("copy device_copy", kernel("copy")),
        ("cast cast_like", kernel("convert", per_result(1))),
        ("nn.bias_add", kernel("arithmetic", per_result(1))),
        ("nn.leaky_relu", kernel("arithmetic", per_result(3))),
        ("nn.cross_entropy", kernel("arithmetic", per_input(2))),
        (
            "nn.batch_to_space_nd nn.space_to_batch_nd nn.depth_to_space nn.space_to_depth nn.dilate nn.fifo_buffer "
            "nn.mirror_pad nn.contrib_conv2d_gemm_weight_transform",
            kernel("arithmetic"),
        ),
        ("nn.upsampling nn.upsampling3d", kernel("arithmetic", flops.resize)),
        (
            "nn.avg_pool2d_grad nn.max_pool2d_grad nn.bitpack nn.l2_normalize nn.lrn nn.sparse_add "
            "nn.contrib_conv2d_winograd_weight_transform nn.contrib_conv2d_winograd_nnpack_weight_transform "
            "nn.contrib_conv3d_winograd_weight_transform",
            kernel("arithmetic", None),
        ),
        (
            f"nn.global_avg_pool2d nn.global_max_pool2d {ranks('nn.adaptive_max_pool?d')}",
            kernel("reduction", per_input(1)),
        ),
        ("nn.fast_softmax", kernel("reduction", per_input(4))),
        ("qnn.softmax qnn.avg_pool2d", kernel("reduction", None)),
        ("dyn.topk", kernel("reduction", flops.sort)),
        ("all any", kernel("other", per_input(1))),
        ("trunc_divide trunc_mod", kernel("other", per_result(1))),
        ("fixed_point_multiply fixed_point_multiply_per_axis qnn.dequantize", kernel("other", per_result(2))),
        ("hardswish qnn.quantize qnn.requantize", kernel("other", per_result(5))),
        (
            "concatenate gather scatter reverse nn.batch_flatten qnn.concatenate dyn.broadcast_to dyn.expand_dims "
            "dyn.nn.pad dyn.reshape dyn.squeeze dyn.strided_slice",
            kernel("shape"),
        ),
        (
            "log2 log10 fast_erf fast_exp fast_tanh adv_index broadcast_to_like contrib_reverse_reshape dyn.full "
            "dyn.one_hot dyn.ones dyn.zeros dyn.tile dyn.sparse_to_dense invert_permutation matrix_set_diag "
            "ndarray_size reinterpret reshape_like sequence_mask slice_like sliding_window sparse_to_dense "
            "strided_set trilu vision.yolo_reorg",
            MOVEMENT,
        ),
        (
            "image.resize1d dyn.image.resize2d dyn.nn.upsampling dyn.nn.upsampling3d",
            kernel("other", flops.resize),
        ),
        (
            "argwhere dft stft searchsorted unravel_index image.crop_and_resize image.dilation2d sparse_reshape "
            "sparse_fill_empty_rows qnn.abs qnn.add qnn.erf qnn.exp qnn.hardswish qnn.leaky_relu qnn.log qnn.mul "
            "qnn.rsqrt qnn.sigmoid qnn.sqrt qnn.subtract qnn.tanh qnn.simulated_quantize qnn.simulated_dequantize "
            "relay.op.annotation.simulated_quantize random.multinomial random.normal random.uniform "
            "random.threefry_generate random.threefry_split vision.multibox_prior vision.proposal "
            "vision.regular_non_max_suppression",
            UNCOUNTED,
        ),
        (
            "on_device debug shape_of vm.shape_of vm.reshape_tensor parser.MetaRef annotation.bitpack_start "
            "annotation.bitpack_end annotation.cast_hint annotation.checkpoint annotation.compiler_begin "
            "annotation.compiler_end annotation.stop_fusion annotation.with_funcid",
            MARKER,
        ),
        ("memory.alloc_storage", ALLOCATION),
        ("memory.alloc_tensor memory.kill", free("memory")),
        ("call_lowered vm.invoke_tvm_op", calls.kernel_call),
    ),
}
