"""Tells which format a text is in."""

import re
from functools import cache
from typing import NamedTuple

from irparse.knowledge.formats import FORMATS, Format, format_named


class Opening(NamedTuple):
    """A line that a format's text can start with."""

    format: Format
    start: int
    indent: str


@cache
def _any_opening() -> re.Pattern[str]:
    choices = "|".join(f"(?:{row.opens})(?P<f{number}>)" for number, row in enumerate(FORMATS))
    return re.compile(rf"(?:^([ \t]*+))?(?:{choices})", re.M)


def _format_of(match: re.Match[str]) -> Format:
    return list(FORMATS)[int(str(match.lastgroup)[1:])]


def opening_at(text: str, position: int) -> Format | None:
    """The format that the line at `position` opens, if it is not indented."""
    match = _any_opening().match(text, position)
    return _format_of(match) if match and not match[1] else None


def find_opening(text: str, position: int = 0) -> Opening | None:
    """The first line from `position` on, indented or not, that opens a format."""
    opens = _any_opening().match
    while not (match := opens(text, position)):
        position = text.find("\n", position) + 1
        if not position:
            return None
    return Opening(_format_of(match), position, match[1] or "")


def detect(text: str) -> Format | None:
    """The format of the first line that opens one, or the format that the text shows to be around it."""
    opening = find_opening(text)
    if opening and (host := opening.format.embedded_in) and re.search(host[1], text, re.M):
        return format_named(host[0])
    return opening.format if opening else None
