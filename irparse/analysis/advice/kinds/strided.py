"""An innermost loop or a thread's index walks across memory."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import Subject
from irparse.analysis.cost.units import size
from irparse.analysis.loop_nests import nests_of
from irparse.knowledge.loop_nests import LOOP_KINDS, Access, Nest
from irparse.knowledge.meanings import product
from irparse.measures.amount import known_part

_SECTOR, _CACHE_LINE = 32, 64
"""The bytes that a GPU and a CPU fetch at once."""
_LONG_LOOP = 128
"""The lines that a shorter loop touches stay in the cache until its next run needs them."""
_FEWEST_ACCESSES = 1 << 18
_FLOPS_FOR_A_FETCH = 256
"""A kernel with more arithmetic than this for each strided access hides the fetches behind it."""
_NOTABLE = 0.1
_OF_THE_ACCESSES = 0.2


def find(subject: Subject) -> Iterator[Finding]:
    """One finding for each kernel whose accesses are strided in good part. A transpose cannot avoid it."""
    if not any(share.site.form.function for share in subject.kernels):
        return
    for own in subject.cost.groups("kernel"):
        kernel = own.shares[0].site
        value = subject.share_of(own.shares)
        if value < _NOTABLE or not kernel.form.function or subject.cost.category(kernel) == "transpose":
            continue
        accesses = [
            (product(loop.extent for loop in nest.loops) or 0, nest, access)
            for nest in nests_of(kernel)
            # The threads that fill a shared tile use each other's sectors.
            if not any(access.writes and access.scope == "shared" for access in nest.accesses)
            for access in nest.accesses
            if access.scope == "global"
        ]
        strided = [(trips, nest, access) for trips, nest, access in accesses if _stride_bytes(nest, access)]
        in_one_run, of_all = (sum(trips for trips, _, _ in some) for some in (strided, accesses))
        fetches = in_one_run * known_part(own.runs)
        if fetches < _FEWEST_ACCESSES or in_one_run < _OF_THE_ACCESSES * of_all:
            continue
        if _FLOPS_FOR_A_FETCH * fetches < known_part(own.work.flops):
            continue
        _, nest, access = max(strided, key=lambda each: each[0])
        on_threads = access.thread_stride is not None
        walker = "Neighbouring threads" if on_threads else "Successive trips of the innermost loop"
        fetched = _SECTOR if on_threads else _CACHE_LINE
        yield subject.finding(
            "strided.threads" if on_threads else "strided",
            f"{walker} of {nest.name} in {kernel.node.symbol} {'write' if access.writes else 'read'} {access.buffer}"
            f" {size(_stride_bytes(nest, access))} apart, so {access.element_bytes} of each {fetched} bytes"
            " fetched are used.",
            value / 2,
            kernel.at(access.node),
            source=own.main.attribution,
            buffer=access.buffer,
        )._replace(kernel=kernel.node.symbol)


def _stride_bytes(nest: Nest, access: Access) -> int:
    """Return the stride if it wastes most of each fetch, and else 0."""
    element = access.element_bytes or 0
    if any(loop.kind not in LOOP_KINDS for loop in nest.loops):
        stride = abs(access.thread_stride) * element if isinstance(access.thread_stride, int) else 0
        # A thread that reads a short run of adjacent elements itself uses whole sectors.
        inner = nest.loops[-1]
        is_run = access.stride == 1 and inner.kind in LOOP_KINDS
        run_bytes = inner.extent * element if is_run and isinstance(inner.extent, int) else 0
        return stride if stride > _SECTOR and not _SECTOR <= run_bytes <= 4 * _SECTOR else 0
    repeating = [loop.extent for loop in nest.loops if loop.extent != 1]
    is_long = bool(repeating) and isinstance(repeating[-1], int) and repeating[-1] >= _LONG_LOOP
    stride = abs(access.stride) * element if isinstance(access.stride, int) else 0
    return stride if is_long and stride >= _CACHE_LINE else 0
