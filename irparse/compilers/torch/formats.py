"""How to recognise the text that PyTorch prints."""

from irparse.knowledge.formats import Format

# A model's own source has such classes and functions too. FX is told by the lines that only its printer writes.
_FX_BODY = (
    r"(?:\n|[^\n]*+\n(?:[^\n]{0,2000}+\n){0,12}?[^\n]{0,2000}?"
    r"(?:;  \w++ = |# File: |# No stacktrace found|torch\.ops\.|fx_pytree\.| = [LG]_\w++$|\w: \"\w++\[)"
    r"|[^\n]*\w: \"(?:\w++\[|Sym\()|[^\n]*+\n(?: ++\w++ = (?:self|getattr\()[^\n]*+\n){8})"
)
_NEXT_LINE = r"(?>\n\S[^\n]*+){0,3}+\s++"
"""Skips to the text of the next indented line, past any logging."""
# In a log, the file that holds the class comes before it.
_FX_CLASS = r"(?:[^\s(]{1,400}+ (?=class ))?class [^\s(]++\(torch\.nn\.Module\):"

FORMATS = (
    Format(
        "fx", "irparse.compilers.torch.fx.reader",
        opens=rf"ExportedProgram: *$|{_FX_CLASS}{_NEXT_LINE}def forward\((?={_FX_BODY})"
        rf"|def forward\((?=self|\n ++self)(?={_FX_BODY})"
        rf"|graph\(\):(?={_NEXT_LINE}%\w++ : [^\n=]*+=\d++\] = )",
        continues=r"Graph [sS]ignature:|(?:Range|Equality) constraints:|Symbol to range:|\)(?::| ->)",
        restarts=rf"ExportedProgram:|{_FX_CLASS}|def forward\(|graph\(\):",
        statement=r"\w++ = [^\n;]*+;  (?>\w++ = )++None$|\w++: \"(?:\w++\[|Sym\()[^\"\n]*+\" = |return \(\w++,\)$"
        r"|\w+_\d++ = self\.\w+_\d++$"
        r"|%\w++ : [^\n=]*+=\d++\] = \w++\[target=",
        adjoins=r"\w++ = (?:self|torch)\.|return [\w(\[]",
    ),
    Format(
        "inductor", "irparse.compilers.torch.inductor.reader",
        opens=r"# AOT ID: \[|from ctypes import c_void_p, c_long",
        continues=r"\S",
        restarts=r"# AOT ID: \[",
    ),
    Format(
        "lazy", "irparse.compilers.torch.lazy",
        opens=r"IR \{ *$",
        continues=r"\}",
        restarts=r"IR \{",
        statement=r"%\d++ = [(\[]?\w++\[[^\n:]*+::\w++\(",
    ),
    Format(
        "torchscript", "irparse.compilers.torch.torchscript",
        opens=r"graph\((?:%|\))",
        continues=r"with \S++ = graph\(",
        restarts=r"graph\(",
        statement=r"%[\w.]++ : [^\n]{1,400}? = (?:aten|prim)::\w++[(\[]",
    ),
)  # fmt: skip


def is_exported_program(text: str) -> bool:
    """Whether an FX text is the print of an `ExportedProgram`."""
    return text.lstrip().startswith("ExportedProgram:")
