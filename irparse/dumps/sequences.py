"""Chains and orders the entries of files that no compiler's layout arranges."""

import os
import re
from collections import defaultdict
from typing import NamedTuple

from irparse.dumps.entry import Entry, When
from irparse.dumps.files import natural
from irparse.dumps.layouts import ClaimedFile

# `2_3_canonicalize`, in a tree with a folder for each nested operation.
_TREE_NUMBERS = re.compile(r"(?>\d{1,9}_)++(?=.)").match
_EXTENSION = re.compile(r"\.[a-z][a-z\d]{0,8}$")
_STAGE = r"(?i:phase|stage|step|pass)"
_NUMBERED = re.compile(rf"(|.*?[._\-]|.*?{_STAGE})(\d{{1,9}})(?:([._\-])(.+))?").fullmatch
_ENDS_IN_STAGE = re.compile(rf"(.*?){_STAGE}[._\-]?").fullmatch
_WHEN = re.compile(r"(.+)[._\-](before|after)").fullmatch


class _Numbered(NamedTuple):
    """A file with one unmarked text and a number in its name."""

    number: int
    name: str
    when: When
    entry: Entry
    certain: bool
    """Its name alone shows that it is a step, and not one of several models."""


def arrange_files(files: list[ClaimedFile]) -> None:
    """Numbered files are one timeline, and so are the marked dumps of one log. Any other text stands alone."""
    groups: defaultdict[tuple[str, str], list[_Numbered]] = defaultdict(list)
    unnumbered: dict[tuple[str, str], Entry] = {}
    for file in files:
        _arrange_alone(file)
        if len(file.entries) != 1:
            continue
        entry, stem = file.entries[0], _EXTENSION.sub("", file.name)
        if entry.pass_name:
            _arrange_marked(file, entry)
        elif match := _NUMBERED(stem):
            groups[file.folder, match[1]].append(_numbered(file, match))
        else:
            unnumbered[file.folder, stem] = entry
    for (folder, prefix), group in groups.items():
        if (stage := _ENDS_IN_STAGE(prefix)) and (final := unnumbered.get((folder, f"{stage[1]}final"))):
            group.append(_Numbered(max(file.number for file in group) + 1, "final", "after", final, True))
        if _is_sequence(prefix, group):
            for number, name, when, entry, _ in group:
                entry.pass_name, entry.when, entry.number, entry.label = name, when, number, ""
                entry.chain, entry.chain_name = (folder, "numbered", prefix), "" if stage else prefix.rstrip("._-")
                entry.order = (folder, 1, prefix, (number,), when == "after")


def _arrange_alone(file: ClaimedFile) -> None:
    stem, extension = os.path.splitext(file.name)
    stem_order = natural(stem)
    for position, entry in enumerate(file.entries):
        entry.order = (file.folder, 2, stem_order, not file.claim.stage, file.claim.stage, extension, position)
        if entry.pass_name or entry.label or entry.when:
            entry.chain = (entry.path, entry.linker, entry.rank, entry.chain_name)
        else:
            entry.chain, entry.label = (entry.path, position), file.name
            entry.chain_name = file.name if len(file.entries) == 1 else f"{file.name}#{position + 1}"


def _arrange_marked(file: ClaimedFile, entry: Entry) -> None:
    """Arrange a numbered file that holds one marked dump. Each number after the first stands for a folder."""
    if match := _TREE_NUMBERS(file.name):
        numbers, folder = tuple(map(int, match[0].split("_")[:-1])), file.folder
        for _ in numbers[1:]:
            folder = os.path.dirname(folder)
        entry.chain, entry.order = (folder, entry.linker), (folder, 1, "", numbers, entry.when == "after")


def _numbered(file: ClaimedFile, match: re.Match[str]) -> _Numbered:
    prefix, number, separator, name = match.groups()
    entry = file.entries[0]
    name = file.claim.pass_name or name or re.split(r"[._\-](?!\d)", match[0])[-1]
    when: When = "after"
    if side := _WHEN(name):
        name, when = side[1], "before" if side[2] == "before" else "after"
    if file.claim.linker:
        entry.linker = file.claim.linker
    return _Numbered(int(number), name, when, entry, not prefix and separator == "_")


def _is_sequence(prefix: str, group: list[_Numbered]) -> bool:
    """`batch_8` and `batch_32` are two models. `ir_0` and `ir_1` are one, as are `m.3.abi` and `m.5.flow`."""
    numbers = {file.number for file in group}
    if any(file.certain for file in group):
        return True
    if len(group) < 2 or len({(file.number, file.when) for file in group}) < len(group):
        return False
    named = prefix.endswith(".") and all(not file.name[-1].isdigit() for file in group)
    return not prefix or named or bool(_ENDS_IN_STAGE(prefix)) or max(numbers) - min(numbers) < len(numbers)
