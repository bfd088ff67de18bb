"""Checks one run or a fleet of them, and reads and writes their baseline."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePath

from irparse import progress
from irparse.analysis.fleet import PathLike, map_safely, run_names
from irparse.errors import Error, WrongType
from irparse.fronts.loading import load_under, run_of
from irparse.gate.baseline import Baseline, baseline_to_replace, read_baseline, write_baseline
from irparse.gate.evaluator import DUMP_RULE, Evaluation, evaluate
from irparse.gate.results import CheckResult, RuleResult
from irparse.gate.rules import RuleSet, RulesLike, load_rules
from irparse.run.dimensions import check_size_names
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot
from irparse.views.module import Module

Subject = Run | Module | Snapshot | PathLike
DUMPS_RULE = "the baseline's dumps"


def check(
    run: Subject | Sequence[Subject],
    rules: RulesLike,
    baseline: PathLike | None = None,
    *,
    update_baseline: bool = False,
    executor: Executor | None = None,
) -> CheckResult:
    """Hold a run, a module or a dump's path against rules, given as a TOML file or as dictionaries.

    Raises `Error` if a rule cannot be checked. For a list of paths, such errors are among the results
    instead, so that one bad run does not lose the others.
    """
    if not isinstance(baseline, str | os.PathLike | None):
        raise WrongType(f"the baseline must be the path of a file, not {type(baseline).__name__}")
    several = isinstance(run, Iterable) and not isinstance(run, str | bytes)
    runs = [_run_or_path(each) for each in (run if several and isinstance(run, Iterable) else [run])]
    result = check_runs(runs, load_rules(rules), baseline, update=update_baseline, executor=executor)
    if not several and result.exit_status == 2:
        raise Error("\n".join(f"{title}: {r.message}" for title, r in result.notable() if r.status == "error"))
    return result


def _run_or_path(subject: object) -> Run | str:
    if isinstance(subject, Module | Snapshot):
        return run_of(subject if isinstance(subject, Module) else subject.whole_module)
    if isinstance(subject, Run | str | os.PathLike):
        return subject if isinstance(subject, Run) else os.fspath(subject)
    raise WrongType(
        f"a Run, a Module, a Snapshot or a path is needed, not {type(subject).__name__}; irparse.parse makes a Module"
    )


def check_runs(
    runs: Sequence[Run | str],
    rules: RuleSet,
    baseline_path: PathLike | None,
    *,
    update: bool,
    executor: Executor | None = None,
    format: str | None = None,
    cache: bool = False,
) -> CheckResult:
    """Raises `Error` only where no rule can be checked on any run."""
    if not runs:
        raise Error("there are no dumps to check")
    baseline_path = baseline_path or rules.baseline
    needing = next((rule for rule in rules.rules if rule.needs_baseline), None)
    if baseline_path is None and (needing or update):
        who = f"the rule {needing.name!r}" if needing else "--update-baseline"
        raise Error(f"{who} needs a baseline: name its file with --baseline, or with `baseline` in the rules")
    read = baseline_to_replace if update else read_baseline
    baseline = read(baseline_path) if baseline_path else Baseline.empty()
    paths = [run.path if isinstance(run, Run) else run for run in runs]
    names = _dump_names(paths, [] if update else baseline.dumps)
    message = "the baseline has this dump, but it was not given"
    lacking = [name for name in baseline.dumps if name not in names] if any(names) and not update else []
    result = CheckResult([RuleResult(DUMPS_RULE, name, "error", message) for name in lacking])
    recorded = Baseline.empty()
    recorded.dumps = sorted(filter(None, names))
    jobs = [(run, name and f"{name}:") for run, name in zip(runs, names, strict=True)]
    rules = replace(rules, settings=replace(rules.settings, of_several_dumps=len(runs) > 1))
    seen_sizes: list[list[str]] = []
    outcomes = map_safely(
        partial(_evaluate, rules, baseline, update, partial(load_under, rules.settings, format=format, cache=cache)),
        jobs,
        executor if runs[1:] else None,
    )
    for path, name, outcome in zip(paths, names, outcomes, strict=True):
        progress.advance("dumps")
        if isinstance(outcome, Error):
            result.results.append(RuleResult(DUMP_RULE, name or None, "error", str(outcome), run=path))
        else:
            evaluation, sizes = outcome
            result.results += evaluation.results
            recorded.add(evaluation.recorded)
            seen_sizes.append(sizes)
    try:
        # A dump that could not be read may be the one that has a size.
        if len(seen_sizes) == len(runs):
            check_size_names(rules.settings, chain.from_iterable(seen_sizes))
    except Error as error:
        result.results.append(RuleResult(DUMP_RULE, None, "error", str(error)))
    # A baseline with holes would be worse than the old one.
    if update and baseline_path and result.exit_status != 2:
        write_baseline(baseline_path, recorded)
    return result


def _dump_names(paths: list[str], known: list[str]) -> list[str]:
    """A dump keeps its name in the baseline, whichever others are given with it. A lone dump has none."""
    names = run_names(paths) if paths[1:] else [""]
    for at, path in enumerate(paths):
        whole = PurePath(os.path.abspath(path)).as_posix()
        names[at] = max((name for name in known if whole.endswith(f"/{name}")), key=len, default=names[at])
    if len(set(names)) < len(set(paths)):
        names = run_names(paths)
    # Modules that were read from strings, and a path that is given twice, have no names of their own.
    return [
        name if name not in names[:at] else f"{name}#{names[: at + 1].count(name)}" for at, name in enumerate(names)
    ]


def _evaluate(
    rules: RuleSet, baseline: Baseline, update: bool, loader: Callable[[str], Run], job: tuple[Run | str, str]
) -> tuple[Evaluation, list[str]]:
    run, prefix = job
    run = run if isinstance(run, Run) else loader(run)
    run = run.with_settings(rules.settings.overridden_by(run.settings))
    return evaluate(run, rules, baseline, prefix, update=update), run.seen_sizes
