"""Why a function was compiled again: the guard that failed, or how it differs from an earlier compilation."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from irparse.analysis.diff import diff_modules
from irparse.analysis.omitted import omitted_values
from irparse.analysis.remarks import read_remarks
from irparse.analysis.signatures import signature_of
from irparse.knowledge.remarks import FailedGuard, Reason, Recompilation
from irparse.knowledge.signatures import Parameter, Signature
from irparse.run.endings import stable_name, start_of
from irparse.run.run import Run
from irparse.run.snapshot import Snapshot, Timeline

ABSENT, DONATED = "absent", "donated"
_RECENT = 16
"""How many earlier compilations, besides the first, are searched for the most similar one."""


class Change(NamedTuple):
    """One way in which two compilations differ."""

    reason: Reason
    argument: str | None = None
    old: str | None = None
    new: str | None = None
    inferred: bool = False
    guard: FailedGuard | None = None
    """The compiler's own statement of it."""


class Recompile(NamedTuple):
    """A compilation of a function after its first, with the first thing that changed."""

    module: str
    reason: Reason
    argument: str | None
    old: str | None
    new: str | None
    inferred: bool
    """The dump suggests it, but does not prove it."""
    detail: str | None
    timeline: str
    compared_with: str
    ops: int | None
    path: str
    changes: tuple[Change, ...]
    """All that changed. It is no column."""


COLUMNS = Recompile._fields[:-1]


@dataclass(frozen=True)
class _Compilation:
    start: Snapshot
    signature: Signature
    fingerprint: str


def _process_of(timeline: Timeline) -> tuple[str, str]:
    """Each process has its own directory or its own prefix in a log. A folder named for the module is not that."""
    start = start_of(timeline)
    folder = os.path.dirname(start.path)
    name = timeline.name.partition("#")[0]
    is_own = os.path.basename(folder).endswith(f".{name}") or os.path.basename(folder).startswith(f"{name}.")
    return os.path.dirname(folder) if is_own else folder, start.entry.rank


def repeated(timelines: Iterable[Timeline]) -> list[list[Timeline]]:
    """The compilations of each function that one process compiled more than once."""
    by_name: dict[object, list[Timeline]] = {}
    for timeline in timelines:
        if not timeline.nested and timeline.snapshots[0].links.input is None:
            by_name.setdefault((_process_of(timeline), stable_name(timeline)), []).append(timeline)
    # Where the files give no name, functions that have nothing in common share one.
    by_symbol: dict[object, list[Timeline]] = {}
    for key, group in by_name.items():
        if len(group) > 1:
            for start in inputs_of(group):
                by_symbol.setdefault((key, _symbol(start)), []).append(start.timeline)
    return [group for group in by_symbol.values() if len(group) > 1]


def _symbol(start: Snapshot) -> str:
    return stable_name(next((node.symbol for node in start.whole_module.program.outer.nodes[:1]), ""))


def _function_name(start: Snapshot) -> str:
    """A timeline that goes by a number may have no name but that."""
    name = stable_name(start.timeline)
    return name if start.timeline.name.partition("#")[0] == name else _symbol(start) or name


def timelines_of(run: Run, module: str | None) -> Sequence[Timeline]:
    """A log may say why it compiled again and yet hold no IR."""
    return run.timelines_named(module) if run.snapshots or not run.remarks else ()


def recompiles(run: Run, module: str | None = None) -> list[Recompile]:
    """A row for each compilation of a function after its first. The compiler's own word comes before a comparison."""
    timelines = timelines_of(run, module)
    named = {timeline.name: timeline for timeline in timelines}
    stated = [
        _stated(remark, named.get(remark.timeline))
        for remark in read_remarks(run.remarks)
        if isinstance(remark, Recompilation) and fnmatchcase(remark.timeline, module or "*")
    ]
    explained = {row.timeline for row in stated}
    compared = (row for group in repeated(timelines) for row in _explain_all(group))
    return stated + [row for row in compared if row.timeline not in explained]


def _stated(remark: Recompilation, timeline: Timeline | None) -> Recompile:
    changes = [Change(guard.reason, guard.argument, guard.old, guard.new, guard=guard) for guard in remark.guards]
    changes = changes or [Change("unknown")]
    first = changes[0].guard
    return Recompile(
        remark.function, *changes[0][:-1], first.text if first else "the log names no guard", remark.timeline,
        first.timeline if first else "", start_of(timeline).whole_module.program.size if timeline else None,
        remark.path, tuple(changes),
    )  # fmt: skip


def inputs_of(group: Sequence[Timeline]) -> list[Snapshot]:
    """The earliest snapshots that are in one format in all of these timelines."""
    firsts = [timeline.snapshots[0] for timeline in group]
    return firsts if len({first.format for first in firsts}) == 1 else [start_of(timeline) for timeline in group]


