"""Cuts the bytes of a log at its markers, without decoding the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple, TypeVar

from irparse import progress
from irparse.dumps.files import READ_ERRORS, check_size, describe
from irparse.dumps.markers import LONGEST_MARKER, Marker, needles, read_marker
from irparse.dumps.noise import clean, decode
from irparse.errors import LimitError
from irparse.limits import MIB

T = TypeVar("T")

NO_MARKER = Marker(opens=False)
_BLOCK = MIB // 2
_SAMPLE = 1 << 14
_STEP = 2048
"""Two dumps are compared in stretches of this many bytes."""
_RARE_BYTES = (b"R", b"*")


class Segment(NamedTuple):
    """A marker and the text up to the next one."""

    marker: Marker
    offset: int
    line: int
    body: bytes
    answers: dict[Callable[[bytes], Any], Any]
    """Shared by the segments in a row that have the same body."""
    last: bool = False
    error: str | None = None

    def ask(self, question: Callable[[bytes], T]) -> T:
        """Return `question(body)`, which is worked out once for a row of equal bodies."""
        if question not in self.answers:
            self.answers[question] = question(self.body)
        answer: T = self.answers[question]
        return answer


def segments(stream: IO[bytes]) -> Iterator[Segment]:
    """Yield the text before the first marker, and then each marker with its text."""
    marker, offset, line = NO_MARKER, 0, 1
    parts: list[bytes] = []
    size = position = lines = 0
    earlier = b""
    answers: dict[Callable[[bytes], Any], Any] = {}
    error = None
    search = _Search()
    try:
        for block in _whole_lines(stream):
            done = 0
            for found, start, end in _markers(block, search.suspects(block)):
                body = b"".join([*parts, block[done:start]])
                # Most passes print what the one before did, and comparing is faster than counting.
                if body != earlier:
                    earlier, lines, answers = body, body.count(b"\n"), {}
                yield Segment(marker, offset, line, earlier, answers)
                marker, offset, line = found, position + end, line + lines + block.count(b"\n", start, end)
                parts, size, done = [], 0, end
            parts.append(block[done:])
            check_size(size := size + len(block) - done)
            position += len(block)
    except READ_ERRORS as failure:
        error = describe(failure)
    except LimitError as failure:
        parts, error = [], f"from line {line} on, {failure}"
    body, parts = b"".join(parts), []
    yield Segment(marker, offset, line, body, {}, last=True, error=error)


def _whole_lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Blocks in which no line that is short enough to be a marker is cut."""
    read = getattr(stream, "read1", stream.read)
    rest = b""
    try:
        while data := read(_BLOCK):
            progress.advance("bytes", len(data))
            cut = data.rfind(b"\n", -LONGEST_MARKER) + 1
            if not cut and len(rest) + len(data) < LONGEST_MARKER:
                rest += data
                continue
            cut = cut or len(data)
            block, rest = rest + memoryview(data)[:cut], data[cut:]
            yield block
    except READ_ERRORS:
        yield rest
        raise
    yield rest


class _Search:
    """Finds the lines that may be markers, in one block after another."""

    def __init__(self) -> None:
        self._plain = b""
        """A recent dump, in which no line is a suspect."""

    def suspects(self, block: bytes) -> list[int]:
        """A place in each such line."""
        # One byte is found ten times as fast as a word, where it is rare.
        rare = [byte for byte in _RARE_BYTES if block.count(byte, 0, _SAMPLE) < _SAMPLE // 256]
        by_byte: defaultdict[bytes, list[bytes]] = defaultdict(list)
        for word in needles():
            by_byte[next((byte for byte in rare if byte in word), b"")].append(word)
        others = by_byte.pop(b"", [])
        found = sorted(at for byte, words in by_byte.items() for at in _lines_with(block, byte, words))
        # What lies between those lines is mostly what lay between the two before, and that is not searched again.
        start = 0
        for at in (*found, len(block)):
            end = max(block.rfind(b"\n", start, at), start) if at < len(block) else at
            if end - start != len(self._plain) or not block.startswith(self._plain, start):
                more = self._among_new_lines(block[start:end], others, is_whole=0 < start < end < len(block))
                found += (start + place for place in more)
            start = block.find(b"\n", at) + 1 or len(block)
            if start - end > LONGEST_MARKER:
                found += (place for word in others if (place := block.find(word, end, start)) >= 0)
        return found

    def _among_new_lines(self, text: bytes, words: list[bytes], *, is_whole: bool) -> list[int]:
        """Search the text for the words, but for the lines at its start and end that the plain dump has there too."""
        plain, start, end = self._plain, 0, len(text)
        while start < end and plain.startswith(text[start : start + _STEP], start):
            start += _STEP
        longer = len(plain) - len(text)
        while end - _STEP >= max(start, -longer) and plain.startswith(text[end - _STEP : end], end - _STEP + longer):
            end -= _STEP
        start = text.rfind(b"\n", 0, start) + 1
        new = text[start : text.find(b"\n", end) + 1 or len(text)]
        possible = [word for word in words if all(map(new.__contains__, word))]
        found = [start + place for word in possible for place in _lines_with(new, word, [word])]
        if is_whole and not found:
            self._plain = text
        return found


def _lines_with(block: bytes, needle: bytes, words: list[bytes]) -> Iterator[int]:
    """The place of `needle` in each line that holds one of the `words`, which all hold it."""
    reach = max(word.index(needle) for word in words)
    at = block.find(needle)
    while at >= 0:
        line_end = block.find(b"\n", at) + 1 or len(block)
        for word in words:
            if block.find(word, max(at - reach, 0), line_end) >= 0:
                yield at
                break
        at = block.find(needle, line_end)


def _markers(block: bytes, suspects: list[int]) -> Iterator[tuple[Marker, int, int]]:
    """Each marker, where it starts, and where its line ends."""
    lines: dict[int, int] = {}
    for at in suspects:
        end = block.find(b"\n", at) + 1 or len(block)
        start = block.rfind(b"\n", max(at - LONGEST_MARKER, 0), at) + 1 or max(at - LONGEST_MARKER, 0)
        lines[end] = min(start, lines.get(end, start))
    for end, start in sorted(lines.items()):
        raw = block[start : min(end, start + 2 * LONGEST_MARKER)]
        text = decode(raw).rstrip()
        if found := read_marker(clean(text) if "\x1b" in text or "\0" in text else text):
            # The dump before may lack its last newline; its closing brace is not to be lost.
            marker, first, last = found
            glued = marker.shares_line and last < len(text) and text.isascii() and "\x1b" not in text
            yield marker, start + (first if raw[:1] == b"}" else 0), start + last if glued else end
