"""Finds the snapshots at a path and puts them in pipeline order, reading no more than that takes."""

import os
from functools import partial

from irparse.dumps import manifest
from irparse.dumps.captures import apply_manifest
from irparse.dumps.documents import find_documents
from irparse.dumps.entry import Dump, Entry, Excerpt, Skipped, Stored
from irparse.dumps.files import READ_ERRORS, File, describe, natural, read_whole, walk
from irparse.dumps.layouts import LAYOUTS, Claim, ClaimedFile, Layout
from irparse.dumps.logs import read_excerpt, read_text_file
from irparse.dumps.noise import clean, decode
from irparse.dumps.ranks import by_rank
from irparse.dumps.sequences import arrange_file
from irparse.dumps.storage import Storage
from irparse.errors import Error
from irparse.knowledge.binaries import Binary, binary_of
from irparse.knowledge.formats import Format, format_named
from irparse.reading.detection import opening_at

_NOT_TEXT = bytes({*range(32), 127} - set(b"\t\n\r\x1b\f\b"))
_UNCLAIMED = Claim()


def load_dump(path: str, format: Format | None = None) -> Dump:
    """All that is found at `path`. A `format` overrides what names, markers and content say."""
    loader = _Loader(format)
    for file in walk(path):
        if isinstance(file, Skipped):
            loader.dump.skipped.append(file)
            continue
        try:
            loader.add(file, alone=file.path == path)
        except (*READ_ERRORS, Error) as error:
            loader.dump.skipped.append(Skipped(file.path, f"cannot be read: {describe(error)}", failed=True))
    return loader.finish()


class _Loader:
    def __init__(self, format: Format | None) -> None:
        self.dump = Dump()
        self._format = format
        self._storage = Storage()
        self._claimed: dict[Layout, list[ClaimedFile]] = {layout: [] for layout in LAYOUTS}
        self._manifests: dict[str, manifest.Manifest] = {}

    def add(self, file: File, *, alone: bool) -> None:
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
        if layout and not (claim.side and alone):
            self._claimed[layout].append(ClaimedFile(folder, file.path, claim, entries, side_file))
        else:
            arrange_file(folder, file.name, entries)
        self.dump.entries += entries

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
            return self._skip(file, "a binary file, not IR")
        if claim.format and not (claim.noisy and self._format):
            stored, format = self._storage.keep_whole(file), self._format or format_named(claim.format)
            read = (
                partial(read_excerpt, stored, 1, format, True) if claim.noisy else partial(_whole_file, stored, format)
            )
            return [Entry(file.path, read, format=claim.format)]
        failures = len(self.dump.skipped)
        entries: list[Entry] = []
        for rank, part in by_rank(file, self._storage):
            entries += (own := read_text_file(part, self._storage, self._format, self.dump))
            for entry in own:
                entry.rank = rank
        if entries or len(self.dump.skipped) > failures:
            return entries
        return self._skip(file, "no IR was found in it" if file.head.strip() else "an empty file")

    def _binary(self, file: File, binary: Binary) -> list[Entry]:
        if missing := binary.missing_package():
            return self._skip(file, missing, failed=True)
        return [Entry(file.path, partial(_binary_file, self._storage.keep_whole(file), binary), format=binary.format)]

    def finish(self) -> Dump:
        dump = self.dump
        for layout, files in self._claimed.items():
            if files:
                layout.arrange(files, dump)
        for folder, found in self._manifests.items():
            apply_manifest(dump, folder, found)
        dump.entries.sort(key=lambda entry: (natural(entry.order[0]), *entry.order[1:]))
        return dump


def _whole_file(stored: Stored, format: Format) -> Excerpt:
    """A file that the compiler wrote as one module: all of it counts, unless it was quoted or indented since."""
    text = clean(decode(stored()))
    if opening_at(text, 0) is None and (found := find_documents(text, 1, format)):
        more = f"more IR follows at line {found[1].line}" if len(found) > 1 else None
        return found[0]._replace(problem=found[0].problem or more)
    return Excerpt(text, 1, format.name, None if text.strip() else "the file is empty: the dump is cut off")


def _binary_file(stored: Stored, binary: Binary) -> Excerpt:
    return Excerpt(binary.to_text(stored()), 1, binary.format)
