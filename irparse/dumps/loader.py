"""Finds the snapshots at a path and puts them in pipeline order, reading no more than that takes."""

import os
import re
from functools import partial

from irparse.dumps import manifest, xla
from irparse.dumps.documents import find_documents
from irparse.dumps.entry import Dump, Entry, Excerpt, Skipped
from irparse.dumps.files import READ_ERRORS, File, describe, natural, read_whole, walk
from irparse.dumps.logs import read_excerpt, read_text_file
from irparse.dumps.noise import clean, decode
from irparse.dumps.ranks import by_rank
from irparse.dumps.storage import Storage, Stored
from irparse.errors import Error
from irparse.knowledge.binaries import Binary, binary_of, text_twin
from irparse.knowledge.formats import Format, format_named
from irparse.reading.detection import opening_at

# `006_tirx.BindTarget.py`, `10_Simplify_ir.cc`, and `2_3_canonicalize.mlir` in an MLIR tree.
_NUMBERED = re.compile(r"((?:\d{1,9}_)++)(.+?)(?:_ir\.cc|\.(?:py|mlir|txt|log|ll|relay|tir|hlo|dat|ir))?")
_LOWERING_ORDER = {".relay": 0, ".tir": 1, ".ll": 2}
_NOT_TEXT = bytes({*range(32), 127} - set(b"\t\n\r\x1b\f\b"))


def load_dump(path: str, format: Format | None = None) -> Dump:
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
        self._xla: list[tuple[xla.Name, Entry]] = []
        self._buffer_reports: list[tuple[xla.Name, Stored]] = []
        self._manifests: list[tuple[str, list[manifest.ManifestRecord], bool]] = []
        self._protos: list[Entry] = []

    def add(self, file: File, *, alone: bool) -> None:
        folder = os.path.dirname(file.path)
        name = xla.read_name(folder, file.name)
        if file.name == manifest.FILE_NAME:
            self._manifests.append((folder, *manifest.read_manifest(decode(read_whole(file.stream)))[:2]))
        elif name and name.stage is xla.Stage.SIDE and not alone:
            if name.label == "buffers":
                self._buffer_reports.append((name, self._storage.keep_whole(file)))
            self._skip(file, "a side file of XLA, not IR")
        elif entries := self._entries(file, name):
            if name:
                self._xla += ((name, entry) for entry in entries)
            else:
                _arrange(folder, file.name, entries)
            self.dump.entries += entries

    def _skip(self, file: File, reason: str, *, failed: bool = False) -> list[Entry]:
        self.dump.skipped.append(Skipped(file.path, reason, failed))
        return []

    def _entries(self, file: File, name: xla.Name | None) -> list[Entry]:
        is_hlo = name is not None and name.stage in xla.HLO_STAGES
        head = file.head.replace(b"\0", b"")
        if binary := binary_of(file.name, file.head, "hlo" if is_hlo else None):
            return self._binary(file, binary)
        if len(head.translate(None, _NOT_TEXT)) < 0.95 * len(head):
            return self._skip(file, "a binary file, not IR")
        if is_hlo:
            stored = self._storage.keep_whole(file)
            return [Entry(file.path, partial(_whole_file, stored, self._format or format_named("hlo")), format="hlo")]
        # A dump that a crash left empty counts too.
        if _is_script_dump(file) and self._format is None:
            stored = self._storage.keep_whole(file)
            return [
                Entry(file.path, partial(read_excerpt, stored, 1, format_named("tvmscript"), True), format="tvmscript")
            ]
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
        entry = Entry(file.path, partial(_binary_file, self._storage.keep_whole(file), binary), format=binary.format)
        if binary.twin_suffixes:
            self._protos.append(entry)
        return [entry]

    def finish(self) -> Dump:
        dump = self.dump
        self._drop_twins()
        xla.arrange(self._xla, self._buffer_reports)
        for folder, steps, every_pass in self._manifests:
            self._apply_manifest(folder, steps, every_pass)
        dump.silent_passes.update(entry.next_pass for entry in dump.entries if entry.next_pass)
        dump.silent_passes.discard("pipeline-end")
        dump.entries.sort(key=lambda entry: (natural(entry.order[0]), *entry.order[1:]))
        return dump

    def _drop_twins(self) -> None:
        """XLA can write a module both as text and as a proto; one snapshot is enough."""
        paths = {entry.path for entry in self.dump.entries}
        unread = (s.path for s in self.dump.skipped if s.failed)
        candidates = (*(entry.path for entry in self._protos), *unread)
        twins = {path for path in candidates if text_twin(path) in paths}
        self.dump.entries = [entry for entry in self.dump.entries if entry.path not in twins]
        self._xla = [pair for pair in self._xla if pair[1].path not in twins]
        self.dump.skipped = [skipped for skipped in self.dump.skipped if skipped.path not in twins]
        self.dump.skipped += (Skipped(path, "the same module as its .txt twin") for path in sorted(twins))

    def _apply_manifest(self, folder: str, steps: list[manifest.ManifestRecord], every_pass: bool) -> None:
        by_path = {entry.path: entry for entry in reversed(self.dump.entries)}
        listed = {os.path.join(folder, step.file) for step in steps}
        self.dump.entries = [entry for entry in self.dump.entries if entry.path not in listed]
        self.dump.skipped = [s for s in self.dump.skipped if s.failed or s.path not in listed]
        for position, step in enumerate(steps):
            path = os.path.join(folder, step.file)
            found = by_path.get(path)
            # An empty Relay module prints as nothing, and gets no file.
            problem = "the capture manifest lists this file, but it is missing or holds no IR" if step.file else None
            read = found.read if found else partial(Excerpt, "", 1, "relay", problem)
            self.dump.entries.append(Entry(
                path, read, step.pass_name, step.when, step.label, chain=(folder,), linking="tvm",
                order=(folder, 1, (position,)), follows=every_pass, seconds=step.seconds, depth=step.depth,
            ))  # fmt: skip


