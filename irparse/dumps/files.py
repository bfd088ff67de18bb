"""Walks a path: files, directories, compressed files and archives, all read in place."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, cast

from irparse import limits
from irparse.dumps.entry import Skipped
from irparse.dumps.noise import NO_BREAK_SPACE
from irparse.errors import Error, LimitError
from irparse.text import encoding_of

READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_HEAD = 4096
_MAX_LAYERS = 4
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh": bz2.open,
}
_COMPRESSED_SUFFIX = re.compile(r"\.(?:gz|xz|bz2)$")
_DIGITS = re.compile(r"(\d{1,30})")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")
_PLAIN_TEXT = re.compile(r"[\t-\r\x1b -\xff]++")


@dataclass
class File:
    """An open file. Its stream gives UTF-8, and is valid until the walk moves on."""

    path: str
    stream: IO[bytes]
    head: bytes
    on_disk: bool
    """Offsets in the stream are offsets in `path`, so its text need not be kept."""

    @property
    def name(self) -> str:
        """The name without its folder and the suffix of a compression."""
        return _COMPRESSED_SUFFIX.sub("", os.path.basename(self.path))


class _Pulled(io.RawIOBase):
    """A stream over a function that returns the next bytes."""

    def __init__(self, pull: Callable[[], bytes], first: bytes = b"") -> None:
        self._pull = pull
        self._waiting = memoryview(first)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._waiting = self._waiting or memoryview(self._pull())
        size = min(len(buffer), len(self._waiting))
        buffer[:size], self._waiting = self._waiting[:size], self._waiting[size:]
        return size


def pulled_stream(pull: Callable[[], bytes], first: bytes = b"") -> IO[bytes]:
    """A stream of `first`, and then of what `pull` returns until that is empty."""
    return cast(IO[bytes], io.BufferedReader(_Pulled(pull, first), limits.MIB))


def _fail(error: BaseException) -> bytes:
    raise error


class _CheckedMember(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the archive, unless it is told otherwise."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "_CheckedMember":
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(f"the archive is cut off or damaged ({error})") from None


def natural(name: str) -> list[Any]:
    """A sort key that puts `2_x` before `10_x`."""
    return [int(part) if at % 2 else part for at, part in enumerate(_DIGITS.split(name))]


def describe(error: BaseException) -> str:
    """The cause, without the path."""
    return (error.strerror if isinstance(error, OSError) else None) or str(error) or type(error).__name__


def unreadable(path: str, error: BaseException) -> Skipped:
    """The note for a file that may hold IR, but could not be read."""
    return Skipped(path, f"cannot be read: {describe(error)}", failed=True)


def walk(path: str) -> Iterator[File | Skipped]:
    """Yield each file at or under `path`, where `-` is standard input. Raises `Error` if there is no such path."""
    if path == "-":
        yield from _Unpacker().files("<stdin>", sys.stdin.buffer, on_disk=False)
    elif os.path.isdir(path):
        yield from _walk_directory(path)
    else:
        try:
            os.stat(path)
        except (OSError, ValueError) as error:
            raise Error(f"{path}: {describe(error)}") from None
        yield from _walk_file(path)


def _walk_directory(root: str) -> Iterator[File | Skipped]:
    seen = set()
    stack = [root]
    while stack:
        path = stack.pop()
        try:
            status = os.stat(path)
            if os.path.isfile(path):
                yield from _walk_file(path)
            elif not os.path.isdir(path):
                yield Skipped(path, "not a regular file")
            elif (status.st_dev, status.st_ino) in seen:
                yield Skipped(path, "a link to a directory that was already read")
            elif path != root and os.path.basename(path) in limits.UNREAD_FOLDERS:
                yield Skipped(path, "not a directory of dumps")
            else:
                seen.add((status.st_dev, status.st_ino))
                stack += (os.path.join(path, name) for name in sorted(os.listdir(path), key=natural, reverse=True))
        except OSError as error:
            yield unreadable(path, error)


def _walk_file(path: str) -> Iterator[File | Skipped]:
    try:
        with open(path, "rb") as stream:
            yield from _Unpacker().files(path, stream, on_disk=os.path.isfile(path))
    except OSError as error:
        yield unreadable(path, error)


class _Unpacker:
    """Opens the layers of one file, by content rather than name, and counts what they unpack to."""

    def __init__(self) -> None:
        self._unpacked = 0
        self._members = 0

    def files(self, path: str, stream: IO[bytes], *, on_disk: bool, layer: int = 0) -> Iterator[File | Skipped]:
        try:
            if layer > _MAX_LAYERS:
                raise LimitError(f"archives nest more than {_MAX_LAYERS} deep")
            yield from self._open(path, stream, on_disk, layer + 1)
        except (*READ_ERRORS, LimitError, ValueError, NotImplementedError) as error:
            yield unreadable(path, error)

    def _open(self, path: str, raw: IO[bytes], on_disk: bool, layer: int) -> Iterator[File | Skipped]:
        stream, head = (raw, raw.read(_HEAD)) if on_disk else self._with_head(raw)
        if on_disk:
            raw.seek(0)
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        if decompress:
            yield from self.files(path, decompress(stream), on_disk=False, layer=layer)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from self._zip_members(path, stream if on_disk else io.BytesIO(read_whole(stream)), layer)
        elif head[257:262] == b"ustar":
            yield from self._tar_members(path, stream, layer)
        elif encoding := _wide_encoding(head):
            yield File(path, _transcoded(stream, encoding), head.decode(encoding, "ignore").encode(), on_disk=False)
        elif _BINARY.search(head):
            # Not to be mended as text: the fifth byte of MLIR bytecode is a CR.
            yield File(path, stream, head, on_disk)
        elif b"\r" in head and b"\n" not in head:
            yield File(path, pulled_stream(lambda: stream.read(limits.MIB).replace(b"\r", b"\n")), head, on_disk=False)
        elif NO_BREAK_SPACE.encode() in head:
            yield File(path, _transcoded(stream, "utf-8"), head, on_disk=False)
        else:
            yield File(path, stream, head, on_disk)

    def _with_head(self, raw: IO[bytes]) -> tuple[IO[bytes], bytes]:
        """A stream that fails early still gives what it had, and fails only when it is read further."""
        start = b""
        try:
            while len(start) < _HEAD and (data := self._counted(raw)):
                start += data
        except READ_ERRORS as error:
            if not start:
                raise
            return pulled_stream(partial(_fail, error), start), start[:_HEAD]
        return pulled_stream(lambda: self._counted(raw), start), start[:_HEAD]

    def _counted(self, stream: IO[bytes]) -> bytes:
        # read1 hands over what it has before a damaged stream fails.
        data: bytes = getattr(stream, "read1", stream.read)(limits.MIB)
        self._unpacked += len(data)
        self._check()
        return data

    def _check(self) -> None:
        if self._unpacked > limits.MAX_UNPACKED:
            raise LimitError(f"it unpacks to more than {limits.MAX_UNPACKED // limits.MIB:,} MiB")
        if self._members > limits.MAX_MEMBERS:
            raise LimitError(f"it holds more than {limits.MAX_MEMBERS:,} files")

    def _member(self, archive: str, name: str, stream: IO[bytes], layer: int) -> Iterator[File | Skipped]:
        self._members += 1
        self._check()
        path = f"{archive}/{name.removeprefix('./').lstrip('/')}"
        if os.path.basename(name).startswith("._"):
            yield Skipped(path, "macOS metadata")
        else:
            yield from self.files(path, stream, on_disk=False, layer=layer)

    def _zip_members(self, path: str, stream: IO[bytes], layer: int) -> Iterator[File | Skipped]:
        with zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                if member.is_dir():
                    continue
                try:
                    opened = archive.open(member)
                except (RuntimeError, NotImplementedError, ValueError, *READ_ERRORS) as error:
                    yield unreadable(f"{path}/{member.filename}", error)
                    continue
                with opened:
                    yield from self._member(path, member.filename, opened, layer)

    def _tar_members(self, path: str, stream: IO[bytes], layer: int) -> Iterator[File | Skipped]:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedMember) as archive:
            for member in archive:
                if member.isfile() and (opened := archive.extractfile(member)):
                    yield from self._member(path, member.name, opened, layer)
                elif not member.isdir():
                    yield Skipped(f"{path}/{member.name}", "not a regular file", failed=member.islnk())


def read_whole(stream: IO[bytes]) -> bytes:
    """Raises `LimitError` for more than one snapshot may hold."""
    blocks = []
    size = 0
    while block := stream.read(16 * limits.MIB):
        blocks.append(block)
        check_size(size := size + len(block))
    return b"".join(blocks)


def check_size(size: int) -> None:
    """Raises `LimitError` if a snapshot of this many bytes is too large."""
    if size > limits.MAX_SNAPSHOT:
        raise LimitError(f"one snapshot or line is larger than {limits.MAX_SNAPSHOT // limits.MIB:,} MiB")


def _wide_encoding(head: bytes) -> str | None:
    """Return the encoding of a text in UTF-16 or UTF-32. Weights can start with zeros too, and so can a rotated log."""
    encoding = encoding_of(head)
    has_mark = encoding in ("utf-16", "utf-32")
    is_text = encoding.endswith(("le", "be")) and _PLAIN_TEXT.fullmatch(head[:64].decode(encoding, "replace"))
    return encoding if has_mark or is_text else None


def _transcoded(stream: IO[bytes], encoding: str) -> IO[bytes]:
    text = io.TextIOWrapper(stream, encoding, errors="ignore", newline="")
    return pulled_stream(lambda: text.read(limits.MIB).replace(NO_BREAK_SPACE, " ").encode("utf-8", "ignore"))
