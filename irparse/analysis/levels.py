"""Names the level of IR that a module is at."""

from collections import Counter

from irparse.views.module import Module

# The first of these dialects that a module uses names its level. IREE has a few `hal` and `flow` operations
# from the start, so those two count only by the operations that come with their stage.
_LEVELS = {
    "aten": "TorchScript", "prim": "TorchScript", "relay": "Relay", "relax": "Relax", "tir": "TIR",
    "graph": "graph executor", "hlo": "HLO", "lmhlo": "lmhlo", "lmhlo_gpu": "lmhlo", "torch": "torch", "tf": "tf",
    "tosa": "tosa", "stablehlo": "stablehlo", "chlo": "stablehlo", "vhlo": "stablehlo", "mhlo": "mhlo",
    "vm": "vm", "hal.executable": "hal", "hal.command_buffer": "hal", "stream": "stream", "flow.dispatch": "flow",
    "linalg": "linalg", "gpu": "gpu",
    "affine": "affine", "vector": "vector", "scf": "scf", "spirv": "spirv", "llvm": "llvm",
}  # fmt: skip
_FUNCTION_KINDS = ("relay", "relax", "tir")
_FORMAT_LEVELS = {"llvm": "LLVM IR", "hlo": "HLO", "relay": "Relay", "tvmscript": "TIR", "tir-text": "TIR"}


def dialects_of(module: Module) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, count in module.op_counts().items():
        counts[name.partition(".")[0]] += count
    for placement in module.program.placements:
        if (kind := placement.piece.nodes[0].form.attrs.get("kind")) in _FUNCTION_KINDS:
            counts[kind] += 1
    return counts


def level_of(module: Module) -> str:
    dialects = dialects_of(module)
    present = {*dialects, *(".".join(name.split(".", 2)[:2]) for name in module.op_counts())}
    known = next((level for dialect, level in _LEVELS.items() if dialect in present), None)
    if known and module.format != "llvm":
        return known
    others = (name for name, _ in dialects.most_common() if name not in ("core", "builtin", "func"))
    return _FORMAT_LEVELS.get(module.format) or next(others, module.format)
