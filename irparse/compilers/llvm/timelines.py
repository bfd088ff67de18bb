"""How a pass finds its input in a log of LLVM, where it prints only the functions or the loop that it ran on."""

import re
from collections.abc import Iterator
from functools import partial

from irparse.compilers.llvm.function_texts import FUNCTION, SYMBOL, symbol_of
from irparse.dumps.entry import Entry
from irparse.run.linkers import Linker
from irparse.run.scoped import link_scoped
from irparse.run.spliced_text import SplicedText, joined
from irparse.run.units import NOTHING, Extent, Span, Unit, UnitSyntax

_SYMBOL = re.compile(SYMBOL)
_TABLES = re.compile(r"^(?>(?:attributes #|!)\d++ = [^\n]*+\n?)++", re.M)
_DECLARATION = re.compile(rf"^(?:declare [^@\n]*+)?{SYMBOL}[^\n]*+\n?", re.M)
_INLINER = re.compile(r"InlinerPass|Function Integration/Inlining|Inliner for always_inline").match
_DISCARDABLE = re.compile(r"define (?:internal|private|linkonce(?:_odr)?|available_externally) ").match


def _printed_by(entry: Entry) -> Unit:
    if entry.head.startswith(("; ModuleID", "source_filename")):
        return Unit(Extent.MODULE, "module")
    if entry.head.startswith(("define ", "; Function Attrs")):
        return Unit(Extent.FUNCTION, "define", entry.scope)
    return Unit(Extent.FRAGMENT, "loop") if entry.head else NOTHING


def _opened_by(line: str) -> Unit:
    symbol = symbol_of(line)
    return Unit(Extent.FUNCTION, "define", symbol) if symbol else NOTHING


def _functions(text: str) -> list[Span]:
    return [Span(*function.span()) for function in FUNCTION.finditer(text)]


def _find(text: str, unit: Unit) -> Iterator[Span]:
    """Each function is a chunk of its own."""
    if symbol_of(text) == unit.symbol:
        yield Span(0, len(text))


def _symbols(text: str) -> list[str]:
    return [name.strip('"') for name in _SYMBOL.findall(text)]


def _without_tables(text: SplicedText) -> SplicedText:
    """Attribute groups and metadata are numbered afresh in each dump."""
    parts = text.cut(at for table in _TABLES.finditer(text.text) for at in table.span())
    return joined(*(part for part in parts if not _TABLES.match(part.text)))


def _with_declarations(old: SplicedText, new: SplicedText) -> SplicedText:
    """A function pass can add a declaration or a global, and prints neither."""
    declared = {match[1] for match in _DECLARATION.finditer(old.text)}
    needed = set(_SYMBOL.findall(old.text)) - declared
    return joined(old, *(new.part(*match.span()) for match in _DECLARATION.finditer(new.text) if match[1] in needed))


def _deletes(pass_name: str, function: str) -> bool:
    """The inliner deletes a function that it has left unused, if no other module can refer to it."""
    return bool(_INLINER(pass_name) and _DISCARDABLE(function))


_SYNTAX = UnitSyntax(
    "llvm",
    printed_by=_printed_by,
    opened_by=_opened_by,
    printed_spans=_functions,
    find=_find,
    cuts=lambda text: [at for span in _functions(text) for at in span[:2]],
    symbols=_symbols,
    without_tables=_without_tables,
    with_declarations=_with_declarations,
    deletes=_deletes,
)

TIMELINES = (Linker("llvm", partial(link_scoped, _SYNTAX)),)
