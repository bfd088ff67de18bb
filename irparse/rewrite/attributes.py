"""Removing an attribute from the operations that have it."""

import re

from irparse.knowledge.syntaxes import EditSyntax
from irparse.rewrite.draft import Draft, refusal
from irparse.rewrite.operations import unwrap
from irparse.views.module import Module
from irparse.views.op import Op

_TOKEN = re.compile(r'"(?>[^"\\\n]++|\\.)*+"?|[\w.$\-]++(?!>)|->|[^\s]')
_BRACKETS = dict.fromkeys("([{<", 1) | dict.fromkeys(")]}>", -1)


def remove_attr(module: Module, name: str, selector: str = "*") -> Module:
    """Return a module in which the matches lack the attribute. A `tir.attr` of that key is unwrapped."""
    module = module.as_printed()
    draft = Draft(module)
    unlisted = name in draft.syntax.unlisted_attributes
    matches = module.find(selector)
    holders = [op for op in matches if name in op.attributes or (unlisted and op.node.loc)]
    for op in holders:
        _cut(draft, op, name)
    edited = draft.finish()
    before, after = (sum(name in op.attributes for op in m.walk()) for m in (module, edited))
    if not unlisted and before - after != len(holders):
        raise refusal(holders[0], f"{name} is part of its syntax")
    for holder, key in draft.syntax.attribute_operations.items():
        if any(op.name == holder and op.attributes.get(key, "").strip('"') == name for op in matches):
            quoted = name.replace('"', '\\"')
            edited = unwrap(edited, f'{holder}[{key}="{quoted}"]:not(:not({selector}))')
    return edited


def _own_line_ranges(op: Op) -> list[range]:
    """Return the lines that belong to none of its children: its header, its end and its attribute statements."""
    ranges = []
    start = op.line
    for child in op.children:
        if child.line > op.line:
            ranges.append(range(start, child.line))
            start = max(start, child.end_line + 1)
    return [lines for lines in (*ranges, range(start, op.end_line + 1)) if lines]


def _cut(draft: Draft, op: Op, name: str) -> None:
    syntax = draft.syntax
    for lines in _own_line_ranges(op):
        numbers = [number for number in lines if number in draft.lines]
        text = "\n".join(draft.lines[number] for number in numbers)
        if span := _entry(text, name, syntax, flag=op.attributes.get(name) == "true"):
            edited = f"{text[: span[0]]}\0{text[span[1] :]}"
            if syntax.left_empty:
                edited = syntax.left_empty.sub("", edited)
            draft.delete(lines[0], lines[-1])
            if edited.strip():
                edited = edited.replace("\0", "")
                draft.lines[numbers[0]] = edited if text.endswith("\n") else edited.removesuffix("\n")
            return
    raise refusal(op, f"{name} is part of its syntax")


def _nesting(token: str, angles: bool) -> int:
    """Return 1 for a token that opens a bracket, -1 for one that closes it, and else 0."""
    return _BRACKETS.get(token, 0) if angles or token not in ("<", ">") else 0


def _entry(text: str, name: str, syntax: EditSyntax, *, flag: bool) -> tuple[int, int] | None:
    """Find the least deeply nested `name = value`, with one of the commas beside it."""
    tokens = list(_TOKEN.finditer(text))
    angles = syntax.angle_brackets
    openers: list[str] = []
    found: tuple[int, int] | None = None
    for at, token in enumerate(tokens):
        before = tokens[at - 1][0] if at else ""
        after = tokens[at + 1][0] if at + 1 < len(tokens) else ""
        if token[0].strip('"!') == name:
            if syntax.bare_attributes and flag and before != ",":
                return token.start() - 1, token.end()
            keyed = after in ("=", ":") or (angles and after in (",", "}")) or syntax.bare_attributes
            listed = before in (",", "{", "(", "[") and (not angles or openers[-1:] == ["{"])
            if keyed and listed and (found is None or len(openers) < found[0]):
                found = (len(openers), at)
        if (step := _nesting(token[0], angles)) > 0:
            openers.append(token[0])
        elif step and openers:
            openers.pop()
    return _entry_span(tokens, found[1], angles) if found else None


def _entry_span(tokens: list[re.Match[str]], key: int, angles: bool) -> tuple[int, int]:
    depth = 0
    end = key
    while end < len(tokens):
        token = tokens[end][0]
        depth += _nesting(token, angles)
        if depth < 0 or (token == "," and not depth):
            break
        end += 1
    if tokens[key - 1][0] == ",":
        return tokens[key - 1].start(), tokens[end - 1].end()
    more = end + 1 < len(tokens) and tokens[end][0] == ","
    return tokens[key].start(), tokens[end + 1].start() if more else tokens[end - 1].end()
