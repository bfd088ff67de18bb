"""Reads a table of kernel times from CSV, as a profiler exports it or as a spreadsheet saves it.

`2.500` is two and a half in some places and two and a half thousand in others. One file has one convention, so the
other numbers in it decide. If none does, the file is refused.
"""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from irparse.errors import Error
from irparse.text import encoding_of, shorten

_SECONDS = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "msecond", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "µs", "μs", "usec", "usecond", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nsec", "nsecond", "nanoseconds"), 1e-9),
}
_NAMES = ("nvtx range", "kernel", "kernel name", "name", "function", "operation", "range")
_TIMES = ("projected duration", "total proj time", "total time", "total", "total duration", "duration", "time", "")
_CALLS = ("nvtx inst", "range instances", "instances", "calls", "num calls", "count")
_TOTALS = re.compile(r"(?i:(?:grand |sub)?totals?(?: time)?|summe|gesamt|gesamtergebnis):?|Sum:?|SUM:?|")
_LINES_ABOVE_HEADER = 50
_QUANTITY = re.compile(r"(.*[\d.,])\s*+([^\W\d]*+|%)", re.S)
_SPACES_IN_NUMBER = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")  # noqa: RUF001
# The numbers of each convention, by its decimal mark.
_NUMBERS = {
    point: re.compile(rf"\+?(?:(?:[1-9]\d{{0,2}}(?>\{group}\d{{3}})++|\d*+)(?:\{point}\d*+)?)(?:[eE][+-]?\d++)?", re.A)
    for point, group in (".,", ",.")
}


class Row(NamedTuple):
    """One row of a table of times."""

    name: str
    seconds: float
    calls: int | None
    cells: dict[str, str]
    """Those of the other columns that were asked for, by title."""


class Table(NamedTuple):
    """The rows, without any totals, and the titles of all columns in lower case and without units."""

    titles: list[str]
    rows: list[Row]


class _Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]
    units: list[float | None]
    name: int
    time: int
    calls: int | None


def read_table(path: Path, wanted: Sequence[str]) -> Table:
    """Raise `Error`, with the line and the cause, unless every time and count has exactly one reading."""
    try:
        data = path.read_bytes()
        lines = data.decode(encoding_of(data), "replace").splitlines()
        header = next(_headers(lines), None)
    except OSError as error:
        raise Error(f"{path}: {error.strerror}") from None
    except csv.Error as error:
        raise Error(f"{path}: this is no CSV file: {error}") from None
    if header is None:
        raise Error(
            f"{path}: this is no profile. A CSV needs a header with a column `kernel` or `name`, "
            "and a time with its unit, such as `seconds`, `time_us` or `Total Time (ns)`"
        )
    cells = _cells(path, lines, header)
    numbers = _Numbers(path, header, cells)
    others = {title: header.titles.index(title) for title in wanted if title in header.titles}
    rows = [
        Row(own[header.name], numbers.seconds(line), numbers.calls(line), {t: own[at] for t, at in others.items()})
        for line, own in cells.items()
    ]
    if not rows:
        raise Error(f"{path}:{header.line}: there are no rows under the header")
    return Table(header.titles, rows)


def _headers(lines: list[str]) -> Iterator[_Header]:
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], 1):
        for delimiter in ",;\t|":
            titles, units = [], []
            for cell in next(csv.reader([line], delimiter=delimiter), []):
                words = re.findall(r"[^\W_]++|%", cell.lower())
                units.append(_SECONDS[words.pop()] if words and words[-1] in _SECONDS else None)
                titles.append(" ".join(words))
            # A column whose title has no unit may have one in each cell.
            timed = [
                (unit is None, _TIMES.index(title), at)
                for at, (title, unit) in enumerate(zip(titles, units, strict=True))
                if title in _TIMES and (title or unit)
            ]
            name, calls = (next((titles.index(t) for t in known if t in titles), None) for known in (_NAMES, _CALLS))
            if name is not None and timed:
                yield _Header(number, delimiter, titles, units, name, min(timed)[2], calls)


