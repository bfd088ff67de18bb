"""How to find functions in the text of LLVM IR."""

import re

FUNCTION = re.compile(r"^define [^\n]*+\n(?>(?!\}|define )[^\n]*+\n)*+\}\n?", re.M)
SYMBOL = r'@("[^"\n]*+"|[\w.$\-]++)'
_DEFINITION = re.compile(rf"define [^@\n]*+{SYMBOL}").match


def symbol_of(text: str) -> str:
    """The name of the function whose definition starts the text; empty if none does."""
    match = _DEFINITION(text)
    return match[1].strip('"') if match else ""
