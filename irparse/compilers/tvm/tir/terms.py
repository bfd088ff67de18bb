"""The arguments of a TIR operation, read back from its text, in TVMScript and in printed TIR alike."""

import re
from typing import NamedTuple

from irparse.graph.piece import Node, Ref
from irparse.reading.driver import memoized

_TOKEN = re.compile(r'"(?>[^"\\]|\\.)*+"?|\w++|[()\[\]{},:]')
_INTEGER = re.compile(r"(?:T\.u?int\d++\(|\(u?int\d++\))?(-?\d{1,19})(?:[iu]\d++|\))?").fullmatch
_INFIX = re.compile(r"\((\S++) [-+*/%<>=!&|]{1,2} (\S+)\)").fullmatch
_CALL = re.compile(r"(?![TR]\.)[@\w.]++\((.*)\)", re.S).fullmatch


class Term(NamedTuple):
    """One argument. Its placeholders stand for the operands from `first` up to `stop`."""

    text: str
    first: int
    stop: int
    number: int | None
    """Its value, if it is an integer."""

    def refs(self, node: Node) -> tuple[Ref, ...]:
        """The values that it uses."""
        return node.operands[self.first : self.stop]


def integer(text: str) -> int | None:
    """The value of `8`, `T.int64(8)`, `8i64` or `(int64)8`."""
    match = _INTEGER(text)
    return int(match[1]) if match else None


@memoized
def split(text: str, separator: str, first: int) -> tuple[Term, ...]:
    """Cut at a separator outside brackets. `first` is the operand of the first placeholder."""
    terms = []
    start = depth = 0
    stop = first
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "_":
            stop += 1
        elif token == separator and not depth:
            terms.append(_term(text[start : match.start()], first, stop))
            start, first = match.end(), stop
        else:
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
    return (*terms, _term(text[start:], first, stop)) if text else ()


def _term(text: str, first: int, stop: int) -> Term:
    return Term(text.strip(), first, stop, integer(text.strip()))


@memoized
def arguments(text: str) -> tuple[Term, ...]:
    """The arguments of a call or an operator: `_, 2` in TVMScript, `(_ + 2)` or `min(_, 2)` in printed TIR."""
    if infix := _INFIX(text):
        text = f"{infix[1]}, {infix[2]}"
    elif call := _CALL(text):
        text = call[1]
    return split(text, ",", 0)


@memoized
def indices(text: str) -> tuple[Term, ...]:
    """The indices of a load or a store."""
    place = text.partition(" = ")[0]
    return split(place[place.find("[") + 1 : place.rfind("]")], ",", 1) if "[" in place else ()


def stored(store: Node) -> tuple[Ref, ...]:
    """The values on the right of a store."""
    listed = indices(store.form.text)
    return store.operands[listed[-1].stop if listed else 1 :]
