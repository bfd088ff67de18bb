"""Records TVM's passes, and the LLVM IR of each build."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture


def install(capture: Capture) -> None:
    """Wait for TVM to be imported."""
    capture.when_imported("tvm", lambda tvm: _watch(tvm, capture))


def _watch(tvm: Any, capture: Capture) -> None:
    constants, importer = (
        capture.load(os.path.join(os.path.dirname(__file__), name)) for name in ("constants.py", "importer.py")
    )
    printer = constants.Printer(tvm)
    _watch_passes(tvm, capture, printer)
    _watch_llvm(tvm, capture)
    importer.watch(capture, printer.text)


def _watch_passes(tvm: Any, capture: Capture, printer: Any) -> None:
    class Watcher:
        def run_before_pass(self, module: Any, info: Any) -> None:
            capture.recorder("tvm").begin(str(info.name), lambda: printer.text(module))

        def run_after_pass(self, module: Any, info: Any) -> None:
            recorder = capture.recorder("tvm")
            recorder.end(str(info.name), lambda: printer.text(module))
            if not recorder.depth:
                printer.forget_unused()

    instrument = tvm.ir.instrument.pass_instrument(Watcher)()
    context = tvm.transform.PassContext
    override = context.override_instruments

    def with_ours(instruments: Any) -> list[Any]:
        return [*(other for other in instruments or () if not instrument.same_as(other)), instrument]

    def create_watched(create: Any, self: Any, *args: Any, **options: Any) -> None:
        # The fourth parameter is `instruments`.
        if len(args) > 3:
            create(self, *args[:3], with_ours(args[3]), *args[4:], **options)
        else:
            create(self, *args, **{**options, "instruments": with_ours(options.get("instruments"))})

    @contextmanager
    def joined() -> Iterator[None]:
        """Each thread has a default context of its own, which Python did not create."""
        current = context.current()
        others = list(current.instruments)
        missing = not any(instrument.same_as(other) for other in others)
        if missing:
            override(current, with_ours(others))
        try:
            yield
        finally:
            if missing:
                override(current, [other for other in current.instruments if not instrument.same_as(other)])

    def run_watched(run: Any, *args: Any, **options: Any) -> Any:
        recorder = capture.recorder("tvm")
        depth = recorder.depth
        try:
            with joined():
                return run(*args, **options)
        finally:
            recorder.abandon(depth)

    capture.undo.enter_context(joined())
    capture.wrap(context, "__init__", create_watched)
    capture.patch(context, "override_instruments", lambda self, instruments: override(self, with_ours(instruments)))
    # The first covers threads that run already, the second passes that C++ starts on a new one.
    capture.wrap(tvm.transform.Pass, "__call__", run_watched)
    capture.wrap(threading.Thread, "_bootstrap_inner", run_watched)


def _watch_llvm(tvm: Any, capture: Capture) -> None:
    name = "target.build.llvm"
    build = tvm.get_global_func(name, allow_missing=True)
    register = getattr(tvm, "register_global_func", None) or tvm.register_func
    if build is None:
        return

    def build_and_record(module: Any, target: Any) -> Any:
        library = build(module, target)
        source = getattr(library, "inspect_source", None) or library.get_source
        capture.recorder("tvm").add("codegen", lambda: (str(source("ll")), "ll"))
        return library

    register(name, build_and_record, override=True)
    capture.undo.callback(register, name, build, override=True)
