"""Finds where each IR text starts and ends, by its unindented lines. Indented ones go with the line above.

Logging in the middle of a module is left in place, for the reader to report.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from irparse.dumps.noise import PREFIX
from irparse.dumps.stray_lines import TRACEBACK, after_prose, is_message
from irparse.knowledge.formats import FORMATS, Format
from irparse.reading.detection import opening_at
from irparse.reading.literals import long_lines

_UNINDENTED = re.compile(r"\n(?=[^ \t\n])")
_STATEMENT_BELOW = re.compile(r"[^\n]*+\n++ {2}(?:[A-Z]++ )?%?[\w.\-]++(?: : [^\n=]++)? ?= ").match
_BODY_BELOW = re.compile(
    r"[^\n]*+(?>\n *+(?=\n))*+\n(?:(?> {4})++[@\w#%]| {2,}+(?:%|return|= |-> |block\d|[\"{}\[\]]))"
).match
_CARET_BELOW = re.compile(r"[^\n]*+\n[ ~]*+\^[ ~]*+$", re.M).match
_HEAD = re.compile(r"[^\n({]{0,200}").match
_NEXT_LINE = re.compile(r"([^\n]*+)\n++( *+)(?=\S)").match
_NOT_SPACE = re.compile(r"\S")


def is_pointed_at(text: str, start: int) -> bool:
    """Whether a caret stands under the line at `start`, as under the source line that a diagnostic quotes."""
    return _CARET_BELOW(text, start, start + 4096) is not None


def _unindented_lines(text: str) -> Iterator[int]:
    """Yield the start of each unindented line but the first. A huge constant is jumped over, not scanned."""
    done = 0
    for start, end in (*long_lines(text), (len(text), len(text))):
        yield from (match.end() for match in _UNINDENTED.finditer(text, done, start + 1))
        done = end


@dataclass
class Document:
    """One IR text, as far as it has been followed."""

    format: Format
    start: int
    end: int
    open: bool = True
    """Its last unindented line has a body that nothing has closed."""
    depth: int = 0
    """Braces that unindented lines have opened and not closed."""
    interrupted: bool = False
    """Logging has come since its last line."""
    quoting: bool = False
    """That logging holds a compiler's diagnostic, which may quote statements."""
    has_module: bool = False
    enclosed: bool = False
    """A line of it opened a whole module."""
    heads: dict[str, int] = field(default_factory=dict)
    """The first words of each line that opened a body, and where."""
    preamble: tuple[int, int] | None = None
    """Where the lines start that may belong to the next module, and where this one ends if they do."""
    resumed: tuple[int, int] | None = None
    """Where it went on after logging last came between two definitions, and where it ended before that."""


