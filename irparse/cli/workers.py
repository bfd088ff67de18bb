"""How many processes to use, and the pool or the Dask cluster that holds them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any, cast

from irparse.analysis.fleet import WORKER_DIED
from irparse.cache import LEASED_BUDGET
from irparse.errors import Error
from irparse.limits import MIB
from irparse.machine import free_memory, usable_cpus
from irparse.store.contents import Contents, text_size

_MOST_WORKERS = 8
_MOST_MEMORY = 1792 * MIB
"""The most that all workers hold together, unless `--jobs` asks for more of them."""
_LEAST_FLEET = 8 * MIB
"""Fewer bytes are read sooner than new interpreters start."""


def affordable_workers(memory_of_each: int) -> int:
    """Count the workers that there are CPUs and memory for."""
    free = free_memory()
    memory = _MOST_MEMORY if free is None else min(_MOST_MEMORY, free * 3 // 4)
    return max(min(usable_cpus(), _MOST_WORKERS, memory // memory_of_each), 1)


def workers_for(paths: Sequence[str], jobs: int | None) -> int:
    """Count the processes for dumps that are read one in each. Without `jobs`, use several only where that pays."""
    if jobs is not None or len(paths) == 1:
        return min(jobs or 1, len(paths))
    if not all(os.path.isfile(path) or os.path.isdir(path) for path in paths):
        # A new process has not got this one's pipes.
        return 1
    dumps = [[text_size(*file) for file in Contents([path]).sizes.items()] for path in paths]
    totals = list(map(sum, dumps))
    if sum(totals) - max(totals) < _LEAST_FLEET:
        return 1
    # A file may be one module or a long log.
    largest = min(max(size for sizes in dumps for size in sizes), 16 * MIB)
    return min(len(paths), affordable_workers(memory_to_read(max(totals), largest)))


def memory_to_read(total: int, largest: int) -> int:
    """Estimate the memory of a process that reads snapshots, from their total size and that of the largest."""
    return 60 * MIB + min(total // 3, LEASED_BUDGET) + 30 * largest


def can_fork() -> bool:
    """Whether a fork is safe. It is not while another thread runs, which may hold a lock."""
    if sys.platform != "linux" or threading.active_count() > 1 or not os.path.isdir("/proc/self/task"):
        return False
    return len(os.listdir("/proc/self/task")) == 1


def _start_worker(prepare: Callable[[], None] | None) -> None:
    """Leave Ctrl-C to the parent, and end with the parent even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if prepare:
        prepare()


class _Pool(ProcessPoolExecutor):
    """Holds Ctrl-C back while it starts workers, since a pool that is half started cannot be shut down."""

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        if sys.platform == "win32":
            return super().submit(task, *arguments, **options)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(task, *arguments, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def process_pool(workers: int, start_method: str, prepare: Callable[[], None] | None = None) -> Iterator[Executor]:
    """Give a pool whose workers each call `prepare` first. An exception kills them, and does not wait for them."""
    context = multiprocessing.get_context(start_method)
    pool = _Pool(workers, context, partial(_start_worker, prepare))
    # The pool's thread waits this long for its turn after each 64 KiB of a result, if this process is busy too.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(interval / 25)
    try:
        yield pool
    except BaseException as error:
        for child in multiprocessing.active_children():
            child.kill()
        # While this end is open, the pool would wait for ever for the rest of a result that was half sent.
        cast(Any, pool)._result_queue._writer.close()  # noqa: SLF001
        if isinstance(error, BrokenExecutor):
            raise Error(WORKER_DIED) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)


def executor_for(jobs: int, scheduler: str | None = None) -> AbstractContextManager[Executor | None]:
    """Give the workers that the options ask for, or None to work in this process."""
    if scheduler:
        return _dask(scheduler, jobs)
    return process_pool(jobs, "spawn") if jobs > 1 else nullcontext()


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
