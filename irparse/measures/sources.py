"""The line and layer of the model that an operation is owed to."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, Protocol

from irparse.graph.location import Location, Provenance
from irparse.graph.memo import once
from irparse.graph.piece import Piece
from irparse.graph.program import Address, Program
from irparse.graph.site import Site
from irparse.knowledge.sources import SOURCES, Layer
from irparse.measures.facts import Facts
from irparse.measures.roots import is_kernel_function

_INSTALLED = re.compile(r"[/\\](?:site|dist)-packages[/\\]|/lib/python\d[\d.]*+/|^<frozen |\.runfiles/pypi")
_STEPS = 4
"""How far from an operation without a source its neighbours are asked. Views and tuples take no step."""
_MOST_NEIGHBOURS = 48
_DEEPEST_STACK = 256
_ANY_ROOT = "/"


class Attribution(NamedTuple):
    """The frames, name and layer that an operation is owed to."""

    stack: tuple[Location, ...] = ()
    """Innermost first."""
    frame: Location | None = None
    """The innermost of the user's own code, or else the nearest to that."""
    name: str | None = None
    layer: Layer = Layer()
    inferred: bool = False
    calls: tuple[Address, ...] = ()
    """The calls that lead to a context, outermost first. Only a text without sources needs them."""

    @property
    def source(self) -> Location | None:
        frame = self.frame or Location()
        return Location(frame.file, frame.line, self.name, self.inferred) if self.frame or self.name else None

    @property
    def scope(self) -> str | None:
        return "/".join(self.layer.path) or None


NOWHERE = Attribution()


@cache
def _library() -> re.Pattern[str]:
    return re.compile("|".join(framework.library for framework in SOURCES))


def own_frames(stack: tuple[Location, ...]) -> list[Location]:
    """Return the frames of the user's own code, innermost first. An installed model counts if there is no other."""
    outside = [frame for frame in stack if not _library().search(frame.file or "")]
    return [frame for frame in outside if not _INSTALLED.search(frame.file or "")] or outside


def _own_frame(stack: tuple[Location, ...]) -> Location | None:
    return next(iter(own_frames(stack) or stack), None)


def _layer(provenance: Provenance) -> Layer:
    if provenance.scope is not None:
        return Layer(tuple(filter(None, provenance.scope.split("/"))), root=_ANY_ROOT)
    return _layer_named(provenance.name or "")


@lru_cache(maxsize=4096)
def _layer_named(name: str) -> Layer:
    readers = (framework.layer for framework in SOURCES if framework.layer)
    return next((layer for read in readers if (layer := read(name))), Layer())


class Sources:
    """A function's names and frames go on from those of the call that reached it, which is its context."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._printed: dict[str, Attribution] = {"": NOWHERE}
        self._frames: dict[int, tuple[tuple[Location, ...], Location | None]] = {}
        self._contexts: dict[Address, Attribution] = {}

    def printed(self, site: Site) -> Attribution:
        """What its own text says."""
        loc = site.node.loc
        found = self._printed.get(loc)
        if found is None:
            said = site.program.locate(loc) or Provenance()
            # Readers share a stack between the operations that have it; holding it keeps its id in use.
            if id(said.frames) not in self._frames:
                self._frames[id(said.frames)] = said.frames, _own_frame(said.frames)
            found = self._printed[loc] = Attribution(*self._frames[id(said.frames)], said.name, _layer(said))
        return found

    def of(self, site: Site, context: Attribution | None = None) -> Attribution:
        """Without a `context`, that of its function's first caller is taken."""
        if not self.any_printed:
            return NOWHERE
        if context and self._was_compiled_for_another(site, context):
            return context._replace(inferred=True)
        own = self.printed(site)
        # A copy serves its neighbours, but a matmul is work of its own, and would make their line look dear.
        if own.frame is None and self.facts.meaning(site).category not in ("structure", "matmul", "convolution"):
            served = None
            for near in map(self.printed, self._neighbours(site)):
                if near.frame:
                    served = near
                    break
                if served is None and near.layer.path and not own.name:
                    served = near
            own = _borrowed(own, served) if served else own
        outer = self._context(site) if context is None else context
        if own.frame is None and outer.frame is None and self.facts.meaning(site).category != "structure":
            # Fusions and loops give no context, but what they hold still serves them.
            holder = self._holder(site)
            own = _borrowed(own, holder) if holder.frame or (holder.layer.path and not own.name) else own
        return _within(own, outer)

    def context_of_callees(self, call: Site, context: Attribution | None) -> Attribution:
        """Loops, branches and fusions leave names as they are; only a call starts them anew."""
        if self.facts.meaning(call).category == "call":
            return self.of(call, context)
        return self._context(call) if context is None else context

    def surroundings(self, part: int) -> tuple[Attribution, Attribution]:
        """Return all that the sources in a function take from its callers."""
        site = Site(self.facts.program, part, 0)
        return (self._context(site), self._holder(site)) if self.any_printed else (NOWHERE, NOWHERE)

    def _holder(self, site: Site) -> Attribution:
        return next(map(self.printed, self._callers.get(_function_of(site), ())), NOWHERE)

    def _was_compiled_for_another(self, site: Site, call: Attribution) -> bool:
        """Equal kernels are compiled once, and the one that is kept bears the sources of only one of its calls."""
        stack = self.printed(site.at(0)).stack
        differs = bool(stack and call.stack) and call.stack[: len(stack)] != stack
        return differs and is_kernel_function(self.facts, site.part)

    @cached_property
    def any_printed(self) -> bool:
        """Whether the text places any operation in the model."""
        program = self.facts.program
        return any(any(map(program.locate, {node.loc for node in piece.nodes} - {""})) for piece in program.pieces)

    @cached_property
    def _callers(self) -> dict[Address, list[Site]]:
        callers: dict[Address, list[Site]] = {}
        program = self.facts.program
        for part in range(len(program.pieces)):
            for index, callees in self.facts.calls(part).items():
                for callee in callees:
                    callers.setdefault(callee.address, []).append(Site(program, part, index))
        return callers

    def _context(self, site: Site) -> Attribution:
        chain: dict[Address, None] = {}
        function = _function_of(site)
        while function not in self._contexts and function not in chain and function in self._callers:
            chain[function] = None
            function = _function_of(self._callers[function][0])
        context = self._contexts.get(function, NOWHERE)
        for function in reversed(chain):
            first, *others = self._callers[function]
            context = self.context_of_callees(first, context)
            if context != NOWHERE and any(other.node.loc != first.node.loc for other in others):
                context = context._replace(inferred=True)
            self._contexts[function] = context
        return context

    def _neighbours(self, site: Site) -> Iterator[Site]:
        """What it holds, then users and operands by distance, then what holds it."""
        for holder in (site, *self.facts.calls(site.part).get(site.index, ())):
            inside = range(holder.index + 1, holder.piece.ends[holder.index])
            yield from map(holder.at, reversed(inside[-_MOST_NEIGHBOURS:]))
        meanings = self.facts.meanings(site.part)
        seen = {site.index}
        ring = [site.index]
        for _ in range(_STEPS):
            following: list[int] = []
            for reached in ring:
                for near in _adjacent(site.piece, reached, meanings[reached].category):
                    if near not in seen and len(seen) < _MOST_NEIGHBOURS:
                        seen.add(near)
                        yield site.at(near)
                        (ring if meanings[near].category == "structure" else following).append(near)
            ring = following
        parent = site.parent
        for _ in range(_MOST_NEIGHBOURS):
            if parent is None:
                break
            yield parent
            parent = parent.parent


