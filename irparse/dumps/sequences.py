"""Chains and orders the entries of files that follow no compiler's layout."""

import os
import re

from irparse.dumps.entry import Entry
from irparse.dumps.files import natural

# `3_name.txt`, and `2_3_canonicalize.mlir` in a tree with a folder for each nested operation.
_NUMBERED = re.compile(r"((?:\d{1,9}_)++)(.+?)(?:\.[a-z]{1,8})?")


def arrange_file(folder: str, file_name: str, entries: list[Entry]) -> None:
    """Numbered files are one timeline, and so are the marked dumps of one log. Any other text stands alone."""
    numbered = _NUMBERED.fullmatch(file_name)
    if numbered and len(entries) == 1:
        entry = entries[0]
        numbers = tuple(map(int, numbered[1].split("_")[:-1]))
        if entry.pass_name:
            for _ in numbers[1:]:
                folder = os.path.dirname(folder)
        else:
            name = file_name[file_name.index("_") + 1 : numbered.end(2)]
            numbers, entry.pass_name, entry.when, entry.number = numbers[:1], name, "after", numbers[0]
        entry.chain, entry.order = (folder, entry.linker), (folder, 1, numbers)
        return
    stem, extension = os.path.splitext(file_name)
    for position, entry in enumerate(entries):
        entry.order = (folder, 2, natural(stem), extension, position)
        if entry.pass_name or entry.label or entry.when:
            entry.chain = (entry.path, entry.linker, entry.rank, entry.chain_name)
        else:
            entry.chain, entry.label = (entry.path, position), file_name
            entry.chain_name = file_name if len(entries) == 1 else f"{file_name}#{position + 1}"
