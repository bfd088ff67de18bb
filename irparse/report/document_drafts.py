"""Turns a module into plain data for the store. Any process can do that, and the one with the store need not parse."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256
from json.encoder import encode_basestring_ascii as quoted
from typing import NamedTuple

from irparse.graph.location import LineSource, Location
from irparse.graph.memo import once
from irparse.graph.piece import Node
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.graph.types import Type, leaves
from irparse.knowledge.dialects import wrapped_name
from irparse.measures.sources import NOWHERE, Attribution, InheritedSources
from irparse.report.schema import BlockRow, Frame, Kind
from irparse.report.store import to_json
from irparse.text import shorten
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.search import PROPERTIES

LONGEST_LINE = 2000
NO_ROOM = -1
"""Asks for a draft without its body."""
_LONGEST_VALUE = 300
_MOST_STACKS = 10_000
_MOST_KINDS = 50_000
_RECENT_TABLES = 3
_OF_TYPES = ("dtype", "shape", "rank", "size", "bytes", "layout", "type")
"""These, the category and the callee are stored. The page works out a selector's other properties from the graph."""


class SourceDraft(NamedTuple):
    """A `schema.Source`, with its stack as JSON."""

    frame: Frame | None
    name: str | None
    scope: str | None
    stack: str | None
    inferred: bool


@dataclass(eq=False)
class PieceDraft:
    """A `schema.PieceData`. Snapshots that share the function share this object, so it is sent and stored once."""

    text: str
    """Empty for the outer piece."""
    symbol: str
    kinds: list[str]
    """The `schema.Kind` of each operation, as JSON."""
    rows: str
    """A line for each operation, with the other fields of its `schema.OpRow` as JSON."""
    blocks: list[BlockRow]
    sources: list[SourceDraft | None] | None
    borrows: bool
    wrapped: set[str]
    """The operators that some of its operations only run."""

    @cached_property
    def key(self) -> int:
        """A function's text can mean other things in another module, since it points into tables there."""
        return hash((self.text, self.symbol, *self.kinds, *(self.sources or ())))


class SegmentDraft(NamedTuple):
    """A `schema.Segment`."""

    text: str
    length: int
    piece: PieceDraft | None
    holder: int


class DocumentDraft(NamedTuple):
    """A `schema.Document`."""

    key: Hashable
    """Equal for modules that are stored alike."""
    origin: tuple[LineSource, ...]
    room: int
    """An estimate of the characters that it adds to the store."""
    body: tuple[list[SegmentDraft], PieceDraft] | None
    """Its segments and its outer piece. Without them it can only stand for an equal module in the store."""


def room_needed(module: Module) -> int:
    """Estimate the characters that a module adds to the store. It shares much with the snapshot before."""
    return min(len(module.text), LONGEST_LINE * once(module.program, line_count)) // 2


def line_count(program: Program) -> int:
    """Count its lines, without the empty ones at the end."""
    return program.text.rstrip("\n").count("\n") + 1


def _digest(program: Program) -> bytes:
    return sha256(program.text.encode("utf-8", "replace")).digest()


@dataclass(eq=False)
class _Tables:
    """Stands for the tables that locations point into. Functions keep it, and it keeps no module alive."""

    sources: dict[str, SourceDraft | None] = field(default_factory=dict)
    """By location, where that has a frame and no call adds to it."""


