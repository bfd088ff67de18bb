"""LLVM IR: whole modules, and the single functions and loops that pass logs print."""

from irparse.compilers.llvm.text.reader import read

__all__ = ["read"]
