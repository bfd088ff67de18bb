"""The file names of an `--xla_dump_to` directory."""

import os
import re
from collections import defaultdict
from enum import IntEnum
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from irparse.dumps.entry import Dump, Entry, Skipped, Stored
from irparse.dumps.layouts import Claim, ClaimedFile, Layout
from irparse.knowledge.binaries import text_twin

_LONGEST_NAME = 255
_MODULE = re.compile(r"(lmhlo\.)?(\d{10,}\.)?module_(\d{1,9})(?:\.(.*))?")
_EXTENSION = re.compile(r"(?:\.hlo)?\.(?:txt|pb|hlo|mlir|ll|log)$")
_STEP = re.compile(r"(?:(.*)\.)?(\d{4,9})\.(.+?)\.after_(.+?)(?:\.before_(.+))?")
_END = re.compile(r"(?:(.*?)\.)??((?:sm_[\d.]++\w*?_|gfx\w*?_|[a-z]*+_)?(?:gpu_)?(before|after)_optimizations)")
_KERNEL = re.compile(r"(?:(.*)\.)?(ir-(no|with)-opt(-noconst)?)")
_SIDE_FILE = re.compile(
    r"(?:-buffer-assignment(?:-values)?|-memory-usage-report|-live-range|[._]thunk_\w++|autotune_results)(?:\.\w++)?$"
    r"|\.(?:debug_options|flagfile|ptx|textproto|pbtxt|o|cubin|hsaco|dot|html|config)$"
)
_KEPT = re.compile(r"-(buffer-assignment|live-range|memory-usage-report)$")
_ALLOCATION = re.compile(rb"^allocation \d++: (?:0x[0-9a-f]++, )?size (\d{1,19})", re.M)


class Stage(IntEnum):
    INPUT = 0
    BEFORE = 1
    SHARDY = 2
    STEP = 3
    AFTER = 4
    LMHLO = 5
    KERNEL = 6
    OTHER = 7
    SIDE = 8


class Name(NamedTuple):
    """What a file's name says."""

    module: tuple[str, int, str]
    """The directory, the module's number and the timestamp."""
    stage: Stage
    title: str = ""
    label: str = ""
    step: int = 0
    pipeline: str | None = None
    pass_name: str | None = None
    next_pass: str | None = None


HLO_STAGES = (Stage.BEFORE, Stage.STEP, Stage.AFTER)


def read_name(folder: str, file_name: str) -> Name | None:
    match = _MODULE.fullmatch(file_name) if len(file_name) <= _LONGEST_NAME else None
    if match is None:
        return _read_folder_name(folder, file_name)
    module = (folder, int(match[3]), match[2] or "")
    rest = _EXTENSION.sub("", match[4] or "")
    step = _STEP.fullmatch(rest)
    if _SIDE_FILE.search(file_name) and not (step and file_name.endswith(".txt") and step[5]):
        return Name(module, Stage.SIDE, rest, kept[1] if (kept := _KEPT.search(rest)) else "")
    if match[1]:
        return Name(module, Stage.LMHLO, rest, "lmhlo")
    if end := _END.fullmatch(rest):
        return Name(
            module, Stage.BEFORE if end[3] == "before" else Stage.AFTER, end[1] or "", f"{end[3]}_optimizations"
        )
    if step:
        return Name(module, Stage.STEP, step[1] or "", "", int(step[2]), step[3], step[4], step[5])
    if kernel := _KERNEL.fullmatch(rest):
        return Name(module, Stage.KERNEL, (kernel[1] or "") + (kernel[4] or ""), kernel[2], int(kernel[3] == "with"))
    return Name(module, Stage.OTHER, rest, rest)


def _read_folder_name(folder: str, file_name: str) -> Name | None:
    outer, own = os.path.split(folder)
    match = _MODULE.fullmatch(own)
    if match is None or match[1]:
        return None
    stem, extension = os.path.splitext(file_name)
    if os.path.basename(outer) == "shardy":
        stage, outer = Stage.SHARDY, os.path.dirname(outer)
    elif stem == "module" or extension == ".textproto":
        stage = Stage.INPUT if stem == "module" else Stage.SIDE
    else:
        return None
    label = "input" if stage is Stage.INPUT else stem.partition(".")[2] or stem
    return Name((outer, int(match[3]), match[2] or ""), stage, match[4] or "", label)


