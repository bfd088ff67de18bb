"""A large buffer that a loop carries is copied on each trip."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import LARGE, Subject
from irparse.analysis.cost.groups import Share
from irparse.analysis.cost.units import size
from irparse.graph.site import Site
from irparse.graph.types import leaves
from irparse.knowledge.signatures import spelt
from irparse.measures.amount import is_partial, known_part
from irparse.measures.sources import Attribution
from irparse.text import plural

_NOTABLE = 0.15
"""Compilers leave some copies of small carried values in any loop."""
_ONLY_MOVE = frozenset({"copy", "shape", "structure", "constant", "convert"})


def find(subject: Subject) -> Iterator[Finding]:
    """Copies of one type are reported together, since a value is often copied out and back."""
    by_type: dict[str, list[Share]] = {}
    for share in subject.kernels:
        if _copies_carried_array(subject, share):
            by_type.setdefault(spelt(share.site.type), []).append(share)
    for type, copies in by_type.items():
        share_of_all = subject.share_of(copies)
        if share_of_all < _NOTABLE:
            continue
        moved = sum(known_part(copy.work.traffic) for copy in copies)
        times = plural(sum(known_part(copy.runs) for copy in copies), "time")
        times = "on each trip of" if any(is_partial(copy.runs) for copy in copies) else f"{times} in"
        shifts = [
            copy for copy in copies if subject.module.facts.meaning(copy.site).category != "copy" and _shifts(copy.site)
        ]
        first = (shifts or copies)[0]
        reorders = all(copy.site.type not in copy.site.operand_types for copy in copies)
        yield subject.finding(
            "copy_in_loop.shifted" if shifts else "copy_in_loop.layout" if reorders else "copy_in_loop",
            f"{type} ({size(first.site.type.bytes or 0)}) is copied {times} a loop, which moves {size(moved)}.",
            share_of_all,
            first.site,
            source=first.attribution if shifts else _update(subject, copies) or first.attribution,
            seconds_saved=subject.seconds(copies),
            bytes_saved=moved,
        )


def _copies_carried_array(subject: Subject, share: Share) -> bool:
    site, facts = share.site, subject.module.facts
    whole = site.type.bytes or 0
    if whole < LARGE or share.runs == 1 or not known_part(share.runs):
        return False
    inside = [each for each in _inside(site) if each.type.size != 1]
    if any(facts.meaning(each).category not in _ONLY_MOVE for each in inside or [site]):
        return False
    if not any((type.shape, type.dtype) == (site.type.shape, site.type.dtype) for type in site.operand_types):
        return False
    # An update in place has the same types, but touches only a part.
    if known_part(subject.cost.roofline.touched_bytes(site, share.work)) < 1.5 * whole or _is_view(subject, site):
        return False
    if known_part(share.work.traffic) < 1.5 * whole * known_part(share.runs):
        return False
    loop = subject.flow(subject.module).loop_around(site)
    return loop is not None and site.type.shape in {type.shape for type in leaves(loop.form.types)}


def _inside(kernel: Site) -> list[Site]:
    return [each for body in (kernel, *kernel.callees) for each in body.descendants()]


def _is_view(subject: Subject, site: Site) -> bool:
    """Before fusion, only a copy is sure to be one."""
    return subject.module.facts.meaning(site).category != "copy" and not subject.advisor.is_fused(site.program)


def _shifts(kernel: Site) -> bool:
    """Whether it puts the array together from parts."""
    inside = _inside(kernel) or [kernel]
    return any(len(each.node.operands) > 1 and each.type.size == kernel.type.size for each in inside)


def _update(subject: Subject, copies: list[Share]) -> Attribution | None:
    """A copy has no line of its own. Return that of the update which needs it."""
    module = subject.module
    for copy in copies:
        for user in copy.site.users():
            category = module.facts.meaning(user).category
            if user.type.shape == copy.site.type.shape and category not in ("copy", "structure"):
                source = module.sources.of(user, copy.context)
                if source.frame:
                    return source._replace(inferred=True)
    return None
