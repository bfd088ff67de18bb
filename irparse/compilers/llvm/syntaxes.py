"""How LLVM IR's text is edited."""

from irparse.knowledge.syntaxes import Syntax

SYNTAXES = (Syntax("llvm", bare_attributes=True, terminators=(".br", ".ret", ".unreachable", ".switch")),)
