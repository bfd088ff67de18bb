"""The files that TVM's pass instruments, TileLang's trace and `tvmc --dump-code` write."""

import os
import re

from irparse.dumps.layouts import Claim, Layout

# `006_tirx.BindTarget.py`, `10_Simplify_ir.cc` and `69_ThreadSync_before.tir`.
_PASS_FILE = re.compile(r"\d{1,9}_(.+?)(?:_ir\.cc|\.(?:py|txt|log|relay|tir|dat|ir))")
_SCRIPT_START = b"# from tvm.script "
_LOWERING_ORDER = {".relay": 0, ".tir": 1}


def _claim(_: str, name: str, head: bytes) -> Claim | None:
    if match := _PASS_FILE.fullmatch(name):
        # A dump that a crash left empty counts too.
        is_script = name.endswith(".py") and _SCRIPT_START.startswith(head[: len(_SCRIPT_START)])
        return Claim("tvmscript" if is_script else None, pass_name=match[1], noisy=True, linker="tvm")
    stage = _LOWERING_ORDER.get(os.path.splitext(name)[1])
    return None if stage is None else Claim(stage=(stage,))


LAYOUTS = (Layout(_claim, None),)
