"""An array was captured, and is compiled into the program."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import LARGE, Subject, every_site
from irparse.analysis.cost.units import size
from irparse.knowledge.signatures import spelt

_OF_THE_PEAK = 0.05
_ALWAYS = 64 * LARGE


def find(subject: Subject) -> Iterator[Finding]:
    """Look at the model's own program, in which the compiler has folded nothing yet."""
    start = subject.start
    large = (site for site in every_site(start) if (site.type.bytes or 0) >= LARGE // 16 and not site.node.operands)
    constants = [
        site for site in large if start.facts.meaning(site).constant_bytes and subject.advisor.is_captured(site)
    ]
    total = sum(site.type.bytes or 0 for site in constants)
    if total < min(max(2 * LARGE, _OF_THE_PEAK * subject.peak_bytes), _ALWAYS):
        return
    largest = max(constants, key=lambda site: site.type.bytes or 0)
    what = (
        f"{spelt(largest.type)} is"
        if len(constants) == 1
        else f"{len(constants)} arrays, such as {spelt(largest.type)}, are"
    )
    yield subject.finding(
        "large_constant",
        f"{what} compiled into the program. Each compilation copies and folds these {size(total)}, and keeps them.",
        max(subject.worth_of_memory(total), 0.1),
        largest,
        module=start,
        bytes_saved=total,
    )
