"""`irparse stats`."""

import io
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich.text import Text

from irparse.analysis.pass_rows import short_pass_name
from irparse.cli import terminal
from irparse.cli.amounts import duration
from irparse.cli.cached_answers import answer
from irparse.cli.settings import settings_of
from irparse.cli.terminal import number, say, styled
from irparse.errors import Error
from irparse.text import plural

if TYPE_CHECKING:
    from irparse.run.run import Run
    from irparse.run.snapshot import Snapshot

Row = dict[str, Any]


def stats(options: Namespace) -> int:
    """A row for each snapshot, of one dump or of many."""
    if options.unknown:
        return _list_unknown(options)
    for_people = options.format == "table" and not options.output
    if options.paths[1:] or options.scheduler:
        found = _many_runs(options)
    else:
        steps_only = for_people and not (options.all or options.module)
        question = ("stats", options.metric, options.module, options.ops, options.per_function, steps_only)
        found = answer(options.paths[0], options, question, partial(_one_run, options, steps_only))
    terminal.warn_all(found["warnings"])
    keys, metrics, rows = found["keys"], found["metrics"], found["rows"]
    columns = [*keys, *metrics]
    if for_people:
        _show(rows, metrics, found.get("inside_passes", {}), options)
    elif options.output:
        _write_parquet([{name: row[name] for name in columns} for row in rows], keys, options.output)
    else:
        terminal.emit(options.format, columns, [[row[name] for name in columns] for row in rows])
    terminal.warn_all(dict.fromkeys(row["error"] for row in rows if row.get("error")))
    return 2 if any(row.get("snapshot") is None for row in rows) else 0


def _wanted(options: Namespace) -> list[str]:
    from irparse.gate.rules import checked_metric

    names = [name for names in options.metric or () for name in names.split(",")]
    return list(dict.fromkeys(names if options.ops else map(checked_metric, names)))


def _table(rows: list[Row], wanted: list[str], options: Namespace, warnings: list[str]) -> dict[str, Any]:
    from irparse.analysis import frames

    rows = frames.filled(rows, counts_only=options.ops)
    known = ("run", *frames.KEYS, "function", "nested", "complete", "error")
    keys = [key for key in known if key in rows[0]] if rows else list(frames.KEYS)
    metrics = wanted or [name for name in (rows[0] if rows else ()) if name not in (*keys, *frames.NOTES)]
    rows = [
        {**{key: row.get(key) for key in (*keys, *frames.NOTES)}, **{name: row.get(name, 0) for name in metrics}}
        for row in rows
    ]
    return {"keys": keys, "metrics": metrics, "rows": rows, "warnings": warnings}


def _steps(snapshots: Sequence["Snapshot"]) -> list["Snapshot"]:
    """A dump from inside a pass, such as Relay's InferType, would show that pass's figures under its own name."""
    outer = (snapshot for snapshot in snapshots if not snapshot.timeline.nested)
    return [s for s in outer if s.links.since or s is s.timeline.snapshots[0] or s.links.whole]


def _one_run(options: Namespace, steps_only: bool, run: "Run") -> dict[str, Any]:
    from irparse.analysis import frames
    from irparse.cli.inputs import damaged_snapshots

    wanted = _wanted(options)
    named = run.named_snapshots(options.module)
    snapshots = _steps(named) if steps_only else named
    rows = frames.stat_rows(snapshots, per_function=options.per_function, ops=options.ops, notes=True)
    damaged = list(dict.fromkeys(row["snapshot"] for row in rows if not row["complete"]))
    inside_passes = Counter(snapshot.timeline.name for snapshot in {*named} - {*snapshots})
    return _table(rows, wanted, options, damaged_snapshots(run, damaged)) | {"inside_passes": dict(inside_passes)}


def _many_runs(options: Namespace) -> dict[str, Any]:
    from irparse.cli.workers import executor_for, workers_for
    from irparse.fronts import fleet

    wanted = _wanted(options)
    settings = settings_of(options)
    with executor_for(workers_for(options.paths, options.jobs), options.scheduler) as executor:
        found = fleet.fleet_rows(
            options.paths, executor, settings=settings, format=options.ir, module=options.module, cache=options.cache,
            per_function=options.per_function, ops=options.ops, notes=True,
        )  # fmt: skip
        rows = [row for own in terminal.progress(found, len(options.paths), "Reading dumps") for row in own]
    return _table(rows, wanted, options, [])


