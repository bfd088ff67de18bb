"""Finds the pass without which a program that checks its own result passes."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from irparse.capture.session import dumping, startup_variables
from irparse.capture.trials import Failure, Outcome, Prepare, Trials
from irparse.errors import Error
from irparse.knowledge.bisections import BISECTIONS, Switch
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot
from irparse.text import plural


class Culprit(NamedTuple):
    """What has to be turned off for the program to pass."""

    switch: Switch
    names: list[str]
    """One pass, or several that only help together. The last to run comes first."""
    others: list[str]
    """Passes that help alone too. They may only prepare the way for the guilty one."""
    snapshot: Snapshot | None
    """The IR after the guilty run of the pass, or else after the likeliest. None if the pass crashed."""
    is_exact: bool
    """It is known which run of the pass is guilty."""


class PassSearch:
    """Runs a program as it is, then once to see which passes change anything, then with those turned off."""

    def __init__(self, command: Sequence[str], pattern: re.Pattern[str] | None, trials: Trials) -> None:
        self._command, self._trials = command, trials
        first = trials.run(self._with({}))
        self.failure = Failure(first, pattern)
        if first.status == 0:
            raise Error("the command passes as it is, so no pass is to blame")
        if pattern and not self.failure.shows_in(first):
            raise Error(f"the command does not print {pattern.pattern!r}: it ends with {first}")
        self._outcomes: dict[tuple[str, ...], Outcome] = {}

    def culprit(self, load: Callable[[str], Run]) -> Culprit:
        """Raises `Error` if the program fails whichever passes are off. `load` reads a dump."""
        folder = self._trials.folder / "dump"
        with dumping(folder) as variables:
            logging = {name: value for switch in BISECTIONS for name, value in switch.logging.items()}
            dumped = self._trials.run(self._with(variables | logging), patient=True)
        snapshots = load(str(folder)).snapshots if any(path.is_dir() for path in folder.iterdir()) else ()
        tried: list[str] = []
        for switch in BISECTIONS:
            # Otherwise the first pass to be turned off would take the blame.
            if dumped.status == 0 and self._passing(switch, [()]):
                raise Error(
                    "the command passed when it was run again with every pass on, so its failure is not reliable"
                )
            own = [snapshot for snapshot in snapshots if snapshot.format in switch.formats and snapshot.pass_name]
            changes = _changes(own)
            unfinished = [s.label for s in own if s.when == "before" and s.links.output is None]
            # A compilation that finishes ends with a snapshot that belongs to no pass.
            if switch.started and any(snapshot.timeline.snapshots[-1].pass_name for snapshot in own):
                unfinished += switch.started.findall(dumped.err)
            single = [*(s.label for s in changes if not s.links.group), *unfinished[-1:]]
            needed = [name for name in single if switch.needed.fullmatch(name)]
            # A pass that holds others would take the blame for them, so those come last, the innermost first.
            holders = [s.label for s in reversed(changes) if s.links.group and s.label not in single]
            for names in ([name for name in single if name not in needed], needed, holders):
                latest_first = list(dict.fromkeys(reversed(names)))
                tried += latest_first
                if found := self._among(switch, latest_first):
                    return self._with_run(switch, *found, own, changes)
        raise Error(self._why_none(tried))

    def _with(self, variables: Mapping[str, str]) -> Prepare:
        return lambda _: (self._command, variables)

    def _without(self, switch: Switch, names: Sequence[str]) -> Prepare:
        def prepare(folder: Path) -> tuple[Sequence[str], Mapping[str, str]]:
            hooks = startup_variables(folder, names, (), [str(switch.file)])
            return self._command, {**hooks, **switch.environment(names)}

        return prepare

    def _passing(self, switch: Switch, groups: Iterable[Sequence[str]]) -> list[Sequence[str]]:
        """Return the groups of passes without which the program passes."""
        groups = list(groups)
        new = [group for group in map(tuple, groups) if group not in self._outcomes]
        self._outcomes.update(zip(new, self._trials.outcomes(self._without(switch, g) for g in new), strict=True))
        return [group for group in groups if self._outcomes[tuple(group)].status == 0]

    def _changes_nothing(self, names: Sequence[str]) -> bool:
        return self.failure.shows_in(self._outcomes[tuple(names)])

    def _among(self, switch: Switch, names: Sequence[str]) -> tuple[list[str], list[str]] | None:
        """Clear the passes in groups. A group that breaks the compilation says nothing, so each member is tried."""
        size = max(math.isqrt(len(names)) - 1, 1)
        groups = [names[start : start + size] for start in range(0, len(names), size)]
        passing = self._passing(switch, groups)
        # A broken group matters if it holds a later pass than those that are known to help.
        ahead = groups[: groups.index(passing[0])] if passing else groups
        likely = [
            group for group in groups if group in passing or (group in ahead and not self._changes_nothing(group))
        ]
        # Without a pass that correctness needs, the same failure can show for another reason.
        for suspects in (likely, groups):
            if alone := self._passing(switch, ([name] for group in suspects for name in group)):
                return [alone[0][0]], [group[0] for group in alone[1:]]
        together = list(passing[0]) if passing else [name for name in names if self._changes_nothing([name])]
        if not together or not self._passing(switch, [together]):
            return None
        for name in reversed(together.copy()):
            rest = [other for other in together if other != name]
            if rest and self._passing(switch, [rest]):
                together = rest
        return together, []

    def _with_run(
        self, switch: Switch, names: list[str], others: list[str], own: Sequence[Snapshot], changes: Sequence[Snapshot]
    ) -> Culprit:
        runs = [snapshot for snapshot in changes if snapshot.label == names[0]]
        if len(runs) > 1 and switch.counts_runs:
            ends = [s.links.output for s in own if s.when == "before" and s.label == names[0]]
            numbered = [run for run in runs if run in ends]
            trials = (self._without(switch, [f"{names[0]}#{ends.index(run) + 1}", *names[1:]]) for run in numbered)
            if (found := self._trials.first(trials, lambda outcome: outcome.status == 0)) is not None:
                runs = [numbered[found]]
        likeliest = next((run for run in runs if run.timeline is runs[-1].timeline), None)
        return Culprit(switch, names, others, likeliest, len(runs) == 1)

    def _why_none(self, tried: Sequence[str]) -> str:
        if not tried:
            return f"no pass that can be turned off changed anything before the command ended with {self.failure.first}"
        unjudged = [name for name in tried if (name,) in self._outcomes and not self._changes_nothing([name])]
        if slow := [name for name in unjudged if self._outcomes[name,].status is None]:
            return (
                f"the command ran out of time without {', '.join(slow)}, and passed in no run. Give a longer --timeout"
            )
        hint = f" Without these it fails in another way, so they could not be judged: {', '.join(unjudged)}."
        return (
            f"the command fails whichever of its {plural(len(tried), 'pass')} is turned off.{hint if unjudged else ''} "
            "Give bisect a dump and a test of one snapshot instead"
        )


def _changes(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Return the snapshots that a pass printed after it had changed the text.

    Those of the largest module come last, since a program's small modules mostly make its inputs or check its results.
    """
    afters = [snapshot for snapshot in snapshots if snapshot.when == "after"]
    changes = [s for s in afters if s.links.input is None or s.links.input.excerpt().text != s.excerpt().text]
    sizes = {timeline: len(timeline.snapshots[0].excerpt().text) for timeline in {s.timeline for s in changes}}
    return sorted(changes, key=lambda snapshot: sizes[snapshot.timeline])
