"""Edits of a function's parameters and attributes."""

import re
from collections.abc import Collection, Sequence

from irparse.reading.syntax import STRING, split_commas

_DEFINITION = re.compile(r"^ *+def \w++\(", re.M)
_ATTRIBUTES = re.compile(r"^( *+(?:R\.func_attr|I\.module_attrs))\(\{(.*)\}\)\n", re.M)
_SHAPE = re.compile(r"(R\.Tensor\(\(|R\.Shape\(\[|T\.Buffer\(\()")
_BRACKET = re.compile(rf"{STRING}?|[()\[\]]")
_WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*+(?![.(])")
_NOT_INHERITED = ('"num_input"', '"params"', '"global_symbol"', '"Primitive"', '"Composite"', '"Codegen"')


def _closing(text: str, start: int) -> int:
    depth = 1
    for token in _BRACKET.finditer(text, start):
        depth += (token[0] in "([") - (token[0] in ")]")
        if not depth:
            return token.start()
    return len(text)


def with_parameters(function: str, more: Sequence[str]) -> str:
    """Add parameters after the function's own."""
    opening = _DEFINITION.search(function)
    if opening is None or not more:
        return function
    end = _closing(function, opening.end())
    own = function[opening.end() : end]
    return function[: opening.end()] + ", ".join([own, *more] if own else more) + function[end:]


def as_annotation(type: str, unquoted: Collection[str]) -> str:
    """Quote the symbolic sizes, which a signature cannot name yet, apart from the `unquoted` variables."""
    pieces = _SHAPE.split(type)
    for at in range(2, len(pieces), 2):
        end = _closing(pieces[at], 0)
        sizes = split_commas(pieces[at][:end])
        quoted = (
            f'"{size}"' if _WORD.search(size) and '"' not in size and size not in unquoted else size for size in sizes
        )
        comma = "," if pieces[at][:end].endswith(",") else ""
        pieces[at] = ", ".join(quoted) + comma + pieces[at][end:]
    return "".join(pieces)


def inherited_attributes(function: str) -> list[str]:
    """Return the `R.func_attr` line for a new function, without what described the old one's parameters or role."""
    match = _ATTRIBUTES.search(function)
    entries = [entry for entry in split_commas(match[2] if match else "") if not entry.startswith(_NOT_INHERITED)]
    return [f"R.func_attr({{{', '.join(entries)}}})"] if entries else []


def without_omitted_attributes(text: str) -> str:
    """Drop the attributes whose values are in the table that the printer left out."""

    def kept(match: re.Match[str]) -> str:
        entries = [entry for entry in split_commas(match[2]) if 'metadata["' not in entry]
        return f"{match[1]}({{{', '.join(entries)}}})\n" if entries else ""

    return _ATTRIBUTES.sub(kept, text)
