"""Parses each distinct LLVM statement once: those that differ only in names share the grammar's result."""

import re
from dataclasses import replace

from lark import UnexpectedInput

from irparse.compilers.llvm.text.atoms import Malformed, plain_name
from irparse.compilers.llvm.text.statements import Statement, parse_statement
from irparse.graph.piece import Form
from irparse.reading.driver import Outlines, Parses, per_outline
from irparse.reading.syntax import explain

NAME = r'(?:[-\w$.]++|"[^"\n]*+")'
_PLAIN_NAMES = re.compile(r"([%@!#])((?<=[%@])[-\w$.]++|\d++)").split
_NAMES_STRINGS_COMMENTS = re.compile(rf'([%@!#])((?<=[%@]){NAME}|\d++)|"[^"\n]*+"?|;[^\n]*+').finditer


def _statement_and_names(text: str, rule: str) -> tuple[Statement, list[str]]:
    statement = parse_definition(text, rule)
    return statement, statement.names


_outlines = Outlines(_statement_and_names)
_variants: Parses[Statement] = Parses()
_resolved: Parses[Form] = Parses()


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
    statement, names = _outlines.read((rule, *parts), names, text, rule)
    if not statement.kept and statement.callee is None:
        return statement, names
    # The form spells out the names of types and intrinsics.
    callee = "" if statement.callee is None else names[statement.callee]
    key = (statement, callee if callee.startswith("llvm.") else "", *[names[at] for at in statement.kept])
    return _variants.find(key) or _variants.keep(key, parse_definition(text, rule)), names


@per_outline
def parse_definition(text: str, rule: str) -> Statement:
    """A statement whose form may spell out the name it defines. Raises as `parse_statement` does."""
    return parse_statement(text, rule)


def resolved_form(statement: Statement, contents: list[str]) -> Form:
    """The form with the content of each of the statement's references."""
    key = (statement, *contents)
    form = _resolved.find(key)
    if form is None:
        listed: dict[str, list[str]] = {}
        for (name, _, _), content in zip(statement.references, contents, strict=True):
            listed.setdefault(name, []).append(content)
        attrs = {**statement.form.attrs, **{name: " ".join(values) for name, values in listed.items()}}
        form = replace(statement.form, attrs=attrs, _digest=b"")
        _resolved.keep(key, form)
    return form


def complaint(error: UnexpectedInput | Malformed, what: str, text: str) -> tuple[str, int]:
    """A message, and a column of the statement's first line."""
    if isinstance(error, Malformed):
        return f"cannot read this {what}: {error}", 0
    message, column = explain(error, what)
    return message, 0 if "\n" in text else column
