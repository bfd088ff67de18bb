"""TVMScript: Relax and TIR as TVM prints them. The text is parsed, never executed."""

from irparse.compilers.tvm.tvmscript.reader import read

__all__ = ["read"]
