"""The levels of IR that XLA prints."""

from irparse.knowledge.levels import Level

LEVELS = (
    Level("HLO", 50, ("hlo",), ("hlo",), default=True, dialects=frozenset({"hlo"})),
    Level("lmhlo", 60, ("lmhlo", "lmhlo_gpu"), ("mlir",)),
    Level("tf", 110, ("tf",), ("mlir",)),
    Level("stablehlo", 130, ("stablehlo", "chlo", "vhlo"), ("mlir",)),
    Level("mhlo", 140, ("mhlo",), ("mlir",)),
)
