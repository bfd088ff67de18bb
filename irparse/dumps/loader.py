"""Finds the snapshots at a path and puts them in pipeline order, reading no more than that takes."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from irparse.dumps import manifest
from irparse.dumps.captures import apply_manifest, note_endings
from irparse.dumps.documents import find_documents
from irparse.dumps.entry import Dump, Entry, Excerpt, Failure, Skipped, Stored
from irparse.dumps.files import READ_ERRORS, File, natural, read_whole, unreadable, walk
from irparse.dumps.layouts import LAYOUTS, Claim, ClaimedFile, Layout
from irparse.dumps.logs import QuotedFile, read_excerpt, read_text_file
from irparse.dumps.noise import clean, decode
from irparse.dumps.ranks import by_rank
from irparse.dumps.sequences import arrange_files
from irparse.dumps.storage import Storage
from irparse.errors import Error
from irparse.knowledge.binaries import Binary, binary_of
from irparse.knowledge.formats import Format, format_named
from irparse.reading.detection import detect, opening_at

_NOT_TEXT = bytes({*range(32), 127} - set(b"\t\n\r\x1b\f\b"))
_UNCLAIMED = Claim()


def load_dump(path: str, format: Format | None = None) -> Dump:
    """All that is found at `path`. A `format` overrides what names, markers and content say."""
    loader = _Loader(format)
    loader.add_path(path)
    return loader.finish()


def load_files(paths: Sequence[str], format: Format | None = None) -> Dump:
    """Files as one timeline, in the order given."""
    loader = _Loader(format)
    found: dict[str, list[Entry]] = {}
    for path in dict.fromkeys(paths):
        if os.path.isdir(path):
            raise Error(f"{path} is a directory: several paths must be files of one run. For two runs, use compare")
        found[path] = loader.add_path(path)
        if not found[path]:
            raise Error(f"{path}: {loader.dump.skipped[-1].reason if loader.dump.skipped else 'it holds no IR'}")
    dump = loader.finish()
    place = {entry: at for at, entry in enumerate(dump.entries)}
    entries = [e for path in paths for e in sorted(place.keys() & found[path], key=place.__getitem__)]
    # Only dumps that print a part of the module need their compiler's linker.
    linkers = {entry.linker if entry.head else None for entry in entries}
    linker = linkers.pop() if len(linkers) == 1 else None
    dump.entries = [replace(entry, chain=(), chain_name="", nested=False, linker=linker) for entry in entries]
    return dump


class _Loader:
    def __init__(self, format: Format | None) -> None:
        self.dump = Dump()
        self._format = format
        self._storage = Storage()
        self._claimed: dict[Layout, list[ClaimedFile]] = {layout: [] for layout in LAYOUTS}
        self._others: list[ClaimedFile] = []
        self._manifests: dict[str, manifest.Manifest] = {}
        self._crashes: dict[str, Failure] = {}

    def add_path(self, path: str) -> list[Entry]:
        known = len(self.dump.entries)
        for file in walk(path):
            if isinstance(file, Skipped):
                self.dump.skipped.append(file)
                continue
            try:
                self._add(file, alone=file.path == path)
            except (*READ_ERRORS, Error) as error:
                self.dump.skipped.append(unreadable(file.path, error))
        return self.dump.entries[known:]

    def _add(self, file: File, *, alone: bool) -> None:
        folder = os.path.dirname(file.path)
        if file.name == manifest.FILE_NAME:
            self._manifests[folder] = manifest.read_manifest(decode(read_whole(file.stream)))
            return
        layout, claim = self._claim(folder, file.name, file.head)
        side_file = None
        if claim.side and not alone:
            side_file = self._storage.keep_whole(file) if claim.side_kind else None
            entries = self._skip(file, claim.side)
        else:
            entries = self._entries(file, claim)
        claimed = ClaimedFile(folder, file.name, file.path, claim, entries, side_file, alone)
        self._register(None if claim.side and alone else layout, claimed)

    def _register(self, layout: Layout | None, file: ClaimedFile) -> None:
        (self._claimed[layout] if layout and layout.arrange else self._others).append(file)
        self.dump.entries += file.entries

    def _add_quoted(self, path: str, rank: str, files: list[QuotedFile]) -> None:
        """The log stands for their folder. A name that comes again is from another process."""
        seen: Counter[str] = Counter()
        for name, line, head, stored in files:
            seen[name] += 1
            folder = os.path.join(path, rank, str(seen[name]))
            layout, claim = self._claim(folder, name, head)
            format = self._format or (format_named(claim.format) if claim.format else detect(clean(decode(stored()))))
            entries = []
            if claim.side or format is None:
                self.dump.skipped.append(Skipped(f"{path}:{line - 1}", claim.side or "no IR was found in it"))
            else:
                read = partial(read_excerpt, stored, line, format, True)
                entries.append(Entry(path, read, format=format.name, rank=rank))
            self._register(layout, ClaimedFile(folder, name, path, claim, entries, stored if claim.side_kind else None))

    def _claim(self, folder: str, name: str, head: bytes) -> tuple[Layout | None, Claim]:
        claims = ((layout, claim) for layout in self._claimed if (claim := layout.claim(folder, name, head)))
        return next(claims, (None, _UNCLAIMED))

    def _skip(self, file: File, reason: str, *, failed: bool = False) -> list[Entry]:
        self.dump.skipped.append(Skipped(file.path, reason, failed))
        return []

    def _entries(self, file: File, claim: Claim) -> list[Entry]:
        if binary := binary_of(file.name, file.head, claim.format):
            return self._binary(file, binary)
        head = file.head.replace(b"\0", b"")
        if len(head.translate(None, _NOT_TEXT)) < 0.95 * len(head):
            return self._skip(file, "a binary file, not IR", failed=claim.format is not None)
        if claim.format and not (claim.noisy and self._format):
            stored, format = self._storage.keep_whole(file), self._format or format_named(claim.format)
            read = (
                partial(read_excerpt, stored, 1, format, True) if claim.noisy else partial(_whole_file, stored, format)
            )
            return [Entry(file.path, read, format=claim.format)]
        known = len(self.dump.skipped), len(self.dump.entries)
        entries: list[Entry] = []
        for rank, part in by_rank(file, self._storage):
            log = read_text_file(part, self._storage, self._format, self.dump)
            for entry in log.entries:
                entry.rank = rank
            entries += log.entries
            self._add_quoted(file.path, rank, log.quoted)
            if log.crash:
                self._crashes.setdefault(file.path, log.crash)
        if entries or known != (len(self.dump.skipped), len(self.dump.entries)):
            return entries
        return self._skip(file, "no IR was found in it" if file.head.strip() else "an empty file")

    def _binary(self, file: File, binary: Binary) -> list[Entry]:
        if missing := binary.missing_package():
            return self._skip(file, missing, failed=True)
        return [
            Entry(
                file.path, partial(_binary_file, part.data, binary), format=binary.format, side_files=part.side_files,
                chain_name=part.name,
            )
            for part in binary.parts(self._storage.keep_whole(file))
        ]  # fmt: skip

    def finish(self) -> Dump:
        dump = self.dump
        for layout, files in self._claimed.items():
            if files and layout.arrange:
                layout.arrange(files, dump)
        arrange_files(self._others)
        for entry in dump.entries if self._crashes else ():
            entry.failure = self._crashes.get(entry.path, entry.failure)
        for folder, found in self._manifests.items():
            apply_manifest(dump, folder, found)
        note_endings(dump, self._manifests)
        dump.entries.sort(key=lambda entry: (natural(entry.order[0]), *entry.order[1:]))
        return dump


def _whole_file(stored: Stored, format: Format) -> Excerpt:
    """A file that the compiler wrote as one module: all of it counts, unless it was quoted or indented since."""
    text = clean(decode(stored()), is_log=False)
    if (text[:1] in " \t" or opening_at(text, 0) is None) and (found := find_documents(text, 1, format)):
        more = f"more IR follows at line {found[1].line}" if len(found) > 1 else None
        return found[0]._replace(problem=found[0].problem or more)
    return Excerpt(text, 1, format.name, None if text.strip() else "the file is empty: the dump is cut off")


def _binary_file(stored: Stored, binary: Binary) -> Excerpt:
    return Excerpt(binary.to_text(stored()), 1, binary.format)
