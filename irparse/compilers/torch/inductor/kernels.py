"""What one generated kernel takes, and how much it computes, loads and stores, counted from its C++ or Triton code.

Each statement runs once for each point of the axes that its operands depend on. That holds for the kernels that
Inductor writes from loops. Templates and the user's own Triton kernels are not counted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from irparse.graph.types import normal_dtype
from irparse.reading.driver import memoized
from irparse.reading.syntax import split_commas

Term = tuple[str, ...]
"""A product of extents. Each is a number, or an expression over the kernel's parameters."""

_DTYPES = {
    "at::Half": "f16", "at::BFloat16": "bf16", "at::Float8_e4m3fn": "f8e4m3fn", "at::Float8_e5m2": "f8e5m2",
    "fp16": "f16", "fp32": "f32", "fp64": "f64", "fp8e4nv": "f8e4m3fn", "fp8e5": "f8e5m2", "fp8e4b8": "f8e4m3fnuz",
}  # fmt: skip
_CPP_SIGNATURE = re.compile(r'extern "C"[^(;]{1,200}+\(([^()]*+)\)').search
_TRITON_SIGNATURE = re.compile(r"^def \w++\((.*)\):$", re.M).search
_TRITON_TYPES = re.compile(r"'signature': \{([^{}]*+)\}").search
_TRITON_TYPE = re.compile(r"'?(\w++)'?: '([^']*+)'").findall
_MUTATED = re.compile(r"'mutated_arg_names': \[([^\]]*+)\]").search
_WORDS = re.compile(r"\b[A-Za-z_]\w*+").findall
_POINTER = re.compile(r"(?:in_out|in|out)_ptr\d++").fullmatch
_STORED = re.compile(
    r"(?:store|atomic_\w{1,20}+(?:<[^<>]{0,80}+>)?)\(&?(?:tl\.make_block_ptr\()?(\w++)|\A(\w++)\[.*\] \+?= "
    r"|\Atranspose_mxn.*, (\w*out_ptr\d++) \+ [^,]*+, [^,]*+\Z"
).search
_MATMUL = re.compile(r"\bdot(?:_scaled)?\(|gemm|_mma\b").search
_PROGRAM_ID = re.compile(r"\bpid\b").search
_ASSIGNMENT = re.compile(r"(?:[\w:<>]++ )?(\w++(?>, \w++)*+),?(?:: tl\.constexpr)? = (.*+)").fullmatch
_ARITHMETIC = re.compile(
    r"tmp\w{0,30}+\)? (?:[-+*/%&|^?]|[<>=!]=?|//|<<|>>|&&|\|\|) |\A[-~!]\(?tmp|convert<(?!int64_t)|\Atmp\d++\.to\("
    r"|(?:maximum|minimum|max|min|max2|min2|_nan|_with_index|where|blendv|abs|neg|floor|ceil|round|sum|prod|any|_combine"
    r"|welford|_reduce)\("
).search
_NOT_ARITHMETIC = re.compile(r"reduce_all|where\([xyzr]\w*mask|\A[\w.]++\(_tmp|welford\(tmp\d++_mean").search
_CAST = re.compile(r"static_cast<\w++>|(?<=\d)LL?\b")
_LOOP = re.compile(r"for ?\(\w++ (x\d++)=(.+?); \1<(.+?);").match
_RANGE = re.compile(r"(x\d++) >= ([^&]+?) && \1 < ([^&]++)").findall
_AXIS = re.compile(r"\b([xyz]|r\d++_|r)numel\b").findall
_REDUCES = re.compile(r"\b(?:sum|prod|any|max2|min2|\w{3}_with_index|welford|online_softmax_reduce)\(").search
_DEPTH = re.compile(r"^\s*+(?:constexpr int64_t )?K = (\d{1,18});?$", re.M).search


class Parameter(NamedTuple):
    """One parameter of a kernel."""

    name: str
    dtype: str | None = None
    """The dtype of the elements, if it is a pointer."""
    written: bool = False


@dataclass
class Counts:
    """The work of one run, as sums of terms."""

    flops: list[Term] = field(default_factory=list)
    loads: dict[str, list[Term]] = field(default_factory=dict)
    stores: dict[str, list[Term]] = field(default_factory=dict)


def _dtype(spelling: str) -> str:
    return _DTYPES.get(spelling) or normal_dtype(spelling.removesuffix("_t"))


def _kernel_start(text: str) -> int:
    """Where a Triton kernel starts. The functions that it calls may stand above or below it."""
    return max(text.find("@triton.jit", max(text.find("triton_meta="), 0)), 0)


