"""Small tools that the readers share."""

import re

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from irparse.text import shorten

STRING = r'"(?>[^"\\\n]++|\\.)*+"'
_BRACKET_OR_COMMA = re.compile(r'"(?>[^"\\\n]++|\\.)*+"?|->|[(\[{<>}\]),]')


def explain(error: UnexpectedInput, what: str) -> tuple[str, int]:
    """A message and a 1-based column for a statement that a grammar rejected."""
    if isinstance(error, UnexpectedCharacters):
        return f"cannot read this {what}: unexpected {error.char!r}", error.column
    if isinstance(error, UnexpectedToken) and error.token.type != "$END":
        return f"cannot read this {what}: unexpected {shorten(str(error.token), 30)!r}", error.column
    return f"this {what} ends too early", 1 << 30


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets and strings."""
    if "," not in text:
        return [text.strip()] if text.strip() else []
    parts = []
    depth = start = 0
    for match in _BRACKET_OR_COMMA.finditer(text):
        token = match[0]
        if token == "," and not depth:
            parts.append(text[start : match.start()].strip())
            start = match.end()
        elif token in "([{<":
            depth += 1
        elif token in ")]}>":
            depth = max(depth - 1, 0)
    return [*parts, text[start:].strip()] if text[start:].strip() else parts


def indent_of(line: str) -> int:
    """The width of the white space that a line starts with."""
    return len(line) - len(line.lstrip())