class Drafter:
    """Drafts the modules of a run, and each function once for all modules in which it means the same."""

    def __init__(self) -> None:
        self._kinds: dict[Hashable, tuple[str, str | None]] = {}
        self._type_properties: dict[Hashable, dict[str, list[str]]] = {}
        self._sources: dict[Hashable, SourceDraft | None] = {}
        self._stacks: dict[int, tuple[tuple[Location, ...], str]] = {}
        self._last: DocumentDraft | None = None
        self._tables: dict[object, _Tables] = {}
        """For each recent `Program.locate`."""

    def draft(self, module: Module, room: int) -> DocumentDraft:
        """Draft a module, with its body if that fits in `room`."""
        # Sources that are inherited from earlier snapshots are not told by the text.
        key = once(module.program, _digest), module.origin if isinstance(module.sources, InheritedSources) else None
        draft = DocumentDraft(key, module.origin.line_sources, room_needed(module), None)
        if draft.room > room:
            return draft
        last = self._last
        draft = self._last = draft._replace(body=last.body if last and last.key == key else self._body(module))
        return draft

    def _body(self, module: Module) -> tuple[list[SegmentDraft], PieceDraft]:
        # Inherited sources follow from the snapshot, and not from its text.
        locator = module if isinstance(module.sources, InheritedSources) else module.program.locate
        tables = self._tables.pop(locator, None) or _Tables()
        self._tables = dict([*self._tables.items(), (locator, tables)][-_RECENT_TABLES:])
        if len(self._stacks) > _MOST_STACKS:
            self._stacks = {}
        if len(self._kinds) > _MOST_KINDS:
            self._kinds = {}
        segments = []
        for text, length, part, holder in _cut(module):
            if not part:
                segments.append(SegmentDraft(text, length, None, holder))
                continue
            memo, key = module.facts.variant(part).memo, (tables, text, module.sources.surroundings(part))
            known = memo.get("draft")
            if known is None or known[0] != key:
                known = memo["draft"] = key, self._piece(module, part, text, tables)
            piece: PieceDraft = known[1]
            segments.append(SegmentDraft(piece.text, length, piece, holder))
        return segments, self._piece(module, 0, "", tables)

    def _piece(self, module: Module, part: int, text: str, tables: _Tables) -> PieceDraft:
        piece, meanings = module.program.pieces[part], module.facts.meanings(part)
        nodes, known = piece.nodes, self._kinds
        kinds = [
            known.get((node.form, meaning.category)) or self._kind(Op(module, part, index))
            for index, (node, meaning) in enumerate(zip(nodes, meanings, strict=True))
        ]
        blocks = [
            BlockRow(b.owner, b.line, [a.name for a in b.arguments], [_dtypes(a.type) for a in b.arguments])
            for b in piece.blocks
        ]
        sources = self._sources_in(module, part, tables)
        wrapped = {wraps for _, wraps in kinds if wraps}
        return PieceDraft(
            text=text,
            symbol=nodes[0].symbol if part else "",
            kinds=[kind for kind, _ in kinds],
            rows=_rows(nodes),
            blocks=blocks,
            sources=sources if any(sources) else None,
            borrows=piece.borrows,
            wrapped=wrapped,
        )

    def _kind(self, op: Op) -> tuple[str, str | None]:
        """Return its `schema.Kind` as JSON, and the operator that it wraps."""
        form, category = op.node.form, op.category
        types = op.type, *op.arrays
        if types not in self._type_properties:
            self._type_properties[types] = {name: _strings(PROPERTIES[name](op)) for name in _OF_TYPES}
        callees = [name for name in _strings(PROPERTIES["callee"](op)) if name not in op.node.symbols]
        properties = self._type_properties[types] | {"category": [category], "callee": callees}
        kind = Kind(
            name=form.name,
            wraps=wrapped_name(form) or None,
            inline=form.inline,
            properties={name: values for name, values in properties.items() if values},
            attributes={name: shorten(value, _LONGEST_VALUE) for name, value in form.attrs.items()},
            dtypes=[_dtypes(type) for type in form.types],
        )
        found = to_json(kind), kind["wraps"]
        # Equal digests do not mean equal types, and what some operations stand for follows from their operands.
        if not op.meaning.results:
            self._kinds[form, category] = found
        return found

    def _sources_in(self, module: Module, part: int, tables: _Tables) -> list[SourceDraft | None]:
        sources, program = module.sources, module.program
        nodes = program.pieces[part].nodes
        if not (isinstance(sources, InheritedSources) or sources.any_printed):
            return []
        if isinstance(sources, InheritedSources) and module.facts.level.generated:
            # Generated code inherits one source for a whole kernel, so following each operation back adds nothing.
            own = self._source(sources.of(Site(program, part, 0))) if part else None
            return [own, *[own and own._replace(inferred=True)] * len(nodes)][: len(nodes)]
        # An operation with a frame of its own asks no neighbour, so its like under the same calls has its source.
        alike = tables.sources if part and sources.surroundings(part)[0] is NOWHERE else {}

        def source_at(index: int) -> SourceDraft | None:
            found = self._source(sources.of(site := Site(program, part, index)))
            if part and sources.printed(site).frame:
                alike[site.node.loc] = found
            return found

        return [alike.get(node.loc) or source_at(index) for index, node in enumerate(nodes)]

    def _source(self, found: Attribution) -> SourceDraft | None:
        if found is NOWHERE:
            return None
        # Many operations share one long stack. Holding it keeps its id in use.
        stack, frame, name, layer, inferred, _ = found
        stacks = self._stacks
        if id(stack) not in stacks:
            stacks[id(stack)] = stack, to_json([_frame(each) for each in stack])
        text = stacks[id(stack)][1] if stack else None
        key = text, frame and (frame.file, frame.line, frame.name), name, layer.path, inferred
        if key not in self._sources:
            own = _frame(frame) if frame else None
            is_known = own or name or found.scope
            self._sources[key] = SourceDraft(own, name, found.scope, text, inferred) if is_known else None
        return self._sources[key]


