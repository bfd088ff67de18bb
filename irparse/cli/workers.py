"""Processes and Dask clusters for `--jobs` and `--scheduler`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from irparse.cli.terminal import progress
from irparse.errors import Error
from irparse.run.fleet import WORKER_DIED
from irparse.run.run import Run, load
from irparse.run.snapshot import Snapshot
from irparse.views.descriptions import carrying_descriptions

T = TypeVar("T")
_LEAST_PER_WORKER = 16
"""With fewer snapshots than this, starting a process and reading what they share again costs more than it saves."""


def _serve_parent() -> None:
    """The parent handles Ctrl-C, and a worker ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def executor_for(jobs: int, scheduler: str | None = None) -> Iterator[Executor | None]:
    """The workers that the options ask for, or None to work in this process."""
    if scheduler:
        with _dask(scheduler, jobs) as executor:
            yield executor
    elif jobs > 1:
        # Not forked: a progress bar's thread may hold a lock.
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _serve_parent)
        try:
            yield pool
        except BaseException as error:
            for child in multiprocessing.active_children():
                child.kill()
            if isinstance(error, BrokenExecutor):
                raise Error(WORKER_DIED) from None
            raise
        finally:
            pool.shutdown(cancel_futures=True)
    else:
        yield None


@contextmanager
def _dask(scheduler: str, jobs: int) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise Error("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    local = {"n_workers": jobs, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    try:
        client = Client(**local) if scheduler == "local" else Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise Error(f"cannot reach the Dask scheduler {scheduler}: {error}") from None
    with client:
        # A dump can change between two calls with the same arguments.
        yield client.get_executor(pure=False)


def _work_on(
    task: Callable[[Snapshot], T], path: str | Sequence[str], format: str | None, total: int, indices: list[int]
) -> list[T]:
    run = load(path, format=format)
    if len(run.snapshots) != total:
        raise Error(f"{path} changed while it was being read")
    snapshots = run.named_snapshots(None)
    return [task(snapshots[index]) for index in indices]


def for_each(
    task: Callable[[Snapshot], T], run: Run, snapshots: Sequence[Snapshot], jobs: int, format: str | None
) -> list[T]:
    """The task's results in order. Each process takes one stretch, since neighbours share most of their text."""
    jobs = min(jobs, len(snapshots) // _LEAST_PER_WORKER) if os.path.isdir(run.path) or os.path.isfile(run.path) else 1
    if jobs < 2:
        return list(progress(map(task, snapshots), len(snapshots), "Reading passes"))
    stretches = _stretches(snapshots, jobs)
    with executor_for(jobs) as executor:
        assert executor is not None
        work = partial(_work_on, carrying_descriptions(task), run.source, format, len(run.snapshots))
        futures = [executor.submit(work, [s.index for s in stretch]) for stretch in stretches[1:]]
        results = list(progress(map(task, stretches[0]), len(stretches[0]), "Reading passes"))
        return [*results, *(result for future in futures for result in future.result())]


def _stretches(snapshots: Sequence[Snapshot], count: int) -> list[list[Snapshot]]:
    """Stretches with about as many bytes each."""
    sharing: dict[str, int] = {}
    for snapshot in snapshots:
        sharing[snapshot.path] = sharing.get(snapshot.path, 0) + 1
    sizes = {path: (os.path.getsize(path) if os.path.isfile(path) else 0) / n + 1 for path, n in sharing.items()}
    total, done = sum(sizes[snapshot.path] for snapshot in snapshots), 0.0
    stretches: list[list[Snapshot]] = [[] for _ in range(count)]
    for snapshot in snapshots:
        stretches[min(int(done / total * count), count - 1)].append(snapshot)
        done += sizes[snapshot.path]
    return [stretch for stretch in stretches if stretch]
