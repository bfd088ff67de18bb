"""Where the metrics of MLIR's, IREE's and onnx-mlir's dialects differ from those that earlier baselines hold."""

from irparse.knowledge.corrections import Correction

_CONTRACTIONS = ("matmuls", "convolutions", "flops")

CORRECTIONS = (
    Correction(
        2, (*_CONTRACTIONS, "transposes", "copies"), "linalg.generic",
        "a linalg.generic counts as what its indexing maps and body make it",
    ),
    Correction(
        2, ("matmuls", "flops"),
        "linalg.contract, linalg.scaled_contract, linalg.batch_vecmat, linalg.*matmul[indexing_maps], "
        "tosa.matmul_t*, vector.matrix_multiply",
        "every contraction is a matmul, with the FLOPs that its indexing maps give",
    ),
    Correction(
        2, ("kernels",),
        "iree_tensor_ext.compute_barrier.*, iree_tensor_ext.bitcast, tensor.collapse_shape, tensor.expand_shape, "
        "tensor.reshape, linalg.init_tensor, shape.*, tosa.variable*, builtin.unrealized_conversion_cast, "
        "bufferization.materialize_in_destination",
        "views, barriers and operations on shapes are no kernels",
    ),
    Correction(
        2, ("kernels",),
        "flow.dispatch.workgroups, flow.dispatch.region, flow.collective.*, stream.*.collective, "
        "hal.command_buffer.collective, hal.command_buffer.dispatch.indirect, hal.dispatch.extern, gpu.launch, "
        "gpu.func, gpu.memcpy, gpu.memset, iree_linalg_ext.*, *.dispatch.tensor.store",
        "a dispatch, a launch or a collective is one kernel, also when its result is tied",
    ),
    Correction(
        2, (*_CONTRACTIONS, "fusions", "copies", "transposes", "collectives"), "flow.dispatch",
        "a dispatch runs its executable's function",
    ),
    Correction(
        2, ("constant_bytes", "critical_path"), "util.global, ml_program.global, util.unfoldable_constant",
        "weights in globals are constants",
    ),
    Correction(
        2, ("matmuls", "flops"), "iree_linalg_ext.*attention", "attention holds two matmuls",
    ),
    Correction(
        2, ("loops", "loop_depth", "kernels", "converts", "copies", "critical_path"),
        "tosa.while_loop, tosa.cond_if, tosa.cast, tosa.rescale, tosa.identity, tosa.const_shape",
        "tosa's loops, conversions and copies count as such",
    ),
    Correction(
        2, (*_CONTRACTIONS, "kernels", "transposes", "converts", "loops", "loop_depth", "constant_bytes"),
        "onnx.*, krnl.*", "the operations of onnx-mlir are understood",
    ),
    Correction(
        2, (*_CONTRACTIONS, "copies", "transposes"),
        "memref.store, affine.store, vector.store, vector.transfer_write, vector.fma, vector.outerproduct, "
        "llvm.store, spirv.Store",
        "what loops of scalar code may hold is unknown, and not zero",
    ),
    Correction(
        2, ("allocations", "allocated_bytes"), "std.alloc, std.alloca, memref.realloc, flow.tensor.alloca",
        "every allocation of a buffer counts",
    ),
)  # fmt: skip
