"""The levels of IR that PyTorch prints."""

from irparse.knowledge.levels import Level

LEVELS = (
    Level("TorchScript", 0, ("aten", "prim"), ("torchscript",)),
    Level("torch", 100, ("torch",), ("mlir",)),
)
