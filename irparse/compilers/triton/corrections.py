"""Where the metrics of Triton's dialects differ from those that earlier baselines hold."""

from irparse.knowledge.corrections import Correction

CORRECTIONS = (
    Correction(
        2,
        ("kernels", "matmuls", "flops", "copies", "transposes", "converts", "allocations", "allocated_bytes",
         "critical_path", "largest_value_bytes", "ops_*"),
        "tt.*", "a Triton function is one kernel, and its operations have their own types and meanings",
    ),
)  # fmt: skip
