"""`irparse follow`."""

from argparse import Namespace
from itertools import groupby

from irparse.cli import terminal
from irparse.cli.inputs import chosen_timelines, named_snapshot, open_run, short_place, spelling_hint, warn_of_damage
from irparse.cli.queries import INFERRED, explain_inferred, short_source
from irparse.cli.terminal import say, styled
from irparse.run import follow as following
from irparse.run.follow import Ending
from irparse.run.run import Run
from irparse.text import plural

_ROWS = 20
_FATES = {
    following.KEPT: "in no kernel",
    following.FOLDED: "made a constant by {}",
    following.REMOVED: "removed by {}",
    following.LOST: "not found after {}",
}


def follow(options: Namespace) -> int:
    """From the named snapshot, or else from the first of each module that has a match."""
    run = open_run(options.path, options)
    timelines = chosen_timelines(run, options)
    named = named_snapshot(run, options)
    starts = [named] if named else following.first_with_matches(timelines, options.selector)
    endings = following.follow(starts, options.selector)
    if options.format != "table":
        terminal.emit(options.format, following.COLUMNS, [ending.row() for ending in endings])
    else:
        shown = endings if options.all else endings[:_ROWS]
        for _, own in groupby(shown, lambda ending: ending.start.module):
            _show(run, list(own))
        explain_inferred(any(ending.inferred for ending in shown), "a step on the way was a choice among equals")
        if len(endings) > len(shown):
            terminal.warn(f"{plural(len(endings) - len(shown), 'more row')} (--all)")
    if not endings:
        searched = starts or [snapshot for timeline in timelines for snapshot in timeline]
        terminal.warn(f"no match {named.title if named else 'in any pass'}.{spelling_hint(options.selector, searched)}")
    warn_of_damage(dict.fromkeys(op.module for ending in endings for op in (ending.start, ending.end) if op))
    return 0


def _show(run: Run, endings: list[Ending]) -> None:
    matches = plural(len({ending.match for ending in endings}), "match")
    say(styled(matches, "bold"), f" in {short_place(run, endings[0].start.location).rpartition(':')[0]}")
    rows = []
    for _, own in groupby(endings, lambda ending: ending.match):
        for at, ending in enumerate(own):
            start, end = ending.start, ending.end
            head = ("",) * 3 if at else (str(start.location.line), start.name, short_source(start))
            fate = ending.kernel or _FATES[ending.fate].format(ending.snapshot.credited_pass_or_input)
            place = f"#{ending.snapshot.index}" + (f" {end.function_name or ''}:{end.location.line}" if end else "")
            rows.append((*head, fate + INFERRED * ending.inferred, place))
    terminal.show_table(("line", "operation", "source", "ends in", "snapshot, function:line"), rows, right=("line",))
