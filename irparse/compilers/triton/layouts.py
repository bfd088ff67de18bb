"""An entry of TRITON_CACHE_DIR or TRITON_DUMP_DIR: a folder with a file for each stage of one kernel.

`capture` writes the entry as triton/KERNEL/, and the log of its passes as triton/KERNEL.log.
"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping

from irparse.compilers.triton.launches import stated_launch
from irparse.compilers.triton.timelines import is_triton_log
from irparse.dumps.entry import Dump, Entry, Skipped, Stored
from irparse.dumps.layouts import Claim, ClaimedFile, Layout, arrange_by_stage
from irparse.dumps.sequences import arrange_files
from irparse.knowledge.meanings import Launch

METADATA = "triton-metadata"
_STAGES = {"source": "mlir", "ttir": "mlir", "glir": "mlir", "ttgir": "mlir", "llir": "llvm", "ptx": "ptx"}
_MACHINE_CODE = dict.fromkeys(("cubin", "hsaco"), "a kernel's binary, not IR") | {
    "amdgcn": "AMD GPU assembly, which is not read",
    "sass": "NVIDIA machine code, which is not read",
}
_HASHED = re.compile(r"[A-Z2-7]{52}|[\da-f]{32}|[\da-f]{64}|[\w\-]{43}").fullmatch
_LAUNCHER = re.compile(r"(?:__triton_launcher|cuda_utils|hip_utils)[\w.\-]*\.(?:so|pyd)").fullmatch
_IS_METADATA = re.compile(rb'\{(?=.*?"num_warps": )(?=.*?"(?:hash|num_stages)": )', re.S).match
_OPTIONS = re.compile(rb'"(?:arch|num_warps|num_ctas|num_stages)": (\d{1,9})').findall
_IS_MLIR = re.compile(rb"^(?:#loc|#\w++ = |module\b)", re.M).search


def _is_entry(folder: str) -> bool:
    outer, name = os.path.split(folder)
    return bool(_HASHED(name)) or os.path.basename(outer) == "triton"


def _claim(folder: str, name: str, head: bytes) -> Claim | None:
    kernel, _, extension = name.rpartition(".")
    if extension in _STAGES and (extension != "source" or _IS_MLIR(head)):
        stage = list(_STAGES).index(extension)
        # Outside an entry, a file may be a user's copy, with more in it than the module.
        format = _STAGES[extension] if _is_entry(folder) else None
        return Claim(format, timeline=kernel, stage=(stage,), label=extension)
    if extension == "log" and os.path.basename(folder) == "triton":
        return Claim(label="log")
    if extension == "json" and name.startswith("__grp__"):
        return Claim(side="the list of a Triton cache entry's files")
    if extension == "json" and _IS_METADATA(head):
        options = tuple(map(int, _OPTIONS(head)))
        return Claim(side="a Triton kernel's metadata, not IR", side_kind=METADATA, timeline=kernel, detail=options)
    if _LAUNCHER(name) or name.endswith(".autotune.json"):
        return Claim(side="a launcher or tuning result of Triton's, not IR")
    return Claim(side=_MACHINE_CODE[extension]) if extension in _MACHINE_CODE else None


def _arrange(files: list[ClaimedFile], dump: Dump) -> None:
    """A stage that stands alone is a file like any other."""
    groups: defaultdict[tuple[str, str], list[ClaimedFile]] = defaultdict(list)
    others: list[ClaimedFile] = []
    for file in files:
        is_stage = file.claim.stage and len(file.entries) == 1 and not file.entries[0].pass_name
        (groups[file.folder, file.claim.timeline] if is_stage or file.side_file else others).append(file)
    compiled: dict[str, list[Entry]] = {}
    for (folder, kernel), group in groups.items():
        if len(group) == 1:
            others += group
            continue
        arrange_by_stage(group, dump)
        compiled[folder] = sorted((entry for file in group for entry in file.entries), key=lambda entry: entry.order)
        for entry in compiled[folder][1:]:
            entry.pass_name, entry.when = entry.label, "after"
        # Hashes change with every version, so the variants of an autotuned kernel go by their options.
        options = next((file.claim.detail for file in group if file.side_file), ())
        if _HASHED(os.path.basename(folder)):
            for entry in compiled[folder]:
                entry.order = (os.path.dirname(folder), 3, kernel, (-1, *options), folder, entry.order[3])
    arrange_files(others)
    repeated: set[Entry] = set()
    for log in others:
        stages = compiled.get(os.path.join(log.folder, log.name.removesuffix(".log")))
        if stages and log.claim.label == "log" and is_triton_log(log.entries):
            repeated.update(_continue_log(log, stages, dump))
    dump.entries = [entry for entry in dump.entries if entry not in repeated]


def _continue_log(log: ClaimedFile, stages: list[Entry], dump: Dump) -> list[Entry]:
    """The generated code follows the log's last pass. Returns the stages that the log holds too."""
    last = log.entries[-1]
    for entry in log.entries:
        entry.side_files = stages[0].side_files
    for position, entry in enumerate(stages, 1):
        entry.chain, entry.order = last.chain, (*last.order, position)
    repeated = [entry for entry in stages if _STAGES[entry.label] == "mlir"]
    dump.skipped += (Skipped(entry.path, f"the same IR as a dump in {log.name}") for entry in repeated)
    return repeated


def _launch(side_files: Mapping[str, Stored], function: str) -> Launch:
    return stated_launch(side_files[METADATA](), function) if METADATA in side_files else Launch()


LAYOUTS = (Layout(_claim, _arrange, _launch),)
