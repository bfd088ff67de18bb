"""An instruction's place in the model, from its metadata and the module's stack-frame tables."""

import re
from collections.abc import Callable
from functools import cached_property, partial

from irparse.graph.location import Location, Provenance
from irparse.reading.driver import memoized

_FIELD = re.compile(r'\b(\w++)=(?:"((?>[^"\\]++|\\.)*+)"|(\d{1,18}))')
# AWS Neuron appends the call stack to `source_file`, as a Python list of `file:line`, outermost first.
_NEURON_STACK = r"\n----\n"
_NEURON_FRAME = re.compile(r"[\[ ]'([^']+?):(\d{1,9})'")
_DEEPEST_STACK = 256


def _fields(text: str) -> dict[str, str]:
    return {key: string or number for key, string, number in _FIELD.findall(text)}


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 19 else 0


class _SourceTables:
    def __init__(self, preamble: str) -> None:
        self._preamble = preamble
        self._stacks: dict[int, tuple[Location, ...]] = {}

    @cached_property
    def _tables(self) -> dict[str, dict[int, str]]:
        tables: dict[str, dict[int, str]] = {}
        rows: dict[int, str] = {}
        for line in self._preamble.split("\n"):
            key, _, row = line.strip().partition(" ")
            if row:
                rows[_number(key)] = row
            elif key:
                rows = tables.setdefault(key, {})
        return tables

    def _row(self, table: str, key: str | None) -> str:
        return self._tables.get(table, {}).get(_number(key), "")

    @cached_property
    def _frames(self) -> dict[int, tuple[Location, int]]:
        """Each frame's place and parent."""
        rows = {number: _fields(row) for number, row in self._tables.get("StackFrames", {}).items()}
        # The first frame can have no parent. Where it names itself, XLA has printed every parent one too high.
        excess = _number(rows.get(1, {}).get("parent_frame_id"))
        frames = {}
        for number, row in rows.items():
            place = _fields(self._row("FileLocations", row.get("file_location_id")))
            file = self._row("FileNames", place.get("file_name_id")).strip('"')
            function = self._row("FunctionNames", place.get("function_name_id")).strip('"')
            parent = _number(row.get("parent_frame_id")) - excess
            frames[number] = Location(file or None, _number(place.get("line")) or None, function or None), parent
        return frames

    def _stack(self, innermost: int) -> tuple[Location, ...]:
        if innermost not in self._stacks:
            stack: list[Location] = []
            number = innermost
            while number in self._frames and len(stack) < _DEEPEST_STACK:
                frame, parent = self._frames[number]
                stack.append(frame)
                number = parent if parent < number else 0
            self._stacks[innermost] = tuple(frame for frame in stack if frame.file)
        return self._stacks[innermost]

    def locate(self, metadata: str) -> Provenance | None:
        fields = _fields(metadata)
        name = fields.get("op_name", "").replace("\\'", "'") or None
        if stack := self._stack(_number(fields.get("stack_frame_id"))):
            return Provenance(stack, name)
        file, _, appended = fields.get("source_file", "").partition(_NEURON_STACK)
        if frames := _NEURON_FRAME.findall(appended.replace("\\'", "'")):
            return Provenance(tuple(Location(path, int(line)) for path, line in reversed(frames)), name)
        if file:
            return Provenance.at(file, _number(fields.get("source_line")) or None, name)
        return Provenance(name=name) if name else None


_located = memoized(_SourceTables.locate)


@memoized
def locator(preamble: str) -> Callable[[str], Provenance | None]:
    """Return the `Program.locate` of modules with these tables, which seldom change from pass to pass."""
    return partial(_located, _SourceTables(preamble))
