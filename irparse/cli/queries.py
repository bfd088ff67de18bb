"""`irparse show`, `find`, `blame --history` and `unlowered`."""

import sys
from argparse import Namespace
from itertools import groupby

from irparse.analysis import unlowered as lowering
from irparse.cli import terminal
from irparse.cli.inputs import (
    chosen_timelines,
    named_snapshot,
    one_snapshot,
    open_run,
    short_place,
    spelling_hint,
    warn_of_damage,
)
from irparse.cli.terminal import say, styled
from irparse.errors import Error, did_you_mean
from irparse.run import history
from irparse.run.endings import dialects_named, end_holding
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot
from irparse.text import plural, printable, shorten
from irparse.views.op import Op

_FIND_COLUMNS = ("timeline", "pass_name", "name", "function", "type", "path", "line", "source", "text")
_UNLOWERED_COLUMNS = ("name", "function", "lowered_by", "path", "line", "text")
_HISTORIES = 20


def show(options: Namespace) -> int:
    module = one_snapshot(open_run(options.path, options), options).module
    text = module.text
    if options.function:
        if options.function not in module.functions:
            raise Error(f"no function is named {options.function!r}.{did_you_mean(options.function, module.functions)}")
        text = module.functions[options.function].text
    write_ir(text)
    warn_of_damage([module])
    return 0


def write_ir(text: str) -> None:
    """A file gets the text as it is; a terminal gets no control characters."""
    text = text.rstrip("\n")
    sys.stdout.write(("\n".join(map(printable, text.split("\n"))) if sys.stdout.isatty() else text) + "\n")


def _searched(run: Run, options: Namespace, dialects: set[str]) -> list[Snapshot]:
    """The named snapshot, or else the end of each module, as far as it holds these dialects."""
    if snapshot := named_snapshot(run, options):
        return [snapshot]
    timelines = chosen_timelines(run, options)
    ends = [end for timeline in timelines if (end := end_holding(timeline, dialects))]
    ends = ends or [
        end for timeline in chosen_timelines(run, options, nested=True) if (end := end_holding(timeline, dialects))
    ]
    return ends or [timeline.snapshots[-1] for timeline in timelines]


def find(options: Namespace) -> int:
    dialects = dialects_named(options.selector)
    run = open_run(options.path, options)
    snapshots = _searched(run, options, dialects)
    found = [(snapshot, snapshot.whole_module.find(options.selector)) for snapshot in snapshots]
    if options.format != "table":
        rows = [
            (s.timeline.name, s.label, op.name, op.function_name, op.type.text, op.location.file, op.location.line,
             op.source and str(op.source), op.statement)
            for s, ops in found
            for op in ops
        ]  # fmt: skip
        terminal.emit(options.format, _FIND_COLUMNS, rows)
    for snapshot, ops in found if options.format == "table" else ():
        for file, own in groupby(ops, lambda op: op.location.file):
            table = [
                (str(op.location.line), op.name, op.function_name, shorten(op.type.text, 40), _source(op)) for op in own
            ]
            say(
                styled(snapshot.timeline.name, "bold"),
                f", {snapshot.title}: {plural(len(table), 'match')} in {file}",
            )
            terminal.show_table(("line", "operation", "function", "type", "source"), table, right=("line",))
    if not any(ops for _, ops in found):
        where = snapshots[0].title if len(snapshots) == 1 else "at the end of any module"
        elsewhere = " `irparse blame` looks at every pass." * (len(run.snapshots) > 1)
        terminal.warn(f"no match {where}.{spelling_hint(options.selector, snapshots) or elsewhere}")
    warn_of_damage(snapshot.whole_module for snapshot in snapshots)
    return 0


def _source(op: Op) -> str:
    source = op.source
    return (
        ""
        if source is None
        else f"{source.file.rpartition('/')[2]}:{source.line}"
        if source.file
        else source.name or ""
    )


def histories(options: Namespace) -> int:
    """`blame --history`."""
    dialects = dialects_named(options.selector)
    run = open_run(options.path, options)
    return _histories(run, _searched(run, options, dialects), options)


def _histories(run: Run, snapshots: list[Snapshot], options: Namespace) -> int:
    tracer = history.Tracer()
    ops = [(snapshot, op) for snapshot in snapshots for op in snapshot.whole_module.find(options.selector)]
    limit = _HISTORIES if options.format == "table" and not options.all else len(ops)
    stories = [(op, [step for step in tracer.steps(snapshot, op) if step.event][::-1]) for snapshot, op in ops[:limit]]
    if options.format != "table":
        terminal.emit(
            options.format,
            ("match", *history.COLUMNS),
            [(n, *step.row()) for n, (_, steps) in enumerate(stories) for step in steps],
        )
    for op, steps in stories if options.format == "table" else ():
        say(styled(op.name, "bold"), f" at {short_place(run, op.location)}")
        table = [(str(s.snapshot.index), s.credit, s.op.name, str(s.op.location.line), s.event) for s in steps]
        terminal.show_table(("#", "pass", "operation", "line", "what happened"), table, right=("#", "line"))
        if source := next((s for step in steps if (s := step.op.source) and s.file), op.source):
            say("from ", styled(source, "bold"))
        say()
    if len(ops) > limit or not ops:
        terminal.warn(
            f"{len(ops) - limit:,} more matches (--all)"
            if ops
            else f"no match.{spelling_hint(options.selector, snapshots)}"
        )
    warn_of_damage(snapshot.whole_module for snapshot in snapshots)
    return 0


def unlowered(options: Namespace) -> int:
    snapshots = [s for s in _searched(open_run(options.path, options), options, {"relax"}) if s.level == "Relax"]
    if not snapshots:
        raise Error(f"{options.path}: there is no Relax to look at")
    found = [entry for snapshot in snapshots for entry in lowering.unlowered(snapshot.module)]
    if options.format != "table":
        rows = [(op.name, op.function_name, by, op.location.file, op.location.line, op.statement) for op, by in found]
        terminal.emit(options.format, _UNLOWERED_COLUMNS, rows)
    elif not found:
        where = snapshots[-1].title if snapshots[-1].pass_name else "here"
        say(f"code generation will accept every operator {where}")
    for file, own in groupby(found if options.format == "table" else (), lambda entry: entry.op.location.file):
        table = [(str(op.location.line), op.name, op.function_name, by) for op, by in own]
        say(styled(f"{file}: code generation will reject {plural(len(table), 'operator')}", "bold"))
        terminal.show_table(("line", "operator", "function", "lowered by"), table, right=("line",))
    warn_of_damage(snapshot.module for snapshot in snapshots)
    return 0
