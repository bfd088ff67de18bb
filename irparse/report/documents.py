"""Stores a module's text and graph, function by function, so that snapshots share what they have in common."""

from collections.abc import Hashable

from irparse.graph.types import normal_dtype
from irparse.report.document_drafts import (
    LONGEST_LINE,
    NO_ROOM,
    DocumentDraft,
    Drafter,
    PieceDraft,
    SegmentDraft,
    SourceDraft,
)
from irparse.report.schema import Document, PieceData, Ref, Segment, Source
from irparse.report.store import Store
from irparse.text import shorten
from irparse.views.module import Module


def dtype_spellings() -> dict[str, str]:
    """The usual ways to write a dtype, with the one that they stand for."""
    prefixes = ("float", "bfloat", "int", "uint", "complex", "s", "si", "ui", "i")
    sized = (f"{prefix}{bits}" for prefix in prefixes for bits in (1, 2, 4, 8, 16, 32, 64, 128))
    named = ("pred", "boolean", "half", "float", "double", "bfloat", "long", "int", "short", "char", "byte")
    return {name: normal_dtype(name) for name in (*sized, *named) if normal_dtype(name) != name}


class Documents:
    """The documents of one report."""

    def __init__(self, store: Store) -> None:
        self.lines_were_cut = False
        self.wrapped_names: set[str] = set()
        """The operators that some operation only runs. A selector finds it under their name too."""
        self.drafter = Drafter()
        self._store = store
        self._modules: dict[Hashable, tuple[Ref, Ref]] = {}
        self._texts: dict[tuple[int, int], Ref] = {}
        self._pieces: dict[int, Ref] = {}
        self._kinds: dict[str, Ref] = {}
        self._sources: dict[SourceDraft, Ref] = {}

    def add(self, module: Module) -> Document | None:
        """Store a module. Return None if there is no room."""
        known = self.add_draft(self.drafter.draft(module, NO_ROOM))
        return known or self.add_draft(self.drafter.draft(module, self._store.room))

    def add_draft(self, draft: DocumentDraft) -> Document | None:
        """Store a drafted module. Return None if there is no room."""
        if draft.key not in self._modules:
            if draft.body is None or draft.room > self._store.room:
                return None
            drafts, outer = draft.body
            segments = [self._segment(each, at, len(drafts)) for at, each in enumerate(drafts)]
            self._modules[draft.key] = self._store.add_list("segments", segments), self._piece(outer)
        segments_ref, outer_ref = self._modules[draft.key]
        origin = [(start, self._store.file(file), line) for start, file, line in draft.origin]
        return Document(segments=segments_ref, outer=outer_ref, origin=origin)

    def _segment(self, draft: SegmentDraft, at: int, count: int) -> Segment:
        text, length, piece, holder = draft
        if piece is None:
            return Segment(self._text(text, length, (at == 0, at == count - 1)), length, None, holder)
        text_ref = self._text(text, length, piece.symbol)
        if piece.key not in self._pieces:
            self._pieces[piece.key] = self._piece(piece)
        return Segment(text_ref, length, self._pieces[piece.key], holder)

    def _text(self, text: str, length: int, series: Hashable) -> Ref:
        key = hash(text), length
        if key not in self._texts:
            lines = text.split("\n")[:length]
            if max(map(len, lines), default=0) > LONGEST_LINE:
                self.lines_were_cut, lines = True, [shorten(line, LONGEST_LINE) for line in lines]
            self._texts[key] = self._store.add_list(("text", series), lines)
        return self._texts[key]

    def _piece(self, draft: PieceDraft) -> Ref:
        store, kinds, series = self._store, self._kinds, draft.symbol
        self.wrapped_names |= draft.wrapped
        for kind in dict.fromkeys(draft.kinds):
            if kind not in kinds:
                kinds[kind] = store.add_json(kind)
        rows = [f"[{kinds[kind]},{rest}]" for kind, rest in zip(draft.kinds, draft.rows.splitlines(), strict=True)]
        ops = store.add_list(("ops", series), rows, encoded=True)
        sources = [each and (self._sources.get(each) or self._source(each)) for each in draft.sources or ()]
        found = store.add_list(("sources", series), sources) if sources else None
        return store.add(PieceData(ops=ops, blocks=draft.blocks, sources=found, borrows=draft.borrows))

    def _source(self, draft: SourceDraft) -> Ref:
        stack = self._store.add_json(draft.stack) if draft.stack else None
        source = Source(frame=draft.frame, name=draft.name, scope=draft.scope, stack=stack, inferred=draft.inferred)
        self._sources[draft] = self._store.add(source)
        return self._sources[draft]
