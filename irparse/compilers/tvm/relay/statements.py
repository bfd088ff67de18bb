"""One line of Relay to a small tree with its forms, through grammars/relay.lark.

Lines that differ only in names, constants' indices and spans are parsed once: each of those is swapped for its
number in the line, its slot, before the grammar sees it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from lark import Transformer, UnexpectedInput

from irparse.compilers.tvm.relay.annotations import relay_type
from irparse.compilers.tvm.tir_text.attributes import (
    PLACEHOLDER,
    canonical,
    function_attributes,
    unquoted,
    without_meta_indices,
)
from irparse.compilers.tvm.tir_text.lines import check_nesting
from irparse.grammar import build_parser
from irparse.graph.piece import FUNCTION, Access, Effect, Form
from irparse.graph.types import UNKNOWN, Type
from irparse.quick_parser import QuickParser
from irparse.reading.driver import per_outline

_COMMENT_TEXT = r"((?>[^*]++|\*(?!/))*+)"
_VARYING = re.compile(
    r'"(?>[^"\\]++|\\.)*+"?|%((?>[^\s,(){}=:;"^]++|[:;]++(?=[^\s=]))++)|Constant\]\[(\d++)'
    rf"| span={_COMMENT_TEXT}|/\*(?! ty=| span=){_COMMENT_TEXT}"
    r"|/\* ty=(?>[^* ]++|\*(?!/)| (?!span=))*+"
)
_BEFORE_SLOT = ("", "%", "Constant][", " span=", "/* span=")
_REFERENCES = {
    "ref": (Effect.WRITE, None),
    "ref_read": (Effect.READ, Access(reads=(0,))),
    "ref_write": (Effect.WRITE, Access(writes=(0,))),
}
_STATEFUL = ("memory.", "vm.", "debug")


class Term(NamedTuple):
    """An expression. In `form`, its operands are those of `children` that are not literals or globals."""

    kind: str
    """`variable`, `constant`, `global`, `word`, `literal` or `operation`; or what opens a body."""
    name: str = ""
    """The slot of a variable or a constant; else the text of the name or the literal."""
    form: Form | None = None
    children: tuple["Term", ...] = ()
    type: Type = UNKNOWN
    span: str = ""
    """A slot."""
    parameters: tuple["Declaration", ...] = ()

    @property
    def shown(self) -> str:
        """What stands for it in its user's form."""
        if self.kind in ("word", "literal"):
            return f"{self.name}: {self.type}" if self.type.text else self.name
        return "@" if self.kind == "global" else PLACEHOLDER


class Declaration(NamedTuple):
    slot: str
    type: Type = UNKNOWN
    detail: str = ""
    """Its device, and an annotation that differs from the inferred type."""
    span: str = ""
    is_let: bool = False


class Slots(dict[str, str]):
    def __missing__(self, slot: str) -> str:
        """A name that a stray `/*` hid from the numbering reaches the grammar as it was printed."""
        return slot


class Statement(NamedTuple):
    kind: str
    value: Term | None = None
    declarations: tuple[Declaration, ...] = ()
    text: str = ""
    continues: bool = False
    """It ends in a semicolon, so the block goes on."""


def _operation(name: str, children: Sequence[Term], attrs: dict[str, str] | None = None, **traits: Any) -> Term:
    form = Form(name, attrs or {}, (UNKNOWN,), ", ".join(child.shown for child in children), **traits)
    return Term("operation", "", form, tuple(children))


def _reference(name: str, children: Sequence[Term]) -> Term:
    effect, access = _REFERENCES[name]
    return _operation(f"core.{name}", children, effect=effect, access=access)


def _attributes(parts: Iterable[Any]) -> dict[str, str]:
    return {part[0]: part[1] for part in parts if type(part) is tuple and part[0] != "hash"}


def _annotate(term: Term, comments: Iterable[str]) -> Term:
    for comment in comments:
        printed, _, span = comment[2:-2].partition(" span=")
        if printed.startswith(" ty="):
            type = relay_type(printed[4:].strip())
            term = term._replace(type=type, form=term.form and replace(term.form, types=(type,)))
        term = term._replace(span=span.strip() or term.span)
    return term


