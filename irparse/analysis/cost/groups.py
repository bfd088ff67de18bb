"""A program's work and time, grouped by kernel, line, layer, category or collective."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from irparse.analysis.cost.layers import layer_paths
from irparse.analysis.cost.roofline import Floor, Roofline, add_floors, named_device
from irparse.analysis.profile.join import Profile, Timings, join, own_profile
from irparse.dumps.layouts import LAYOUTS
from irparse.graph.program import Address, Program
from irparse.graph.site import Site
from irparse.knowledge.dialects import with_axes
from irparse.knowledge.meanings import Exchange, Launch
from irparse.knowledge.profiles import Timing
from irparse.measures.amount import Amount, bounded, is_partial, known_part
from irparse.measures.calling import call_notes
from irparse.measures.executions import Execution, arithmetic_inside, collectives_inside, executions, work_of_runs
from irparse.measures.facts import Facts
from irparse.measures.memory import SideFiles
from irparse.measures.metrics import unknown_at_level
from irparse.measures.sources import NOWHERE, Attribution, Sources
from irparse.measures.table import WORK_METRICS
from irparse.measures.work import NO_WORK, Work, add, work_of
from irparse.settings.devices import Device

GROUPINGS = ("kernel", "line", "scope", "category", "collective")
SORTS = ("flops", "bytes", "time")

_NO_LAUNCH = Launch()


class Share(NamedTuple):
    """What one execution, or one operation in it, is charged with."""

    kernel: Site
    site: Site
    attribution: Attribution
    runs: Amount
    work: Work
    """The work of all its runs."""
    timing: Timing | None
    context: Attribution = NOWHERE
    floor: Floor | None = None
    """The least time of all its runs. None without a device."""


@dataclass(slots=True)
class Group:
    """The shares that make one row, with their sums."""

    shares: list[Share]
    runs: Amount
    work: Work
    timing: Timing | None
    floor: Floor | None

    @property
    def floor_of_calls(self) -> float | None:
        """The floor of the calls in the profile, each of which does the work of one run."""
        seconds = None
        for _, _, _, runs, _, timing, _, floor in self.shares:
            if timing and floor:
                if timing.calls is None or not known_part(runs):
                    return None
                seconds = (seconds or 0) + floor.seconds * timing.calls / known_part(runs)
        return seconds

    @property
    def seconds_to_win(self) -> float | None:
        """How much longer than their floor the calls in the profile took."""
        floor = self.floor_of_calls if self.timing and self.floor else None
        return None if floor is None or self.timing is None else max(self.timing.seconds - floor, 0)

    @property
    def main(self) -> Share:
        """The share with the most work."""
        shares = self.shares
        return (
            shares[0]
            if len(shares) == 1
            else max(shares, key=lambda share: (known_part(share.work.flops), known_part(share.work.traffic)))
        )


class Cost:
    """What one call of a program costs. Raises `OtherProgram` if the profile does not fit.

    `device` is the one that the dump names elsewhere, and `start` gives the program that the compiler was given.
    `end` gives the later program that this one stands in for, if any. Shared memory has been set aside there.
    """

    def __init__(
        self,
        sources: Sources,
        profile: Profile | None = None,
        side_files: SideFiles | None = None,
        device: Device | None = None,
        start: Callable[[], Program] | None = None,
        end: Callable[[], Facts | None] | None = None,
    ) -> None:
        self.facts = facts = sources.facts
        self._side_files = side_files or {}
        self._start, self._end = start, end
        program = facts.program
        self.device = facts.settings.device or device or named_device(program.format, program.text, self._side_files)
        self.roofline = Roofline(facts, self.device)
        profile = profile or own_profile(self._side_files)
        self._sources = sources
        self._executions = executions(sources)
        self._hidden = _hidden_at_level(facts)
        self.timings: Timings | None = join(facts, self._executions, profile) if profile else None
        if self.timings:
            # Waiting for an asynchronous result takes time, though it is no kernel.
            idle = self.timings.by_site.keys() - {execution.site.address for execution in self._executions}
            self._executions += (Execution(Site(facts.program, *at), NOWHERE, 0, NO_WORK, False) for at in sorted(idle))

    def groups(self, by: str) -> list[Group]:
        """Return the rows of one grouping, the dearest first."""
        groups = self.groups_as_run(by)
        return [groups[at] for at in ranking(groups)]

    def notes(self) -> list[str]:
        """Return sentences on what the figures rest on, and on how much of a profile they cover."""
        return [*call_notes(self.facts), *(self.timings.notes() if self.timings else ())]

    @cached_property
    def work(self) -> Work:
        """The work of the whole program."""
        return add([share.work for share in self.kernels]).without_knowing(self._hidden)

    @cached_property
    def floor(self) -> Floor | None:
        """The floor of the whole program, if nothing in it overlaps. None without a device."""
        if self.device is None:
            return None
        hidden = Floor(partial=not self._hidden.isdisjoint(("flops", "traffic")))
        return add_floors([hidden, *(share.floor for share in self.kernels if share.floor)])

    @cached_property
    def layer_of(self) -> Callable[[Share], tuple[str, ...]]:
        """Gives a share's layer, or the functions on its stack in a model without layer names."""
        weights = [(s.attribution, known_part(s.work.flops) + known_part(s.work.traffic)) for s in self.kernels]
        path_of = layer_paths(weights)
        return lambda share: path_of(share.attribution)

    def groups_as_run(self, by: str) -> list[Group]:
        """Return the rows of one grouping, in the order of the program."""
        if by == "collective":
            return _grouped(self.collectives(), lambda share: share.site.address)
        if by == "kernel":
            return _grouped(self.kernels, lambda share: share.site.address)
        if by == "category":
            return _grouped(self.kernels, lambda share: self.category(share.site))
        if by == "scope":
            return _grouped(self.shares(), self.layer_of)
        return _grouped(self.shares(), lambda share: (frame := share.attribution.frame) and (frame.file, frame.line))

    def category(self, site: Site) -> str:
        """A fusion or kernel function is known by the heaviest work that it holds."""
        meaning = self.facts.meaning(site)
        if meaning.category not in ("fusion", "structure", "call"):
            return meaning.category
        held = set(meaning.holds)
        if known_part(work_of(self.facts, site.part).totals.get(site.index, NO_WORK).matmul_flops):
            inside = arithmetic_inside(self.facts, site)
            held.update(
                self.facts.meaning(inner).category for inner, work, _ in inside if known_part(work.matmul_flops)
            )
        known = next(
            (kind for kind in ("convolution", "matmul", "collective", "fusion", "transpose") if kind in held), None
        )
        return known or ("other" if meaning.category == "structure" else meaning.category)

    def launch(self, site: Site) -> Launch:
        """Return the launch of a kernel, or of the kernel function that it calls."""
        for own in (site, *self.facts.calls(site.part).get(site.index, ())):
            if rule := self.facts.meaning(own).launch:
                launch = _with_stated(rule(own), own.node.symbol, self._side_files)
                if launch.shared_bytes is None and own.form.function and (end := self._end and self._end()):
                    return launch._replace(shared_bytes=_final_launch(end, own.node.symbol).shared_bytes)
                return launch
        return _NO_LAUNCH

    def exchange(self, site: Site) -> Exchange:
        """Return how a collective moves data. It is empty if its dialect does not tell."""
        rule = self.facts.meaning(site).exchange
        exchange = rule(site) if rule else Exchange()
        return with_axes(site, exchange, self._start) if self._start else exchange

    def _timed(self) -> Iterator[tuple[Execution, Timing | None]]:
        """A kernel that several callers reach has its time split by their runs."""
        if self.timings is None:
            yield from ((execution, None) for execution in self._executions if execution.runs or execution.work.unknown)
            return
        alike: dict[Address, list[Execution]] = {}
        for execution in self._executions:
            alike.setdefault(execution.site.address, []).append(execution)
        for address, own in alike.items():
            timing = self.timings.by_site.get(address)
            weights = [known_part(execution.runs) for execution in own]
            if timing is None:
                yield from ((execution, None) for execution in own if execution.runs or execution.work.unknown)
            else:
                calls = [None] * len(own) if timing.calls is None else _apportion(timing.calls, weights)
                yield from zip(
                    own, map(Timing, (timing.seconds * part for part in _fractions(weights)), calls), strict=True
                )

    @cached_property
    def kernels(self) -> list[Share]:
        """A share for each kernel as one caller reaches it, and for each operation outside kernels that works."""
        attribute, hidden = self._sources.of, self._hidden
        found = []
        for execution, timing in self._timed():
            if hidden:
                execution = execution._replace(work=execution.work.without_knowing(hidden))
            site, context, runs, work = execution[:4]
            floor = self.roofline.floor(execution).times(runs) if self.device else None
            work = work if runs == 1 else work_of_runs(runs, work)
            found.append(Share(site, site, attribute(site, context), runs, work, timing, context, floor))
        return found

    def shares(self) -> Iterator[Share]:
        """A kernel's arithmetic goes to the operations inside it, and its bytes and time in the same proportions."""
        for whole in self.kernels:
            kernel = whole.kernel
            opens = kernel.index in kernel.piece.owned_blocks or kernel.index in self.facts.calls(kernel.part)
            inside = arithmetic_inside(self.facts, kernel) if opens and known_part(whole.work.kernels) else ()
            parts = [(site, work, calls) for site, work, calls in inside if work.flops or known_part(work.matmul_flops)]
            if not parts:
                yield whole
                continue
            weights = [known_part(work.flops) for _, work, _ in parts]
            traffic, collective = (
                [bounded(part, is_partial(figure)) for part in _apportion(known_part(figure), weights)]
                for figure in (whole.work.traffic, whole.work.collective_bytes)
            )
            for at, ((site, work, calls), fraction) in enumerate(zip(parts, _fractions(weights), strict=True)):
                work = work_of_runs(whole.runs, work)
                context = whole.context
                if site.part != kernel.part:
                    for call in calls:
                        context = self._sources.context_of_callees(call, context)
                attribution = self._sources.of(site, context)
                borrowed = attribution.inferred and self._sources.any_printed
                if whole.attribution.frame and (attribution.frame is None or borrowed):
                    attribution = whole.attribution
                timing = whole.timing and Timing(whole.timing.seconds * fraction, whole.timing.calls)
                work = Work(0, 0, work.flops, work.matmul_flops, traffic[at], collective[at])
                work = work.without_knowing(self._hidden)
                floor = whole.floor and whole.floor.times(fraction)
                yield Share(kernel, site, attribution, whole.runs, work, timing, whole.context, floor)

    def collectives(self) -> Iterator[Share]:
        """A share for each collective, those inside kernels too."""
        for execution, timing in self._timed():
            for site, runs, work in collectives_inside(self.facts, execution):
                attribution = self._sources.of(site, execution.context)
                floor = self.roofline.exchange_floor(site, work).times(runs) if self.device else None
                yield Share(site, site, attribution, runs, work_of_runs(runs, work), timing, execution.context, floor)


