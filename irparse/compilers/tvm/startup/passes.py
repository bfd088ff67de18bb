"""Records TVM's passes, and the LLVM IR of each build."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture


def install(capture: Capture) -> None:
    """Wait for TVM to be imported."""
    capture.when_imported("tvm", lambda tvm: _watch(tvm, capture))


def _load(capture: Capture, name: str) -> Any:
    return capture.load(os.path.join(os.path.dirname(__file__), name))


def _watch(tvm: Any, capture: Capture) -> None:
    printer = _load(capture, "constants.py").Printer(tvm)
    _watch_passes(tvm, capture, printer)
    _watch_llvm(tvm, capture)
    _load(capture, "importer.py").watch(capture, printer.text)


def _watch_passes(tvm: Any, capture: Capture, printer: Any) -> None:
    class Watcher:
        def run_before_pass(self, module: Any, info: Any) -> None:
            capture.recorder("tvm").begin(str(info.name), lambda: printer.text(module))

        def run_after_pass(self, module: Any, info: Any) -> None:
            recorder = capture.recorder("tvm")
            recorder.end(str(info.name), lambda: printer.text(module))
            if not recorder.depth:
                printer.forget_unused()

    def run_and_forget_failures(run: Any, *args: Any, **options: Any) -> Any:
        recorder = capture.recorder("tvm")
        depth = recorder.depth
        try:
            return run(*args, **options)
        finally:
            recorder.abandon(depth)

    instruments = _load(capture, "instruments.py")
    instruments.attach(tvm, capture, Watcher)
    for owner, method in instruments.pass_starters(tvm):
        capture.wrap(owner, method, run_and_forget_failures)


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
