"""How to recognise the text that XLA prints."""

from irparse.knowledge.formats import Format

_HLO_HEADER = r"(?:ENTRY %?[\w.\-]++|%[\w.\-]++ (?=\(.*\) -> ))[^\n]*\{ *$"

FORMATS = (
    Format(
        "hlo", "irparse.compilers.xla.hlo",
        opens=rf"HloModule [^\s,]++(?:,| *$)|{_HLO_HEADER}",
        continues=r"\}|%?[\w.\-]++ [({]|%[\w.\-]|ENTRY\b|(?:ROOT )?%?[\w.\-]++ = |\d++ [\"{]"
        r"|(?:FileNames|FunctionNames|FileLocations|StackFrames) *$",
        restarts=r"HloModule ",
    ),
)  # fmt: skip
