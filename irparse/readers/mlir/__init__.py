"""MLIR of any dialect, in generic and pretty form."""

from irparse.readers.mlir.reader import read

__all__ = ["read"]
