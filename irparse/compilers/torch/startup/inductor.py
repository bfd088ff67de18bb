"""Turns torch.compile's debug directory on, without the logging that TORCH_COMPILE_DEBUG adds."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture


def install(capture: Capture) -> None:
    """Wait for Inductor to be imported."""

    def watch(debug: Any) -> None:
        config = debug.config
        capture.patch(debug, "get_debug_dir", lambda: capture.folder("torch"))
        # The configuration can be per thread, so it is set where each compilation asks for it.
        capture.wrap(debug.DebugContext, "__enter__", enter)
        # What comes out of the caches on disk is not compiled, and so not dumped.
        capture.patch(config, "fx_graph_cache", False)
        capture.patch(config, "fx_graph_remote_cache", False)
        # Its pool of processes would compile Triton's kernels without the hooks.
        capture.patch(config, "compile_threads", 1)

    def enter(run: Any, context: Any) -> Any:
        config = sys.modules["torch._inductor.config"]
        context._stack.enter_context(config.patch({"trace.enabled": True, "trace.debug_dir": None}))
        return run(context)

    capture.when_imported("torch._inductor.debug", watch)
