"""Compares two runs: where do they first differ, and how do they differ at the end?"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from irparse.analysis.diff import Diff, diff_modules
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline
from irparse.text import printable

Pair = tuple[Snapshot | None, Snapshot | None]


@dataclass(frozen=True, repr=False)
class Divergence:
    """The first point at which two timelines differ in structure."""

    pass_name: str | None
    """None if they differ from the start."""
    module: str
    reason: str
    a: Snapshot
    b: Snapshot
    """The IR of each run at that point."""

    def diff(self) -> Diff:
        return _diff(self.a, self.b)

    def __str__(self) -> str:
        return printable(f"{self.module}: first differs at {self.pass_name or 'the input'} ({self.reason})")

    def __repr__(self) -> str:
        return f"<Divergence {self}>"


@dataclass(repr=False)
class ModuleComparison:
    """One module in both runs."""

    a: Timeline
    b: Timeline

    @cached_property
    def _alignment(self) -> list[Pair]:
        return list(_align(self.a, self.b))

    @cached_property
    def first_divergence(self) -> Divergence | None:
        return _first_divergence(self.a, self.b, self._alignment)

    def final_diff(self) -> Diff:
        """The difference between the last snapshots."""
        return diff_modules(self.a.snapshots[-1].whole_module, self.b.snapshots[-1].whole_module)

    def __repr__(self) -> str:
        return f"<ModuleComparison {self.first_divergence or printable(self.a.name) + ': no difference'}>"


@dataclass(repr=False)
class Comparison:
    """Two runs, module by module. It is true if they differ."""

    modules: list[ModuleComparison]
    only_in_a: list[Timeline]
    only_in_b: list[Timeline]

    @property
    def first_divergence(self) -> Divergence | None:
        """Of the first module that differs; nested compilations come after the others."""
        return next((found for module in self.modules if (found := module.first_divergence)), None)

    def __bool__(self) -> bool:
        return bool(self.first_divergence or self.only_in_a or self.only_in_b)

    def __repr__(self) -> str:
        unpaired = len(self.only_in_a) + len(self.only_in_b)
        return f"<Comparison {self.first_divergence or 'no divergence'}{f', {unpaired} unpaired' * bool(unpaired)}>"


def stable_name(name: str) -> str:
    """A timeline's name without the numbers that XLA and TensorFlow give anew in each process."""
    parts = (
        re.sub(r"(?<=^a_inference_)(.*?)_\d++__.*|\.\d++$", r"\1", part) for part in name.partition("#")[0].split("/")
    )
    return re.sub(r"^module_\d++", "module", "/".join(parts))


def compare(a: Run, b: Run) -> Comparison:
    """Pair the modules of two runs, align their passes, and find where they first differ."""
    left, right = list(a.timelines), list(b.timelines)
    modules: list[ModuleComparison] = []
    keys: list[Callable[[Timeline], Hashable]] = [
        lambda t: (stable_name(t.name), t.snapshots[0].module.fingerprint),
        lambda t: stable_name(t.name),
        lambda t: t.snapshots[0].module.fingerprint,
    ]
    for key in keys:
        waiting: dict[Hashable, list[Timeline]] = {}
        for timeline in right:
            waiting.setdefault(key(timeline), []).append(timeline)
        modules += (ModuleComparison(t, alike.pop(0)) for t in left if (alike := waiting.get(key(t))))
        paired = {timeline for module in modules for timeline in (module.a, module.b)}
        left, right = ([t for t in side if t not in paired] for side in (left, right))
    left, right = ([t for t in side if not t.nested] for side in (left, right))
    if len(left) == len(right) == 1:
        modules.append(ModuleComparison(left.pop(), right.pop()))
    modules.sort(key=lambda module: (module.a.nested, module.a.snapshots[0].index))
    return Comparison(modules, left, right)


def _key(snapshot: Snapshot) -> Hashable:
    partial = snapshot.links.unit
    label = snapshot.label if snapshot.pass_name or len(snapshot.timeline) > 1 else ""
    return label.rpartition(".")[2], snapshot.when, snapshot.entry.pipeline, snapshot.entry.scope, partial


