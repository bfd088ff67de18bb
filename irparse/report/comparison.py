"""The data of the view that compares two runs."""

import os
from collections.abc import Mapping
from pathlib import Path

from irparse.analysis.compare import Comparison, Figure, ModuleComparison
from irparse.dumps.entry import Skipped
from irparse.report import schema
from irparse.report.answers import Answers, finding_data
from irparse.report.content import Content
from irparse.report.differences import difference_of, time_rows
from irparse.run.snapshot import Timeline


def _shown(comparison: Comparison) -> list[ModuleComparison]:
    """List the modules to show, the differing ones first. A nested one is shown only if the runs first differ in it."""
    first = comparison.first_divergence
    modules = [m for m in comparison.modules if not m.a.nested or (first and m.first_divergence is first)]
    return sorted(modules, key=lambda module: module.first_divergence is None)


def timelines_of(comparison: Comparison) -> list[list[Timeline]]:
    """Return what the report shows of each run."""
    modules = _shown(comparison)
    return [[*(m.a for m in modules), *comparison.only_in_a], [*(m.b for m in modules), *comparison.only_in_b]]


def run_names(comparison: Comparison) -> list[str]:
    """Return the dumps' own names, without the folders above them."""
    first, second = (os.path.basename(os.path.abspath(path)) for path in comparison.paths)
    return [first, second] if first != second else [f"{first} (first)", f"{second} (second)"]


def skipped_in(comparison: Comparison, run: int) -> list[Skipped]:
    """Return the files of one of the runs that could not be read."""
    folder = Path(comparison.paths[run])
    return [each for each in comparison.skipped if Path(each.path).is_relative_to(folder)]


def add_differences(data: schema.ComparisonData, comparison: Comparison, answers: Answers, content: Content) -> None:
    """Add the measured time of each module that both runs have, and what accounts for its difference."""
    for pairing, module in zip(data["pairings"], _shown(comparison), strict=True):
        old, new = answers.advice.get(module.a), answers.advice.get(module.b)
        if old and new:
            pairing["figures"][:0] = time_rows([old], [new])
            pairing["difference"] = content.store.add(difference_of(old, new))
    runs = [[answers.advice[each] for each in run if each in answers.advice] for run in timelines_of(comparison)]
    data["figures"][:0] = time_rows(*runs)


def comparison_data(comparison: Comparison, content: Content) -> schema.ComparisonData:
    """Write the comparison. Runs that look alike are called the same only if all of both was read."""
    return schema.ComparisonData(
        runs=run_names(comparison),
        verdict="different" if comparison else "same" if comparison.complete else "unknown",
        pairings=[_pairing(module, content) for module in _shown(comparison)],
        unpaired=[content.numbers[timeline] for timeline in (*comparison.only_in_a, *comparison.only_in_b)],
        figures=_rows(comparison.figures()),
        # The first one or two caveats sum up what was not read, which the page lists in full.
        caveats=comparison.caveats()[min(len(comparison.unread), 2) :],
        unread=list(comparison.unread),
    )


def _pairing(module: ModuleComparison, content: Content) -> schema.Pairing:
    divergence = None
    if found := module.first_divergence:
        divergence = schema.Divergence(
            where=found.pass_name or "the input",
            reason=found.reason,
            steps=[content.step_at(found.a), content.step_at(found.b)],
            change=content.change(found.diff()),
        )
    return schema.Pairing(
        name=module.a.name,
        timelines=[content.numbers[module.a], content.numbers[module.b]],
        divergence=divergence,
        end=content.change(module.final_diff()),
        figures=_rows(module.figures()),
        newFindings=[finding_data(finding, content.store) for finding in module.new_findings] if divergence else [],
        difference=None,
    )


def _rows(figures: Mapping[str, Figure]) -> list[schema.FigureRow]:
    return [(metric, figure.a, figure.b) for metric, figure in figures.items() if any(figure)]
