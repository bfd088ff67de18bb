"""The signs of mistakes in HLO and StableHLO, and their remedies in JAX."""

import re
from collections.abc import Callable
from dataclasses import replace

from irparse.compilers.xla.rules.spellings import integers, opcode, said, target_of
from irparse.graph.memo import once
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.advice import Advisor

_JAX = {
    "does_not_fit": "Use a smaller batch, wrap each layer in jax.checkpoint, or shard the batch over more devices.",
    "does_not_fit.weights": "Shard the weights and their optimizer state with a NamedSharding, or store them in bf16.",
    "large_temporary": "Compute it in chunks with jax.lax.map(f, xs, batch_size=...), so that it never exists whole.",
    "large_temporary.attention": (
        'If these are attention scores, use jax.nn.dot_product_attention(..., implementation="cudnn") or a Pallas flash'
        " kernel, or go over the queries in chunks with jax.lax.map."
    ),
    "large_temporary.kept": (
        "If the backward pass keeps them, wrap the layer in jax.checkpoint, which computes them again."
    ),
    "not_donated": "Give jax.jit donate_argnums for them, unless the caller needs the old values.",
    "not_donated.named": "Give jax.jit donate_argnames={names}, unless the caller needs the old values.",
    "copy_in_loop": (
        "Write with x.at[i].set(...) first, and then read only the updated array. XLA copies it while the old value"
        " is still needed."
    ),
    "copy_in_loop.layout": "Store it with its axes in the order in which the loop reads them.",
    "copy_in_loop.shifted": (
        "Keep it in place as a ring: write with x.at[i % n].set(...), and do not roll or concatenate it."
    ),
    "upcast": (
        "Cast back with .astype(x.dtype) before the matmul. A NumPy scalar or an {wide} array widens {narrow}; a"
        " Python number does not. For an {wide} sum, give the matmul preferred_element_type."
    ),
    "upcast.mixed": (
        "Cast the {wide} operand to {narrow} with .astype before the matmul, or in Flax give the layer that dtype."
        " For an {wide} sum, give the matmul preferred_element_type."
    ),
    "slow_precision": "Drop precision=... and jax_default_matmul_precision here, unless the result needs these digits.",
    "resharding": (
        "Remove the with_sharding_constraint, or give it the PartitionSpec that the value has already. If an operation"
        " between needs a whole axis, shard another."
    ),
    "host_call": (
        "Return the value from the jitted function, or compute it in jax.numpy, in place of jax.debug.print or a"
        " callback."
    ),
    "large_constant": "Pass the array to the jitted function as an argument, and do not close over it.",
    "unrolled": "Stack the layers' weights and run one layer under jax.lax.scan (in Flax, nn.scan or nnx.scan).",
    "padding": "Make the last axis a multiple of 128 and the one before it of 8, or move a long axis to the end.",
    "padding.unit": "Make the summed axis and the output's width multiples of {tile}, as by merging heads or features.",
    "small_kernels": "Give each kernel more work: use a larger batch, or jax.vmap in place of a Python loop.",
    "small_kernels.loop": (
        "Give each trip more work, with a larger batch or jax.vmap, or let trips fuse with scan(..., unroll=n)."
    ),
    "unfused": "Let XLA fuse the two kernels.",
    "unfused.barrier": "Remove the jax.lax.optimization_barrier, unless it is there to save memory.",
    "unfused.disabled": "Take the fusion passes out of --xla_disable_hlo_passes.",
}
_OTHER_FRAMEWORKS = {
    "host_call": "Compute it on the device, or return the value from the compiled function.",
    "resharding": "Remove the sharding annotation, or give it the sharding that the value has already.",
    **{key: _JAX[key] for key in ("padding", "padding.unit", "unfused", "unfused.disabled")},
}
_REASONS = {"barrier": "an optimization barrier stands between them", "disabled": "XLA fused nothing in this module"}
_NOT_JAX = re.compile(r"cluster_\d|a?_*inference_|SyncTensorsGraph|IrToHlo|tf2xla")
_ACCELERATED = (re.compile(r"__(?:cublas|cudnn|triton)"), re.compile(r":T\(\d"))
"""A pattern that starts with a fixed text is found many times as fast."""
_CALLBACK = re.compile(r"xla_(?:ffi_)?(?:partitioned_)?python_[cg]pu_callback")
_CONSTRAINTS = ("Sharding", "xla.sdy.Sharding")
_MATMULS = frozenset({"hlo.dot", "hlo.convolution"})
_ELEMENTWISE = ("add", "subtract", "multiply", "divide", "maximum", "minimum", "exponential", "tanh", "select")
_LISTED = re.compile(r'dense(?:_resource)?<(?:\[|"|__elided__|[A-Za-z_]\w{4})')


def _is_xla(program: Program) -> bool:
    return any(name.startswith(("hlo.", "stablehlo.", "mhlo.", "lmhlo.")) for name in program.op_counts)


