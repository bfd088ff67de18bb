"""Where MLIR's text stops showing a kernel."""

from irparse.knowledge.lineage import Clues

LINEAGE = (Clues(("mlir",), binaries=("hal.executable.binary", "gpu.binary")),)
