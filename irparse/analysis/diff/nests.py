"""Pairs the blocks of two schedules, and says how their loops, staging buffers and strides differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from irparse.analysis.diff.changes import Changes
from irparse.analysis.loop_nests import has_blocks, nests_of
from irparse.knowledge.loop_nests import SERIAL, Access, Loop, Nest, Size
from irparse.views.op import Op

_Blocks = dict[tuple[str, int], Nest]
"""The key is a block's name, and its place among the blocks of that name."""


@dataclass(frozen=True)
class NestChange:
    """How the schedule of one block differs."""

    function: str | None
    block: str
    old: tuple[Loop, ...] | None
    """The loops around it, from the outermost. None if the block is not on that side."""
    new: tuple[Loop, ...] | None
    details: tuple[str, ...]
    """What differs, in words. It is empty if the whole function came or went."""
    loops_differ: bool = True
    """False if only its buffers or their strides do."""
    replaces: Nest | None = None
    """The old block whose work a new one carries on under another name."""

    @property
    def has_both_sides(self) -> bool:
        """Whether there are old loops to hold the new ones against."""
        return self.new is not None and (self.old is not None or self.replaces is not None)

    def to_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        old, new = (None if loops is None else list(map(_loop_as_dict, loops)) for loops in (self.old, self.new))
        return {"function": self.function, "block": self.block, "old": old, "new": new, "details": list(self.details)}


def _loop_as_dict(loop: Loop) -> dict[str, Any]:
    return {"axis": loop.axis, "extent": loop.extent, "kind": loop.kind}


def changed_nests(diff: Changes) -> Iterator[NestChange]:
    """The blocks that differ in the functions that both modules have."""
    for part in range(1, len(diff.new.program.pieces)):
        origin = diff.origins.get((part, 0))
        if origin is None:
            continue
        old, new = Op(diff.old, *origin), Op(diff.new, part, 0)
        # A pass that lowers all blocks away does not change the schedule.
        if has_blocks(old.site) and has_blocks(new.site):
            olds, news = _blocks(old), _blocks(new)
            yield from (change for change in _changes(new.symbol, olds, news) if change.details)


def _changes(function: str | None, olds: _Blocks, news: _Blocks) -> Iterator[NestChange]:
    gone = {key: nest for key, nest in olds.items() if key not in news}
    for (name, number), new in news.items():
        if old := olds.get((name, number)):
            yield _compare(function, old, new)
        elif old := gone.get((new.split_from or "", number)):
            details = (f"replaces {old.name}", *_compare(function, old, new).details)
            yield NestChange(function, name, None, new.loops, details, replaces=old)
        else:
            yield NestChange(function, name, None, new.loops, (f"added{_dataflow(new)}",))
    for old in gone.values():
        yield NestChange(function, old.name, old.loops, None, (f"removed{_dataflow(old)}",))


def nests_of_whole_functions(diff: Changes) -> Iterator[NestChange]:
    """The blocks of the functions that came or went."""
    for function in sorted(diff.whole_functions, key=lambda op: op.id):
        is_new = function.module is diff.new
        if has_blocks(function.site):
            for nest in _blocks(function).values():
                old, new = (None, nest.loops) if is_new else (nest.loops, None)
                yield NestChange(function.symbol, nest.name, old, new, ())


def _blocks(function: Op) -> _Blocks:
    """Blocks of one name pair up in order."""
    seen: Counter[str] = Counter()
    found = {}
    for nest in nests_of(function.site):
        if nest.is_block:
            found[nest.name, seen[nest.name]] = nest
            seen[nest.name] += 1
    return found


def _compare(function: str | None, old: Nest, new: Nest) -> NestChange:
    of_loops = list(_loop_differences(_with_axes_of(old, new), new.loops))
    of_accesses = [*_staging_differences(old, new), *_stride_differences(old, new)]
    return NestChange(function, new.name, old.loops, new.loops, (*of_loops, *of_accesses), bool(of_loops))


def _with_axes_of(old: Nest, new: Nest) -> Sequence[Loop]:
    """The old loops, feeding axes that have their new names. Names are no change, so axes pair up by position."""
    if not new.axes:
        # Lowering takes the axes away before the loops.
        return [loop._replace(axes=()) for loop in old.loops]
    axes = new.axes
    if len(axes) > len(old.axes):
        # A schedule may add an axis of one element, such as a batch.
        axes = tuple(axis for axis in axes if any(axis in loop.axes and loop.extent != 1 for loop in new.loops))
    if len(old.axes) != len(axes) or set(old.axes) <= set(new.axes):
        return old.loops
    renamed = dict(zip(old.axes, axes, strict=True))
    return [loop._replace(axes=tuple(renamed[axis] for axis in loop.axes)) for loop in old.loops]


