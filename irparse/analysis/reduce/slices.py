"""Makes a new entry function of some statements. What they take from the others becomes its parameters."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count

from irparse.analysis.reduce.parts import Parts, own_text, resolved
from irparse.errors import Error
from irparse.graph.conventions import INDEX
from irparse.knowledge.reductions import Entry, Named, Statement
from irparse.views.module import Module
from irparse.views.op import Op, Value


def is_element(op: Op) -> bool:
    """Whether it only takes one element of a tuple."""
    return INDEX in op.attributes and len(op.operands) == 1 and op.operands[0].type.kind == "tuple"


def is_source(op: Op) -> bool:
    """Whether it makes a value from nothing, as a constant does."""
    return bool(op.results) and not (op.operands or op.regions or op.node.symbols)


class Slicer:
    """Writes modules from choices among some statements."""

    def __init__(
        self,
        parts: Parts,
        statements: Sequence[Op],
        results: Sequence[Value] = (),
        *,
        name: str,
        beside: Sequence[Op] = (),
        aliases: Mapping[Value, Value] | None = None,
    ) -> None:
        """The statements are in a valid order. `beside` are the other roots, and `aliases` replace values."""
        self._parts, self._cutter = parts, parts.cutter
        self.statements = statements
        self._among = set(statements)
        self._name, self._beside = name, beside
        self._aliases = aliases or {}
        self._results = [resolved(value, self._aliases) for value in results]

    def _uses(self, op: Op) -> list[Value]:
        return [resolved(value, self._aliases) for value in self._parts.uses(op)]

    def closure(self, chosen: Iterable[Op], comes_along: Callable[[Op], bool]) -> list[Op]:
        """Add the definitions that `comes_along` wants, and those that the chosen cannot do without."""
        found = list(chosen)
        known = set(found)
        for op in found:
            definers = (v.op for v in self._uses(op) if v.op and (comes_along(v.op) or not self._cutter.can_take(v)))
            for other in (*definers, *self._cutter.partners(op)):
                if other in self._among and other not in known:
                    known.add(other)
                    found.append(other)
        return [op for op in self.statements if op in known]

    def without_unpacking(self, chosen: Sequence[Op]) -> list[Op]:
        """Drop what only unpacks a tuple from outside, so that its elements become the parameters."""
        kept: dict[Op | None, None] = {}
        for op in chosen:
            whole = self._uses(op) if is_element(op) else []
            if not whole or whole[0].op in kept or not self._cutter.can_take(whole[0]):
                kept[op] = None
        return [op for op in chosen if op in kept]

    def outputs(self, kept: Sequence[Op], quiet: Collection[Op] = ()) -> list[Value]:
        """Return what the statements give to the others, and what nothing uses. The `quiet` ones give nothing."""
        inside = set(kept)
        taken = {value for op in self.statements if op not in inside for value in self._uses(op)}
        # A tuple that is unpacked here leaves by those elements.
        taken.difference_update(value for op in kept if is_element(op) for value in self._uses(op))
        taken.update(self._results)
        used = taken.union(*map(self._uses, kept))
        outputs: list[Value] = []
        for op in (op for op in kept if op not in quiet):
            outputs += op.results if used.isdisjoint(op.results) else (v for v in op.results if v in taken)
        places = {value: place for place, value in reversed(list(enumerate(self._results)))}
        returnable = (value for value in outputs if value.name and self._cutter.can_return(value))
        return sorted(returnable, key=lambda value: places.get(value, len(self._results)))

    def write(self, kept: Sequence[Op], outputs: Sequence[Value]) -> Module:
        """Raises `Error` if the statements cannot stand alone."""
        if not kept:
            raise Error("no operation would be left")
        inside = set(kept)
        inputs = list(dict.fromkeys(value for op in kept for value in self._uses(op) if value.op not in inside))
        if bad := next((value for value in inputs if not self._cutter.can_take(value)), None):
            raise Error(f"{bad.users[0].location}: cannot make a parameter of {bad.name}: its type is not known")
        # Arguments keep their order, so that a test which draws random inputs changes as little as possible.
        inputs.sort(key=lambda value: (value.part, max(value.ref[0], -1), value.ref[1]))
        definitions = self._parts.needed(self._beside, kept)
        names = self._names(kept, inputs, definitions)
        source = kept[0].function
        assert source is not None
        entry = Entry(
            fresh_name(self._name, {op.symbol for op in definitions}),
            source,
            [Named(names[value], value) for value in inputs],
            [self._statement(op, names) for op in kept],
            [Named(names[value], value) for value in outputs],
        )
        return self._parts.write(definitions, entry)

    def _names(self, kept: Sequence[Op], inputs: Sequence[Value], definitions: Iterable[Op]) -> dict[Value, str]:
        """Keep each name unless it clashes, which it can where statements come from several bodies."""
        taken: set[str | None] = set()
        if self._cutter.one_entry:
            taken.update(name for each in definitions for op in each.walk() for name in op.node.names)
        inner = {op: {value.name for value in self._parts.inner_values(op)} for op in kept}
        everywhere = taken.union(*inner.values())
        names: dict[Value, str] = {}
        for value in inputs:
            names[value] = fresh_name(value.name or "input", everywhere)
            everywhere.add(names[value])
        taken.update(names.values())
        # A name is visible only after its definition, so it can clash only with those inside later statements.
        for op in reversed(kept):
            renamed: dict[str, str] = {}
            for value, name in zip(op.results, op.node.names, strict=False):
                group, mark, member = name.partition("#")
                if group not in renamed:
                    renamed[group] = fresh_name(group, everywhere) if group in taken else group
                names[value] = renamed[group] + mark + member
                taken.add(renamed[group])
                everywhere.add(renamed[group])
            taken |= inner[op]
        return names

    def _statement(self, op: Op, names: Mapping[Value, str]) -> Statement:
        controls = [Value(op.module, op.part, ref) for ref in op.node.controls]
        related = [*self._parts.uses(op), *controls]
        renaming = {v.name: names[new] for v in related if v.name and (new := resolved(v, self._aliases)) in names}
        defined = {value.name: names[value] for value in op.results if value.name}
        text = self._cutter.moved(own_text(op), renaming | defined)
        return Statement(op, text, list(defined.values()), [names[value] for value in self._uses(op)])


def fresh_name(name: str, taken: Collection[str | None]) -> str:
    """Return the name, or one like it that is not taken."""
    if name not in taken and "#" not in name:
        return name
    # A name that starts with a digit may hold nothing else.
    stem = ("v" + name if name[0].isdigit() else name).replace("#", "_")
    return next(new for number in count() if (new := f"{stem}_{number}" if number else stem) not in taken)
