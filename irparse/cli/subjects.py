"""The one or two snapshots that `cost` and `memory` are asked about."""

from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from irparse.cli import terminal
from irparse.cli.inputs import by_name, chosen_timelines, named_snapshot, open_runs, short_place, warn_of_sizes
from irparse.errors import Error
from irparse.run.endings import stable_name, why_unfinished
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot
from irparse.text import plural
from irparse.views.op import Op
from irparse.views.table import Table

ROWS = 15
_UNKNOWN_COLUMNS = ("figure", "name", "function", "path", "line", "text")


class Subjects:
    """Picks the snapshots that the options name, or else those that the analysis chooses."""

    def __init__(self, options: Namespace, choose: Callable[[Run, str | None], list[Snapshot]]) -> None:
        self._options, self._choose = options, choose
        if sum(bool(given) for given in (options.new, options.pass_name, options.since)) > 1:
            raise Error("give only one of a second dump, --pass and --since")
        if options.pass_name and (options.after or options.before or options.snapshot is not None):
            raise Error("--pass picks both snapshots; to pick them yourself, use --since with --after")
        self.runs = open_runs([path for path in (options.path, options.new) if path], options)

    def candidates(self, run: Run) -> list[Snapshot]:
        """Heaviest first."""
        if snapshot := named_snapshot(run, self._options):
            return [snapshot]
        return self._choose(run, self._options.module)

    def pair(self) -> tuple[Snapshot, Snapshot] | None:
        """None if only one snapshot is asked about."""
        options, run = self._options, self.runs[0]
        if options.pass_name:
            new = by_name(run, options.pass_name, "after", options.module)
            if new.links.input is None:
                raise Error(f"the dump does not hold the input of {new.label}; name an earlier pass with --since")
            return new.links.input, new
        if options.since:
            new = self.candidates(run)[0]
            return by_name(run, options.since, "after", new.timeline.name), new
        if not options.new:
            return None
        (old, *_), news = (self.candidates(each) for each in self.runs)
        return old, next((new for new in news if stable_name(new.timeline) == stable_name(old.timeline)), news[0])

    def note_the_choice(self, *snapshots: Snapshot) -> None:
        """Warn if there were other modules to pick, or if the compilation stopped short."""
        others = len(chosen_timelines(self.runs[0], self._options)) - 1
        if others and self._options.snapshot is None:
            terminal.warn(
                f"this is {snapshots[0].timeline.name}; pick from {plural(others, 'other module')} with --module"
            )
        warn_of_sizes(snapshot.whole_module for snapshot in snapshots)
        for why in dict.fromkeys(why_unfinished(snapshot.timeline) for snapshot in snapshots):
            if why:
                terminal.warn(f"warning: the compilation did not finish: {why}")

    def sides(self, old: Snapshot, new: Snapshot) -> str:
        """A title for the two that are compared."""
        if len(self.runs) > 1:
            return f"{self.runs[0].path} ({old.title}) → {self.runs[1].path} ({new.title})"
        return f"{old.title} → {new.title}"


def say_which(snapshot: Snapshot) -> None:
    """Print the module and the pass."""
    name = snapshot.timeline.name
    terminal.say(terminal.styled(name, "bold"), "" if snapshot.title == name else f", {snapshot.title}")


def emit(table: Table, options: Namespace) -> None:
    """Print the rows for programs: all of them, unless `--top` is given."""
    terminal.emit(options.format, table.columns, table.exact_rows()[: options.top])


def top(rows: Sequence[dict[str, Any]], options: Namespace) -> Sequence[dict[str, Any]]:
    """The rows that people are shown."""
    return rows[: options.top or ROWS]


def list_unknown(run: Run, asked: Mapping[Snapshot, Sequence[str]], options: Namespace) -> int:
    """`--unknown`: print the operations that make some metrics of some snapshots unknown."""
    causes: dict[Op, list[str]] = {}
    for module, metrics in [(snapshot.whole_module, metrics) for snapshot, metrics in asked.items()]:
        for metric in (metric for metric in metrics if module.stats().get(metric, 0) is None):
            ops = module.unknown_because(metric)
            if not ops:
                terminal.warn(f"{metric} cannot be told at the level {module.facts.level.name}; try an earlier pass")
            for op in ops:
                causes.setdefault(op, []).append(metric)
    if options.format != "table":
        rows = [
            (metric, op.name, op.function_name, op.location.file, op.location.line, op.statement)
            for op, own in causes.items()
            for metric in own
        ]
        terminal.emit(options.format, _UNKNOWN_COLUMNS, rows)
    elif causes:
        kinds: dict[tuple[str, ...], list[Op]] = {}
        for op, own in causes.items():
            kinds.setdefault((op.name, ", ".join(own)), []).append(op)
        table = [(name, len(ops), own, short_place(run, ops[0].location)) for (name, own), ops in kinds.items()]
        terminal.show_table(("operation", "count", "makes unknown", "first at"), table)
        terminal.say("An [[operation]] table in the rules file can describe an operation that is not known.")
    else:
        terminal.warn("no operation makes a figure unknown")
    return 0