def _align(a: Timeline, b: Timeline) -> Iterator[Pair]:
    left, right = list(a), list(b)
    if any(snapshot.links.whole for snapshot in left):
        yield from _align_by_occurrence(left, right)
        return
    keys = [_key(s) for s in left], [_key(s) for s in right]
    same = next((at for at, (x, y) in enumerate(zip(*keys, strict=False)) if x != y), min(len(left), len(right)))
    yield from zip(left[:same], right[:same], strict=True)
    left, right = left[same:], right[same:]
    for tag, a0, a1, b0, b1 in SequenceMatcher(None, keys[0][same:], keys[1][same:], autojunk=False).get_opcodes():
        if tag == "equal":
            yield from zip(left[a0:a1], right[b0:b1], strict=True)
        else:
            yield from ((snapshot, None) for snapshot in left[a0:a1])
            yield from ((None, snapshot) for snapshot in right[b0:b1])


def _align_by_occurrence(left: list[Snapshot], right: list[Snapshot]) -> Iterator[Pair]:
    """Threads print functions in any order, so the k-th run of a pass on a function pairs with the k-th."""
    partner: dict[Snapshot, Snapshot] = {}
    # Nameless functions share a key, so equal ones are paired first.
    keys: list[Callable[[Snapshot], Hashable]] = [lambda s: (_key(s), s.links.whole and s.module.fingerprint), _key]
    for key in keys:
        waiting: defaultdict[Hashable, deque[Snapshot]] = defaultdict(deque)
        taken = set(partner.values())
        for snapshot in (s for s in right if s not in taken):
            waiting[key(snapshot)].append(snapshot)
        partner |= {s: found.popleft() for s in left if s not in partner and (found := waiting[key(s)])}
    taken = set(partner.values())
    extra = [snapshot for snapshot in reversed(right) if snapshot not in taken]
    for snapshot in left:
        other = partner.get(snapshot)
        while other and extra and extra[-1].index < other.index:
            yield None, extra.pop()
        yield snapshot, other
    yield from ((None, snapshot) for snapshot in reversed(extra))


def _diff(a: Snapshot, b: Snapshot) -> Diff:
    return diff_modules(a.module, b.module) if _key(a) == _key(b) else diff_modules(a.whole_module, b.whole_module)


def _first_divergence(a: Timeline, b: Timeline, alignment: list[Pair]) -> Divergence | None:
    """A pass that only one run shows is to blame only if the runs still differ at the next pass they share."""
    agreed: tuple[Snapshot, Snapshot] | None = None
    one_sided: list[Pair] = []
    for x, y in alignment:
        if x is None or y is None:
            one_sided.append((x, y))
        elif x.module.fingerprint == y.module.fingerprint:
            agreed, one_sided = (x, y), []
        else:
            return _blame(a, b, agreed, one_sided, (x, y))
    ends = a.snapshots[-1], b.snapshots[-1]
    return (
        _blame(a, b, agreed, one_sided, ends)
        if one_sided and ends[0].whole_module.fingerprint != ends[1].whole_module.fingerprint
        else None
    )


def _blame(
    a: Timeline,
    b: Timeline,
    agreed: tuple[Snapshot, Snapshot] | None,
    one_sided: list[Pair],
    ends: tuple[Snapshot, Snapshot],
) -> Divergence:
    if agreed is None:
        agreed = a.snapshots[0], b.snapshots[0]
        if agreed[0].whole_module.fingerprint != agreed[1].whole_module.fingerprint:
            return Divergence(None, a.name, "the first snapshots differ", *agreed)
    # Where one run has no dumps of single passes, the other's cannot be held against it.
    both_detailed = all(any(snapshot.pass_name for snapshot in timeline) for timeline in (a, b))
    for x, y in one_sided if both_detailed else ():
        snapshot = x or y
        if snapshot and snapshot.step_diff():
            reason = f"it changed the IR in the {'first' if x else 'second'} run only"
            return Divergence(_named(snapshot), a.name, reason, x or agreed[0], y or agreed[1])
    last = ends[0]
    return Divergence(None if last.is_input else _named(last), a.name, "the same input gave different results", *ends)


def _named(snapshot: Snapshot) -> str:
    return snapshot.credited_pass if snapshot.when == "before" or snapshot.label == "pipeline-start" else snapshot.label