def _with_stated(launch: Launch, function: str, side_files: SideFiles) -> Launch:
    """Take what the IR leaves unknown from the side files."""
    if not side_files:
        return launch
    for layout in LAYOUTS:
        if layout.launch:
            pairs = zip(launch, layout.launch(side_files, function), strict=True)
            launch = Launch._make(stated if own is None else own for own, stated in pairs)
    return launch


def _final_launch(facts: Facts, kernel: str) -> Launch:
    address = facts.program.resolve(kernel, 0)
    site = Site(facts.program, *address) if address else None
    rule = facts.meaning(site).launch if site else None
    return rule(site) if rule and site else _NO_LAUNCH


def _hidden_at_level(facts: Facts) -> set[str]:
    hidden = unknown_at_level(facts)
    figures = {figure for metric, figure in WORK_METRICS.items() if metric in hidden}
    return figures | {"matmul_flops"} if "flops" in hidden else figures


def group(shares: Iterable[Share], key: Callable[[Share], Hashable]) -> list[Group]:
    """Group the shares by a key, the dearest first."""
    groups = _grouped(shares, key)
    return [groups[at] for at in ranking(groups)]


def ranking(groups: Sequence[Group], sort: str | None = None) -> list[int]:
    """Return the groups' positions, the dearest first.

    By default that is by the time that could be won, else by measured time, else by the floor, and else by the
    larger share of the FLOPs or of the bytes.
    """
    works = [(known_part(own.work.flops), known_part(own.work.traffic)) for own in groups]
    all_flops, all_bytes = (sum(work[at] for work in works) or 1 for at in (0, 1))

    def dearness(at: int) -> tuple[float, ...]:
        own, (flops, traffic) = groups[at], works[at]
        if sort in ("flops", "bytes"):
            return (flops, traffic) if sort == "flops" else (traffic, flops)
        measured = own.timing.seconds if own.timing else 0
        to_win = own.seconds_to_win if sort is None else None
        return (
            measured if to_win is None else to_win,
            measured,
            own.floor.seconds if own.floor else 0,
            max(flops / all_flops, traffic / all_bytes),
            flops,
            traffic,
        )

    return sorted(range(len(groups)), key=dearness, reverse=True)


