"""MLIR of any dialect, in generic and pretty form."""

from irparse.compilers.mlir.text.reader import read

__all__ = ["read"]
