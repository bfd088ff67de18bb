"""Credits changes in a log that prints only before each pass, where a dump shows the work of the pass before it."""

from collections.abc import Callable
from dataclasses import replace

from irparse.run.snapshot import Snapshot, Timeline
from irparse.run.units import NOTHING, Extent, Unit, UnitSyntax

_MOST_NAMES = 3


def credit_earlier_passes(
    timeline: Timeline, syntax: UnitSyntax, shows_only_its_parts: Callable[[Snapshot, Snapshot], bool]
) -> None:
    """Credit the changes in each dump to the passes that have begun since its unit was last printed.

    `shows_only_its_parts` tells whether a whole module differs only in the units that were printed before it.
    """
    # A log of one pass was asked for by name, so other passes ran in between.
    one_pass = len({snapshot.label for snapshot in timeline if snapshot.when == "before"}) == 1
    module_pass: Snapshot | None = None
    outer: Snapshot | None = None
    # The passes that have begun on each unit since it was last printed.
    unseen: dict[object, list[Snapshot]] = {}
    function = NOTHING
    for previous, snapshot in zip([None, *timeline], timeline, strict=False):
        unit = snapshot.links.unit
        assert unit is None or isinstance(unit, Unit)
        if unit is None:
            passes = [before for own in unseen.values() for before in own]
            if module_pass and not (previous and passes and shows_only_its_parts(previous, snapshot)):
                passes.insert(0, module_pass)
        elif unit.extent is Extent.FRAGMENT:
            passes = unseen.get(function, [])[-1:]
        else:
            passes = unseen.get(unit) or _nearest(unseen, unit, module_pass)
        if passes and snapshot.links.since:
            inside = outer if outer and syntax.runs(outer.label, passes[-1].label) else None
            _credit(snapshot, passes, inside, one_pass)
        if snapshot.when != "before":
            continue
        if not (outer and snapshot.printed_scope and syntax.runs(outer.label, snapshot.label)):
            outer = snapshot
        if unit is None:
            module_pass, unseen = snapshot, {}
        elif unit.extent is Extent.FRAGMENT:
            unseen.setdefault(function, []).append(snapshot)
        elif unit.extent is not Extent.NOTHING:
            function = unit
            # The order of the keys is that of the units' last dumps.
            unseen.pop(unit, None)
            unseen[unit] = [snapshot]


def _nearest(unseen: dict[object, list[Snapshot]], unit: Unit, module_pass: Snapshot | None) -> list[Snapshot]:
    """Find the last pass on the whole module, or on a unit around or inside one that is printed for the first time."""
    found = [module_pass] if module_pass else []
    last = next(reversed(unseen), None)
    if isinstance(last, Unit) and last.extent is not unit.extent:
        found += unseen[last]
    return found


def _credit(snapshot: Snapshot, passes: list[Snapshot], outer: Snapshot | None, one_pass: bool) -> None:
    links, last = snapshot.links, passes[-1]
    names = list(dict.fromkeys(before.label for before in filter(None, (outer, *passes))))
    if one_pass or len(names) > _MOST_NAMES:
        names = [names[0], "a later pass"]
    links.credit = " or ".join(names)
    if snapshot.when != "before" or one_pass:
        return
    # Steps that a pass prints in the middle of its work lie between its two ends.
    has_steps = links.since is not None and links.since.entry.inside_pass
    given = last if has_steps else links.since if len(names) == 1 or outer else None
    links.result = snapshot.seen_as_result_of(last, replace(links, input=given, output=None, group=has_steps))
    for before in passes:
        if before.label == last.label and before.links.output is None:
            before.links.output = links.result
