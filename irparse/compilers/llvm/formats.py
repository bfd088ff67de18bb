"""How to recognise the text that LLVM prints."""

from irparse.knowledge.formats import Format

FORMATS = (
    Format(
        "llvm", "irparse.compilers.llvm.text",
        opens=r"; ModuleID = |; Preheader:|; Loop:|source_filename = \"|target (?:datalayout|triple) = \"|(?:define|declare) [^\n@]*+@[^\n(]++\("
        r"|%[^\s=]++ = type [{<o]|; Function Attrs: |@[^\s=]++ = (?:[a-z_]++(?:\(\w++\))? ){0,8}(?:global|constant) ",
        continues=r"\}|[@$!^%][^=\n]++= |attributes #\d|(?:[\w.$\-]++|\"[^\"\n]*+\"): *+(?:;|$)|module asm |uselistorder|;",
        restarts=r"; ModuleID = ",
        preamble=r";",
    ),
)  # fmt: skip
