"""How a compiler whose modules have no names tells them apart in a log: as `MLIR_LOGS` in its `mlir_logs.py`."""

from collections.abc import Callable

from irparse.knowledge.registry import Topic
from irparse.run.snapshot import Snapshot

Link = Callable[[list[Snapshot]], None]

MLIR_LOGS: Topic[Callable[[list[Snapshot], Link], bool]] = Topic("mlir_logs")
"""Each is given a log's snapshots, and the way to link those of one module. False if the log is not its compiler's."""
