"""How a pass finds its input in a log of MLIR, where it prints only the operation that it ran on."""

import re
from collections.abc import Iterator
from functools import partial

from irparse.compilers.mlir import constant_evaluation
from irparse.dumps.entry import Entry
from irparse.errors import Error
from irparse.reading.driver import per_line
from irparse.run.linkers import Linker
from irparse.run.scoped import link_scoped
from irparse.run.snapshot import Snapshot
from irparse.run.units import NOTHING, Extent, Span, Unit, UnitSyntax

_NAME = r'@("[^"\n]*+"|[\w.$\-]++)'
_SYMBOL = re.compile(rf'{_NAME}|sym_name = ("[^"\n]*+")')
_UNIT = re.compile(rf' *+"?(?:builtin\.)?([\w.]++)(?:(?> \w++)*+ {_NAME}|"[^\n]*?sym_name = ("[^"\n]*+"))?').match
_FUNCTION_LINE = re.compile(r'\n( ++)(?:"?\w++\.)?func\b[^\n]*+')
_ALIASES = re.compile(r"(?>(?>[#!][^\n]*+)?+\n)*+").match
_UNINDENTED_OPERATION = re.compile(r'^[a-z"]', re.M)
_MEMBER = re.compile(r'\n(?=  [a-z"]|\})')


@per_line
def _unit(line: str) -> Unit:
    match = _UNIT(line)
    if match is None:
        return NOTHING
    kind, symbol = match[1], (match[2] or match[3] or "").strip('"') or None
    if kind in ("func.func", "util.func"):
        # IREE turns the first into the second, and it is still the same function.
        return Unit(Extent.FUNCTION, "func", symbol)
    if kind.endswith(("func", "initializer")):
        return Unit(Extent.FUNCTION, kind, symbol)
    return Unit(Extent.MODULE if kind == "module" else Extent.CONTAINER, kind, symbol)


def _aliases_end(text: str) -> int:
    match = _ALIASES(text)
    return match.end() if match else 0


def _cuts(text: str) -> list[int]:
    """The start of each operation of the module. Without indentation nothing tells them from their bodies."""
    first = _UNINDENTED_OPERATION.search(text)
    if first is None or _UNINDENTED_OPERATION.search(text, first.end()):
        return []
    return [match.end() for match in _MEMBER.finditer(text, first.end())]


def _find(text: str, unit: Unit) -> Iterator[Span]:
    at = text.find(unit.kind)
    while at >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
        line = text[start:end].rstrip()
        indent = line[: len(line) - len(line.lstrip())]
        if _unit(line) == unit and (indent or unit.extent is not Extent.MODULE):
            close = text.find(f"\n{indent}}}", end - 1) if line.endswith("{") else -1
            while close >= 0:
                end = text.find("\n", close + 1) + 1 or len(text)
                close = text.find(f"\n{indent}}}", end - 1) if text.endswith("{\n", 0, end) else -1
            yield Span(start, end, indent)
        at = text.find(unit.kind, start + len(line) + 1)


def _text(entry: Entry) -> str:
    try:
        return entry.read().text
    except Error:
        return ""


def _is_inner_module(entry: Entry, root: Entry) -> bool:
    unit, root_symbol = _unit(entry.head), _unit(root.head).symbol
    if unit.symbol or root_symbol:
        return unit.symbol != root_symbol and (not unit.symbol or any(_find(_text(root), unit)))
    # Of two nameless modules, the inner one holds its functions less deep than the whole one did.
    text = _text(root)
    first = _FUNCTION_LINE.search(_text(entry)) if text.find("builtin.module", _aliases_end(text) + 20) >= 0 else None
    if first is None:
        return False
    symbol = _unit(first[0][1:]).symbol
    depths = [len(line[1]) for line in _FUNCTION_LINE.finditer(text) if _unit(line[0][1:]).symbol == symbol]
    return bool(depths) and min(depths) > len(first[1]) and len(first[1]) <= 2


_SYNTAX = UnitSyntax(
    "mlir",
    printed_by=lambda entry: _unit(entry.head),
    opened_by=_unit,
    printed_spans=lambda text: [Span(_aliases_end(text), len(text.rstrip("\n")))],
    find=_find,
    cuts=_cuts,
    symbols=lambda text: [(plain or generic).strip('"') for plain, generic in _SYMBOL.findall(text)],
    preamble_end=_aliases_end,
    is_inner_module=_is_inner_module,
    # The inliner canonicalizes each function that it has changed.
    runs=lambda outer, inner: outer.startswith("Inliner") and inner.startswith("Canonicalizer"),
)


def _link(snapshots: list[Snapshot]) -> None:
    link = partial(link_scoped, _SYNTAX)
    model, evaluations = constant_evaluation.split_off_evaluations(snapshots, _SYNTAX, _text)
    link(model)
    for evaluation in evaluations:
        link(evaluation)
        for timeline in {snapshot.links.timeline for snapshot in evaluation}:
            timeline.base_name, timeline.nested = constant_evaluation.NAME, True


TIMELINES = (Linker("mlir", _link),)
