"""Streams one text file, a log or a single module, into entries."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from irparse.dumps.crashes import find_crash, unended_pass
from irparse.dumps.documents import find_documents, whole_text
from irparse.dumps.entry import Dump, Entry, Excerpt, Failure, Skipped, Stored
from irparse.dumps.files import File
from irparse.dumps.markers import Marker, PassTime, timing_tables
from irparse.dumps.noise import clean, decode
from irparse.dumps.segments import NO_MARKER, Segment, segments
from irparse.dumps.storage import Storage, read_stored
from irparse.knowledge.formats import FORMATS, Format, format_named
from irparse.knowledge.remarks import Remarks
from irparse.reading.driver import Texts

_HEAD = 1024
_PLAIN_START = re.compile(rb'(?>(?>[#!][^\n]*+)?+\n)*+((?:[a-z_]++[. ]|"|; )[^\n]{0,%d})' % _HEAD).match
_SIGNS_OF_IR = (b"\n  ", b" = ")
_excerpts: Texts[list[Excerpt]] = Texts()


class QuotedFile(NamedTuple):
    """A file that a compiler printed into a log, under its name."""

    name: str
    line: int
    head: bytes
    stored: Stored


class Log(NamedTuple):
    """All that one text file holds."""

    entries: list[Entry]
    quoted: list[QuotedFile]
    crash: Failure | None


def read_text_file(file: File, storage: Storage, format: Format | None, dump: Dump) -> Log:
    """Find the snapshots in a file. What is skipped, and the passes that printed nothing, go straight to `dump`."""
    entries: list[Entry] = []
    quoted: list[QuotedFile] = []
    timings: list[PassTime] = []
    memory: dict[str, Any] = {}
    nests = False
    for segment in segments(file.stream):
        marker = segment.marker
        if marker.settle:
            segment = segment._replace(marker=(marker := marker.settle(marker, segment.body)))
        nests |= marker.nests
        if marker.remark:
            stored = storage.keep(file, segment.offset, segment.body)
            dump.remarks.append(Remarks(file.path, segment.line - 1, f"{marker.remark}\n", stored))
            dump.is_log |= not marker.is_warning
        if marker.file_name:
            stored = storage.keep(file, segment.offset, segment.body)
            quoted.append(QuotedFile(marker.file_name, segment.line, segment.body[:4096], stored))
        elif marker.unsupported:
            dump.skipped.append(Skipped(f"{file.path}:{segment.line - 1}", marker.unsupported))
            dump.is_log = True
        elif marker.opens and marker.format:
            if marker.rebuild and (text := marker.rebuild(marker, segment.body, memory)) is not None:
                unread = replace(file, on_disk=False), segment._replace(body=text.encode(), answers={})
            else:
                unread = file, segment
            entries += _entries_under_header(*unread, storage, format or format_named(marker.format))
        elif marker.opens or (segment.body and not segment.body.isspace()):
            entries += _entries_by_content(file, storage, segment, format)
            for table in timing_tables():
                timings += table.read(clean(decode(segment.body))) if table.needle in segment.body else ()
        if marker.pass_name and not marker.opens:
            dump.silent_passes.add(marker.pass_name)
        if segment.error:
            dump.skipped.append(Skipped(file.path, f"cannot be read to its end: {segment.error}", failed=True))
            for entry in entries if "CRC" in segment.error else ():
                entry.read = partial(_distrusted, entry.read)
    _add_timings(entries, timings)
    dump.silent_passes.update(timing.name for timing in timings)
    return Log(entries, quoted, _ending(file.path, segment, entries, nests))


def _ending(path: str, last: Segment, entries: list[Entry], nests: bool) -> Failure | None:
    """The crash that the log ends in. A pass that never ended, with no such sign, is noted on its own entry."""
    unended = unended_pass(entries, nests=nests)

    def ir_line() -> int:
        documents = _documents(last.body, None, last.marker) if last.marker is NO_MARKER else []
        return documents[0].line if documents else 0

    if crash := find_crash(last.body, marked=last.marker is not NO_MARKER, ir_line=ir_line):
        latest = next((entry for entry in reversed(entries) if entry.pass_name and not entry.inside_pass), None)
        running = unended or (latest if latest and (latest.when == "before" or latest.failure) else None)
        passes = (entry.pass_name if entry else None for entry in (running, latest))
        return Failure(path, last.line + crash[0], f"the log ends in a crash ({crash[1]})", *passes)
    if last.marker.file_name:
        return Failure(path, last.line - 1, f"the log ends in the middle of {last.marker.file_name}")
    if unended and not any(entry.failure for entry in entries):
        line = last.line + last.body.rstrip().count(b"\n")
        unended.failure = Failure(path, line, "the log ends in the middle of a pass", unended.pass_name)
    return None


def _entry(file: File, segment: Segment, read: "partial[Excerpt]") -> Entry:
    marker = segment.marker
    failure = Failure(file.path, segment.line - 1, "a pass failed", marker.pass_name) if marker.failed else None
    return Entry(
        file.path, read, marker.pass_name, marker.when, marker.label, marker.other_names,
        linker=marker.linker, chain_name=marker.timeline, follows=marker.follows, scope=marker.scope,
        failure=failure, inside_pass=marker.inside_pass,
    )  # fmt: skip


def _distrusted(read: Callable[[], Excerpt]) -> Excerpt:
    return read()._replace(problem="the file's checksum is wrong, so any of its text may be damaged")


def _entries_under_header(file: File, segment: Segment, storage: Storage, format: Format) -> list[Entry]:
    """The header gives the format, so the text is left unread, unless other IR may follow it."""
    marker = segment.marker
    stored = storage.keep(file, segment.offset, segment.body)
    suspect = segment.last or (marker.may_hold_more and segment.ask(marker.may_hold_more))
    found = _documents(segment.body, format, marker) if suspect else []
    if len(found) > 1:
        first, *later = (_held(storage, excerpt, segment.line) for excerpt in found)
        entries = [_entry(file, segment, first), *(Entry(file.path, read) for read in later)]
    else:
        entries = [_entry(file, segment, partial(read_excerpt, stored, segment.line, format, segment.last, marker))]
    entries[0].format, entries[0].head = marker.format, segment.ask(_first_statement)
    return entries


def _held(storage: Storage, excerpt: Excerpt, line: int) -> "partial[Excerpt]":
    """One of several texts in a segment, kept by itself so that reading it does not read the others."""
    return partial(
        held_excerpt, storage.hold(excerpt.text.encode()), excerpt._replace(text="", line=line + excerpt.line)
    )


def held_excerpt(stored: Stored, excerpt: Excerpt) -> Excerpt:
    """The excerpt, with its text put back."""
    return excerpt._replace(text=stored().decode())


def _first_statement(body: bytes) -> str:
    """The first line that is no alias and no comment."""
    plain = _PLAIN_START(body)
    if plain and b"\x1b" not in plain[0]:
        return decode(plain[1]).rstrip()
    lines = (line.strip() for line in clean(decode(body)).split("\n"))
    return next((line[:_HEAD] for line in lines if line and not line.startswith(("#", "!", "//"))), "")


def _entries_by_content(file: File, storage: Storage, segment: Segment, format: Format | None) -> list[Entry]:
    """The first IR text goes with the marker, if there is one; any other stands alone."""
    marked = segment.marker.opens
    found = _documents(segment.body, format, segment.marker)
    if not found and not marked:
        return []
    if len(found) > 1:
        reads = [_held(storage, excerpt, segment.line) for excerpt in found]
    else:
        stored = storage.keep(file, segment.offset, segment.body)
        reads = [partial(read_excerpt, stored, segment.line, format, segment.last or not marked, segment.marker)]
    entries = [Entry(file.path, read) for read in reads]
    if marked:
        entries[0] = _entry(file, segment, reads[0])
    for entry, excerpt in zip(entries, found, strict=False):
        entry.format = excerpt.format
    return entries


def _documents(body: bytes, format: Format | None, marker: Marker) -> list[Excerpt]:
    """Find the IR texts under a marker. Their lines count from 0."""

    def find() -> list[Excerpt]:
        text = clean(marker.unwrap(decode(body)) if marker.unwrap else decode(body), is_log=not marker.format)
        found = find_documents(text, 0, format, one_operation=marker.one_operation)
        if not found and text.strip() and (whole := whole_text(text, 0, format)):
            found = [whole]
        return found

    return _excerpts.read(body, (format and format.name, marker.format, marker.one_operation, marker.unwrap), find)


def read_excerpt(stored: Stored, line: int, format: Format | None, last: bool, marker: Marker = NO_MARKER) -> Excerpt:
    """The first IR text in the stored bytes. With `last` no marker follows, so missing IR means a cut-off dump."""
    body = read_stored(stored)
    found = _documents(body, format, marker)
    if not found:
        # In some formats an empty module prints as nothing, and a pass on a thread can too.
        damaged = last or any(sign in body for sign in (*_SIGNS_OF_IR, *marker.signs_of_ir))
        problem = "the IR is missing: the dump is cut off or damaged" if damaged else None
        return Excerpt("", line, format.name if format else marker.empty_format or fallback_format(), problem)
    problem = f"more IR, without a marker, follows at line {line + found[1].line}" if len(found) > 1 else None
    first = found[0]
    return Excerpt(first.text, line + first.line, first.format, first.problem or problem)


def fallback_format() -> str:
    """The format to give a snapshot that has no text, where nothing else tells."""
    return next(iter(FORMATS)).name


def _add_timings(entries: list[Entry], timings: list[PassTime]) -> None:
    """Pair the k-th run of a pass with its k-th row, where the log holds as many of one as of the other."""
    finished = [entry for entry in entries if entry.when == "after"]
    runs = Counter(entry.pass_name for entry in finished)
    rows: defaultdict[str | None, deque[PassTime]] = defaultdict(deque)
    for timing in timings:
        rows[timing.name].append(timing)
    paired = {name for name, count in runs.items() if len(rows[name]) == count}
    for entry in finished:
        if entry.pass_name in paired:
            timing = rows[entry.pass_name].popleft()
            entry.seconds, entry.depth = timing.seconds, timing.depth
