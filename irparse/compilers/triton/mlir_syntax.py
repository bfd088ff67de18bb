"""What the MLIR reader has to know of Triton: its types, the results that it does not print, and its buffers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from irparse.compilers.mlir.text.syntax import DialectSyntax, Printed
from irparse.compilers.mlir.text.types import element_type, looks_like_type, mlir_type
from irparse.graph.piece import Access
from irparse.graph.types import Type
from irparse.reading.syntax import split_commas

GPU = ("ttg", "triton_gpu")
NVIDIA = ("ttng", "triton_nvidia_gpu")
AMD = ("amdg", "amdgpu")
_POINTER_BYTES = 8
_MEMORY = re.compile(r"!\w++\.memdesc<(.*)>", re.S).fullmatch
_POINTER = re.compile(r"!tt\.ptr<(.*)>", re.S).fullmatch
_PARTITION = re.compile(r"partition\d++[ (]").match
_SIZES = re.compile(r"tensor<(?>\d++x)*+").match


def _type(text: str) -> Type | None:
    """`!ttg.memdesc<2x64xf16, #shared, #smem>` is a buffer in shared or tensor memory."""
    if memory := _MEMORY(text):
        return replace(mlir_type(f"memref<{memory[1]}>"), text=text)
    return Type(text, stored_bytes=_POINTER_BYTES) if _POINTER(text) else None


def _printed(op: Printed) -> list[str]:
    """The types after the last colon. Where the operation fixes a type's name, only `<...>` is printed."""
    items = list(op.items)
    section = items[len(items) - items[::-1].index(":") :] if ":" in items else []
    return [item for item in section if item.startswith("<") or looks_like_type(item)]


def _after_arrow(op: Printed) -> list[str]:
    items = list(op.items)
    return [item for item in items[items.index("->") + 1 :] if looks_like_type(item)] if "->" in items else []


def _loaded(op: Printed) -> list[str]:
    """What a pointer points to, in the shape of the pointers. Triton 2 printed the result's type instead."""
    if "->" in op.items or not (printed := _printed(op)):
        return []
    sizes = _SIZES(printed[0])
    pointer = element_type(mlir_type(printed[0])).text if sizes else printed[0]
    match = _POINTER(pointer)
    pointee = (split_commas(match[1]) or [""])[0] if match else pointer
    return [printed[0].replace(pointer, pointee, 1)]


def _named(name: str, at: int) -> Callable[[Printed], list[str]]:
    return lambda op: [name * text.startswith("<") + text for text in _printed(op)[at:][:1]]


def _token(op: Printed) -> str:
    return "!triton_gpu.async.token" if op.name.startswith("triton_") else "!ttg.async.token"


def _tokens(op: Printed) -> list[str]:
    return [_token(op)] * len(op.types)


def _with_token(at: int) -> Callable[[Printed], list[str]]:
    """The token among the results is not printed."""

    def rule(op: Printed) -> list[str]:
        printed = _after_arrow(op)
        split = at if at >= 0 else len(printed)
        return [*printed[:split], *[_token(op)] * (len(op.types) - len(printed)), *printed[split:]]

    return rule


def _rows(dialects: Sequence[str], names: str) -> list[str]:
    return [f"{dialect}.{name}" for dialect in dialects for name in names.split()]


_RESULTS: dict[str, Callable[[Printed], list[str]]] = {
    "tt.load": _loaded,
    "tt.addptr": lambda op: _printed(op)[:1],
    "tt.split": lambda op: _after_arrow(op) * 2,
    "tt.unsplat": lambda op: [element_type(mlir_type(text)).text for text in _printed(op)[:1]],
    "tt.make_tensor_descriptor": _named("!tt.tensordesc", -1),
    "nvws.aref.create": _named("!nvws.aref", 0),
    **dict.fromkeys(("tt.make_tensor_ptr", "tt.advance"), _named("!tt.ptr", 0)),
    **dict.fromkeys(("nvws.aref.put.enter", "nvws.aref.get.enter"), _with_token(-1)),
    **dict.fromkeys(_rows(NVIDIA, "tmem_load"), _with_token(1)),
    **dict.fromkeys(("ttg.warp_id", *_rows(("nvg", "nvgpu"), "cluster_id warp_id")), lambda _: ["i32"]),
    **dict.fromkeys(_rows(("nvg", "nvgpu"), "tensor_memory_base"), lambda _: ["!llvm.ptr<6>"]),
    **dict.fromkeys((
        *_rows(GPU, "async_copy_global_to_local async_commit_group async_wait"),
        *_rows(NVIDIA, "tc_gen5_mma tc_gen5_mma_scaled tmem_store"),
        *_rows(AMD, """buffer_load_to_local async_wait async_copy_local_to_global async_tdm_copy_global_to_local
               async_tdm_wait async_tdm_intrinsic_wait"""),
    ), _tokens),
}  # fmt: skip

_VIEWS = "memdesc_index memdesc_subslice memdesc_subview memdesc_trans memdesc_reshape memdesc_reinterpret"
_ACCESS = {
    **dict.fromkeys((*_rows(GPU, _VIEWS), *_rows(NVIDIA, "tmem_subslice")), Access(view_of=0)),
    **dict.fromkeys((*_rows(GPU, "local_load local_gather"), *_rows(NVIDIA, "tmem_load")), Access(reads=(0,))),
    **dict.fromkeys(
        (*_rows(GPU, "local_store async_copy_global_to_local"), *_rows(NVIDIA, "tmem_store")),
        Access(writes=(1,), partial=True),
    ),
    **dict.fromkeys(_rows(NVIDIA, "warp_group_dot"), Access(reads=(0, 1))),
    **dict.fromkeys(_rows(NVIDIA, "tc_gen5_mma tc_gen5_mma_scaled"), Access((0, 1, 2), (2,), partial=True)),
}


def _results(op: Printed) -> Sequence[Type] | None:
    rule = None if op.generic else _RESULTS.get(op.name)
    return [mlir_type(text) for text in rule(op)] if rule else None


def _access(op: Printed) -> Access | None:
    access = _ACCESS.get(op.name)
    # The generic form lists the destination of `tmem_store` first.
    if access is None or (op.generic and op.name.endswith("tmem_store")):
        return None
    return access if max((*access.reads, *access.writes, 0)) < op.operands else None


MLIR_SYNTAX = (
    DialectSyntax(("tt", *GPU, *NVIDIA, *AMD, "nvws", "nvg", "nvgpu"), _type, _results, _access, _PARTITION),
)
