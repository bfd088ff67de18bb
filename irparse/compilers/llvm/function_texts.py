"""How to find functions in the text of LLVM IR."""

import re

FUNCTION = re.compile(r"^define [^\n]*+\n(?:(?!\}|define )[^\n]*+\n)*+\}\n?", re.M)
_SYMBOL = re.compile(r'define [^@\n]*+@("[^"\n]*+"|[\w.$\-]++)').match


def symbol_of(text: str) -> str:
    """The name of the function whose definition starts the text; empty if none does."""
    match = _SYMBOL(text)
    return match[1].strip('"') if match else ""
