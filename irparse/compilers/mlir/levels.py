"""The levels of IR that upstream MLIR or IREE prints."""

from irparse.knowledge.levels import ARRAY_METRICS, SIZE_METRICS, Level

_MLIR = ("mlir",)
_LATE = ARRAY_METRICS | SIZE_METRICS

LEVELS = (
    Level("onnx", 115, ("onnx",), _MLIR),
    Level("tosa", 120, ("tosa",), _MLIR),
    Level("vm", 200, ("vm",), _MLIR, unknown=_LATE | {"kernels"}),
    # IREE has a few `hal` and `flow` operations from the start, so those two count by what comes with their stage.
    Level("hal", 210, ("hal.executable", "hal.command_buffer"), _MLIR, unknown=_LATE),
    Level("stream", 220, ("stream",), _MLIR, unknown=SIZE_METRICS | {"copies"}),
    Level("flow", 230, ("flow.dispatch",), _MLIR),
    Level("linalg", 300, ("linalg",), _MLIR, neutral=("builtin", "func")),
    Level("gpu", 400, ("gpu",), _MLIR),
    Level("affine", 410, ("affine",), _MLIR),
    Level("vector", 420, ("vector",), _MLIR),
    Level("scf", 430, ("scf",), _MLIR),
    Level("spirv", 800, ("spirv",), _MLIR),
    Level("llvm", 810, ("llvm",), _MLIR, unknown=_LATE | {"kernels"}),
)
