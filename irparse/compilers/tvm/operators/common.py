"""The operators that Relax and Relay both have, under one name or, where they differ, under two."""

from irparse.compilers.tvm.operators import flops
from irparse.compilers.tvm.operators.flops import per_input, per_result
from irparse.graph.site import Site
from irparse.knowledge.meanings import Meaning, free, kernel, table

MATMUL = kernel("matmul", flops.matmul)
CONVOLUTION = kernel("convolution", flops.convolution)
ELEMENTWISE = kernel("arithmetic", per_result(1))
UNCOUNTED = kernel("other", None)
"""Its arithmetic depends on the data or is not worked out, but it is no contraction."""
MOVEMENT = kernel("other")
MARKER = free("other")

_EINSUM = kernel("matmul", flops.einsum)
_REDUCTION = kernel("reduction", per_input(1))
_TRANSPOSE = kernel("transpose")


def _einsum(site: Site) -> Meaning:
    inputs, summed = flops.einsum_terms(site)
    if len(inputs) == 1 and inputs[0]:
        return _REDUCTION if summed else _TRANSPOSE
    return ELEMENTWISE if len(inputs) == 2 and not summed else _EINSUM


def ranks(*patterns: str) -> str:
    """Each pattern with 1, 2 and 3 in place of its question mark."""
    return " ".join(pattern.replace("?", rank) for pattern in patterns for rank in "123")


COMMON = table(
    ("zeros ones full", free("constant")),
    ("einsum", _einsum),
    (ranks("nn.conv?d", "nn.conv?d_transpose"), CONVOLUTION),
    ("layout_transform", _TRANSPOSE),
    ("add subtract multiply divide negative maximum minimum abs sign floor ceil where mod nn.relu", ELEMENTWISE),
    ("bitwise_and bitwise_not bitwise_or bitwise_xor", ELEMENTWISE),
    ("clip nn.prelu", kernel("arithmetic", per_result(2))),
    ("exp log sqrt rsqrt tanh erf sigmoid sin cos power nn.dropout", kernel("arithmetic")),
    ("nn.nll_loss nn.cross_entropy_with_logits", kernel("arithmetic", per_input(2))),
    (
        "equal not_equal greater greater_equal less less_equal logical_and logical_not logical_or logical_xor "
        "floor_divide floor_mod left_shift right_shift round trunc isfinite isinf isnan cumsum cumprod",
        kernel("other", per_result(1)),
    ),
    ("acos acosh asin asinh atan atanh cosh sinh tan", MOVEMENT),
    ("sum mean max min prod argmax argmin", _REDUCTION),
    ("variance", kernel("reduction", per_input(4))),
    ("nn.softmax nn.log_softmax", kernel("reduction", per_input(4))),
    ("nn.batch_norm", kernel("reduction", per_input(4))),
    ("nn.layer_norm nn.group_norm nn.instance_norm", kernel("reduction", per_input(7))),
    (ranks("nn.max_pool?d", "nn.avg_pool?d"), kernel("reduction", flops.pool)),
    (ranks("nn.adaptive_avg_pool?d"), _REDUCTION),
    ("sort topk", kernel("reduction", flops.sort)),
    ("argsort", kernel("other", flops.sort)),
    ("collapse_sum_like collapse_sum_to", kernel("other", per_input(1))),
    ("reshape broadcast_to expand_dims squeeze strided_slice split take nn.pad", kernel("shape")),
    (
        "arange full_like ones_like zeros_like gather_nd meshgrid one_hot repeat reverse_sequence stack tile",
        MOVEMENT,
    ),
    ("image.resize2d image.resize3d", kernel("other", flops.resize)),
    (
        "scatter_elements scatter_nd unique image.affine_grid image.grid_sample vision.all_class_non_max_suppression "
        "vision.get_valid_counts vision.multibox_transform_loc vision.non_max_suppression vision.roi_align "
        "vision.roi_pool",
        UNCOUNTED,
    ),
)
