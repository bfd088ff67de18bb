"""Convolutions: forward, transposed and backward. As in every format, products with padding are left out."""

from collections.abc import Sequence

from irparse.compilers.torch.operators.arguments import Arguments, result, traffic
from irparse.compilers.torch.operators.contractions import contraction
from irparse.graph.site import Site
from irparse.knowledge.arithmetic import Window, convolution_flops
from irparse.knowledge.meanings import Meaning, Rule, kernel, product, table

_OPTIONS = "stride padding dilation transposed output_padding groups"


def _flops(site: Site, given: Arguments, output: Sequence[int | str], transposed: int | None) -> int | None:
    source: Sequence[int | str] = given["input"].shape
    weight = given["weight"].shape
    rank = len(weight or source) - 2
    strides, dilations = (given[name].integers(rank, 1) for name in ("stride", "dilation"))
    same = given["padding"].string == "same"
    pads = [0] * rank if same or given["padding"].string == "valid" else given["padding"].integers(rank, 0)
    # The lazy IR has no defaults: a padding that it does not print is not known.
    if site.program.format == "lazy" and given["padding"].absent:
        return None
    if rank < 1 or transposed is None or len(source) != len(output) or len(source) - rank not in (1, 2):
        return None
    if not (strides and dilations and pads and len(strides) == len(dilations) == len(pads) == rank and weight):
        return None
    if transposed:
        source, output = output, source
    windows = [
        Window(
            size, taps, outputs, stride, dilation * (taps - 1) // 2 if same and isinstance(taps, int) else pad, dilation
        )
        for size, taps, outputs, stride, pad, dilation in zip(
            source[-rank:], weight[2:], output[-rank:], strides, pads, dilations, strict=True
        )
    ]
    return convolution_flops(product(source[: -rank - 1]), weight[0], weight[1], windows)


def forward(signature: str, transposed: bool = False) -> Rule:
    """A convolution whose first parameters have these names."""

    def flops(site: Site) -> int | None:
        given = Arguments(site, signature)
        return _flops(site, given, result(site).shape or (), transposed or given["transposed"].integer(0))

    plain, biased = contraction("convolution", flops), contraction("convolution", flops, bias=True)
    return lambda site: plain if Arguments(site, signature)["bias"].absent else biased


def _backward(signature: str) -> Rule:
    """The gradients of the input and of the weight are a convolution each, with the FLOPs of the forward one."""

    def rule(site: Site) -> Meaning:
        given = Arguments(site, signature)
        mask = given["output_mask"].integers(2, 1 if site.program.format == "lazy" else None)
        if mask is None:
            return kernel("convolution", None, traffic=traffic, hides=frozenset({"convolutions"}))
        if not (count := sum(map(bool, mask[:2]))):
            return kernel("reduction", given["gradient"].type.size, traffic=traffic)
        one = _flops(site, given, given["gradient"].shape, given["transposed"].integer(0))
        return contraction("convolution", product((count, one)), count)

    return rule


SIZES_UNKNOWN = contraction("convolution", None)
"""Its weights are packed, or its layout is one that is not worked out."""

CONVOLUTIONS = table(
    ("convolution _convolution convolution_overrideable", forward(f"input weight bias {_OPTIONS}")),
    ("conv1d conv2d conv3d _convolution_mode", forward("input weight bias stride padding dilation groups")),
    ("conv_transpose1d conv_transpose2d conv_transpose3d",
        forward("input weight bias stride padding output_padding groups dilation", True)),
    ("cudnn_convolution", forward("input weight padding stride dilation groups")),
    ("mkldnn_convolution miopen_convolution miopen_depthwise_convolution _mps_convolution",
        forward("input weight bias padding stride dilation groups")),
    ("cudnn_convolution_relu miopen_convolution_relu", forward("input weight bias stride padding dilation groups")),
    ("cudnn_convolution_add_relu miopen_convolution_add_relu",
        forward("input weight z alpha bias stride padding dilation groups")),
    ("cudnn_convolution_transpose _mps_convolution_transpose",
        forward("input weight padding output_padding stride dilation groups", True)),
    ("miopen_convolution_transpose", forward("input weight bias padding output_padding stride dilation groups", True)),
    ("_slow_conv2d_forward thnn_conv2d slow_conv3d slow_conv3d_forward",
        forward("input weight kernel_size bias stride padding")),
    ("slow_conv_dilated2d slow_conv_dilated3d _conv_depthwise2d conv_depthwise3d",
        forward("input weight kernel_size bias stride padding dilation")),
    ("slow_conv_transpose2d slow_conv_transpose3d",
        forward("input weight kernel_size bias stride padding output_padding dilation", True)),
    ("_nnpack_spatial_convolution", forward("input weight bias padding stride")),
    ("convolution_backward",
        _backward(f"gradient input weight bias_sizes {_OPTIONS} output_mask")),
    ("convolution_backward_overrideable",
        _backward(f"gradient input weight {_OPTIONS} output_mask")),
    ("_slow_conv2d_backward", _backward("gradient input weight kernel_size stride padding output_mask")),
    ("conv_tbc", SIZES_UNKNOWN),
)  # fmt: skip
