"""Links MLIR and LLVM logs, where a pass that runs on one function prints only that function.

Each such dump is put into the text of the last whole module, which gives the module at every point.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from irparse.graph.location import Origin
from irparse.run.brackets import Brackets, set_nesting
from irparse.run.snapshot import Links, Snapshot, Timeline
from irparse.run.spliced_text import SplicedText, joined
from irparse.views.module import Module

_NAME = r'@("[^"\n]*+"|[\w.$\-]++)'
_MLIR_UNIT = re.compile(rf' *+"?(?:builtin\.)?([\w.]++)(?:(?: \w++)*+ {_NAME}|"[^\n]*?sym_name = ("[^"\n]*+"))?').match
_LLVM_UNIT = re.compile(rf"(define) [^@\n]*+{_NAME}").match
_LLVM_FUNCTION = re.compile(r"^define [^\n]*+\n(?:(?!\}|define )[^\n]*+\n)*+\}\n?", re.M)
_FUNCTION_LINE = re.compile(r'\n( ++)(?:"?\w++\.)?func\b[^\n]*+')
_ALIASES = re.compile(r"(?:(?:[#!][^\n]*+)?+\n)*+").match


class Unit(NamedTuple):
    """The operation that a dump prints."""

    kind: str
    symbol: str | None = None


_LOOP = Unit("loop")
_NOTHING = Unit("")


def _unit(line: str, format: str | None) -> Unit:
    match = (_LLVM_UNIT if format == "llvm" else _MLIR_UNIT)(line)
    return Unit(match[1], next(filter(None, match.groups()[1:]), "").strip('"') or None) if match else _NOTHING


def printed_unit(snapshot: Snapshot) -> Unit:
    entry = snapshot.entry
    if entry.format != "llvm":
        return _unit(entry.head, entry.format)
    if entry.head.startswith(("; ModuleID", "source_filename")):
        return Unit("module")
    if entry.head.startswith(("define ", "; Function Attrs")):
        return Unit("define", entry.scope)
    return _LOOP if entry.head else _NOTHING


def _sheet(snapshot: Snapshot) -> SplicedText:
    excerpt = snapshot.excerpt()
    return SplicedText(excerpt.text, Origin.at(snapshot.path, excerpt.line))


def _units(snapshot: Snapshot) -> list[SplicedText]:
    """The functions, or the one operation, that a partial dump prints."""
    sheet = _sheet(snapshot)
    if snapshot.entry.format == "llvm":
        return [sheet.part(*function.span()) for function in _LLVM_FUNCTION.finditer(sheet.text)]
    aliases = _ALIASES(sheet.text)
    return [sheet.part(aliases.end() if aliases else 0, len(sheet.text.rstrip("\n")))]


def _functions_only(sheet: SplicedText) -> SplicedText:
    """LLVM numbers attribute groups and metadata afresh in each dump, so an older module's tables do not fit."""
    return joined(*(sheet.part(*function.span()) for function in _LLVM_FUNCTION.finditer(sheet.text)))


def _candidates(text: str, unit: Unit, format: str | None) -> Iterator[tuple[int, int, str]]:
    """The start, end and indentation of each operation in `text` that could be `unit`."""
    at = text.find(unit.kind)
    while at >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
        line = text[start:end].rstrip()
        indent = line[: len(line) - len(line.lstrip())]
        if _unit(line, format) == unit and (indent or unit.kind != "module"):
            close = text.find(f"\n{indent}}}", end - 1) if line.endswith("{") else -1
            while close >= 0:
                end = text.find("\n", close + 1) + 1 or len(text)
                close = text.find(f"\n{indent}}}", end - 1) if text.endswith("{\n", 0, end) else -1
            yield start, end, indent
        at = text.find(unit.kind, start + len(line) + 1)


def _find(text: str, printed: SplicedText, format: str | None) -> tuple[int, int, str] | None:
    unit = _unit(printed.text.partition("\n")[0], format)
    found = list(_candidates(text, unit, format)) if unit.kind else []
    if len(found) < 2 and (unit.symbol or unit.kind != "module"):
        return found[0] if found else None
    # Nameless modules, and variants of one name, are told apart by the symbols and lines inside.
    symbols, lines = set(re.findall(_NAME, printed.text)), set(map(str.strip, printed.text.split("\n")))

    def shared(span: tuple[int, int, str]) -> tuple[float, float]:
        body = text[span[0] : span[1]]
        own_symbols, own_lines = set(re.findall(_NAME, body)), set(map(str.strip, body.split("\n")))
        return len(symbols & own_symbols) / (len(symbols | own_symbols) or 1), len(lines & own_lines) / len(
            lines | own_lines
        )

    best = max(found, key=shared, default=None)
    return best if best and (shared(best)[0] or not symbols or unit.kind != "module") else None


