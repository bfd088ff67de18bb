"""TIR as TVM printed it before TVMScript. Relay modules embed it, so the Relay reader builds on this package."""

from irparse.compilers.tvm.tir_text.reader import read

__all__ = ["read"]
