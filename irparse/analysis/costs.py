"""What a function costs with all that it calls. A loop's body counts once, and every branch counts."""

from typing import NamedTuple

from irparse.analysis.flops import flops_of
from irparse.analysis.tally import is_fused_function, known_sum
from irparse.graph.categories import category_of
from irparse.graph.fingerprint import part_digests
from irparse.graph.memory_edges import memory_edges
from irparse.graph.piece import Node, Piece
from irparse.graph.program import Program

_WORK = frozenset({
    "fusion", "matmul", "convolution", "collective", "transpose", "copy", "convert", "reduction", "shape",
    "arithmetic", "call", "other",
})  # fmt: skip
_FREE_OF_WORK = (
    ".bitcast",
    ".empty",
    ".dim",
    ".cast",
    ".shape_of",
    ".null_value",
    ".match_cast",
    ".after-all",
    ".opt-barrier",
)
_LAUNCHES = (".dispatch", ".tvm_op", ".launch_func", ".call_lowered", ".invoke_tvm_op", ".call_dps_packed", ".call_tir")
_PLAIN_CALLS = ("core.call", "func.call", "hlo.call", "util.call", "prim.CallMethod", "prim.CallFunction")
_ARRAY_DIALECTS = ("relay.", "relax.", "aten.", "lmhlo")
# In loops of scalar code, and behind a kernel's name, a matmul cannot be told from other arithmetic.
_HIDES_FLOPS = (
    "tir.store", "llvm.", "vm.", "hal.", "stream.", "vector.", "linalg.generic", "prim.Call", "affine.store",
    "memref.store", "graph.tvm_op", "relax.call_dps_packed", "relay.call_lowered", "relay.vm.",
)  # fmt: skip


class Cost(NamedTuple):
    kernels: int | None = 0
    flops: int | None = 0
    critical_path: int | None = 0
    loop_depth: int | None = 0


UNKNOWN_COST = Cost(None, None, None, None)


def costs_of(program: Program) -> list[Cost]:
    """By part. The cost of a function that reaches recursion is unknown."""
    costs: list[Cost] | None = program.memo.get("costs")
    if costs is None:
        costs = [UNKNOWN_COST] * len(program.pieces)
        digests = part_digests(program)
        for number in (*program.callee_order[0], 0):
            memo, key = program.pieces[number].memo, ("cost", digests[number])
            if key not in memo:
                memo[key] = _cost(program, number, costs)
            costs[number] = memo[key]
        program.memo["costs"] = costs
    return costs


def is_kernel_function(node: Node) -> bool:
    return node.form.attrs.get("kind") == "tir" or is_fused_function(node.form, node.symbol)


def _cost(program: Program, number: int, costs: list[Cost]) -> Cost:
    piece = program.pieces[number]
    categories = [category_of(node.form) for node in piece.nodes]
    callees: dict[int, list[int]] = {}
    for index, node in enumerate(piece.nodes):
        # Outside functions, a symbol is an export or an attribute rather than a call.
        if node.symbols and (number or not program.placements):
            targets = (program.resolve(symbol, number) for symbol in node.symbols)
            callees[index] = [target[0] for target in targets if target and target[0]]
    below = {index: [costs[callee] for callee in found] for index, found in callees.items()}
    if any(UNKNOWN_COST in found for found in below.values()):
        return UNKNOWN_COST
    into_kernels = {
        i for i, found in callees.items() if any(is_kernel_function(program.pieces[n].nodes[0]) for n in found)
    }
    return Cost(
        _kernels(piece, categories, below, into_kernels),
        _flops(piece, categories, below),
        _critical_path(piece, categories, below, memory_edges(program, number)),
        _loop_depth(piece, categories, below),
    )


