"""`irparse blame`."""

from argparse import Namespace
from itertools import groupby

from irparse.cli import queries, terminal
from irparse.cli.inputs import chosen_timelines, open_run, spelling_hint, warn_of_snapshots
from irparse.cli.passes import change_counts
from irparse.cli.terminal import say, styled
from irparse.run import blame as blaming
from irparse.views.selector import parse_selector


def blame(options: Namespace) -> int:
    """A row for each pass that changed what matches. Questions about one snapshot go to `queries.histories`."""
    if options.history or options.after or options.before is not None or options.snapshot is not None:
        return queries.histories(options)
    parse_selector(options.selector)
    run = open_run(options.path, options)
    timelines = chosen_timelines(run, options, nested=options.all)
    rows = blaming.blame(terminal.progress(timelines, len(timelines), "Reading passes"), options.selector)
    if options.format != "table":
        terminal.emit(options.format, blaming.COLUMNS, rows)
    for name, own in groupby(rows if options.format == "table" else (), lambda row: row.timeline):
        say(styled(name, "bold"))
        table = [
            (str(r.snapshot), r.pass_name, change_counts((r.added, r.removed, 0, 0)), r.total,
             "INCOMPLETE " * (not r.complete) + (f"undoes {r.undoes}" if r.undoes else ""))
            for r in own
        ]  # fmt: skip
        terminal.show_table(("#", "pass", "matches", "total", ""), table, right=("#",))
    if not rows:
        terminal.warn(f"no match in any pass.{spelling_hint(options.selector, [s for t in timelines for s in t])}")
    warn_of_snapshots(run, [s.index for timeline in timelines for s in timeline if not s.module.complete])
    return 0
