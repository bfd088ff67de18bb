"""Keeps the way back to a stretch of a file, so that a large dump need not stay in memory."""

import hashlib
import os
import zlib
from functools import partial

from irparse.dumps.entry import Stored
from irparse.dumps.files import File, check_size, describe, read_whole
from irparse.errors import Error


class Storage:
    """Text on disk is read again when it is needed. Other text is kept compressed, each distinct one once."""

    def __init__(self) -> None:
        self._compressed: dict[bytes, bytes] = {}

    def keep(self, file: File, offset: int, data: bytes) -> Stored:
        if file.on_disk:
            return partial(_read_again, os.path.abspath(file.path), offset, len(data))
        return self.hold(data)

    def hold(self, data: bytes) -> Stored:
        key = hashlib.sha256(data).digest()
        if key not in self._compressed:
            self._compressed[key] = zlib.compress(data, 1)
        return partial(zlib.decompress, self._compressed[key])

    def keep_whole(self, file: File) -> Stored:
        if not file.on_disk:
            return self.keep(file, 0, read_whole(file.stream))
        size = os.fstat(file.stream.fileno()).st_size
        check_size(size)
        return partial(_read_again, os.path.abspath(file.path), 0, size)


def _read_again(path: str, offset: int, size: int) -> bytes:
    try:
        with open(path, "rb", buffering=0) as stream:
            stream.seek(offset)
            data = stream.read(size)
    except OSError as error:
        raise Error(f"the file can no longer be read: {describe(error)}") from None
    if len(data) < size:
        raise Error("the file has become shorter since it was loaded")
    return data
