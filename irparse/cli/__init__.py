"""The `irparse` command. Only the parser is imported at first, so that `--help` is quick."""

import gc
import importlib
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from irparse.cache import collector_relaxed
from irparse.cli.arguments import build_parser
from irparse.cli.outputs import guard_outputs
from irparse.errors import Error
from irparse.text import notice

_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Closed(io.TextIOBase):
    """Stands in for a standard stream that was closed at the start, so that the command still writes its files."""

    lost = False

    def write(self, text: str) -> int:
        self.lost |= bool(text)
        return len(text)


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 fine, 1 differences found or a rule broken, 2 could not do the job."""
    sys.stdout, sys.stderr = sys.stdout or _Closed(), sys.stderr or _Closed()
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(argv)
    try:
        guard_outputs(options)
        with collector_relaxed():
            status = _run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (Error, OSError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory")
    except Exception as error:
        # Left to Python, a fault of ours would exit with 1, which a CI gate reads as a broken rule.
        if os.environ.get("IRPARSE_TRACEBACK"):
            raise
        return _fail(f"internal error: {type(error).__name__}: {error} (IRPARSE_TRACEBACK=1 shows where)")
    if getattr(sys.stdout, "lost", False):
        return _fail("cannot print the result: standard output is closed")
    return status


def command() -> int:
    """Run `main` as all that this process does."""
    status = main()
    # On its way out, Python would walk all the graphs that are still there.
    gc.freeze()
    return status


def _run(options: Namespace) -> int:
    from irparse.cli.cached_commands import run_or_repeat

    module, _, function = options.handler.partition(":")
    return run_or_repeat(options, lambda: getattr(importlib.import_module(f"irparse.cli.{module}"), function)(options))


def _discard_output() -> None:
    """Python flushes once more on its way out, and would fail again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    with suppress(OSError):
        print(notice(message), file=sys.stderr)
    return 2