def _is_jax(program: Program) -> bool:
    return _is_xla(program) and not any(_NOT_JAX.match(node.symbol) for node in program.outer.nodes[:1])


def _is_fused(program: Program) -> bool:
    scheduled = any(node.form.attrs.get("is_scheduled") == "true" for node in program.outer.nodes[:1])
    return scheduled or any(name == "hlo.fusion" or name.startswith("lmhlo.") for name in program.op_counts)


def _for_accelerator(program: Program) -> bool:
    return any(sign.search(program.text) for sign in _ACCELERATED)


def _has_model_types(program: Program) -> bool:
    """On a CPU, XLA widens bf16 by itself."""
    return not _is_fused(program) or once(program, _for_accelerator)


def _host_call(site: Site) -> str | None:
    code = opcode(site.name)
    if code == "custom_call" and _CALLBACK.fullmatch(target_of(site)):
        return "a Python callback"
    # A TPU calls back with a send and a receive.
    return (
        "a transfer to the host" if code == "send" and "is_host_transfer=true" in said(site).replace(" ", "") else None
    )


def _is_captured(constant: Site) -> bool:
    """One value that is repeated takes no room. What XLA folded keeps the name of the operation that it was."""
    if constant.program.format == "mlir":
        return constant.name.startswith(("stablehlo.", "mhlo.")) and bool(_LISTED.search(said(constant)[:200]))
    return not (constant.node.loc and once(constant.program, _is_fused))


def _is_constraint(site: Site) -> bool:
    return site.name == "sdy.sharding_constraint" or (
        opcode(site.name) == "custom_call" and target_of(site) in _CONSTRAINTS
    )


def _swaps_axes(collective: Site) -> bool:
    """Transposing a mesh leaves its diagonal in place, and exchanges the other devices in pairs."""
    numbers = integers(collective.attrs.get("source_target_pairs", ""))
    pairs = set(zip(numbers[::2], numbers[1::2], strict=False))
    return pairs == {(target, source) for source, target in pairs} and len({a == b for a, b in pairs}) == 2


def _takes_own_part(kernel: Site) -> bool:
    """It slices at an offset that follows from the device's number."""
    inside = [name for callee in kernel.callees for name in callee.piece.op_names]
    if "hlo.dynamic-slice" not in (kernel.name, *inside):
        return False
    waiting = [kernel]
    for site in waiting:
        names = [site.name, *(name for callee in site.callees for name in callee.piece.op_names)]
        if "hlo.partition-id" in names or len(waiting) > 32:
            return "hlo.partition-id" in names
        waiting += (
            site.at(holder)
            for holder, slot in site.node.operands
            if holder >= 0 and not site.piece.type_of((holder, slot)).shape
        )
    return False


def _barred_sizes(program: Program) -> set[int | None]:
    """Return the sizes behind the model's own barriers. Those of `jax.checkpoint` are there on purpose."""
    barriers = (
        node.form
        for piece in program.pieces
        for node in piece.nodes
        if opcode(node.form.name) in ("opt_barrier", "optimization_barrier")
        and "optimization_barrier" in node.loc + node.form.name
    )
    return {leaf.size for form in barriers for type in form.types for leaf in type.elements or (type,)}


def _is_cheap(kernel: Site) -> bool:
    if kernel.name == "hlo.fusion":
        return all(_MATMULS.isdisjoint(callee.piece.op_names) for callee in kernel.callees)
    return opcode(kernel.name) in _ELEMENTWISE


def _fused_nothing(program: Program) -> bool:
    """Each kernel that was not fused is wrapped in a fusion of its own."""
    bodies = [piece for piece in program.pieces[1:] if piece.nodes[0].symbol.startswith(("fused_", "wrapped_"))]
    return all(piece.nodes[0].symbol.startswith("wrapped_") for piece in bodies)


def _why_unfused(producer: Site, consumer: Site, users: int, start: Callable[[], Program]) -> str | None:
    """Where XLA chose not to fuse, as for a value with several users, the model can do little."""
    # A layout's `S(1)` is a TPU's VMEM.
    if users > 1 or "S(" in (producer.type.layout or "") or not (_is_cheap(producer) and _is_cheap(consumer)):
        return None
    if producer.type.size in once(start(), _barred_sizes):
        return "barrier"
    is_plain = producer.type.size == consumer.type.size and start() is not producer.program
    return "disabled" if is_plain and once(producer.program, _fused_nothing) else None


_ADVISOR = Advisor(
    _is_jax,
    _JAX,
    is_fused=_is_fused,
    has_model_types=_has_model_types,
    for_accelerator=_for_accelerator,
    host_call=_host_call,
    is_captured=_is_captured,
    is_constraint=_is_constraint,
    starts_unsharded=True,
    swaps_axes=_swaps_axes,
    takes_own_part=_takes_own_part,
    why_unfused=_why_unfused,
    reasons=_REASONS,
)
ADVICE = (_ADVISOR, replace(_ADVISOR, knows=_is_xla, remedies=_OTHER_FRAMEWORKS))
