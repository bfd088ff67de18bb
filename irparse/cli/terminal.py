"""Output for a person: tables, colours and progress. Text from a dump is never read as markup."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from irparse.output import tables
from irparse.text import inert, notice, printable

T = TypeVar("T")
_WIDTH = 100
_GAP = 2
_PATIENCE = 0.5
"""Seconds of work before a progress bar appears."""


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() or "COLUMNS" in os.environ else _WIDTH


def _console(least_width: int) -> Console:
    return Console(width=max(width(), least_width), markup=False, highlight=False, emoji=False)


def styled(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


def _write(renderable: Any, least_width: int = 0, **options: Any) -> None:
    console = _console(least_width)
    with console.capture() as captured:
        console.print(renderable, **options)
    sys.stdout.write("".join(inert(line.rstrip()) + "\n" for line in captured.get().removesuffix("\n").split("\n")))


def say(*parts: str | Text, wrap: bool = False) -> None:
    _write(Text.assemble(*(styled(part) if isinstance(part, str) else part for part in parts)), soft_wrap=not wrap)


def warn(message: str) -> None:
    print(notice(message), file=sys.stderr)


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.4f}"


def _cell(value: Any) -> Text:
    if isinstance(value, Text):
        return value
    return Text(number(value) if type(value) in (int, float) else tables.cell_text(value))


def show_table(
    columns: Sequence[str], rows: tables.Rows, *, right: Iterable[str] = (), widest: Mapping[str, int] | None = None
) -> None:
    """Numbers keep their width; columns of text share the rest, and wrap."""
    cells = [[_cell(value) for value in row] for row in rows]
    numeric = {
        at for at, name in enumerate(columns) if name in right or any(type(row[at]) in (int, float) for row in rows)
    }
    widths = [max([cell_len(name), *(row[at].cell_len for row in cells)]) or 1 for at, name in enumerate(columns)]
    widths = [min(own, (widest or {}).get(name, own)) for name, own in zip(columns, widths, strict=True)]
    texts = [at for at in range(len(columns)) if at not in numeric]
    excess = sum(widths) + _GAP * (len(columns) - 1) - width()
    while excess > 0 and texts and widths[wide := max(texts, key=widths.__getitem__)] > 8:
        step = max(min(excess, widths[wide] - width()), 1)
        widths[wide] -= step
        excess -= step
    # The gaps are columns, since versions of rich disagree on whether a width includes the padding.
    table = Table(box=None, padding=0, header_style="bold")
    for at, name in enumerate(columns):
        if at:
            table.add_column(width=_GAP)
        table.add_column(styled(name), justify="right" if at in numeric else "left", width=widths[at], overflow="fold")
    for row in cells:
        table.add_row(*[part for cell in row for part in ("", cell)][1:])
    # A table that cannot fit runs over the edge: rich would fold its numbers.
    _write(table, sum(widths) + _GAP * (len(columns) - 1))


def emit(format: str, columns: Sequence[str], rows: tables.Rows) -> None:
    if format == "table":
        show_table(columns, rows)
    elif format == "json":
        sys.stdout.write(tables.to_json(tables.records(columns, rows)))
    else:
        sys.stdout.write((tables.to_csv if format == "csv" else tables.to_markdown)(columns, rows))


@cache
def _error_console() -> Console:
    return Console(stderr=True)


def progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    """Yield the items, with a bar on standard error if that is a terminal and the work takes long."""
    started = time.monotonic()
    remaining = iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if sys.stderr.isatty() and time.monotonic() - started > _PATIENCE:
            from rich.progress import Progress

            with Progress(console=_error_console(), transient=True, redirect_stdout=False) as bar:
                task = bar.add_task(description, total=total, completed=done)
                for later in remaining:
                    yield later
                    bar.advance(task)
