"""FX graphs in their four printed forms: an `ExportedProgram`, `print_readable()`, `.code` and `str(graph)`."""

import re
from functools import partial

from irparse.compilers.torch.formats import is_exported_program
from irparse.compilers.torch.fx.graphs import GraphReader, Surroundings
from irparse.graph.builder import PieceBuilder
from irparse.graph.location import Location, Provenance
from irparse.graph.piece import Piece
from irparse.graph.program import Program
from irparse.reading.driver import Functions

_HEADING = re.compile(
    r"^([ \t]*+)(?:(?:\S++ (?=class ))?class (?P<module>[^\s(]++)\(torch\.nn\.Module\): *$"
    r"|(?P<graph>def forward\(|graph\(\): *$)|ExportedProgram: *$|(?P<signature>Graph [sS]ignature:))",
    re.M,
)
# The signature restates the placeholders and the outputs, and says which are the model's parameters.
_SIGNATURE_LINE = re.compile(
    r"Graph [sS]ignature:.*|\s*+(?:# (?:in|out)puts|[^\s:]*+: [A-Z_]{4,}+(?: .*)?)?|(?:(?:Range|Equality) constraints"
    r"|Symbol to range): [{\[].*[}\]]\s*+"
).fullmatch
_SIGNATURE_END = re.compile(r"^(?:Range constraints|Symbol to range): ", re.M)
_PARAMETER = re.compile(
    r"(?:^ ++|TensorArgument\(name=')(\w++)(?:: (?:PARAMETER|BUFFER) |'\), )target='([^'\n]*+)'", re.M
).findall
_CAPTURED_LAYER = re.compile(r"  # layer: ([\w.]++)$").search
_FRAME = re.compile(r"(.*):(\d{1,9}) in (\S*?)(?:, code: |\Z)").match

_pieces: Functions[tuple[Piece, int]] = Functions()


def _module_paths(headings: list[re.Match[str]]) -> list[str | None]:
    """Give the path of the class that each heading is or lies in. The outermost class's is empty."""
    paths: list[str | None] = []
    around: list[tuple[int, str]] = []
    for heading in headings:
        while around and around[-1][0] >= len(heading[1]):
            around.pop()
        if heading["module"]:
            around.append((len(heading[1]), f"{around[-1][1]}.{heading['module']}".lstrip(".") if around else ""))
        paths.append(around[-1][1] if around else None)
    return paths


def read(text: str) -> Program:
    """Each graph is a function: the outermost is `forward`, and the others are named by their path in it."""
    outer = PieceBuilder()
    headings = list(_HEADING.finditer(text))
    if not headings:
        return Program("fx", text, GraphReader(Surroundings("", None, ())).read_fragment(text), [], _locate)
    offsets = [*(heading.start() for heading in headings), len(text)]
    paths = _module_paths(headings)
    children: dict[str, list[tuple[str, str]]] = {}
    for heading, path in zip(headings, paths, strict=True):
        if heading["graph"] and path:
            parent, _, name = path.rpartition(".")
            children.setdefault(parent, []).append((name, path))
    signature = next((heading.start() for heading in headings if heading["signature"]), len(text))
    parameters = tuple(_PARAMETER(text, signature))
    _keep_stray_lines(outer, text[: offsets[0]].split("\n"), 0)
    line, symbols = text.count("\n", 0, offsets[0]), set[str]()
    for heading, end, path in zip(headings, offsets[1:], paths, strict=True):
        chunk, taken = text[heading.start() : end], 1
        lines = chunk.split("\n")
        if heading["graph"]:
            symbol = path or "forward"
            repeated, graph = symbol in symbols, chunk.rstrip()
            symbols.add(symbol)
            subgraphs = None if path is None else () if repeated else tuple(children.get(path, ()))
            surroundings = Surroundings(symbol, subgraphs, () if path or repeated else parameters)
            piece, taken = _pieces.read((graph, surroundings), partial(GraphReader(surroundings).read, graph))
            outer.place(piece, line)
        elif heading["signature"]:
            lines = ["" if _SIGNATURE_LINE(each) else each for each in lines]
        elif end == len(text):
            outer.problem(line, "no graph follows this line: the dump is cut off")
        _keep_stray_lines(outer, lines[taken:], line + taken)
        line += chunk.count("\n")
    if is_exported_program(text) and not _SIGNATURE_END.search(text, signature):
        outer.problem(text.rstrip().count("\n"), "the program's signature does not end: the dump is cut off")
    return Program("fx", text, outer.finish(), outer.placements, _locate)


def _keep_stray_lines(outer: PieceBuilder, lines: list[str], first: int) -> None:
    for line, text in enumerate(lines, first):
        if text.strip() and not text.lstrip().startswith("#"):
            outer.opaque(text, line, "this line is in no graph")


def _locate(loc: str) -> Provenance | None:
    """Reads a layer and, on the next line, `# File: model.py:12 in forward, code: ...`. Either may be empty."""
    layer, _, comment = loc.partition("\n")
    frame = _FRAME(comment.partition("File: ")[2].partition(", code: ")[0][:4096])
    frames = (Location(frame[1], int(frame[2]), frame[3]),) if frame else ()
    # `capture` writes the layer after the code.
    if named := _CAPTURED_LAYER(comment):
        layer = named[1].replace(".", "/")
    return Provenance(frames, None, layer or None) if frames or layer else None
