"""The signs of mistakes in torch.compile's graphs and output code, and their remedies in PyTorch."""

import re
from collections.abc import Callable, Collection, Sequence

from irparse.compilers.torch.formats import is_exported_program
from irparse.graph.memo import once
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.advice import Advisor
from irparse.knowledge.devices import operand_dtype
from irparse.knowledge.remarks import Remarks

_REMEDIES = {
    "does_not_fit": "Use a smaller batch, or wrap each block in torch.utils.checkpoint.checkpoint.",
    "does_not_fit.weights": "Shard the weights with FSDP's fully_shard, or store them in torch.bfloat16.",
    "large_temporary": "Compute it in chunks, so that it never exists whole.",
    "large_temporary.attention": (
        "If these are attention scores, use F.scaled_dot_product_attention, which does not store them."
    ),
    "upcast": "Cast back with .to(x.dtype) before the matmul, or run the model under torch.autocast.",
    "slow_precision": 'Call torch.set_float32_matmul_precision("high"), unless the result needs these digits.',
    "resharding": (
        "Remove the redistribute, or give it the placements that the value has already. If an operation between needs"
        " a whole axis, shard another."
    ),
    "unfused": (
        "If the operator works element by element or row by row, write it with PyTorch's own operators, which Inductor"
        " can fuse."
    ),
    "host_call": "Keep the value in a tensor, with torch.where or torch.cond in place of .item(), .tolist() or an if.",
    "graph_break": "Move this out of the compiled function. With fullgraph=True, torch.compile refuses any break.",
    "unrolled": "Compile the repeated block, with block.compile() for each, so that all layers share one graph.",
    "small_kernels": (
        'Use torch.compile(mode="reduce-overhead"), which launches them as one CUDA graph, or a larger batch.'
    ),
}
_READS_A_NUMBER = ("item", "_local_scalar_dense", "tolist")
_MATMULS = ("mm", "addmm", "bias_addmm", "bmm", "baddbmm", "matmul", "linear")
_TEMPLATES = ("triton_tem_fused_mm", "triton_tem_fused_addmm", "triton_tem_fused_bmm")
_FUSED_KERNELS = ("triton_poi_", "triton_per_", "triton_red_", "cpp_fused")
_OWN_NAMESPACES = ("extern.", "inductor.", "prims.", "mkl", "onednn.", "quantized", "c10d", "_c10d", "_dtensor.")
_FIRST_FRAME = "graph_0_"
_LATER_ATTEMPT = re.compile(r"\[[!\d/]++_\d++\]").match


def _host_call(site: Site) -> str | None:
    return "a tensor's value to reach Python" if site.name.rpartition(".")[2] in _READS_A_NUMBER else None


def _launches(site: Site, names: tuple[str, ...]) -> bool:
    return site.name == "inductor.launch" and site.node.symbols[0].startswith(names)


def _is_full_f32(matmul: Site, remarks: Sequence[Remarks]) -> bool:
    """Inductor warns once if the GPU has tf32 and it is not allowed. Convolutions use it all the same."""
    if not (matmul.name.rpartition(".")[2] in _MATMULS or _launches(matmul, _TEMPLATES)):
        return False
    return operand_dtype(matmul) == "f32" and any(each.first_line.startswith("TensorFloat32") for each in remarks)


def _may_hide_breaks(program: Program, graphs: Collection[str], remarks: Sequence[Remarks]) -> bool:
    """A trace, which has no first line, reports every break, and a log may not.

    At a break Dynamo traces the frame again up to there, or gives it up. What follows is another frame.
    """
    if program.format not in ("fx", "inductor") or is_exported_program(program.text):
        return False
    lines = [each.first_line for each in remarks]
    is_one_frame = bool(graphs) and all(name.startswith(_FIRST_FRAME) for name in graphs)
    return all(lines) and (not is_one_frame or any(map(_LATER_ATTEMPT, lines)))


def _gathered_shapes(program: Program) -> set[tuple[object, object]]:
    """Return the shapes before and after each all-gather."""
    return {
        (piece.type_of(node.operands[0]).shape, node.form.types[0].shape)
        for piece in program.pieces
        for node in piece.nodes
        if node.form.name.endswith(".all_gather_into_tensor") and node.operands and node.form.types
    }


def _takes_own_part(view: Site) -> bool:
    """All that is used of a gathered value is one part, with the shape that it had before."""
    if view.name != "inductor.reinterpret_tensor" or not view.node.operands:
        return False
    whole = view.node.operands[0]
    shapes = view.type.shape, view.piece.type_of(whole).shape
    return len(view.piece.users[whole]) == 1 and shapes in once(view.program, _gathered_shapes)


def _is_plain_custom_operator(site: Site) -> bool:
    """It maps one array to another of that shape. More arrays suggest a matmul, and a string a process group."""
    if "overload" not in site.attrs or site.name.startswith(_OWN_NAMESPACES):
        return False
    if "'" in site.form.text + "".join(site.attrs.values()):
        return False
    return [type.shape for type in site.operand_types if len(type.shape or ()) > 1] == [site.type.shape]


def _why_unfused(producer: Site, consumer: Site, users: int, _: Callable[[], Program]) -> str | None:
    """Where Inductor chose not to fuse its own kernels, the model can do little."""
    pairs = (producer, consumer), (consumer, producer)
    blocked = any(_is_plain_custom_operator(one) and _launches(other, _FUSED_KERNELS) for one, other in pairs)
    return "opaque" if blocked and users == 1 else None


ADVICE = (
    Advisor(
        lambda program: program.format in ("fx", "inductor", "torchscript", "lazy"),
        _REMEDIES,
        is_fused=lambda program: program.format == "inductor",
        host_call=_host_call,
        takes_own_part=_takes_own_part,
        is_full_f32=_is_full_f32,
        may_hide_breaks=_may_hide_breaks,
        why_unfused=_why_unfused,
        reasons={"opaque": "Inductor cannot see into a custom operator"},
    ),
)
