"""Tells from a log that its compiler stopped short."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

from irparse.dumps.entry import Entry
from irparse.dumps.markers import MARKERS, CrashSign
from irparse.dumps.noise import clean, decode
from irparse.dumps.stray_lines import TRACEBACK
from irparse.text import shorten

_TRACEBACK = TRACEBACK.encode()
_TAIL = 1 << 17
"""Other signs are looked for in this many bytes at the end, so that a large module is not searched many times."""
_SIGNS = (
    CrashSign(b"Segmentation fault"),
    CrashSign(b"segmentation fault"),
    CrashSign(b"(core dumped)"),
    CrashSign(b"Abort", r"\bAbort(?:ed|ed\.| trap: 6)?(?: *$| {2})"),
    CrashSign(b"Killed", r"\bKilled(?:: 9)?(?: *$| {2})"),
    # A shell prints it alone or after a process's number. After a word, it ends a sentence of the program's own.
    CrashSign(b"Terminated", r"(?<![a-z] )\bTerminated(?:: 15)?(?: *$| {2})"),
    CrashSign(b"Bus error"),
    CrashSign(b"Illegal instruction"),
    CrashSign(b"terminate called "),
    CrashSign(b"terminating due to uncaught exception"),
    CrashSign(b"Fatal Python error"),
    CrashSign(b"Assertion ", r"Assertion (?:`.*' failed|failed: )"),
    CrashSign(b"Check failed: "),
    CrashSign(b"*** SIG"),
    CrashSign(b"Sanitizer: ", r"ERROR: \w+Sanitizer: "),
    # The two forms of glog's fatal lines.
    CrashSign(b"F", r"(?<!\S)F\d{4,8} \d\d:\d\d:\d\d\.\d++ |\d: F [^\s\]]++\] "),
)
_IGNORED = re.compile(r"Exception ignored (?:in|on|while)\b").search
_LOGGED = re.compile(r"\bERROR\b|^E\d{4} ").search
_CHAINED = re.compile(r"During handling of the above exception|The above exception was the direct cause").search
_COMMENT = re.compile(r"\s*+(?://|; |# )").match


@cache
def _signs() -> tuple[CrashSign, ...]:
    return (*_SIGNS, *(row for row in MARKERS if isinstance(row, CrashSign)))


def find_crash(body: bytes, *, marked: bool, ir_line: Callable[[], int]) -> tuple[int, str] | None:
    """The first line that shows a crash in the text after a log's last marker: its number from 0, and its text.

    `ir_line` gives the number of the line at which the first IR starts.
    """
    found = list(islice(_fatal_tracebacks(body, cache(ir_line)), 1))
    for sign in _signs():
        at = body.find(sign.needle, max(len(body) - _TAIL, 0)) if marked or not sign.only_under_marker else -1
        while at >= 0:
            start, end = _line_around(body, at)
            line = decode(body[max(start, at - 500) : min(end, at + 500)])
            match = re.search(sign.pattern or re.escape(sign.needle.decode()), line.rstrip())
            # The IR itself can hold such words, in a string or a comment.
            if match and not _COMMENT(line) and not body.count(b'"', start, at) % 2 and at - start < 500:
                found.append(at)
                break
            at = body.find(sign.needle, end)
    if not found:
        return None
    start, end = _line_around(body, min(found))
    return body.count(b"\n", 0, start), shorten(clean(decode(body[start : min(end, start + 1000)])).strip(), 100)


def _fatal_tracebacks(body: bytes, ir_line: Callable[[], int]) -> Iterator[int]:
    """Python also prints one for an error in a finalizer, and a logger for one that the program got over."""
    at = body.find(_TRACEBACK)
    line = done = 0
    survived = False
    while at >= 0:
        line, done = line + body.count(b"\n", done, at), at
        above = decode(body[max(at - 1000, 0) : at]).rpartition("\n")[0].rstrip().rpartition("\n")[2]
        if not (survived and _CHAINED(above)):
            survived = bool(_IGNORED(above) or (_LOGGED(above) and line < ir_line()))
        if not survived:
            yield at
        at = body.find(_TRACEBACK, at + 1)


def _line_around(body: bytes, at: int) -> tuple[int, int]:
    return body.rfind(b"\n", 0, at) + 1, body.find(b"\n", at) + 1 or len(body)


def unended_pass(entries: Sequence[Entry], *, nests: bool) -> Entry | None:
    """The innermost pass that began and never ended, in a log that prints both ends of every pass.

    With `nests`, a pass that runs others prints too. Without, a pass that is followed by another on the same
    function has ended, and so the log does not print every end.
    """
    waiting: dict[tuple[str | None, str | None], list[int]] = {}
    paired: Counter[str | None] = Counter()
    last_begun: dict[str, int] = {}
    for at, entry in enumerate(entries):
        key = entry.pass_name, entry.scope
        if entry.when == "before" and entry.follows:
            waiting.setdefault(key, []).append(at)
            last_begun[_place(entry)] = at
        elif entry.when == "after" and entry.follows and not entry.inside_pass:
            if not waiting.get(key):
                return None
            waiting[key].pop()
            paired[entry.pass_name] += 1
    unended = sorted(at for own in waiting.values() for at in own)
    if not unended or not (nests or all(last_begun[_place(entries[at])] == at for at in unended)):
        return None
    # Two passes can be named for before-dumps, and only one of them for after-dumps.
    last = entries[unended[-1]]
    return last if last.pass_name in paired or len(paired) > 1 or (nests and paired) else None


def _place(entry: Entry) -> str:
    return entry.scope or re.split(r"[({]| attributes", entry.head, maxsplit=1)[0]
