"""A diff between two modules."""

import html
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, Literal

from irparse.analysis.diff import verdicts
from irparse.analysis.diff.changes import Change, Changes
from irparse.analysis.diff.items import Item, Side, unequal_parts
from irparse.analysis.diff.matcher import Matcher
from irparse.analysis.diff.nests import NestChange, changed_nests, nests_of_whole_functions
from irparse.analysis.diff.summary import Summary
from irparse.analysis.untouched import untouched
from irparse.cache import collector_paused
from irparse.graph.fingerprint import fingerprint
from irparse.graph.program import Address
from irparse.text import printable
from irparse.views.module import Module
from irparse.views.op import Op

if TYPE_CHECKING:
    import pandas

COLUMNS = ("change", "name", "function", "old_line", "new_line", "detail", "old_text", "new_text")


@dataclass(eq=False, repr=False)
class Diff(Changes):
    """What differs between two modules. An operation is in at most one of the four lists."""

    equal_parts: dict[int, int] | None = None
    _origins_in_equal: dict[int, dict[Address, Address]] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        """Whether both modules were read completely."""
        return self.old.complete and self.new.complete

    def __len__(self) -> int:
        return len(self.added) + len(self.removed) + len(self.changed) + len(self.moved)

    @property
    def sizes(self) -> dict[str, int]:
        """The length of each of the four lists."""
        return {kind: len(getattr(self, kind)) for kind in ("added", "removed", "changed", "moved")}

    def summary(self, *, everything: bool = False) -> list[str]:
        """What happened, in a few sentences, with repeats folded. With `everything`, no list is cut short."""
        return self._summary.sentences(everything)

    @cached_property
    def _summary(self) -> Summary:
        return Summary(self, self.changed_schedules)

    @cached_property
    def changed_schedules(self) -> list[NestChange]:
        """The blocks whose loops, staging buffers or strides differ, in the functions that both modules have."""
        return list(changed_nests(self))

    @property
    def loop_nests(self) -> list[NestChange]:
        """Each block of a schedule whose loops differ, with the loops on both sides."""
        return [*(nest for nest in self.changed_schedules if nest.loops_differ), *nests_of_whole_functions(self)]

    def origin(self, op: Op) -> Op | None:
        """The old operation that a new one is the same as."""
        address = self.origins.get((op.part, op.index))
        if address:
            return Op(self.old, *address)
        part = self.equal_functions.get(op.part)
        if part is None:
            return None
        if self.old.program.pieces[part] is op.piece:
            return Op(self.old, part, op.index)
        origins = self._origins_in_equal.get(op.part)
        if origins is None:
            old = Side(self.old.program, [part] if part else [])
            new = Side(self.new.program, [op.part] if part else [])
            Matcher(old, new).match()
            origins = {item.address: item.partner.address for item in new.at[op.part].values() if item.partner}
            self._origins_in_equal[op.part] = origins
        address = origins.get((op.part, op.index))
        return Op(self.old, *address) if address else None

    @cached_property
    def equal_functions(self) -> dict[int, int]:
        """Map the parts of the new module to the equal parts of the old one."""
        if self.equal_parts is not None:
            return dict(self.equal_parts)
        return {0: 0, **unequal_parts(self.old.program, self.new.program)[2]}

    def entries(self) -> Iterator[tuple[Literal["added", "removed", "changed", "moved"], Op | None, Op | None, str]]:
        """Each difference: its kind, the old and the new operation, and a few words."""
        became = dict(self.replaced)
        replaces = {new: old for old, new in self.replaced}
        for op in self.removed:
            yield "removed", op, None, f"became {became[op].name}" if op in became else ""
        for op in self.added:
            yield "added", None, op, f"replaces {replaces[op].name}" if op in replaces else ""
        for change in self.changed:
            yield "changed", change.old, change.new, "; ".join(change.details)
        for change in self.moved:
            yield "moved", change.old, change.new, "; ".join(change.details)

    def rows(self) -> list[tuple[Any, ...]]:
        """The rows of `to_frame`."""
        rows = []
        for kind, old, new, detail in self.entries():
            op = new or old
            assert op is not None
            lines = (side.location.line if side else None for side in (old, new))
            texts = (side.statement if side else None for side in (old, new))
            rows.append((kind, op.name, op.function_name, *lines, detail, *texts))
        return rows

    def to_frame(self) -> "pandas.DataFrame":
        """A row per operation that differs, with its lines in both files."""
        import pandas

        frame = pandas.DataFrame(self.rows(), columns=list(COLUMNS))
        return frame.astype({"old_line": "Int64", "new_line": "Int64"})

    def to_dict(self) -> dict[str, Any]:
        """The summary, the rows of `to_frame` and the loop nests, ready for `json.dumps`."""
        return {
            "complete": self.complete,
            "summary": self.summary(),
            "counts": self.sizes,
            "changes": [dict(zip(COLUMNS, row, strict=True)) for row in self.rows()],
            "loop_nests": [nest.to_dict() for nest in self.loop_nests],
        }

    def __repr__(self) -> str:
        sizes = ", ".join(f"{count} {kind}" for kind, count in self.sizes.items())
        return f"<Diff: {sizes}{'' if self.complete else ', incomplete'}>"

    def __str__(self) -> str:
        return "\n".join(map(printable, self.summary())) or "no structural change"

    def _repr_html_(self) -> str:
        points = "".join(f"<li>{html.escape(line)}</li>" for line in self.summary())
        return f"<p>{html.escape(repr(self)[1:-1])}</p><ul>{points}</ul>"


