"""A large value goes through memory between two kernels, for a reason that the user can remove."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import LARGE, Subject
from irparse.analysis.cost.units import size
from irparse.analysis.profile.join import kernel_name
from irparse.graph.site import Site
from irparse.knowledge.meanings import Role
from irparse.knowledge.signatures import spelt
from irparse.measures.amount import known_part
from irparse.measures.executions import executions
from irparse.text import plural
from irparse.views.module import Module

_NOTABLE = 0.1


def applies(subject: Subject) -> bool:
    """It needs the kernels that will run."""
    return subject.advisor.is_fused(subject.module.program)


def find(subject: Subject) -> Iterator[Finding]:
    """One finding for each reason, at the largest value that it keeps in memory."""
    module = subject.latest(subject.advisor.shows_graph)
    by_reason: dict[str, list[tuple[int, Site, Site]]] = {}
    for producer, runs in _launches(subject, module):
        whole = producer.type.bytes or 0
        users = _users(module, producer) if whole >= LARGE else []
        for consumer in users:
            reason = subject.advisor.why_unfused(
                _kernel(module, producer), _kernel(module, consumer), len(users), lambda: subject.start.program
            )
            if reason:
                # With another user the value is still written, and only this read is saved.
                transfers = 2 if len(users) == 1 else 1
                by_reason.setdefault(reason, []).append((transfers * whole * runs, producer, consumer))
    for reason, own in by_reason.items():
        moved = sum(each for each, _, _ in own)
        seconds = subject.seconds_to_move(moved)
        if (value := subject.share(seconds, traffic=moved)) < _NOTABLE:
            continue
        _, producer, consumer = max(own, key=lambda each: each[0])
        values = {site.address: _way(module, site, user) for _, site, user in own if site.address != producer.address}
        finding = subject.finding(
            f"unfused.{reason}",
            f"{_way(module, producer, consumer)}, since {subject.advisor.reasons[reason]}."
            + (f" The same holds for {plural(len(values), 'more value')}." if values else ""),
            value / 2,
            producer,
            module=module,
            seconds_saved=seconds,
            bytes_saved=moved,
        )
        yield finding._replace(others=tuple(values.values()))


def _way(module: Module, producer: Site, consumer: Site) -> str:
    first, second = (kernel_name(_kernel(module, site)) for site in (producer, consumer))
    return f"{spelt(producer.type)} ({size(producer.type.bytes or 0)}) goes through memory from {first} to {second}"


def _kernel(module: Module, site: Site) -> Site:
    """Return the kernel function that an operation launches, or else the operation."""
    callees = module.facts.calls(site.part).get(site.index, ())
    return next((callee for callee in callees if module.facts.meaning(callee).role is Role.KERNEL), site)


def _launches(subject: Subject, module: Module) -> Iterator[tuple[Site, int]]:
    """Yield each operation of the graph that is or launches a kernel, with its runs."""
    found = subject.kernels if module is subject.module else executions(module.sources)
    yield from ((own.site, known_part(own.runs)) for own in found if not own.site.form.function)
    functions = {own.site.address for own in found if own.site.form.function}
    if not functions:
        return
    for part in range(len(module.program.pieces)):
        for index, callees in module.facts.calls(part).items():
            if callees[0].address in functions:
                yield Site(module.program, part, index), 1


def _users(module: Module, producer: Site) -> list[Site]:
    """Return what uses its result, past views and new names."""
    found, waiting = {}, producer.users()
    for user in waiting:
        meaning = module.facts.meaning(user)
        is_view = meaning.role is Role.FREE and meaning.category in ("shape", "structure")
        if is_view and user.type.size == producer.type.size and len(user.node.operands) == 1 and user.users():
            waiting += user.users()
        else:
            found[user.index] = user
    return list(found.values())
