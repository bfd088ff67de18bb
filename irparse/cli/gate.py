"""`irparse check` and `irparse init`."""

import os
import sys
from argparse import Namespace

from irparse.cli import terminal
from irparse.cli.inputs import open_run
from irparse.cli.terminal import say, styled
from irparse.cli.workers import executor_for
from irparse.errors import Error
from irparse.gate import starter
from irparse.gate.check import check_runs
from irparse.gate.results import CheckResult, RuleResult
from irparse.gate.rules import load_rules
from irparse.gate.writers import WRITERS
from irparse.output.files import write_atomically
from irparse.run.run import Run, load
from irparse.text import plural

_STYLES = {
    "passed": ("ok", "green"),
    "improved": ("better", "cyan"),
    "failed": ("FAILED", "bold red"),
    "error": ("ERROR", "bold magenta"),
}


def check(options: Namespace) -> int:
    if options.report and len(options.paths) > 1:
        raise Error("--report shows one dump; check that one by itself")
    runs: list[Run | str] = list(options.paths)
    try:
        rules = load_rules(options.rules or _default_rules())
        if len(runs) == 1:
            runs = [load(options.paths[0], format=options.ir)]
        with executor_for(min(options.jobs, len(runs)), options.scheduler if len(runs) > 1 else None) as executor:
            result = check_runs(
                runs, rules, options.baseline, update=options.update_baseline, executor=executor, format=options.ir
            )
    except Error as error:
        # CI must see the failure in its own format too, and not last time's report.
        _publish(CheckResult([RuleResult("the check can run", None, "error", str(error))]), options, quiet=True)
        raise
    _publish(result, options)
    if options.report and isinstance(runs[0], Run):
        from irparse.report.page import report

        report(runs[0], options.report, check=result)
    if errors := [each for each in result.results if each.status == "error"]:
        terminal.warn(f"could not check {errors[0].title}: {errors[0].message}")
    if options.update_baseline:
        terminal.warn("the baseline was not written" if errors else f"wrote {options.baseline or rules.baseline}")
    return result.exit_status


def _default_rules() -> str:
    found = next((name for name in ("irparse.toml", "pyproject.toml") if os.path.exists(name)), None)
    if found is None:
        raise Error("there is no irparse.toml or pyproject.toml here: give --rules, or start with `irparse init DUMP`")
    return found


def _publish(result: CheckResult, options: Namespace, *, quiet: bool = False) -> None:
    for path, format in ((options.junit, "junit"), (options.summary, "markdown")):
        if path:
            write_atomically(path, WRITERS[format](result))
    if options.format != "table":
        sys.stdout.write(WRITERS[options.format](result))
    elif not quiet:
        for each in result.results:
            word, style = _STYLES[each.status]
            if each.status == "passed":
                say(
                    styled(f"{word:7}", style),
                    each.title,
                    styled(f": {each.found:,}" if isinstance(each.found, int) else "", "dim"),
                )
                continue
            say(styled(f"{word:7}", style), styled(each.title, "bold"))
            for line in (*each.message.split("\n"), *each.details()):
                say(" " * 7, line)
        say(styled(result.tally, "bold"))


def init(options: Namespace) -> int:
    folder = os.path.dirname(options.rules)
    baseline = options.baseline or os.path.join(folder, "irparse-baseline.json")
    for path in (options.rules, baseline):
        if os.path.lexists(path):
            raise Error(f"{path} exists already, and init overwrites nothing")
    run = open_run(options.path, options)
    rules = starter.starting_rules(run)
    result = check_runs([run], load_rules(rules), baseline, update=True)
    if result.failures:
        raise Error(f"{options.path} is no good run to start from: {result.failures[0].message}")
    write_atomically(
        options.rules, starter.to_toml(rules, os.path.relpath(baseline, folder or ".").replace(os.sep, "/"))
    )
    say(f"wrote {plural(len(rules), 'rule')} to {options.rules}, and their baseline to {baseline}")
    say(f"commit both, then run in CI: irparse check DUMP --rules {options.rules}")
    return 0
