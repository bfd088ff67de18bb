"""The files that TVM's pass instruments and `tvmc --dump-code` write."""

import os
import re

from irparse.dumps.entry import Dump
from irparse.dumps.files import natural
from irparse.dumps.layouts import Claim, ClaimedFile, Layout
from irparse.dumps.sequences import arrange_file

# `006_tirx.BindTarget.py` and `10_Simplify_ir.cc`.
_PASS_FILE = re.compile(r"(\d{1,9})_(.+?)(?:_ir\.cc|\.(?:py|txt|log|relay|tir|dat|ir))?")
_SCRIPT_START = b"# from tvm.script "
_FORMATS = (None, "tvmscript", "relay", "tir-text")
_LOWERING_ORDER = {".relay": 0, ".tir": 1, ".ll": 2}


def _claim_pass_file(_: str, name: str, head: bytes) -> Claim | None:
    match = _PASS_FILE.fullmatch(name)
    if match is None:
        return None
    # A dump that a crash left empty counts too.
    is_script = name.endswith(".py") and _SCRIPT_START.startswith(head[: len(_SCRIPT_START)])
    return Claim(
        "tvmscript" if is_script else None, stage=(int(match[1]),), pass_name=match[2], noisy=True, detail=name
    )


def _arrange_pass_files(files: list[ClaimedFile], _: Dump) -> None:
    for folder, _path, claim, entries, _side_file in files:
        if len(entries) != 1 or entries[0].format not in _FORMATS or entries[0].linker not in (None, "tvm"):
            arrange_file(folder, claim.detail, entries)
            continue
        entry = entries[0]
        if not entry.pass_name:
            entry.pass_name, entry.when, entry.number = claim.pass_name, "after", claim.stage[0]
        entry.linker, entry.chain, entry.order = "tvm", (folder, "tvm"), (folder, 1, claim.stage)


def _claim_code_file(_: str, name: str, __: bytes) -> Claim | None:
    return Claim(detail=name) if name.endswith((".relay", ".tir")) else None


def _arrange_code_files(files: list[ClaimedFile], dump: Dump) -> None:
    """Files that differ only in their extension go in the order of lowering."""
    for file in files:
        arrange_file(file.folder, file.claim.detail, file.entries)
    stems = {os.path.splitext(file.path)[0] for file in files}
    for entry in dump.entries:
        stem, extension = os.path.splitext(entry.path)
        if stem in stems and entry.order[1] == 2:
            rank = f"{_LOWERING_ORDER.get(extension, 3)}{extension}"
            entry.order = (entry.order[0], 2, natural(os.path.basename(stem)), rank, entry.order[-1])


LAYOUTS = (
    Layout(_claim_pass_file, _arrange_pass_files),
    Layout(_claim_code_file, _arrange_code_files),
)
