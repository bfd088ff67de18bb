"""Pairs a run's modules with a baseline's, and finds those that are new, gone, renamed or cut short."""

import os
from collections.abc import Callable, Iterator, Mapping
from itertools import count, groupby

from irparse.analysis.signatures import signature_of
from irparse.gate.baseline import Baseline, ModuleRecord, RecordedEnd
from irparse.graph.fingerprint import fingerprint
from irparse.run.endings import stable_name, start_of, why_unfinished
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline
from irparse.text import shorten

_LAST_PASSES = 3
_ARGUMENTS_WIDTH = 100


def short_fingerprint(snapshot: Snapshot, version: int) -> str:
    """Return enough of the whole module's fingerprint to know it again."""
    return fingerprint(snapshot.whole_module.program, version=version).hex()[:12]


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}#{number}" for number in count(2))


def _steps(timeline: Timeline) -> list[str]:
    """Dumps of single functions are left out: their number and order change with the model and with threads."""
    last = timeline.snapshots[-1]
    return [label for label, _ in groupby(s.label for s in timeline if s.links.whole is None or s is last)]


class Roster:
    """The key of each timeline in a baseline. Keys hold no path, and no number that changes between compilations."""

    def __init__(self, run: Run, baseline: Baseline, prefix: str) -> None:
        self._run = run
        self._baseline = baseline
        self._prefix = prefix
        self._identities: dict[Timeline, ModuleRecord] = {}
        entries = (key for rule in baseline.rules.values() for key in rule["modules"])
        self.known = {key for key in (*entries, *baseline.modules) if key.startswith(prefix)}
        """The keys that the baseline has for this dump."""
        by_name: dict[str, list[Timeline]] = {}
        for timeline in run.timelines:
            name = "main" if len(run.snapshots) == 1 else stable_name(timeline)
            by_name.setdefault(prefix + name, []).append(timeline)
        self.keys: dict[Timeline, str] = {}
        for name, group in by_name.items():
            self.keys |= self._pair(name, group)
        self.renamed: dict[str, str] = {}
        """The new key of each module that was only renamed, by its old key."""
        self._pair_renamed()

    @property
    def names(self) -> Mapping[Timeline, str]:
        """The keys as a rule's `module` spells them."""
        return {timeline: key.removeprefix(self._prefix) for timeline, key in self.keys.items()}

    def _pair(self, name: str, group: list[Timeline]) -> dict[Timeline, str]:
        """Modules of one name go by their input, then by their signature, and only then by their order."""
        free = sorted((key for key in self.known if key.partition("#")[0] == name), key=lambda key: (len(key), key))
        recorded = self._baseline.modules
        paired: dict[Timeline, str] = {}
        marks: list[Callable[[ModuleRecord], str | None]] = [lambda m: m.get("input"), lambda m: m.get("signature")]
        if len(group) + len(free) <= 2 or not any(key in recorded for key in free):
            marks = []
        for mark in marks:
            waiting: dict[str | None, list[str]] = {}
            for key in free:
                waiting.setdefault(mark(recorded.get(key, {})), []).append(key)
            for timeline in group:
                if timeline not in paired and (own := mark(self.identity(timeline))) and waiting.get(own):
                    paired[timeline] = waiting[own].pop(0)
            taken = set(paired.values())
            free = [key for key in free if key not in taken]
        # Without records the numbers are places in the order, and a rule may have skipped some of the modules.
        if not any(key in recorded for key in (*free, *paired.values())):
            return dict(zip(group, _numbered(name), strict=False))
        paired |= zip([timeline for timeline in group if timeline not in paired], free, strict=False)
        unused = (key for key in _numbered(name) if key not in self.known)
        return {timeline: paired.get(timeline) or next(unused) for timeline in group}

    def _pair_renamed(self) -> None:
        gone: dict[str | None, list[str]] = {}
        for key in sorted(self.known - set(self.keys.values())):
            gone.setdefault(self._baseline.modules.get(key, {}).get("input"), []).append(key)
        gone.pop(None, None)
        if not gone:
            return
        for timeline, key in self.keys.items():
            if key not in self.known and not timeline.nested and (old := gone.get(self.identity(timeline)["input"])):
                self.keys[timeline] = old.pop(0)
                self.renamed[self.keys[timeline]] = key
        # Its kernels are named after it.
        for old_key, new_key in self.renamed.items():
            for timeline, key in self.keys.items():
                if timeline.nested and key.startswith(f"{new_key}/"):
                    self.keys[timeline] = old_key + key.removeprefix(new_key)

    def identity(self, timeline: Timeline) -> ModuleRecord:
        """What a module was given."""
        if timeline not in self._identities:
            start = start_of(timeline)
            record: ModuleRecord = {"input": short_fingerprint(start, self._baseline.fingerprint_version)}
            if signature := signature_of(start.whole_module.program):
                record |= {"signature": signature.digest, "arguments": shorten(str(signature), _ARGUMENTS_WIDTH)}
            self._identities[timeline] = record
        return self._identities[timeline]

    def other_arguments(self, timeline: Timeline) -> str | None:
        """Say how the module's arguments differ from the baseline's, if they do."""
        old, new = self._baseline.modules.get(self.keys[timeline], {}), self.identity(timeline)
        if "signature" not in old or old["signature"] == new.get("signature"):
            return None
        now, then = (record.get("arguments", "").split(", ") for record in (new, old))
        for at, (own, other) in enumerate(zip(now, then, strict=False)):
            if own != other and "…" not in own + other:
                return f"its arguments are not the baseline's: argument {at} is {own}, and was {other}"
        return "its arguments or their shardings are not the baseline's"

    @property
    def _is_one_file(self) -> bool:
        return len(self._run.snapshots) == 1 and not os.path.isdir(self._run.path)

    def ending(self, timeline: Timeline) -> RecordedEnd | None:
        """Return where it ends, if that is the end of a compilation."""
        if self._is_one_file or timeline.nested or why_unfinished(timeline):
            return None
        steps = _steps(timeline)
        return {"passes": steps[-_LAST_PASSES:], "runs": steps.count(steps[-1]), "steps": len(steps)}

    def why_short(self, timeline: Timeline, *, if_fewer_steps: bool = False) -> str | None:
        """Say where it stops, if it does not get as far as the baseline's timeline did."""
        end = self._baseline.modules.get(self.keys[timeline], {}).get("end")
        if end is None or self._is_one_file:
            return None
        steps, last = _steps(timeline), end["passes"][-1]
        reached = steps.count(last) >= end["runs"] or steps[-len(end["passes"]) :] == end["passes"]
        if reached or (if_fewer_steps and len(steps) >= end["steps"]):
            return None
        return (
            f"it stops at {steps[-1]} after {len(steps):,} steps, and the baseline's went on to {last} in "
            f"{end['steps']:,}. If the pipeline ends there now, delete the baseline and make it anew"
        )
