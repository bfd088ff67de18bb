"""Puts a diff into a few sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from irparse.analysis.diff.changes import Change, Changes
from irparse.analysis.diff.messages import is_reworded
from irparse.analysis.diff.nests import NestChange
from irparse.graph.piece import FUNCTION
from irparse.knowledge.equivalences import unnumbered
from irparse.text import plural
from irparse.views.op import Op

_LISTED = 4
_SENTENCES_PER_KIND = 8
_WEIGHTY = ("matmul", "convolution", "collective", "fusion", "copy", "transpose", "convert", "reduction", "loop")
"""Categories that are named first where not all can be."""
_ASPECT = re.compile(r"[+-]?[\w.\-]++(?=: |=|$)|[a-z ]++$")
_FUSED = re.compile(r"(?<![a-z])fus").search
"""The start of a word in a name: `loop_fusion` has one, and `diffusion` has none."""


class Summary:
    """Sorts a diff's operations by the sentence that tells of them."""

    def __init__(self, diff: Changes, nests: list[NestChange]) -> None:
        self._nests, self._renamed = nests, list(_renamed(diff))
        new_functions = {op for op in diff.whole_functions if op.module is diff.new}
        gone_functions = diff.whole_functions - new_functions
        self._moves = moves = _Moves(diff, new_functions, gone_functions)
        replaced = [pair for pair in _replacements(diff, diff.removed) if moves.into.keys().isdisjoint(pair[1].callees)]
        self._became = Counter((old.name, new.name) for old, new in replaced)
        told = {op for pair in replaced for op in pair}.union(moves.into, moves.out_of)
        for ops, holders in ((diff.added, moves.into.keys()), (diff.removed, moves.out_of.keys())):
            told.update(op for op in ops if holders and not holders.isdisjoint(op.callees))
        self._new_functions, self._gone_functions = new_functions - told, gone_functions - told
        self._added = list(_listed_by_function(_without(told, _outside(new_functions, diff.added))))
        self._removed = list(_listed_by_function(_without(told, _outside(gone_functions, diff.removed))))
        self._changed = [change for change in diff.changed if not is_reworded(change)]
        self._reworded = list(_reworded([change.new for change in diff.changed if is_reworded(change)]))

    def sentences(self, everything: bool) -> list[str]:
        """The order is renamed functions, schedules, moves, replacements, what came and went, changes, and messages."""
        became = (f"{count:,} {old} became {new}" for (old, new), count in self._became.most_common())
        return [
            *_limited(self._renamed, "renamed functions", everything),
            *_limited(_schedules(self._nests), "changes to schedules", everything),
            *_limited(self._moves.sentences(everything), "moves", everything),
            *_limited(became, "replacements", everything),
            *_functions(self._new_functions, "added", everything),
            *_functions(self._gone_functions, "removed", everything),
            *(f"added {_listing(names, everything)}{where}" for names, where in self._added),
            *(f"removed {_listing(names, everything)}{where}" for names, where in self._removed),
            *_limited(_changes(self._changed, everything), "changes", everything),
            *self._reworded,
        ]


def _outside(functions: set[Op], ops: list[Op]) -> list[Op]:
    """Return the operations that none of the functions holds."""
    parts = {function.part for function in functions}
    held = {(function.part, function.index) for function in functions if ops and function.module is ops[0].module}
    return [op for op in ops if op.part not in parts or (op.part, op.piece.functions[op.index]) not in held]


def _without(told: set[Op], ops: list[Op]) -> list[Op]:
    indices = {op.index for op in told}
    return [op for op in ops if op.index not in indices or op not in told]


def _replacements(diff: Changes, removed: list[Op]) -> list[tuple[Op, Op]]:
    """Return the pairs in which one of the `removed` gave way to an operation of another name."""
    pairs = [(old, new) for old, new in diff.replaced if old.name != new.name]
    gone = {(op.part, op.index) for op in removed} if pairs else ()
    return [(old, new) for old, new in pairs if (old.part, old.index) in gone]


def _renamed(diff: Changes) -> Iterator[str]:
    """A name is no change, but the reader must be told where an edited function is. Renumbering needs no telling."""
    edited = {op.part for op in diff.added} | {change.new.part for change in diff.changed if not is_reworded(change)}
    shrunk = {op.part for op in diff.removed}
    for part in range(1, len(diff.new.program.pieces)):
        origin = diff.origins.get((part, 0))
        if origin and (part in edited or origin[0] in shrunk):
            old, new = Op(diff.old, *origin).node.symbol, Op(diff.new, part, 0).node.symbol
            if old and new and unnumbered(old) != unnumbered(new):
                yield f"{old} became {new}"


