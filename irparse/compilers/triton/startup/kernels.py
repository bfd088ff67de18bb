"""Gives each kernel that Triton compiles a log of its MLIR passes, and a copy of its cache entry."""

from __future__ import annotations

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture

_DIAGNOSTIC = re.compile(rb"^\S.*\b(?:error|warning|remark): .*\n|^(?:error|warning|remark): .*\n", re.M)


def install(capture: Capture) -> None:
    """Wait for Triton to be imported."""
    capture.when_imported("triton", lambda triton: _watch(triton, capture))


def _watch(triton: Any, capture: Capture) -> None:
    state = threading.local()
    lock = threading.RLock()

    def make_ir(run: Any, source: Any, *args: Any, **options: Any) -> Any:
        """A compilation starts with this."""
        state.entry = capture.new_folder(capture.folder("triton"), source.name)
        return run(source, *args, **options)

    def put(run: Any, cache: Any, data: Any, name: str, *args: Any, **options: Any) -> Any:
        entry = getattr(state, "entry", None)
        if entry and not isinstance(data, (bytes, bytearray)):
            with open(os.path.join(entry, os.path.basename(name)), "w", encoding="utf-8") as file:
                file.write(str(data))
            if name.endswith(".json"):
                # The metadata comes last.
                state.entry = None
        return run(cache, data, name, *args, **options)

    def run_passes(run: Any, *args: Any, **options: Any) -> Any:
        entry = getattr(state, "entry", None)
        if not entry:
            return run(*args, **options)
        with lock, _errors_to(f"{entry}.log"):
            return run(*args, **options)

    compiler = sys.modules["triton.compiler.compiler"]
    capture.wrap(compiler.ASTSource, "make_ir", make_ir)
    capture.wrap(compiler.IRSource, "make_ir", make_ir)
    capture.wrap(sys.modules["triton.runtime.cache"].FileCacheManager, "put", put)
    capture.wrap(sys.modules["triton._C.libtriton"].ir.pass_manager, "run", run_passes)
    # What comes out of the cache on disk is not compiled, and so not dumped.
    capture.set_variable("TRITON_ALWAYS_COMPILE", "1")
    # The variable can name the one kernel to dump.
    if os.environ.get("MLIR_ENABLE_DUMP", "0") in ("", "0"):
        capture.set_variable("MLIR_ENABLE_DUMP", "1")


@contextmanager
def _errors_to(path: str) -> Iterator[None]:
    """Send standard error to a file, and show the diagnostics among it afterwards.

    MLIR_DUMP_PATH would not do: Triton opens it once in a process, and flushes it only at the end.
    """
    with open(path, "ab+") as log:
        start, saved = log.tell(), os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
            log.seek(start)
            os.write(2, b"".join(_DIAGNOSTIC.findall(log.read())))
