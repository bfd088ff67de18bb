"""The levels of IR that LLVM prints."""

from irparse.knowledge.levels import ARRAY_METRICS, SIZE_METRICS, Level

LEVELS = (
    Level(
        "LLVM IR", 900, formats=("llvm",), default=True, dialects=frozenset({"llvm"}),
        unknown=ARRAY_METRICS | SIZE_METRICS | {"kernels"}, kernels_only=True, generated=True,
    ),
)  # fmt: skip
