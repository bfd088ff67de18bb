"""The data of the Cost view."""

from irparse.analysis.advice.subject import Subject
from irparse.analysis.cost.groups import Cost, Group, group
from irparse.analysis.cost.groups import Share as CostShare
from irparse.analysis.profile.join import kernel_name
from irparse.graph.location import Location
from irparse.measures import amount as amounts
from irparse.measures.amount import is_assumed, is_partial, known_part
from irparse.measures.roots import entries
from irparse.measures.sources import Attribution
from irparse.measures.work import Work
from irparse.report.places import place_of
from irparse.report.schema import Amount, CostData, Inexact, Kernel, Roofs, Share
from irparse.report.store import Store
from irparse.run.snapshot import Snapshot
from irparse.settings.devices import matmul_type
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.source_labels import source_label


def amount(value: amounts.Amount, unknown: object = False, *, assumed: bool = False) -> Amount:
    """Write an amount for the page. With `unknown`, it is only a lower bound."""
    at_least, assumed = bool(unknown) or is_partial(value), assumed or is_assumed(value)
    return (
        Inexact(value=known_part(value), atLeast=at_least, assumed=assumed)
        if at_least or assumed
        else known_part(value)
    )


def rests_on_trips(work: Work) -> bool:
    """Whether the floor of this work is assumed. A floor is a float, and so cannot tell."""
    return any(map(is_assumed, (work.flops, work.traffic, work.collective_bytes)))


def cost_data(snapshot: Snapshot, subject: Subject, store: Store) -> CostData:
    """Write the cost that the advice on a snapshot rests on."""
    module, cost = subject.module, subject.cost
    kernels = cost.groups("kernel")
    row = {kernel.main.site.address: at for at, kernel in enumerate(kernels)}
    parts = group(cost.shares(), lambda share: (share.kernel.address, *_labels(cost, share)))
    hidden = module.measures().unknown
    counts_calls = cost.timings and all(timing.calls for timing in cost.timings.by_site.values())
    return CostData(
        step=snapshot.timeline.snapshots.index(snapshot),
        kernels=[_kernel(module, cost, kernel, store) for kernel in kernels],
        shares=[_share(cost, row[part.main.kernel.address], part) for part in parts],
        flops=amount(cost.work.flops, "executed_flops" in hidden),
        bytes=amount(cost.work.traffic, "traffic_bytes" in hidden),
        floor=amount(cost.floor.amount, assumed=rests_on_trips(cost.work)) if cost.floor else None,
        seconds=cost.timings.matched if cost.timings else None,
        secondsPerCall=subject.total_seconds if counts_calls else None,
        roofs=_roofs(cost),
        notes=[*unknown_notes(module, "executed_flops", "traffic_bytes"), *map(sentence, cost.notes())],
        entries=list(entries(module.facts).values()),
    )


def sentence(note: str) -> str:
    """Turn a note for the terminal into a sentence."""
    return f"{note[:1].upper()}{note[1:].removesuffix('.')}."


def unknown_notes(module: Module, *metrics: str) -> list[str]:
    """Return a sentence on why some of these metrics are not fully known, if so."""
    unknown = [metric for metric in metrics if metric in module.measures().unknown]
    names = list(dict.fromkeys(op.name for metric in unknown for op in module.unknown_because(metric)))
    cause = ", ".join(names) or f"the level {module.facts.level.name}"
    return [f"≥ and ? mark sums that are not fully known, because of {cause}."] if unknown else []


def _source(attribution: Attribution) -> str:
    frame = attribution.frame or Location()
    return source_label(frame.file, frame.line)


def _labels(cost: Cost, share: CostShare) -> tuple[str, str]:
    return "/".join(cost.layer_of(share)), _source(share.attribution)


def _figures(own: Group) -> tuple[Amount, Amount, Amount | None, float | None]:
    floor = amount(own.floor.amount, assumed=rests_on_trips(own.work)) if own.floor else None
    return amount(own.work.flops), amount(own.work.traffic), floor, own.timing.seconds if own.timing else None


def _share(cost: Cost, kernel: int, own: Group) -> Share:
    layer, source = _labels(cost, own.main)
    return Share(kernel, layer, source, *_figures(own))


def _kernel(module: Module, cost: Cost, own: Group, store: Store) -> Kernel:
    site = own.main.site
    layer, source = _labels(cost, own.main)
    flops, traffic, floor, seconds = _figures(own)
    return Kernel(
        name=kernel_name(site),
        category=cost.category(site),
        place=place_of(Op(module, *site.address), store),
        source=source,
        scope=layer,
        inferred=own.main.attribution.inferred,
        runs=amount(own.runs),
        flops=flops,
        bytes=traffic,
        floor=floor,
        bound=own.floor.bound if own.floor else None,
        seconds=seconds,
        calls=own.timing.calls if own.timing else None,
        point=_point(cost, own),
    )


def _point(cost: Cost, own: Group) -> tuple[float, float] | None:
    """Place a kernel in the roofline. Return None if the roofline does not describe it, or its work is not known."""
    runs, floor = known_part(own.runs), own.floor
    # A loop of unknown length leaves the figures of one run known.
    unknown = floor is None or (floor.partial and not is_partial(own.runs))
    if floor is None or unknown or not runs or floor.bound in (None, "network"):
        return None
    flops, traffic = known_part(own.work.flops) / runs, known_part(own.work.traffic) // runs
    touched = known_part(cost.roofline.touched_bytes(own.main.site, Work(traffic=traffic)))
    seconds = floor.seconds / runs
    if cost.timings:
        seconds = own.timing.seconds / own.timing.calls if own.timing and own.timing.calls else 0
    return (flops / touched, flops / seconds) if touched and seconds else None


def _roofs(cost: Cost) -> Roofs | None:
    device = cost.device
    if device is None or not device.memory_bandwidth:
        return None
    rates = {"outside matmuls": device.flops}
    for share in cost.kernels:
        for _, _, precision in cost.roofline.products(share.site, share.work):
            name = f"{matmul_type(precision.dtype or '') or precision.dtype or 'fastest'} matmuls"
            rates[name] = device.matmul_rate(precision.dtype)
    known = [(name, rate) for name, rate in rates.items() if rate]
    return Roofs(device=device.name, bandwidth=device.memory_bandwidth, rates=known)
