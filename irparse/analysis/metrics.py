"""The metrics of a module or of some of its functions. One that is unknown is None, never zero."""

import re
from collections import Counter
from collections.abc import Sequence

from irparse.analysis.costs import costs_of
from irparse.analysis.tally import known_max, known_sum, tally_of
from irparse.graph.categories import is_listed
from irparse.graph.program import Program
from irparse.knowledge.dialects import is_dialect
from irparse.knowledge.levels import level_of
from irparse.views.module import Module
from irparse.views.op import Op

DTYPE_PREFIX = "ops_"
"""`ops_f32` counts the operations whose result is of that dtype."""

COUNTED_CATEGORIES = {
    "fusions": "fusion",
    "copies": "copy",
    "transposes": "transpose",
    "converts": "convert",
    "collectives": "collective",
    "matmuls": "matmul",
    "convolutions": "convolution",
    "loops": "loop",
    "allocations": "allocation",
}
METRICS = (
    "ops", "functions", "kernels", *COUNTED_CATEGORIES, "loop_depth", "vector_ops", "critical_path", "flops",
    "constant_bytes", "allocated_bytes", "largest_value_bytes", "executed_flops", "traffic_bytes", "collective_bytes",
    "peak_bytes", "temp_bytes",
)  # fmt: skip
# TVM names a kernel after the operators in it, which is all that is left of them once they are loops.
_KERNEL_WORDS = {
    "transposes": re.compile(r"(?<![^_])(?<!conv\dd_)(?:transpose|layout_transform)\d*+(?![^_])"),
    "matmuls": re.compile(r"(?<![^_])(?:matmul|dense)\d*+(?![^_])"),
    "convolutions": re.compile(r"(?<![^_])conv\dd\d*+(?![^_])"),
}
_DEVICE_KERNEL = re.compile(r"_kernel(?:_?\d++)?$")
# By these levels the operations of the model have become generated code, or lie behind a kernel's name.
_ARRAY_METRICS = ("fusions", "copies", "transposes", "collectives", "matmuls", "convolutions")
_MEMORY_METRICS = ("constant_bytes", "allocated_bytes", "largest_value_bytes")
_UNKNOWN_AT = {
    **dict.fromkeys(("flow", "graph executor"), _ARRAY_METRICS),
    **dict.fromkeys(("stream", "hal"), (*_ARRAY_METRICS, *_MEMORY_METRICS)),
    **dict.fromkeys(("vm", "llvm", "LLVM IR"), ("kernels", *_ARRAY_METRICS, *_MEMORY_METRICS)),
}


def measure(module: Module, functions: Sequence[Op] | None = None) -> dict[str, int | None]:
    program = module.program
    prefixes = {name.partition(".")[0] for name in program.op_counts}
    if all(is_dialect(p) or not is_listed(p) for p in prefixes - {"core"}) and (
        program.format == "mlir" or any(map(is_dialect, prefixes - {"core"}))
    ):
        return module.measures(functions).exact
    if functions is not None:
        parts = sorted({function.part for function in functions})
        return _measure(module, parts, parts, len(functions))
    found: dict[str, int | None] | None = program.memo.get("metrics")
    if found is None:
        everything = range(len(program.pieces))
        found = program.memo["metrics"] = _measure(module, everything, _entry_points(program), len(module.functions))
    return found


def category_counts(module: Module, parts: Sequence[int] | None = None) -> Counter[str]:
    pieces = module.program.pieces
    return _total([tally_of(pieces[number]).categories for number in (range(len(pieces)) if parts is None else parts)])


def _total(counters: list[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for counter in counters:
        for key, count in counter.items():
            total[key] += count
    return total


def _measure(module: Module, parts: Sequence[int], roots: Sequence[int], functions: int) -> dict[str, int | None]:
    program = module.program
    tallies = [tally_of(program.pieces[number]) for number in parts]
    categories = category_counts(module, parts)
    costs = [costs_of(program)[number] for number in roots]
    found: dict[str, int | None] = {
        "ops": categories.total(),
        "functions": functions,
        "kernels": known_sum(cost.kernels for cost in costs),
        **{metric: categories[category] for metric, category in COUNTED_CATEGORIES.items()},
        "loop_depth": known_max(cost.loop_depth for cost in costs),
        "vector_ops": sum(tally.vector_ops for tally in tallies),
        "critical_path": known_max(cost.critical_path for cost in costs),
        "flops": known_sum(cost.flops for cost in costs),
        "constant_bytes": known_sum(tally.constant_bytes for tally in tallies),
        "allocated_bytes": known_sum(tally.allocated_bytes for tally in tallies),
        "largest_value_bytes": known_max(tally.largest_value_bytes for tally in tallies),
    }
    found["fusions"] = categories["fusion"] + sum(tally.fused_functions for tally in tallies)
    level = level_of(program).name
    names = _kernel_names(program, parts, by_call=level != "TIR")
    on_device = [name for name in names if level == "TIR" and _DEVICE_KERNEL.search(name)]
    # A device's kernel repeats the name of the host function that launches it.
    for name in (Counter(names) - Counter(on_device) or Counter(names)).elements():
        for metric, word in _KERNEL_WORDS.items():
            found[metric] = (found[metric] or 0) + len(word.findall(name))
    found |= dict.fromkeys(_UNKNOWN_AT.get(level, ()))
    if level == "TIR":
        # Once device code is split off, the host functions only launch it.
        found["kernels"] = (
            len(on_device) or functions or int(any(name.startswith("tir.") for name in module.op_counts()))
        )
    if any(tally.jumps_back for tally in tallies):
        found["loops"] = found["loop_depth"] = None
    dtypes = _total([tally.dtypes for tally in tallies])
    return found | {DTYPE_PREFIX + dtype: count for dtype, count in sorted(dtypes.items())}


def _kernel_names(program: Program, parts: Sequence[int], *, by_call: bool) -> list[str]:
    """The TIR functions: one name for each call of them, or where their callers are gone, for each function."""
    heads = (placement.piece.nodes[0] for placement in program.placements)
    kernels = {node.symbol for node in heads if node.form.attrs.get("kind") == "tir"}
    pieces = [program.pieces[number] for number in parts] if kernels else []
    if by_call:
        return [s for piece in pieces if piece.symbols for node in piece.nodes for s in node.symbols if s in kernels]
    return [name for piece in pieces if piece.nodes and (name := piece.nodes[0].symbol) in kernels]


def _entry_points(program: Program) -> list[int]:
    """The entry computation if there is one; else the top module's functions that no other one calls."""
    functions = range(1, len(program.pieces))
    entries = [number for number in functions if "entry" in program.pieces[number].nodes[0].form.attrs]
    if entries:
        return entries
    targets = ((n, program.resolve(symbol, n)) for n in functions for symbol in program.pieces[n].symbols)
    called = {target[0] for caller, target in targets if target and target[0] != caller}
    outer = program.outer
    top = [n for n in functions if (owner := outer.blocks[program.parts[n].block].owner) < 0 or outer.parent(owner) < 0]
    return [0, *([n for n in top or functions if n not in called] or functions)]