def _schedules(nests: list[NestChange]) -> Iterator[str]:
    """Blocks that changed come before those that came or went."""
    for nest in sorted(nests, key=lambda nest: not nest.has_both_sides):
        where = f" in {nest.function}" if nest.function else ""
        yield f"block {nest.block}{where}: {'; '.join(nest.details)}"


def _reworded(assertions: list[Op]) -> Iterator[str]:
    if assertions:
        functions = {op.function for op in assertions}
        where = f" in {plural(len(functions), 'function')}" if len(functions) > 1 else _where(assertions)
        yield f"only the message differs in {len(assertions):,} {assertions[0].name}{where}"


def headline(diff: Changes) -> str:
    """The two largest things that happened, in a few words each."""
    whole = diff.whole_functions
    added, removed = (_outside(whole, ops) for ops in (diff.added, diff.removed))
    replaced = _replacements(diff, removed)
    told = {op for pair in replaced for op in pair}
    parts: list[tuple[float, str]] = []
    for verb, count in Counter(_move_verb(move, whole) for move in diff.moved).items():
        parts.append((count * (1 if verb == "moved" else 100), f"{count:,} {verb}"))
    for name, count in Counter(new.name for _, new in replaced).most_common(1):
        olds = {old.name for old, new in replaced if new.name == name}
        parts.append((3 * count, f"{count:,} {olds.pop() if len(olds) == 1 else 'ops'} → {name}"))
    for sign, ops, module in (("+", added, diff.new), ("-", removed, diff.old)):
        names = Counter([op.name for op in _without(told, ops)])
        if names:
            parts.append((2 * names.total(), " ".join(f"{sign}{n:,} {name}" for name, n in names.most_common(2))))
        if functions := sum(op.module is module for op in whole):
            parts.append((2 * functions, sign + plural(functions, "function")))
    aspects = Counter(_aspect(change.details[0]).lstrip("+-") for change in diff.changed)
    for aspect, count in aspects.most_common(1):
        parts.append((count / (3 if aspect == "operands" else 1), f"{aspect} of {plural(count, 'op')}"))
    return "; ".join(text for _, text in sorted(parts, key=lambda part: -part[0])[:2])


def _is_fusion(holder: Op) -> bool:
    return holder.category == "fusion" or "fusion" in holder.meaning.holds or bool(_FUSED(holder.symbol or ""))


def _move_verb(move: Change, came_or_went: set[Op]) -> str:
    function, parent = move.new.function, move.new.parent
    if function and function in came_or_went:
        return "fused" if _is_fusion(function) else "outlined"
    if parent and _is_fusion(parent) and not (move.old.parent and _is_fusion(move.old.parent)):
        return "fused"
    return "inlined" if move.old.function in came_or_went else "moved"


def _limited(sentences: Iterable[str], what: str, everything: bool) -> list[str]:
    found = list(sentences)
    if everything or len(found) <= _SENTENCES_PER_KIND + 1:
        return found
    return [*found[:_SENTENCES_PER_KIND], f"and {len(found) - _SENTENCES_PER_KIND:,} more kinds of {what}"]


def _listing(names: list[str], everything: bool) -> str:
    if everything or len(names) <= _LISTED:
        return ", ".join(names)
    return f"{', '.join(names[:_LISTED])} and {len(names) - _LISTED:,} more"


def _counted(ops: Iterable[Op], everything: bool) -> str:
    return _listing([f"{count:,} {name}" for name, count in Counter(op.name for op in ops).most_common()], everything)


def _counted_by_weight(ops: list[Op]) -> list[str]:
    names = [op.name for op in ops]
    counts = Counter(names)
    categories = zip(names, [op.category for op in ops], strict=True) if len(counts) > _LISTED else ()
    ranks = {name: _WEIGHTY.index(category) for name, category in categories if category in _WEIGHTY}
    ranked = sorted(counts.most_common(), key=lambda item: ranks.get(item[0], len(_WEIGHTY)))
    return [f"{count:,} {name}" for name, count in ranked]


def _title(op: Op) -> str:
    return op.symbol or f"{op.name} at line {op.location.line}"


