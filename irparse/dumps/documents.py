"""Tells IR from the logging and prose around it, and one module from the next.

The cutter finds the texts whose start it knows. Any line that is left and looks like IR is then read as a
fragment, or reported on the nearest text: none is dropped without a word.
"""

import re

from irparse.dumps.cutter import Cutter, Document, is_pointed_at
from irparse.dumps.entry import Excerpt
from irparse.dumps.noise import dedent
from irparse.dumps.stray_lines import find_fragment, stray_statements, touching_line
from irparse.knowledge.formats import Format
from irparse.reading.detection import Opening, detect, find_opening
from irparse.text import shorten

_FENCE = re.compile(r"^[ \t>]*+(?:```|~~~)[^\n`]*+`*+$", re.M)
_FIRST_LINE = re.compile(r"\n*+( *+)(\S)").match


def find_documents(text: str, line: int, format: Format | None = None, *, one_operation: bool = False) -> list[Excerpt]:
    """The IR texts in clean `text`, which starts at `line` of its file. Some markers announce `one_operation`."""
    found: list[Excerpt] = []
    previous = ""
    for chunk in _FENCE.split(text) if _may_have_fences(text) else (text,):
        line += previous.count("\n")
        found += _in_chunk(chunk, line, format, one_operation)
        previous = chunk
    return found


def _may_have_fences(text: str) -> bool:
    # One character is found ten times as fast as three.
    return any(mark in text and 3 * mark in text for mark in "`~")


def _in_chunk(text: str, line: int, format: Format | None, one_operation: bool) -> list[Excerpt]:
    opening = _first_opening(text)
    headless = opening is not None and _lacks_its_start(text, opening)
    if opening and opening.indent and not _continues_earlier_text(text, opening):
        text = dedent(text, opening.indent)
    documents = Cutter(text, format, one_operation).documents()
    if not documents:
        return _without_a_start(text, line, format, opening)
    found = []
    done = 0
    for number, document in enumerate(documents):
        line += text.count("\n", done, document.start)
        done = document.start
        body = text[document.start : document.end]
        if document.format.embedded_in and format is None:
            document.format = detect(body) or document.format
        is_last = document is documents[-1]
        if headless and not number and document.start:
            problem: str | None = "the IR above this was not read: the start of the dump is missing"
        elif is_last and _ends_in_mid_line(text, document):
            problem = "the text ends in the middle of a line: the dump is cut off"
        else:
            following = len(text) if is_last else documents[number + 1].start
            above = text[documents[number - 1].end if number else 0 : document.start]
            below = text[document.end : following]
            problem = _unread(above, document.format, above=True) or _unread(below, document.format)
        found.append(Excerpt(body, line, document.format.name, problem))
    return found


def _first_opening(text: str) -> Opening | None:
    opening = find_opening(text)
    while opening and is_pointed_at(text, opening.start):
        opening = find_opening(text, text.index("\n", opening.start) + 1)
    return opening


def _unread(gap: str, format: Format, *, above: bool = False) -> str | None:
    """What to say of the text below or above a document, if any of it looks like IR."""
    if not gap or gap.isspace():
        return None
    lines = [stray.text for stray in stray_statements(gap)] or touching_line(gap, format, above=above)
    if not lines:
        return None
    quote = shorten(lines[0].strip(), 60) + (f" (the first of {len(lines):,})" if len(lines) > 1 else "")
    return f"a line {'above' if above else 'below'} this text looks like IR, but was not read: {quote}"


def _without_a_start(text: str, line: int, format: Format | None, opening: Opening | None) -> list[Excerpt]:
    """Pasted statements; or all of the text, if a module's first line is damaged or the format was given."""
    strays = stray_statements(text)
    in_a_body = opening is None or opening.format.patterns.statement(text, opening.start + len(opening.indent))
    fragment = find_fragment(text, strays, format) if strays and in_a_body else None
    if fragment and not (format and (text[: fragment.start].strip() or text[fragment.end :].strip())):
        body = dedent(text[fragment.start : fragment.end], fragment.indent)
        return [Excerpt(body, line + text.count("\n", 0, fragment.start), fragment.format.name)]
    whole = whole_text(text, line, format) if strays else None
    return [whole] if whole else []


def _lacks_its_start(text: str, opening: Opening) -> bool:
    """The text begins inside a body: its first line is indented more than the first line that opens anything."""
    first = _FIRST_LINE(text, 0, opening.start)
    if first is None or (len(first[1]) <= len(opening.indent) and first[2] != "}"):
        return False
    closes_a_body = f"\n{opening.indent}}}" in "\n" + text[: opening.start]
    return closes_a_body or (opening.format.indented_blocks and bool(opening.indent))


def _ends_in_mid_line(text: str, document: Document) -> bool:
    start = text.rfind("\n") + 1
    if start < document.end:
        return document.format.indented_blocks and len(text) - start > 2 and text[start:].isspace()
    return bool(document.format.patterns.unfinished(text, start)) and not text[document.end : start].strip()


def _continues_earlier_text(text: str, opening: Opening) -> bool:
    """An indented opening under a line that opens a body is the inside of something, not a quotation."""
    above = text[max(opening.start - 200, 0) : opening.start].rstrip().rpartition("\n")[2].lstrip()
    if above.endswith(":") and opening.format.indented_blocks:
        return opening.format.patterns.own_line(above) is not None
    return above.endswith("{")


def whole_text(text: str, line: int, format: Format | None) -> Excerpt | None:
    """All of `text` as one document, for IR whose start is damaged or unusual."""
    format = format or detect(text)
    body = text.lstrip("\n")
    return Excerpt(body, line + len(text) - len(body), format.name) if format else None