def _is_script_dump(file: File) -> bool:
    start = b"# from tvm.script "
    return (
        file.name.endswith(".py") and bool(_NUMBERED.fullmatch(file.name)) and start.startswith(file.head[: len(start)])
    )


def _arrange(folder: str, file_name: str, entries: list[Entry]) -> None:
    """Chain and order the entries of a file that is not XLA's."""
    numbered = _NUMBERED.fullmatch(file_name)
    if numbered and len(entries) == 1:
        entry = entries[0]
        numbers = tuple(map(int, numbered[1].split("_")[:-1]))
        if entry.linking == "scoped":
            for _ in numbers[1:]:
                folder = os.path.dirname(folder)
        elif not entry.pass_name:
            numbers, entry.pass_name, entry.when = (
                numbers[:1],
                file_name[file_name.index("_") + 1 : numbered.end(2)],
                "after",
            )
            entry.linking, entry.number = "tvm", numbers[0]
        entry.chain, entry.order = (folder, entry.linking), (folder, 1, numbers)
        return
    stem, extension = os.path.splitext(file_name)
    for position, entry in enumerate(entries):
        entry.order = (folder, 2, natural(stem), _LOWERING_ORDER.get(extension, 3), extension, position)
        if entry.pass_name or entry.label or entry.when:
            entry.chain = (entry.path, entry.linking, entry.rank)
        else:
            entry.chain, entry.label = (entry.path, position), file_name
            entry.chain_name = file_name if len(entries) == 1 else f"{file_name}#{position + 1}"


def _whole_file(stored: Stored, format: Format) -> Excerpt:
    """A file that the compiler wrote as one module: all of it counts, unless it was quoted or indented since."""
    text = clean(decode(stored()))
    if opening_at(text, 0) is None and (found := find_documents(text, 1, format)):
        more = f"more IR follows at line {found[1].line}" if len(found) > 1 else None
        return found[0]._replace(problem=found[0].problem or more)
    return Excerpt(text, 1, format.name, None if text.strip() else "the file is empty: the dump is cut off")


def _binary_file(stored: Stored, binary: Binary) -> Excerpt:
    return Excerpt(binary.to_text(stored()), 1, binary.format)
