"""A function's operations with some of its calls opened, so that inlining and outlining change nothing."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain

from irparse.analysis.lineage.calls import DEEPEST_CALL, MOST_CALLS, Calls, Path, Said
from irparse.graph.conventions import ENDS_RETURN
from irparse.graph.piece import OUTSIDE, ROOT, Node, Piece
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.graph.types import Shape

Value = tuple["Item | None", int | str]
"""A result by its number, or an argument of a body by its name."""


class Item:
    """One operation, as one chain of calls reaches it."""

    __slots__ = (
        "bodies", "callees", "category", "children", "form", "frame", "full_name", "function", "kind", "label", "node",
        "operands", "own_name", "parent", "path", "program", "shape", "stack", "tree", "users", "wraps", "written",
    )  # fmt: skip

    def __init__(self, program: Program, path: Path, node: Node, category: str, said: Said) -> None:
        self.program, self.path, self.node, self.category = program, path, node, category
        self.kind: Hashable = node.form.name
        """Its name, or what it calls if that is not opened."""
        self.form: Hashable = node.form.digest
        self.tree: Hashable = self.form
        """Stands for its form and those of all that it holds."""
        self.shape: Hashable = self.kind
        """The same for the kinds alone."""
        self.stack, self.frame, self.own_name = said
        self.full_name = self.own_name
        """Its `own_name` after the names of the calls around it, as inlining would leave it."""
        self.parent: Item | None = None
        self.function = ""
        """The symbol of the function that holds it."""
        self.label: str | None = None
        self.written: str | int | None = None
        """The name of the buffer that it writes, where such names are kept."""
        self.children: Sequence[Item] = ()
        self.callees: Sequence[int] = ()
        self.bodies: tuple[Item, ...] = ()
        """The opened functions that it runs."""
        self.wraps = False
        """It only runs its one body, whose operations use its operands in its place."""
        self.operands: list[Value] = []
        self.users: list[tuple[Item, int | str]] = []

    @property
    def site(self) -> Site:
        """The operation, without the calls that reach it."""
        return Site(self.program, *self.path[-1])

    @property
    def sizes(self) -> Shape | None:
        """The shape of its first result."""
        types = self.node.form.types
        return types[0].shape if types else None


class Unfolded:
    """The items of some parts, in the order of the text, with each opened function after its call."""

    def __init__(
        self,
        calls: Calls,
        parts: Iterable[int],
        opened: Collection[int],
        left_out: Collection[int],
        *,
        translated: bool,
    ) -> None:
        """`left_out` are nodes of the one part that need no matching. They have no regions, and call nothing."""
        self.items: list[Item] = []
        self.tops: list[Item] = []
        self._calls, self._opened, self._translated = calls, opened, translated
        self._same: dict[Value, Value] = {}
        self._copies: Counter[int] = Counter()
        stack = [iter(self._read(part, None, left_out)) for part in reversed(list(parts))]
        while stack:
            for item in stack[-1]:
                self.items.append(item)
                if item.callees and (bodies := self._open(item)):
                    stack += map(iter, reversed(bodies))
                    break
            else:
                stack.pop()
        self._connect()

    def release(self) -> None:
        """Break the cycles between the items, so that they are freed without waiting for the collector."""
        for item in self.items:
            item.parent = None
            item.operands.clear()
            item.users.clear()

    def _read(self, part: int, call: Item | None, left_out: Collection[int] = ()) -> list[Item]:
        calls, program, said = self._calls, self._calls.program, self._calls.said
        piece, outer = program.pieces[part], call.path if call else ()
        meanings = calls.facts.meanings(part)
        items = {
            index: Item(program, (*outer, (part, index)), node, meanings[index].category, said[node.loc])
            for index, node in enumerate(piece.nodes)
            if index not in left_out
        }
        if call and call.category == "call" and call.full_name:
            for item in items.values():
                item.full_name = item.own_name and f"{call.full_name}/{item.own_name}"
        self._nest(items, piece, call)
        self._name_kinds(items, part)
        _give_operands(items, piece)
        if calls.clues.named_buffers:
            for item in items.values():
                item.written = _written(item)
        for index, sites in calls.facts.calls(part).items():
            if len(sites) == 1 and sites[0].part == part and len(piece.users.get((sites[0].index, 0), ())) == 1:
                items[index].bodies += (items[sites[0].index],)
                self._bind(items[index], items[sites[0].index])
        return list(items.values())

    def _nest(self, items: dict[int, Item], piece: Piece, call: Item | None) -> None:
        """Link each item to what holds it, and pass labels and the names of functions inwards."""
        tops = [items[index] for index in piece.members[OUTSIDE]]
        for top in tops:
            top.parent, top.label = call, call.label if call else None
        if call:
            call.bodies += tuple(tops)
        else:
            self.tops += tops
        for index, blocks in sorted(piece.owned_blocks.items())[1:]:
            owner = items[index]
            owner.label = self._calls.clues.label(owner.site) or owner.label
            if piece.functions[index] == index:
                owner.function = owner.node.symbol
            inside = sorted(chain.from_iterable(piece.members[block] for block in blocks))
            owner.children = list(filter(None, map(items.get, inside)))
            for child in owner.children:
                child.parent, child.label, child.function = owner, owner.label, owner.function

    def _name_kinds(self, items: dict[int, Item], part: int) -> None:
        """Set `kind`, `form`, `tree` and `shape`, where they are more than an item's own name and digest."""
        calls = self._calls
        for index, callees in calls.callees(part).items():
            item = items[index]
            item.callees = callees
            if closed := tuple([calls.names[callee] for callee in callees if callee not in self._opened]):
                item.tree = item.form = item.form, closed
                if item.category == "call":
                    item.shape = item.kind = closed
        for item in reversed(items.values()):
            form = item.node.form
            if form.function:
                item.shape = item.kind = "function"
            elif self._translated:
                item.shape = item.kind = calls.clues.verb(item.site) or form.name.rpartition(".")[2].replace("-", "_")
            if self._translated:
                item.tree = item.form = item.kind, item.sizes
            if item.children:
                item.tree = hash((item.form, *[child.tree for child in item.children]))
                item.shape = hash((item.kind, *[child.shape for child in item.children]))

    def _open(self, call: Item) -> list[list[Item]]:
        bodies = []
        for part in call.callees if len(call.path) < DEEPEST_CALL else ():
            if part in self._opened and self._copies[part] < MOST_CALLS and all(part != at for at, _ in call.path):
                self._copies[part] += 1
                bodies.append(self._read(part, call))
        if len(bodies) == len(call.callees) == 1 and call.category in ("call", "fusion"):
            self._bind(call, bodies[0][0])
        return bodies

    def _bind(self, call: Item, function: Item) -> None:
        """The function's arguments are the call's operands, and the call's results what the function returns."""
        call.wraps = True
        given = [value for value in call.operands if value != (function, 0)]
        for argument, value in zip(function.site.arguments(), given, strict=False):
            self._same[function, argument.name] = value
        for item in function.children:
            number = None if item.operands else self._calls.clues.parameter(item.site)
            if number is not None and number < len(given):
                self._same[item, 0] = given[number]
            if ROOT in item.node.form.attrs:
                self._same[call, 0] = item, 0
            elif item.node.form.name.endswith(ENDS_RETURN):
                self._same.update(((call, slot), value) for slot, value in enumerate(item.operands))

    def _connect(self) -> None:
        same = self._same
        for item in self.items:
            if same and not same.keys().isdisjoint(item.operands):
                item.operands = list(map(self._behind, item.operands))
            if not item.wraps:
                for definer, slot in item.operands:
                    if definer:
                        definer.users.append((item, slot))

    def _behind(self, value: Value) -> Value:
        """Follow a value through the arguments and results of opened calls."""
        for _ in range(2 * DEEPEST_CALL):
            if value not in self._same:
                break
            value = self._same[value]
        return value


def _give_operands(items: dict[int, Item], piece: Piece) -> None:
    for item in items.values():
        for holder, slot in item.node.operands:
            if holder >= 0:
                item.operands.append((items.get(holder), slot))
            else:
                block = piece.blocks[~holder]
                item.operands.append((items[block.owner] if block.owner >= 0 else None, block.arguments[slot].name))


def _written(item: Item) -> str | int | None:
    access = item.node.form.access
    if not (access and access.writes and access.writes[0] < len(item.operands)):
        return None
    definer, slot = item.operands[access.writes[0]]
    return slot if isinstance(slot, str) or not definer else "".join(definer.node.names)


def inside(item: Item) -> list[Item]:
    """Return all that it holds or runs, outer ones first."""
    found = [*item.children, *item.bodies]
    for each in found:
        found += each.children
        found += (body for body in each.bodies if body.parent is each)
    return found