def _claim(folder: str, file_name: str, _: bytes) -> Claim | None:
    name = read_name(folder, file_name)
    if name and name.stage is Stage.SIDE:
        return Claim(side="a side file of XLA, not IR", side_kind=name.label or None, detail=name)
    return name and Claim("hlo" if name.stage in HLO_STAGES else None, detail=name)


def _drop_twins(files: list[ClaimedFile], dump: Dump) -> list[ClaimedFile]:
    """XLA can write a module both as text and as a proto; one snapshot is enough."""
    paths = {entry.path for entry in dump.entries}
    candidates = (*paths, *(skipped.path for skipped in dump.skipped if skipped.failed))
    twins = {path for path in candidates if text_twin(path) in paths}
    dump.entries = [entry for entry in dump.entries if entry.path not in twins]
    dump.skipped = [skipped for skipped in dump.skipped if skipped.path not in twins]
    dump.skipped += (Skipped(path, "the same module as its .txt twin") for path in sorted(twins))
    return [file for file in files if file.path not in twins]


def _arrange(files: list[ClaimedFile], dump: Dump) -> None:
    """Give the entries their passes, chains, order and side files."""
    files = _drop_twins(files, dump)
    named: list[tuple[Name, Entry]] = [(file.claim.detail, entry) for file in files for entry in file.entries]
    titles: defaultdict[tuple[str, int, str], set[str]] = defaultdict(set)
    for name, _ in named:
        if name.title and name.stage in (*HLO_STAGES, Stage.LMHLO):
            titles[name.module].add(name.title)

    def module_of(name: Name) -> tuple[tuple[str, int, str], str]:
        # Two processes can give one number to different modules, and XLA leaves out a name that is too long.
        known = sorted(titles[name.module], key=lambda title: (-len(title), title))
        fitting = (title for title in known if f"{name.title}.".startswith(f"{title}."))
        return name.module, next(fitting, known[0] if known else "")

    side_files: defaultdict[object, dict[str, Stored]] = defaultdict(dict)
    for file in files:
        if file.side_file:
            side_files[module_of(file.claim.detail)][file.claim.detail.label] = file.side_file
    steps: defaultdict[object, list[Entry]] = defaultdict(list)
    for position, (name, entry) in enumerate(sorted(named, key=lambda pair: (pair[0].stage, pair[0].step))):
        (folder, number, timestamp), title = module = module_of(name)
        branch = ""
        if name.stage in (Stage.SHARDY, Stage.KERNEL, Stage.OTHER):
            kernel = name.title.removeprefix(title).lstrip(".") if name.stage is not Stage.SHARDY else "shardy"
            branch = f"llvm{kernel}" if kernel in ("", "-noconst") else kernel
        entry.chain, entry.nested, entry.linker = (module, branch), bool(branch), "xla"
        entry.is_start, entry.is_boundary = name.stage is Stage.BEFORE, name.pass_name == "pipeline-start"
        entry.chain_name = (title or f"module_{number:04}") + (f"/{branch}" if branch else "")
        kernel_order = branch if name.stage >= Stage.KERNEL else ""
        entry.order = (folder, 0, number, timestamp, title, name.stage, kernel_order, position)
        entry.label = entry.label or name.label
        if name.stage is Stage.STEP:
            entry.pass_name, entry.when = name.pass_name, "after"
            entry.pipeline, entry.next_pass = name.pipeline, name.next_pass
            steps[module].append(entry)
        elif name.stage is Stage.AFTER:
            entry.side_files = side_files[module]
            if report := entry.side_files.get("buffer-assignment"):
                entry.buffer_bytes = partial(_buffer_total, report)
    dump.silent_passes.update(
        name.next_pass for name, _ in named if name.next_pass and name.next_pass != "pipeline-end"
    )
    for entries in steps.values():
        _mark_gaps(entries)


def _mark_gaps(steps: list[Entry]) -> None:
    # With a narrow --xla_dump_hlo_pass_re, a file follows the one before only if that one names it as next.
    every_pass = steps[0].pass_name == "pipeline-start"
    steps[0].follows = every_pass
    for earlier, entry in pairwise(steps):
        entry.follows = every_pass or earlier.next_pass == entry.pass_name


def _buffer_total(stored: Stored) -> int | None:
    sizes = _ALLOCATION.findall(stored())
    return sum(map(int, sizes)) if sizes else None


LAYOUTS = (Layout(_claim, _arrange),)