def _list_unknown(options: Namespace) -> int:
    """List what makes each metric of each module unknown, at the last snapshot where operations are the cause."""
    from irparse.analysis import frames
    from irparse.cli.inputs import damaged_snapshots, open_run
    from irparse.cli.subjects import list_unknown

    if options.paths[1:] or options.ops or options.per_function or options.output:
        raise Error("--unknown is about the metrics of one dump, without --ops, --per-function or --output")
    wanted = _wanted(options)
    run = open_run(options.paths[0], options)
    snapshots = run.named_snapshots(options.module)
    snapshots = snapshots if options.all or options.module else _steps(snapshots)
    rows = frames.stat_rows(snapshots, per_function=False, notes=True)
    last = {
        (row["timeline"], name): row["snapshot"]
        for row in rows
        for name in row["at_least"]
        if row[name] is None and (name in wanted or not wanted)
    }
    asked: dict[Snapshot, list[str]] = {}
    for (_, name), index in last.items():
        asked.setdefault(run.snapshots[index], []).append(name)
    status = list_unknown(run, asked, options)
    terminal.warn_all(damaged_snapshots(run, [row["snapshot"] for row in rows if not row["complete"]]))
    return status


def _write_parquet(rows: list[Row], keys: list[str], path: str) -> None:
    from irparse.analysis import frames
    from irparse.output.files import write_atomically

    if not path.endswith((".parquet", ".pq")):
        raise Error(f"{path}: -o writes Parquet; for another format use --format and redirect the output")
    buffer = io.BytesIO()
    try:
        frames.stats_frame(rows, keys).reset_index().to_parquet(buffer, index=False)
    except ImportError:
        raise Error("writing Parquet needs pyarrow: pip install pyarrow") from None
    write_atomically(path, buffer.getvalue())


def _show(rows: list[Row], metrics: list[str], inside_passes: dict[str, int], options: Namespace) -> None:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        if row.get("snapshot") is not None and (options.all or options.module or not row["nested"]):
            groups.setdefault(tuple(row[key] for key in ("run", "timeline", "function") if key in row), []).append(row)
    for title, own in groups.items():
        shown = [name for name in metrics if options.all or options.metric or any(_known(row, name) for row in own)]
        # Times differ on every row, and are no reason to show one.
        steady = [name for name in shown if name != "seconds"] or shown
        changing = own if options.all else [next(same) for _, same in groupby(own, partial(_state, steady))]
        inside = 0 if options.per_function else inside_passes.get(own[0]["timeline"], 0)
        folded = {"with the same figures as the row above": len(own) - len(changing), "inside another pass": inside}
        hidden = "".join(f", {count:,} {why}" for why, count in folded.items() if count)
        counts = f": {plural(len(own) + inside, 'snapshot')}{hidden}{' (--all)' if hidden else ''}"
        say(styled(" · ".join(title), "bold"), counts, wrap=True)
        _show_panels(changing, shown)
    if any(row[name] is None and _known(row, name) for own in groups.values() for row in own for name in metrics):
        say(styled("≥ leaves out operations whose share is not known (--unknown)", "dim"))
    if any(name in row["assumed"] for own in groups.values() for row in own for name in metrics):
        say(styled("≈ rests on the trips that were assumed (--trips)", "dim"))


def _known(row: Row, name: str) -> float | None:
    """The figure, or what is known of it."""
    known: float | None = row["at_least"].get(name) if row[name] is None else row[name]
    return known


def _spell(name: str, value: float) -> str:
    return duration(value) if name == "roofline_seconds" else number(value)


def _spelt(row: Row, name: str) -> str:
    if row[name] is not None:
        return f"≈ {_spell(name, row[name])}" if name in row["assumed"] else _spell(name, row[name])
    return f"≥ {_spell(name, bound)}" if (bound := _known(row, name)) else "?"


def _state(metrics: list[str], row: Row) -> tuple[object, ...]:
    return row["complete"], *(_known(row, name) or None if row[name] is None else (row[name],) for name in metrics)


def _show_panels(rows: list[Row], metrics: list[str]) -> None:
    """Print as many metrics side by side as fit, and the rest in further tables below."""
    titles = [
        Text.assemble(
            styled(short_pass_name(row["title"])), styled("" if row["complete"] else " INCOMPLETE", "bold red")
        )
        for row in rows
    ]
    room = terminal.width() - max(title.cell_len for title in titles) - len(str(rows[-1]["snapshot"])) - 2
    panels: list[list[str]] = [[]]
    used = 0
    for name in metrics:
        needed = max(len(name), *(len(_spelt(row, name)) for row in rows)) + 2
        if panels[-1] and used + needed > room:
            panels.append([])
            used = 0
        panels[-1].append(name)
        used += needed
    for panel in panels:
        table = [
            (str(row["snapshot"]), title, *(_figure(row, name, previous and previous[name]) for name in panel))
            for title, previous, row in zip(titles, [None, *rows], rows, strict=False)
            if not (previous and panels[1:] and row["complete"]) or _state(panel, row) != _state(panel, previous)
        ]
        terminal.show_table(("#", "pass", *panel), table, right=("#", *panel))
        say()


def _figure(row: Row, name: str, previous: Any) -> Text:
    value = row[name]
    if value is None:
        return styled(_spelt(row, name), "" if _known(row, name) else "dim")
    return styled(
        _spelt(row, name),
        "" if previous is None else "dim" if value == previous else "red" if value > previous else "green",
    )
