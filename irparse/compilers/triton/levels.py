"""Triton IR and TritonGPU IR are one level: a kernel in the second need not hold any operation that the first lacks."""

from irparse.knowledge.levels import Level

LEVELS = (Level("Triton", 290, ("tt",), ("mlir",)),)
