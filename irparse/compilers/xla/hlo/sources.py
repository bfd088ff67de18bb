"""An instruction's place in the model, from its metadata and the module's stack-frame tables."""

import re
from functools import cached_property

from irparse.graph.location import Provenance

_FIELD = re.compile(r'\b(\w++)=(?:"((?:[^"\\]++|\\.)*+)"|(\d{1,18}))')


def _fields(text: str) -> dict[str, str]:
    return {key: string or number for key, string, number in _FIELD.findall(text)}


class SourceTables:
    def __init__(self, preamble: list[str]) -> None:
        self._preamble = preamble

    @cached_property
    def _rows(self) -> dict[tuple[str, str], str]:
        rows = {}
        table = ""
        for line in "".join(self._preamble).split("\n"):
            key, _, row = line.strip().partition(" ")
            if row:
                rows[table, key] = row
            elif key:
                table = key
        return rows

    def locate(self, metadata: str) -> Provenance | None:
        fields = _fields(metadata)
        file, line = fields.get("source_file"), fields.get("source_line")
        if frame := self._rows.get(("StackFrames", fields.get("stack_frame_id", ""))):
            place = _fields(self._rows.get(("FileLocations", _fields(frame).get("file_location_id", "")), ""))
            file = self._rows.get(("FileNames", place.get("file_name_id", "")), "").strip('"')
            line = place.get("line")
        name = fields.get("op_name", "").replace("\\'", "'")
        if not file and not name:
            return None
        return Provenance.at(
            file or None, int(line) if line and line.isdecimal() and len(line) < 19 else None, name or None
        )
