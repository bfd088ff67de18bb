"""JAX's shape polymorphism. Its types print `?`, and only the checks at the start of `main` name the sizes."""

import operator
import re
from collections.abc import Iterator, Mapping

from irparse.formulas import Functions, evaluate
from irparse.graph.piece import Piece
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.dimensions import Dimensions, variables
from irparse.reading.syntax import split_commas

_CHECK = "shape_assertion"
_SPECIFICATION = re.compile(r"\.shape = \(((?>[^()]++|\((?>[^()]++|\([^()]*+\))*+\))*+)\)")
_GIVEN_SIZE = re.compile(r'jax\.global_constant = "(\w++)"')
_AT_MOST = re.compile(r"shape constraint (?:(\w++) <= (\d{1,18})|(\d{1,18}) >= (\w++))\. ")
_FUNCTIONS: Functions = {"floordiv": operator.floordiv, "mod": operator.mod, "min": min, "max": max}


def _specifications(piece: Piece) -> list[list[str]]:
    """Return the sizes of each argument that has a symbolic one."""
    for node in piece.nodes if _CHECK in piece.symbols else ():
        listed = node.form.attrs.get("error_message", "").partition("shapes specifications: ")[2]
        if listed:
            return [list(split_commas(sizes)) for sizes in _SPECIFICATION.findall(listed.partition(". Obtained")[0])]
    return []


def _names(piece: Piece) -> Iterator[str]:
    yield from (name for sizes in _specifications(piece) for size in sizes for name in variables(size))
    if piece.nodes and piece.nodes[0].form.function:
        yield from _GIVEN_SIZE.findall(piece.nodes[0].form.text)


def _bounds(text: str) -> dict[str, int]:
    return {name or other: int(bound or limit) for name, bound, limit, other in _AT_MOST.findall(text)}


def _specialised(program: Program, values: Mapping[str, int]) -> Program:
    from irparse.compilers.xla.dimensions.refinement import refined

    for part, piece in enumerate(program.pieces):
        if part and (listed := _specifications(piece)):
            entry, specifications = Site(program, part, 0), iter(listed)
            shapes = [
                tuple(evaluate(size.replace("^", "**"), values, _FUNCTIONS) for size in next(specifications, ()))
                if argument.type.size is None
                else ()
                for argument in entry.arguments()
            ]
            return refined(entry, shapes)
    return program


DIMENSIONS = (Dimensions("mlir", _names, _bounds, _specialised),)
