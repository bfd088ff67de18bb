"""Makes Python's `ast` read one statement of a text that is only nearly Python."""

import ast
import keyword
import re
import warnings
from contextlib import nullcontext

from irparse.reading.syntax import indent_of

_STRING = r""""(?>[^"\\]++|\\.)*+"?|'(?>[^'\\]++|\\.)*+'?"""
_PUNCTUATION = re.compile(_STRING + r"|[(\[{}\])#]")
_TOKEN = re.compile(_STRING + r"|\d++(?:\.\d*+)?(?:e[-+]?\d++)?(?![\w.])|\w++|\S")
_OPERAND_FOLLOWS = re.compile(r" ++(?!(?:and|or|in) )(?:[\w(\[\"'~]|-\S)").match
_USED_AS_NAME = re.compile(r"\[|\.[A-Za-z_]").match
_TARGETS = re.compile(r"(?:for )?\w++(?>, \w++)*+(?= = |: | in )").match
_NUMBER_AND_LETTER = re.compile(r"\d(?<!\w\d)[\d_]*+\.?[A-Za-z]").search
_PREFIX_KEYWORDS = frozenset(("not", "lambda", "if", "for", "while", "with", "def", "assert", "return", "class"))
_KEYWORDS = frozenset(keyword.kwlist) - {"None", "True", "False"}
_ESCAPE = "_odd_name_"
# TileLang prints a call's annotations as keywords, dots and all.
_DOTTED_KEYWORD = re.compile(_STRING + r"|(?<=, )([A-Za-z_]\w*+(?>\.\w++)++)(?==[^=])")
_DOT = "_odd_dot_"
# `emit_te` names a kernel after the Python function, which may be a lambda.
LAMBDA, _ESCAPED_LAMBDA = "<lambda>", "_odd_lambda_"
_LAMBDA_IN_NAME = re.compile(f"{_STRING}|({LAMBDA})")


class Unreadable(Exception):
    """A statement that cannot be read. The argument says why."""


def parse_statement(code: str) -> tuple[ast.stmt, bytes]:
    """Parse a statement or the header of one. Also return the text that the tree's offsets refer to."""
    try:
        return _parse(code)
    except Unreadable:
        named = _LAMBDA_IN_NAME.sub(lambda match: _ESCAPED_LAMBDA if match[1] else match[0], code)
        escaped = _escape_names(_DOTTED_KEYWORD.sub(_without_dots, named))
        if escaped == code:
            raise
        return _parse(escaped)


def _parse(code: str) -> tuple[ast.stmt, bytes]:
    source = code + " pass" if code.endswith(":") else code
    # Python warns about unknown escapes, and about a number that runs into a keyword.
    may_warn = "\\" in source or _NUMBER_AND_LETTER(source)
    try:
        with warnings.catch_warnings(action="ignore") if may_warn else nullcontext():
            body = ast.parse(source).body
    except SyntaxError as error:
        raise Unreadable(error.msg) from None
    except (RecursionError, MemoryError):
        raise Unreadable("it is nested too deeply") from None
    except ValueError:
        raise Unreadable("it has characters that are not text") from None
    if len(body) != 1 or body[0].end_lineno != 1:
        raise Unreadable("it is not one statement")
    if hasattr(body[0], "body") and source is code:
        raise Unreadable("its body is on the line of its header")
    return body[0], source.encode()


def _without_dots(match: re.Match[str]) -> str:
    return match[1].replace(".", _DOT) if match[1] else match[0]


def _escape_names(code: str) -> str:
    """TVM prints a model's names as they are, so they can be keywords or start with a digit."""
    targets = _TARGETS(code)
    targets_end = targets.end() if targets else 0
    signature = code.startswith("def ")
    parts: list[str] = []
    done = depth = 0
    previous = ""
    after_operand = False
    for match in _TOKEN.finditer(code):
        token, end = match[0], match.end()
        odd = False
        if token in _KEYWORDS:
            is_syntax = after_operand or (token in _PREFIX_KEYWORDS and _OPERAND_FOLLOWS(code, end))
            odd = previous == "." or not is_syntax
        elif token[0].isdigit():
            is_parameter = signature and depth <= 1 and previous in ("def", "(", ",")
            is_defined = end <= targets_end or is_parameter or previous == "as"
            is_number = token.replace("e", "", 1).strip("0123456789.+-") == ""
            odd = is_defined or not is_number or bool(_USED_AS_NAME(code, end))
        if odd:
            parts += (code[done : match.start()], _ESCAPE)
            done = match.start()
        depth += (token in "([{") - (token in ")]}")
        after_operand = odd or (token not in _KEYWORDS and (token[0].isalnum() or token[0] in "_)]}\"'"))
        previous = token
    return "".join(parts) + code[done:]


def unescape(name: str) -> str:
    """A name from the tree as the text has it."""
    return name.removeprefix(_ESCAPE).replace(_DOT, ".").replace(_ESCAPED_LAMBDA, LAMBDA)


def scan(line: str) -> tuple[str, int]:
    """A line's code without its comment, and how many brackets it leaves open."""
    depth = 0
    for match in _PUNCTUATION.finditer(line):
        token = match[0]
        if token == "#":
            return line[: match.start()].strip(), depth
        depth += (token in "([{") - (token in ")]}")
    return line.strip(), depth


def join_wrapped(lines: list[str], start: int) -> tuple[str | None, int]:
    """The statement that starts on a line and goes on below it, and its last line.

    If its brackets never close: None, and the line at which that became clear.
    """
    code, depth = scan(lines[start])
    indent = indent_of(lines[start])
    parts = [code]
    at = start
    while depth > 0 or parts[-1].endswith("\\"):
        parts[-1] = parts[-1].removesuffix("\\")
        at += 1
        if at == len(lines):
            return None, at
        code, opened = scan(lines[at])
        if code and indent_of(lines[at]) <= indent and code[0] not in ")]}":
            return None, at
        parts.append(code)
        depth += opened
    return " ".join(parts), at
