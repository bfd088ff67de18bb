"""PTX is the code of single threads: it shows its kernels, but not the model's operations nor how often they run."""

from irparse.knowledge.levels import ARRAY_METRICS, SIZE_METRICS, Level

LEVELS = (
    Level(
        "PTX", 950, formats=("ptx",), default=True, dialects=frozenset({"ptx"}),
        unknown=ARRAY_METRICS | SIZE_METRICS, kernels_only=True, generated=True,
    ),
)  # fmt: skip
