"""Parses each distinct LLVM statement once: those that differ only in names share the grammar's result."""

import re
from dataclasses import replace

from lark import UnexpectedInput

from irparse.cache import Cache
from irparse.compilers.llvm.text.atoms import Malformed, plain_name
from irparse.compilers.llvm.text.statements import Statement, parse_statement
from irparse.graph.piece import Form
from irparse.limits import MIB
from irparse.reading.syntax import explain

NAME = r'(?:[-\w$.]++|"[^"\n]*+")'
_PLAIN_NAMES = re.compile(r"([%@!#])((?<=[%@])[-\w$.]++|\d++)").split
_NAMES_STRINGS_COMMENTS = re.compile(rf'([%@!#])((?<=[%@]){NAME}|\d++)|"[^"\n]*+"?|;[^\n]*+').finditer

_outlines: Cache[tuple[str, ...], Statement] = Cache(8 * MIB)
_variants: Cache[tuple[object, ...], Statement] = Cache(4 * MIB)
_whole: Cache[tuple[str, str], Statement] = Cache(8 * MIB)
_resolved: Cache[tuple[object, ...], Form] = Cache(4 * MIB)


def _split(text: str) -> list[str]:
    """Text, sigil and name in turn."""
    if '"' not in text and ";" not in text:
        return _PLAIN_NAMES(text)
    parts: list[str] = []
    done = 0
    for match in _NAMES_STRINGS_COMMENTS(text):
        if match[1]:
            parts += (text[done : match.start()], match[1], plain_name(match[2]))
            done = match.end()
    return [*parts, text[done:]]


def parse_shared(text: str, rule: str) -> tuple[Statement, list[str]]:
    """A statement that stands for the text, and the text's own names. Raises as `parse_statement` does."""
    parts = _split(text)
    names = parts[2::3]
    del parts[2::3]
    outline = (rule, *parts)
    statement = _outlines.get(outline)
    fresh = None
    if statement is None:
        statement = fresh = parse_statement(text, rule)
        # The grammar decides: the outline stands in for it only where the two agree.
        if statement.names != names:
            return statement, statement.names
        _outlines.put(outline, statement, len(text))
    if not statement.kept and statement.callee is None:
        return statement, names
    # The form spells out the names of types and intrinsics.
    callee = "" if statement.callee is None else names[statement.callee]
    key = (statement, callee if callee.startswith("llvm.") else "", *[names[at] for at in statement.kept])
    return _variants.get(key) or _variants.put(key, fresh or parse_statement(text, rule), len(text)), names


def parse_definition(text: str, rule: str) -> Statement:
    """A statement whose form may spell out the name it defines. Raises as `parse_statement` does."""
    return _whole.get((rule, text)) or _whole.put((rule, text), parse_statement(text, rule), len(text))


def resolved_form(statement: Statement, contents: list[str]) -> Form:
    """The form with the content of each of the statement's references."""
    key = (statement, *contents)
    form = _resolved.get(key)
    if form is None:
        listed: dict[str, list[str]] = {}
        for (name, _, _), content in zip(statement.references, contents, strict=True):
            listed.setdefault(name, []).append(content)
        attrs = {**statement.form.attrs, **{name: " ".join(values) for name, values in listed.items()}}
        form = replace(statement.form, attrs=attrs, _digest=b"")
        _resolved.put(key, form, len(form.text) + sum(map(len, contents)))
    return form


def complaint(error: UnexpectedInput | Malformed, what: str, text: str) -> tuple[str, int]:
    """A message, and a column of the statement's first line."""
    if isinstance(error, Malformed):
        return f"cannot read this {what}: {error}", 0
    message, column = explain(error, what)
    return message, 0 if "\n" in text else column