class _Moves:
    """The moved operations, by the new holder that they went into or the function that they left."""

    def __init__(self, diff: Changes, new_functions: set[Op], gone_functions: set[Op]) -> None:
        self.into: defaultdict[Op, list[Op]] = defaultdict(list)
        self.out_of: defaultdict[Op, list[Op]] = defaultdict(list)
        self._others: Counter[str] = Counter()
        added = {(op.part, op.index): op for op in diff.added} if diff.moved else {}
        calls = [op for op in added.values() if op.node.symbols]
        self._fused = {callee for op in calls if op.category == "fusion" for callee in op.callees}
        for move in diff.moved:
            parent, function, earlier = move.new.parent, move.new.function, move.old.function
            is_new = parent and (parent.part, parent.index) in added
            if function in new_functions and function:
                self.into[function].append(move.new)
            elif parent and is_new and (parent.category == "fusion" or parent.name == FUNCTION):
                self.into[parent].append(move.new)
            elif earlier in gone_functions and earlier:
                self.out_of[earlier].append(move.new)
            else:
                self._others[move.details[0]] += 1

    def sentences(self, everything: bool) -> Iterator[str]:
        folded: defaultdict[tuple[str, int, str], list[Op]] = defaultdict(list)
        for holder, ops in self.into.items():
            verb = "fused into" if holder in self._fused or _is_fusion(holder) else "moved into the new"
            folded[verb, len(ops), _counted(ops, everything)].append(holder)
        for holder, ops in self.out_of.items():
            folded["inlined from", len(ops), _counted(ops, everything)].append(holder)
        for (verb, count, names), holders in sorted(folded.items(), key=lambda item: -item[0][1] * len(item[1])):
            same = f", the same in {plural(len(holders), 'function')}" if len(holders) > 1 else ""
            yield f"{plural(count, 'operation')} {verb} {_title(holders[0])} ({names}){same}"
        for place, count in self._others.most_common():
            yield f"{plural(count, 'operation')} {place if place == 'reordered' else f'moved {place}'}"


def _functions(functions: set[Op], verb: str, everything: bool) -> Iterator[str]:
    if functions:
        names = [_title(op) for op in sorted(functions, key=lambda op: op.id)]
        yield f"{plural(len(names), 'function')} {verb}: {_listing(names, everything)}"


def _listed_by_function(ops: Iterable[Op]) -> Iterator[tuple[list[str], str]]:
    """Yield the counts by name, and where they are, for each group of functions with the same counts."""
    by_function: defaultdict[tuple[int, int], list[Op]] = defaultdict(list)
    for op in ops:
        by_function[op.part, op.piece.functions[op.index]].append(op)
    alike: defaultdict[frozenset[tuple[str, int]], list[list[Op]]] = defaultdict(list)
    for found in by_function.values():
        alike[frozenset(Counter([op.name for op in found]).items())].append(found)
    if len(alike) > _LISTED:
        all_ops = [op for found in by_function.values() for op in found]
        yield _counted_by_weight(all_ops), f", in {plural(len(by_function), 'function')}"
        return
    for groups in alike.values():
        yield _counted_by_weight(groups[0]), _where([group[0] for group in groups])


def _where(ops: list[Op]) -> str:
    functions = {(op.part, op.piece.functions[op.index]) for op in ops}
    if len(functions) > 1:
        return f": the same change in {plural(len(functions), 'function')}"
    function = ops[0].function
    return f" in {function.symbol}" if function and function.symbol else ""


def _changes(changes: list[Change], everything: bool) -> Iterator[str]:
    alike: defaultdict[tuple[str, str], list[Op]] = defaultdict(list)
    for change in changes:
        more = 0 if everything else len(change.details) - 2
        shown = (*change.details[:2], f"and {more:,} more") if more > 0 else change.details
        alike[change.name, "; ".join(shown)].append(change.new)
    if len(alike) > _SENTENCES_PER_KIND:
        # Too many to tell one by one: keep what changed, and drop from what to what.
        alike = defaultdict(list)
        for change in changes:
            aspects = dict.fromkeys(_aspect(detail) for detail in change.details)
            alike[change.name, _listing(list(aspects), everything)].append(change.new)
    for (name, detail), ops in sorted(alike.items(), key=lambda item: -len(item[1])):
        yield f"changed {len(ops):,} {name} ({detail}){_where(ops)}"


@lru_cache(maxsize=1024)
def _aspect(detail: str) -> str:
    for start, aspect in (("operand", "operands"), ("argument", "arguments"), ("refers", "callee")):
        if detail.startswith(start):
            return aspect
    named = _ASPECT.match(detail)
    return named[0] if named else "syntax"
