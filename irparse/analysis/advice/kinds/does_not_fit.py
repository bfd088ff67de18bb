"""The peak is over the device's memory."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import Subject
from irparse.analysis.cost.units import size
from irparse.measures.memory import bytes_by_kind

_ABOVE_ALL_ELSE = 10


def applies(subject: Subject) -> bool:
    """It needs the device's memory, and some of the peak."""
    return bool(subject.device and subject.device.memory_bytes and subject.peak_bytes)


def can_rule_out(subject: Subject) -> bool:
    """A peak that is known only in part may be over any limit."""
    return subject.memory.peak_bytes is not None


def find(subject: Subject) -> Iterator[Finding]:
    """Point at the largest buffer of those that make the excess."""
    capacity = (subject.device and subject.device.memory_bytes) or 0
    excess = subject.needed_bytes - capacity
    if excess <= 0:
        return
    footprint = subject.memory.footprint
    live = footprint.live_at(footprint.peak_step)
    kinds = bytes_by_kind(live)
    given = kinds["argument"] + kinds["constant"]
    mostly_given = given > capacity or 2 * given > subject.peak_bytes
    largest = next((buffer for buffer in live if (buffer.kind in ("argument", "constant")) == mostly_given), None)
    is_plan = not footprint.estimated or subject.advisor.is_fused(subject.memory.module.program)
    basis = "" if is_plan else ", by an estimate before fusion"
    summary = (
        f"It needs {size(subject.needed_bytes)}{basis}, which is {size(excess)} over the device's {size(capacity)}."
        f" Arguments and weights take {size(given)} of it."
    )
    if largest:
        summary += f" The largest {'of them' if mostly_given else 'other buffer'} has {size(largest.bytes)}."
    yield subject.finding(
        "does_not_fit.weights" if mostly_given else "does_not_fit",
        summary,
        _ABOVE_ALL_ELSE,
        largest.site if largest else None,
        module=subject.memory.module,
        bytes_saved=excess,
    )
