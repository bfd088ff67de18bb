"""Cuts PTX into statements, labels and the braces of scopes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_STRING = r'"(?>[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*+|/\*(?>[^*]++|\*(?!/))*+(?:\*/)?")
_HEADER = r"(?:\.(?:visible|weak|extern)[ \t]++)?\.(?:entry|func)\b"
FUNCTION_START = re.compile(rf"^(?=[ \t]*+{_HEADER})", re.M)

# A statement goes on in the next line only where it cannot have ended, so that a stray line swallows no other.
_REST = rf'(?>[^;\n"]++|{_STRING}|(?<=[,({{=|+])\n\s*+|\n\s*+(?=[,();]|\}}[ \t]*+[,;]))*+'
_GUARD = r"(?:@!?[%\w$]++\s++)?"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<open>\{{) | (?P<close>\}}) | (?P<empty>;)
    | (?P<label>[A-Za-z_$%][\w$]*+)[ \t]*+:(?!:)
    | (?P<line>\.(?:loc|file|version|target|address_size)\b[^\n]*+)
    | (?P<section>\.section\b[^{{}}]*+(?:\{{[^{{}}]*+\}}?)?)
    | (?P<header>{_HEADER}[^{{}};]*+)
    | (?P<statement>(?:\.[a-z]\w*+\s*+|{_GUARD}(?:(?:[a-z]\w*+\.[\w.:]++|call)\s*+|[a-z]))(?:{_REST});?)
    | (?P<stray>\S[^\n]*+)
    )""",
    re.X,
)


class Token(NamedTuple):
    """`kind` is the name of a group of the pattern above."""

    kind: str
    text: str
    line: int
    end: int


def _blank(comment: re.Match[str]) -> str:
    if comment[0][0] == '"':
        return comment[0]
    unclosed = comment[0][1] == "*" and not comment[0].endswith("*/", 2)
    return ("/* " if unclosed else " ") + "\n" * comment[0].count("\n")


def without_comments(text: str) -> str:
    """Every line keeps its number, and loses the white space at its end."""
    return "\n".join(map(str.rstrip, _COMMENT.sub(_blank, text).split("\n")))


def tokens(text: str) -> Iterator[Token]:
    """Split text that has no comments into tokens. Lines count from 0."""
    line = done = 0
    while match := _TOKEN.match(text, done):
        kind = str(match.lastgroup)
        line += text.count("\n", done, match.start(kind))
        own = match[kind].rstrip()
        yield Token(kind, own, line, line + own.count("\n"))
        line += text.count("\n", match.start(kind), match.end())
        done = match.end()
