"""The operations that differ between two modules."""

from dataclasses import dataclass, field
from functools import cached_property

from irparse.graph.program import Address
from irparse.text import printable
from irparse.views.module import Module
from irparse.views.op import Op


@dataclass(frozen=True, slots=True, repr=False)
class Change:
    """An operation that is on both sides, but changed or moved."""

    old: Op
    new: Op
    details: tuple[str, ...]

    @property
    def name(self) -> str:
        """The operation's name."""
        return self.new.name

    def __repr__(self) -> str:
        lines = f"lines {self.old.location.line} → {self.new.location.line}"
        return printable(f"<Change {self.name}, {lines}: {'; '.join(self.details)}>")


@dataclass(eq=False, repr=False)
class Changes:
    """The lists of a diff. An operation is in at most one of the first four."""

    old: Module
    new: Module
    added: list[Op] = field(default_factory=list)
    removed: list[Op] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    moved: list[Change] = field(default_factory=list)
    replaced: list[tuple[Op, Op]] = field(default_factory=list)
    """An operation that is gone or moved, and the one that has its place."""
    origins: dict[Address, Address] = field(default_factory=dict)
    """Maps each new operation that was matched to the old one. Equal functions are not matched until `origin` asks."""

    @cached_property
    def whole_functions(self) -> set[Op]:
        """The functions that came or went with their bodies."""
        functions = {op for op in (*self.added, *self.removed) if op.is_function}
        return functions.difference(*self.replaced) if functions else functions
