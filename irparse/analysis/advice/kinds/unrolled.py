"""Many equal layers are compiled one by one."""

from collections import Counter
from collections.abc import Hashable, Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import Subject, every_site
from irparse.analysis.cost.groups import Share
from irparse.knowledge.meanings import CONTRACTIONS
from irparse.measures.amount import known_part
from irparse.measures.sources import own_frames

_FEWEST_LAYERS = 8
_FEWEST_KERNELS = 16
_VALUE = 0.1
"""It costs the compiler's time, and not the device's."""


def find(subject: Subject) -> Iterator[Finding]:
    """Kernels with one stack and one type come from one statement that was traced again and again."""
    kernels = {share.site.address: share for share in subject.kernels if known_part(share.work.kernels)}
    alike: dict[Hashable, list[Share]] = {}
    for share in kernels.values():
        if share.attribution.frame:
            types = tuple((type.dtype, type.size) for type in share.site.form.types)
            flops = known_part(share.work.matmul_flops)
            statement = share.attribution.stack, share.attribution.layer.backward, types, flops
            alike.setdefault(statement, []).append(share)
    # The compiler may treat the first or the last layer differently.
    repeated = [own for own in alike.values() if len(own) >= _FEWEST_LAYERS - 1]
    count = sum(map(len, repeated))
    if count < _FEWEST_KERNELS or 2 * count < len(kernels):
        return
    heavy = _with_matmuls(subject, [own for own in alike.values() if len(own) > 1])
    matmuls = [own for own in heavy if len(own) >= _FEWEST_LAYERS - 1]
    if not matmuls:
        return
    # A library's layer can do several equal matmuls from one line. So take the commonest count, or the lower of two.
    counts = Counter(map(len, heavy))
    layers = max(counts, key=lambda count: (counts[count], -count))
    if layers < _FEWEST_LAYERS and not (layers == _FEWEST_LAYERS - 1 and _FEWEST_LAYERS in counts):
        return
    first = matmuls[0][0]
    # The loop is at the last frame that all the layer's matmuls share.
    stacks = [own_frames(own[0].attribution.stack)[::-1] for own in matmuls]
    frame = first.attribution.frame
    for frames in zip(*stacks, strict=False):
        if len(set(frames)) > 1:
            break
        frame = frames[0]
    yield subject.finding(
        "unrolled",
        f"One layer is compiled about {layers} times, which makes {count:,} of the {len(kernels):,} kernels and"
        " slows each compilation.",
        _VALUE,
        first.site,
        source=first.attribution._replace(frame=frame),
    )


def _with_matmuls(subject: Subject, groups: list[list[Share]]) -> list[list[Share]]:
    """A compiler may turn small matmuls into sums of products. Their lines in the model's own program still tell."""
    if found := [own for own in groups if known_part(own[0].work.matmul_flops)]:
        return found
    start = subject.start
    matmuls = (site for site in every_site(start) if start.facts.meaning(site).category in CONTRACTIONS)
    frames = {start.sources.of(site).frame for site in matmuls}
    return [own for own in groups if own[0].attribution.frame in frames]