def _cells(path: Path, lines: list[str], header: _Header) -> dict[int, list[str]]:
    """The cells of each row that times a kernel, by its line."""
    import pandas

    width = max(at for at, title in enumerate(header.titles) if title or header.units[at]) + 1
    # Spreadsheets pad rows with empty cells, so there is room for more than the header has.
    room = max(line.count(header.delimiter) for line in lines[header.line - 1 :]) + 1
    text = io.StringIO("\n".join(lines[header.line - 1 :]))
    try:
        frame = pandas.read_csv(
            text, sep=header.delimiter, names=range(room), dtype=str, na_filter=False, skip_blank_lines=False,
            skipinitialspace=True,
        )  # fmt: skip
    except pandas.errors.ParserError as error:
        raise Error(f"{path}: this is no CSV file: {str(error).strip()}") from None
    first, *rest = ([cell.strip() for cell in row] for row in frame.to_numpy().tolist())
    rows = {}
    for line, cells in enumerate(rest, header.line + 1):
        if any(cells[width:]):
            raise Error(
                f"{path}:{line}: this row has more cells than the header's {width}. "
                f"Put quotes around a cell that holds {header.delimiter!r}"
            )
        is_comment = cells[0].startswith(("#", "```")) and not cells[header.time]
        if not (is_comment or cells == first or _TOTALS.fullmatch(cells[header.name])):
            rows[line] = cells
    return rows


def _split_unit(cell: str) -> tuple[str, str]:
    match = _QUANTITY.fullmatch(cell)
    return (_SPACES_IN_NUMBER.sub("", match[1]), match[2].lower()) if match else ("", "")


def _readings(cell: str) -> dict[str, float]:
    """The value of a cell under each decimal mark that fits it."""
    digits = _split_unit(cell)[0]
    if not any(map(str.isdigit, digits.lower().partition("e")[0])):
        return {}
    return {
        point: float(digits.replace("," if point == "." else ".", "").replace(",", "."))
        for point, pattern in _NUMBERS.items()
        if pattern.fullmatch(digits)
    }


@dataclass
class _Numbers:
    """Reads the times and counts of one table."""

    path: Path
    header: _Header
    cells: dict[int, list[str]]
    _decimal_marks: set[str] | None = None

    def seconds(self, line: int) -> float:
        cell = self.cells[line][self.header.time]
        value = self._value(line, cell, "time")
        said = _split_unit(cell)[1]
        unit = _SECONDS.get(said) if said else self.header.units[self.header.time]
        if unit is None:
            raise self._error(line, f"a time with its unit is needed, in the cell or in its title, not {cell!r}")
        return value * unit

    def calls(self, line: int) -> int | None:
        cell = "" if self.header.calls is None else self.cells[line][self.header.calls]
        if not cell:
            return None
        value = self._value(line, cell, "count")
        if not value.is_integer() or _split_unit(cell)[1]:
            raise self._error(line, f"the count {cell!r} is not a whole number")
        return int(value)

    def _value(self, line: int, cell: str, what: str) -> float:
        if cell.isascii() and cell.isdigit() and len(cell) < 20:
            return float(cell)
        readings = _readings(cell)
        values = set(readings.values())
        if not values or not all(map(math.isfinite, values)):
            raise self._error(line, f"the {what} {shorten(cell, 40)!r} is not a number of 0 or more")
        if what == "count" and len(whole := {value for value in values if value.is_integer()}) == 1:
            values = whole
        if len(values) == 1:
            return values.pop()
        marks = self._marks()
        # Programs write a decimal point between commas, and Nsight does so before a unit.
        if not marks and "." in cell and (self.header.delimiter == "," or _split_unit(cell)[1]):
            marks = {"."}
        if len(marks) != 1:
            low, high = sorted(values)
            why = "the file has both decimal points and decimal commas" if marks else "no other number shows which"
            raise self._error(line, f"{cell!r} may be {low:g} or {high:.0f}, and {why}. Write numbers like 1500 or 1.5")
        return readings[next(iter(marks))]

    def _marks(self) -> set[str]:
        """The decimal marks that the file's unmistakable numbers have."""
        if self._decimal_marks is None:
            name = self.header.name
            cells = set(chain.from_iterable(own[:name] + own[name + 1 :] for own in self.cells.values()))
            self._decimal_marks = {next(iter(own)) for own in map(_readings, cells) if len(own) == 1}
        return self._decimal_marks

    def _error(self, line: int, cause: str) -> Error:
        return Error(f"{self.path}:{line}: {cause}")
