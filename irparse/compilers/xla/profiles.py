"""What XLA's profiler and its NVTX ranges say, and the names under which XLA's instructions run."""

import re
from functools import partial
from pathlib import Path

from irparse.compilers.xla.profile_events import GRAPH, recordings_of
from irparse.compilers.xla.profile_files import Trace, read_space, read_trace, trace_files
from irparse.compilers.xla.protos.modules import decode_module
from irparse.compilers.xla.protos.schema import array_type
from irparse.errors import Error
from irparse.graph.site import Site
from irparse.knowledge.profiles import Helper, KernelNames, Profiler, Range, Recording

_SHARED_KERNEL = re.compile(r'\bdeduplicated_name="([^"]++)"')
_RANGE = re.compile(r"(?:\w*+:)?(Thunk|Xla\w++):#")
_RANGE_FIELD = re.compile(r"[#,](hlo_op|hlo_module|program_id)=([\w.\-<>]++)")
_GENERATED = re.compile(r"(?:wrapped_\w++|(?:[a-z\d]++_)*?fusion(?>_[a-z\d]++)*+)")
_COLLECTIVE_KERNEL = re.compile(r"(?:nccl|rccl|msccl)\w*?(AllReduce|AllGather|ReduceScatter|SendRecv|$)")
_COLLECTIVES = {
    "all-reduce": "AllReduce", "all-gather": "AllGather", "reduce-scatter": "ReduceScatter",
    **dict.fromkeys(("all-to-all", "ragged-all-to-all", "collective-permute", "send", "recv"), "SendRecv"),
}  # fmt: skip
_DEVICE_COPY = re.compile(r"memcpy ?(?:D2D|DtoD|Device-to-Device|\d++$)|CopyDeviceToDevice|copyBuffer", re.I)
_HELPERS = {Helper.BEFORE: re.compile(r"memset|fillBuffer", re.I), Helper.AFTER: re.compile(r"splitKreduce", re.I)}


def _read(path: Path) -> list[Recording] | None:
    files = trace_files(path)
    if not files:
        return None
    recordings = [recording for file in files for recording in _recordings(read_trace(file))]
    if not recordings:
        raise Error(f"{files[0]}: the trace holds no kernel of XLA; run the compiled function while the trace is on")
    return recordings


def _read_own(data: bytes, program: str) -> list[Recording]:
    recordings = _recordings(read_space(data))
    for recording in recordings:
        if recording.program != program:
            recording.is_other_program = True
    return recordings


def _recordings(trace: Trace) -> list[Recording]:
    recordings = recordings_of(trace.events)
    for recording in recordings:
        if recording.program in trace.modules:
            recording.module_types = partial(_instruction_types, trace.modules[recording.program])
    return recordings


def _instruction_types(data: bytes) -> dict[str, str]:
    instructions = (
        each for computation in decode_module(data).module.computations for each in computation.instructions
    )
    return {each.name: type for each in instructions if (type := array_type(each.shape))}


def _read_range(name: str) -> Range | None:
    """Read `TSL:XlaModule:#hlo_module=jit_f,program_id=4#` and `TSL:Thunk:#name=dense/dot,hlo_op=fusion.3#`."""
    kind = _RANGE.match(name)
    if kind is None:
        return None
    fields = dict(_RANGE_FIELD.findall(name))
    if kind[1] == "XlaModule":
        return Range(module=fields.get("hlo_module", ""), program=fields.get("program_id", ""))
    instruction = fields.get("hlo_op", "") if kind[1] == "Thunk" else ""
    # A loop has a range for its body and one for its condition, around those of their kernels.
    if instruction.endswith(("_body", "_condition")):
        return Range()
    return Range(instruction=instruction, is_graph=instruction.startswith(GRAPH))


def _shared_kernel(site: Site) -> str | None:
    match = _SHARED_KERNEL.search(site.node.loc)
    return match[1] if match else None


def _wrapped_operation(site: Site) -> str | None:
    opcode = site.name.removeprefix("hlo.")
    return opcode.removesuffix("-start") if opcode.endswith("-start") else None


def _family_of_site(site: Site) -> str:
    opcode = site.name.removeprefix("hlo.").removesuffix("-start")
    if opcode in _COLLECTIVES:
        return _COLLECTIVES[opcode]
    if opcode in ("custom-call", "fft", "triangular-solve", "cholesky") or site.attrs.get("kind") == "kCustom":
        return "library"
    # Any other instruction that ran, and not under its own name, ran as a copy.
    return "copy"


def _family_of_kernel(name: str) -> str | None:
    if _GENERATED.fullmatch(name):
        return None
    if collective := _COLLECTIVE_KERNEL.match(name.partition("(")[0]):
        return collective[1] or "collective"
    if _DEVICE_COPY.search(name):
        return "copy"
    return "transfer" if "memcpy" in name.lower() else "library"


def _helper(name: str) -> Helper | None:
    return next((helper for helper, pattern in _HELPERS.items() if pattern.search(name)), None)


_NAMES = KernelNames(
    "hlo", _shared_kernel, _wrapped_operation, _family_of_site, _family_of_kernel, _helper,
    frozenset(_COLLECTIVES.values()),
)  # fmt: skip
PROFILES = (Profiler(_read, read_own=_read_own, read_range=_read_range, kernel_names=_NAMES),)
