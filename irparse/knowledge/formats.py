"""The textual formats: how to recognise each, and where its reader is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from irparse.errors import Error, did_you_mean
from irparse.knowledge.registry import Topic

Matcher = Callable[..., re.Match[str] | None]


@dataclass(frozen=True)
class Format:
    """How to tell a format's text from other text. Patterns are matched at the start of a line, and name no group."""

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
    statement: str = r"(?!)"
    """A line, after any indentation, that no logger would print. It is read, as a fragment if need be, or reported."""
    adjoins: str = r"(?!)"
    """A line that could be logging, but is given to the reader if it touches this format's text."""
    encloses: str = r"(?!)"
    """A line that opens a whole module. What logging separates from such a module is another text."""
    unfinished: str = r"(?!)"
    """A last line, without its newline, that shows that a definition was being printed."""
    trailer: str = r"(?!)"
    """An indented line that lies in no body. Unlike others, it belongs to the text under a closing brace."""
    indented_blocks: bool = False
    """Nothing closes a body: it ends where the indentation does."""
    concatenates: bool = False
    """Several modules in a row are one valid text."""
    long_lines: bool = False
    """A whole module may stand on one line."""
    literals: tuple[tuple[str, str], ...] = ()
    """What opens and closes a constant that may be huge, apart from strings."""
    embedded_in: tuple[str, str] | None = None
    """Another format whose text can start like this one's, and a pattern for a line that shows it to be that."""

    @cached_property
    def patterns(self) -> "Patterns":
        """The patterns, compiled."""
        return Patterns(self)


class Patterns:
    """Each is called with a text and the position of a line. It is compiled when it is first used."""

    opens: Matcher
    own_line: Matcher
    """`opens`, `continues` or `preamble`."""
    restarts: Matcher
    preamble: Matcher
    statement: Matcher
    adjoins: Matcher
    """`statement` or `adjoins`."""
    encloses: Matcher
    unfinished: Matcher
    trailer: Matcher
    """After any blank lines and indentation."""

    def __init__(self, format: Format) -> None:
        self._sources = vars(format) | {
            "own_line": f"{format.opens}|{format.continues}|{format.preamble}",
            "adjoins": f"{format.statement}|{format.adjoins}",
            "trailer": rf"\s*+(?:{format.trailer})",
        }

    def __getattr__(self, name: str) -> Matcher:
        if name not in Patterns.__annotations__:
            raise AttributeError(name)
        matcher = vars(self)[name] = re.compile(self._sources[name], re.M).match
        return matcher


def start_of(*words: str) -> str:
    """A pattern for a line that is one of the words, or stops inside one."""
    return "(?:" + "|".join(re.escape(word[:end]) for word in words for end in range(1, len(word) + 1)) + ")$"


FORMATS: Topic[Format] = Topic("formats")


@cache
def formats_by_name() -> dict[str, Format]:
    """Every format, in the order in which they are tried."""
    return {format.name: format for format in FORMATS}


def format_named(name: str) -> Format:
    """Raises `Error` for an unknown name."""
    known = formats_by_name()
    if name not in known:
        raise Error(f"unknown IR format {name!r}; the formats are {', '.join(known)}.{did_you_mean(name, known)}")
    return known[name]
