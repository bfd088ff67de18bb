"""How LLVM IR's text is edited."""

from irparse.knowledge.syntaxes import EditSyntax

SYNTAXES = (EditSyntax("llvm", bare_attributes=True, terminators=(".br", ".ret", ".unreachable", ".switch")),)
