"""The files of `-ir-dump-directory`. Each holds one banner, which names the pass."""

import re

from irparse.dumps.entry import Dump
from irparse.dumps.layouts import Claim, ClaimedFile, Layout

_NAME = re.compile(r"(\d{1,9})-([\da-f]{8,16})-(?:module|function|scc|loop|machine)-.*-(before|after|invalidated)\.ll")


def _claim(_: str, name: str, __: bytes) -> Claim | None:
    match = _NAME.fullmatch(name)
    return Claim(timeline=match[2], stage=(int(match[1]), match[3] != "before")) if match else None


def _arrange(files: list[ClaimedFile], _: Dump) -> None:
    """The hash in a name is that of the module."""
    for file in files:
        for position, entry in enumerate(file.entries):
            entry.chain, entry.linker = (file.folder, "llvm", file.claim.timeline), "llvm"
            entry.order = (file.folder, 3, file.claim.timeline, file.claim.stage, position)


LAYOUTS = (Layout(_claim, _arrange),)
