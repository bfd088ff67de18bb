"""XLA's HLO text."""

from irparse.readers.hlo.reader import read

__all__ = ["read"]
