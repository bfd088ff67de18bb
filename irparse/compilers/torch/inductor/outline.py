"""Cuts Inductor's output code into kernels and functions, and the functions into statements."""

import ast
import re
import warnings
from typing import NamedTuple

ENTRY = "call"
_KERNEL = re.compile(r"(\w++) = async_compile\.(\w++)\(").match
_FUNCTION = re.compile(r" *+def (\w++)\((?:self, )?args\):").match
_PARTITION = re.compile(r"\bself\.partitions\[(\d++)\]")
_HEADER = re.compile(r"(?:(if|while|with) (.++)|(else))").fullmatch
_CODE = re.compile(r"""(?>[^'"#]++|'[^']*+'?|"[^"]*+"?)*+""").match
_QUOTES = "'''"


class KernelText(NamedTuple):
    """One `name = async_compile.language(...)`."""

    name: str
    language: str
    text: str
    comments: str
    """The lines above it, which list the graph's nodes in it."""
    first: int
    last: int


class Statement(NamedTuple):
    """One statement of a function. A line with semicolons gives several."""

    line: int
    indent: int
    text: str
    keyword: str = ""
    """`return`; or `if`, `else`, `while` or `with`, where it opens a body."""
    target: ast.expr | None = None
    value: ast.expr | None = None
    """None where it is `else` or `with`, or cannot be read."""


class FunctionText(NamedTuple):
    """The entry, or a part of the graph that it calls."""

    name: str
    line: int
    parameters: list[str]
    statements: list[Statement]


def items_of(value: ast.expr) -> list[ast.expr]:
    """The items of a list or a tuple, or else the value alone."""
    return value.elts if isinstance(value, ast.List | ast.Tuple) else [value]


def names_in(target: ast.expr | None) -> list[str]:
    """The variables that an assignment sets. An element of a list counts as one."""
    return [ast.unparse(each) for each in items_of(target)] if target else []


def _statements(number: int, line: str) -> list[Statement]:
    code = _CODE(line)
    text, indent = code[0].strip() if code else "", len(line) - len(line.lstrip())
    header = _HEADER(text[:-1]) if text.endswith(":") else None
    keyword = header[1] or header[3] if header else ""
    if not text or (text.startswith(("del ", "raise ")) and ";" not in text):
        return []
    if keyword in ("else", "with"):
        return [Statement(number, indent, text, keyword)]
    found = []
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = ast.parse(_PARTITION.sub(r"partition_\1", header[2] if header else text))
        ast.unparse(parsed)  # What nests too deeply fails here, and nowhere later.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [Statement(number, indent, text)]
    for each in parsed.body:
        if isinstance(each, ast.Assign) and len(each.targets) == 1:
            found.append(Statement(number, indent, text, "", each.targets[0], each.value))
        elif isinstance(each, ast.Return):
            found.append(Statement(number, indent, text, "return", None, each.value or ast.Tuple([])))
        elif isinstance(each, ast.Expr):
            found.append(Statement(number, indent, text, keyword, None, each.value))
        elif not isinstance(each, ast.Delete | ast.Pass | ast.Assert):
            found.append(Statement(number, indent, text))
    return found


def _function(lines: list[str], first: int, name: str) -> tuple[FunctionText, int]:
    """It ends with its `return`, or at a line that is indented no more than its `def`."""
    indent = len(lines[first]) - len(lines[first].lstrip())
    statements: list[Statement] = []
    at = first + 1
    while at < len(lines) and not lines[at][: indent + 1].strip():
        statements += _statements(at - first, lines[at])
        at += 1
    parameters: list[str] = []
    if statements and isinstance(given := statements[0].value, ast.Name) and given.id == "args":
        parameters = names_in(statements.pop(0).target)
    return FunctionText(name, first, parameters, statements), at


def _kernel_end(lines: list[str], first: int) -> int:
    """The line that closes its string, or the text's length if none does."""
    if _QUOTES not in lines[first]:
        return next((at for at in range(first, len(lines)) if lines[at].rstrip().endswith(")")), len(lines))
    return next((at for at in range(first + 1, len(lines)) if lines[at].lstrip().startswith(_QUOTES)), len(lines))


def outline(lines: list[str]) -> list[KernelText | FunctionText]:
    """List the kernels and functions in the order of the text. Imports and the benchmark are left out."""
    found: list[KernelText | FunctionText] = []
    comments: list[str] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if kernel := _KERNEL(line):
            last = min(_kernel_end(lines, at), len(lines) - 1)
            found.append(
                KernelText(kernel[1], kernel[2], "\n".join(lines[at : last + 1]), "\n".join(comments), at, last)
            )
            at = last + 1
        elif function := _FUNCTION(line):
            text, at = _function(lines, at, function[1])
            found.append(text)
        else:
            at += 1
        if line.startswith("#"):
            comments.append(line)
        else:
            comments.clear()
    return found
