"""`irparse stats`."""

import io
from argparse import Namespace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from rich.text import Text

from irparse.cli import terminal
from irparse.cli.inputs import open_run, warn_of_snapshots
from irparse.cli.terminal import number, say, styled
from irparse.cli.workers import executor_for, for_each
from irparse.errors import Error
from irparse.gate.rules import checked_metric
from irparse.output.files import write_atomically
from irparse.run import fleet, frames
from irparse.text import plural, shorten
from irparse.views.descriptions import carrying_descriptions

Row = dict[str, Any]
_KEYS = ("run", *frames.KEYS, "function", "nested", "complete", "error")
_PASS_WIDTH = 30


def stats(options: Namespace) -> int:
    wanted = [
        name if options.ops else checked_metric(name) for names in options.metric or () for name in names.split(",")
    ]
    rows = _one_run(options) if len(options.paths) == 1 and not options.scheduler else _many_runs(options)
    rows = frames.filled(rows, counts_only=options.ops)
    keys = [key for key in _KEYS if key in rows[0]] if rows else list(frames.KEYS)
    metrics = wanted or [name for name in (rows[0] if rows else ()) if name not in keys]
    rows = [{**{key: row[key] for key in keys}, **{name: row.get(name, 0) for name in metrics}} for row in rows]
    if options.output:
        _write_parquet(rows, keys, options.output)
    elif options.format == "table":
        _show(rows, metrics, options, chosen=bool(wanted))
    else:
        terminal.emit(options.format, [*keys, *metrics], [list(row.values()) for row in rows])
    errors = dict.fromkeys(row["error"] for row in rows if row.get("error"))
    for error in errors:
        terminal.warn(error)
    return 2 if any(row.get("snapshot") is None for row in rows) else 0


def _one_run(options: Namespace) -> list[Row]:
    run = open_run(options.paths[0], options)
    snapshots = run.named_snapshots(options.module)
    if options.format == "table" and not (options.all or options.module or options.output):
        # A dump from inside a pass, such as Relay's InferType, would show that pass's figures under its own name.
        outer = (snapshot for snapshot in snapshots if not snapshot.timeline.nested)
        snapshots = [s for s in outer if s.links.since or s is s.timeline.snapshots[0] or s.links.whole]
    task = partial(frames.stat_rows, per_function=options.per_function, ops=options.ops)
    rows = [row for found in for_each(task, run, snapshots, options.jobs, options.ir) for row in found]
    warn_of_snapshots(run, list(dict.fromkeys(row["snapshot"] for row in rows if not row["complete"])))
    return rows


def _many_runs(options: Namespace) -> list[Row]:
    task = partial(
        fleet.stat_rows, format=options.ir, module=options.module, per_function=options.per_function, ops=options.ops
    )
    with executor_for(min(options.jobs, len(options.paths)), options.scheduler) as executor:
        found = terminal.progress(
            fleet.fleet_rows(carrying_descriptions(task), options.paths, executor), len(options.paths), "Reading dumps"
        )
        return [row for rows in found for row in rows]


def _write_parquet(rows: list[Row], keys: list[str], path: str) -> None:
    if not path.endswith((".parquet", ".pq")):
        raise Error(f"{path}: -o writes Parquet; for another format use --format and redirect the output")
    buffer = io.BytesIO()
    try:
        frames.stats_frame(rows, keys).reset_index().to_parquet(buffer, index=False)
    except ImportError:
        raise Error("writing Parquet needs pyarrow: pip install pyarrow") from None
    write_atomically(path, buffer.getvalue())


def _show(rows: list[Row], metrics: list[str], options: Namespace, *, chosen: bool) -> None:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        if row.get("snapshot") is not None and (options.all or options.module or not row["nested"]):
            groups.setdefault(tuple(row[key] for key in ("run", "timeline", "function") if key in row), []).append(row)
    for title, own in groups.items():
        shown = [name for name in metrics if options.all or chosen or any(row[name] for row in own)]
        # Times differ on every row, and are no reason to show one.
        steady = [name for name in shown if name != "seconds"] or shown
        changing = own if options.all else [next(same) for _, same in groupby(own, itemgetter(*steady, "complete"))]
        folded = f", {len(own) - len(changing):,} with the same figures as the row above (--all)" * (
            len(changing) < len(own)
        )
        say(styled(" · ".join(title), "bold"), f": {plural(len(own), 'snapshot')}{folded}", wrap=True)
        _show_panels(changing, shown)


def _show_panels(rows: list[Row], metrics: list[str]) -> None:
    """As many metrics side by side as fit, and the rest in further tables below."""
    names = [shorten(row["pass_name"].rpartition("::")[2], _PASS_WIDTH) for row in rows]
    titles = [
        Text.assemble(styled(n), styled("" if row["complete"] else " INCOMPLETE", "bold red"))
        for n, row in zip(names, rows, strict=True)
    ]
    room = terminal.width() - max(title.cell_len for title in titles) - len(str(rows[-1]["snapshot"])) - 2
    panels: list[list[str]] = [[]]
    used = 0
    for name in metrics:
        needed = max(len(name), *(len(number(row[name])) for row in rows)) + 2
        if panels[-1] and used + needed > room:
            panels.append([])
            used = 0
        panels[-1].append(name)
        used += needed
    for panel in panels:
        table = [
            (str(row["snapshot"]), title, *(_figure(row[name], previous[name] if previous else None) for name in panel))
            for title, previous, row in zip(titles, [None, *rows], rows, strict=False)
            if previous is None or len(panels) == 1 or not row["complete"] or any(row[n] != previous[n] for n in panel)
        ]
        terminal.show_table(("#", "pass", *panel), table, right=("#", *panel))
        say()


def _figure(value: float | None, previous: float | None) -> Text:
    if value is None:
        return styled("?", "dim")
    return styled(
        number(value),
        "" if previous is None else "dim" if value == previous else "red" if value > previous else "green",
    )
