"""A matmul is off the tensor cores, or takes several passes on them."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import NOTABLE, Subject
from irparse.analysis.cost.groups import Share
from irparse.analysis.cost.roofline import Product
from irparse.analysis.cost.units import count
from irparse.knowledge.devices import default_precision, operand_dtype
from irparse.measures.amount import known_part
from irparse.text import plural

_UNSCHEDULED = "unscheduled"
_DEFAULT = "the default"
_PACKED_LANES = 4
"""Ordinary arithmetic on narrow types can be this much faster than the device's `flops`."""


def applies(subject: Subject) -> bool:
    """On a CPU the precision changes nothing."""
    if subject.device or subject.advisor.for_accelerator(subject.module.program):
        return True
    return any(subject.advisor.is_full_f32(kernel.site, subject.remarks) for kernel in subject.kernels)


def find(subject: Subject) -> Iterator[Finding]:
    """One finding for each setting, at its dearest matmul, since one default often causes them all."""
    by_setting: dict[str, list[tuple[Share, Product, float | None]]] = {}
    for kernel in subject.kernels:
        products = subject.cost.roofline.products(kernel.site, kernel.work)
        if slow := next(filter(_is_slowed_by_setting, products), None):
            saved = _saved_by_default(subject, kernel, products)
            by_setting.setdefault(str(slow.precision.setting), []).append((kernel, slow, saved))
        elif products and subject.advisor.skips_matrix_unit(kernel.site):
            by_setting.setdefault(_UNSCHEDULED, []).append((kernel, products[0], _saved_by_schedule(subject, kernel)))
        elif products and subject.advisor.is_full_f32(kernel.site, subject.remarks):
            by_setting.setdefault(_DEFAULT, []).append((kernel, products[0], _saved_by_tf32(subject, kernel)))
    for setting, own in by_setting.items():
        flops = sum(known_part(kernel.work.matmul_flops) for kernel, _, _ in own)
        seconds = None if subject.device is None else sum(saved or 0 for _, _, saved in own)
        value = subject.share(seconds, flops=flops)
        if value < NOTABLE:
            continue
        kernel, product, _ = max(own, key=lambda each: known_part(each[0].work.matmul_flops))
        how = f"{product.precision.passes} passes" if product.precision.passes > 1 else "full f32"
        cause = f"multiply in {how}, since their precision is {setting}"
        if setting == _UNSCHEDULED:
            cause = "are scheduled without the tensor cores"
        yield subject.finding(
            "slow_precision.schedule" if setting == _UNSCHEDULED else "slow_precision",
            f"Matmuls with {count(flops)} FLOPs, in {plural(len(own), 'kernel')}, {cause}.",
            value,
            kernel.site,
            source=subject.module.sources.of(product.site, kernel.context),
            seconds_saved=seconds,
        )


def _is_slowed_by_setting(product: Product) -> bool:
    dtype, passes, setting = product.precision
    return bool(setting) and (passes > 1 or dtype == "f32")


def _saved_by_default(subject: Subject, kernel: Share, products: list[Product]) -> float:
    usual = [own._replace(precision=default_precision(operand_dtype(own.site))) for own in products]
    return subject.seconds_saved_by(kernel, usual)


def _saved_by_tf32(subject: Subject, kernel: Share) -> float | None:
    """The floor already assumes tf32, if the device has it."""
    rate = subject.device and subject.device.matmul_rate("f32")
    if kernel.floor is None or not rate:
        return None
    return float(max(known_part(kernel.work.matmul_flops) / rate - kernel.floor.seconds, 0))


def _saved_by_schedule(subject: Subject, kernel: Share) -> float | None:
    """The floor already assumes the tensor cores."""
    if kernel.floor is None or not (subject.device and subject.device.flops):
        return None
    in_matmuls = known_part(kernel.work.matmul_flops)
    others = max(known_part(kernel.work.flops) - in_matmuls, 0)
    return float(max((in_matmuls / _PACKED_LANES + others) / subject.device.flops - kernel.floor.seconds, 0))
