"""The operations of TOSA, whose images have their channels last."""

from functools import partial

from irparse.compilers.mlir.tables.arrays import COPY, MEMORY, MOVE, SLICE, VIEW
from irparse.compilers.mlir.tables.printed import first_operand_size, integers, per_axis, size_at
from irparse.compilers.mlir.tables.trip_counts import while_runs
from irparse.graph.site import Site
from irparse.knowledge.arithmetic import Window, contraction_flops, convolution_flops
from irparse.knowledge.dialects import Dialect
from irparse.knowledge.meanings import (
    CONDITIONAL,
    CONSTANT,
    OPAQUE_KERNEL,
    STRUCTURE,
    Count,
    Meaning,
    elementwise,
    free,
    kernel,
    operand,
    product,
    result_size,
    table,
    total,
)


def _convolution_flops(site: Site) -> int | None:
    image, result = operand(site, 0), site.type
    weights = operand(site, 2 if site.name.endswith("block_scaled") else 1)
    depthwise, transposed = "depthwise" in site.name, "transpose" in site.name
    axes = 3 if "3d" in site.name else 2
    strides, dilations = (per_axis(site.attrs.get(key), axes, 1) for key in ("stride", "dilation"))
    pads = per_axis(site.attrs.get("out_pad" if transposed else "pad"), 2 * axes, 0)
    if strides is None or dilations is None or pads is None or "stride" not in site.attrs:
        return None
    wide, narrow = (result, image) if transposed else (image, result)
    windows = (
        Window(
            size_at(wide, axis + 1),
            size_at(weights, axis + (not depthwise)),
            size_at(narrow, axis + 1),
            strides[axis],
            -pads[2 * axis] if transposed else pads[2 * axis],
            dilations[axis],
        )
        for axis in range(axes)
    )
    return convolution_flops(size_at(result, 0), size_at(result, -1), 1 if depthwise else size_at(image, -1), windows)


def _matmul_flops(site: Site) -> int | None:
    return contraction_flops(site.type, operand(site, 0))


def _with_bias(category: str, flops: Count) -> Meaning:
    """A contraction that adds one more number to each result."""

    def with_sums(site: Site) -> int | None:
        return total((flops(site) if callable(flops) else flops, site.type.size))

    return kernel(category, with_sums, matmul_flops=flops)


def per_result(count: int, site: Site) -> int | None:
    """So many operations for each element of the result."""
    return product((count, site.type.size))


def pool_flops(key: str, site: Site) -> int | None:
    """One for each element of each window, whose sizes are in the attribute `key`."""
    window = integers(site.attrs.get(key))
    return product((site.type.size, *window)) if window else None


_TOSA = table(
    ("yield variable", STRUCTURE),
    ("const", CONSTANT),
    ("while_loop", free("loop", runs=while_runs)),
    ("cond_if", CONDITIONAL),
    ("custom", OPAQUE_KERNEL),
    ("matmul matmul_t matmul_t_block_scaled", kernel("matmul", _matmul_flops)),
    ("fully_connected", _with_bias("matmul", _matmul_flops)),
    ("conv2d conv3d depthwise_conv2d transpose_conv2d conv2d_block_scaled",
     _with_bias("convolution", _convolution_flops)),
    ("avg_pool2d avg_pool2d_adaptive max_pool2d max_pool2d_adaptive",
     kernel("reduction", partial(pool_flops, "kernel"))),
    ("argmax argmin reduce_all reduce_any reduce_max reduce_min reduce_prod reduce_product reduce_sum",
     kernel("reduction", first_operand_size)),
    ("""abs add arithmetic_right_shift bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp clz div equal floor
        greater greater_equal int_div intdiv logical_and logical_left_shift logical_not logical_or logical_right_shift
        logical_xor maximum minimum mul negate reciprocal select sub""", kernel("arithmetic", result_size)),
    ("cos erf exp log pow rsqrt sigmoid sin table tanh", kernel("arithmetic")),
    ("apply_scale", elementwise(flops=partial(per_result, 2))),
    ("cast cast_from_block_scaled cast_to_block_scaled", kernel("convert", result_size)),
    ("rescale", kernel("convert", partial(per_result, 4))),
    ("fft2d rfft2d resize", kernel("arithmetic", None)),
    ("transpose", kernel("transpose")),
    ("identity", COPY),
    ("slice gather row_gather row_gather_block_scaled", SLICE),
    ("concat pad reshape reshape_block_scaled reverse scatter tile", MOVE),
    ("variable.read variable.write variable_read variable_write", MEMORY),
    ("const_shape", free("constant")),
    ("""add_shape assert_equal_shape concat_shape dim div_ceil_shape div_floor_shape exp2_shape log2_ceil_shape
        log2_floor_shape max_shape min_shape mod_shape mul_shape slice_shape sub_shape""", VIEW),
)  # fmt: skip

DIALECTS = (Dialect("tosa", _TOSA),)