def _adjacent(piece: Piece, index: int, category: str) -> list[int]:
    node = piece.nodes[index]
    # A tuple of everything would tie the operation to values that it has nothing to do with.
    if len(node.operands) > _STEPS and category == "structure":
        return []
    found: list[int] = []
    for slot in range(len(node.form.types)):
        found += piece.users.get((index, slot), ())[:_STEPS]
    return found + [holder for holder, _ in node.operands[:_STEPS] if holder >= 0]


class Origins(Protocol):
    """The way from a module's operations to those of an earlier snapshot that they came from."""

    def applies_to(self, program: Program) -> bool:
        """Whether it can answer for a program."""

    def attribution(self, path: tuple[Address, ...]) -> Attribution:
        """Return the source of the path's last operation, or `NOWHERE` if no origin of it has one."""


class InheritedSources(Sources):
    """The sources of a text that prints none. A function that several calls share has other sources under each."""

    def __init__(self, facts: Facts, origins: Origins) -> None:
        super().__init__(facts)
        self._origins = origins

    def of(self, site: Site, context: Attribution | None = None) -> Attribution:
        """Without a `context`, the first of several calls is taken, and the result is marked as inferred."""
        calls = context.calls if context else ()
        own = self._origins.attribution((*calls, site.address))
        if own == NOWHERE and self.facts.meaning(site).category != "structure":
            near = (
                self._origins.attribution((*calls, other.address))
                for other in self._neighbours(site)
                if other.part == site.part
            )
            served = next((each for each in near if each != NOWHERE), None)
            served = served or (self._origins.attribution(calls) if calls else NOWHERE)
            own = _borrowed(own, served) if served != NOWHERE else own
        return own._replace(inferred=True) if context and context.inferred and own != NOWHERE else own

    def context_of_callees(self, call: Site, context: Attribution | None) -> Attribution:
        """The calls so far, and this one."""
        outer = context or NOWHERE
        return outer._replace(calls=(*outer.calls, call.address))


def _borrowed(own: Attribution, served: Attribution) -> Attribution:
    layer = own.layer if own.layer.path else served.layer
    return Attribution(served.stack, served.frame, own.name or served.name, layer, inferred=True)


def _function_of(site: Site) -> Address:
    return site.part, site.piece.functions[site.index]


def _within(own: Attribution, context: Attribution) -> Attribution:
    layer, outer = own.layer, context.layer
    whole = bool(layer.root) and layer.root in (_ANY_ROOT, outer.root)
    if context is NOWHERE or (whole and own.frame):
        return own
    stack = (*own.stack, *context.stack)[:_DEEPEST_STACK] if context.stack else own.stack
    frame = _own_frame(tuple(filter(None, (own.frame, context.frame))))
    if not whole:
        layer = Layer(
            (*outer.path, *layer.path)[:_DEEPEST_STACK], layer.backward or outer.backward, outer.root or layer.root
        )
    guessed = context.inferred and (frame is not own.frame or bool(context.layer.path))
    return Attribution(stack, frame, own.name or context.name, layer, own.inferred or guessed)


def sources_of(facts: Facts) -> Sources:
    """Those that the text itself prints."""
    return once(facts, Sources)
