"""Sorts TVM's snapshots into timelines by the functions they hold.

The snapshot before is often not a pass's input: FoldConstant compiles small modules in the middle of the
main one, Relay lowers each fused function by itself, and `Filter` splits host code from device code.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from irparse.dumps.entry import Excerpt
from irparse.run.brackets import Brackets, set_nesting
from irparse.run.linkers import Linker, skips_a_number
from irparse.run.snapshot import Links, Snapshot, Timeline
from irparse.run.spliced_text import without_lines
from irparse.views.module import Module

# It matches a decorator without a `def` too, so that no line is searched twice.
_SCRIPT_FUNCTION = re.compile(r"@(\w++)\.(?:prim_func|function)\b[^\n]*+(?:\n {0,4}+def ([^\s(]++)\(([^\s:,)]*+))?")
_TEXT_FUNCTION = re.compile(r"^(?:def @([^\s(\[]++)[^(\n]*+\(([^\s:,)]*+)|@(\S++) = primfn)", re.M)
_LLVM_FUNCTION = re.compile(r'^define [^@\n]*+@"?([^"(\n]++)', re.M)
_RECENT_TIMELINES = 16
_OWN_FORMATS = ("tvmscript", "relay", "tir-text")
_IMPORT_STEPS = ("decomposed", "imported")
"""What `capture` calls the snapshots between an exported program and the first pass."""

# A Sequential dumps after its children. These have names, and always start with the same child.
_FIRST_CHILD = {
    "FuseTIR": "ExpandTupleArgumentsInner",
    "ExpandTupleArguments": "ExpandTupleArgumentsInner",
    "CanonicalizeBindings": "CanonicalizeTIRVariables",
    "HoistIfThenElse": "InsertHoistIfThenElse",
    "PlanDevices": "PlanDevicesRewrite",
    "FoldScaleAxis": "BackwardFoldScaleAxis",
    "LowerTE": "LowerTensorExpr",
}
_LONGEST_SEQUENTIAL = 16
# Passes that others call on their own result, so that their dump shows the caller's work. None is any caller.
_CALLED_BY: dict[str, str | None] = {"InferType": None, "ConvertSSA": "SplitHostDevice"}


class Outline(NamedTuple):
    graph: frozenset[tuple[str, str]]
    """Relay and Relax functions, each with its first parameter: nested compilations have a `main` too."""
    tir: frozenset[str]
    packed: bool
    lines: int
    text_hash: int
    final: bool = False
    """Generated code, which no pass takes further."""

    @property
    def empty(self) -> bool:
        return not self.graph and not self.tir


def outline_of(excerpt: Excerpt) -> Outline:
    text = excerpt.text
    if excerpt.format == "llvm":
        names = frozenset(name.removeprefix("__tvm_ffi_") for name in _LLVM_FUNCTION.findall(text))
        return Outline(frozenset(), names, True, 0, hash(text), final=True)
    if excerpt.format not in _OWN_FORMATS:
        return Outline(frozenset(), frozenset({""}), False, 0, hash(text))
    graph: set[tuple[str, str]] = set()
    tir: set[str] = set()
    for kind, name, parameter in _SCRIPT_FUNCTION.findall(text):
        if name and kind in ("R", "relax"):
            graph.add((name, parameter))
        elif name:
            tir.add(name)
    if not graph and not tir:
        found = _TEXT_FUNCTION.findall(text)
        graph, tir = {(name, first) for name, first, _ in found if name}, {name for _, _, name in found if name}
    if not graph and not tir and text.strip() and "class Module" not in text:
        tir.add("")
    packed = not graph and "num_args" in text
    return Outline(frozenset(graph), frozenset(tir), packed, text.strip().count("\n"), hash(text.strip()))


def _short(name: str | None) -> str:
    return (name or "").rpartition(".")[2]


@dataclass(eq=False)
class _Track:
    timeline: Timeline
    head: Outline
    snapshots: list[Snapshot] = field(default_factory=list)
    split: Snapshot | None = None
    """The input of a first `Filter`, which the second one gets too."""
    branch_of: "_Track | None" = None


def _likeness(head: Outline, new: Outline, name: str) -> tuple[float, int] | None:
    """How well `new` would go on from `head`; None if it cannot."""
    distance = abs(head.lines - new.lines)
    if head.final or new.final:
        return None if head.final or head.graph or not head.tir & new.tir else (1.0, 0)
    if head.text_hash == new.text_hash and new.graph:
        return 2.0, 0
    if head.empty or new.empty:
        return (1.0, 0) if head.empty and new.empty else None
    # Lowering never goes back up, and InferType adds nothing but types.
    if (new.graph and not head.graph) or (head.packed and not new.packed and name != "Filter"):
        return None
    if name == "InferType" and ({n for n, _ in head.graph} != {n for n, _ in new.graph}):
        return None
    if new.graph:
        shared = len(head.graph & new.graph) / len(head.graph | new.graph)
        renamed = {n for n, p in head.graph if p} & {n for n, p in new.graph if p} and head.tir & new.tir
        return (shared or 0.01, -distance) if shared or renamed else None
    shared = len(head.tir & new.tir) / len(head.tir | new.tir)
    # Two models can have kernels of the same names: among those that fit at all well, the latest goes on.
    return (min(shared, 1 / 3), 0) if shared >= (0.5 if head.graph else 1e-9) else None


class _Tracks:
    def __init__(self, outlines: dict[Snapshot, Outline]) -> None:
        self._outlines = outlines
        self.tracks: list[_Track] = []
        self._recent: list[_Track] = []
        self._track_of: dict[Snapshot, _Track] = {}
        self._brackets = Brackets()

    def add(self, snapshot: Snapshot, previous: Snapshot | None, following: Snapshot | None) -> None:
        outline = self._outlines[snapshot]
        before = self._brackets.close(snapshot)
        source: Snapshot | None
        if before:
            track, source = self._track_of[before], before
        elif previous and not snapshot.pass_name and snapshot.entry.label in _IMPORT_STEPS:
            track, source = self._track_of[previous], previous
        elif snapshot.entry.label == "exported_program":
            track, source = self._new_track(outline), None
        elif previous and self._starts_with(previous, snapshot):
            track, source = self._track_of[previous], previous
        else:
            # A Sequential that starts with a Filter belongs where the Filter's result does.
            first = following if following and self._starts_with(snapshot, following) else snapshot
            track, source = self._place(first, outline)
        since = track.snapshots[-1] if track.snapshots else None
        links = snapshot.linked = Links(track.timeline, source, since=since)
        links.splits = _short(snapshot.pass_name) == "Filter"
        if before:
            self._close_pair(track, before, snapshot)
        elif snapshot.when == "before":
            self._brackets.open(snapshot)
        elif (
            since
            and not outline.final
            and snapshot.label not in _IMPORT_STEPS
            and (not snapshot.entry.follows or skips_a_number(previous, snapshot))
        ):
            links.input, links.credit = None, f"{snapshot.label} or an earlier pass"
        elif since and snapshot.when == "after" and track.head.text_hash == outline.text_hash:
            self._close_unpaired(track, snapshot)
        if source and not outline.graph and not outline.final and self._outlines[source].graph:
            links.view, links.cut = partial(_without_graph_functions, snapshot), True
        track.snapshots.append(snapshot)
        track.head = outline
        self._track_of[snapshot] = track
        self._recent = [*(t for t in self._recent if t is not track), track]
        if len(self._recent) > _RECENT_TIMELINES:
            # The main module waits while any number of small ones come and go.
            self._recent.remove(min(self._recent[: _RECENT_TIMELINES // 2], key=lambda t: t.head.lines))

    def _starts_with(self, outer: Snapshot, inner: Snapshot) -> bool:
        same_text = self._outlines[outer].text_hash == self._outlines[inner].text_hash
        return outer.when == inner.when == "before" and same_text

    def _place(self, snapshot: Snapshot, outline: Outline) -> tuple[_Track, Snapshot | None]:
        """The snapshot's track, and its input."""
        name = _short(snapshot.pass_name)
        if name == "Filter" and self._recent:
            return self._place_filter(outline)
        track = self._best(outline, name)
        return (track, track.snapshots[-1]) if track else (self._new_track(outline), None)

    def _best(self, outline: Outline, name: str) -> _Track | None:
        scored = [(s, at) for at, t in enumerate(self._recent) if (s := _likeness(t.head, outline, name))]
        return self._recent[max(scored)[1]] if scored else None

    def _place_filter(self, outline: Outline) -> tuple[_Track, Snapshot | None]:
        latest = self._recent[-1].branch_of or self._recent[-1]
        second = latest.split is not None
        track = latest if second or outline.empty else self._best(outline, "Filter") or latest
        source = track.split or track.snapshots[-1]
        track.split = None if second else source
        # The first part that holds any code goes on as the module itself.
        if track.snapshots[-1] is source and not outline.empty:
            return track, source
        branch = self._new_track(outline)
        branch.branch_of = track
        return branch, source

    def _new_track(self, outline: Outline) -> _Track:
        track = _Track(Timeline(""), outline)
        track.timeline.snapshots = track.snapshots
        self.tracks.append(track)
        return track

    @staticmethod
    def _close_pair(track: _Track, before: Snapshot, after: Snapshot) -> None:
        inside = []
        for snapshot in reversed(track.snapshots):
            if snapshot is before:
                break
            inside.append(snapshot)
        if all(_short(snapshot.pass_name) in _CALLED_BY for snapshot in inside):
            after.links.since = before
            for snapshot in inside:
                snapshot.links.since = None
        else:
            after.links.group = True

    def _close_unpaired(self, track: _Track, snapshot: Snapshot) -> None:
        """A snapshot that repeats the one before may close a Sequential, or a pass that called another."""
        name, links, last = _short(snapshot.pass_name), snapshot.links, track.snapshots[-1]
        called = _short(last.pass_name)
        if name == "sequential" or name.endswith("pipeline") or name in _FIRST_CHILD:
            children = reversed(track.snapshots[-_LONGEST_SEQUENTIAL:])
            first = next((s for s in children if _short(s.pass_name) == _FIRST_CHILD.get(name)), None)
            if first or name not in _FIRST_CHILD:
                links.group, links.input = True, first.links.input if first else None
        elif called in _CALLED_BY and called != name and _CALLED_BY[called] in (None, name) and last.links.since:
            links.input, links.since = last.links.input, last.links.since
            last.links.input = last.links.since = None


