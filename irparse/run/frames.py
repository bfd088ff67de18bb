"""A run's statistics as pandas frames."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from irparse.cache import collector_paused
from irparse.measures.metrics import MEMORY_METRICS
from irparse.measures.tally import DTYPE_PREFIX
from irparse.run.running_measures import whole_measures
from irparse.run.snapshot import Snapshot

if TYPE_CHECKING:
    import pandas

KEYS = ("timeline", "snapshot", "pass_name", "when")
RUN_METRICS = {
    "buffer_bytes": "the total of the compiler's buffer assignment",
    "seconds": "how long the pass took",
}


def keys_of(snapshot: Snapshot) -> tuple[Any, ...]:
    named = snapshot.as_result
    return snapshot.timeline.name, snapshot.index, named.label, named.when or ""


def measure(snapshot: Snapshot) -> dict[str, float | None]:
    """The metrics of the whole module at this snapshot, even if it prints only one function."""
    buffers = snapshot.entry.buffer_bytes
    memory = snapshot.memory() if snapshot.entry.side_files else None
    return {
        **whole_measures(snapshot).exact,
        **({name: getattr(memory, name) for name in MEMORY_METRICS} if memory else {}),
        "buffer_bytes": buffers() if buffers else None,
        "seconds": snapshot.seconds,
    }


def stat_rows(snapshot: Snapshot, *, per_function: bool, ops: bool = False) -> list[dict[str, Any]]:
    """With `ops`, the count of each operation name that the snapshot prints, in place of the metrics."""
    keys = dict(zip(KEYS, keys_of(snapshot), strict=True))
    module = snapshot.whole_module if per_function and not ops else snapshot.module
    marks = {"nested": snapshot.timeline.nested, "complete": module.complete if ops else snapshot.whole_is_complete}
    if not per_function:
        return [{**keys, **(module.op_counts() if ops else measure(snapshot)), **marks}]
    return [
        {
            **keys,
            "function": name,
            **(Counter(op.name for op in f.walk()) if ops else module.measures([f]).exact),
            **marks,
        }
        for name, f in module.functions.items()
    ]


def filled(rows: list[dict[str, Any]], *, counts_only: bool = False) -> list[dict[str, Any]]:
    """The rows with the same keys in each. A dtype or an operation that a module does not use has a count of 0."""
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
    import pandas

    rows = filled(rows)
    columns: dict[str, Any] = {key: [row.get(key) for row in rows] for key in (*keys, *(rows[0] if rows else ()))}
    for name, values in columns.items():
        if name not in (*keys, "nested", "complete", "error"):
            fits = name != "seconds" and all(value is None or value < 2**63 for value in values)
            columns[name] = pandas.array(
                values if fits else [v and float(v) for v in values], dtype="Int64" if fits else "Float64"
            )
    return pandas.DataFrame(columns).set_index(list(keys))


def stats(snapshots: Sequence[Snapshot], *, per_function: bool) -> "pandas.DataFrame":
    rows = [row for snapshot in snapshots for row in stat_rows(snapshot, per_function=per_function)]
    return stats_frame(rows, (*KEYS, "function") if per_function else KEYS)


def op_counts(snapshots: Sequence[Snapshot], name_timelines: Callable[[], object]) -> "pandas.DataFrame":
    import numpy
    import pandas

    counts, incomplete = [], []
    with collector_paused():
        for snapshot in snapshots:
            module = snapshot.module
            counts.append(module.op_counts())
            if not module.complete:
                incomplete.append(snapshot.index)
    name_timelines()
    names = sorted(set[str]().union(*counts))
    table = numpy.zeros((len(counts), len(names)), dtype="int64")
    column = {name: at for at, name in enumerate(names)}
    for row, counted in zip(table, counts, strict=True):
        row[[column[name] for name in counted]] = list(counted.values())
    index = pandas.MultiIndex.from_tuples([keys_of(snapshot) for snapshot in snapshots], names=KEYS)
    result = pandas.DataFrame(table, index, names)
    result.attrs["incomplete"] = incomplete
    return result


def frame(columns: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame([row[: len(columns)] for row in rows], columns=list(columns))
