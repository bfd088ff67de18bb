"""The metrics of a program or of some of its functions, made of each function's share."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from irparse.graph.memo import once
from irparse.graph.program import Address
from irparse.graph.site import Site, named_functions
from irparse.knowledge.levels import ARRAY_METRICS
from irparse.measures.amount import UNKNOWN, Amount, amount, bounded, exact, greatest, is_partial, known_part, sum_of
from irparse.measures.calling import dearness
from irparse.measures.facts import Facts
from irparse.measures.memory import footprint, peaks_of, shows_memory
from irparse.measures.paths import paths_of, recursive
from irparse.measures.roots import call_counts, entries, is_entry, is_kernel_function, reached, roots, uncalled
from irparse.measures.table import MEMORY_METRICS, METRICS, PATH_METRICS, TABLE, WORK_METRICS, Combine
from irparse.measures.tally import tally_of
from irparse.measures.work import work_of, works_below


@dataclass(frozen=True)
class Measures:
    """The amount of each metric."""

    amounts: dict[str, Amount]

    def __getitem__(self, metric: str) -> Amount:
        return self.amounts[metric]

    @property
    def exact(self) -> dict[str, int | None]:
        """What programs are given: None for a metric that is unknown, and never zero."""
        return {metric: exact(value) for metric, value in self.amounts.items()}

    @property
    def at_least(self) -> dict[str, int]:
        """What is known of each metric."""
        return {metric: known_part(value) for metric, value in self.amounts.items()}

    @property
    def unknown(self) -> frozenset[str]:
        """The metrics that are only lower bounds."""
        return frozenset(metric for metric, value in self.amounts.items() if is_partial(value))


class Standing(NamedTuple):
    """How a part counts towards the metrics."""

    printed: bool
    """Its operations count. False for a kernel that counts only because a chosen function calls it."""
    names: int
    """How many functions it is the first to define."""
    calls: int
    """How often its work on whole arrays counts."""
    runs: bool
    """It runs without being called, so its work counts, with that of all it calls."""
    starts_paths: bool


def standings(facts: Facts, parts: Sequence[int] | None = None) -> dict[int, Standing]:
    """Say how each part counts in the whole program, or in some functions that are each taken for an entry."""
    program = facts.program
    if parts is None:
        printed: Iterable[int] = range(len(program.pieces))
        names = Counter(part for part, _ in named_functions(program).values())
        running, starts = set(roots(facts)), set(uncalled(facts))
        calls = _calls_under_entry(facts, running) if _leaves_out_entries(facts) else call_counts(facts)
    else:
        printed, names, running, starts = set(parts), Counter(parts), set(parts), set(parts)
        calls = call_counts(facts, parts)
    # A kernel that is launched by its name is no symbol of its caller.
    starts |= {callee.part for part in starts for callees in facts.calls(part).values() for callee in callees}
    return {
        part: Standing(
            part in printed,
            names.get(part, 0),
            calls.get(part, int(part in printed)),
            part in running,
            part in starts,
        )
        for part in sorted({*printed, *starts, *(part for part, count in calls.items() if count)})
    }


def _leaves_out_entries(facts: Facts) -> bool:
    return bool(facts.settings.entry) and len(set(entries(facts)) - set(roots(facts))) > 0


def _calls_under_entry(facts: Facts, running: set[int]) -> dict[int, int]:
    """Where the user names an entry, the work of the others does not count."""
    graphs = {part for part in reached(facts, running) if not is_kernel_function(facts, part)}
    return {part: int(part in graphs) for part in range(len(facts.program.pieces))} | call_counts(facts, graphs)


def _share(facts: Facts, part: int, standing: Standing) -> dict[str, Amount]:
    """Measure one part from its own operations and its callees' results."""
    tally = facts.once(part, tally_of)
    share = {**tally.printed, "functions": standing.names} if standing.printed else {}
    if standing.calls:
        for metric, value in tally.per_call.items():
            share[metric] = share.get(metric, 0) + value * standing.calls
        if fused := amount(_is_fused(facts, part)):
            share["fusions"] = share.get("fusions", 0) + fused * standing.calls
    results: list[tuple[object, dict[str, str]]] = []
    if standing.starts_paths:
        results.append((paths_of(facts, part), PATH_METRICS))
    if standing.runs:
        results.append((work_of(facts, part).whole, WORK_METRICS))
        if is_entry(facts, part) and shows_memory(facts):
            results.append((peaks_of(facts, part), MEMORY_METRICS))
    for result, fields in results:
        for metric, field in fields.items():
            share[metric] = share.get(metric, 0) + getattr(result, field)
    return share


def _is_fused(facts: Facts, part: int) -> bool | None:
    rule = facts.meanings(part)[0].fused if part else None
    return rule(Site(facts.program, part, 0)) if rule else False


