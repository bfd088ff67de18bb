"""`irparse diff`."""

import re
import sys
import textwrap
from argparse import Namespace

from irparse.analysis import compare as comparing
from irparse.analysis.diff import Diff, diff_modules
from irparse.analysis.diff.messages import is_reworded
from irparse.analysis.diff.result import COLUMNS
from irparse.analysis.omitted import omitted_values
from irparse.analysis.pass_diffs import diff_between, pass_diff
from irparse.cli import terminal
from irparse.cli.inputs import named_snapshot, one_snapshot, open_runs, warn_of_damage
from irparse.cli.loop_nests import show_nests
from irparse.cli.passes import MARKS, change_counts
from irparse.cli.terminal import say, styled
from irparse.errors import Error
from irparse.output.tables import markdown_text, to_json
from irparse.run.snapshot import Snapshot
from irparse.text import plural, shorten
from irparse.views.op import Op

_LISTED = 60
# A long type between a name and its operator would push the operator off the line.
_TYPE_ANNOTATION = re.compile(r"^(\w++): \w++\.\w++\((?>(?! = ).)*+ = ")
_STYLES = dict(zip(("added", "removed", "changed", "moved"), MARKS, strict=True))


def diff(options: Namespace) -> int:
    """Show what one pass did, or how two dumps differ."""
    runs = open_runs([options.path] if options.new is None else [options.path, options.new], options)
    run = runs[0]
    if options.new is not None:
        old, new = (one_snapshot(each, options) for each in runs)
        if old.format != new.format and not named_snapshot(run, options):
            old, new = comparing.ModuleComparison(old.timeline, new.timeline).ends
        result, title = diff_modules(old.whole_module, new.whole_module), f"{old.path} → {new.path}"
    elif snapshot := named_snapshot(run, options):
        result = diff_of_pass(snapshot, previous=options.previous)
        title = f"{snapshot.label} in {snapshot.timeline.name}"
    else:
        raise Error("name a pass with --pass, or give two dumps to compare")
    if options.format == "json":
        sys.stdout.write(to_json(result.to_dict() | {"caveats": _caveats(result)}))
    elif options.format == "table":
        show_summary(title, result)
        show_nests([nest for nest in result.changed_schedules if nest.loops_differ], options.all)
        _show_details(result, options.all)
    else:
        if options.format == "markdown":
            sys.stdout.write("".join(f"- {markdown_text(line)}\n" for line in _sentences(result)) + "\n")
        terminal.emit(options.format, COLUMNS, result.rows())
    warn_of_damage((result.old, result.new))
    # Two damaged texts that look alike are not known to be equal.
    complete = result.complete and not any(skipped.failed for each in runs for skipped in each.skipped)
    return 0 if options.new is None else 1 if result else 0 if complete else 2


def diff_of_pass(snapshot: Snapshot, *, previous: bool = False) -> Diff:
    """What its pass did, or with `previous` how it differs from the snapshot before it."""
    at = snapshot.timeline.snapshots.index(snapshot)
    earlier = snapshot.timeline.snapshots[at - 1] if at else None
    result = diff_between(earlier, snapshot) if previous else pass_diff(snapshot)
    if result is None:
        hint = f"; --previous compares with the IR {earlier.title}" if earlier and not previous else ""
        raise Error(f"the dump does not hold the input of {snapshot.label}{hint}")
    return result


def _sentences(result: Diff) -> list[str]:
    return (result.summary() or ["no structural change"]) + _caveats(result)


def _caveats(result: Diff) -> list[str]:
    caveats = [] if result.complete else ["incomplete: some of the text was not read"]
    if not result and (omitted := omitted_values((result.old, result.new))):
        caveats.append(omitted)
    return caveats


def show_summary(title: str, result: Diff) -> None:
    """Print the counts of a diff, and what it did in sentences."""
    counts = change_counts(tuple(result.sizes.values()))
    say(styled(title, "bold"), "  ", counts)
    for sentence in _sentences(result):
        for line in textwrap.wrap(
            sentence, terminal.width(), initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
        ):
            say(line)


def _show_details(result: Diff, everything: bool) -> None:
    """List the operations by function. One line stands for a whole function, and reworded messages are left out."""
    whole = result.whole_functions
    replacements = dict(result.replaced)
    by_function: dict[str, list[tuple[str, Op | None, Op | None, str]]] = {}
    reworded = set() if everything else {change.new for change in result.changed if is_reworded(change)}
    listed = set(reworded)
    for kind, old, new, detail in result.entries():
        op = new or old
        assert op is not None
        if op in listed or not (everything or op in whole or kind == "moved" or op.function not in whole):
            continue
        entries = by_function.setdefault("" if op in whole or not op.function else op.function.symbol or "", [])
        entries.append(
            (kind, old, new, f"{plural(sum(1 for _ in op.walk()) - 1, 'operation')}" if op in whole else detail)
        )
        if kind == "removed" and op in replacements and result.origin(replacements[op]) is None:
            entries[-1] = (kind, old, new, "")
            entries.append(("added", None, replacements[op], ""))
            listed.add(replacements[op])
    if result:
        say()
        say(styled(f"old: {result.old.origin.locate(1)[0]}", "dim"))
        say(styled(f"new: {result.new.origin.locate(1)[0]}", "dim"))
    room = sys.maxsize if everything else _LISTED
    for function, entries in sorted(by_function.items(), key=lambda item: not item[0]):
        if room > 0:
            say(styled(f"{'old':>7} {'new':>7}  {function or 'module'}", "bold"))
        for entry in entries[: max(room, 0)]:
            _show_entry(*entry)
        room -= len(entries)
    if room < 0:
        say(styled(f"… and {-room:,} more (--all)", "dim"))
    if reworded:
        say(styled(f"… and {plural(len(reworded), 'assertion')} with another message (--all)", "dim"))


def _show_entry(kind: str, old: Op | None, new: Op | None, detail: str) -> None:
    op = new or old
    assert op is not None
    mark, colour = _STYLES[kind]
    lines = "".join(f"{side.location.line if side else '':>7} " for side in (old, new))
    room = terminal.width() - len(lines) - 3
    text = f"{op.name} {op.symbol}" if op.symbol else _TYPE_ANNOTATION.sub(r"\1 = ", op.statement)
    say(styled(lines, "dim"), " ", styled(f"{mark} {shorten(text, room)}", colour))
    if detail:
        say(" " * (len(lines) + 3), styled(shorten(detail, room), "dim"))