def _grouped(shares: Iterable[Share], key: Callable[[Share], Hashable]) -> list[Group]:
    alike: dict[Hashable, list[Share]] = {}
    for share in shares:
        alike.setdefault(key(share), []).append(share)
    return [
        Group(own, own[0].runs, own[0].work, own[0].timing, own[0].floor) if len(own) == 1 else _group(own)
        for own in alike.values()
    ]


def _group(shares: list[Share]) -> Group:
    # A kernel runs once, however many of its operations are in the group.
    kernels = {(share.kernel.part, share.kernel.index, id(share.context)): share for share in shares}.values()
    runs: Amount = sum(share.runs for share in kernels)
    calls = [share.timing.calls for share in kernels if share.timing]
    seconds = sum(share.timing.seconds for share in shares if share.timing)
    timing = Timing(seconds, None if None in calls else sum(filter(None, calls))) if calls else None
    floor = shares[0].floor and add_floors(share.floor for share in shares if share.floor)
    return Group(shares, runs, add([share.work for share in shares]), timing, floor)


def _fractions(weights: Sequence[int]) -> list[float]:
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def _apportion(whole: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers in the proportions of the weights, which add up to `whole`."""
    total = sum(weights)
    parts = [whole * weight // total if total else whole // len(weights) for weight in weights]
    parts[weights.index(max(weights))] += whole - sum(parts)
    return parts
