"""Records TVM's passes from inside the program. `irparse.dumps.manifest` reads what this writes."""

from __future__ import annotations

import importlib.util
import itertools
import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

SETTINGS_VARIABLE = "IRPARSE_CAPTURE"
MANIFEST = "irparse-capture.jsonl"
MANIFEST_VERSION = 1


class _ImportWatcher:
    """Calls back once a module has been imported, so that a program which never imports it pays nothing."""

    def __init__(self, name: str, callback: Callable[[Any], None]) -> None:
        self._name = name
        self._callback = callback
        self._searching = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self._name or self._searching:
            return None
        self._searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is not None and hasattr(spec.loader, "exec_module"):
            execute = spec.loader.exec_module

            def execute_then_call(module: Any) -> None:
                execute(module)
                if module.__name__ == name and self in sys.meta_path:
                    self._callback(module)

            spec.loader.exec_module = execute_then_call
        return spec


def when_imported(name: str, callback: Callable[[Any], None], undo: ExitStack) -> None:
    if name in sys.modules:
        callback(sys.modules[name])
    else:
        watcher = _ImportWatcher(name, callback)
        sys.meta_path.insert(0, watcher)
        undo.callback(sys.meta_path.remove, watcher)


def patch(owner: Any, name: str, replacement: Any, undo: ExitStack) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, replacement)


class _Recorder:
    def __init__(self, directory: str, before: Sequence[str], after: Sequence[str]) -> None:
        self.active = True
        self._root = directory
        self._wanted = {"before": before, "after": after}
        self._every_pass = not before and not after
        self._folder = ""
        self._process = 0
        self._count = 0
        self._last = ("", "")
        self._lock = threading.RLock()
        self._running: dict[int, list[tuple[str, float]]] = {}
        self._overhead = 0.0

    def _clock(self) -> float:
        """Time, less that spent on printing."""
        return time.perf_counter() - self._overhead

    def begin(self, module: Any, name: str) -> None:
        running = self._running.setdefault(threading.get_ident(), [])
        self._record(lambda: str(module), name, "before", len(running))
        running.append((name, self._clock()))

    def end(self, module: Any, name: str) -> None:
        now = self._clock()
        running = self._running.setdefault(threading.get_ident(), [])
        # A pass that raised never ends.
        while running and running[-1][0] != name:
            running.pop()
        seconds = now - running.pop()[1] if running else None
        self._record(lambda: str(module), name, "after", len(running), seconds)

    def built(self, library: Any) -> None:
        source = getattr(library, "inspect_source", None) or library.get_source
        self._record(lambda: str(source("ll")), None, None, 0)

    def _record(
        self, printer: Callable[[], str], name: str | None, when: str | None, depth: int, seconds: float | None = None
    ) -> None:
        wanted = name is None or self._every_pass or any(f".{name}".endswith(f".{w}") for w in self._wanted[str(when)])
        if not self.active or not wanted:
            return
        started = time.perf_counter()
        with self._lock:
            try:
                file = self._write(printer(), name, when)
            except Exception as error:  # the program must go on as if nobody were watching
                print(f"irparse: cannot dump {name or 'the LLVM IR'}: {error}", file=sys.stderr)
                file = f"{self._count:03}_not_printed"
            step = {"file": file, "pass_name": name, "when": when, "depth": depth, "seconds": seconds}
            self._append({**step, "label": "" if name else "codegen"})
            self._overhead += time.perf_counter() - started

    def _write(self, text: str, name: str | None, when: str | None) -> str:
        """Return the file's name. A pass's input is nearly always the file that was written last."""
        self._open_folder()
        if not text.strip():
            return ""
        if when != "before" or text != self._last[0]:
            extension = "ll" if name is None else "py" if "tvm.script" in text[:200] or "@I." in text[:200] else "relay"
            title = re.sub(r"[^\w.\-]", "_", name or "codegen")[:100]
            self._last = (text, f"{self._count:03}_{'before_' if when == 'before' else ''}{title}.{extension}")
            self._count += 1
            with open(os.path.join(self._folder, self._last[1]), "w", encoding="utf-8", newline="") as file:
                file.write(text)
        return self._last[1]

    def _open_folder(self) -> None:
        """Each process that compiles gets a folder of its own."""
        if self._process == os.getpid():
            return
        for number in itertools.count(1):
            self._folder = os.path.join(self._root, "tvm" if number == 1 else f"tvm-{number}")
            try:
                os.makedirs(self._folder)
            except FileExistsError:
                continue
            break
        self._process, self._count, self._last = os.getpid(), 0, ("", "")
        self._append({"version": MANIFEST_VERSION, "every_pass": self._every_pass})

    def _append(self, record: dict[str, Any]) -> None:
        try:
            self._open_folder()
            with open(os.path.join(self._folder, MANIFEST), "a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")
        except OSError as error:
            print(f"irparse: capture stops here: {error}", file=sys.stderr)
            self.active = False


def watch_tvm(directory: str, before: Sequence[str], after: Sequence[str], undo: ExitStack | None = None) -> None:
    stack = ExitStack() if undo is None else undo
    recorder = _Recorder(directory, before, after)
    stack.callback(setattr, recorder, "active", False)
    when_imported("tvm", lambda tvm: _instrument(tvm, recorder, stack), stack)


def _instrument(tvm: Any, recorder: _Recorder, undo: ExitStack) -> None:
    class Watcher:
        def run_before_pass(self, module: Any, info: Any) -> None:
            recorder.begin(module, str(info.name))

        def run_after_pass(self, module: Any, info: Any) -> None:
            recorder.end(module, str(info.name))

    instrument = tvm.ir.instrument.pass_instrument(Watcher)()
    context = tvm.transform.PassContext
    create, override = context.__init__, context.override_instruments

    def with_ours(instruments: Any) -> list[Any]:
        return [*(other for other in instruments or () if not instrument.same_as(other)), instrument]

    def create_watched(self: Any, *args: Any, **options: Any) -> None:
        # The fourth parameter is `instruments`.
        if len(args) > 3:
            create(self, *args[:3], with_ours(args[3]), *args[4:], **options)
        else:
            create(self, *args, **{**options, "instruments": with_ours(options.get("instruments"))})

    current = context.current()
    undo.callback(override, current, list(current.instruments))
    override(current, with_ours(current.instruments))
    patch(context, "__init__", create_watched, undo)
    patch(context, "override_instruments", lambda self, instruments: override(self, with_ours(instruments)), undo)
    _watch_llvm(tvm, recorder, undo)


def _watch_llvm(tvm: Any, recorder: _Recorder, undo: ExitStack) -> None:
    name = "target.build.llvm"
    build = tvm.get_global_func(name, allow_missing=True)
    register = getattr(tvm, "register_global_func", None) or tvm.register_func
    if build is None:
        return

    def build_and_record(module: Any, target: Any) -> Any:
        library = build(module, target)
        recorder.built(library)
        return library

    register(name, build_and_record, override=True)
    undo.callback(register, name, build, override=True)
