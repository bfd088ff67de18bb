"""Helpers for text: decoding what editors save, and showing what came from a dump."""

import json
import re
from pathlib import Path

from irparse.errors import Error

# C0 and C1 controls, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out control characters, so that one line of a dump stays one line and drives no terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def inert(line: str) -> str:
    """Break up `::` at the start of a line, and `##[`, which CI systems would obey as commands."""
    indent = len(line) - len(line.lstrip())
    line = f"{line[:indent]}: :{line[indent + 2 :]}" if line.startswith("::", indent) else line
    return line.replace("##[", "## [").replace("##vso[", "## vso[")


def notice(message: str) -> str:
    """A warning or an error, as it goes to standard error."""
    first, *rest = map(printable, message.split("\n"))
    return inert("\n  | ".join((f"irparse: {first}", *rest)))


def shorten(text: str, width: int) -> str:
    """Cut to a width, with an ellipsis at the end."""
    return text if len(text) <= width else text[: max(width - 1, 0)] + "…"


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as `1 pass` or `1,024 passes`."""
    if count != 1 and noun.endswith("ry"):
        return f"{count:,} {noun[:-1]}ies"
    ending = "" if count == 1 else "es" if noun.endswith(("s", "ch")) else "s"
    return f"{count:,} {noun}{ending}"


def with_caret(text: str, column: int, width: int = 96) -> str:
    """Two lines: the part of `text` around the 1-based `column`, and a caret under it."""
    start = max(0, column - 1 - width // 2) if column > width else 0
    lead = printable(text[start : max(column - 1, 0)]).replace("\t", " ")
    shown = printable(text[start : start + width + 1]).replace("\t", " ")
    return f"{shorten(shown, max(width, len(lead) + 2))}\n{' ' * len(lead)}^"


def encoding_of(head: bytes) -> str:
    """Return UTF-8, UTF-16 or UTF-32, by a byte order mark or by the zeros in the first characters."""
    return json.detect_encoding(head)


def read_text(path: Path) -> str:
    """Read a small file of the user's, such as rules. A byte that was replaced or dropped could switch a rule off."""
    data = path.read_bytes()
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Error(f"{path}:{line}: the text is not {error.encoding.upper()}: save the file as UTF-8") from None
