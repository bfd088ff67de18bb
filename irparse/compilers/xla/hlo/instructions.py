"""Parses each distinct HLO instruction once: lines that differ only in names share the grammar's result."""

import re
from typing import Any

from irparse.compilers.xla.hlo.statements import CALLEE_KEYS, Statement, parse_statement
from irparse.graph.piece import Form
from irparse.reading.driver import Outlines

_NAME = r"[A-Za-z0-9_.\-]++"
_USE = rf"{_NAME}(?>#\d++)*+"
_BEFORE_OPERAND = r"(?:%|(?>/\*index=\d++\*/)?+(?>(?:\w++\[[^ ]++|\([^()]*+\)) )?+%?+)"
_OPERAND = _BEFORE_OPERAND + _USE
# An instruction in its usual layout, cut around its names and its metadata.
_OUTLINE = re.compile(
    rf" *+(?>(ROOT ))?+%?+({_NAME}) = ((?:[^ (]++|\([^()]*+\)) (?:(?:parameter|constant)\([^()]*+\)|[a-z\-]++))"
    rf"(?>\(((?>{_OPERAND}(?>, {_OPERAND})*+)?+)\))?+"
    r'((?>, (?!metadata=)[^ ]*[^ ,](?: [^ ]*[^ ,])*)*+)(?>, metadata=(\{(?>[^{}"]++|"[^"\\]*+")*+\}))?+(.*)',
    re.ASCII,
).fullmatch
_OPERANDS = re.compile(rf"{_BEFORE_OPERAND}({_USE})", re.ASCII).findall
_CALLEES = re.compile(rf"(, (?:{'|'.join(CALLEE_KEYS)})=)%?+({_NAME})", re.ASCII).split


def _form_and_names(line: str) -> tuple[Form, tuple[Any, ...]]:
    statement = parse_statement(line, "instruction")
    return statement.form, statement[1:]


_forms = Outlines(_form_and_names)


def parse_instruction(line: str) -> Statement:
    outline = _OUTLINE(line)
    if outline is None:
        return parse_statement(line, "instruction")
    root, name, head, listed, attributes, metadata, rest = outline.groups("")
    operands = tuple(_OPERANDS(listed)) if listed else ()
    attributes += rest
    callees: tuple[str, ...] = ()
    if attributes and len(parts := _CALLEES(attributes)) > 1:
        callees = (
            (parts[2],) if len(parts) == 4 else tuple(c for _, c in sorted(zip(parts[1::3], parts[2::3], strict=True)))
        )
        del parts[2::3]
        attributes = "".join(parts)
    key = (root, head, outline.start(4) < 0, attributes)
    form, names = _forms.read(key, (name, operands, callees, metadata, ()), line)
    return Statement(form, *names)
