"""The textual formats: how to recognise each, and where its reader is."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from irparse.errors import Error, did_you_mean
from irparse.knowledge.registry import Topic


@dataclass(frozen=True)
class Format:
    """How to tell a format's text from other text. Each pattern is matched at the start of a line."""

    name: str
    reader: str
    """The module whose `read(text)` returns a `Program`."""
    opens: str
    """An unindented line that this format's text can start with, and no other format's can."""
    continues: str
    """Any other unindented line of it."""
    restarts: str = r"(?!)"
    """A line that begins a second module, when a whole one came before it."""
    preamble: str = r"(?!)"
    """A line that belongs to the module that follows it."""
    long_lines: bool = False
    """A whole module may stand on one line."""
    embedded_in: tuple[str, str] | None = None
    """Another format whose text can start like this one's, and a pattern for a line that shows it to be that."""

    @cached_property
    def opening(self) -> re.Pattern[str]:
        return re.compile(self.opens, re.M)

    @cached_property
    def own_line(self) -> re.Pattern[str]:
        return re.compile(f"{self.opens}|{self.continues}|{self.preamble}", re.M)

    @cached_property
    def restart(self) -> re.Pattern[str]:
        return re.compile(self.restarts, re.M)

    @cached_property
    def leading(self) -> re.Pattern[str]:
        return re.compile(self.preamble, re.M)


FORMATS: Topic[Format] = Topic("formats")


@cache
def formats_by_name() -> dict[str, Format]:
    return {format.name: format for format in FORMATS}


def format_named(name: str) -> Format:
    known = formats_by_name()
    if name not in known:
        raise Error(f"unknown IR format {name!r}; the formats are {', '.join(known)}.{did_you_mean(name, known)}")
    return known[name]
