"""Pairs the operations of two sides. A poor pairing makes a longer diff, never a wrong one."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable

from irparse.analysis.diff.exchanges import refine
from irparse.analysis.diff.items import Item, Scope, Side
from irparse.analysis.diff.messages import split_message
from irparse.graph.conventions import ENDS_PARAMETER, ENDS_RETURN, ENDS_TERMINATOR, ENDS_YIELD
from irparse.graph.piece import ENTRY, ROOT
from irparse.knowledge.equivalences import unnumbered

Key = Callable[[Item], Hashable]
"""Operations with equal keys may be paired. One whose key is None may not."""

_LEAST_SHARED = 0.6
"""The share of their forms that two functions must have in common to be one that was renamed."""
_WIDE = 16
"""Bounds the work on operations with many operands, and on forms that many functions share."""


def _by(items: Iterable[Item], key: Key) -> dict[Hashable, list[Item]]:
    groups: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        if item.partner is None and (found := key(item)) is not None:
            groups[found].append(item)
    return groups


def _free(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if item.partner is None]


def _children(item: Item) -> list[Item]:
    return [child for scope in item.scopes for child in scope.items if child.partner is None]


def _name(item: Item) -> str:
    return item.node.form.name


def _named(item: Item) -> Hashable:
    # A name that is only a number is a position, and shifts with every edit.
    names = item.node.names
    return (_name(item), names[0]) if names and not names[0].isdigit() else None


def _symbol(item: Item) -> Hashable:
    # A function stays itself when it changes dialect.
    return (item.node.form.function or _name(item), item.node.symbol) if item.node.symbol else None


def _stem(item: Item) -> Hashable:
    return (_name(item), unnumbered(item.node.symbol)) if item.node.symbol else None


def _location(item: Item) -> Hashable:
    return (item.key, item.node.loc) if item.node.loc else None


def _unworded(item: Item) -> bytes:
    """Return an item's key. That of an assertion leaves out the message."""
    parts = split_message(item.node.form)
    return parts[0].encode("utf-8", "replace") if parts else item.key


def _assertion(item: Item) -> Hashable:
    return (_unworded(item), _operand_marks(item)) if split_message(item.node.form) else None


def _loose(item: Item) -> Hashable:
    return _name(item), item.node.form.types, len(item.operands)


