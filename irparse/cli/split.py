"""Shares the snapshots of one run between this process and workers, as far as that pays and the machine has room."""

import os
import threading
import time
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, suppress
from functools import partial
from itertools import accumulate, chain
from typing import Any

from irparse.cache import Lease
from irparse.cli import terminal
from irparse.cli.workers import affordable_workers, can_fork, memory_to_read, process_pool
from irparse.limits import MIB
from irparse.run.records import Outcomes, Task
from irparse.run.snapshot import Snapshot
from irparse.store.contents import text_size

_TRIAL_SECONDS = 0.1
"""This process works alone for so long. That tells the pace, and builds the parsers that forked workers inherit."""
_SECONDS_PER_WORKER = {"fork": 0.5, "spawn": 3.0}
"""The least work that is worth another process."""
_LEAST_SHARE = 3
"""The fewest snapshots in a stretch. Its worker has to read the snapshot before it too."""
_LONGEST_STRETCH = 96 * MIB
"""Progress is shown, and results are kept, only at the end of a stretch."""
_OVERHEAD_BYTES = 4096

_received: list[tuple[Sequence[Snapshot], Lease]] = []
"""In a worker, the snapshots that its stretches are taken from."""


def in_processes(jobs: int | None, task: Task, snapshots: Sequence[Snapshot]) -> Outcomes:
    """Run a task on each snapshot in at most `jobs` processes, and show progress. This is a `records.Mapper`.

    The workers have started when the first outcome comes, so the caller can do other work beside them.
    """
    with terminal.progress_bar("Reading passes", len(snapshots)) as advance, ExitStack() as stack:
        sizes = _sizes(snapshots)
        ends = list(accumulate(sizes, initial=0))
        started, tried, seconds = time.monotonic(), [], 0.0
        for snapshot in snapshots:
            tried.append(task(snapshot))
            seconds = time.monotonic() - started
            if jobs or seconds >= _TRIAL_SECONDS:
                break
        done = len(tried)
        processes = (len(snapshots) - done) // _LEAST_SHARE
        if processes > 1 and jobs is None:
            worthwhile = int(seconds * (ends[-1] / ends[done] - 1) / _SECONDS_PER_WORKER[_start_method()])
            jobs = min(worthwhile, affordable_workers(memory_to_read(ends[-1], max(sizes))))
        processes = min(processes, jobs or 1)
        rest: Iterable[Any] = map(task, snapshots[done:])
        if processes > 1:
            # The system may allow no more processes, or have no semaphores.
            with suppress(OSError, NotImplementedError):
                pool = stack.enter_context(process_pool(processes - 1, _start_method(), partial(_receive, snapshots)))
                sharing = _Sharing(pool, task, snapshots, _stretches(ends, done, processes))
                for _ in range(processes - 1):
                    sharing.hand_out()
                rest = sharing
        for outcome in chain(tried, rest):
            yield outcome
            advance(1)


def _sizes(snapshots: Sequence[Snapshot]) -> list[int]:
    """Estimate the bytes of text in each. A file's snapshots are taken to be equally large."""
    sharing = Counter(snapshot.path for snapshot in snapshots[0].shared.snapshots)
    sizes = {path: _file_size(path, count) // count + _OVERHEAD_BYTES for path, count in sharing.items()}
    return [sizes[snapshot.path] for snapshot in snapshots]


def _file_size(path: str, snapshots: int) -> int:
    try:
        return text_size(path, os.path.getsize(path))
    except (OSError, ValueError):
        # A member of an archive, or standard input.
        return snapshots * MIB


def _start_method() -> str:
    """A forked worker starts at once, and has all that was read so far."""
    return "fork" if can_fork() else "spawn"


def _stretches(ends: list[int], start: int, workers: int) -> Iterator[range]:
    """Cut the positions from `start` on into stretches. `ends` holds the bytes before each position, and then of all.

    Neighbours share most of their text, so the first stretches are long. They shrink so that all workers end together.
    """
    count = len(ends) - 1
    while start < count:
        size = min((ends[-1] - ends[start]) // (2 * workers), _LONGEST_STRETCH)
        stop = min(max(bisect_left(ends, ends[start] + size), start + _LEAST_SHARE), count)
        yield range(start, stop)
        start = stop


class _Sharing:
    """Hands stretches to a pool's workers, and works on others in this process. It yields the outcomes in order."""

    def __init__(self, pool: Executor, task: Task, snapshots: Sequence[Snapshot], stretches: Iterable[range]) -> None:
        self._pool, self._task, self._snapshots = pool, task, snapshots
        self._waiting = deque(stretches)
        self._results: deque[Future[list[Any]]] = deque()
        """Those of each stretch that was handed out, and of each snapshot that this process took."""
        self._lock = threading.RLock()

    def hand_out(self, ended: Future[list[Any]] | None = None) -> None:
        """Give a worker a stretch, and another when it has `ended` that. The task is sent as it is by then."""
        if ended and (ended.cancelled() or ended.exception()):
            return
        # A pool that was shut down meanwhile takes no more.
        with self._lock, suppress(RuntimeError):
            if self._waiting:
                self._results.append(future := self._pool.submit(_work, self._task, self._waiting[0]))
                self._waiting.popleft()
                future.add_done_callback(self.hand_out)

    def __iter__(self) -> Iterator[Any]:
        while own := self._take():
            for position, place in own:
                place.set_result([self._task(self._snapshots[position])])
                while self._results and self._results[0].done():
                    yield from self._results.popleft().result()
        while self._results:
            yield from self._results.popleft().result()

    def _take(self) -> list[tuple[int, Future[list[Any]]]]:
        with self._lock:
            stretch = self._waiting.popleft() if self._waiting else ()
            own: list[tuple[int, Future[list[Any]]]] = [(position, Future()) for position in stretch]
            self._results += [place for _, place in own]
        return own


def _receive(snapshots: Sequence[Snapshot]) -> None:
    _received.append((snapshots, Lease()))


def _work(task: Task, stretch: range) -> list[Any]:
    snapshots, _ = _received[0]
    return [task(snapshots[position]) for position in stretch]
