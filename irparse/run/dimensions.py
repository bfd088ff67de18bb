"""Holds the sizes that a user names against those of the dumps."""

from collections.abc import Iterable
from dataclasses import replace

from irparse.errors import Error, did_you_mean
from irparse.graph.program import Program
from irparse.knowledge.dimensions import dimensions_of
from irparse.reading.dimensions import size_names
from irparse.settings.value import Settings

_MOST_LISTED = 8


def resolve_sizes(settings: Settings, programs: Iterable[Program], path: str) -> tuple[Settings, list[str]]:
    """Return the settings with a number in place of each `max`, and the names of the sizes that were seen.

    Programs are read only until all that the settings name is found.
    """
    if not settings.dims:
        return settings, []
    values = dict(settings.dims)
    seen: dict[str, None] = {}
    for program in programs:
        seen |= dict.fromkeys(size_names(program))
        dimensions = dimensions_of(program.format)
        bounds = dimensions.bounds(program.text) if dimensions and "max" in values.values() else {}
        values |= {name: bounds[name] for name, value in values.items() if value == "max" and name in bounds}
        if values.keys() <= seen.keys() and "max" not in values.values():
            break
    if not settings.of_several_dumps:
        check_size_names(settings, seen, path)
    for name, value in values.items():
        if value == "max" and name in seen:
            raise Error(f"{path} states no upper bound for {name}: give a number, as in --dim {name}=128")
    return replace(settings, dims=tuple(values.items())), list(seen)


def check_size_names(settings: Settings, seen: Iterable[str], path: str | None = None) -> None:
    """Raise `Error` if the settings name a size that was not seen in the dump at `path`, or else in any of several."""
    known = list(dict.fromkeys(seen))
    for name, _ in settings.dims:
        if name not in known:
            lacks, has = (f"{path} has no", "It has") if path else ("none of the dumps has a", "They have")
            hint = did_you_mean(name, known) or (f" {has} {', '.join(known[:_MOST_LISTED])}." if known else "")
            raise Error(f"{lacks} symbolic size {name!r}.{hint}")
