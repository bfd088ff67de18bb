"""The statistics of many dumps at once."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from irparse.analysis import frames
from irparse.analysis.fleet import PathLike, map_safely
from irparse.errors import Error, WrongType
from irparse.fronts.loading import load_under
from irparse.run.dimensions import check_size_names
from irparse.settings.value import NO_SETTINGS, Settings

if TYPE_CHECKING:
    import pandas


def _rows_and_sizes(
    path: str, *, settings: Settings, format: str | None, module: str | None, cache: bool, kinds: dict[str, bool]
) -> tuple[list[dict[str, Any]], list[str]]:
    run = load_under(settings, path, format=format, cache=cache)
    rows = frames.stat_rows(run.named_snapshots(module), **kinds)
    unread = [f"{skipped.path}: {skipped.reason}" for skipped in run.skipped if skipped.failed]
    return [{"run": path, **row, "error": unread[0] if unread else None} for row in rows], run.seen_sizes


def fleet_rows(
    paths: Sequence[str],
    executor: Executor | None,
    *,
    settings: Settings = NO_SETTINGS,
    format: str | None = None,
    module: str | None = None,
    cache: bool = False,
    **kinds: bool,
) -> Iterator[list[dict[str, Any]]]:
    """Yield the rows of `stats` for each path in turn. One that fails gives a single row with its error.

    `kinds` are the options of `frames.stat_rows`.
    """
    settings = replace(settings, of_several_dumps=True)
    task = partial(_rows_and_sizes, settings=settings, format=format, module=module, cache=cache, kinds=kinds)
    seen_sizes: list[str] = []
    all_read = True
    for path, outcome in zip(paths, map_safely(task, paths, executor), strict=True):
        if isinstance(outcome, Error):
            all_read = False
            yield [{"run": path, "complete": False, "error": str(outcome)}]
        else:
            rows, sizes = outcome
            seen_sizes += sizes
            yield rows
    # A dump that could not be read may be the one that has a size.
    if all_read:
        check_size_names(settings, seen_sizes)


def stats(
    paths: Sequence[PathLike], *, executor: Executor | None = None, per_function: bool = False
) -> "pandas.DataFrame":
    """`Run.stats()` of many dumps in one frame. A dump that cannot be read gives one row, with its `error`."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    names = []
    for path in given:
        if not isinstance(path, str | os.PathLike):
            raise WrongType(f"paths are needed, not {type(path).__name__}; a Run and a Module have their own stats()")
        names.append(os.fspath(path))
    rows = [row for found in fleet_rows(names, executor, per_function=per_function) for row in found]
    keys = ("run", *frames.KEYS)
    return frames.stats_frame(rows, (*keys, "function") if per_function else keys)