def _without_graph_functions(snapshot: Snapshot, earlier: Snapshot) -> tuple[Module, Module]:
    """Code generation takes the Relax functions out between two passes; the TIR pipeline gets the rest."""
    module = earlier.module
    graph = (op for op in module.functions.values() if op.attributes.get("kind") != "tir")
    return without_lines(module, sorted((op.line, op.end_line) for op in graph)), snapshot.module


def _link(snapshots: list[Snapshot]) -> None:
    linker = _Tracks({snapshot: outline_of(snapshot.excerpt()) for snapshot in snapshots})
    for previous, snapshot, following in zip([None, *snapshots], snapshots, [*snapshots[1:], None], strict=False):
        linker.add(snapshot, previous, following)
    set_nesting(snapshots)
    _name_tracks(linker.tracks)


def _name_tracks(tracks: list[_Track]) -> None:
    """A track that lies within the span of an earlier one is nested in it."""
    reach = -1
    main = "main"
    for track in tracks:
        timeline, parent = track.timeline, track.branch_of
        last = track.snapshots[-1].index
        if parent:
            timeline.nested = parent.timeline.nested or track.head.empty
            timeline.base_name = f"{parent.timeline.base_name}/device"
        elif last < reach or (track.head.empty and len(tracks) > 1):
            functions = sorted(track.head.tir) or sorted(name for name, _ in track.head.graph)
            timeline.nested, timeline.base_name = True, f"{main}/{functions[0] if functions else 'empty'}"
        else:
            timeline.base_name = main = track.snapshots[0].entry.chain_name or "main"
            reach = last


TIMELINES = (Linker("tvm", _link),)
