"""The cost of a snapshot, or of the first of several that a profile fits."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from irparse.analysis.cost.groups import Cost
from irparse.analysis.cost.roofline import named_device
from irparse.analysis.profile.join import OtherProgram, Profile
from irparse.analysis.subjects import last_with_cost
from irparse.knowledge.devices import device_rules
from irparse.measures.facts import Facts
from irparse.run.endings import start_of
from irparse.run.snapshot import Snapshot
from irparse.settings.devices import Device

_LAST_PASSES = 8


def cost_at(snapshot: Snapshot, profile: Profile | None = None) -> Cost:
    """Work out a snapshot's cost. Raises `OtherProgram` if the profile does not fit."""
    return Cost(
        snapshot.whole_module.sources,
        profile,
        snapshot.entry.side_files,
        device_at(snapshot),
        lambda: start_of(snapshot.timeline).whole_module.program,
        cache(lambda: _final_facts(snapshot)),
    )


def _final_facts(snapshot: Snapshot) -> Facts | None:
    """Return the end of the level, if `cost` stepped back from there to this snapshot in order to see its loops."""
    snapshots = snapshot.timeline.snapshots
    *_, last = takewhile(lambda later: later.level == snapshot.level, snapshots[snapshots.index(snapshot) :])
    return last.whole_module.facts if snapshot != last and snapshot == last_with_cost(snapshot.timeline) else None


def device_at(snapshot: Snapshot) -> Device | None:
    """Return the user's device, or else the one that the snapshot's compilation names."""
    shared, timeline = snapshot.shared, snapshot.timeline
    if shared.settings.device:
        return shared.settings.device
    if (Device, timeline) not in shared.memo:
        # A compiler writes its side files at the end. It binds its target midway, and the host's last passes drop it.
        described = [each for each in timeline if each.entry.side_files]
        last = timeline.snapshots[-_LAST_PASSES:]
        late = described[-1:] or [each for each in last if any(own.named_in_text for own in device_rules(each.format))]
        named = (named_device(each.format, each.excerpt().text, each.entry.side_files) for each in late)
        shared.memo[Device, timeline] = next(filter(None, named), None)
    device: Device | None = shared.memo[Device, timeline]
    return device


def first_that_fits(candidates: Sequence[Snapshot], profile: Profile | None) -> tuple[Snapshot, Cost]:
    """Return the first that the profile fits, with its cost. Raises `OtherProgram` if it fits none."""
    refusals = []
    for snapshot in candidates:
        try:
            return snapshot, cost_at(snapshot, profile)
        except OtherProgram as refusal:
            refusals.append(refusal)
    raise refusals[0]
