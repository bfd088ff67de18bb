"""`irparse diff` and `irparse compare`."""

import html
import re
import sys
import textwrap
from argparse import Namespace
from typing import Any

from irparse.analysis.diff import Diff, diff_modules
from irparse.analysis.diff.messages import is_reworded
from irparse.analysis.diff.result import COLUMNS
from irparse.analysis.omitted import omitted_values
from irparse.cli import terminal
from irparse.cli.inputs import named_snapshot, one_snapshot, open_run, warn_of_damage
from irparse.cli.passes import MARKS, change_counts
from irparse.cli.terminal import say, styled
from irparse.errors import Error
from irparse.output.files import write_atomically
from irparse.output.tables import markdown_text, to_json
from irparse.run import compare as comparing
from irparse.run.snapshot import INPUT, Snapshot
from irparse.text import plural, printable, shorten
from irparse.views.op import Op

FinalDiffs = list[tuple[comparing.ModuleComparison, Diff]]

_LISTED = 60
# A long type between a name and its operator would push the operator off the line.
_TYPE_ANNOTATION = re.compile(r"^(\w++): \w++\.\w++\((?:(?! = ).)*+ = ")
_STYLES = dict(zip(("added", "removed", "changed", "moved"), MARKS, strict=True))
_COMPARE_COLUMNS = ("module", "pass_name", "reason", "differences_at_end")
_FIGURE_COLUMNS = ("at the end", "first", "second", "change")
_FAILURE_PAGE = '<!doctype html>\n<meta charset="utf-8">\n<title>irparse</title>\n<p>The runs were not compared: {}\n'


def diff(options: Namespace) -> int:
    """Show what one pass did, or how two dumps differ."""
    run = open_run(options.path, options)
    runs = [run] if options.new is None else [run, open_run(options.new, options)]
    if options.new is not None:
        old, new = (one_snapshot(each, options) for each in runs)
        if old.format != new.format and not named_snapshot(run, options):
            old, new = comparing.ModuleComparison(old.timeline, new.timeline).ends
        result, title = diff_modules(old.whole_module, new.whole_module), f"{old.path} → {new.path}"
    elif snapshot := named_snapshot(run, options):
        result, title = pass_diff(snapshot, previous=options.previous), f"{snapshot.label} in {snapshot.timeline.name}"
    else:
        raise Error("name a pass with --pass, or give two dumps to compare")
    if options.format == "json":
        sys.stdout.write(to_json(result.to_dict() | {"caveats": _caveats(result)}))
    elif options.format == "table":
        _show_summary(title, result)
        _show_details(result, options.all)
    else:
        if options.format == "markdown":
            sys.stdout.write("".join(f"- {markdown_text(line)}\n" for line in _sentences(result)) + "\n")
        terminal.emit(options.format, COLUMNS, result.rows())
    warn_of_damage((result.old, result.new))
    # Two damaged texts that look alike are not known to be equal.
    complete = result.complete and not any(skipped.failed for each in runs for skipped in each.skipped)
    return 0 if options.new is None else 1 if result else 0 if complete else 2


def pass_diff(snapshot: Snapshot, *, previous: bool = False) -> Diff:
    """What its pass did, or with `previous` how it differs from the snapshot before it."""
    at = snapshot.timeline.snapshots.index(snapshot)
    earlier = snapshot.timeline.snapshots[at - 1] if at else None
    result = snapshot.diff_from(earlier) if previous else snapshot.diff()
    if result is None:
        hint = f"; --previous compares with the IR {earlier.title}" if earlier and not previous else ""
        raise Error(f"the dump does not hold the input of {snapshot.label}{hint}")
    return result


def _sentences(result: Diff) -> list[str]:
    return (result.summary() or ["no structural change"]) + _caveats(result)


def _caveats(result: Diff) -> list[str]:
    omitted = None if result else omitted_values((result.old, result.new))
    return ["incomplete: some of the text was not read"] * (not result.complete) + ([omitted] if omitted else [])


def _show_summary(title: str, result: Diff) -> None:
    counts = change_counts(tuple(result.sizes.values()))
    say(styled(title, "bold"), "  ", counts)
    for sentence in _sentences(result):
        for line in textwrap.wrap(
            sentence, terminal.width(), initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
        ):
            say(line)


def _show_details(result: Diff, everything: bool) -> None:
    """By function, with both line numbers. A function that came or went takes one line, and a new message none."""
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


