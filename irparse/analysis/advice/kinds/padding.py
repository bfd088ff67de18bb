"""Tiles or layouts waste most of a kernel's work or of a buffer's bytes."""

import math
from collections import Counter
from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import LARGE, NOTABLE, Subject
from irparse.analysis.cost.groups import Cost, Share
from irparse.analysis.cost.units import count, size
from irparse.analysis.loop_nests import padding_of
from irparse.graph.types import Type, leaves
from irparse.knowledge.signatures import spelt
from irparse.measures.amount import known_part

_MOST = 0.5
_FEWEST_FLOPS = 1e6


def find(subject: Subject) -> Iterator[Finding]:
    """Look at schedules, at tiled layouts, and at matmuls that are narrower than the device's matrix unit."""
    yield from _in_schedules(subject)
    yield from _in_layouts(subject)
    yield from _in_matrix_unit(subject)


def _in_schedules(subject: Subject) -> Iterator[Finding]:
    module = subject.latest(subject.advisor.shows_tiles)
    cost = subject.cost if module is subject.module else Cost(module.sources, device=subject.device)
    if not any(share.site.form.function for share in cost.kernels):
        return
    for own in cost.groups("kernel"):
        site = own.shares[0].site
        padding = padding_of(site) if site.form.function and known_part(own.work.matmul_flops) else None
        if padding is None or padding.share < _MOST:
            continue
        wasted = padding.padded_flops * known_part(own.runs)
        value = wasted / (known_part(cost.work.flops) or 1)
        if value >= NOTABLE and wasted >= _FEWEST_FLOPS:
            yield subject.finding(
                "padding.schedule",
                f"{padding.share:.0%} of the matmul in {site.node.symbol} only fills up its tiles:"
                f" {count(wasted)} FLOPs, {value:.0%} of all.",
                value,
                site,
                module=module,
                source=own.main.attribution,
                seconds_saved=own.floor.compute * padding.share if own.floor else None,
            )


def _in_layouts(subject: Subject) -> Iterator[Finding]:
    wasted: Counter[str] = Counter()
    first: dict[str, tuple[Share, Type]] = {}
    for share in subject.kernels:
        arrays = leaves((*share.site.form.types, *share.site.operand_types)) if share.work.traffic else []
        for type in (type for type in arrays if type.stored_bytes and type.stored_bytes >= LARGE):
            stored, plain = type.bytes or 0, Type("", type.dtype, type.shape).bytes
            if plain and plain < _MOST * stored:
                # A slice does not move the whole array.
                moved = min(stored * known_part(share.runs), known_part(share.work.traffic))
                wasted[type.text] += moved * (stored - plain) // stored
                first.setdefault(type.text, (share, type))
    for text, moved in wasted.items():
        share, type = first[text]
        seconds = subject.seconds_to_move(moved)
        if (value := subject.share(seconds, traffic=moved)) >= NOTABLE:
            plain = Type("", type.dtype, type.shape).bytes or 0
            yield subject.finding(
                "padding.layout",
                f"{spelt(type)} holds {size(plain)}, but its layout's tiles make it {size(type.bytes or 0)}.",
                value,
                share.site,
                source=share.attribution,
                seconds_saved=seconds,
                bytes_saved=moved,
            )


def _in_matrix_unit(subject: Subject) -> Iterator[Finding]:
    """The unit holds a square of one operand: the summed axis by one of the result's axes."""
    device = subject.device
    if device is None or not (tile := device.matmul_tile):
        return
    by_width: dict[tuple[int, int], list[tuple[float, Share]]] = {}
    for share in subject.kernels:
        for site, flops, precision in subject.cost.roofline.products(share.site, share.work):
            shape, rate = site.type.shape or (), device.matmul_rate(precision.dtype)
            if not (site.type.size and len(shape) > 1 and rate and share.floor and flops >= 2 * site.type.size):
                continue
            depth, width = flops // (2 * site.type.size), max(int(size) for size in shape[-2:])
            used = _filled(depth, tile) * _filled(width, tile)
            saved = flops * precision.passes * known_part(share.runs) / rate / used - share.floor.seconds
            if used < _MOST and saved > 0:
                by_width.setdefault((depth, width), []).append((saved, share))
    for (depth, width), own in by_width.items():
        seconds, share = sum(saved for saved, _ in own), own[0][1]
        if (value := subject.share(seconds)) >= NOTABLE:
            yield subject.finding(
                "padding.unit",
                f"A matmul that sums over {depth} elements fills"
                f" {_filled(depth, tile) * _filled(width, tile):.0%} of the {tile} by {tile} matrix unit.",
                value,
                share.site,
                source=share.attribution,
                seconds_saved=seconds,
                tile=tile,
            )


def _filled(extent: int, tile: int) -> float:
    return extent / (math.ceil(extent / tile) * tile)