class Cutter:
    """Cuts one text. Under a marker that announces `one_operation`, a second one is a text of its own."""

    def __init__(self, text: str, format: Format | None, one_operation: bool) -> None:
        self._text = text
        self._one_operation = one_operation
        self._format = format
        self._found: list[Document] = []
        self._current: Document | None = None
        self._recent: list[int] = []
        """Starts of the unindented lines since the last document."""
        self._in_traceback = False

    def documents(self) -> list[Document]:
        """The IR texts, in order."""
        text = self._text
        starts = list(_unindented_lines(text))
        if text[:1] not in " \t\n":
            starts.insert(0, 0)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
            if not (self._current and self._extend(self._current, start, end)):
                self._look_for_opening(start, end)
        return self._found

    def _extend(self, document: Document, start: int, end: int) -> bool:
        """Take the line at `start` and those indented under it, unless the document ends before it."""
        text, format = self._text, document.format
        if text.startswith(TRACEBACK, start):
            self._current, self._in_traceback = None, True
            return False
        if format.patterns.restarts(text, start) and (document.has_module or text.startswith("//", start)):
            return self._restart(document, start, end, document.preamble)
        if document.quoting and is_pointed_at(text, start):
            return True
        if not format.patterns.own_line(text, start) and not self._adjoins(document, start):
            return self._interrupt(document, start, end)
        # A compiler's error message can quote a statement.
        quoted = text[start] in "})]{^" or (document.quoting and text[start] in '%"')
        if quoted and document.interrupted and not document.open:
            return True
        if document.interrupted and not document.open and document.depth <= 0:
            document.resumed = (start, document.end)
        if not document.open and self._starts_another(document, start):
            return self._restart(document, start, end, self._boundary(document, start))
        self._take(document, start, end)
        return True

    def _adjoins(self, document: Document, start: int) -> bool:
        """Whether a line that the format does not list is likely to be its own all the same."""
        patterns = document.format.patterns
        if document.interrupted or not patterns.adjoins(self._text, start):
            return False
        return opening_at(self._text, start) is None and not document.format.indented_blocks

    def _starts_another(self, document: Document, start: int) -> bool:
        text, patterns = self._text, document.format.patterns
        if not document.heads or text[start] in "#!" or not patterns.opens(text, start):
            return False
        if self._one_operation and document.depth <= 0:
            return True
        encloses = patterns.encloses(text, start) is not None
        if self._after_logging(document) and (encloses or document.enclosed):
            return True
        head = self._head(start)
        unique = document.interrupted or "@" in head or (encloses and document.depth <= 0)
        return unique and head in document.heads

    def _after_logging(self, document: Document) -> bool:
        """No definition has come since the last logging between definitions."""
        return document.resumed is not None and next(reversed(document.heads.values())) < document.resumed[0]

    def _boundary(self, document: Document, start: int) -> tuple[int, int] | None:
        """Where the next text starts, and this one ends: at the last logging, if the line's twin lies before it."""
        twin = document.heads.get(self._head(start), start)
        if document.resumed and (twin < document.resumed[0] or self._after_logging(document)):
            return document.resumed
        return document.preamble

    def _interrupt(self, document: Document, start: int, end: int) -> bool:
        text = self._text
        if (other := self._opening(start)) and (not document.open or document.format.indented_blocks):
            if other[0].name not in (document.format.embedded_in or ())[:1]:
                self._current = None
                return False
            document.format = other[0]
            self._take(document, start, end)
        elif (_BODY_BELOW if document.open else _STATEMENT_BELOW)(text, start, end) and (
            document.open or not is_message(text, start) or self._awaits_body(document)
        ):
            document.end, document.open, document.preamble = end, True, None
        else:
            document.interrupted = True
            document.quoting |= is_message(text, start)
        return True

    def _awaits_body(self, document: Document) -> bool:
        """It is only a header so far, so what is indented below a message is its body and no quotation."""
        # This is asked at each message, so a whole module must not be copied for it.
        if document.heads:
            return False
        header = self._text[document.start : document.end]
        return "\n" not in header.strip() and not document.format.patterns.statement(header, 0)

    def _restart(self, document: Document, start: int, end: int, boundary: tuple[int, int] | None) -> bool:
        self._current = None
        if boundary:
            first, document.end = boundary
            moved = {head: at for head, at in document.heads.items() if at >= first}
            self._begin(document.format, first, start, end, moved)
        return boundary is not None

    def _take(self, document: Document, start: int, end: int) -> None:
        text, format = self._text, document.format
        line_end = text.find("\n", start, end)
        line_end = end if line_end < 0 else line_end
        if not format.patterns.preamble(text, start):
            document.preamble = None
        elif document.preamble is None:
            document.preamble = (start, document.end)
        opens_brace = text[max(line_end - 8, start) : line_end].rstrip().endswith("{")
        closes = text[start] == "}" and not opens_brace
        has_body = text.startswith((":", ","), line_end - 1) or _NOT_SPACE.search(text, line_end, end) is not None
        last_line = text.rfind("\n", line_end, end - 1)
        has_body &= last_line < 0 or not format.patterns.trailer(text, last_line, end)
        document.open = opens_brace or (has_body and not closes)
        document.depth += opens_brace - (text[start] == "}")
        document.enclosed |= format.patterns.encloses(text, start) is not None
        document.end = min(line_end + 1, end) if closes and not format.patterns.trailer(text, line_end, end) else end
        document.interrupted = document.quoting = False
        document.has_module |= format.patterns.restarts(text, start) is not None
        if document.open:
            head = self._head(start)
            document.heads.pop(head, None)
            document.heads[head] = start

    def _head(self, start: int) -> str:
        head = _HEAD(self._text, start)
        return head[0].partition(" attributes")[0] if head else ""

    def _opening(self, start: int) -> tuple[Format, int] | None:
        """The format that this line opens, and where: a logger's prefix may come first."""
        text = self._text
        format = opening_at(text, start)
        if format is None and (prefix := PREFIX.match(text, start)):
            start = prefix.end() + text.startswith(" ", prefix.end())
            format = opening_at(text, start)
        if format is None and (glued := self._opening_after_prose(start)):
            format, start = glued
        if self._format and (format or self._format.patterns.own_line(text, start)):
            return self._format, start
        return (format, start) if format else None

    def _opening_after_prose(self, start: int) -> tuple[Format, int] | None:
        """Prose can mention a statement, so the IR has to go on below: with a body, or with a line of its format."""
        text = self._text
        below = None if self._in_traceback else _NEXT_LINE(text, start)
        if below is None or (below[2] and not below[1].rstrip().endswith(("{", ":", ",", "(", "["))):
            return None
        possible = [row for row in FORMATS if below[2] or row.patterns.own_line(text, below.end())]
        for at in after_prose(text, start) if possible else ():
            if format := opening_at(text, at):
                return (format, at) if format in possible else None
        return None

    def _look_for_opening(self, start: int, end: int) -> None:
        opening = self._opening(start)
        # An error message can quote a statement; only a whole function or module counts after one.
        quoted = opening and self._in_traceback and self._text[opening[1]] in '%"'
        if opening and not quoted and not is_pointed_at(self._text, start):
            format, start = opening
            if not (format.patterns.restarts(self._text, start) and self._text.startswith("//", start)):
                self._begin(format, self._first_line(format, start), start, end, {})
                return
        self._recent.append(start)

    def _first_line(self, format: Format, start: int) -> int:
        """Go back over the preamble, over statements that open nothing, and over IR whose opening line is damaged."""
        text, patterns = self._text, format.patterns
        first = kept = start
        may_adjoin = not patterns.restarts(text, start) and not format.indented_blocks
        for earlier in reversed(self._recent):
            if patterns.preamble(text, earlier):
                kept = earlier if first == kept else kept
            elif not (may_adjoin and (patterns.adjoins(text, earlier) or text[earlier] == "}")):
                # A message quotes the statements below it, unless the text goes on with more of them.
                if is_message(text, earlier) and not patterns.statement(text, start):
                    first = kept
                break
            first = earlier
        first = kept if text.startswith("}", first) else first
        if any(text.startswith("}", earlier) for earlier in self._recent):
            damaged = (at for at in self._recent if _STATEMENT_BELOW(text, at, start))
            first = min(first, next((at for at in damaged if not is_message(text, at)), first))
        return first

    def _begin(self, format: Format, first: int, start: int, end: int, heads: dict[str, int]) -> None:
        self._current = Document(format, first, end, heads=heads)
        self._found.append(self._current)
        self._recent, self._in_traceback = [], False
        self._take(self._current, start, end)
        self._current.preamble = None