def _kernels(piece: Piece, categories: list[str], below: dict[int, list[Cost]], into_kernels: set[int]) -> int | None:
    """Operations on whole arrays that are in no fusion, kernel or reducer."""
    counts: list[int | None] = []
    outside = [True] * len(piece.nodes)
    for index, node in enumerate(piece.nodes):
        owner, name = piece.parent(index), node.form.name
        if owner >= 0 and not outside[owner]:
            outside[index] = False
        elif index in into_kernels or name.endswith(_LAUNCHES):
            counts.append(1)
        elif name in _PLAIN_CALLS or categories[index] in ("loop", "control"):
            counts += (cost.kernels for cost in below.get(index, ()))
            closure = node.operands[0][0] if name == "core.call" and node.operands else -1
            counts.append(closure >= 0 and is_kernel_function(piece.nodes[closure]))
        elif name.endswith("function") and index:
            outside[index] = not is_kernel_function(node)
        elif categories[index] in _WORK and _works_on_arrays(node, categories[index]):
            outside[index] = False
            counts.append(1)
    return known_sum(counts)


def _works_on_arrays(node: Node, category: str) -> bool:
    form = node.form
    if form.name.endswith(_FREE_OF_WORK) or form.name.startswith(("hal.", "util.", "stream.", "flow.tensor.", "core.")):
        return False
    if form.name.startswith("relax.") and category == "call":
        return not form.attrs.get("callee", "vm.builtin.").strip('"').startswith("vm.builtin.")
    on_arrays = any(type.kind in ("tensor", "tuple") for type in form.types) or (form.access and form.access.writes)
    return bool(on_arrays) or (
        form.name.startswith(_ARRAY_DIALECTS) and not any(t.kind == "scalar" for t in form.types)
    )


def _flops(piece: Piece, categories: list[str], below: dict[int, list[Cost]]) -> int | None:
    if any(name.startswith(_HIDES_FLOPS) for name in set(piece.op_names)):
        return None
    own = (
        flops_of(piece, node, kind)
        for node, kind in zip(piece.nodes, categories, strict=True)
        if kind in ("matmul", "convolution")
    )
    return known_sum((*own, *(cost.flops for found in below.values() for cost in found)))


def _critical_path(
    piece: Piece, categories: list[str], below: dict[int, list[Cost]], memory: list[tuple[int, int]]
) -> int:
    """The most operations on one chain of data and memory edges, through bodies and calls."""
    writers: dict[int, list[int]] = {}
    for writer, reader in memory:
        writers.setdefault(reader, []).append(writer)
    starts, ends = [0] * len(piece.nodes), [0] * len(piece.nodes)
    around: list[int] = []
    owners = piece.owned_blocks
    for index, node in enumerate(piece.nodes):
        owner = piece.blocks[node.block].owner
        while around and around[-1] != owner:
            done = around.pop()
            if around:
                ends[around[-1]] = max(ends[around[-1]], ends[done])
        start = starts[owner] if owner >= 0 else 0
        for holder, _ in node.operands:
            if holder >= 0 and ends[holder] > start:
                start = ends[holder]
        for writer in writers.get(index, ()):
            start = max(start, ends[writer])
        weight = int(categories[index] not in ("structure", "constant"))
        if index in below:
            weight = max([weight, *(cost.critical_path or 0 for cost in below[index])])
        starts[index], ends[index] = start, start + weight
        if owner >= 0 and ends[index] > ends[owner]:
            ends[owner] = ends[index]
        if index in owners:
            around.append(index)
    return max(ends, default=0)


def _loop_depth(piece: Piece, categories: list[str], below: dict[int, list[Cost]]) -> int:
    if "loop" not in categories:
        return max((cost.loop_depth or 0 for found in below.values() for cost in found), default=0)
    depths: list[int] = []
    for index, category in enumerate(categories):
        owner = piece.parent(index)
        depths.append((depths[owner] if owner >= 0 else 0) + (category == "loop"))
    return max([*depths, *(depths[index] + (cost.loop_depth or 0) for index, found in below.items() for cost in found)])
