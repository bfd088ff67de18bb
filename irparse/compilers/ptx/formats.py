"""How to recognise PTX."""

from irparse.knowledge.formats import Format, start_of

_LINKAGE = r"(?:\.(?:visible|weak|extern)[ \t]++)?"
_GUARD = r"(?:@!?[%\w$]++[ \t]++)?"

FORMATS = (
    Format(
        "ptx", "irparse.compilers.ptx.reader",
        opens=rf"\.version[ \t]++\d++\.\d|{_LINKAGE}\.(?:entry|func)[ \t]++[(\w$]",
        # Inline assembly keeps the indentation that it was written with, which may be none.
        continues=rf"\.[a-z]|[{{}}();]|//|/\*|[\w$]++:[ \t]*+(?://|\.|$)|{_GUARD}[a-z][\w.:]*+(?:[ \t{{][^\n;]*+)?;",
        restarts=r"\.version[ \t]",
        preamble=r"//",
        statement=rf"{_GUARD}(?:[a-z]\w*+\.[\w.:]++(?:[ \t]++[%\[{{\w$][^\n;(=]*+)?|ret|exit|trap|bra[ \t]++[\w$]++);"
        r"|\.(?:reg|param|local|shared|const|global|extern|pragma)[ \t][^\n;]*+;|call(?:\.uni)?[ \t]++\(retval|call\.uni\b"
        r"|[\w$]++ ?: \.callprototype ",
        unfinished=rf"{_LINKAGE}\.(?:entry|func)\b|{start_of('.visible .entry', '.visible .func', '.weak .func')}",
        trailer=r"\.(?:file|section)\b|\}[ \t]*+$",
    ),
)  # fmt: skip
