"""A module: one IR text as a graph."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import Self, cast

from irparse.cache import collector_paused
from irparse.graph.fingerprint import fingerprint
from irparse.graph.location import Diagnostic, Origin
from irparse.graph.program import Program
from irparse.graph.site import Site, named_functions
from irparse.measures import metrics
from irparse.measures.facts import Facts, facts_of
from irparse.measures.roots import roots
from irparse.measures.sources import InheritedSources, Origins, Sources, sources_of
from irparse.reading.dimensions import size_names, specialised
from irparse.settings.value import NO_SETTINGS, Description, Settings
from irparse.text import plural
from irparse.views.figures import Figures, html_table
from irparse.views.op import Op
from irparse.views.search import select

_DIAGNOSTIC_WIDTH = 10_000


class Module:
    """One IR text as a graph of operations."""

    def __init__(self, program: Program, origin: Origin | None = None, settings: Settings = NO_SETTINGS) -> None:
        self.program = self._printed = program
        if settings.dims:
            self.program = specialised(program, {name: n for name, n in settings.dims if isinstance(n, int)})
        self.settings = settings
        self.origin = origin or Origin()
        self.origins: Origins | None = None
        """Set by its snapshot: the way to the sources of earlier snapshots."""
        self._inherited: dict[Facts, Sources] = {}

    def sibling(self, program: Program, origin: Origin | None = None) -> Self:
        """Make a module of another program, with this one's settings."""
        return type(self)(program, origin, self.settings)

    def as_printed(self) -> Self:
        """Return it with its sizes symbolic again. A new text must not mix their values with their names."""
        return self.under(replace(self.settings, dims=()))

    def under(self, settings: Settings) -> Self:
        """Return the same text under other settings."""
        if settings == self.settings:
            return self
        module = type(self)(self._printed, self.origin, settings)
        module.origins = self.origins
        return module

    @property
    def format(self) -> str:
        """The name of the text's format, as `--ir` takes it."""
        return self.program.format

    @property
    def text(self) -> str:
        """The IR as it was printed, without the logging around it."""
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
        with collector_paused():
            return fingerprint(self.program).hex()

    @property
    def functions(self) -> Mapping[str, Op]:
        """The functions that have a body, by name. Of two with one name, in nested modules, the first."""
        return MappingProxyType({name: Op(self, *at) for name, at in named_functions(self.program).items()})

    @cached_property
    def facts(self) -> Facts:
        """What its operations mean, by the tables and by its settings."""
        if self.settings == NO_SETTINGS:
            return facts_of(self.program)
        key = ("facts", self.settings)
        if key not in self.program.memo:
            plain = Module(self.program, self.origin)
            plain.origins = self.origins
            overrides: dict[int, dict[int, Description]] = {}
            for description in self.settings.descriptions:
                for op in plain.find(description.select):
                    overrides.setdefault(op.part, {})[op.index] = description
            self.program.memo[key] = Facts(self.program, self.settings, overrides)
        facts: Facts = self.program.memo[key]
        return facts

    @property
    def sources(self) -> Sources:
        """The model's lines and layers: those in its text, or if that has none, those of its operations' origins."""
        facts = self.facts
        printed = sources_of(facts)
        if printed.any_printed or self.origins is None:
            return printed
        if facts not in self._inherited:
            applies = self.origins.applies_to(self.program)
            self._inherited[facts] = InheritedSources(facts, self.origins) if applies else printed
        return self._inherited[facts]

    @property
    def sizes_without_value(self) -> list[str]:
        """The symbolic sizes that `--dim` could still give. Kernels take theirs from the entry."""
        if not size_names(self.program):
            return []
        entries = [part for part in roots(self.facts) if part or not self.program.placements]
        return [name for name in size_names(self.program, entries) if name not in dict(self.settings.dims)]

    def stats(self) -> Figures:
        """Its metrics by name. One that is unknown is None."""
        return Figures(self.measures().exact)

    def line_in_file(self, site: Site) -> int:
        """The line of the dump's file where an operation starts."""
        return self.origin.locate(self.program.parts[site.part].line + site.node.line + 1)[1]

    def measures(self, functions: Sequence[Op] | None = None) -> metrics.Measures:
        """The metrics of the module or of some of its functions, with what is known of the unknown ones."""
        with collector_paused():
            return metrics.measure(self.facts, _parts(functions))

    def unknown_because(self, metric: str, functions: Sequence[Op] | None = None) -> list[Op]:
        """The operations that make a metric unknown. There may be none where the level of the IR is the cause."""
        return [Op(self, *address) for address in metrics.causes(self.facts, metric, _parts(functions))]

    def walk(self) -> Iterator[Op]:
        """Every operation, in the order of the text. A nested expression comes before its user."""
        for number, indices in self.program.runs():
            for index in indices:
                yield Op(self, number, index)

    def find(self, selector: str) -> list[Op]:
        """The operations that match a selector such as `hlo.while hlo.copy`."""
        return select(self, selector)

    def op_counts(self) -> Counter[str]:
        """How often each operation name occurs."""
        return self.program.op_counts.copy()

    def __repr__(self) -> str:
        sizes = f"{plural(len(self.functions), 'function')}, {plural(self.program.size, 'operation')}"
        damage = "" if self.complete else f", incomplete ({plural(len(self.program.problems), 'diagnostic')})"
        return f"<Module {self.format}: {sizes}{damage}>"

    def _repr_html_(self) -> str:
        return html_table(self.op_counts().most_common(12), repr(self)[1:-1])


def module_holding(op: Op) -> Module:
    """Return `op.module` with its full type, which op.py cannot import."""
    return cast(Module, op.module)


def _parts(functions: Sequence[Op] | None) -> list[int] | None:
    return None if functions is None else sorted({function.part for function in functions})
