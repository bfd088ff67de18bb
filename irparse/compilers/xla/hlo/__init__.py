"""XLA's HLO text."""

from irparse.compilers.xla.hlo.reader import read

__all__ = ["read"]
