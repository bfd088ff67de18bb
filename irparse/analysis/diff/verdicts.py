"""Decides exactly, for each matched pair, whether it is unchanged, changed or moved."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, zip_longest

from irparse.analysis.diff.items import Item, Scope, Side, Source
from irparse.analysis.diff.messages import REWORDED, split_message
from irparse.graph.piece import Argument, Effect, Form
from irparse.text import shorten

_SHOWN = 60
_LONGEST_COMPARED = 400
_WORD = re.compile(r"\w++|\W")


def pair_scopes(old: Side, new: Side) -> None:
    """Pair the blocks of matched owners: by place if their number is the same, else by what they hold."""
    old.scopes[0].partner, new.scopes[0].partner = new.scopes[0], old.scopes[0]
    for owner in old.items:
        if not owner.scopes or owner.partner is None:
            continue
        regions = ([list(g) for _, g in groupby(o.scopes, lambda s: s.block.region)] for o in (owner, owner.partner))
        for olds, news in zip(*regions, strict=False):
            for a, b in _block_pairs(olds, news):
                a.partner, b.partner = b, a
                a.slots = _argument_slots(a.block.arguments, b.block.arguments)


def _block_pairs(olds: list[Scope], news: list[Scope]) -> Iterator[tuple[Scope, Scope]]:
    yield olds[0], news[0]
    free = dict.fromkeys(news[1:])
    unpaired = []
    for old in olds[1:]:
        votes = Counter(item.partner.scope for item in old.items if item.partner and item.partner.scope in free)
        if votes:
            del free[best := votes.most_common(1)[0][0]]
            yield old, best
        else:
            unpaired.append(old)
    if len(unpaired) == len(free):
        yield from zip(unpaired, free, strict=True)


def _argument_slots(olds: list[Argument], news: list[Argument]) -> dict[int, int] | None:
    if len(olds) == len(news) or max(len(olds), len(news)) > _LONGEST_COMPARED:
        return None
    places = {argument.name: slot for slot, argument in enumerate(news)}
    is_numbered = any(argument.name.removeprefix("arg").isdigit() for argument in olds)
    if not is_numbered and any(argument.name in places for argument in olds):
        return {slot: places[argument.name] for slot, argument in enumerate(olds) if argument.name in places}
    runs = SequenceMatcher(None, [a.type.text for a in olds], [b.type.text for b in news], autojunk=False)
    return {run.a + k: run.b + k for run in runs.get_matching_blocks() for k in range(run.size)}


def changed_place(old: Item) -> bool:
    """Whether its partner is in a block that does not correspond to its own."""
    assert old.partner is not None
    return old.scope.partner is not old.partner.scope


def find_stand_ins(old: Side) -> None:
    """Note where a new operation took the place of one that is gone, or that moved inside it.

    Their users then count as unchanged: fusing or lowering one operation does not change the next.
    """
    waiting = [(item, item.partner) for item in reversed(old.items) if item.partner and not changed_place(item)]
    while waiting:
        user, other = waiting.pop()
        if len(user.operands) != len(other.operands):
            continue
        for (a, _), (b, _) in zip(user.operands, other.operands, strict=True):
            if not isinstance(a, Item) or not isinstance(b, Item) or a.partner is b or a.stand_in or b.stand_in:
                continue
            if (a.partner is None or changed_place(a)) and (
                b.partner is None or (a.partner is None and changed_place(b.partner))
            ):
                a.stand_in, b.stand_in = b, a
                if a.partner is None and b.partner is None:
                    waiting.append((a, b))


def reordered(old: Side) -> set[Item]:
    """Operations that are tied to their order on both sides, and changed it within a block; as few as explain it."""
    found: set[Item] = set()
    for scope in {item.scope: None for item in old.items if item.effect}:
        kept = [i for i in scope.items if i.effect and i.partner and i.partner.effect and not changed_place(i)]
        if scope.partner is None or len(kept) < 2:
            continue
        places = {item.partner: place for place, item in enumerate(scope.partner.items) if item.partner}
        writes = [item for item in kept if item.effect is Effect.WRITE]
        steady = [writes[at] for at in longest_rising([places[item] for item in writes])]
        steady_set, steady_places = set(steady), [places[item] for item in steady]
        passed = 0
        for item in kept:
            if item in steady_set:
                passed += 1
            elif item.effect is Effect.WRITE or bisect_left(steady_places, places[item]) != passed:
                found.add(item)
    return found


def longest_rising(values: list[int]) -> list[int]:
    """The indices of a longest increasing subsequence."""
    tails: list[int] = []
    tops: list[int] = []
    before = []
    for at, value in enumerate(values):
        length = bisect_left(tops, value)
        before.append(tails[length - 1] if length else -1)
        if length == len(tops):
            tails.append(at)
            tops.append(value)
        else:
            tails[length], tops[length] = at, value
    chain = tails[-1:]
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return chain[::-1]


def differences(old: Item, old_side: Side, *, moved: bool) -> list[str]:
    """What differs between a pair, in words. The operands and callees of a moved operation are not compared."""
    new = old.partner
    assert new is not None
    found = []
    if old.key != new.key or (not moved and old.node.form.digest != new.node.form.digest):
        found += _form_differences(old.node.form, new.node.form)
    if old.scopes or new.scopes:
        found += _region_differences(old, new)
    if moved:
        return found
    if len(old.operands) != len(new.operands):
        found.append(f"operands: {len(old.operands)} → {len(new.operands)}")
    elif rewired := [at for at, pair in enumerate(zip(old.operands, new.operands, strict=True)) if not _same(*pair)]:
        found.append(_rewiring(old, new, rewired))
    if old.symbols != new.symbols and not _same_symbols(old, new, old_side):
        found.append(
            f"refers to {', '.join(old.node.symbols) or 'nothing'} → {', '.join(new.node.symbols) or 'nothing'}"
        )
    if (old.successors or new.successors) and [scope.partner for scope in old.successors] != list(new.successors):
        found.append("names other blocks")
    if (old.controls or new.controls) and {item.partner for item in old.controls} != set(new.controls):
        found.append("control predecessors differ")
    return found


def _same(old: Source, new: Source) -> bool:
    (a, a_slot), (b, b_slot) = old, new
    if isinstance(a, Item):
        return (a.partner is b and a_slot == b_slot) or a.stand_in is b
    if isinstance(a, Scope):
        return a.partner is b and (a_slot if a.slots is None else a.slots.get(a_slot)) == b_slot
    return a == b


def _rewiring(old: Item, new: Item, places: list[int]) -> str:
    if len(places) == 2 and all(_same(old.operands[a], new.operands[b]) for a, b in (places, places[::-1])):
        return f"operands {places[0]} and {places[1]} swapped"
    if len(places) > 1:
        more = ", …" if len(places) > 4 else ""
        return f"operands {', '.join(map(str, places[:4]))}{more} rewired"
    sources = [item.operands[places[0]] for item in (old, new)]
    before, after = map(_source_name, sources)
    names = [_printed_name(source) for source in sources]
    if before == after and all(names):
        if names[0] == names[1]:
            return f"operand {places[0]}: {names[0]} is now defined elsewhere"
        before, after = names
    return f"operand {places[0]}: {before} → {after if after != before else f'another {after}'}"


def _source_name(source: Source) -> str:
    holder, slot = source
    if isinstance(holder, Item):
        return holder.node.form.name + (f"#{slot}" if slot else "")
    return f"argument {slot}" if isinstance(holder, Scope) else "value from outside"


def _printed_name(source: Source) -> str:
    """The name of an argument, such as a loop's variable. It tells apart arguments of different blocks."""
    holder, slot = source
    return holder.block.arguments[slot].name if isinstance(holder, Scope) else ""


