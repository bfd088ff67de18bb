"""What the commands share: loading a run, picking a snapshot, and warning of damage."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from irparse.analysis.subjects import main_timelines
from irparse.cli.settings import cached_results, settings_of
from irparse.cli.terminal import showing_progress, warn, warn_all
from irparse.dumps.entry import When
from irparse.errors import Error, did_you_mean
from irparse.fronts.loading import load_with
from irparse.graph.location import Location
from irparse.run import selection
from irparse.run.dimensions import check_size_names
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline
from irparse.selector import compounds, parse_selector
from irparse.settings.value import Settings
from irparse.store.contents import is_compressed
from irparse.store.results import Results
from irparse.text import plural
from irparse.views.module import Module

_WARNINGS = 5


def open_run(path: str | tuple[str, ...], options: Namespace, settings: Settings | None = None) -> Run:
    """Load a dump, and warn of the files in it that could not be read."""
    results = getattr(options, "dumps", {}).get(path) or cached_results(path, options)
    run = load_run(path, options, results, settings or settings_of(options))
    if "dumps" in options:
        options.runs.append(run)
    warn_all(unread_files(run))
    return run


def open_runs(paths: Sequence[str | tuple[str, ...]], options: Namespace) -> list[Run]:
    """Load the dumps of one command. A size that the options name has to be in only one of them."""
    if len(paths) == 1:
        return [open_run(paths[0], options)]
    settings = replace(settings_of(options), of_several_dumps=True)
    runs = [open_run(path, options, settings) for path in paths]
    check_size_names(settings, (name for run in runs for name in run.seen_sizes))
    return runs


def load_run(path: str | tuple[str, ...], options: Namespace, results: Results | None, settings: Settings) -> Run:
    """Load a dump. Show progress, and give it the workers that `--jobs` allows."""
    one_log = isinstance(path, str) and os.path.isfile(path) and not is_compressed(path)
    with showing_progress("Finding passes", "bytes", os.path.getsize(str(path)) if one_log else None):
        run = load_with(path, options.ir, results, settings)
    if "jobs" in options:
        from irparse.cli.split import in_processes

        run.records.mapper = partial(in_processes, options.jobs)
        run.records.sequential_mapper = partial(in_processes, 1)
    return run


def unread_files(run: Run) -> list[str]:
    """Return warnings about the files that could not be read."""
    failed = [skipped for skipped in run.skipped if skipped.failed]
    warnings = [f"warning: {skipped.path}: {skipped.reason}" for skipped in failed[:_WARNINGS]]
    if (more := len(failed) - _WARNINGS) > 0:
        warnings.append(f"warning: {plural(more, 'more file')} could not be read; see `passes --skipped`")
    return warnings


def _damage(modules: Iterable[Module], total: int | None) -> list[str]:
    damaged = [module for module in modules if not module.complete]
    shown = [
        diagnostic for module in damaged for diagnostic in module.diagnostics[: _WARNINGS if len(damaged) == 1 else 1]
    ]
    count = f"warning: {plural(total or len(damaged), 'snapshot')} not read completely: counts may be too low"
    return [*(f"warning: {diagnostic}" for diagnostic in shown[:_WARNINGS]), count] if damaged else []


def damaged_snapshots(run: Run, indices: list[int]) -> list[str]:
    """Return warnings about these snapshots. Only the first few are read for that."""
    damaged = (run.snapshots[index].module for index in indices)
    some = list(islice((module for module in damaged if not module.complete), _WARNINGS))
    return _damage(some, len(indices) if len(some) == _WARNINGS else None)


def warn_of_damage(modules: Iterable[Module]) -> None:
    """Warn of those that were not read completely."""
    warn_all(_damage(modules, None))


def warn_of_sizes(modules: Iterable[Module]) -> None:
    """Name the flags that would give symbolic sizes their values."""
    names = list(dict.fromkeys(name for module in modules for name in module.sizes_without_value))
    if names:
        flags = " ".join(f"--dim {name}=N" for name in names[:_WARNINGS])
        warn(f"figures that rest on a symbolic size are unknown: give {flags}")


def warn_of_snapshots(run: Run, indices: list[int]) -> None:
    """Print `damaged_snapshots`."""
    warn_all(damaged_snapshots(run, indices))


def chosen_timelines(run: Run, options: Namespace, *, nested: bool = False) -> list[Timeline]:
    """Return the timelines that `--module` names, or else all but the nested ones."""
    return main_timelines(run, options.module, nested=nested)


def by_name(run: Run, name: str, when: When, module: str | None) -> Snapshot:
    """The IR before or after a pass, with a note if the pass ran more than once."""
    plain, occurrence = selection.split_occurrence(name)
    found = run.candidates(plain, when, module)
    chosen = selection.pick(found, plain, occurrence)
    if len(found) > 1 and occurrence is None:
        warn(
            f"{plain} ran {len(found)} times; this is the first. Pick another with {plain}#2, {plain}#last or --module"
        )
    return chosen


def named_snapshot(run: Run, options: Namespace) -> Snapshot | None:
    """The snapshot that the options name, if they name one."""
    if options.snapshot is not None:
        if not 0 <= options.snapshot < len(run.snapshots):
            raise Error(f"there is no snapshot {options.snapshot}: pick from 0 to {len(run.snapshots) - 1}")
        return run.snapshots[int(options.snapshot)]
    if (before := getattr(options, "before", None)) is not None:
        return by_name(run, before, "before", options.module)
    after = getattr(options, "after", None) or getattr(options, "pass_name", None)
    return by_name(run, after, "after", options.module) if after else None


def one_snapshot(run: Run, options: Namespace) -> Snapshot:
    """The named snapshot, or else the last of the last module."""
    if snapshot := named_snapshot(run, options):
        return snapshot
    timelines = chosen_timelines(run, options)
    if len(timelines) > 1:
        warn(f"{run.path} holds {len(timelines)} modules; this is the end of {timelines[-1].name}. Pick with --module")
    return timelines[-1].snapshots[-1]


def spelling_hint(selector: str, snapshots: list[Snapshot]) -> str:
    """Offer the nearest names, if the selector names an operation that none of the snapshots has."""
    return nearest_names(selector, {name for snapshot in snapshots for name in snapshot.module.op_counts()})


def nearest_names(selector: str, known: set[str]) -> str:
    """Offer the nearest of the known names, if the selector names another."""
    absent = (c.name for c in compounds(parse_selector(selector)) if "*" not in c.name and c.name not in known)
    return next((did_you_mean(name, sorted(known), cutoff=0.85) for name in absent), "")


def short_place(run: Run, location: Location) -> str:
    """A file and line, without the directory that the user named."""
    file = (location.file or "").removeprefix(run.path.rstrip(os.sep) + os.sep)
    return f"{os.path.basename(file) if file == run.path else file}:{location.line}"
