"""Skips TVM's passes. `disabled_pass` reaches only those in a Sequential, so an instrument does it."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture

_INSTRUMENTS = os.path.join(os.path.dirname(__file__), "..", "startup", "instruments.py")


def install(capture: Capture) -> None:
    """Wait for TVM to be imported."""
    capture.when_imported("tvm", lambda tvm: _skip(tvm, capture))


def _skip(tvm: Any, capture: Capture) -> None:
    skipped = set(capture.wanted["before"])
    runs: Counter[str] = Counter()

    class Skipper:
        def should_run(self, module: Any, info: Any) -> bool:
            name = str(info.name)
            runs[name] += 1
            return skipped.isdisjoint((name, f"{name}#{runs[name]}"))

    capture.load(_INSTRUMENTS).attach(tvm, capture, Skipper)
