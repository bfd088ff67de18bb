"""Tells IR from the logging and prose around it, and one module from the next.

Only unindented lines are judged; indented ones go with the line above. Logging in the middle of a module
is left in place, for the reader to report.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from irparse.dumps.entry import Excerpt
from irparse.dumps.noise import PREFIX, dedent
from irparse.knowledge.formats import Format
from irparse.reading.detection import Opening, detect, find_opening, opening_at
from irparse.reading.literals import long_lines

_FENCE = re.compile(r"^[ \t>]*+(?:```|~~~)[^\n`]*+`*+$", re.M)
_UNINDENTED = re.compile(r"\n(?=[^ \t\n])")
_STATEMENT_BELOW = re.compile(r"[^\n]*+\n++ {2}(?:ROOT )?%?[\w.\-]++(?: : [^\n=]++)? ?= ").match
_BODY_BELOW = re.compile(
    r"[^\n]*+(?:\n *+(?=\n))*+\n(?:(?: {4})++[@\w#%]| {2,}+(?:%|return|= |-> |block\d|[\"{}\[\]]))"
).match
_DIAGNOSTIC = re.compile(r"[^\n]*?\b(?:error|note|warning|remark): ").match
_HEAD = re.compile(r"[^\n({]{0,200}").match
_FIRST_LINE = re.compile(r"\n*+( *+)(\S)").match
_START_OF_A_FUNCTION = re.compile(r"def(?:ine)?\b|declare\b|ENTRY\b|(?:\w++\.)?func\b|[@%]|// ?--").match
_FIRST_WORDS = ("define", "declare", "attributes #", "func", "ENTRY", "module", "#[metadata]")
_NOT_SPACE = re.compile(r"\S")


def find_documents(text: str, line: int, format: Format | None = None, *, one_operation: bool = False) -> list[Excerpt]:
    """The IR texts in clean `text`, which starts at `line` of its file. An MLIR pass prints `one_operation`."""
    found: list[Excerpt] = []
    previous = ""
    for chunk in _FENCE.split(text) if "`" in text or "~" in text else (text,):
        line += previous.count("\n")
        found += _in_chunk(chunk, line, format, one_operation)
        previous = chunk
    return found


def _in_chunk(text: str, line: int, format: Format | None, one_operation: bool) -> Iterator[Excerpt]:
    opening = find_opening(text)
    headless = opening is not None and _lacks_its_start(text, opening)
    if opening and opening.indent and not _continues_earlier_text(text, opening.start):
        text = dedent(text, opening.indent)
    done = 0
    documents = _Cutter(text, format, one_operation).documents()
    for document in documents:
        line += text.count("\n", done, document.start)
        done = document.start
        body = text[document.start : document.end]
        if document.format.name == "tir-text" and format is None:
            document.format = detect(body) or document.format
        problem = None
        if headless and document is documents[0] and document.start:
            problem = "the IR above this was not read: the start of the dump is missing"
        elif document is documents[-1] and _ends_in_mid_line(text, document):
            problem = "the text ends in the middle of a line: the dump is cut off"
        yield Excerpt(body, line, document.format.name, problem)


def _lacks_its_start(text: str, opening: Opening) -> bool:
    """The text begins inside a body: its first line is indented more than the first line that opens anything."""
    first = _FIRST_LINE(text, 0, opening.start)
    if first is None or (len(first[1]) <= len(opening.indent) and first[2] != "}"):
        return False
    return (opening.format.name == "tvmscript" and bool(opening.indent)) or f"\n{opening.indent}}}" in "\n" + text[
        : opening.start
    ]


def _ends_in_mid_line(text: str, document: "_Document") -> bool:
    start = text.rfind("\n") + 1
    if start < document.end:
        return document.format.name == "tvmscript" and len(text) - start > 2 and text[start:].isspace()
    last = text[start : start + 20]
    started = _START_OF_A_FUNCTION(last) or (last and any(word.startswith(last) for word in _FIRST_WORDS))
    return bool(started) and not text[document.end : start].strip()


def _unindented_lines(text: str) -> Iterator[int]:
    """Where they start, after the first. A huge constant is jumped over, not scanned."""
    done = 0
    for start, end in (*long_lines(text), (len(text), len(text))):
        yield from (match.end() for match in _UNINDENTED.finditer(text, done, start + 1))
        done = end


def _continues_earlier_text(text: str, start: int) -> bool:
    """An indented opening under a line that ends in a brace is the inside of something, not a quotation."""
    return text[max(start - 200, 0) : start].rstrip().endswith(("{", "class Module:"))


@dataclass
class _Document:
    format: Format
    start: int
    end: int
    open: bool = True
    """Its last unindented line has a body that nothing has closed."""
    interrupted: bool = False
    quoting: bool = False
    has_module: bool = False
    heads: set[str] = field(default_factory=set)
    preamble: tuple[int, int] | None = None
    """Where the lines start that may belong to the next module, and where this one ends if they do."""


class _Cutter:
    def __init__(self, text: str, format: Format | None, one_operation: bool) -> None:
        self._text = text
        self._one_operation = one_operation
        self._format = format
        self._found: list[_Document] = []
        self._current: _Document | None = None
        self._recent: list[int] = []
        """Starts of the unindented lines since the last document."""
        self._in_traceback = False

    def documents(self) -> list[_Document]:
        text = self._text
        starts = list(_unindented_lines(text))
        if text[:1] not in " \t\n":
            starts.insert(0, 0)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
            if not (self._current and self._extend(self._current, start, end)):
                self._look_for_opening(start, end)
        return self._found

    def _extend(self, document: _Document, start: int, end: int) -> bool:
        """Take the line at `start` and those indented under it, unless the document ends before it."""
        text, format = self._text, document.format
        if text.startswith("Traceback (most recent call last)", start):
            self._current, self._in_traceback = None, True
            return False
        if format.restart.match(text, start) and (document.has_module or text.startswith("//", start)):
            return self._restart(document, start, end)
        if not format.own_line.match(text, start):
            return self._interrupt(document, start, end)
        # A compiler's error message can quote a statement.
        quoted = text[start] in "})]{^" or (document.quoting and text[start] in '%"')
        if quoted and document.interrupted and not document.open:
            return True
        if not document.open and self._starts_another(document, start):
            return self._restart(document, start, end)
        self._take(document, start, end)
        return True

    def _starts_another(self, document: _Document, start: int) -> bool:
        text = self._text
        if not document.heads or text[start] in "#!" or not document.format.opening.match(text, start):
            return False
        head = self._head(start)
        unique = document.interrupted or "@" in head or head.strip('" ').endswith("module")
        return self._one_operation or (unique and head in document.heads)

    def _interrupt(self, document: _Document, start: int, end: int) -> bool:
        text = self._text
        if (other := self._opening(start)) and (not document.open or document.format.name == "tvmscript"):
            if (document.format.name, other[0].name) != ("tir-text", "relay"):
                self._current = None
                return False
            document.format = other[0]
            self._take(document, start, end)
        elif (_BODY_BELOW if document.open else _STATEMENT_BELOW)(text, start, end) and (
            document.open or not _DIAGNOSTIC(text, start, min(end, start + 1000))
        ):
            document.end, document.open, document.preamble = end, True, None
        else:
            document.interrupted = True
            document.quoting |= _DIAGNOSTIC(text, start, min(end, start + 1000)) is not None
        return True

    def _restart(self, document: _Document, start: int, end: int) -> bool:
        self._current = None
        if document.preamble:
            first, document.end = document.preamble
            self._begin(document.format, first, start, end)
            return True
        return False

    def _take(self, document: _Document, start: int, end: int) -> None:
        text, format = self._text, document.format
        line_end = text.find("\n", start, end)
        line_end = end if line_end < 0 else line_end
        if not format.leading.match(text, start):
            document.preamble = None
        elif document.preamble is None:
            document.preamble = (start, document.end)
        opens_brace = text[max(line_end - 8, start) : line_end].rstrip().endswith("{")
        closes = text[start] == "}" and not opens_brace
        has_body = text.startswith((":", ","), line_end - 1) or _NOT_SPACE.search(text, line_end, end) is not None
        document.open = opens_brace or (has_body and not closes)
        document.end = min(line_end + 1, end) if closes else end
        document.interrupted = document.quoting = False
        document.has_module |= format.restart.match(text, start) is not None
        if document.open:
            document.heads.add(self._head(start))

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
        if self._format and (format or self._format.own_line.match(text, start)):
            return self._format, start
        return (format, start) if format else None

    def _look_for_opening(self, start: int, end: int) -> None:
        opening = self._opening(start)
        # An error message can quote a statement; only a whole function or module counts after one.
        if opening and not (self._in_traceback and self._text[opening[1]] in '%"'):
            format, start = opening
            if not (format.restart.match(self._text, start) and self._text.startswith("//", start)):
                self._begin(format, self._first_line(format, start), start, end)
                return
        self._recent.append(start)

    def _first_line(self, format: Format, start: int) -> int:
        """Go back over the preamble, and over IR whose own opening line is damaged."""
        text, first = self._text, start
        for earlier in reversed(self._recent):
            if not format.leading.match(text, earlier):
                break
            first = earlier
        if any(text.startswith("}", earlier) for earlier in self._recent):
            damaged = (at for at in self._recent if _STATEMENT_BELOW(text, at, start))
            first = next((at for at in damaged if not _DIAGNOSTIC(text, at, min(start, at + 1000))), first)
        return first

    def _begin(self, format: Format, first: int, start: int, end: int) -> None:
        self._current = _Document(format, first, end)
        self._found.append(self._current)
        self._recent, self._in_traceback = [], False
        self._take(self._current, start, end)
        self._current.preamble = None


def whole_text(text: str, line: int, format: Format | None) -> Excerpt | None:
    """All of `text` as one document, for IR whose start is damaged or unusual."""
    format = format or detect(text)
    body = text.lstrip("\n")
    return Excerpt(body, line + len(text) - len(body), format.name) if format else None
