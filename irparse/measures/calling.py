"""What one call of a module runs, and which settings would say more about it."""

from collections.abc import Iterable, Sequence

from irparse.errors import Error
from irparse.graph.program import Address
from irparse.knowledge.dimensions import dimensions_of
from irparse.measures.facts import Facts
from irparse.measures.roots import entries, is_entry, is_kernel_function, roots
from irparse.measures.work import work_of, works_below
from irparse.text import plural

_MOST_NAMES = 8


def dearness(facts: Facts, entry: int) -> tuple[int, ...]:
    """Return what entries are ranked by. Of two that cost the same, the first wins."""
    return *work_of(facts, entry).whole.weight, -entry


def one_call(facts: Facts) -> list[int]:
    """Return the parts that run in one call: the dearest entry, and whatever runs beside any entry."""
    parts = roots(facts)
    choices = [part for part in parts if is_entry(facts, part)]
    dearest = max(choices, key=lambda part: dearness(facts, part), default=None)
    return [part for part in parts if part == dearest or not is_entry(facts, part)]


def open_loops(facts: Facts) -> list[Address]:
    """Find the loops of one call whose trips the text does not tell."""
    return sorted({(part, index) for part, work in works_below(facts, one_call(facts)) for index in work.open_loops})


def entry_note(facts: Facts, shown: int | None) -> str | None:
    """Say which entry is shown, where the user has a choice and has not made it."""
    names = entries(facts)
    if len(names) < 2 or shown not in names or facts.settings.entry in names.values():
        return None
    others = _listed([name for part, name in names.items() if part != shown])
    return f"this is one call of {names[shown]}; --entry NAME picks another: {others}"


def call_notes(facts: Facts) -> list[str]:
    """Say what the cost of one call rests on, and name the flags that change it."""
    note = entry_note(facts, next((part for part in one_call(facts) if is_entry(facts, part)), None))
    notes = [note] if note else []
    trips = facts.settings.trips
    # A kernel's loops over a symbolic size need that size's value, and no guess at their trips.
    if loops := [loop for loop in open_loops(facts) if trips is not None or not _is_symbolic_kernel(facts, loop[0])]:
        subject = f"{plural(len(loops), 'loop')} of unknown length"
        if trips is None:
            notes.append(f"{subject}: counted once; give the trips that you expect with --trips N")
        else:
            notes.append(f"{subject}: {plural(trips, 'trip')} assumed (--trips)")
    return notes


def _is_symbolic_kernel(facts: Facts, part: int) -> bool:
    return is_kernel_function(facts, part) and facts.once(part, _has_symbolic_sizes)


def _has_symbolic_sizes(facts: Facts, part: int) -> bool:
    dimensions = dimensions_of(facts.program.format)
    return dimensions is not None and any(dimensions.names(facts.program.pieces[part]))


def check_entry(wanted: str, modules: Iterable[Facts]) -> None:
    """Raise an error unless one of the modules has this entry. No more of them are read than it takes."""
    seen: dict[str, None] = {}
    for facts in modules:
        seen |= dict.fromkeys(entries(facts).values())
        if wanted in seen:
            return
    hint = f"The entries are {_listed(list(seen))}" if seen else "The dump has only kernels"
    raise Error(f"there is no entry function {wanted!r}. {hint}.")


def _listed(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {rest:,} more" if rest > 0 else "")
