"""A module: one IR text as a graph."""

import html
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

from irparse.graph.fingerprint import fingerprint
from irparse.graph.location import Diagnostic, Origin
from irparse.graph.program import Program
from irparse.text import plural
from irparse.views.op import Op

if TYPE_CHECKING:
    import networkx
    import pandas

_DIAGNOSTIC_WIDTH = 10_000


class Module:
    """One IR text as a graph of operations. Get one from `parse` or from a snapshot."""

    def __init__(self, program: Program, origin: Origin | None = None) -> None:
        self.program = program
        self.origin = origin or Origin()

    @property
    def format(self) -> str:
        return self.program.format

    @property
    def text(self) -> str:
        return self.program.text

    @property
    def complete(self) -> bool:
        """Whether all of the text was understood."""
        return not self.program.problems

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """What was not understood, with lines of the user's file."""
        found = []
        for line, column, message in self.program.problems:
            lines = self.program.lines
            text = lines[line][:_DIAGNOSTIC_WIDTH] if line < len(lines) else ""
            column = min(column or len(text) - len(text.lstrip()) + 1, len(text) + 1)
            found.append(Diagnostic(message, *self.origin.locate(line + 1), column, text))
        return tuple(found)

    @property
    def fingerprint(self) -> str:
        """A hash of the structure. It ignores what the diff ignores, and is the same on every machine."""
        return fingerprint(self.program).hex()

    @property
    def functions(self) -> Mapping[str, Op]:
        """The functions that have a body, by name. Of two with one name, in nested modules, the first."""
        program = self.program
        addresses = [(0, index) for index, node in enumerate(program.outer.nodes) if node.form.function]
        addresses += ((number, 0) for number in range(1, len(program.pieces)))
        found: dict[str, Op] = {}
        for op in (Op(self, *address) for address in addresses):
            if op.symbol and op.is_function:
                found.setdefault(op.symbol, op)
        return MappingProxyType(found)

    def walk(self) -> Iterator[Op]:
        """Every operation, in the order of the text. A nested expression comes before its user."""
        for number, indices in self.program.runs():
            for index in indices:
                yield Op(self, number, index)

    def find(self, selector: str) -> list[Op]:
        """The operations that match a selector such as `hlo.while hlo.copy`."""
        from irparse.views.search import select

        return select(self, selector)

    def op_counts(self) -> Counter[str]:
        """How often each operation name occurs."""
        return self.program.op_counts.copy()

    def to_frame(self) -> "pandas.DataFrame":
        """A row per operation."""
        from irparse.views.tables import to_frame

        return to_frame(self, file_lines=False)

    def to_networkx(self) -> "networkx.MultiDiGraph[int]":
        """A node per operation id. An edge's `kind` is data, memory, control, call or contains."""
        from irparse.views.tables import to_networkx

        return to_networkx(self)

    def __repr__(self) -> str:
        sizes = f"{plural(len(self.functions), 'function')}, {plural(self.program.size, 'operation')}"
        damage = "" if self.complete else f", incomplete ({plural(len(self.program.problems), 'diagnostic')})"
        return f"<Module {self.format}: {sizes}{damage}>"

    def _repr_html_(self) -> str:
        common = self.op_counts().most_common(12)
        rows = "".join(f"<tr><td>{html.escape(name)}</td><td>{count}</td></tr>" for name, count in common)
        return f"<table><caption>{html.escape(repr(self)[1:-1])}</caption>{rows}</table>"
