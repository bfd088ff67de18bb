"""Finds the origin of each item of a function: from what the text says, then from structure, and else not at all.

The diff's matcher wants a short diff, and pairs whatever looks alike. This one wants no false pair.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from irparse.analysis.lineage.calls import is_function
from irparse.analysis.lineage.evidence import PLUMBING, can_become, contradicts, same_source
from irparse.analysis.lineage.items import Item, Unfolded, Value, inside
from irparse.knowledge.lineage import Names
from irparse.measures.amount import known_part
from irparse.measures.facts import Facts
from irparse.measures.work import NO_WORK, work_of

Key = Callable[[Item], Hashable]
"""Items with equal keys are alike. One whose key is None is like no other."""
Bindings = Mapping[str, Sequence[str]]

_WIDE = 64
"""Values with more users than this lead nowhere, which keeps the work linear."""


class How(Enum):
    """The tie between an operation and its origin."""

    SAME = auto()
    """It is that operation, or a copy of it."""
    MADE_FROM = auto()
    AROUND = auto()
    """It is a new fusion, call or function, and its origin is the main operation that went into it."""
    GENERATED = auto()
    """It is generated code, and its origin is the whole kernel."""


@dataclass(slots=True)
class Match:
    """The origin of an item."""

    old: Item
    how: How
    inferred: bool
    among_others: bool = False
    """It was made around other work too."""


def _grouped(items: Iterable[Item], key: Key) -> dict[Hashable, list[Item]]:
    groups: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    groups.pop(None, None)
    return groups


def _sharing(key: Key, items: list[Item], others: list[Item]) -> list[Item]:
    """Return the items whose key one of the others has."""
    wanted = set(map(key, others)) - {None}
    return [item for item in items if key(item) in wanted] if wanted else []


def _both(first: Key, second: Key) -> Key:
    return lambda item: None if (found := first(item)) is None else (found, second(item))


def _result_name(item: Item) -> str | None:
    names = item.node.names
    return names[0] if names and not names[0].isdecimal() else None


def _named_kind(item: Item) -> Hashable:
    return None if (name := _result_name(item)) is None else (name, item.kind)


def _form(item: Item) -> Hashable:
    return item.form


def _kind(item: Item) -> Hashable:
    return item.kind


def _typed_kind(item: Item) -> Hashable:
    return item.kind, item.sizes


def _typed_call(item: Item) -> Hashable:
    return item.sizes if item.category == "call" else None


def _statements(items: Iterable[Item]) -> list[Item]:
    """Expressions are too alike to be known by their looks or their order."""
    return [item for item in items if not item.node.form.inline or not (item.users or item.node.form.types)]


def _is_holder(item: Item) -> bool:
    return item.wraps or is_function(item.node) or (item.category == "fusion" and bool(item.children))


def _category(item: Item) -> Hashable:
    return item.category


_SOURCES: tuple[Key, ...] = (
    lambda item: item.full_name and (item.full_name, item.frame),
    lambda item: item.full_name,
    lambda item: item.own_name,
    lambda item: item.frame,
)


def _whole_tree(item: Item) -> Hashable:
    return item.tree, item.label, item.own_name


def _body_shape(item: Item) -> Hashable:
    return (item.shape, item.label) if item.children else None


def _labelled_form(item: Item) -> Hashable:
    return item.form, item.label, item.own_name


_LOOKS: tuple[Key, ...] = (_whole_tree, _body_shape, _labelled_form, _typed_kind)
"""From the most telling to the least."""


class Matcher:
    """Pairs new items with old ones, one kind of evidence at a time, and keeps the pairs in `matches`."""

    def __init__(self, old: Unfolded, new: Unfolded) -> None:
        self.matches: dict[Item, Match] = {}
        self._old, self._new = old, new
        self._taken: set[Item] = set()
        self._new_left, self._old_left = new.items, old.items
        self._fresh: deque[Item] = deque()
        self._owners: deque[Item] = deque()

    def by_bindings(self, bindings: Bindings) -> None:
        """The compiler's own record of what each result became."""
        olds = {name: item for item in self._old.items for name in item.node.names}
        origins = {made: olds[name] for name, names in bindings.items() if name in olds for made in names}
        for item in self._new.items:
            if old := origins.get(_result_name(item) or ""):
                self._link(item, old)

    def by_lasting_names(self) -> None:
        """Pair by the names of results, where a name is given only once."""
        self._pair_unique(self._old.items, self._new.items, _named_kind, trusted=True)

    def by_names_in_sources(self) -> None:
        """A translation may give each operation the name of the result that it was made from as its source."""
        olds = _grouped(self._old.items, _result_name)
        for item in self._free(self._new.items):
            named = olds.get(item.own_name, ())
            if len(named) == 1 and can_become(named[0], item):
                self._link(item, named[0])

    def by_unique_sources(self) -> None:
        """Pair by source, where only one operation of a sort has that source on each side."""
        olds = [old for old in self._untaken(self._old.items) if old.own_name or old.frame]
        news = [new for new in _sharing(_kind, self._free(self._new.items), olds) if new.own_name or new.frame]
        for look in (_form, _typed_kind):
            alike = _sharing(look, self._free(news), self._untaken(olds))
            for source in _SOURCES:
                self._pair_unique(olds, alike, _both(source, look))

    def by_structure(self, *, unsure: bool) -> None:
        """Pair outward from what is certain. With `unsure`, looks alone give only inferred pairs."""
        olds, news = _statements(self._old.items), _statements(self._new.items)
        old_owners, new_owners = ([item for item in items if item.children] for items in (olds, news))
        self._pair_unique(self._old.tops, self._new.tops, lambda item: (item.kind, item.node.symbol))
        self._pair_unique(self._old.tops, self._new.tops, _kind)
        if not unsure:
            self._pair_unique(olds, news, _whole_tree)
            self._pair_unique(old_owners, new_owners, _body_shape)
            self._pair_unique(olds, news, _labelled_form)
        self._spread(into_bodies=False)
        if not self._free(self._new.items):
            return
        self._pair_in_order(old_owners, new_owners, _whole_tree, unsure=unsure)
        self._pair_in_order(old_owners, new_owners, _body_shape, unsure=unsure)
        self._spread()
        for look in _LOOKS:
            self._pair_in_order(olds, news, look, unsure=unsure)
            self._spread()
        self._pair_in_order(olds, news, _typed_call, unsure=unsure)
        self._pair_in_order(self._old.items, self._new.items, _labelled_form, unsure=True)
        self._spread()

    def by_kept_names(self) -> None:
        """What has the name and type of an operation that is gone was lowered from it."""
        olds, news = ([item for item in side.items if len(item.path) == 1] for side in (self._old, self._new))
        self._pair_unique(olds, news, _both(_result_name, lambda item: item.sizes))

    def by_place(self, *, copies: bool) -> None:
        """A new operation that feeds what an old one fed took its place.

        With `copies`, only if it looks the same or has its source.
        """
        users = {user for item in self._free(self._new.items) for user, _ in item.users}
        waiting = [item for item in self._new.items if (item in users or item.wraps) and item in self.matches]
        while waiting:
            user = waiting.pop()
            matched = self.matches[user]
            old_user = matched.old
            if len(user.operands) != len(old_user.operands) and not user.written:
                continue
            for (new, new_slot), (old, old_slot) in _operand_pairs(user, old_user):
                if not new or not old or new in self.matches or isinstance(new_slot, str) or isinstance(old_slot, str):
                    continue
                agree = same_source(new, old)
                is_free = old not in self._taken
                is_copy = not new.wraps and (new.form == old.form or (new.kind == old.kind and new.node.form.inline))
                fits = is_copy or (agree and is_free) if copies else is_free
                if fits and can_become(old, new) and not contradicts(new, old):
                    self._link(new, old, matched.inferred or not (agree or matched.how is How.SAME))
                    waiting.append(new)

    def by_operands(self) -> None:
        """A new operation that makes a result of the same shape from what an old one used took its place."""
        for new in _statements(self._free(self._new.items)):
            shape = new.sizes
            if not shape or new.category in PLUMBING or _is_holder(new):
                continue
            given = {(self.matches[item].old, slot) for item, slot in new.operands if item and item in self.matches}
            narrow = [(item, slot) for item, slot in given if len(item.users) <= _WIDE]
            users = {user: None for item, slot in narrow for user, used in item.users if used == slot}
            fitting = [
                old
                for old in self._untaken(users)
                if old.sizes == shape and can_become(old, new) and not contradicts(new, old)
            ]
            if len(fitting) == 1:
                self._link(new, fitting[0], new.category != fitting[0].category)

    def by_shared_sources(self, *, generated: bool) -> None:
        """One operation can become several, and a loop in the model gives many operations one source.

        An instruction of generated code is given to none of several different operations of its line.
        """
        used: Counter[Hashable] = Counter()
        gone = set(self._untaken(self._old.items))
        free = [item for item in self._free(self._new.items) if (item.own_name or item.frame) and not _is_holder(item)]
        sharing = {source: _sharing(source, self._old.items, free) for source in _SOURCES}
        if not any(sharing.values()):
            return
        for number, look in enumerate((_form, _kind, _category, lambda _: True)):
            for only_gone in (True, False):
                for source in _SOURCES:
                    key = _both(source, look)
                    free = self._free(free)
                    news = list(filter(source, free))
                    olds = (old for old in sharing[source] if not only_gone or old in gone)
                    groups = _grouped(olds, key) if news else {}
                    if not groups:
                        continue
                    for new in news:
                        group = groups.get(found := key(new), [])
                        if number >= 2:
                            group = [old for old in group[:_WIDE] if can_become(old, new) and not _is_holder(old)]
                        if generated and any(old.kind != group[0].kind for old in group[:_WIDE]):
                            continue
                        if group and not contradicts(new, old := group[used[found, new.kind] % len(group)]):
                            used[found, new.kind] += 1
                            self._link(new, old, len(group) > 1)

    def by_buffers(self) -> None:
        """Unrolling and scheduling copy a statement, which keeps its label or the buffer that it writes."""
        olds = [item for item in self._old.items if item.written]
        for name in (lambda item: item.label, lambda item: item.written):
            for look in (lambda item: (item.kind, (value := item.operands[-1][0]) and value.kind), _kind):
                groups = _grouped(olds, key := _both(name, look))
                for new in self._free(item for item in self._new.items if item.written):
                    if (group := groups.get(key(new))) and not contradicts(new, group[-1]):
                        self._link(new, group[-1], len(group) > 1)

    def by_holders(self, facts: Facts) -> None:
        """A new kernel stands for the main operation that went into it, or else comes from what its call replaced."""
        for item in reversed(self._new.items):
            if item not in self.matches and _is_holder(item):
                self._around(item, facts)
        for item in (item for item in self._new.items if item.wraps or item.bodies or item.children):
            match = self.matches.get(item)
            if match and match.how is How.SAME and item.wraps and not match.old.wraps:
                # The call was there before its function was printed.
                match = replace(match, how=How.MADE_FROM)
            if match and match.how is How.MADE_FROM and match.old.category not in PLUMBING:
                for inner in (*item.bodies, *item.children):
                    if inner not in self.matches and not contradicts(inner, match.old):
                        self.matches[inner] = match

    def _around(self, holder: Item, facts: Facts) -> None:
        def weight(item: Item) -> tuple[int, int]:
            work = work_of(facts, item.path[-1][0]).totals.get(item.path[-1][1], NO_WORK)
            return known_part(work.matmul_flops), known_part(work.flops)

        moved = [(item, self.matches.get(item)) for item in inside(holder) if item.category not in PLUMBING]
        work = [i for i, found in moved if found and found.how is not How.AROUND and not contradicts(holder, found.old)]
        if work:
            main = max(reversed(work), key=weight) if len(work) > 1 else work[0]
            self.matches[holder] = replace(self.matches[main], how=How.AROUND, among_others=len(work) > 1)

    def _free(self, news: Iterable[Item]) -> list[Item]:
        if news is not self._new.items:
            return [item for item in news if item not in self.matches]
        # Most items are matched at once, and the later steps need not look at them again.
        self._new_left = [item for item in self._new_left if item not in self.matches]
        return self._new_left

    def _untaken(self, olds: Iterable[Item]) -> list[Item]:
        if olds is not self._old.items:
            return [item for item in olds if item not in self._taken]
        self._old_left = [item for item in self._old_left if item not in self._taken]
        return self._old_left

    def _link(self, new: Item, old: Item, inferred: bool = False) -> None:
        self.matches[new] = Match(old, How.SAME if new.kind == old.kind else How.MADE_FROM, inferred)
        self._taken.add(old)
        self._fresh.append(new)

    def _pair(self, new: Item, old: Item, inferred: bool) -> None:
        """Pair two items if both are free and nothing speaks against it. Bodies of one shape are paired with them."""
        waiting = [(new, old)]
        while waiting:
            new, old = waiting.pop()
            if new not in self.matches and old not in self._taken and not contradicts(new, old):
                self._link(new, old, inferred)
                if new.tree == old.tree or (new.shape == old.shape and not new.node.form.function):
                    waiting += zip(new.children, old.children, strict=False)

    def _pair_unique(
        self, olds: Iterable[Item], news: Iterable[Item], key: Key, *, trusted: bool = False, inferred: bool = False
    ) -> None:
        olds = self._untaken(olds)
        groups = _grouped(self._free(news), key) if olds else {}
        if not groups:
            return
        for found, own in _grouped(olds, key).items():
            if len(own) == len(groups.get(found, ())) == 1 and can_become(own[0], new := groups[found][0]):
                if trusted or (new.node.form.function and new not in self.matches):
                    self._link(new, own[0], inferred)
                else:
                    self._pair(new, own[0], inferred)

    def _pair_in_order(self, olds: list[Item], news: list[Item], key: Key, *, unsure: bool) -> None:
        """The k-th is the k-th where none came or went. That is a choice unless all else kept its order too."""
        free = self._free(news)
        groups = _grouped(self._untaken(olds), key) if free else {}
        if not groups:
            return
        pairs: dict[Item, Item] = {}
        chosen: set[Item] = set()
        for found, own in _grouped(free, key).items():
            if len(groups.get(found, ())) == len(own):
                pairs.update(zip(own, groups[found], strict=True))
                chosen.update(own if len(own) > 1 else ())
        if not pairs:
            return
        shuffled = bool(chosen) and not unsure and self._is_shuffled(olds, news, pairs)
        for new in free:
            # A constant of another value is more likely the result of folding than the same one.
            if new in pairs and (new.category != "constant" or new.form == pairs[new].form):
                self._pair(new, pairs[new], unsure or (shuffled and new in chosen))

    def _is_shuffled(self, olds: list[Item], news: list[Item], pairs: Mapping[Item, Item]) -> bool:
        places = {old: place for place, old in enumerate(olds)}
        origins = (pairs.get(new) or (new in self.matches and self.matches[new].old) for new in news)
        order = [places[old] for old in origins if old and old in places and old.category not in PLUMBING]
        return order != sorted(order)

    def _spread(self, *, into_bodies: bool = True) -> None:
        while self._fresh or (into_bodies and self._owners):
            if self._fresh:
                self._spread_from(self._fresh.popleft())
                continue
            new = self._owners.popleft()
            old, inferred = self.matches[new].old, self.matches[new].inferred
            if not self._free((*new.children, *new.bodies)):
                continue
            olds, news = (_statements((*owner.children, *owner.bodies)) for owner in (old, new))
            for look in (*_LOOKS, _kind):
                self._pair_in_order(olds, news, look, unsure=inferred)

    def _is_surrounded(self, new: Item) -> bool:
        """Whether all its neighbours are matched, so that nothing can spread from it."""
        matches = self.matches
        for near, _ in new.operands + new.users:
            if near and near not in matches:
                return False
        return new.parent is None or new.parent in matches

    def _spread_from(self, new: Item) -> None:
        if new.children or new.bodies:
            self._owners.append(new)
        if self._is_surrounded(new):
            return
        old, inferred = self.matches[new].old, self.matches[new].inferred
        for (a, slot), (b, _) in _operand_pairs(new, old):
            if a and b and isinstance(slot, int) and a.kind == b.kind and (a.form == b.form or not _passes_on(a, b)):
                self._pair(a, b, inferred)
        if len(new.users) + len(old.users) <= _WIDE:
            olds = [user for user, _ in old.users if user not in self._taken and _is_work(user, old)]
            news = [user for user, _ in new.users if user not in self.matches and _is_work(user, new)] if olds else []
            if news:
                self._pair_users(dict.fromkeys(olds), dict.fromkeys(news), dict(new.users + old.users), inferred)
        a, b = new.parent, old.parent
        if a and b and a.kind == b.kind and (a.form == b.form or a.node.form.function):
            self._pair(a, b, inferred)

    def _pair_users(
        self, olds: Collection[Item], news: Collection[Item], slots: dict[Item, int | str], inferred: bool
    ) -> None:
        """Pair the users of a pair that use the same result, and are the only ones of their form or kind to do so."""
        if len(olds) == len(news) == 1:
            (old,), (new,) = olds, news
            if old.kind == new.kind and slots[old] == slots[new] and not new.node.form.function:
                self._pair(new, old, inferred)
                return
        kinds = {old.kind for old in olds}
        for look in (_form, _kind):
            if alike := [new for new in news if new.kind in kinds and new not in self.matches]:
                self._pair_unique(olds, alike, _both(look, slots.get), inferred=inferred)


