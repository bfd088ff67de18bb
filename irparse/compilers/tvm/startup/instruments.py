"""Puts an instrument into every `PassContext` of a program, beside the program's own."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture


def pass_starters(tvm: Any) -> list[tuple[Any, str]]:
    """The first method covers threads that run already, and the second passes that C++ starts on a new one."""
    return [(tvm.transform.Pass, "__call__"), (threading.Thread, "_bootstrap_inner")]


def attach(tvm: Any, capture: Capture, instrument_class: type) -> None:
    """Make an instrument of the class, which sees every pass until the capture ends."""
    instrument = tvm.ir.instrument.pass_instrument(instrument_class)()
    context = tvm.transform.PassContext
    override = context.override_instruments

    def without_ours(instruments: Any) -> list[Any]:
        return [other for other in instruments or () if not instrument.same_as(other)]

    def with_ours(instruments: Any) -> list[Any]:
        return [*without_ours(instruments), instrument]

    def create_with_ours(create: Any, self: Any, *args: Any, **options: Any) -> None:
        # The fourth parameter is `instruments`.
        if len(args) > 3:
            create(self, *args[:3], with_ours(args[3]), *args[4:], **options)
        else:
            create(self, *args, **{**options, "instruments": with_ours(options.get("instruments"))})

    @contextmanager
    def joined() -> Iterator[None]:
        """Each thread has a default context of its own, which Python did not create."""
        current = context.current()
        missing = not any(instrument.same_as(other) for other in current.instruments)
        if missing:
            override(current, with_ours(current.instruments))
        try:
            yield
        finally:
            if missing:
                override(current, without_ours(current.instruments))

    def run_joined(run: Any, *args: Any, **options: Any) -> Any:
        with joined():
            return run(*args, **options)

    capture.undo.enter_context(joined())
    capture.wrap(context, "__init__", create_with_ours)
    capture.patch(context, "override_instruments", lambda self, instruments: override(self, with_ours(instruments)))
    for owner, method in pass_starters(tvm):
        capture.wrap(owner, method, run_joined)