def parameters_of(text: str) -> list[Parameter]:
    """Read the parameters that a launch gives, from the whole text of the kernel's definition."""
    if declared := _CPP_SIGNATURE(text):
        parts = (each.rpartition(" ") for each in split_commas(" ".join(declared[1].split())))
        return [
            Parameter(name, _dtype(type.removeprefix("const ")[:-1]), not type.startswith("const "))
            if type.endswith("*")
            else Parameter(name)
            for type, _, name in parts
        ]
    signature, listed, mutated = _TRITON_SIGNATURE(text, _kernel_start(text)), _TRITON_TYPES(text), _MUTATED(text)
    types = dict(_TRITON_TYPE(listed[1])) if listed else {}
    written = {
        *_WORDS(mutated[1] if mutated else ""),
        *(store[1] for line in text.split("\n") if (store := _STORED(line))),
    }
    found = []
    for at, each in enumerate(split_commas(signature[1]) if signature else ()):
        name = each.partition(":")[0].strip()
        type = types.get(name) or types.get(str(at), "")
        if type == "constexpr" or "constexpr" in each:
            continue
        is_pointer = type.startswith("*")
        found.append(
            Parameter(name, _dtype(type[1:]), name in written or "out_ptr" in name) if is_pointer else Parameter(name)
        )
    return found


def code_of(name: str, text: str) -> str:
    """The code without its name, and without Triton's decorator, which holds hashes of the machine and the build."""
    lines = text[_kernel_start(text) :].replace(name, "kernel").split("\n")[1:-1]
    return "\n".join(line.strip() for line in lines if line.strip() and not line.startswith("#include"))


def has_matmul(code: str) -> bool:
    """Whether it calls Triton's `dot`, or one of Inductor's routines for a matmul."""
    return _MATMUL(code) is not None


def matmul_depth(code: str) -> int | None:
    """The size of the summed axis, which a matmul's template states."""
    depth = _DEPTH(code)
    return int(depth[1]) if depth else None


def _cpp_statements(code: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each statement, with the extent of each loop around it. A condition splits a loop into its body and its tail."""
    scopes: list[dict[str, str]] = [{}]
    opened: dict[str, str] = {}
    for line in _CAST.sub("", code).split("\n"):
        if line == "{":
            scopes.append({**scopes[-1], **opened})
            opened = {}
        elif line.startswith("}"):
            del scopes[max(len(scopes) - 1, 1) :]
        elif loop := _LOOP(line[:1000]):
            opened = {loop[1]: f"{loop[3]} - {loop[2]}"}
        elif line.startswith("if(C10_"):
            opened = {axis: f"{end.strip()} - {start}" for axis, start, end in _RANGE(line[:1000].removesuffix("))"))}
        elif not line.startswith(("for", "#", "TORCH_CHECK")):
            yield line.replace("_inner", "").replace("_tail", "").removesuffix(";"), scopes[-1]


def _triton_statements(code: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each statement, with the kernel's axes under the names of their indices."""
    signature, *lines = code.split("\n")
    extents = {f"{axis}index": f"{axis}numel" for axis in _AXIS(signature)}
    return ((line, extents) for line in lines if not line.startswith("tl.device_assert"))


@memoized
def counts_of(code: str) -> Counts | None:
    """Count a kernel's work. None if Inductor did not write it from loops."""
    declared = _CPP_SIGNATURE(code)
    if "out_ptr" not in code or not (declared or "xindex = xoffset" in code) or has_matmul(code) or _PROGRAM_ID(code):
        return None
    counts = Counts()
    axes_of: dict[str, frozenset[str]] = {}
    aliases: dict[str, str] = {}
    for line, extents in _cpp_statements(code[declared.end() :]) if declared else _triton_statements(code):
        assignment = _ASSIGNMENT(line)
        targets, value = (assignment[1].split(", "), assignment[2]) if assignment else ([], line)
        words = _WORDS(value)
        if targets and _POINTER(targets[0]):
            aliases[targets[0]] = value
            continue
        used = (
            frozenset(extents)
            if value.startswith("[&]")
            else frozenset(words).union(*(axes_of.get(word, ()) for word in words))
        )
        axes = used.intersection(extents)
        term = tuple(extents[axis] for axis in sorted(axes))
        pointers = [word for word in words if _POINTER(word)]
        stored = _STORED(line)
        for pointer in pointers:
            is_store = stored is not None and pointer in stored.groups()
            own = aliases.get(pointer, pointer)
            # What the kernel has just stored does not come from memory again.
            if is_store or own not in counts.stores:
                (counts.stores if is_store else counts.loads).setdefault(own, []).append(term)
        if axes and not pointers and "tmp" in value and _ARITHMETIC(value) and not _NOT_ARITHMETIC(value):
            counts.flops.append(term)
        if not declared and _REDUCES(value):
            axes = frozenset(axis for axis in axes if not axis.startswith("r"))
        axes_of.update(dict.fromkeys(targets, axes))
    return counts
