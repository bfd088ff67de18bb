"""`irparse passes`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby

from rich.text import Text

from irparse.cli import terminal
from irparse.cli.inputs import chosen_timelines, open_run, warn_of_snapshots
from irparse.cli.terminal import say, styled
from irparse.cli.workers import for_each
from irparse.knowledge.levels import LEVELS
from irparse.run.endings import why_unfinished
from irparse.run.passes import PassRow, diffed_row, short_pass_name, with_undoing
from irparse.run.run import Run
from irparse.text import plural, shorten

MARKS = (("+", "green"), ("-", "red"), ("~", "yellow"), (">", "cyan"))
_COLUMNS = ("#", "pass", "ops", "changes", "what happened")
_WIDEST_PASS = 34
_WIDEST_CHANGES = 13
_Cells = tuple[str, Text, str, Text, Text]


def passes(options: Namespace) -> int:
    """A row for each pass that changed something."""
    run = open_run(options.path, options)
    if options.skipped:
        terminal.emit(options.format, ("path", "reason"), [skipped[:2] for skipped in run.skipped])
        return 0
    timelines = chosen_timelines(run, options, nested=options.all or options.format in ("json", "csv"))
    snapshots = sorted((snapshot for timeline in timelines for snapshot in timeline), key=lambda s: s.index)
    rows = list(with_undoing(for_each(diffed_row, run, snapshots, options.jobs, options.ir)))
    unfinished = dict.fromkeys(filter(None, map(why_unfinished, timelines)))
    if options.format == "table":
        by_timeline: dict[str, list[PassRow]] = {timeline.name: [] for timeline in timelines}
        for row in rows:
            by_timeline[row.timeline].append(row)
        for name, own in by_timeline.items():
            _show_timeline(name, own, [] if options.all else _kernel_levels(run, name, own[-1].snapshot), options.all)
        for reason in unfinished:
            say(styled("did not finish: ", "bold red"), reason)
        hidden = len(run.timelines_named(options.module)) - len(timelines)
        notes = ["+ added  - removed  ~ changed  > moved"]
        notes += [f"{plural(hidden, 'nested compilation')} (--all)"] * bool(hidden)
        notes += [f"{plural(len(run.skipped), 'file')} skipped (--skipped)"] * bool(run.skipped)
        say(styled(" · ".join(notes), "dim"), wrap=True)
    else:
        shown = [row for row in rows if options.all or options.format != "markdown" or _is_notable(row)]
        terminal.emit(options.format, PassRow._fields, shown)
        for reason in unfinished:
            terminal.warn(f"warning: did not finish: {reason}")
    warn_of_snapshots(run, [row.snapshot for row in rows if not row.complete])
    return 0


def _kernel_levels(run: Run, name: str, last: int) -> list[str]:
    """The level of the code that was generated for a module's kernels, in nested compilations after its end."""
    later = (t.snapshots[0] for t in run.timelines if t.nested and t.name.startswith(f"{name.partition('#')[0]}/"))
    formats = dict.fromkeys(first.format for first in later if first.index > last)
    return [level.name for format in formats for level in LEVELS if level.generated and format in level.formats]


def _is_notable(row: PassRow) -> bool:
    return bool(row.size or row.summary or not row.complete)


def change_counts(counts: tuple[int | None, ...]) -> Text:
    """Such as `+3 -1 ~2`."""
    parts = (styled(f"{mark}{count:,}", colour) for (mark, colour), count in zip(MARKS, counts, strict=True) if count)
    return Text(" ").join(parts)


def _show_timeline(name: str, rows: list[PassRow], later_levels: list[str], everything: bool) -> None:
    levels = " → ".join(level for level, _ in groupby([*(row.level for row in rows), *later_levels]))
    changing = sum(bool(row.size) for row in rows)
    say(styled(name, "bold"), f": {plural(len(rows), 'snapshot')}, {changing:,} with changes; {levels}", wrap=True)
    table: list[_Cells] = []
    quiet = 0
    for previous, row in zip([None, *rows], rows, strict=False):
        new_level = previous is not None and previous.level != row.level
        if not (everything or new_level or _is_notable(row)):
            quiet += row.when != "before"
            continue
        if quiet:
            table.append(_unchanged(quiet))
        quiet = 0
        what = styled(row.summary, "" if row.size else "dim")
        if row.undoes:
            what = Text.assemble(styled(f"undoes {row.undoes}: ", "magenta"), what)
        if previous and new_level:
            what = Text.assemble(
                styled(f"{previous.level} → {row.level}", "bold blue"), ": " * bool(row.size), what if row.size else ""
            )
        if not row.complete:
            what = Text.assemble(styled("INCOMPLETE ", "bold red"), what)
        table.append((str(row.snapshot), _pass_title(row), f"{row.ops:,}", change_counts(row[8:12]), what))
    if quiet:
        table.append(_unchanged(quiet))
    say(Text("\n").join(_lines(table)))
    say()


def _unchanged(count: int) -> _Cells:
    return "", styled(f"… {count:,} unchanged", "dim"), "", Text(), Text()


def _lines(table: list[_Cells]) -> Iterator[Text]:
    """One line for each row. A long name or count takes its room from the summary of its own row, and is not cut."""
    head = tuple(styled(name, "bold") for name in _COLUMNS)
    rows = [head, *([styled(cell) if isinstance(cell, str) else cell for cell in row] for row in table)]
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    name_width, changes_width = min(widths[1], _WIDEST_PASS), min(widths[3], _WIDEST_CHANGES)
    for number, name, ops, changes, what in rows:
        number.align("right", widths[0])
        ops.align("right", widths[2])
        figures = Text("  ").join((ops, changes))
        name.truncate(max(terminal.width() - widths[0] - figures.cell_len - 4, 16), overflow="ellipsis")
        line = Text("  ").join((number, name + " " * (name_width - name.cell_len), figures))
        line.append(" " * (widths[0] + name_width + widths[2] + changes_width + 6 - line.cell_len) + "  ")
        if (room := terminal.width() - line.cell_len) > 1:
            what.truncate(room, overflow="ellipsis")
            line += what
        yield line


def _pass_title(row: PassRow) -> Text:
    """A row that changed nothing goes by its own pass, and one that did by whatever is credited with that."""
    title = f"before {row.pass_name}" if row.when == "before" and not row.size else row.credit
    title = row.pass_name if " or " in title and not row.size else title
    scope = styled(f" @{shorten(row.scope, 28)}", "dim") if row.scope else ""
    return Text.assemble(" " * min(row.depth, 4), styled(short_pass_name(title)), scope)
