"""Cuts MLIR text into functions, so that only those not seen before are scanned."""

import re
from dataclasses import dataclass, field, replace

from irparse.caching import Cache
from irparse.graph.piece import Piece, digest_of
from irparse.graph.program import Program
from irparse.readers.mlir.aliases import Aliases
from irparse.readers.mlir.lines import ALIAS
from irparse.readers.mlir.scanner import Scanner
from irparse.readers.syntax import STRING

_HEADER = re.compile(r'\n( *+)(?:func[ .]|\w++\.(?:func|initializer) |"\w++\.func"\()[^\n]*+(?<=\{)')

# XLA printed lmhlo with MLIR's "pretty" locations, which have no `loc(...)` around them.
_BARE = rf'{STRING}(?:\([^()\n]*+\))?|\[(?:{STRING}|[^\[\]"\n]++|\[[^\[\]\n]*+\])*+\]|[^\s:,()\[\]"]++:\d++:\d++'
_BARE_AT_END = re.compile(rf" ({_BARE})$", re.M)
_BARE_AFTER_ARGUMENT = re.compile(
    rf"(%[\w$.\-]++: [\w.!]++(?:<(?:[^<>\n]++|<[^<>\n]*+>)*+>)?(?: \{{[^{{}}\n]*+\}})?) ({_BARE})(?=[,)])"
)


@dataclass(slots=True)
class _Function:
    """What one function's text reads as, for each meaning of the aliases in it."""

    aliases: tuple[str, ...]
    lines: int
    pieces: dict[tuple[str | None, ...], Piece] = field(default_factory=dict)


_functions: Cache[str, _Function] = Cache()


def read(original: str) -> Program:
    text, marker, resources = ("\n" + _with_standard_locations(original)).partition("\n{-#")
    aliases = Aliases()
    scanner = Scanner(aliases)
    # `done` is the index of the newline before the first line that has not been read, and `line` that line.
    done = line = search_from = 0
    unclosed: set[str] = set()
    while header := _HEADER.search(text, search_from):
        close = -1 if header[1] in unclosed else text.find(f"\n{header[1]}}}", header.end())
        if close < 0:
            unclosed.add(header[1])
            search_from = header.end()
            continue
        end = text.find("\n", close + 1)
        end = len(text) if end < 0 else end
        if header.start() > done:
            scanner.feed(text[done + 1 : header.start()], line)
            line += text.count("\n", done, header.start())
        line += _read_function(scanner, aliases, text[header.start() + 1 : end], line)
        done = search_from = end
    scanner.feed(text[done + 1 :], line)
    scanner.finish(max(line + text.count("\n", done, len(text.rstrip())) - 1, 0))
    if marker:
        _attach_resources(scanner, resources, text.count("\n"))
    return Program("mlir", original, scanner.outer.finish(), scanner.outer.placements, aliases.locate)


def _read_function(scanner: Scanner, aliases: Aliases, text: str, line: int) -> int:
    """Return the number of lines."""
    known = _functions.get(text)
    if known is None:
        used = tuple(dict.fromkeys(ALIAS.findall(text))) if "#" in text or "!" in text else ()
        known = _functions.put(text, _Function(used, text.count("\n") + 1), len(text))
    at_rest = scanner.settle()
    meaning = tuple(map(aliases.values.get, known.aliases))
    if at_rest and (piece := known.pieces.get(meaning)):
        scanner.outer.place(piece, line)
        return known.lines
    outer = scanner.outer
    before = len(outer.nodes), len(outer.placements) + 1, outer.block
    scanner.feed(text, line)
    # The cut went by indentation alone: keep the piece only if it turned out to be just this function.
    if at_rest and scanner.settle() and before == (len(outer.nodes), len(outer.placements), outer.block):
        known.pieces[meaning] = outer.placements[-1].piece
    return known.lines


def _with_standard_locations(text: str) -> str:
    ending = text[-4096:].rstrip().rpartition("\n")[2]
    if not (ending.startswith(('} "', "} [")) or " [unknown]" in text[: 1 << 16]):
        return text
    return _BARE_AT_END.sub(r" loc(\1)", _BARE_AFTER_ARGUMENT.sub(r"\1 loc(\2)", text))


def _attach_resources(scanner: Scanner, resources: str, line: int) -> None:
    """Blobs in the `{-# ... #-}` section belong to no operation; the first one answers for them."""
    content, closer, rest = resources.partition("#-}")
    if not closer or rest.strip():
        scanner.outer.problem(line, "text follows the resources" if closer else "the resources are cut off")
    if scanner.outer.nodes and "dialect_resources" in content:
        first = scanner.outer.nodes[0]
        first.form = replace(first.form, attrs={**first.form.attrs, "resources": digest_of(content).hex()}, _digest=b"")
