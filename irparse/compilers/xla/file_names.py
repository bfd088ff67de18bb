"""The file names of an `--xla_dump_to` directory."""

import os
import re
from enum import IntEnum
from typing import NamedTuple

_LONGEST_NAME = 255
_MODULE = re.compile(r"(lmhlo\.)?(\d{10,}\.)?module_(\d{1,9})(?:\.(.*))?")
_EXTENSION = re.compile(r"(?:\.hlo)?\.(?:txt|pb|hlo|mlir|ll|log)$")
_STEP = re.compile(r"(?:(.*)\.)?(\d{4,9})\.(.+?)\.after_(.+?)(?:\.before_(.+))?")
_END = re.compile(r"(?:(.*?)\.)??((?:sm_[\d.]++\w*?_|gfx\w*?_|[a-z]*+_)?(?:gpu_)?(before|after)_optimizations)")
_KERNEL = re.compile(r"(?:(.*)\.)?(ir-(no|with)-opt(-noconst)?)")
_SIDE_FILE = re.compile(
    r"(?:-buffer-assignment(?:-values)?|-memory-usage-report|-live-range|[._]thunk_\w++|autotune_results"
    r"|\.(?:tpu_comp_env|execution_options|hlo_module_config|target_arguments|transfer_stats))(?:\.\w++)?$"
    r"|\.(?:debug_options|flagfile|ptx|textproto|pbtxt|o|cubin|hsaco|dot|html|config)$"
)
_KEPT = re.compile(r"-(buffer-assignment|live-range|memory-usage-report)$")
_LATE = re.compile(r"(?:(.*)\.)?(after_optimizations_(before|after)_buffer_assignment)")


class Stage(IntEnum):
    """The kinds of file, in the order in which they are written."""

    INPUT = 0
    BEFORE = 1
    SHARDY = 2
    STEP = 3
    LATE = 4
    AFTER = 5
    LMHLO = 6
    KERNEL = 7
    OTHER = 8
    SIDE = 9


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


HLO_STAGES = (Stage.BEFORE, Stage.STEP, Stage.LATE, Stage.AFTER)


def read_name(folder: str, file_name: str) -> Name | None:
    """None if XLA did not name the file."""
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
    if late := _LATE.fullmatch(rest):
        return Name(module, Stage.LATE, late[1] or "", late[2], int(late[3] == "after"))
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
