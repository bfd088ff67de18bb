"""The symbolic sizes of FX and of Inductor's output code, such as `s77`."""

import operator
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from irparse.compilers.torch.inductor.reader import read as read_code
from irparse.formulas import FUNCTIONS, Functions, evaluate
from irparse.graph.program import Program
from irparse.graph.types import Type
from irparse.knowledge.dimensions import Dimensions, names_in_shapes
from irparse.reading.dimensions import with_types

_RANGE = re.compile(r"\b(\w++): (?:VR|ValueRanges)[\[(](?:lower=)?[\w-]++, (?:upper=)?(\d{1,18})\b")
_SIZE = re.compile(r"\b(?:s|u|ps)\d++\b")
# These are the names that SymPy and torch print.
_FUNCTIONS: Functions = {
    **FUNCTIONS,
    "Max": max, "Min": min, "Abs": abs, "ceiling": FUNCTIONS["ceil"], "Mod": operator.mod, "PythonMod": operator.mod,
    "FloorDiv": operator.floordiv, "CleanDiv": operator.floordiv, "CeilDiv": lambda a, b: -(-a // b),
    "CeilToInt": FUNCTIONS["ceil"], "FloorToInt": FUNCTIONS["floor"], "TruncToInt": int, "ToFloat": float,
    "IntTrueDiv": operator.truediv, "FloatTrueDiv": operator.truediv,
}  # fmt: skip


def _bounds(text: str) -> dict[str, int]:
    return {name: int(bound) for name, bound in _RANGE.findall(text.partition("Range constraints:")[2])}


def _specialised(program: Program, values: Mapping[str, int]) -> Program:
    @cache
    def size_of(size: int | str) -> int | str:
        found = evaluate(size, values, _FUNCTIONS) if isinstance(size, str) else None
        return size if found is None or found < 0 else found

    def with_sizes(type: Type) -> Type:
        shape = type.shape and tuple(map(size_of, type.shape))
        return replace(type, shape=shape, elements=tuple(map(with_sizes, type.elements)))

    return program.with_pieces([with_types(piece, with_sizes) for piece in program.pieces])


def _specialised_code(program: Program, values: Mapping[str, int]) -> Program:
    """Kernels take sizes as arguments too, and some of those are worked out first, as in `ps0 = 16*s77`."""
    known, lines = dict(values), []
    for line in program.text.split("\n"):
        name, _, expression = line.strip().partition(" = ")
        if _SIZE.fullmatch(name):
            if name not in known and (value := evaluate(expression, known, _FUNCTIONS)) is not None:
                known[name] = value
        elif expression != "args" and not name.endswith("_args"):
            line = _SIZE.sub(lambda found: str(known.get(found[0], found[0])), line)
        lines.append(line)
    return _specialised(program.with_pieces(read_code("\n".join(lines)).pieces), values)


DIMENSIONS = (
    Dimensions("fx", names_in_shapes, _bounds, _specialised),
    Dimensions("inductor", names_in_shapes, _bounds, _specialised_code),
)
