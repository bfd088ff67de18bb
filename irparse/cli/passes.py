"""`irparse passes`."""

from argparse import Namespace
from itertools import groupby
from typing import Any

from rich.text import Text

from irparse.cli import terminal
from irparse.cli.inputs import chosen_timelines, open_run, warn_of_snapshots
from irparse.cli.terminal import say, styled
from irparse.cli.workers import for_each
from irparse.run.passes import PassRow, diffed_row, with_undoing
from irparse.run.run import Run
from irparse.text import plural, shorten

MARKS = (("+", "green"), ("-", "red"), ("~", "yellow"), (">", "cyan"))
_SUMMARY_WIDTH = 80


def passes(options: Namespace) -> int:
    run = open_run(options.path, options)
    if options.skipped:
        terminal.emit(options.format, ("path", "reason"), [skipped[:2] for skipped in run.skipped])
        return 0
    timelines = chosen_timelines(run, options, nested=options.all or options.format in ("json", "csv"))
    snapshots = sorted((snapshot for timeline in timelines for snapshot in timeline), key=lambda s: s.index)
    rows = list(with_undoing(for_each(diffed_row, run, snapshots, options.jobs, options.ir)))
    if options.format == "table":
        by_timeline: dict[str, list[PassRow]] = {timeline.name: [] for timeline in timelines}
        for row in rows:
            by_timeline[row.timeline].append(row)
        for name, own in by_timeline.items():
            _show_timeline(name, own, [] if options.all else _kernel_levels(run, name, own[-1].snapshot), options.all)
        hidden = len(run.timelines_named(options.module)) - len(timelines)
        notes = ["+ added  - removed  ~ changed  > moved"]
        notes += [f"{plural(hidden, 'nested compilation')} (--all)"] * bool(hidden)
        notes += [f"{plural(len(run.skipped), 'file')} skipped (--skipped)"] * bool(run.skipped)
        say(styled(" · ".join(notes), "dim"), wrap=True)
    else:
        shown = [row for row in rows if options.all or options.format != "markdown" or _is_notable(row)]
        terminal.emit(options.format, PassRow._fields, shown)
    warn_of_snapshots(run, [row.snapshot for row in rows if not row.complete])
    return 0


def _kernel_levels(run: Run, name: str, last: int) -> list[str]:
    """XLA goes on from a module's last HLO with a compilation for each kernel."""
    later = (t.snapshots[0] for t in run.timelines if t.nested and t.name.startswith(f"{name.partition('#')[0]}/"))
    return ["LLVM IR"] * any(first.index > last and first.format == "llvm" for first in later)


def _is_notable(row: PassRow) -> bool:
    return bool(row.size or row.summary or not row.complete)


def change_counts(counts: tuple[int | None, ...]) -> Text:
    parts = (styled(f"{mark}{count:,}", colour) for (mark, colour), count in zip(MARKS, counts, strict=True) if count)
    return Text(" ").join(parts)


def _show_timeline(name: str, rows: list[PassRow], later_levels: list[str], everything: bool) -> None:
    levels = " → ".join(level for level, _ in groupby([*(row.level for row in rows), *later_levels]))
    changing = sum(bool(row.size) for row in rows)
    say(styled(name, "bold"), f": {plural(len(rows), 'snapshot')}, {changing:,} with changes; {levels}", wrap=True)
    table: list[tuple[Any, ...]] = []
    quiet = 0
    for previous, row in zip([None, *rows], rows, strict=False):
        new_level = previous is not None and previous.level != row.level
        if not (everything or new_level or _is_notable(row)):
            quiet += row.when != "before"
            continue
        if quiet:
            table.append((None, styled(f"… {quiet:,} unchanged", "dim"), None, None, None))
        quiet = 0
        what = styled(shorten(row.summary, _SUMMARY_WIDTH), "" if row.size else "dim")
        if row.undoes:
            what = Text.assemble(styled(f"undoes {row.undoes}: ", "magenta"), what)
        if previous and new_level:
            what = Text.assemble(styled(f"{previous.level} → {row.level}", "bold blue"), "\n" * bool(row.summary), what)
        if not row.complete:
            what = Text.assemble(styled("INCOMPLETE ", "bold red"), what)
        table.append((str(row.snapshot), _pass_title(row), row.ops, change_counts(row[8:12]), what))
    if quiet:
        table.append((None, styled(f"… {quiet:,} unchanged", "dim"), None, None, None))
    terminal.show_table(
        ("#", "pass", "ops", "changes", "what happened"), table, right=("#",), widest={"pass": 32, "changes": 17}
    )
    say()


def _pass_title(row: PassRow) -> Text:
    title = row.credit if row.size else f"before {row.pass_name}" if row.when == "before" else row.pass_name
    scope = styled(f" @{shorten(row.scope, 28)}", "dim") if row.scope else ""
    return Text.assemble(" " * min(row.depth, 4), styled(title.rpartition("::")[2]), scope)