class _Statements(Transformer[Any, Any]):
    def nested(self, parts: list[str]) -> str:
        return "".join(parts)

    type_group = value_group = nested

    def type(self, parts: list[str]) -> str:
        return "".join({"fn": "fn ", "->": " -> "}.get(part, part) for part in parts)

    def value(self, parts: list[str]) -> str:
        spaced = (part if part[0] in "([{" else f" {part}" for part in parts)
        return canonical("".join(spaced))

    def device(self, parts: list[str]) -> str:
        return parts[0]

    def attribute(self, parts: list[str]) -> tuple[str, str]:
        return parts[0][:-1], unquoted(parts[1])

    def declaration(self, parts: list[Any]) -> Declaration:
        variable, device, annotation, *comments = parts
        annotated = relay_type(annotation or "")
        inferred = _annotate(Term("variable", type=annotated), comments)
        detail = (device or "") + (f": {annotated}" if annotation and annotated != inferred.type else "")
        return Declaration(variable[1:], inferred.type, detail, inferred.span)

    def variable(self, parts: list[str]) -> Term:
        return Term("variable", parts[0][1:])

    def global_name(self, parts: list[str]) -> Term:
        return Term("global", parts[0][1:])

    def word(self, parts: list[str]) -> Term:
        return Term("word", str(parts[0]))

    def constant(self, parts: list[str]) -> Term:
        # `capture` puts a hash of the value into the name.
        digest = parts[0].partition(".hash_")[2].partition("]")[0]
        form = Form("core.constant", {"hash": digest} if digest else {}, types=(UNKNOWN,), inline=True)
        return Term("constant", parts[0].rpartition("[")[2][:-1], form)

    def literal(self, parts: list[str]) -> Term:
        return Term("literal", without_meta_indices(str(parts[0])))

    def call(self, parts: list[Any]) -> Term:
        callee, *arguments = (part for part in parts if isinstance(part, Term))
        attrs = _attributes(parts)
        if callee.kind != "word":
            return _operation("core.call", [callee, *arguments], attrs, effect=Effect.WRITE)
        if callee.name in _REFERENCES and not attrs:
            return _reference(callee.name, arguments)
        effect = Effect.WRITE if callee.name.startswith(_STATEFUL) else Effect.NONE
        return _operation(f"relay.{callee.name}", arguments, attrs, effect=effect)._replace(name=callee.name)

    def old_ref_read(self, parts: list[Term]) -> Term:
        return _reference("ref_read", parts)

    def old_ref_write(self, parts: list[Term]) -> Term:
        return _reference("ref_write", parts)

    def getitem(self, parts: list[Any]) -> Term:
        return _operation("core.getitem", parts[:1], {"index": parts[1][1:]})

    def tuple_value(self, parts: list[Term]) -> Term:
        return _operation("core.tuple", parts)

    def commented(self, parts: list[Any]) -> Term:
        return _annotate(parts[0], parts[1:])

    def signature(self, parts: list[Any]) -> Term:
        type_parameters, *listed, returns, _ = parts
        text = f"{type_parameters or ''}{f' -> {relay_type(returns)}' if returns else ''}".strip()
        form = Form(FUNCTION, function_attributes(_attributes(listed), "relay"), (UNKNOWN,), text)
        return Term("closure", form=form, parameters=tuple(part for part in listed if isinstance(part, Declaration)))

    def closure(self, parts: list[Term]) -> Term:
        return parts[0]

    def branch(self, parts: list[Any]) -> Term:
        return _operation("core.if", parts[:1])._replace(kind="if")

    def match(self, parts: list[Any]) -> Term:
        attrs = {"complete": str(parts[0] == "match")}
        return _operation("core.match", parts[1:2], attrs)._replace(kind="match")

    def block(self, _: list[Any]) -> Term:
        return _operation("core.block", ())._replace(kind="block")

    def let(self, parts: list[Declaration]) -> Declaration:
        return parts[0]._replace(is_let=True)

    def temporary(self, parts: list[str]) -> Declaration:
        return Declaration(parts[0][1:])

    def binding(self, parts: list[Any]) -> Statement:
        *binders, value, semicolon = parts
        return Statement("binding", value, tuple(binders), continues=semicolon is not None)

    def free_variable(self, parts: list[Any]) -> Statement:
        return Statement("free_variable", declarations=(parts[0],))

    def end(self, parts: list[Any]) -> Statement:
        return Statement("end", _annotate(Term("literal"), parts[:-1]), continues=parts[-1] is not None)

    def otherwise(self, _: list[Any]) -> Statement:
        return Statement("else")

    def variable_pattern(self, parts: list[Declaration]) -> Statement:
        # Not the usual placeholder, which is also the wildcard.
        return Statement("pattern", declarations=(parts[0],), text="%")

    def constructor_pattern(self, parts: list[Any]) -> Statement:
        name, *fields = parts
        text = f"{name or ''}({', '.join(field.text for field in fields)})" if fields or not name else str(name)
        return Statement("pattern", declarations=tuple(d for field in fields for d in field.declarations), text=text)

    def clause(self, parts: list[Any]) -> Statement:
        pattern: Statement = parts[0]
        return pattern._replace(kind="clause", value=parts[1] if isinstance(parts[1], Term) else None)

    def definition(self, parts: list[Any]) -> Statement:
        return Statement("definition", parts[1], text=parts[0][1:])

    def type_header(self, parts: list[Any]) -> Statement:
        return Statement("type", text=without_meta_indices(parts[0]), continues=parts[1] is not None)

    def constructor(self, parts: list[Any]) -> Statement:
        return Statement("constructor", text=without_meta_indices(parts[0] + (parts[1] or "")))


@cache
def _parser() -> QuickParser:
    rules = ["definition", "statement", "end", "clause", "type_header", "constructor"]
    return build_parser("relay", _Statements(), rules)


@per_outline
def _parse(text: str, rule: str) -> Statement:
    check_nesting(text)
    statement: Any = _parser().parse(text, start=rule)
    assert isinstance(statement, Statement)
    return statement


def parse_line(line: str, rule: str) -> tuple[Statement, dict[str, str]]:
    """Return the statement and what its slots hold. Raises `lark.UnexpectedInput`."""
    slots = Slots()

    def number(match: re.Match[str]) -> str:
        if match.lastindex is None:
            return match[0]
        slot = str(len(slots))
        slots[slot] = match[match.lastindex].strip()
        return _BEFORE_SLOT[match.lastindex] + slot

    try:
        return _parse(_VARYING.sub(number, line.strip()), rule), slots
    except UnexpectedInput:
        # The line as printed gives the error that the user can find.
        _parser().parse(line.strip(), start=rule)
        raise
