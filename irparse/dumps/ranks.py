"""Takes apart a log into which several processes of one job wrote, each line with its rank in front."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

from irparse import limits
from irparse.dumps.files import File, pulled_stream
from irparse.dumps.storage import Storage
from irparse.errors import LimitError

_RANK = re.compile(rb"^[^\n]{0,80}?(\[(?:rank|default) ?\d++\]|\[\d++,\d++\]<std...>)", re.M)


def by_rank(file: File, storage: Storage) -> Iterator[tuple[str, File]]:
    """The file once for each rank, with the lines of the others blank, so that every line keeps its number."""
    if not _RANK.search(file.head):
        yield "", file
        return
    stored = None if file.on_disk else storage.keep_whole(file)

    def reopen() -> IO[bytes]:
        return io.BytesIO(stored()) if stored else open(file.path, "rb")

    with reopen() as stream:
        ranks = dict.fromkeys(_rank_of(line) for line in _lines(stream))
    if len(ranks) > limits.MAX_RANKS:
        raise LimitError(f"more than {limits.MAX_RANKS} ranks write to it")
    for rank in ranks if len(ranks.keys() - {b""}) > 1 else (None,):
        with reopen() as stream:
            if rank is None:
                yield "", File(file.path, stream, file.head, file.on_disk)
            else:
                own = (line if _rank_of(line) == rank else b"\n" for line in _lines(stream))
                yield rank.decode(), File(file.path, pulled_stream(partial(_batch, own)), file.head, on_disk=False)


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.readline, limits.MAX_SNAPSHOT), b"")


def _rank_of(line: bytes) -> bytes:
    match = _RANK.match(line)
    return match[1] if match else b""


def _batch(lines: Iterator[bytes]) -> bytes:
    return b"".join(islice(lines, 4096))
