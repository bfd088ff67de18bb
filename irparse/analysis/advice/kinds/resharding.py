"""Data changes its sharding, and changes back before anything needed the change."""

from collections.abc import Iterator
from itertools import islice

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.flow import Origin, Value
from irparse.analysis.advice.subject import LARGE, NOTABLE, Subject, every_site, place
from irparse.analysis.cost.groups import Share
from irparse.analysis.cost.roofline import wire_bytes
from irparse.analysis.cost.units import size
from irparse.analysis.signatures import signature_of
from irparse.graph.program import Address
from irparse.graph.site import Site
from irparse.knowledge.meanings import Pattern, Role
from irparse.measures.amount import known_part
from irparse.measures.sources import Attribution

_MOST_BETWEEN = 200
_UNDONE_BY = {
    Pattern.ALL_TO_ALL: Pattern.ALL_TO_ALL,
    Pattern.ALL_GATHER: Pattern.ALL_TO_ALL,
    Pattern.POINT_TO_POINT: Pattern.POINT_TO_POINT,
}
"""An all-gather is also undone where each device keeps only its own part. A permute counts if it swaps two axes."""


def find(subject: Subject) -> Iterator[Finding]:
    """One finding for each line at which such a round trip starts."""
    collectives = {_launcher(subject, share.site).address: share for share in subject.cost.collectives()}
    by_line: dict[str, list[list[Share]]] = {}
    paired: set[Address] = set()
    for address, first in collectives.items():
        pattern = _pattern(subject, first.site)
        is_large = known_part(first.work.collective_bytes) >= LARGE // 4 * known_part(first.runs) > 0
        if pattern is None or pattern not in _UNDONE_BY or not is_large or address in paired:
            continue
        back = _way_back(subject, Site(first.site.program, *address), pattern, collectives)
        if back is not None:
            trip = [first]
            if back.address in collectives and back.address not in paired:
                trip.append(collectives[back.address])
            paired.add(back.address)
            by_line.setdefault(place(first.attribution), []).append(trip)
    for trips in by_line.values():
        shares = [share for trip in trips for share in trip]
        results = [(subject.cost.exchange(own.site), known_part(own.work.collective_bytes)) for own in shares]
        # In a group of unknown size, a device sends at most as much as its result holds.
        sent = sum(wire_bytes(exchange, result) or result for exchange, result in results)
        about = "" if all(wire_bytes(*each) for each in results) else "about "
        seconds = subject.seconds(shares) or None
        # A byte on a link takes several times as long as one in memory.
        value = subject.share(seconds, traffic=8 * sent)
        if value < NOTABLE:
            continue
        first, last = trips[0][0], trips[0][-1]
        source = _constraint(subject, first.attribution, last.attribution) or first.attribution
        axes = subject.cost.exchange(first.site).axes
        how = "is gathered" if _pattern(subject, first.site) is Pattern.ALL_GATHER else "is resharded"
        ends_at = place(last.attribution)
        back_at = "" if ends_at in ("", place(first.attribution), place(source)) else f" at {ends_at}"
        yield subject.finding(
            "resharding",
            f"A value {how}{' over ' + ', '.join(axes) if axes else ''} and then changed back{back_at}, with no matmul"
            f" between that needs it. Each device sends {about}{size(sent)} for this.",
            value,
            first.site,
            source=source,
            seconds_saved=seconds,
            bytes_saved=sent,
        )


def _pattern(subject: Subject, collective: Site) -> Pattern | None:
    rule = subject.module.facts.meaning(collective).exchange
    pattern = rule(collective).pattern if rule else None
    return None if pattern is Pattern.POINT_TO_POINT and not subject.advisor.swaps_axes(collective) else pattern


def _launcher(subject: Subject, collective: Site) -> Site:
    """An asynchronous collective may stand alone in a function of its own."""
    facts = subject.module.facts
    holders = list(islice(subject.flow(subject.module).around(collective), 2))
    is_wrapped = (
        len(holders) == 2 and facts.meaning(holders[1]).category in ("call", "fusion") and not collective.users()
    )
    return holders[1] if is_wrapped else collective


def _way_back(subject: Subject, first: Site, pattern: Pattern, collectives: dict[Address, Share]) -> Site | None:
    """Follow the value's users. Return None if one of them needs the new sharding."""
    waiting, reached = [first], {first.index}
    back = None
    for site in islice(waiting, _MOST_BETWEEN):
        for user in (user for slot in range(len(site.form.types)) for user in site.users(slot)):
            if user.index in reached:
                continue
            if other := collectives.get(user.address):
                if _pattern(subject, other.site) is not _UNDONE_BY[pattern]:
                    return None
                back = back or user
            elif pattern is Pattern.ALL_GATHER and subject.advisor.takes_own_part(user):
                back = back or user
            elif pattern is not Pattern.POINT_TO_POINT and _needs_sharding(subject, user):
                return None
            else:
                waiting.append(user)
            reached.add(user.index)
    return back


def _needs_sharding(subject: Subject, kernel: Site) -> bool:
    """A matmul with a weight that every device holds whole can run in any sharding. Experts and heads cannot."""
    module, flow = subject.module, subject.flow(subject.module)
    meaning = module.facts.meaning(kernel)
    if meaning.hides and not meaning.known:
        return True
    if subject.cost.category(kernel) not in ("matmul", "convolution", "call", "loop", "control"):
        return False
    if meaning.category == "call" and meaning.role is Role.KERNEL and not meaning.hides:
        return False  # a library's sort, say
    if not subject.advisor.starts_unsharded:
        return True
    whole, own = signature_of(subject.start.program), signature_of(module.program)
    if subject.start is module or not (whole and own and len(whole.parameters) == len(own.parameters)):
        return True

    def moved(origin: Origin) -> list[Value]:
        moves = origin.site and module.facts.meaning(origin.site).category in ("shape", "convert", "copy", "transpose")
        return flow.operands(origin.site, origin.value.calls)[:1] if origin.site and moves else []

    origins = (origin for value in flow.operands(kernel) for origin in flow.upstream(value, moved))
    weights = [
        o.argument
        for o in origins
        if o.argument is not None and o.argument < len(own.parameters) and len(o.type.shape or ()) > 1
    ]
    return not weights or any(own.parameters[at].type.size != whole.parameters[at].type.size for at in weights)


def _constraint(subject: Subject, first: Attribution, last: Attribution) -> Attribution | None:
    """The compiler moves an exchange to where it is cheapest. Return the model's constraint at or just after it."""
    if first.frame is None or first.frame.line is None:
        return None
    sources = [
        subject.start.sources.of(site) for site in every_site(subject.start) if subject.advisor.is_constraint(site)
    ]
    end = max((last.frame and last.frame.line) or 0, first.frame.line + 1)
    lines = {s.frame.line: s for s in sources if s.frame and s.frame.line and s.frame.file == first.frame.file}
    return next((lines[line] for line in sorted(lines) if first.frame.line <= line <= end), None)
