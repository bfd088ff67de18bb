"""Keeps the way back to a part of a file, so that a large dump need not stay in memory."""

import hashlib
import os
import zlib
from functools import partial
from weakref import WeakKeyDictionary

from irparse.dumps.entry import Stored
from irparse.dumps.files import File, check_size, describe, read_whole
from irparse.errors import Error

_CHANGED = "the file has changed since it was loaded"
_last_read: WeakKeyDictionary[Stored, bytes] = WeakKeyDictionary()


class Storage:
    """Text on disk is read again when it is needed. Other text is kept compressed, each distinct one once."""

    def __init__(self) -> None:
        self._compressed: dict[bytes, bytes] = {}
        self._last: tuple[File, bytes, Stored] | None = None

    def keep(self, file: File, offset: int, data: bytes) -> Stored:
        """Some bytes of a file. A log may go on growing behind them. Repeats in a row share one `Stored`."""
        if self._last and self._last[0] is file and self._last[1] == data:
            return self._last[2]
        stored: Stored
        if file.on_disk:
            stored = partial(read_part, os.path.abspath(file.path), offset, len(data), zlib.crc32(data))
        else:
            stored = self.hold(data)
        self._last = file, data, stored
        return stored

    def hold(self, data: bytes) -> Stored:
        """Bytes that are in no file as they stand."""
        key = hashlib.sha256(data).digest()
        if key not in self._compressed:
            self._compressed[key] = zlib.compress(data, 1)
        return partial(zlib.decompress, self._compressed[key])

    def keep_whole(self, file: File) -> Stored:
        """A whole file. One on disk is not read now, so its time, size and start must stand for its content."""
        if not file.on_disk:
            return self.keep(file, 0, read_whole(file.stream))
        status = os.fstat(file.stream.fileno())
        check_size(status.st_size)
        head, stamp = file.head[: status.st_size], (status.st_size, status.st_mtime_ns)
        return partial(_read_again, os.path.abspath(file.path), 0, status.st_size, len(head), zlib.crc32(head), stamp)


def read_stored(stored: Stored) -> bytes:
    """Return the bytes. If they are those that were asked for last, they are not read again."""
    data = _last_read.get(stored)
    if data is None:
        _last_read.clear()
        data = _last_read[stored] = stored()
    return data


def read_part(path: str, offset: int, size: int, checksum: int) -> bytes:
    """Raises `Error` if the file no longer has these bytes."""
    return _read_again(path, offset, size, size, checksum)


def _read_again(
    path: str, offset: int, size: int, summed: int, checksum: int, stamp: tuple[int, int] | None = None
) -> bytes:
    """`checksum` is that of the first `summed` bytes."""
    try:
        with open(path, "rb", buffering=0) as stream:
            stream.seek(offset)
            data = stream.read(size)
            status = os.fstat(stream.fileno())
    except OSError as error:
        raise Error(f"the file can no longer be read: {describe(error)}") from None
    if len(data) < size:
        raise Error(f"{_CHANGED}: it has become shorter")
    if stamp not in (None, (status.st_size, status.st_mtime_ns)) or zlib.crc32(data[:summed]) != checksum:
        raise Error(_CHANGED)
    return data
