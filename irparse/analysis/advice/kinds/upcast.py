"""The model's own code makes a matmul run in a wider type than its data."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.flow import Origin, Value
from irparse.analysis.advice.subject import Subject, every_site, place
from irparse.analysis.cost.groups import Cost, Share
from irparse.analysis.cost.units import count
from irparse.graph.program import Address
from irparse.graph.site import Site
from irparse.graph.types import leaves
from irparse.knowledge.devices import bits, default_precision, operand_dtype, precision_of
from irparse.knowledge.meanings import CONTRACTIONS
from irparse.measures.amount import known_part

_NARROWER = {"f32": ("bf16", "f16"), "f64": ("f32", "bf16", "f16")}
_ELEMENT_BY_ELEMENT = ("arithmetic", "shape", "transpose", "copy", "convert", "reduction", "other")
_NOTABLE = 0.03
"""A share of the matmuls' FLOPs. A router or a head in f32 is a choice, and costs little."""
_FEWEST_FLOPS = 1e6


class _Widened(NamedTuple):
    matmul: Share
    convert: Site
    both: bool
    """No operand has the wide type's digits."""


def applies(subject: Subject) -> bool:
    """A compiler may widen matmuls by itself, so it needs the model's own types."""
    return subject.advisor.has_model_types(subject.start.program)


def find(subject: Subject) -> Iterator[Finding]:
    """One finding for each line that widens, with the matmuls that follow from it and their gradients."""
    start = subject.start
    if not any(site.type.dtype in _NARROWER and _is_widening(site) for site in every_site(start)):
        return
    cost = subject.cost if start is subject.module else Cost(start.sources)
    matmuls = [share for share in cost.shares() if known_part(share.work.matmul_flops)]
    wide = [share for share in matmuls if _dtype(share.site) in _NARROWER]
    by_line: dict[Hashable, list[_Widened]] = {}
    causes: dict[Address, Site] = {}
    for share in wide:
        # Differentiation widens the gradients of any matmul that accumulates in the wide type.
        if not share.attribution.layer.backward and (widened := _widened(subject, share, causes)):
            if widened.both:
                causes[share.site.address] = widened.convert
            by_line.setdefault(place(start.sources.of(widened.convert)), []).append(widened)
    all_flops = sum(known_part(share.work.matmul_flops) for share in matmuls)
    for own in by_line.values():
        frames = {each.matmul.attribution.frame for each in own} - {None}
        gradients = [share for share in wide if share.attribution.layer.backward and share.attribution.frame in frames]
        shares = [*(each.matmul for each in own), *gradients]
        flops = sum(known_part(share.work.matmul_flops) for share in shares)
        if flops >= max(_NOTABLE * all_flops, _FEWEST_FLOPS):
            yield _finding(subject, own, shares, flops / all_flops)


def _is_widening(site: Site) -> bool:
    types = site.operand_types
    return bool(types) and types[0].dtype in _NARROWER.get(site.type.dtype or "", ()) and site.type.size != 1


def _dtype(matmul: Site) -> str | None:
    """Return the type that it multiplies in, unless the model chose an algorithm or a precision for it."""
    return None if precision_of(matmul).setting else operand_dtype(matmul)


def _widened(subject: Subject, matmul: Share, causes: dict[Address, Site]) -> _Widened | None:
    """`causes` holds the convert behind each earlier matmul that was widened, whose result is no wide data."""
    facts, flow = subject.start.facts, subject.flow(subject.start)

    def data(origin: Origin) -> list[Value]:
        """Scales and biases are broadcast from smaller arrays, and are not the data."""
        site = origin.site
        if site is None or _is_widening(site) or facts.meaning(site).category not in _ELEMENT_BY_ELEMENT:
            return []
        operands = [
            value for value in flow.operands(site, origin.value.calls) if flow.type_of(value).dtype == origin.type.dtype
        ]
        return [value for value in operands if 2 * (flow.type_of(value).size or 0) >= (origin.type.size or 0)]

    converts: list[tuple[int, Site]] = []
    narrow = 0
    arrays = [value for value in flow.operands(matmul.site) if len(flow.type_of(value).shape or ()) > 1][-2:]
    for operand in arrays:
        origins = list(flow.upstream(operand, data))
        sites = [causes.get(origin.site.address, origin.site) for origin in origins if origin.site]
        own = [site for site in sites if _is_widening(site)]
        if own and len(sites) == len(origins) and not any(_is_wide_source(subject, site) for site in sites):
            narrow += 1
            converts += [(len(origins), site) for site in own[:1] if facts.meaning(site).category == "convert"]
    # The convert beside the matmul only follows the other operand's type. The furthest one is the cause.
    return _Widened(matmul, max(converts, key=lambda pair: pair[0])[1], narrow == 2) if converts else None


def _is_wide_source(subject: Subject, site: Site) -> bool:
    return subject.start.facts.meaning(site).category in CONTRACTIONS and not _is_widening(site)


def _finding(subject: Subject, own: list[_Widened], shares: list[Share], of_matmuls: float) -> Finding:
    matmul, convert, both = max(own, key=lambda each: known_part(each.matmul.work.matmul_flops))
    wide, narrow = convert.type.dtype, convert.operand_types[0].dtype
    flops = sum(known_part(share.work.matmul_flops) for share in shares)
    seconds = _seconds_saved(subject, shares, narrow)
    widened_at = place(subject.start.sources.of(convert))
    if not both:
        cause = f"the other operand is {wide}"
    elif widened_at in ("", place(matmul.attribution)):
        cause = "it is widened first"
    else:
        cause = f"it is widened at {widened_at}"
    return subject.finding(
        "upcast" if both else "upcast.mixed",
        f"A matmul of {narrow} data runs in {wide}, since {cause}. That is {count(flops)} FLOPs,"
        f" {of_matmuls:.0%} of those in matmuls.",
        max(subject.share(seconds, flops=flops / 2), of_matmuls / 4),
        matmul.site,
        module=subject.start,
        source=matmul.attribution,
        seconds_saved=seconds,
        wide=wide,
        narrow=narrow,
    )


def _seconds_saved(subject: Subject, shares: list[Share], narrow: str | None) -> float | None:
    """Compare the floors of the compiled kernels at these lines with what they would be in the narrow type."""
    if subject.device is None:
        return None
    roofline, sources = subject.cost.roofline, subject.module.sources
    frames = {share.attribution.frame for share in shares}
    saved = 0.0
    for kernel in subject.kernels:
        products = roofline.products(kernel.site, kernel.work)
        narrowed = [
            product._replace(precision=default_precision(narrow))
            if bits(product.precision.dtype) > bits(narrow) and sources.of(product.site, kernel.context).frame in frames
            else product
            for product in products
        ]
        if narrowed != products:
            arrays = leaves((*kernel.site.operand_types, *kernel.site.form.types))
            wide = sum(type.bytes or 0 for type in arrays if bits(type.dtype) > bits(narrow))
            saved += subject.seconds_saved_by(kernel, narrowed, wide // 2)
    return saved