class Matcher:
    """Sets the `partner` of items, from certain pairs outward to likely ones."""

    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new
        self._strict: deque[Item] = deque()
        self._loose: deque[Item] = deque()
        self._owners: deque[Item] = deque()
        self._unfinished: deque[Item] = deque()
        self._functions: deque[Item] = deque()
        self._called: deque[tuple[Item, Item]] = deque()
        self._anywhere = False

    def match(self) -> None:
        """Pair what lies outside functions, then functions and their bodies, then what moved between them."""
        old, new = self._old, self._new
        self._match_outer()
        functions = [[items[0] for number, items in side.at.items() if number] for side in (old, new)]
        called = {callee for side in (old, new) for item in side.items for callee in item.callees if item.function}
        roots = [[function for function in side if function not in called] for side in functions]
        # From the entry points down, callers say which functions correspond; names decide only after that.
        for olds, news in (roots, functions):
            for key in (_entry, _symbol, lambda item: item.whole, _stem):
                self._pair_groups(olds, news, key, unique=key is _stem)
                self._finish()
            self._pair_similar(_free(olds), _free(news))
        refine(old)
        self._follow_moves()

    def pin(self, old: Item, new: Item) -> None:
        """Make a pair that nothing may undo. Call it before `match`."""
        old.pinned = new.pinned = True
        self._pair(old, new)

    def _match_outer(self) -> None:
        waiting = [(self._old.scopes[0], self._new.scopes[0])]
        while waiting:
            a, b = waiting.pop()
            olds, news = ([i for i in scope.items if not i.address[0]] for scope in (a, b))
            if any(item.operands for item in (*olds, *news)):
                self._match_bodies(_free(self._old.at[0].values()), _free(self._new.at[0].values()), olds, news)
                continue
            for key in (lambda i: (_symbol(i), i.key), lambda i: i.whole, _symbol, lambda i: i.key, _container):
                self._pair_groups(olds, news, key, unique=False, queue=False)
            waiting += (pair for i in olds if i.partner for pair in zip(i.scopes, i.partner.scopes, strict=False))

    def _pair(self, old: Item, new: Item, *, queue: bool = True) -> None:
        old.partner, new.partner = new, old
        if not queue:
            return
        if old.function is old and new.function is new:
            self._functions.append(old)
            return
        self._strict.append(old)
        if old.scopes:
            self._owners.append(old)
        if old.callees:
            self._called += ((a, b) for a, b in zip(old.callees, new.callees, strict=False) if a and b)

    def _pair_groups(
        self, olds: Iterable[Item], news: Iterable[Item], key: Key, *, unique: bool, queue: bool = True
    ) -> None:
        """Pair within groups of equal key: only groups of one and one if `unique`, else in order."""
        groups = _by(olds, key)
        if not groups:
            return
        for found, others in _by(news, key).items():
            own = groups.get(found)
            if own and (not unique or len(own) == len(others) == 1):
                for old, new in zip(own, others, strict=False):
                    self._pair(old, new, queue=queue)

    def _finish(self) -> None:
        """Match the bodies of the functions paired so far, and of those that their calls pair in turn."""
        while self._functions or self._called:
            if self._functions:
                old = self._functions.popleft()
                assert old.partner is not None
                bodies = _body(self._old, old), _body(self._new, old.partner)
                self._match_bodies(*bodies, _children(old), _children(old.partner))
            else:
                old, new = self._called.popleft()
                if old.partner is None and new.partner is None and old.function is old and new.function is new:
                    self._pair(old, new)

    def _match_bodies(self, olds: list[Item], news: list[Item], top_old: list[Item], top_new: list[Item]) -> None:
        # All that is certain comes before the first guess.
        self._pair_groups(olds, news, lambda item: item.whole, unique=True)
        self._pair_groups(top_old, top_new, _ending, unique=True)
        for key in (_with_name, _location):
            self._spread(guessing=False)
            self._pair_groups(olds, news, key, unique=True)
        self._spread()
        self._align(top_old, top_new)
        self._drain_owners()
        # What is left may have moved into or out of a loop or a closure.
        self._pair_in_order(olds, news, lambda item: item.whole)
        self._pair_groups(olds, news, lambda item: item.key, unique=True)
        self._spread()
        if any(item.scopes for item in (*_free(olds), *_free(news))):
            self._pair_in_order(olds, news, _computation)
        self._drain_owners()

    def _drain_owners(self) -> None:
        while self._unfinished:
            owner = self._unfinished.popleft()
            assert owner.partner is not None
            self._align(_children(owner), _children(owner.partner))

    def _align(self, olds: list[Item], news: list[Item]) -> None:
        """Pair the leftovers of two corresponding bodies, the most alike first."""
        for key in (lambda i: i.whole, _signature, _named, lambda i: i.key, _assertion, _loose, _owner_or_lone):
            olds, news = _free(olds), _free(news)
            if not olds or not news:
                return
            if key is _loose:
                self._pair_groups(olds, news, key, unique=True)
                self._spread()
            else:
                self._pair_in_order(olds, news, key)
        self._pair_groups(olds, news, _name, unique=True)
        self._spread()

    def _pair_in_order(self, olds: list[Item], news: list[Item], key: Key) -> None:
        """Pair one at a time, and let each pair pull in its neighbours before the next is guessed."""
        alike = _by(news, key)
        sizes = {found: len(items) for found, items in _by(olds, key).items()} if alike else {}
        if alike.keys().isdisjoint(sizes):
            return
        groups = {found: deque(items) for found, items in alike.items()}
        # Groups of one size on both sides first: there the order alone is likely to be right.
        for even in (True, False):
            balanced = {found for found, size in sizes.items() if len(groups.get(found, ())) == size}
            if even and not balanced:
                continue
            for old in olds:
                if old.partner is None and (found := key(old)) in groups and (found in balanced or not even):
                    candidates = groups[found]
                    while candidates and candidates[0].partner:
                        candidates.popleft()
                    if candidates:
                        self._pair(old, candidates.popleft())
                        self._spread()

    def _spread(self, *, guessing: bool = True) -> None:
        """Go outward from the pairs so far: first to equal neighbours, then to neighbours of the same name."""
        while self._strict or self._owners or (self._loose and guessing):
            if self._strict:
                old = self._strict.popleft()
                if self._spread_from(old, strict=True) and not self._anywhere:
                    self._loose.append(old)
            elif self._owners:
                self._spread_into(self._owners.popleft())
            else:
                self._spread_from(self._loose.popleft(), strict=False)

    def _spread_from(self, old: Item, *, strict: bool) -> bool:
        """Return whether unmatched neighbours remain."""
        new = old.partner
        assert new is not None
        remaining = False
        for (a, _), (b, _) in zip(old.operands, new.operands, strict=False):
            if isinstance(a, Item) and isinstance(b, Item) and a.partner is None and b.partner is None:
                if self._anywhere and not (_can_move(a) and _can_move(b)):
                    continue
                if a.key == b.key if strict else _name(a) == _name(b) and not _inserted(a, b):
                    self._pair(a, b)
                else:
                    remaining = True
        olds = [use for use in old.users if use[0].partner is None and (not self._anywhere or _can_move(use[0]))]
        news = [use for use in new.users if use[0].partner is None] if olds else olds
        if news:
            self._pair_users(olds, news, strict)
        a_owner, b_owner = old.scope.owner, new.scope.owner
        if a_owner and b_owner and a_owner.partner is None and b_owner.partner is None:
            if a_owner.function is a_owner or b_owner.function is b_owner or self._anywhere:
                return remaining or bool(news)
            if a_owner.key == b_owner.key if strict else _name(a_owner) == _name(b_owner):
                self._pair(a_owner, b_owner)
            remaining = True
        return remaining or bool(news)

    def _pair_users(self, olds: list[tuple[Item, int]], news: list[tuple[Item, int]], strict: bool) -> None:
        if len(olds) == len(news) == 1 and olds[0][0].key == news[0][0].key and olds[0][1] == news[0][1]:
            self._pair(olds[0][0], news[0][0])
            return
        # Only those that have their like on the other side can be paired.
        names = {_name(item) for item, _ in olds}.intersection([_name(item) for item, _ in news])
        if not names:
            return
        olds, news = ([use for use in uses if use[0].node.form.name in names] for uses in (olds, news))
        marks = {item: (at, _operand_marks(item)) for item, at in (*olds, *news) if len(item.operands) <= _WIDE}
        old_items, new_items = list({item: None for item, _ in olds}), list({item: None for item, _ in news})
        if strict:
            self._pair_groups(old_items, new_items, lambda item: (item.key, marks.get(item)), unique=True)
        else:
            self._pair_groups(old_items, new_items, lambda item: item.key, unique=True)
            self._pair_groups(old_items, new_items, lambda item: (_name(item), marks.get(item)), unique=True)

    def _spread_into(self, old: Item) -> None:
        assert old.partner is not None
        olds, news = _children(old), _children(old.partner)
        if olds and news:
            self._pair_groups(olds, news, lambda item: item.whole, unique=True)
            self._pair_groups(olds, news, _ending, unique=True)
            self._unfinished.append(old)

    def _pair_similar(self, olds: list[Item], news: list[Item]) -> None:
        """Pair renamed functions that share most of their operations, through an index of the rarer ones."""
        if len(olds) == len(news) == 1 and _name(olds[0]) == _name(news[0]) and len(self._old.program.placements) == 1:
            self._pair(olds[0], news[0])
        forms = {f: set(map(_unworded, _body(s, f))) for s, fs in ((self._old, olds), (self._new, news)) for f in fs}
        index: dict[bytes, list[Item]] = {}
        for new in news:
            for key in forms[new]:
                index.setdefault(key, []).append(new)
        likely: list[tuple[float, Item, Item]] = []
        for old in _free(olds):
            shared: dict[Item, int] = {}
            for key in sorted(forms[old]):
                for new in index.get(key, ())[:_WIDE]:
                    shared[new] = shared.get(new, 0) + 1
            scores = ((c / len(forms[old] | forms[n]), n) for n, c in shared.items() if _name(n) == _name(old))
            likely += ((score + _name_bonus(old, new), old, new) for score, new in scores if score >= _LEAST_SHARED)
        # Lowered kernels share most of their checks with every other, so the best pairs must choose first.
        for _, old, new in sorted(likely, key=lambda pair: -pair[0]):
            if old.partner is None and new.partner is None:
                self._pair(old, new)
                self._finish()
        self._finish()

    def _follow_moves(self) -> None:
        """Pair what went into or out of a fusion, an outlined function or an inlined one."""
        sides = (self._old, self._new)
        # With no call and no function that came or went, like operations in two functions are not related.
        if not any(item.callees or (item.function is item and not item.partner) for s in sides for item in s.items):
            return
        olds, news = ([item for item in _free(side.items) if _can_move(item)] for side in sides)
        self._anywhere = True
        for key in (_with_name, _location):
            self._pair_groups(olds, news, key, unique=True)
            self._spread()
        self._pair_in_order(olds, news, _computation)
        self._drain_owners()


