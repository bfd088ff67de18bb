"""A log's index as JSON: what the loader found in it, and where, so that it need not be searched again.

Only the classes and functions in the two tables can come back out of it.
"""

import base64
import dataclasses
import json
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

from irparse.dumps.entry import Dump, Entry, Excerpt, Failure, Skipped
from irparse.dumps.logs import held_excerpt, read_excerpt
from irparse.dumps.markers import Marker
from irparse.dumps.storage import read_part
from irparse.knowledge.formats import Format, format_named
from irparse.knowledge.remarks import Remarks

_LARGEST_HELD = 1 << 18
"""Text that is in no file as it stands, as in an archive, is not copied into the index beyond this many bytes."""
_CLASSES = {cls.__name__: cls for cls in (Dump, Entry, Excerpt, Failure, Skipped, Marker, Remarks)}
_READERS: dict[str, Callable[..., Any]] = {
    f.__name__: f for f in (read_excerpt, held_excerpt, read_part, zlib.decompress)
}
_BUILDERS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "bytes": base64.b64decode,
    "format": format_named,
}


class _NotStorable(Exception):
    pass


def index_of(dump: Dump) -> str | None:
    """Return the index, or None if some snapshot is read in a way that it cannot hold."""
    try:
        return json.dumps(_Encoder().encode(dump), separators=(",", ":"))
    except _NotStorable:
        return None


def dump_from(index: str) -> Dump:
    """The reverse of `index_of`."""
    dump: Dump = json.loads(index, object_pairs_hook=_decoded)
    return dump


def _decoded(pairs: list[tuple[str, Any]]) -> Any:
    ((kind, value),) = pairs
    if kind in _CLASSES:
        return _CLASSES[kind](*value)
    return partial(_READERS[kind], *value) if kind in _READERS else _BUILDERS[kind](value)


class _Encoder:
    def __init__(self) -> None:
        self._held = 0

    def encode(self, value: Any) -> Any:
        """Return the value as JSON can hold it. The recursion goes only as deep as the classes do."""
        kind = type(value)
        if value is None or kind in (str, int, float, bool):
            return value
        if kind is Marker:
            # These have done their work once the log is cut into dumps.
            value = value._replace(may_hold_more=None, settle=None, rebuild=None)
        if kind is list:
            return list(map(self.encode, value))
        if _CLASSES.get(kind.__name__) is kind:
            members = value if isinstance(value, tuple) else (getattr(value, f.name) for f in dataclasses.fields(value))
            return {kind.__name__: self.encode(list(members))}
        if kind in (tuple, set, dict):
            return {kind.__name__: self.encode(list(value.items() if kind is dict else value))}
        if kind is partial and value.func in _READERS.values() and not value.keywords:
            return {value.func.__name__: self.encode(list(value.args))}
        if isinstance(value, Format):
            return {"format": value.name}
        if kind is bytes and (held := self._held + len(value)) <= _LARGEST_HELD:
            self._held = held
            return {"bytes": base64.b64encode(value).decode()}
        raise _NotStorable
