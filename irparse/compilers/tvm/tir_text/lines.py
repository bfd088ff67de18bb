"""What the two line-by-line readers share: a guard on nesting, and the layout of a damaged line."""

import re
from collections.abc import Sequence
from itertools import accumulate

from lark import UnexpectedInput

from irparse.errors import LimitError
from irparse.limits import MAX_NESTING
from irparse.reading.syntax import explain, indent_of

_BRACKET = re.compile(r"[()\[\]{}]")
_LOOKAHEAD = 4


def check_nesting(line: str) -> None:
    """The text of a bracket is copied into the one around it, which is quadratic without a limit."""
    if len(line) > MAX_NESTING:
        steps = (1 if bracket in "([{" else -1 for bracket in _BRACKET.findall(line))
        if max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0) > MAX_NESTING:
            raise LimitError(f"brackets nest more than {MAX_NESTING:,} deep")


def complaint(error: UnexpectedInput, line: str, what: str = "statement") -> tuple[str, int]:
    """A message and a column, for an error in the line without its indentation."""
    message, column = explain(error, what)
    return message, column + indent_of(line)


def line_after(lines: Sequence[str], at: int) -> str:
    return next((line for line in lines[at + 1 : at + _LOOKAHEAD] if line.strip()), "")


def opens_region(lines: Sequence[str], at: int, outer_indent: int) -> bool:
    """Whether an unreadable line has a body. Logging is not indented like a statement, and has none."""
    indent = indent_of(lines[at])
    if indent <= outer_indent:
        return False
    return indent_of(line_after(lines, at)) >= indent + (1 if lines[at].rstrip().endswith("{") else 2)