def _body(side: Side, function: Item) -> list[Item]:
    return [
        item for item in side.at[function.address[0]].values() if item.function is function and item is not function
    ]


def _name_bonus(old: Item, new: Item) -> float:
    """Return up to a quarter for the words that two functions' names share. A kernel is named for what it computes."""
    a, b = (set(item.node.symbol.split("_")) for item in (old, new))
    return len(a & b) / len(a | b) / 4


def _entry(item: Item) -> Hashable:
    return ENTRY in item.node.form.attrs or None


def _container(item: Item) -> Hashable:
    return _name(item) if item.scopes else None


def _owner_or_lone(item: Item) -> Hashable:
    return _name(item) if item.scopes or not item.node.form.types else None


def _with_name(item: Item) -> Hashable:
    return None if (name := _named(item)) is None else (name, item.key)


def _ending(item: Item) -> Hashable:
    """What a body returns."""
    if ROOT in item.node.form.attrs:
        return item.key
    return _name(item) if item.scope.items[-1] is item and not item.node.form.types and not item.effect else None


def _computation(item: Item) -> Hashable:
    """The key of an operation that computes something. Generic ones, such as tuples, are too alike to pair by form."""
    return item.key if item.node.form.types and not _name(item).startswith("core.") else None


def _can_move(item: Item) -> bool:
    """Parameters and returns belong to their function."""
    port = _name(item).endswith((ENDS_PARAMETER, ENDS_RETURN, ENDS_YIELD, ENDS_TERMINATOR))
    return not port and item.function is not None and item.function is not item


def _inserted(old: Item, new: Item) -> bool:
    """Whether one of the two only passes the other on: then it was inserted or deleted, and is not the other."""

    def feeds(outer: Item, key: bytes) -> bool:
        return any(isinstance(s, Item) and s.partner is None and s.key == key for s, _ in outer.operands)

    return feeds(new, old.key) or feeds(old, new.key)


def _signature(item: Item) -> Hashable:
    return (item.key, _operand_marks(item)) if item.operands else None


def _operand_marks(item: Item) -> tuple[object, ...]:
    """Its operands, in terms that both sides share."""
    marks: list[object] = []
    for source, slot in item.operands:
        if isinstance(source, Item):
            marks += source.partner and frozenset((source, source.partner)), slot
        else:
            marks += source.block.position if isinstance(source, Scope) else source, slot
    return tuple(marks)