class Totals:
    """Keeps each part's share of the metrics, and combines again only the metrics in which a share has changed."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._shares: dict[int, dict[str, Amount]] = {}
        self._by_metric: defaultdict[str, dict[int, Amount]] = defaultdict(dict)
        self._entries: dict[int, tuple[int, ...]] = {}
        """The dearness of each."""
        self._weights: dict[int, dict[Hashable, int]] = {}
        """The shared weights of each part that has any."""
        self._combined: dict[str, Amount] = {}

    def take(self, part: int, standing: Standing) -> None:
        """Measure a part, in place of what it gave before."""
        facts, old = self._facts, self._shares.get(part, {})
        new = self._shares[part] = _share(facts, part, standing)
        for metric, value in new.items():
            if old.get(metric) != value:
                self._by_metric[metric][part] = value
                self._combined.pop(metric, None)
        for metric in old.keys() - new.keys():
            del self._by_metric[metric][part]
            self._combined.pop(metric, None)
        if self._weights.pop(part, None) or (standing.printed and facts.once(part, tally_of).shared_weights):
            self._weights[part] = facts.once(part, tally_of).shared_weights
            self._combined.pop("constant_bytes", None)
        before = self._entries.pop(part, None)
        if standing.runs and is_entry(facts, part):
            self._entries[part] = dearness(facts, part)
        if before != self._entries.get(part):
            for metric in WORK_METRICS:
                self._combined.pop(metric, None)

    def measures(self) -> Measures:
        """Combine the shares."""
        dtypes = sorted(metric for metric, shares in self._by_metric.items() if shares and metric not in TABLE)
        names, hidden = (*METRICS, *dtypes), unknown_at_level(self._facts)
        for metric in names:
            if metric not in self._combined:
                self._combined[metric] = bounded(self._combine(metric), metric in hidden)
        return Measures({metric: self._combined[metric] for metric in names})

    def _combine(self, metric: str) -> Amount:
        shares = self._by_metric[metric]
        combine = TABLE[metric].combine if metric in TABLE else Combine.SUM
        if metric in MEMORY_METRICS and not shares:
            return UNKNOWN
        if metric == "constant_bytes":
            weights = {identity: size for own in self._weights.values() for identity, size in own.items()}
            return sum_of(shares.values()) + sum(weights.values())
        if combine is Combine.MAX:
            return greatest(shares.values())
        if combine is Combine.SUM or len(self._entries) < 2:
            return sum_of(shares.values())
        dearest = max(self._entries, key=self._entries.__getitem__)
        call = sum_of([shares[part] for part in (dearest, *(shares.keys() - self._entries.keys()))])
        # An entry of unknown cost may be the dearest.
        return bounded(call, is_partial(sum_of(shares.values())))


def unknown_at_level(facts: Facts) -> set[str]:
    """Return the metrics that the program's level of IR does not show."""
    hidden = facts.level.unknown
    return {*hidden, *(name for name, metric in TABLE.items() if metric.needs in hidden)}


def measure(facts: Facts, parts: Sequence[int] | None = None) -> Measures:
    """Measure the whole program, or some functions as if each were an entry."""
    return once(facts, _measure) if parts is None else _measure(facts, parts)


def _measure(facts: Facts, parts: Sequence[int] | None = None) -> Measures:
    totals = Totals(facts)
    for part, standing in standings(facts, parts).items():
        totals.take(part, standing)
    return totals.measures()


def category_counts(facts: Facts, parts: Iterable[int] | None = None) -> Counter[str]:
    """Count the operations of the program, or of some parts, by category and as they are printed."""
    parts = range(len(facts.program.pieces)) if parts is None else parts
    return Counter([meaning.category for part in parts for meaning in facts.meanings(part)])


def causes(facts: Facts, metric: str, parts: Sequence[int] | None = None) -> list[Address]:
    """Find the operations that make a metric unknown. There may be none where the level is the cause."""
    if metric in MEMORY_METRICS:
        return list(footprint(facts, parts=parts).causes)
    found: set[Address] = set()
    if metric in WORK_METRICS:
        for part, work in works_below(facts, roots(facts) if parts is None else parts):
            found.update((part, index) for index, figures in work.causes.items() if WORK_METRICS[metric] in figures)
        return sorted(found)
    for part, standing in standings(facts, parts).items():
        if (standing.calls if metric in ARRAY_METRICS else standing.printed) and facts.program.pieces[part].nodes:
            found.update((part, index) for index in facts.once(part, tally_of).causes.get(metric, ()))
        if metric == "fusions" and standing.calls and _is_fused(facts, part) is None:
            found.add((part, 0))
    if metric in PATH_METRICS:
        found.update((part, 0) for part in recursive(facts))
    return sorted(found)