class _History:
    """The whole module after each snapshot of one timeline, worked out on demand."""

    def __init__(self, name: str) -> None:
        self.snapshots: list[Snapshot] = []
        self.timeline = Timeline(name, snapshots=self.snapshots)
        self.root: Snapshot | None = None
        self._units: list[Unit | None] = []
        self._position: dict[Snapshot, int] = {}
        self._known: dict[int, SplicedText] = {}

    def add(self, snapshot: Snapshot, unit: Unit | None) -> None:
        """`unit` is None for a whole module."""
        self._position[snapshot] = len(self.snapshots)
        self.snapshots.append(snapshot)
        self._units.append(unit)
        self.root = self.root if unit else snapshot

    def sheet(self, snapshot: Snapshot) -> SplicedText:
        end = start = self._position[snapshot]
        while start >= 0 and start not in self._known and self._units[start]:
            start -= 1
        sheet = SplicedText() if start < 0 else self._known.get(start) or _sheet(self.snapshots[start])
        if 0 <= start < end and snapshot.entry.format == "llvm":
            sheet = _functions_only(sheet)
        for at in range(start + 1, end + 1):
            if self._units[at] not in (_LOOP, _NOTHING):
                sheet = self._updated(sheet, self.snapshots[at])
        self._known = {**dict(list(self._known.items())[-3:]), end: sheet}
        return sheet

    @staticmethod
    def _updated(sheet: SplicedText, snapshot: Snapshot) -> SplicedText:
        for printed in _units(snapshot):
            size = len(sheet.text)
            start, end, indent = _find(sheet.text, printed, snapshot.entry.format) or (size, size, "")
            sheet = joined(sheet.part(0, start), printed.reindented("", indent), sheet.part(end, size))
        return sheet

    def whole(self, snapshot: Snapshot) -> Module:
        return self.sheet(snapshot).to_module(snapshot.module.format)

    def view(self, snapshot: Snapshot, earlier: Snapshot) -> tuple[Module, Module] | None:
        """The part of the module after `earlier` that `snapshot` prints, and what it prints."""
        unit = self._units[self._position[snapshot]]
        if earlier.links.output is snapshot or (unit == _LOOP and earlier.printed_scope == snapshot.printed_scope):
            return earlier.module, snapshot.module
        sheet, format = self.sheet(earlier), snapshot.entry.format
        if unit is None:
            return _functions_only(sheet).to_module("llvm"), _functions_only(_sheet(snapshot)).to_module("llvm")
        spans = [_find(sheet.text, printed, format) for printed in _units(snapshot)]
        if not spans or None in spans:
            return None
        aliases = _ALIASES(sheet.text) if format != "llvm" else None
        parts = (sheet.part(start, end).reindented(indent, "") for start, end, indent in filter(None, spans))
        old = joined(sheet.part(0, aliases.end() if aliases else 0), *parts)
        return old.to_module(snapshot.module.format), snapshot.module


def _is_nested_module(snapshot: Snapshot, unit: Unit, root: Snapshot | None) -> bool:
    if root is None or snapshot.entry.format == "llvm":
        return False
    root_symbol = printed_unit(root).symbol
    if unit.symbol or root_symbol:
        return unit.symbol != root_symbol and (not unit.symbol or any(_candidates(root.excerpt().text, unit, "mlir")))
    # Of two nameless modules, the inner one holds its functions less deep than the whole one did.
    text = root.excerpt().text
    first = _FUNCTION_LINE.search(snapshot.excerpt().text) if "builtin.module" in text[20:] else None
    if first is None:
        return False
    symbol = _unit(first[0][1:], "mlir").symbol
    depths = [len(line[1]) for line in _FUNCTION_LINE.finditer(text) if _unit(line[0][1:], "mlir").symbol == symbol]
    return bool(depths) and min(depths) > len(first[1]) and len(first[1]) <= 2


def link_scoped(snapshots: list[Snapshot]) -> None:
    history = _History("main")
    brackets = Brackets()
    function = _NOTHING
    looped: set[Unit] = set()
    last_of: dict[object, Snapshot] = {}
    for snapshot in snapshots:
        unit = printed_unit(snapshot)
        whole = unit.kind == "module" and not _is_nested_module(snapshot, unit, history.root)
        # A pass can give a nameless module its name.
        if whole and history.root and printed_unit(history.root).symbol not in (None, unit.symbol):
            history = _History("main")
        if whole and unit.symbol:
            history.timeline.name = unit.symbol
        previous = history.snapshots[-1] if history.snapshots and unit != _NOTHING else None
        links = snapshot.linked = Links(history.timeline, previous, since=previous)
        history.add(snapshot, None if whole else unit)
        if not whole:
            links.whole, links.view = partial(history.whole, snapshot), partial(history.view, snapshot)
            links.scope = unit.symbol or snapshot.entry.scope or unit.kind or None
        elif previous and previous.links.whole and not _has_whole_module(history, snapshot):
            links.input = links.since = None
        elif previous and previous.links.whole and snapshot.entry.format == "llvm":
            links.view = partial(history.view, snapshot)
        # A loop's blocks cannot be put back into their function, so the next dump of it shows their changes too.
        if unit == _LOOP:
            looped.add(function)
        elif unit in looped or (whole and looped):
            links.input, links.credit = None, f"{snapshot.label} or a loop pass"
            looped -= {unit} if not whole else looped
        function = unit if _is_function(unit) else function
        scope = (unit, snapshot.entry.scope if unit != _LOOP else None)
        if snapshot.when == "before":
            brackets.open(snapshot, scope)
        elif before := brackets.close(snapshot, scope):
            links.input, links.credit = before, None
            # With threads, other functions' dumps come between the two ends of a plain pass on a function.
            links.group = before is not (last_of.get(scope) if _is_function(unit) else previous)
        elif snapshot.label.startswith("Inliner") and whole:
            _share_with_inliner(history.snapshots)
        last_of[scope] = snapshot
    set_nesting(snapshots)


def _share_with_inliner(snapshots: list[Snapshot]) -> None:
    """MLIR's inliner canonicalizes each function it has changed, so those dumps show its work before its own."""
    for at in range(len(snapshots) - 2, -1, -1):
        inner = snapshots[at]
        if not (inner.links.whole and inner.label.startswith("Canonicalizer")):
            return
        inner.links.credit = f"{snapshots[-1].label} or {inner.label}"


def _is_function(unit: Unit) -> bool:
    return unit.kind.endswith(("func", "initializer", "define"))


def _has_whole_module(history: _History, before: Snapshot) -> bool:
    """Whether a whole module was printed earlier; else only some functions of it are known."""
    return any(s.links.whole is None for s in history.snapshots if s is not before)