def _operand_pairs(new: Item, old: Item) -> Iterable[tuple[Value, Value]]:
    """Where indices come or go, the last operand is still the value."""
    if len(new.operands) == len(old.operands):
        return zip(new.operands, old.operands)  # noqa: B905
    return zip(new.operands[-1:], old.operands[-1:], strict=False)


def _is_work(user: Item, used: Item) -> bool:
    """Index expressions use a loop's variable wherever they are, and so are not known by it."""
    return not (user.node.form.inline and (used.children or used.category in PLUMBING))


def _passes_on(new: Item, old: Item) -> bool:
    """Whether one only stands in front of the other's like: then it was inserted or deleted, and is not the other."""
    return any(given and given.form == b.form for a, b in ((new, old), (old, new)) for given, _ in a.operands)


def _names_of_work(side: Unfolded) -> set[str]:
    return {item.node.form.name for item in side.items if item.category not in PLUMBING}


def match(
    old: Unfolded, new: Unfolded, facts: Facts, names: Names, bindings: Bindings | None, *, translated: bool
) -> dict[Item, Match]:
    """The origins of the new items. `facts` are those of the new program."""
    matcher = Matcher(old, new)
    if bindings is not None:
        matcher.by_bindings(bindings)
        return matcher.matches
    if translated:
        matcher.by_names_in_sources()
    elif names is Names.LASTING:
        matcher.by_lasting_names()
    if len(matcher.matches) == len(new.items):
        return matcher.matches
    matcher.by_unique_sources()
    generated = translated and facts.level.generated
    if not generated:
        # Two formats of one compiler print the same operations. Across others, looks tell little.
        matcher.by_structure(unsure=translated and _names_of_work(old).isdisjoint(_names_of_work(new)))
    if names is Names.KEPT_BY_LOWERING and not translated:
        matcher.by_kept_names()
    matcher.by_place(copies=True)
    matcher.by_shared_sources(generated=generated)
    matcher.by_buffers()
    matcher.by_place(copies=True)
    if not translated:
        matcher.by_operands()
        matcher.by_place(copies=False)
    if not generated:
        matcher.by_holders(facts)
    return matcher.matches
