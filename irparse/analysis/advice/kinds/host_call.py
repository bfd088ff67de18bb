"""The device waits for the host."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import Subject, every_site, place
from irparse.graph.site import Site
from irparse.measures.amount import AT_LEAST_ONCE, is_partial, known_part
from irparse.text import plural
from irparse.views.module import Module

_VALUE_ONCE, _VALUE_REPEATED = 0.1, 0.6
"""Without a profile, nothing tells how long the host takes."""


def can_rule_out(_: Subject) -> bool:
    """It needs no sizes."""
    return True


def find(subject: Subject) -> Iterator[Finding]:
    """One finding for each line. Generated code may no longer show a call that the model's own program has."""
    module = subject.module
    by_line = _calls(subject, module)
    if not by_line and subject.start.format != module.format:
        module = subject.start
        by_line = _calls(subject, module)
    for (way, _), sites in by_line.items():
        addresses = {site.address for site in sites} if module is subject.module else set()
        shares = [share for share in subject.kernels if share.site.address in addresses]
        in_loop = subject.flow(module).loop_around(sites[0])
        # Reading a number is no kernel, and has no count of runs.
        runs = sum(share.runs for share in shares) or (AT_LEAST_ONCE if in_loop else len(sites))
        measured = subject.seconds(shares) if shares and all(share.timing for share in shares) else None
        guessed = _VALUE_ONCE if runs == 1 else _VALUE_REPEATED
        often = "on each trip of a loop" if is_partial(runs) else f"{plural(known_part(runs), 'time')} in each call"
        yield subject.finding(
            "host_call",
            f"The device stops and waits for {way}, {often}.",
            guessed if measured is None else subject.share(measured),
            sites[0],
            module=module,
            source=shares[0].attribution if shares else None,
            seconds_saved=measured,
        )


def _calls(subject: Subject, module: Module) -> dict[tuple[str, str], list[Site]]:
    """A call in a branch is left alone: that is how people report a rare event."""
    by_line: dict[tuple[str, str], list[Site]] = {}
    for site in every_site(module):
        way = subject.advisor.host_call(site)
        if way and not any(module.facts.meaning(holder).exclusive for holder in subject.flow(module).around(site)):
            by_line.setdefault((way, place(module.sources.of(site))), []).append(site)
    return by_line