def _cut(module: Module) -> Iterator[tuple[str, int, int, int]]:
    """Yield the text of each segment, its number of lines, its function's part or else 0, and what holds that."""
    program = module.program
    lines = module.text.removesuffix("\n").split("\n") if module.text else []
    done = 0
    for part, (piece, first, block, _) in enumerate(program.placements, 1):
        if first > done:
            yield "\n".join(lines[done:first]), first - done, 0, -1
        # Where functions share a line, the first has it, and the others start on the line that follows.
        start = max(first, done)
        done = max(first + piece.nodes[0].end + 1, start)
        yield "\n".join(lines[start:done]), done - start, part, program.outer.blocks[block].owner
    if done < len(lines):
        yield "\n".join(lines[done:]), len(lines) - done, 0, -1


def _rows(nodes: list[Node]) -> str:
    """One string is several times as quick to send and to compare as the objects that it stands for."""
    rows, line = [], 0
    for index, node in enumerate(nodes):
        operands = ""
        for holder, slot in node.operands:
            operands += _numbers(index - holder, slot) if holder >= 0 else _numbers(~holder, ~slot)
        names = quoted(node.names[0]) if len(node.names) == 1 else ",".join(map(quoted, node.names))
        symbols = '"",[]'
        if node.symbol or node.symbols:
            symbols = f"{quoted(node.symbol)},[{','.join(map(quoted, node.symbols))}]"
        place = _numbers(node.line - line, node.end - node.line, node.block)
        rows.append(f"{place}[{names}],[{operands[:-1]}],{symbols}")
        line = node.line
    return "\n".join(rows)


@lru_cache(maxsize=8192)
def _numbers(*numbers: int) -> str:
    return "".join(f"{number}," for number in numbers)


def _strings(known: object) -> list[str]:
    listed = known if isinstance(known, list) else [known]
    return list(dict.fromkeys(shorten(str(value), _LONGEST_VALUE) for value in listed if value is not None))


def _dtypes(type: Type) -> list[str]:
    return [type.dtype] if type.dtype and not type.elements else _strings([leaf.dtype for leaf in leaves([type])])


def _frame(frame: Location) -> Frame:
    return Frame(frame.file, frame.line, frame.name)