def diff_modules(old: Module, new: Module, *, of_one_compilation: bool = False) -> Diff:
    """Compare two modules. Equal fingerprints mean an empty diff, without any matching.

    Only within one compilation do equal names show what was left alone. Another one numbers its values anew.
    """
    result, before, after = Diff(old, new), old.program, new.program
    with collector_paused():
        if before is not after and (before.size != after.size or fingerprint(before) != fingerprint(after)):
            _fill(result, of_one_compilation)
    return result


def _matched(result: Diff, trust_names: bool) -> tuple[Side, Side]:
    """Match what may differ. The origins of what cannot are put in the result."""
    before, after = result.old.program, result.new.program
    old_parts, new_parts, result.equal_parts = unequal_parts(before, after)
    named = {before.pieces[part].nodes[0].symbol: part for part in old_parts} if trust_names else {}
    pairs = ((named.pop(after.pieces[part].nodes[0].symbol, 0), part) for part in new_parts)
    kept = {(a, b): found for a, b in pairs if a and (found := untouched(before.compared, a, after.compared, b))}
    old = Side(before, old_parts, {a: {i: i for i in found.inner.values()} for (a, _), found in kept.items()})
    new = Side(after, new_parts, {b: found.inner for (_, b), found in kept.items()})
    matcher = Matcher(old, new)
    for (a, b), (inner, rim) in kept.items():
        result.origins.update(zip(zip(repeat(b), inner), zip(repeat(a), inner.values()), strict=True))
        for index, twin in ((0, 0), *rim.items()):
            matcher.pin(old.at[a][twin], new.at[b][index])
    matcher.match()
    return old, new


def _fill(result: Diff, trust_names: bool) -> None:
    old, new = _matched(result, trust_names)
    verdicts.pair_scopes(old, new)
    verdicts.find_stand_ins(old)
    reordered = verdicts.reordered(old)

    def before(item: Item) -> Op:
        return Op(result.old, *item.address)

    def after(item: Item) -> Op:
        return Op(result.new, *item.address)

    for item in old.items:
        if item.stand_in:
            result.replaced.append((before(item), after(item.stand_in)))
        if item.partner is None:
            result.removed.append(before(item))
            continue
        if item.node.form.name != item.partner.node.form.name:
            result.removed.append(before(item))
            result.added.append(after(item.partner))
            result.replaced.append((before(item), after(item.partner)))
            continue
        result.origins[item.partner.address] = item.address
        moved = verdicts.changed_place(item)
        details = verdicts.differences(item, old, moved=moved)
        if moved or (item in reordered and not details):
            place = _describe_move(item, item.partner) if moved else "reordered"
            result.moved.append(Change(before(item), after(item.partner), (place, *details)))
        elif details:
            result.changed.append(Change(before(item), after(item.partner), tuple(details)))
    result.added += (after(item) for item in new.items if item.partner is None)
    if not result:
        _report_unplaced_difference(result, old)
    for ops in (result.added, result.removed):
        ops.sort(key=lambda op: op.id)
    # The items refer to each other in cycles; emptying them frees a large graph without waiting for the collector.
    for item in (*old.items, *new.items):
        item.release()


def _report_unplaced_difference(result: Diff, old: Side) -> None:
    """The fingerprints differ though no pair does, as when two containers swap their functions."""
    pairs = [(item, item.partner) for item in old.items if item.partner]
    functions = [pair for pair in pairs if pair[0].address[0]]
    if pairs:
        a, b = (functions or pairs)[0]
        result.changed.append(
            Change(Op(result.old, *a.address), Op(result.new, *b.address), ("its structure differs",))
        )


def _describe_move(old: Item, new: Item) -> str:
    if old.function and new.function and old.function.partner is not new.function:
        return f"from {old.function.node.symbol} to {new.function.node.symbol}"
    before, after = (item.parent.node.form.name if item.parent else "the top level" for item in (old, new))
    return f"from {before} to another {after}" if before == after else f"from {before} to {after}"