def _same_symbols(old: Item, new: Item, old_side: Side) -> bool:
    """A call is unchanged if it calls what its callee became, or what an equal function became."""

    def same(at: int) -> bool:
        callee = new.callees[at]
        if old.symbols[at] == new.symbols[at] or callee is None or callee.partner is None:
            return old.symbols[at] == new.symbols[at]
        earlier = callee.partner
        return earlier is old.callees[at] or (
            earlier.address[0] > 0 and old_side.digests[earlier.address[0]] == old.symbols[at]
        )

    return len(old.symbols) == len(new.symbols) and all(map(same, range(len(old.symbols))))


def _region_differences(old: Item, new: Item) -> Iterator[str]:
    if len(old.scopes) != len(new.scopes):
        yield f"blocks: {len(old.scopes)} → {len(new.scopes)}"
    elif [scope.partner for scope in old.scopes] != list(new.scopes):
        yield "blocks reordered"
    for scope in old.scopes:
        if scope.partner is None:
            continue
        olds, news = scope.block.arguments, scope.partner.block.arguments
        if len(olds) != len(news):
            yield f"arguments: {len(olds)} → {len(news)}"
            continue
        for at, (a, b) in enumerate(zip(olds, news, strict=True)):
            if a.key != b.key:
                shown = (a.type.text, b.type.text) if a.type.text != b.type.text else (a.key, b.key)
                yield f"argument {at}: {_contrast(*shown)}"


def _form_differences(old: Form, new: Form) -> list[str]:
    found = []
    if old.types != new.types:
        found.append(f"type: {_contrast(*(', '.join(t.text or '?' for t in form.types) for form in (old, new)))}")
    for key in sorted(old.attrs.keys() | new.attrs.keys()):
        before, after = old.attrs.get(key), new.attrs.get(key)
        if before is None:
            found.append(f"+{key}" + (f"={shorten(after, _SHOWN)}" if after else ""))
        elif after is None:
            found.append(f"-{key}" + (f"={shorten(before, _SHOWN)}" if before else ""))
        elif before != after:
            found.append(f"{key}: {_contrast(before, after)}")
    # A text may spell out the attributes, the types or a signature, and then says nothing new.
    text = old.text
    for key in sorted(old.attrs.keys() & new.attrs.keys()):
        text = text.replace(old.attrs[key], new.attrs[key]) if old.attrs[key] else text
    if new.text in (old.text, text) or old.types != new.types or (found and old.function):
        return found or ["type differs"]
    return [*found, _text_difference(old, new)]


def _text_difference(old: Form, new: Form) -> str:
    before_message, after_message = split_message(old), split_message(new)
    if before_message and after_message:
        (condition, message), (new_condition, new_message) = before_message, after_message
        if condition == new_condition:
            return REWORDED + _first_other_word(message, new_message)
        return _contrast(condition.rstrip(", ("), new_condition.rstrip(", ("))
    return _contrast(old.text, new.text)


def _first_other_word(before: str, after: str) -> str:
    pairs = zip_longest(*((word[0] for word in _WORD.finditer(text)) for text in (before, after)), fillvalue="")
    old, new = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    return _contrast(old, new) if old.strip("_")[:1].isalnum() and new.strip("_")[:1].isalnum() else "reworded"


def _contrast(before: str, after: str) -> str:
    """Two texts, cut to the part where they first differ."""
    if max(len(before), len(after)) > _SHOWN:
        same = next(
            (at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), min(len(before), len(after))
        )
        if same > _SHOWN // 2:
            before, after = ("…" + text[same - _SHOWN // 4 :] for text in (before, after))
    return f"{shorten(before, _SHOWN) or 'nothing'} → {shorten(after, _SHOWN) or 'nothing'}"
