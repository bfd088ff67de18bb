"""Lines that look like IR but lie in no text whose start is known: pasted fragments, or what would be lost."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from irparse.knowledge.formats import FORMATS, Format
from irparse.reading.syntax import indent_of

TRACEBACK = "Traceback (most recent call last)"

_ON_VALUES = r"%[\w.$\-]++(?:(?: ?, ?%| ?:)[^\n]{0,400}?)?(?: = \S|[ \t]*+=[ \t]*+[\"a-z])|(?:return|->) ?\(?%[\w.]"
"""What most formats print, so that a statement is noticed even if its format has no pattern for it."""
_ERROR = re.compile(
    r"[^\n]{0,1000}?(?:(?i:error|exception|failed|fatal|\bnote|\bremark)\]?:|\b(?:ERROR|FATAL|INTERNAL)\b|: F )|F\d{4} "
).match
_WARNING = re.compile(r"[^\n]{0,1000}?(?:[Ww]arning\]?:|\bWARN(?:ING)?\b|: [EW] )|[EW]\d{4,8} ").match
_PLAIN_CODE = re.compile(
    r"(?:for|if|elif|else|while|with)\b[^\n]*:$|\w++(?>, \w++)*+(?:: [^\n=]++| )= \S|assert "
).match
_BEFORE_IR = re.compile(r"[ :=](?=[A-Za-z%#\"])")
_LONGEST_PROSE = 300
_MESSAGE_LINES = 4
"""How many lines of prose a message may have before what it quotes."""
_JUDGED = 100
"""How many statements decide a fragment's format."""


class Stray(NamedTuple):
    """A line that looks like a statement."""

    number: int
    """The line's number, counted from 0."""
    text: str


class Fragment(NamedTuple):
    """Pasted statements, as a span of the text."""

    format: Format
    start: int
    end: int
    indent: str


@cache
def _statement() -> re.Pattern[str]:
    choices = "|".join((_ON_VALUES, *(format.statement for format in FORMATS)))
    return re.compile(rf"^[ \t]*+(?:{choices})", re.M)


def is_message(text: str, start: int) -> bool:
    """Whether the line at `start` is an error or a warning, which may quote IR."""
    return bool(_ERROR(text, start) or _WARNING(text, start))


def after_prose(text: str, start: int) -> Iterator[int]:
    """Where IR may begin on the line at `start`, as in `log.info("lowered: %s", ir)`. What a message quotes is none."""
    line = text[start : start + _LONGEST_PROSE].partition("\n")[0]
    if line[:1] not in ' \t%#!/;"' and not is_message(text, start):
        yield from (start + gap.end() for gap in _BEFORE_IR.finditer(line))


def stray_statements(text: str) -> list[Stray]:
    """The lines that look like statements, apart from those that a message quotes.

    A traceback quotes all that follows it, an error the statements below it, and a warning a single statement.
    """
    text = text.partition(TRACEBACK)[0]
    statement = _statement()
    if not statement.search(text):
        return []
    found: list[Stray] = []
    run: list[Stray] = []
    message, prose = None, 0

    def end_run() -> None:
        outermost = min((indent_of(stray.text) for stray in run), default=0)
        single = sum(indent_of(stray.text) == outermost for stray in run) == 1
        if not (message is _ERROR or (message is _WARNING and single)):
            found.extend(run)
        run.clear()

    for number, line in enumerate(text.split("\n")):
        if statement.match(line + "\n"):
            run.append(Stray(number, line))
        elif kind := next((kind for kind in (_ERROR, _WARNING) if kind(line)), None):
            end_run()
            message, prose = kind, 0
        elif line[:1] not in " \t})]^":
            prose += _MESSAGE_LINES if run else 1
            end_run()
            message = message if prose < _MESSAGE_LINES else None
    end_run()
    return found


def touching_line(gap: str, format: Format, *, above: bool) -> list[str]:
    """A line that may be the format's, if the gap's block next to a text has one. Elsewhere it would be logging."""
    block: list[str] = []
    lines = gap.strip("\n").split("\n")
    for line in reversed(lines) if above else lines:
        starts_block = line[:1] not in " \t}"
        if starts_block and block and not above:
            break
        block.append(line)
        if starts_block and above:
            break
    if (above and TRACEBACK in gap) or any(line.startswith(TRACEBACK) or is_message(line, 0) for line in block):
        return []
    formats = [format, *(row for row in FORMATS if format.name in (row.embedded_in or ())[:1])]
    return [line for line in block if any(row.patterns.adjoins(line.lstrip()) for row in formats)][:1]


def find_fragment(text: str, strays: list[Stray], format: Format | None) -> Fragment | None:
    """The text from the first statement to the last, with the lines around them that may be IR too."""
    formats = [format] if format else list(FORMATS)
    votes = Counter(
        row for stray in strays[:_JUDGED] for row in formats if row.patterns.statement(stray.text.lstrip() + "\n")
    )
    if not votes:
        return None
    format = max(formats, key=votes.__getitem__)
    lines = text.split("\n")
    first, last = strays[0].number, strays[-1].number
    depth = min(indent_of(stray.text) for stray in strays)
    first = _reach(lines, range(first, -1, -1), format, depth)
    last = _reach(lines, range(last, len(lines)), format, depth)
    outermost = min((line for line in lines[first : last + 1] if line.strip()), key=indent_of)
    starts = [0, *accumulate(len(line) + 1 for line in lines[: last + 1])]
    above = after_prose(text, starts[first - 1]) if first and not depth else ()
    start = next((at for at in above if format.patterns.statement(text, at)), starts[first])
    return Fragment(format, start, min(starts[-1], len(text)), outermost[: indent_of(outermost)])


def _reach(lines: list[str], numbers: range, format: Format, depth: int) -> int:
    """How far the IR goes from the first of the lines: over indented ones, brackets and the format's own."""
    reached = numbers[0]
    for number in numbers[1:]:
        line = lines[number]
        code = line.lstrip()
        if not code:
            continue
        bracket = code[0] in "})]" or code.rstrip().endswith("{")
        own = format.patterns.adjoins(code) or (format.indented_blocks and _PLAIN_CODE(code))
        if not (bracket or own or indent_of(line) >= max(depth, 1)):
            break
        reached = number
    return reached
