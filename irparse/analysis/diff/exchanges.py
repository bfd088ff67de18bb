"""Improves a matching by exchanges that make the diff shorter. They undo early guesses between look-alikes."""

from collections import deque
from collections.abc import Iterator

from irparse.analysis.diff.items import Item, Scope, Side, Source

_WIDE = 32
"""Operations with more operands or users than this are left as they are, which keeps the work linear."""


def refine(old: Side) -> None:
    """Swap the partners of two operations wherever that leaves fewer differences."""
    waiting = deque(item for item in old.items if item.partner and item.operands and _cost(item))
    while waiting:
        item = waiting.popleft()
        if item.partner and len(item.operands) <= _WIDE and _cost(item):
            for a, b in _proposals(item, item.partner):
                # Each exchange lowers the total cost, so this ends.
                if touched := _exchange(a, b):
                    waiting += touched
                    break


def _corresponds(old: Source, new: Source) -> bool:
    a, b = old[0], new[0]
    if isinstance(a, Scope) and isinstance(b, Scope):
        return old[1] == new[1] and a.owner is not None and a.owner.partner is b.owner
    return (a.partner if isinstance(a, Item) else a, old[1]) == new


def _cost(old: Item) -> int:
    """How many entries of the diff it causes. Without a partner it causes two: a removal, and an addition."""
    new = old.partner
    if new is None:
        return 2
    same_place = old.parent is None or old.parent.partner is new.parent
    same = same_place and old.node.form.digest == new.node.form.digest and len(old.operands) == len(new.operands)
    if old.controls or new.controls:
        same = same and {item.partner for item in old.controls} == set(new.controls)
    return int(not (same and all(map(_corresponds, old.operands, new.operands))))


def _proposals(old: Item, new: Item) -> Iterator[tuple[Item, Item]]:
    for own, other in zip(old.operands, new.operands, strict=False):
        a, b = own[0], other[0]
        if isinstance(a, Item) and not _corresponds(own, other):
            if isinstance(b, Item):
                yield a, b
            if a.partner and len(a.partner.users) <= _WIDE:
                yield from ((old, user) for user, _ in a.partner.users if user is not new)


def _exchange(a: Item, b: Item) -> list[Item]:
    """Pair the two, and their partners with each other, if that helps. Returns the old items that it touched."""
    displaced, rival = a.partner, b.partner
    if (
        a.node.form.name != b.node.form.name
        or displaced is b
        or (displaced is None and rival is None)
        or a.scopes
        or b.scopes
        or a.pinned
        or b.pinned
    ):
        return []
    olds = [a, rival] if rival else [a]
    if any(len(item.users) > _WIDE for item in olds):
        return []
    touched = list(dict.fromkeys((*olds, *(user for own in olds for user, _ in own.users))))
    if sum(len(item.operands) for item in touched) > _WIDE * _WIDE:
        return []
    before = sum(map(_cost, touched))
    _link((a, b), (rival, displaced))
    if sum(map(_cost, touched)) < before:
        return touched
    _link((a, displaced), (rival, b))
    return []


def _link(*pairs: tuple[Item | None, Item | None]) -> None:
    for old, new in pairs:
        if old:
            old.partner = new
        if new:
            new.partner = old
