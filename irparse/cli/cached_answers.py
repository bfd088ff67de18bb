"""A command's whole answer, from the cache if the same was asked of the same files before.

Importing the readers takes longer than the rest of such a command, so they are imported only where work is done.
"""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from irparse.cli.settings import cached_results, settings_of
from irparse.settings.rules_file import RulesFile, default_rules_file, read_rules_file

if TYPE_CHECKING:
    from irparse.run.run import Run


def answer(
    path: str | tuple[str, ...], options: Namespace, question: tuple[object, ...], work: Callable[["Run"], Any]
) -> Any:
    """Return what `work` does for the dump, or what JSON makes of that. `question` holds all else it depends on."""
    from irparse.cli import terminal

    results = cached_results(path, options)
    rules = settings_key(options)
    key = results.key("answer", question, rules, results.dump_digest) if results and rules is not None else None
    if results and key and (stored := results.find([key]).get(key)):
        terminal.warn_all(stored["warnings"])
        return stored["answer"]

    from irparse.cli.inputs import load_run, unread_files

    run = load_run(path, options, results, settings_of(options))
    terminal.warn_all(warnings := unread_files(run))
    found = work(run)
    if results and key and run.snapshots and not run.snapshots[0].shared.a_read_failed:
        results.confirm()
        results.keep({key: {"warnings": warnings, "answer": found}} if rules == settings_key(options) else {})
    return found


def settings_key(options: Namespace) -> tuple[object, ...] | None:
    """Return all that the settings depend on. None if the rules file can be read only once, or not at all."""
    path = options.rules or default_rules_file()
    if path is not None and not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    rules = read_rules_file(Path(path)) if path else RulesFile({})
    # A device may be described in a file of its own. Reading the settings in full takes longer.
    if options.device or "device" in rules.data:
        return options.rules, path, settings_of(options)
    return options.rules, path, rules.text, options.dims, options.trips, options.entry
