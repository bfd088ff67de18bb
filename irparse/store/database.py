"""JSON values by key, in one SQLite file of bounded size."""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

from platformdirs import user_cache_dir

from irparse.limits import MIB

FILE_NAME = "results-1.sqlite"
_DEFAULT_MIB = 256
_LARGEST_COMPRESSED = 4 * MIB
_LOCK_SECONDS = 1.0
_TOUCH_SECONDS = 60
"""A hit is written down only if the last one is older than this, so that most hits write nothing."""
_SCHEMA = """
CREATE TABLE IF NOT EXISTS results (key BLOB NOT NULL UNIQUE, used REAL NOT NULL, checksum BLOB, value BLOB);
CREATE INDEX IF NOT EXISTS by_use ON results (used);
"""
_DAMAGE = (
    sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_MISMATCH,
)  # fmt: skip


def cache_folder() -> str:
    """`IRPARSE_CACHE_DIR`, or else a folder in the user's cache directory."""
    if named := os.environ.get("IRPARSE_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(named))
    return user_cache_dir("irparse", appauthor=False, opinion=False)


def _size_limit() -> int:
    try:
        return int(float(os.environ["IRPARSE_CACHE_MIB"]) * MIB)
    except (KeyError, ValueError, OverflowError):
        return _DEFAULT_MIB * MIB


def _checksum(key: bytes, value: bytes) -> bytes:
    """SQLite does not notice a damaged row. The key is hashed too, so that a value under a wrong key is caught."""
    return hashlib.sha256(key + value).digest()


class Database:
    """Each call has a connection and a transaction of its own, so threads and forked workers may share this."""

    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, FILE_NAME)
        self._limit = _size_limit()
        self._can_read = self._can_write = True

    def find(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        """The values that are there, and undamaged."""
        found: dict[bytes, Any] = {}
        stale: list[bytes] = []
        now = time.time()

        def read(connection: sqlite3.Connection) -> None:
            connection.execute("BEGIN")
            query = "SELECT used > ?, CAST(checksum AS BLOB), CAST(value AS BLOB) FROM results WHERE key = ?"
            for key in keys:
                recent, checksum, value = connection.execute(query, (now - _TOUCH_SECONDS, key)).fetchone() or [0] * 3
                if value and checksum == _checksum(key, value):
                    with suppress(ValueError, zlib.error):
                        found[key] = json.loads(zlib.decompress(value))
                    stale.extend(() if recent else [key])

        def touch(connection: sqlite3.Connection) -> None:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany("UPDATE results SET used = ? WHERE key = ?", [(now, key) for key in stale])

        if keys and self._can_read and os.path.isfile(self._path):
            self._can_read = self._attempt(read)
        if stale and self._can_write:
            self._can_write = self._attempt(touch)
        return found

    def keep(self, values: Mapping[bytes, Any]) -> None:
        """Store all of them or none, and drop what was used least recently if the file is then too large."""
        if not (values and self._can_write):
            return
        rows = []
        for key, value in values.items():
            with suppress(ValueError):
                encoded = json.dumps(value, separators=(",", ":")).encode()
                # What is this large is mostly a report, whose data is compressed already.
                packed = zlib.compress(encoded, 0 if len(encoded) > _LARGEST_COMPRESSED else 1)
                if len(packed) < self._limit // 4:
                    rows.append((key, time.time(), _checksum(key, packed), packed))
        if rows:
            self._can_write = self._attempt(partial(self._insert, rows))

    def _insert(self, rows: list[tuple[bytes, float, bytes, bytes]], connection: sqlite3.Connection) -> None:
        if not connection.execute("PRAGMA page_count").fetchone()[0]:
            connection.execute("PRAGMA auto_vacuum = FULL")
        connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA}")
        connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)
        while _bytes_in_use(connection) > self._limit:
            oldest = "SELECT rowid FROM results ORDER BY used LIMIT (SELECT count(*) / 8 + 1 FROM results)"
            if not connection.execute(f"DELETE FROM results WHERE rowid IN ({oldest})").rowcount:
                break

    def _attempt(self, work: Callable[[sqlite3.Connection], None]) -> bool:
        """Whether it is worth trying again later. A damaged file is replaced by an empty one."""
        for _ in range(2):
            try:
                os.makedirs(os.path.dirname(self._path), 0o700, exist_ok=True)
                with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS, isolation_level=None)) as connection:
                    # What a power cut may then damage is caught like any other damage.
                    connection.execute("PRAGMA synchronous = OFF")
                    work(connection)
                    connection.commit()
                return True
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                    return False
                # Another command has made the file, and is about to make the table.
                if "no such table" in str(error):
                    return True
                for path in (f"{self._path}-journal", self._path):
                    with suppress(OSError):
                        os.remove(path)
            except (OSError, ValueError):
                return False
        return False


def _bytes_in_use(connection: sqlite3.Connection) -> int:
    size, pages, free = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_size", "page_count", "freelist_count")
    )
    return int(size * (pages - free))
