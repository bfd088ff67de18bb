"""Checks one run or a fleet of them, and reads and writes their baseline."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

from irparse.errors import Error
from irparse.gate.baseline import Baseline, read_baseline, write_baseline
from irparse.gate.evaluator import DUMP_RULE, Evaluation, evaluate
from irparse.gate.results import CheckResult, RuleResult
from irparse.gate.rules import Rule, RuleSet, RulesLike, load_rules
from irparse.run.fleet import PathLike, map_safely, run_names
from irparse.run.run import Run, load


def check(
    run: Run | PathLike | Sequence[PathLike],
    rules: RulesLike,
    baseline: PathLike | None = None,
    *,
    update_baseline: bool = False,
    executor: Executor | None = None,
) -> CheckResult:
    """Hold a run against rules, given as a TOML file or as dictionaries.

    Raises `Error` if a rule cannot be checked. For a list of paths, such errors are among the results
    instead, so that one bad run does not lose the others.
    """
    single = isinstance(run, Run | str | os.PathLike)
    runs = [run] if isinstance(run, Run | str | os.PathLike) else list(run)
    result = check_runs(runs, load_rules(rules), baseline, update=update_baseline, executor=executor)
    if single and result.exit_status == 2:
        raise Error("\n".join(f"{r.title}: {r.message}" for r in result.results if r.status == "error"))
    return result


def check_runs(
    runs: Sequence[Run | PathLike],
    rules: RuleSet,
    baseline_path: PathLike | None,
    *,
    update: bool,
    executor: Executor | None = None,
    format: str | None = None,
) -> CheckResult:
    if not runs:
        raise Error("there are no dumps to check")
    baseline_path = baseline_path or rules.baseline
    needing = next((rule for rule in rules.rules if rule.needs_baseline), None)
    if baseline_path is None and (needing or update):
        who = f"the rule {needing.name!r}" if needing else "--update-baseline"
        raise Error(f"{who} needs a baseline: name its file with --baseline, or with `baseline` in the rules")
    baseline = None if update else read_baseline(baseline_path) if baseline_path else {}
    paths = [run.path if isinstance(run, Run) else os.fspath(run) for run in runs]
    prefixes = [f"{name}:" for name in run_names(paths)] if len(runs) > 1 else [""]
    task = partial(_evaluate, rules.rules, baseline, format)
    jobs = [
        (run if isinstance(run, Run) else path, prefix) for run, path, prefix in zip(runs, paths, prefixes, strict=True)
    ]
    result = CheckResult([])
    recorded: Baseline = {}
    for path, prefix, outcome in zip(
        paths, prefixes, map_safely(task, jobs, executor if len(runs) > 1 else None), strict=True
    ):
        if isinstance(outcome, Error):
            result.results.append(
                RuleResult(DUMP_RULE, prefix.removesuffix(":") or None, "error", str(outcome), run=path)
            )
            continue
        result.results += outcome.results
        for name, entry in outcome.recorded.items():
            recorded.setdefault(name, {"measures": entry["measures"], "modules": {}})["modules"] |= entry["modules"]
    # A baseline with holes would be worse than the old one.
    if update and baseline_path and result.exit_status != 2:
        write_baseline(baseline_path, recorded)
    return result


def _evaluate(
    rules: tuple[Rule, ...], baseline: Baseline | None, format: str | None, job: tuple[Run | str, str]
) -> Evaluation:
    run, prefix = job
    return evaluate(run if isinstance(run, Run) else load(run, format=format), rules, baseline, prefix)
