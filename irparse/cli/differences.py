"""`irparse diff` and `irparse compare`."""

import re
import sys
import textwrap
from argparse import Namespace
from typing import Any

from irparse.analysis.diff import Diff, diff_modules
from irparse.analysis.diff.result import COLUMNS
from irparse.cli import terminal
from irparse.cli.inputs import named_snapshot, one_snapshot, open_run, warn_of_damage
from irparse.cli.passes import MARKS, change_counts
from irparse.cli.terminal import say, styled
from irparse.errors import Error
from irparse.output.tables import markdown_text, to_json
from irparse.run import compare as comparing
from irparse.run.snapshot import INPUT, Snapshot
from irparse.text import plural, shorten
from irparse.views.op import Op

_LISTED = 60
# Relax prints a long type before each operator, which would push the operator off the line.
_TYPE_ANNOTATION = re.compile(r"^(\w++): R\.(?:(?! = ).)*+ = ")
_STYLES = dict(zip(("added", "removed", "changed", "moved"), MARKS, strict=True))
_COMPARE_COLUMNS = ("module", "pass_name", "reason", "differences_at_end")


def diff(options: Namespace) -> int:
    run = open_run(options.path, options)
    if options.new is not None:
        old, new = one_snapshot(run, options), one_snapshot(open_run(options.new, options), options)
        result, title = diff_modules(old.whole_module, new.whole_module), f"{old.path} → {new.path}"
    elif snapshot := named_snapshot(run, options):
        result, title = pass_diff(snapshot, previous=options.previous), f"{snapshot.label} in {snapshot.timeline.name}"
    else:
        raise Error("name a pass with --pass, or give two dumps to compare")
    if options.format == "json":
        sys.stdout.write(to_json(result.to_dict()))
    elif options.format == "table":
        _show_summary(title, result)
        _show_details(result, options.all)
    else:
        if options.format == "markdown":
            sys.stdout.write("".join(f"- {markdown_text(line)}\n" for line in _sentences(result)) + "\n")
        terminal.emit(options.format, COLUMNS, result.rows())
    warn_of_damage((result.old, result.new))
    # Two damaged texts that look alike are not known to be equal.
    return 0 if options.new is None else 1 if result else 0 if result.complete else 2


def pass_diff(snapshot: Snapshot, *, previous: bool = False) -> Diff:
    at = snapshot.timeline.snapshots.index(snapshot)
    earlier = snapshot.timeline.snapshots[at - 1] if at else None
    result = snapshot.diff_from(earlier) if previous else snapshot.diff()
    if result is None:
        hint = f"; --previous compares with the IR {earlier.title}" if earlier and not previous else ""
        raise Error(f"the dump does not hold the input of {snapshot.label}{hint}")
    return result


def _sentences(result: Diff) -> list[str]:
    return (result.summary() or ["no structural change"]) + ["incomplete: some of the text was not read"] * (
        not result.complete
    )


def _show_summary(title: str, result: Diff) -> None:
    counts = change_counts(tuple(result.sizes.values()))
    say(styled(title, "bold"), "  ", counts)
    for sentence in _sentences(result):
        for line in textwrap.wrap(
            sentence, terminal.width(), initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
        ):
            say(line)


def _show_details(result: Diff, everything: bool) -> None:
    """By function, with both line numbers. A function that came or went as a whole takes one line."""
    whole = result.whole_functions
    replacements = dict(result.replaced)
    by_function: dict[str, list[tuple[str, Op | None, Op | None, str]]] = {}
    listed = set()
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
    runs = open_run(options.run_a, options), open_run(options.run_b, options)
    comparison = comparing.compare(*runs)
    outer = [module for module in comparison.modules if not module.a.nested]
    modules = [(module, module.final_diff()) for module in terminal.progress(outer, len(outer), "Comparing")]
    first = comparison.first_divergence
    if first and not any(module.first_divergence for module in outer):
        modules += ((m, m.final_diff()) for m in comparison.modules if m.first_divergence is first)
    if options.format == "table":
        _show_comparison(comparison, modules)
    elif options.format == "json":
        sys.stdout.write(
            to_json(
                {
                    "first_divergence": _divergence(first),
                    "modules": [
                        {
                            "module": m.a.name,
                            "first_divergence": _divergence(m.first_divergence),
                            "final_diff": d.to_dict(),
                        }
                        for m, d in modules
                    ],
                    "only_in_a": [timeline.name for timeline in comparison.only_in_a],
                    "only_in_b": [timeline.name for timeline in comparison.only_in_b],
                }
            )
        )
    else:
        rows: list[tuple[Any, ...]] = [
            (m.a.name, f.pass_name or INPUT if f else None, f.reason if f else "no difference", len(d))
            for m, d in modules
            for f in [m.first_divergence]
        ]
        rows += ((t.name, None, f"only in the {side} run", None) for side, t in _unpaired(comparison))
        terminal.emit(options.format, _COMPARE_COLUMNS, rows)
    if options.report:
        from irparse.report.page import report

        report(comparison, options.report)
    warn_of_damage(module for _, result in modules for module in (result.old, result.new))
    unread = any(skipped.failed for run in runs for skipped in run.skipped)
    return 1 if comparison else 2 if unread or not all(result.complete for _, result in modules) else 0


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


def _show_comparison(comparison: comparing.Comparison, modules: list[tuple[comparing.ModuleComparison, Diff]]) -> None:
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
        say(f"no difference in {plural(same, 'other module' if comparison else 'module')}")
