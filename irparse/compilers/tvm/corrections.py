"""Where the metrics of TVM's dumps differ from those of an earlier revision."""

from irparse.knowledge.corrections import Correction

_TIR = "core.function[kind=tir], tir.store"
_HEAVY = ("matmuls", "convolutions", "collectives", "flops")
_PACKED = (
    "relax.call_dps_packed, relax.call_pure_packed, relax.call_inplace_packed, relax.call_py_func, "
    "relax.call_packed:not([callee^=vm.builtin.]), tir.call_ffi_kernel, tir.call_packed, tir.call_packed_lowered, "
    "tir.tvm_call_packed, tir.call_extern"
)

CORRECTIONS = tuple(
    Correction(2, metrics, selector, what)
    for metrics, selector, what in (
        (
            ("matmuls", "convolutions", "transposes", "flops"),
            _TIR,
            "matmuls, convolutions and transposes in TIR are told by their loops, and count for each call",
        ),
        (
            ("fusions",),
            "core.function[kind=tir]",
            "a fused TIR function is told by its attributes, and counts for each call",
        ),
        (
            ("fusions", "matmuls", "convolutions", "transposes", "converts", "copies", "collectives"),
            "core.function[Primitive], core.function[Codegen], core.function[Compiler]",
            "a kernel that is called twice counts twice",
        ),
        (("kernels",), "core.function[Codegen], core.function[Compiler]", "an offloaded function is one kernel"),
        (("kernels",), "tir.call_ffi_kernel, tir.call_packed, tir.call_packed_lowered", "each launch is one kernel"),
        (("kernels",), "relay.cast", "a cast is a kernel"),
        (("vector_ops",), "tir.for[kind=vectorized]", "a vectorised loop is a vector operation"),
        (
            (*_HEAVY, "transposes", "fusions"),
            _PACKED,
            "the work of an external function is told by its name, or else is unknown",
        ),
        (
            ("kernels",),
            "relay.on_device, relay.annotation.*, relay.shape_of, relax.hint_on_device, relax.grad.*, relax.print, "
            "relax.assert_op, relax.inspect.*, relax.wrap_param, relax.builtin.stop_lift_params, "
            "relax.dist.annotate_sharding, graph.tvm_op[func_name=__nop]",
            "an annotation or a view is no kernel",
        ),
        (
            ("matmuls", "convolutions", "transposes", "flops"),
            "relax.nn.attention*, relax.einsum, relay.einsum, relay.qnn.batch_matmul, relay.qnn.contrib_dense_pack, "
            "relay.qnn.conv2d_transpose, relay.nn.*sparse_*, relay.nn.bitserial_*, relay.nn.deformable_conv2d, "
            "relay.nn.conv2d_backward_weight, relay.nn.correlation, relay.nn.*_weight_transform, "
            "relay.*_layout_transform",
            "attention, einsum and the rarer matmuls and convolutions count as what they compute",
        ),
        (
            ("copies", "allocations", "allocated_bytes", "largest_value_bytes", "loops", "loop_depth"),
            "tir.copy, tir.tile.copy, tir.Kernel, tir.alloc_fragment",
            "TileLang's operations are understood",
        ),
        (
            ("structure", "functions", "ops", "critical_path", "kernels", "flops"),
            "core.function[anonymous]",
            "a Relay function that is printed by itself is a function",
        ),
        (("structure",), "core.constant[hash]", "a captured constant carries a hash of its value"),
    )
)
