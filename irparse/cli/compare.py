"""`irparse compare`."""

import html
import sys
from argparse import Namespace
from typing import Any

from irparse.analysis import compare as comparing
from irparse.analysis.cost.units import duration
from irparse.analysis.diff import Diff
from irparse.cli import terminal
from irparse.cli.differences import show_summary
from irparse.cli.inputs import open_runs, warn_of_damage
from irparse.cli.terminal import say, styled
from irparse.errors import Error
from irparse.measures.table import TABLE
from irparse.output.dump_paths import relative_to_dumps
from irparse.output.files import write_atomically
from irparse.output.tables import markdown_text, to_json
from irparse.run.snapshot import INPUT
from irparse.text import plural, printable
from irparse.views.source_labels import source_label

FinalDiffs = list[tuple[comparing.ModuleComparison, Diff]]

_COMPARE_COLUMNS = ("module", "pass_name", "reason", "differences_at_end")
_FIGURE_COLUMNS = ("at the end", "first", "second", "change")
_FAILURE_PAGE = '<!doctype html>\n<meta charset="utf-8">\n<title>irparse</title>\n<p>The runs were not compared: {}\n'


def compare(options: Namespace) -> int:
    """The report comes first, so that it is there whatever happens to standard output."""
    if options.profile and not options.report:
        raise Error("--profile is for --report; `irparse cost A B --profile` compares times in the terminal")
    try:
        runs = open_runs([options.run_a, options.run_b], options)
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
            why = relative_to_dumps([options.run_a, options.run_b])(printable(str(error)))
            write_atomically(options.report, _FAILURE_PAGE.format(html.escape(why)))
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
        "new_findings": [finding.to_dict() for finding in comparison.new_findings],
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
        sys.stdout.write("".join(f"\n{markdown_text(line)}\n" for line in _finding_lines(comparison)))
    for caveat in comparison.caveats() if format == "csv" else ():
        terminal.warn(caveat)


def _figure_rows(comparison: comparing.Comparison) -> list[tuple[str, ...]]:
    """Spell the figures, but for those that are unknown or zero in both runs."""

    def spelt(metric: str, value: float | None) -> str:
        if value is None:
            return "?"
        return duration(value) if TABLE[metric].unit == "seconds" else f"{value:,}"

    def change(metric: str, a: float | None, b: float | None) -> str:
        if a is None or b is None or spelt(metric, a) == spelt(metric, b):
            return ""
        amount = f"{'+' if b > a else '-'}{spelt(metric, abs(b - a))}"
        return f"{amount} ({(b - a) / a:+.1%})" if a else amount

    return [
        (metric, spelt(metric, figure.a), spelt(metric, figure.b), change(metric, *figure))
        for metric, figure in comparison.figures().items()
        if any(figure)
    ]


def _finding_lines(comparison: comparing.Comparison) -> list[str]:
    lines = []
    for finding in comparison.new_findings:
        place = source_label(finding.source_file, finding.source_line) or finding.scope
        lines.append(f"new finding: {finding.kind}{f' at {place}' if place else ''}: {finding.summary}")
    return lines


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
            show_summary("There, from the first run to the second", found.diff())
            show_summary("As far as both runs got" if module.is_cut_short else "At the end", final)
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
    for line in _finding_lines(comparison):
        say(line, wrap=True)
