"""The program that advice is asked about, with all that the kinds of finding share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.flow import Flow
from irparse.analysis.cost.groups import Cost, Share
from irparse.analysis.cost.roofline import Product
from irparse.analysis.memory import Memory
from irparse.analysis.profile.join import kernel_name
from irparse.graph.location import Location
from irparse.graph.site import Site
from irparse.knowledge.advice import advisor_of
from irparse.knowledge.remarks import Remarks
from irparse.measures.amount import is_partial, known_part
from irparse.measures.calling import open_loops
from irparse.measures.sources import NOWHERE, Attribution
from irparse.measures.work import Work
from irparse.run.endings import start_of
from irparse.run.snapshot import Snapshot
from irparse.views.module import Module
from irparse.views.source_labels import source_label

LARGE = 1 << 20
"""An array of fewer bytes lives in a cache, and is not worth a finding."""
NOTABLE = 0.05
"""The share of a program's time that makes a finding worth reading."""
_MANY_TRIPS = 1_000_000


class Subject:
    """A module with its cost and memory. With its snapshot, the earlier states of the module can be asked too."""

    def __init__(self, module: Module, cost: Cost, memory: Memory, snapshot: Snapshot | None = None) -> None:
        self.module = module
        self.cost = cost
        self.memory = memory
        self.device = cost.device
        self._snapshot = snapshot
        self._flows: dict[Module, Flow] = {}
        self.kernels = [share for share in cost.kernels if share.runs]
        """What runs, with the work of all its runs."""
        self.peak_bytes: int = known_part(memory.footprint.peak_bytes)
        self.remarks: Sequence[Remarks] = snapshot.shared.remarks if snapshot else ()
        """What the compiler said beside the IR, in the whole run."""
        self.advisor = advisor_of(module.program)

    @property
    def needed_bytes(self) -> int:
        """The memory that the device must have. A compiler may set aside more than is ever live at once."""
        plan = self.memory.footprint
        if plan.estimated:
            return self.peak_bytes
        set_aside = known_part(plan.argument_bytes + plan.output_bytes + plan.temp_bytes) - known_part(plan.alias_bytes)
        return max(self.peak_bytes, int(set_aside))

    @cached_property
    def lacks_sizes(self) -> bool:
        """Whether some work is unknown for want of a symbolic size's value."""
        work = self.cost.work
        return (is_partial(work.flops) or is_partial(work.traffic)) and bool(self.module.sizes_without_value)

    def with_many_trips(self) -> "Subject | None":
        """Return the subject as it would be if its loops of unknown length ran very often. None if it has none."""
        settings = self.module.settings
        if settings.trips is not None or not open_loops(self.module.facts):
            return None
        module = self.module.under(replace(settings, trips=_MANY_TRIPS))
        return Subject(module, Cost(module.sources, device=self.device), self.memory, self._snapshot)

    @cached_property
    def timeline_names(self) -> set[str]:
        """The names of the modules that the whole run compiled."""
        snapshots = self._snapshot.shared.snapshots if self._snapshot else ()
        return {each.timeline.name for each in snapshots if not each.timeline.nested}

    @cached_property
    def start(self) -> Module:
        """The model's own program, as the compiler was given it. In a dump of one text, that is the module."""
        start = start_of(self._snapshot.timeline).whole_module if self._snapshot else self.module
        is_other = start.program.size > 1 and start.program is not self.module.program
        return start.under(self.module.settings) if is_other else self.module

    def latest(self, shows: Callable[[str], bool]) -> Module:
        """Return the module at the last snapshot so far whose text shows something, or else the module itself."""
        if self._snapshot is None or shows(self.module.text):
            return self.module
        earlier = (each for each in reversed(self._snapshot.timeline.snapshots) if each.index < self._snapshot.index)
        found = (each.whole_module for each in earlier if shows(each.excerpt().text))
        return next(found, self.module).under(self.module.settings)

    def flow(self, module: Module) -> Flow:
        """Return the ways of values through the module or one of its earlier states."""
        if module not in self._flows:
            self._flows[module] = Flow(module.facts)
        return self._flows[module]

    def seconds(self, shares: Iterable[Share]) -> float | None:
        """Return the time of some kernels in one call of the module: as measured, or else their floor."""
        times = [_seconds(share) for share in shares]
        return None if None in times else sum(filter(None, times))

    @cached_property
    def total_seconds(self) -> float:
        """The time of the whole call, or 0 without a device or a profile."""
        return sum(_seconds(share) or 0 for share in self.kernels)

    def seconds_to_move(self, count: float) -> float | None:
        """Return the least time in which the device reads or writes so many bytes."""
        return count / self.device.memory_bandwidth if self.device and self.device.memory_bandwidth else None

    def seconds_saved_by(self, kernel: Share, products: Sequence[Product], fewer_bytes: int = 0) -> float:
        """Return how far a kernel's floor would fall if its matmuls were these, and each run touched fewer bytes."""
        roofline, runs = self.cost.roofline, known_part(kernel.runs)
        if kernel.floor is None or not runs:
            return 0
        work = Work(flops=known_part(kernel.work.flops) // runs, traffic=known_part(kernel.work.traffic) // runs)
        touched = known_part(roofline.touched_bytes(kernel.site, work))
        floor = roofline.floor_of(work, max(touched - fewer_bytes, touched // 2), products)
        return float(max(kernel.floor.seconds - runs * floor.seconds, 0))

    def share(self, seconds: float | None = None, traffic: float = 0, flops: float = 0) -> float:
        """Return how much of the program a saving is: of its time if both are known, else of its bytes or FLOPs."""
        if seconds is not None and self.total_seconds:
            return min(seconds / self.total_seconds, 1)
        whole = self.cost.work
        shares = (
            part / known_part(total)
            for part, total in ((traffic, whole.traffic), (flops, whole.flops))
            if known_part(total)
        )
        return float(min(max(shares, default=0), 1))

    def share_of(self, shares: Sequence[Share]) -> float:
        """Return how much of the program some kernels are."""
        traffic, flops = (sum(known_part(getattr(own.work, name)) for own in shares) for name in ("traffic", "flops"))
        return self.share(self.seconds(shares), traffic, flops)

    def worth_of_memory(self, saved: int) -> float:
        """Rank bytes of the peak beside shares of time. Memory is worth more the fuller the device is."""
        capacity = self.device and self.device.memory_bytes
        fullness = self.peak_bytes / capacity if capacity else 0
        return min(saved / (self.peak_bytes or 1), 1) * (0.3 + min(fullness, 1.5))

    def finding(
        self,
        case: str,
        summary: str,
        value: float,
        site: Site | None = None,
        *,
        module: Module | None = None,
        source: Attribution | None = None,
        seconds_saved: float | None = None,
        bytes_saved: float | None = None,
        **words: object,
    ) -> Finding:
        """Make a finding of a kind, or of `kind.case`, at an operation of `module`. `words` fill in its remedy."""
        kind = case.partition(".")[0]
        module = module or self.module
        source = source or (module.sources.of(site) if site else NOWHERE)
        frame = source.frame or Location()
        path, line = (
            module.origin.locate(module.program.parts[site.part].line + site.node.line + 1) if site else (None, None)
        )
        return Finding(
            kind,
            summary,
            (self.advisor.remedy((case, kind)) or "").format(**words),
            seconds_saved or None,
            round(bytes_saved) if bytes_saved else None,
            kernel_name(site) if site else None,
            path,
            line,
            source.scope,
            frame.file,
            frame.line,
            source.inferred,
            value,
        )


def _seconds(share: Share) -> float | None:
    if share.timing and share.timing.calls:
        return float(share.timing.seconds / share.timing.calls * known_part(share.runs))
    return share.floor.seconds if share.floor else None


def every_site(module: Module) -> Iterator[Site]:
    """Yield each operation, whether it runs or not."""
    for part, piece in enumerate(module.program.pieces):
        yield from (Site(module.program, part, index) for index in range(len(piece.nodes)))


def place(source: Attribution) -> str:
    """Spell a line of the model, as `model.py:12`. It is empty if there is none."""
    return source_label(source.frame.file, source.frame.line) if source.frame else ""