def _loop_differences(old: Sequence[Loop], new: Sequence[Loop]) -> Iterator[str]:
    if list(map(_loop_as_dict, old)) == list(map(_loop_as_dict, new)):
        return
    found = [*_order(old, new), *_extents(old, new), *_kinds(old, new)]
    yield from found or [f"loops {_listed(old)} → {_listed(new)}"]


def _label(loop: Loop) -> str:
    return "·".join(loop.axes) or "-"


def _size(size: Size) -> str:
    return "?" if size is None else str(size)


def _listed(loops: Sequence[Loop]) -> str:
    return ", ".join(f"{_label(loop)} {_size(loop.extent)} {loop.kind}" for loop in loops) or "none"


def _order(old: Sequence[Loop], new: Sequence[Loop]) -> Iterator[str]:
    before, after = (" ".join(_label(loop) for loop in loops if loop.axes) or "none" for loops in (old, new))
    if before != after:
        yield f"order {before} → {after}"


def _extents(old: Sequence[Loop], new: Sequence[Loop]) -> Iterator[str]:
    for axes in dict.fromkeys(loop.axes for loop in (*new, *old)):
        before, after = (_tiling([loop for loop in loops if loop.axes == axes]) for loops in (old, new))
        if before != after:
            yield f"{'·'.join(axes) or 'extents'} {before} → {after}"


def _tiling(loops: Sequence[Loop]) -> str:
    return "x".join(f"({text})" if " " in text else text for text in (_size(loop.extent) for loop in loops)) or "none"


def _kinds(old: Sequence[Loop], new: Sequence[Loop]) -> Iterator[str]:
    for kind in dict.fromkeys(loop.kind for loop in (*new, *old) if loop.kind != SERIAL):
        before, after = (
            ", ".join(f"{_label(loop)} ({_size(loop.extent)})" for loop in loops if loop.kind == kind) or "none"
            for loops in (old, new)
        )
        if before != after:
            yield f"{kind} {before} → {after}"


def _buffers(nest: Nest, *, writes: bool) -> list[Access]:
    """One access for each buffer that a block writes, or that it only reads."""
    written = {access.buffer for access in nest.accesses if access.writes}
    return list({access.buffer: access for access in nest.accesses if (access.buffer in written) == writes}.values())


def _placed(access: Access) -> str:
    return f"{access.buffer} (staged, {access.scope})" if access.staged else access.buffer


def _dataflow(nest: Nest) -> str:
    read, written = (", ".join(map(_placed, _buffers(nest, writes=writes))) for writes in (False, True))
    if read and written:
        return f", from {read} to {written}"
    return f", writes {written}" if written else ""


def _buffer_pairs(old: Nest, new: Nest) -> Iterator[tuple[str, Access, Access]]:
    """Buffers pair up by name, and the rest by position."""
    for verb, writes in (("writes", True), ("reads", False)):
        olds, news = ({access.buffer: access for access in _buffers(nest, writes=writes)} for nest in (old, new))
        gone, come = [name for name in olds if name not in news], [name for name in news if name not in olds]
        yield from ((verb, olds[name], news[name]) for name in news if name in olds)
        if len(gone) == len(come):
            yield from ((verb, olds[a], news[b]) for a, b in zip(gone, come, strict=True))


def _staging_differences(old: Nest, new: Nest) -> Iterator[str]:
    for verb, before, after in _buffer_pairs(old, new):
        if (before.scope, before.staged) != (after.scope, after.staged):
            yield f"{verb} {_placed(before)} → {_placed(after)}"


def _stride_differences(old: Nest, new: Nest) -> Iterator[str]:
    pairs = [(before, after) for _, before, after in _buffer_pairs(old, new)]
    for title, field in (("innermost stride", "stride"), ("stride between threads", "thread_stride")):
        changes = []
        for before, after in pairs:
            was, now = _strides(old, before.buffer, field), _strides(new, after.buffer, field)
            if was and now and was != now:
                changes.append(f"{after.buffer} {was} → {now}")
        if changes:
            yield f"{title} of {', '.join(changes)}"


def _strides(nest: Nest, buffer: str, field: str) -> str:
    """The known strides of a block's accesses to one buffer."""
    strides = {getattr(access, field) for access in nest.accesses if access.buffer == buffer}
    return "/".join(sorted(str(stride) for stride in strides - {None}))
