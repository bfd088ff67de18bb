"""Runs one irparse command, and measures it with all its workers. Memory is read from Linux's /proc."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# An installed package has its bytecode, so compiling the source is not to be timed.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The most that its processes held together."""

    def __str__(self):
        return f"{self.seconds:6.1f} s ({self.cpu_seconds:5.1f} s of CPU) {self.megabytes:6,.0f} MB"


def megabytes(path):
    return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path])) / 1e6


def _resident_bytes(pid):
    total, waiting = 0, [pid]
    for process in waiting:
        with contextlib.suppress(OSError):
            total += int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            for children in Path(f"/proc/{process}/task").glob("*/children"):
                waiting += children.read_text().split()
    return total


def measured(*arguments, cache=None):
    """Without a `cache` directory, the command starts with an empty one."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, "-m", "irparse", *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env={**ENVIRONMENT, "IRPARSE_CACHE_DIR": str(cache or empty)},
        )
        peak = 0
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            peak = max(peak, _resident_bytes(child.pid))
            time.sleep(min(0.05, (time.perf_counter() - started) / 100))
        seconds, (_, status, usage) = time.perf_counter() - started, ended
        errors.seek(0)
        # 1 says that two runs differ.
        if os.waitstatus_to_exitcode(status) not in (0, int(arguments[0] == "compare")):
            sys.exit(f"irparse {arguments[0]} failed:\n{errors.read().decode()[-2000:]}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss * 1024) / 1e6)
