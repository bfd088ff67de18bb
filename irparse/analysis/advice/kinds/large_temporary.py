"""One value, such as an attention matrix, is most of the peak."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import LARGE, Subject, every_site
from irparse.analysis.cost.units import size
from irparse.graph.types import Type, leaves
from irparse.knowledge.meanings import CONTRACTIONS
from irparse.knowledge.signatures import spelt
from irparse.measures.liveness import Buffer

_SMALLEST = 32 * LARGE
_DWARFS = 8
"""A hidden layer has a few times the elements of its input, and is no mistake."""
_FULL = 0.25


def applies(subject: Subject) -> bool:
    """It needs some of the peak."""
    return subject.peak_bytes > 0


def find(subject: Subject) -> Iterator[Finding]:
    """A value's stages, such as scores and their softmax, have equally many elements and count together."""
    footprint, module = subject.memory.footprint, subject.memory.module
    stages: dict[int, list[tuple[Buffer, Type]]] = {}
    for buffer in footprint.live_at(footprint.peak_step):
        if buffer.kind == "temporary" and buffer.bytes >= LARGE and (type := _type_of(buffer)):
            stages.setdefault(type.size or 0, []).append((buffer, type))
    own = max(stages.values(), key=lambda own: sum(buffer.bytes for buffer, _ in own), default=[])
    taken = sum(buffer.bytes for buffer, _ in own)
    if taken < _SMALLEST or 2 * taken < subject.peak_bytes:
        return
    sites = [buffer.site for buffer, _ in own if buffer.site]
    categories = {module.facts.meaning(site).category for site in sites}
    # A copy is the matter of other kinds. Before fusion, only a matmul's result is sure to be stored.
    if categories == {"copy"} or not (subject.advisor.is_fused(module.program) or categories & CONTRACTIONS):
        return
    (first, type), shapes = own[0], [type.shape or () for _, type in own]
    ends = max((buffer.bytes for buffer in footprint.buffers if buffer.kind != "temporary"), default=0)
    is_scores = any(len(shape) > 2 and shape[-1] == shape[-2] for shape in shapes) and first.bytes > ends
    capacity = subject.device and subject.device.memory_bytes
    if not (is_scores or first.bytes > _DWARFS * ends or (capacity and subject.peak_bytes > _FULL * capacity)):
        return
    is_square = any(len(shape) > 1 and shape[-1] == shape[-2] for shape in shapes)
    is_kept = _is_kept_for_backward(subject, first, type)
    if not is_kept and _is_state_of_a_loop(subject, type):
        return
    case = "kept" if is_kept else "attention" if is_square else "other"
    what = f"{spelt(type)} takes" if len(own) == 1 else f"{len(own)} buffers like {spelt(type)} take"
    yield subject.finding(
        f"large_temporary.{case}",
        f"{what} {size(taken)}, which is {taken / subject.peak_bytes:.0%} of the peak.",
        subject.worth_of_memory(taken),
        first.site,
        module=module,
        bytes_saved=taken,
    )


def _is_kept_for_backward(subject: Subject, buffer: Buffer, type: Type) -> bool:
    """Whether the forward pass writes it, and the backward pass reads such an array."""
    if buffer.site is None or subject.memory.module.sources.of(buffer.site).layer.backward:
        return False
    backward = (share.site for share in subject.kernels if share.attribution.layer.backward)
    return any(read.shape == type.shape for site in backward for read in site.operand_types)


def _is_state_of_a_loop(subject: Subject, type: Type) -> bool:
    """A cache that a loop fills cannot be computed in parts."""
    module = subject.memory.module
    tuples = (site for site in every_site(module) if site.type.elements or len(site.form.types) > 1)
    loops = (site for site in tuples if module.facts.meaning(site).category == "loop")
    return any(carried.size == type.size for loop in loops for carried in leaves(loop.form.types))


def _type_of(buffer: Buffer) -> Type | None:
    types = leaves(buffer.site.form.types) if buffer.site else []
    return next((type for type in types if type.bytes == buffer.bytes), None)
