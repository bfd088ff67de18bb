"""A run's statistics as pandas frames."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from irparse.analysis.cost.groups import Cost
from irparse.analysis.cost.subject import device_at
from irparse.analysis.memory import memory_at
from irparse.analysis.snapshot_measures import whole_measures
from irparse.cache import collector_paused
from irparse.measures.amount import exact, is_assumed, is_partial, known_part
from irparse.measures.metrics import unknown_at_level
from irparse.measures.sources import sources_of
from irparse.measures.table import DTYPE_PREFIX, MEMORY_METRICS, TABLE
from irparse.run.records import Needs, Reading, records_of
from irparse.run.snapshot import Snapshot
from irparse.settings.devices import Device
from irparse.views.module import Module
from irparse.views.table import LARGEST_INTEGER

if TYPE_CHECKING:
    import pandas

KEYS = ("timeline", "snapshot", "pass_name", "when")
_ROOFLINE = "roofline_seconds"
_UNDER_THE_FLOOR = frozenset({"executed_flops", "traffic_bytes", "collective_bytes"})
_IN_SECONDS = [name for name, metric in TABLE.items() if metric.unit == "seconds"]
NOTES = ("title", "at_least", "assumed")
"""Only tables for people show these: the pass as `passes` names it, lower bounds, and what rests on `trips`."""


class _Figures(NamedTuple):
    values: dict[str, Any]
    at_least: dict[str, float]
    """What is known of the metrics that some operations make unknown, and not the level of the IR."""
    complete: bool
    function: str | None = None
    assumed: Sequence[str] = ()


def keys_of(snapshot: Snapshot) -> tuple[Any, ...]:
    """Return the values for `KEYS`."""
    named = snapshot.as_result
    return snapshot.timeline.name, snapshot.index, named.label, named.when or ""


def _figures(amounts: dict[str, Any], module: Module, complete: bool, function: str | None = None) -> _Figures:
    hidden = unknown_at_level(module.facts)
    partial = sorted(name for name, value in amounts.items() if is_partial(value) and name not in hidden)
    # A peak is no sum, so what is known of it is no bound.
    bounds = {name: 0 if name in MEMORY_METRICS else known_part(amounts[name]) for name in partial}
    assumed = [name for name, value in amounts.items() if is_assumed(value)]
    return _Figures({name: exact(value) for name, value in amounts.items()}, bounds, complete, function, assumed)


def _module_figures(snapshot: Snapshot, device: Device | None) -> list[_Figures]:
    amounts: dict[str, Any] = dict(whole_measures(snapshot).amounts)
    if snapshot.entry.side_files:
        footprint = memory_at(snapshot).footprint
        amounts |= {name: getattr(footprint, field) for name, field in MEMORY_METRICS.items()}
    buffers = snapshot.entry.buffer_bytes
    amounts["buffer_bytes"] = buffers() if buffers else None
    # Sources do not matter to the floor, so those of earlier snapshots are not traced.
    floor = Cost(sources_of(snapshot.whole_module.facts), device=device).floor if device else None
    amounts[_ROOFLINE] = floor.amount if floor else None
    figures = _figures(amounts, snapshot.module, snapshot.whole_is_complete)
    if floor and not _UNDER_THE_FLOOR.isdisjoint(figures.assumed):
        figures = figures._replace(assumed=[*figures.assumed, _ROOFLINE])
    return [figures]


def _function_figures(snapshot: Snapshot) -> list[_Figures]:
    module, complete = snapshot.whole_module, snapshot.whole_is_complete
    return [_figures(module.measures([op]).amounts, module, complete, name) for name, op in module.functions.items()]


def _function_counts(snapshot: Snapshot) -> list[_Figures]:
    module = snapshot.module
    functions = module.functions.items()
    return [_Figures(dict(Counter(op.name for op in f.walk())), {}, module.complete, name) for name, f in functions]


def _read_figures(snapshots: Sequence[Snapshot]) -> list[list[_Figures]]:
    records = records_of(snapshots[0])
    found: dict[Snapshot, list[_Figures]] = {}
    for device in dict.fromkeys(map(device_at, snapshots)):
        own = [snapshot for snapshot in snapshots if device_at(snapshot) == device]
        found.update(zip(own, records.read(Reading(_module_figures, Needs.MODULE, (device,)), own), strict=True))
    return [found[snapshot] for snapshot in snapshots]


def _kept_figures(snapshot: Snapshot, device: Device | None, *, cached: bool = True) -> _Figures:
    """The gate asks for each snapshot once for each rule."""
    kept: dict[tuple[int, Device | None], _Figures] = snapshot.shared.memo.setdefault(_kept_figures, {})
    if (snapshot.index, device) not in kept or snapshot.shared.a_read_failed:
        reading = Reading(_module_figures, Needs.MODULE, (device,))
        (record,) = records_of(snapshot).read(reading, [snapshot])[0] if cached else _module_figures(snapshot, device)
        kept[snapshot.index, device] = _Figures(*record)
    return kept[snapshot.index, device]


def measure(snapshot: Snapshot, *, cached: bool = True) -> dict[str, float | None]:
    """Return the metrics of the whole module at this snapshot, even if it prints only one function."""
    return {**_kept_figures(snapshot, device_at(snapshot), cached=cached).values, "seconds": snapshot.seconds}


def metric_at(snapshot: Snapshot, metric: str, *, or_bound: bool = False) -> float | None:
    """Return one metric of the whole module, or with `or_bound` its lower bound where it has one."""
    if metric == "seconds":
        return snapshot.seconds
    figures = _kept_figures(snapshot, device_at(snapshot) if metric == _ROOFLINE else None)
    value: float | None = figures.values.get(metric, 0 if metric.startswith(DTYPE_PREFIX) else None)
    return figures.at_least.get(metric, value) if or_bound else value


def stat_rows(
    snapshots: Sequence[Snapshot], *, per_function: bool, ops: bool = False, notes: bool = False
) -> list[dict[str, Any]]:
    """Make rows of metrics for snapshots of one run, or with `ops` of how often they print each operation."""
    if not snapshots:
        return []
    records = records_of(snapshots[0])
    if per_function:
        reading = Reading(_function_counts, Needs.TEXT) if ops else Reading(_function_figures, Needs.MODULE)
        found = records.read(reading, snapshots)
    elif ops:
        found = [[_Figures(counts.ops, {}, counts.complete)] for counts in records.counts(snapshots)]
    else:
        found = _read_figures(snapshots)
    return [
        {
            **dict(zip(KEYS, keys_of(snapshot), strict=True)),
            **({"function": figures.function} if per_function else {}),
            **figures.values,
            **({} if per_function or ops else {"seconds": snapshot.seconds}),
            "nested": snapshot.timeline.nested,
            "complete": figures.complete,
            **({"title": _title(snapshot), "at_least": figures.at_least, "assumed": figures.assumed} if notes else {}),
        }
        for snapshot, own in zip(snapshots, found, strict=True)
        for figures in starmap(_Figures, own)
    ]


def _title(snapshot: Snapshot) -> str:
    named = snapshot.as_result
    if snapshot.entry.pipeline or (snapshot.links.credit and snapshot.links.since):
        return snapshot.credited_pass
    return f"before {named.label}" if named.when == "before" and named.pass_name else named.label


def filled(rows: list[dict[str, Any]], *, counts_only: bool = False) -> list[dict[str, Any]]:
    """Give all rows the same keys. A dtype or an operation that a module does not use has a count of 0."""
    keys = {key: None for row in rows for key in row}
    counts = sorted(key for key in keys if ("." in key if counts_only else key.startswith(DTYPE_PREFIX)))
    counted = set(counts)
    others = [key for key in keys if key not in counted]
    return [
        {
            **{key: row.get(key) for key in others},
            **{key: row.get(key, 0 if "snapshot" in row else None) for key in counts},
        }
        for row in rows
    ]


def stats_frame(rows: list[dict[str, Any]], keys: Sequence[str]) -> "pandas.DataFrame":
    """Make a frame of the rows, indexed by `keys`. Whole numbers stay whole beside missing ones."""
    import pandas

    rows = filled(rows)
    columns: dict[str, Any] = {key: [row.get(key) for row in rows] for key in (*keys, *(rows[0] if rows else ()))}
    for name, values in columns.items():
        if name not in (*keys, "nested", "complete", "error"):
            fits = name not in _IN_SECONDS and all(value is None or value <= LARGEST_INTEGER for value in values)
            columns[name] = pandas.array(
                values if fits else [v and float(v) for v in values], dtype="Int64" if fits else "Float64"
            )
    return pandas.DataFrame(columns).set_index(list(keys))


def stats(snapshots: Sequence[Snapshot], *, per_function: bool) -> "pandas.DataFrame":
    """Make the frame of `Run.stats`."""
    rows = stat_rows(snapshots, per_function=per_function)
    return stats_frame(rows, (*KEYS, "function") if per_function else KEYS)


def op_counts(snapshots: Sequence[Snapshot], name_timelines: Callable[[], object]) -> "pandas.DataFrame":
    """Make the frame of `Run.op_counts`."""
    import numpy
    import pandas

    with collector_paused():
        found = records_of(snapshots[0]).counts(snapshots) if snapshots else []
    counts = [each.ops for each in found]
    incomplete = [snapshot.index for snapshot, each in zip(snapshots, found, strict=True) if not each.complete]
    name_timelines()
    names = sorted(set[str]().union(*counts))
    table = numpy.zeros((len(counts), len(names)), dtype="int64")
    column = {name: at for at, name in enumerate(names)}
    for at, counted in enumerate(counts):
        if at and counted == counts[at - 1]:
            table[at] = table[at - 1]
        else:
            table[at, [column[name] for name in counted]] = list(counted.values())
    index = pandas.MultiIndex.from_tuples([keys_of(snapshot) for snapshot in snapshots], names=KEYS)
    result = pandas.DataFrame(table, index, names)
    result.attrs["incomplete"] = incomplete
    return result


def frame(columns: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> "pandas.DataFrame":
    """Make a frame of the rows' first cells."""
    import pandas

    return pandas.DataFrame([row[: len(columns)] for row in rows], columns=list(columns))
