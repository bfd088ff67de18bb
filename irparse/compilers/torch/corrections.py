"""Values for PyTorch's formats that differ from those of earlier revisions."""

from collections.abc import Iterable

from irparse.compilers.torch.operators.aten import ATEN, TRANSPOSE, VIEW
from irparse.compilers.torch.operators.contractions import MATMULS
from irparse.compilers.torch.operators.convolutions import CONVOLUTIONS
from irparse.knowledge.corrections import Correction
from irparse.knowledge.meanings import COUNTED_CATEGORIES, Meaning, Role

_SIZES = ("constant_bytes", "allocated_bytes", "largest_value_bytes")
_HAVE_IN_PLACE = frozenset({
    "addmm", "addbmm", "addmv", "baddbmm", "t", "transpose", "swapaxes", "swapdims", "squeeze", "unsqueeze",
    "as_strided", "detach", "set", "resize", "resize_as", "copy", "fill", "zero",
})  # fmt: skip


def _aten(names: Iterable[str], unchanged: str = "") -> str:
    """A selector for these operators, in place too."""
    forms = (name + suffix for name in names for suffix in (("", "_") if name in _HAVE_IN_PLACE else ("",)))
    return ", ".join(f"aten.{name}" for name in forms if name not in unchanged.split())


def _in_category(category: str) -> list[str]:
    return [name for name, meaning in ATEN.items() if isinstance(meaning, Meaning) and meaning.category == category]


_TRANSPOSES = [name for name, meaning in ATEN.items() if meaning is TRANSPOSE]
_NO_KERNELS = [
    name
    for name, meaning in ATEN.items()
    if meaning in (VIEW, TRANSPOSE) or (isinstance(meaning, Meaning) and meaning.role is Role.FREE)
]

CORRECTIONS = (
    Correction(
        2, ("kernels",),
        f"{_aten(_NO_KERNELS)}, aten.*dropout*, aten.__getitem__, prim.unchecked*, prim.profile*,"
        " prim.*Guard, prim.*Check, prim.*Tensor, prim.Autograd*, prim.ConstantChunk, prim.data, prim.grad,"
        " prim.Uninitialized, prim.*Graph",
        "in TorchScript, views, tests of types and operations on lists are no kernels",
    ),
    Correction(
        2, ("kernels", "matmuls", "convolutions", "collectives"), "prim.CallMethod, prim.CallFunction, prim.PythonOp",
        "a call of a linear or convolution layer counts as one, and what others do is unknown",
    ),
    Correction(
        2, ("matmuls", "flops"), f"{_aten(MATMULS, 'linear matmul mm bmm addmm baddbmm')}, quantized.*",
        "attention, recurrent layers and the rarer products are matmuls, and an einsum is one only if it contracts",
    ),
    Correction(
        2, ("convolutions", "flops"),
        f"{_aten(CONVOLUTIONS, 'conv1d conv2d conv3d convolution _convolution')}, quantized.conv*",
        "backward, quantised and backend convolutions are counted",
    ),
    Correction(
        2, ("transposes", "copies", "converts"),
        ", ".join((
            _aten([*_TRANSPOSES, "t_copy", "transpose_copy", "permute_copy"], "t transpose permute"),
            _aten(_in_category("copy"), "clone copy_ contiguous"),
            _aten(_in_category("convert"), "to type_as _to_copy"),
            "prim.NumToTensor, prim.tolist, quantized.*",
        )),
        "all of ATen's transposes, copies and conversions are counted",
    ),
    Correction(
        2, ("allocations", "allocated_bytes"), _aten(_in_category("allocation")), "an empty tensor is an allocation"
    ),
    Correction(
        2, ("critical_path",),
        f"{_aten([*_in_category('constant'), *_in_category('structure')])}, prim.unchecked*, prim.profile*,"
        " prim.*Guard, prim.*Check, prim.SetAttr, prim.DictConstruct, prim.Uninitialized, prim.isinstance",
        "filled tensors are constants, and operations on lists and types are structure",
    ),
    Correction(
        2, (*COUNTED_CATEGORIES, *_SIZES, "kernels", "flops", "critical_path", "loop_depth"),
        "torch.*, torch_c.*, tm_tensor.*",
        "torch-mlir's operations and types are understood",
    ),
)  # fmt: skip
