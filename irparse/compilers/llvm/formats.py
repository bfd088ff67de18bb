"""How to recognise the text that LLVM prints."""

from irparse.knowledge.formats import Format, start_of

_TYPE = r"(?:(?:i\d++|ptr|half|bfloat|float|double|void)[ *,]|[<\[]\d++ x |\{ |%[\w.\"]++[*,] |[a-z_]++\([^\n@]*+@)"
_WITHOUT_RESULT = rf"(?:store|br|switch|ret|resume|(?:\w*+ )?call|invoke) (?:[a-z_]++ ){{0,4}}(?:{_TYPE}|label %|void$)"

FORMATS = (
    Format(
        "llvm", "irparse.compilers.llvm.text",
        opens=r"; ModuleID = |; Preheader:|; Loop:|source_filename = \"|target (?:datalayout|triple) = \"|(?:define|declare) [^\n@]*+@[^\n(]++\("
        r"|%[^\s=]++ = type [{<o]|; Function Attrs: |@[^\s=]++ = (?:[a-z_]++(?:\(\w++\))? ){0,8}(?:global|constant) ",
        continues=r"\}|[@$!^%][^=\n]++= |attributes #\d|(?:[\w.$\-]++|\"[^\"\n]*+\"): *+(?:;|$)|module asm |uselistorder|;",
        restarts=r"; ModuleID = ",
        preamble=r";",
        statement=rf"%(?:[\w.$\-]++|\"[^\"\n]*+\") = (?:[a-z_]++ ){{1,9}}{_TYPE}|{_WITHOUT_RESULT}",
        adjoins=r"(?:[\w.$\-]++|\"[^\"\n]*+\"): *+;|\d++: *$|unreachable *$|fence [a-z]|[@%$!][\w.$\-\"]++ = ",
        unfinished=rf"(?:define|declare)\b|[@%]|{start_of('define', 'declare', 'attributes #')}",
    ),
)  # fmt: skip
