"""Finds snapshots by the name of their pass."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from irparse.errors import Error, did_you_mean
from irparse.run.snapshot import Snapshot, Timeline

_OCCURRENCE = re.compile(r"(.+)#(-?\d{1,9}|last)")
_QUALIFIER = re.compile(r".*(?:\.|::)")


def split_occurrence(name: str) -> tuple[str, int | None]:
    """`cse#2` is the second run of cse; `cse#last` and `cse#-1` are the last."""
    match = _OCCURRENCE.fullmatch(name)
    return (match[1], -1 if match[2] == "last" else int(match[2])) if match else (name, None)


def _unqualified(name: str) -> str:
    qualifier = _QUALIFIER.match(name)
    return name[qualifier.end() :] if qualifier else name


def names_of(snapshot: Snapshot) -> tuple[str, ...]:
    """Return every name that selects it."""
    entry = snapshot.entry
    names: tuple[str, ...] = (snapshot.label, *entry.other_names)
    # Tables name a step inside a pass, and the start of a pipeline, in these ways.
    if entry.pipeline:
        names += (f"{entry.pipeline}/{entry.pass_name}",)
    if entry.pipeline and entry.is_boundary:
        names += (f"before {entry.pipeline}",)
    return names


def is_named(wanted: str, name: str) -> bool:
    """A prefix such as `tirx.` may be left out on either side."""
    return wanted in (name, _unqualified(name)) or name == _unqualified(wanted) or name.endswith(f".{wanted}")


def named(snapshots: Sequence[Snapshot], name: str) -> list[Snapshot]:
    """Those with exactly this name, if there are any, and else those that `is_named` accepts."""
    exact = [s for s in snapshots if name in names_of(s)]
    return exact or [s for s in snapshots if any(is_named(name, own) for own in (s.label, *s.entry.other_names))]


def pick(candidates: list[Snapshot], name: str, occurrence: int | None) -> Snapshot:
    """Return the first, unless `occurrence` says another."""
    if occurrence is None:
        return candidates[0]
    if not 0 < abs(occurrence) <= len(candidates):
        raise Error(f"there is no {name}#{occurrence}: pick from 1 to {len(candidates)}")
    return candidates[occurrence - 1 if occurrence > 0 else occurrence]


def prefer_outer(candidates: list[Snapshot]) -> list[Snapshot]:
    """Runs of a pass in nested compilations count only where it ran nowhere else."""
    return [s for s in candidates if len(candidates) == 1 or not s.timeline.nested] or candidates


def unknown_pass(snapshots: Sequence[Snapshot], name: str, silent: set[str]) -> Error:
    """Tells a misspelt pass from one that left no dump."""
    if any(is_named(name, other) for other in silent):
        return Error(f"the pass {name!r} ran, but left no dump: it changed nothing, or was not asked to print")
    known = {variant for s in snapshots for own in names_of(s) for variant in (own, _unqualified(own))}
    hint = did_you_mean(name, sorted(known)) or " `irparse passes --all` lists them."
    return Error(f"no pass is named {name!r}.{hint}")


def matching_timelines(timelines: Sequence[Timeline], pattern: str) -> list[Timeline]:
    """Find timelines by exact name, or else by a pattern with `*` and `?`."""
    glob = pattern.replace("[", "[[]")
    found = [t for t in timelines if t.name == pattern] or [t for t in timelines if fnmatchcase(t.name, glob)]
    if not found:
        names = [timeline.name for timeline in timelines]
        hint = did_you_mean(pattern, names) or f" The run has {', '.join(names[:5])}{', ...' if names[5:] else ''}."
        raise Error(f"no module is named {pattern!r}.{hint}")
    return found