def compare(options: Namespace) -> int:
    """The report comes first, so that it is there whatever happens to standard output."""
    if options.profile and not options.report:
        raise Error("--profile is for --report; `irparse cost A B --profile` compares times in the terminal")
    try:
        runs = open_run(options.run_a, options), open_run(options.run_b, options)
        with terminal.showing_progress("Reading passes", "snapshots"):
            comparison = comparing.compare(*runs)
        outer = [module for module in comparison.modules if not module.a.nested]
        modules = [(module, module.final_diff()) for module in terminal.progress(outer, len(outer), "Comparing")]
        first = comparison.first_divergence
        if options.report:
            from irparse.report.page import report

            report(comparison, options.report, profile=options.profile)
    except Error as error:
        if options.report:
            write_atomically(options.report, _FAILURE_PAGE.format(html.escape(printable(str(error)))))
        raise
    if first and not any(module.first_divergence for module in outer):
        modules += ((m, m.final_diff()) for m in comparison.modules if m.first_divergence is first)
    if options.format == "table":
        _show_comparison(comparison, modules)
    elif options.format == "json":
        sys.stdout.write(to_json(_comparison_as_dict(comparison, modules)))
    else:
        _emit_comparison(comparison, modules, options.format)
    warn_of_damage(module for _, result in modules for module in (result.old, result.new))
    return 1 if comparison else 0 if comparison.complete else 2


def _comparison_as_dict(comparison: comparing.Comparison, modules: FinalDiffs) -> dict[str, Any]:
    def as_dict(figures: dict[str, comparing.Figure]) -> dict[str, Any]:
        return {metric: figure._asdict() for metric, figure in figures.items()}

    return {
        "first_divergence": _divergence(comparison.first_divergence),
        "modules": [
            {
                "module": module.a.name,
                "first_divergence": _divergence(module.first_divergence),
                "final_diff": final.to_dict(),
                "figures": as_dict(module.figures()),
            }
            for module, final in modules
        ],
        "only_in_a": [timeline.name for timeline in comparison.only_in_a],
        "only_in_b": [timeline.name for timeline in comparison.only_in_b],
        "figures": as_dict(comparison.figures()),
        "complete": comparison.complete,
        "caveats": comparison.caveats(),
    }


def _no_difference(comparison: comparing.Comparison) -> str:
    return "no difference" if comparison.complete else "not known whether there is a difference"


def _emit_comparison(comparison: comparing.Comparison, modules: FinalDiffs, format: str) -> None:
    rows: list[tuple[Any, ...]] = [
        (m.a.name, f.pass_name or INPUT if f else None, f.reason if f else _no_difference(comparison), len(final))
        for m, final in modules
        for f in [m.first_divergence]
    ]
    rows += ((t.name, None, f"only in the {side} run", None) for side, t in _unpaired(comparison))
    terminal.emit(format, _COMPARE_COLUMNS, rows)
    if format == "markdown":
        sys.stdout.write("".join(f"\n{markdown_text(caveat)}\n" for caveat in comparison.caveats()) + "\n")
        terminal.emit(format, _FIGURE_COLUMNS, _figure_rows(comparison))
    for caveat in comparison.caveats() if format == "csv" else ():
        terminal.warn(caveat)


def _figure_rows(comparison: comparing.Comparison) -> list[tuple[str, ...]]:
    """Those that are unknown or zero in both runs are left out."""

    def change(a: float | None, b: float | None) -> str:
        return "" if a is None or b is None or a == b else f"{b - a:+,}" + (f" ({(b - a) / a:+.1%})" if a else "")

    return [
        (metric, *("?" if value is None else f"{value:,}" for value in figure), change(*figure))
        for metric, figure in comparison.figures().items()
        if any(figure)
    ]


def _unpaired(comparison: comparing.Comparison) -> list[tuple[str, Any]]:
    return [*(("first", t) for t in comparison.only_in_a), *(("second", t) for t in comparison.only_in_b)]


def _divergence(found: comparing.Divergence | None) -> dict[str, Any] | None:
    if found is None:
        return None
    places = {
        side: {"path": s.path, "line": s.line, "snapshot": s.index} for side, s in (("a", found.a), ("b", found.b))
    }
    return {
        "pass_name": found.pass_name,
        "module": found.module,
        "reason": found.reason,
        **places,
        "summary": found.diff().summary(),
    }


def _show_comparison(comparison: comparing.Comparison, modules: FinalDiffs) -> None:
    for module, final in modules:
        if found := module.first_divergence:
            where = styled(found.pass_name or "the input", "bold red")
            say(styled(module.a.name, "bold"), ": the runs first differ at ", where, f": {found.reason}", wrap=True)
            for side, snapshot in (("first", found.a), ("second", found.b)):
                say(styled(f"  {side}: {snapshot.path}:{snapshot.line}", "dim"))
            _show_summary("There, from the first run to the second", found.diff())
            _show_summary("At the end", final)
            say()
    for side, timeline in _unpaired(comparison):
        say(styled(timeline.name, "bold"), f": only in the {side} run")
    if same := sum(module.first_divergence is None for module, _ in modules):
        say(f"{_no_difference(comparison)} in {plural(same, 'other module' if comparison else 'module')}")
    for caveat in comparison.caveats():
        say(styled(caveat, "yellow"), wrap=True)
    figures = _figure_rows(comparison)
    if figures and (comparison or any(row[-1] for row in figures)):
        terminal.show_table(_FIGURE_COLUMNS, figures, right=_FIGURE_COLUMNS[1:])
