"""Relax operators that TVM's VM code generator would reject, and the passes that lower them."""

from collections.abc import Iterator

from irparse.knowledge.lowerings import Lowering
from irparse.views.module import Module
from irparse.views.op import Op

_PREFIX = "relax."
# What the code generator emits itself, and syntax that only looks like an operator.
_ACCEPTED = frozenset({
    "call_builtin_with_ctx", "call_packed", "null_value", "vm.alloc_storage", "vm.alloc_tensor", "vm.kill_object",
    "vm.call_tir_dyn", "match_cast", "output", "dataflow", "ExternFunc",
})  # fmt: skip
# Passes that every build runs just before code generation, whether or not anyone ran LegalizeOps.
_LOWERED_BY_THE_BUILD = {
    "RemovePurityChecking": ("call_pure_packed", "call_inplace_packed", "invoke_pure_closure"),
    "CallTIRRewrite": ("call_tir", "call_tir_inplace", "call_dps_packed"),
    "LowerAllocTensor": ("builtin.alloc_tensor",),
    "LowerRuntimeBuiltin": (
        "reshape", "shape_of", "tensor_to_shape", "to_vdevice", "make_closure", "invoke_closure",
        "call_py_func", "memory.view", "memory.ensure_zero_offset",
        "memory.alloc_storage", "memory.alloc_tensor", "memory.kill_storage", "memory.kill_tensor",
    ),
}  # fmt: skip
_LOWERED_ON_REQUEST = {
    "DispatchSortScan": ("sort", "argsort", "topk", "cumsum", "cumprod", "bucketize"),
    "DispatchSampling": ("multinomial_from_uniform",),
    "RealizeVDevice": ("hint_on_device",),
    "Gradient": ("call_tir_with_grad",),
    "LiftTransformParams": ("builtin.stop_lift_params",),
    "PropagateSharding": ("dist.annotate_sharding",),
    "LegalizeRedistribute": ("dist.redistribute",),
    "LowerDistIR": ("dist.call_tir_local_view",),
    "no pass of TVM": ("ewise_fma", "wrap_param"),
}
_BY_THE_BUILD = {name: lowering for lowering, names in _LOWERED_BY_THE_BUILD.items() for name in names}
_ON_REQUEST = {name: lowering for lowering, names in _LOWERED_ON_REQUEST.items() for name in names}


def _rejected(module: Module) -> Iterator[tuple[Op, str]]:
    """What the build's own last passes lower is listed only if the module shows that they have run."""
    ops = module.find(_PREFIX + "*")
    # VMShapeLower is the last of those passes, and gives each function a shape heap.
    build_ran = any("shape_heap" in op.node.names for op in ops)
    for op in ops:
        name = op.name.removeprefix(_PREFIX)
        if name in _ACCEPTED or (name in _BY_THE_BUILD and not build_ran):
            continue
        if op.function and not {"Codegen", "Composite"}.isdisjoint(op.function.attributes):
            yield op, "RunCodegen"
        else:
            yield op, _BY_THE_BUILD.get(name) or _ON_REQUEST.get(name, "LegalizeOps")


LOWERINGS = (Lowering("Relax", frozenset({"relax"}), _rejected),)
