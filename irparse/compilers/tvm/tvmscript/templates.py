"""Lets lines that differ only in the names of values share one plan. Few lines are then parsed."""

import keyword
import re

from irparse.compilers.tvm.tvmscript.lines import LAMBDA
from irparse.compilers.tvm.tvmscript.plans import Dialect, Kind, Plan, PlannedNode
from irparse.compilers.tvm.tvmscript.vocabulary import ATTRIBUTE_OWNERS
from irparse.graph.piece import Argument

_MARK = "_nth_"
_RESERVED = frozenset((*keyword.kwlist, "metadata"))
_VALUE = r"[A-Za-z_]\w*+(?=[\[\]), :]|\.data\b|\.view\(|$)(?! \()"
_OTHER = rf'[^\w".]++|\.\w*+|"(?>[^"\\]++|\\.)*+"?|(?!{_VALUE})\w++'
_TEXT_AND_VALUE = re.compile(rf"((?>{_OTHER})*+)(\w*+)")
_UNSUITED = ("def ", "@", *(f"T.{word}(" for word in ATTRIBUTE_OWNERS))
_RENAMED_KINDS = (Kind.PLAIN, Kind.SCOPE, Kind.IF)


def template_of(code: str, dialect: Dialect) -> tuple[str, dict[str, str]] | None:
    """The line with its values numbered, and the name that each number stands for."""
    if code.startswith(_UNSUITED) or "lambda " in code or LAMBDA in code or "'" in code or _MARK in code:
        return None
    numbers = {"": ""}
    parts: list[str] = []
    for text, name in _TEXT_AND_VALUE.findall(code):
        if name not in numbers:
            numbers[name] = name if name in _RESERVED else f"{_MARK}{len(numbers)}"
        parts += (text, numbers[name])
    if not dialect.modules.isdisjoint(numbers) or (dialect.relax and dialect.prefix in numbers):
        return None
    return "".join(parts), dict(zip(numbers.values(), numbers, strict=True))


def is_reusable(plan: Plan) -> bool:
    """Whether a template's plan has names only where `renamed` finds them, and none in a type."""
    if plan.kind not in _RENAMED_KINDS:
        return False
    texts: list[str] = []
    for step in (*plan.inline, *plan.steps):
        form = step.form
        texts += (form.text, form.type_key or "", *form.attrs, *form.attrs.values())
        for type in form.types:
            texts.append(type.text)
    return _MARK not in " ".join(texts)


def renamed(plan: Plan, names: dict[str, str]) -> Plan:
    steps = plan.steps
    if steps[0].names or steps[0].arguments or len(steps) > 1:
        steps = tuple([_renamed_step(step, names) for step in steps])
    inputs = tuple(map(names.get, plan.inputs, plan.inputs))
    return Plan(plan.kind, steps, plan.inline, inputs, plan.constants, plan.note, plan.may_assign)


def _renamed_step(step: PlannedNode, names: dict[str, str]) -> PlannedNode:
    form, pick, symbols, inherits_dtype, results, arguments = step
    if arguments:
        arguments = tuple([Argument(names.get(name, name), type, text) for name, type, text in arguments])
    return PlannedNode(form, pick, symbols, inherits_dtype, tuple(map(names.get, results, results)), arguments)
