"""Finds the compilations that IREE runs to fold constants, which it prints in the middle of the model's log."""

import re
from collections.abc import Callable

from irparse.dumps.entry import Entry
from irparse.run.snapshot import Snapshot
from irparse.run.units import Extent, Unit, UnitSyntax

NAME = "jit_eval"
# A module's name is no sign: JAX gives this one to a function called `eval`.
_SIGN = re.compile(rf"util\.func \w++ @_?{NAME}(?:_\d++)?\(|\biree\.consteval\b").search
_FOLDING_PASS = "JitGlobals"


def split_off_evaluations(
    snapshots: list[Snapshot], syntax: UnitSyntax, text_of: Callable[[Entry], str]
) -> tuple[list[Snapshot], list[list[Snapshot]]]:
    """The model's snapshots, and those of each nested compilation.

    A nested one starts with the first dump that shows a sign of it. Its initializers and helpers show none, so it
    lasts until a dump is seen to be the model's.
    """
    signed_heads = set(filter(_SIGN, {snapshot.entry.head for snapshot in snapshots}))
    if not signed_heads and not any(map(_is_folding, snapshots)):
        return snapshots, []
    model: list[Snapshot] = []
    evaluations: list[list[Snapshot]] = []
    units_of_model: set[Unit] = set()
    inside = False
    for snapshot in snapshots:
        entry = snapshot.entry
        unit = syntax.printed_by(entry)
        is_module = unit.extent is Extent.MODULE
        if entry.head in signed_heads or (is_module and not unit.symbol and _SIGN(text_of(entry))):
            if not inside:
                evaluations.append([])
            inside = True
        elif _is_folding(snapshot) or _is_models(snapshot, unit, units_of_model):
            inside = False
        if inside:
            evaluations[-1].append(snapshot)
        else:
            model.append(snapshot)
            units_of_model.add(unit)
    # A log of nothing but such a compilation is about that one.
    return (model, evaluations) if model else (snapshots, [])


def _is_folding(snapshot: Snapshot) -> bool:
    return (snapshot.pass_name or "").startswith(_FOLDING_PASS)


def _is_models(snapshot: Snapshot, unit: Unit, units_of_model: set[Unit]) -> bool:
    """A kernel's module has no name either, so a nameless one must say which device the whole program is for."""
    if unit.symbol:
        return unit in units_of_model
    return unit.extent is Extent.MODULE and "stream.affinity.default" in snapshot.entry.head