def _explain_all(group: list[Timeline]) -> Iterator[Recompile]:
    earlier: list[_Compilation] = []
    alike: dict[str, _Compilation] = {}
    for start in inputs_of(group):
        module = start.whole_module
        now = _Compilation(start, signature_of(module.program) or Signature(()), module.fingerprint)
        if earlier:
            twin = alike.get(now.fingerprint)
            candidates = [twin] if twin else [*reversed(earlier[-_RECENT:]), earlier[0]]
            differences = ((other, _changes(other, now)) for other in candidates)
            yield _explain(*min(differences, key=lambda pair: _distance(pair[1])), now)
        if alike.setdefault(now.fingerprint, now) is now:
            earlier.append(now)


def _distance(changes: list[Change]) -> tuple[int, int]:
    return len(changes), sum(change.inferred for change in changes)


def _explain(earlier: _Compilation, changes: list[Change], now: _Compilation) -> Recompile:
    old, new = earlier.start.whole_module, now.start.whole_module
    detail = None
    if not changes and earlier.fingerprint == now.fingerprint:
        detail = omitted_values((old, new)) if old.complete and new.complete else "some of the text was not read"
        scalar = None if detail else _may_have_been_weak(now.signature)
        if scalar:
            detail = (
                f"the dump does not show whether {scalar} was a Python number, whose type is weak, in only one call"
            )
        changes = [Change("unknown", scalar, inferred=True) if detail else Change("identical")]
    elif not changes:
        diff = diff_modules(old, new)
        ops = (*(change.new for change in diff.changed), *diff.added, *diff.removed)
        source = next((source for op in ops if (source := op.source) and source.file), None)
        detail = "; ".join(diff.summary()[:2]) + (f", at {source.file}:{source.line}" if source else "")
        changes = [Change("body")]
    elif others := list(dict.fromkeys(c.argument for c in changes if c.argument not in (None, changes[0].argument))):
        detail = f"also {', '.join(map(str, others[:3]))}" + (f" and {len(others) - 3:,} more" if others[3:] else "")
    return Recompile(
        _function_name(now.start), *changes[0][:-1], detail, now.start.timeline.name, earlier.start.timeline.name,
        new.program.size, now.start.path, tuple(changes),
    )  # fmt: skip


def _may_have_been_weak(signature: Signature) -> str | None:
    """The first scalar argument that is not seen to be weak. Equal modules can come from a weak and a strong one."""
    parameters = _by_name(signature, named=_has_names(signature)) if signature.has_weak_types else {}
    return next((name for name, each in parameters.items() if each.type.shape == () and not each.weak), None)


def _by_name(signature: Signature, *, named: bool) -> dict[str, Parameter]:
    return {(p.name if named and p.name else f"argument {at}"): p for at, p in enumerate(signature.parameters)}


def _has_names(signature: Signature) -> bool:
    return len({parameter.name for parameter in signature.parameters} - {None}) == len(signature.parameters)


def _changes(earlier: _Compilation, now: _Compilation) -> list[Change]:
    found = signature_changes(earlier.signature, now.signature)
    # What only hints at a weak type counts where nothing else explains the difference.
    certain = [change for change in found if not change.inferred]
    return certain or (found if earlier.fingerprint != now.fingerprint else [])


def signature_changes(old: Signature, new: Signature) -> list[Change]:
    """The arguments that differ, paired by name where both sides have names."""
    named = _has_names(old) and _has_names(new)
    before, after = _by_name(old, named=named), _by_name(new, named=named)
    found = [
        change for name in after | before for change in _parameter_changes(name, before.get(name), after.get(name))
    ]
    if old.devices != new.devices and all(change.reason != "sharding" for change in found):
        found.append(Change("sharding", None, old.devices or "1 device", new.devices or "1 device"))
    return found


def _parameter_changes(name: str, old: Parameter | None, new: Parameter | None) -> Iterator[Change]:
    if old is None or new is None:
        yield Change("shape", name, old.type_text if old else ABSENT, new.type_text if new else ABSENT)
        return
    texts = old.type_text, new.type_text
    if old.type.dtype != new.type.dtype:
        yield Change("dtype", name, *texts)
    if old.type.shape != new.type.shape or (texts[0] != texts[1] and old.type.dtype == new.type.dtype):
        yield Change("shape", name, *texts)
    weak = old.weak or old.converted, new.weak or new.converted
    if texts[0] == texts[1] and (weak[0] != weak[1] or old.weak != new.weak):
        shown = old.weak != new.weak
        marks = (old.weak, new.weak) if shown else weak
        before, after = (f"weak {texts[0]}" if mark else texts[0] for mark in marks)
        yield Change("dtype", name, before, after, not shown)
    if old.sharding != new.sharding:
        yield Change("sharding", name, old.sharding or "unspecified", new.sharding or "unspecified")
    if texts[0] == texts[1] and old.type.layout != new.type.layout:
        yield Change("sharding", name, old.type.text, new.type.text)
    if old.donated != new.donated:
        yield Change("body", name, DONATED if old.donated else "kept", DONATED if new.donated else "kept")
