"""Values for PyTorch's formats that differ from those of earlier revisions."""

from irparse.knowledge.corrections import Correction
from irparse.knowledge.meanings import COUNTED_CATEGORIES

_SUMS = (*COUNTED_CATEGORIES, "kernels", "flops", "critical_path", "loop_depth", "constant_bytes", "allocated_bytes")

CORRECTIONS = (
    Correction(
        2, ("kernels",), "aten.*, prim.*",
        "in TorchScript, views, tests of types and operations on lists are no kernels",
    ),
    Correction(
        2, ("kernels", "matmuls", "convolutions", "collectives", "flops"),
        "prim.CallMethod, prim.CallFunction, prim.PythonOp",
        "a call of a linear or convolution layer counts as one, and what others do is unknown",
    ),
    Correction(
        2, tuple(metric for metric in _SUMS if metric != "kernels"), "aten.*, prim.*, quantized.*",
        "ATen's operators are counted by what they do: attention, recurrent layers and einsum hold matmuls",
    ),
    Correction(
        2, (*_SUMS, "largest_value_bytes"), "torch.*, torch_c.*, tm_tensor.*",
        "torch-mlir's operations and types are understood",
    ),
)  # fmt: skip
