"""Removing operations, and replacing them by their bodies."""

import re
from collections import Counter

from irparse.reading.syntax import STRING
from irparse.rewrite.draft import Draft, indent_of, refusal
from irparse.views.module import Module
from irparse.views.op import Op

_ENDINGS = (".return", ".yield", ".terminator", ".condition", ".br", ".cond_br", ".ret", ".unreachable", ".switch")
# What only describes the operation around it, and goes with that.
_DESCRIPTIONS = ("relax.output", "tir.reads", "tir.writes")
_BOUND_TO_OWNER = ("tir.axis", "tir.init", "tir.where", "tir.match_buffer")
_BLOCK_ATTRIBUTES = re.compile(r"\s*+(?:T\.s?block_attr|tir\.attrs)\(")
_MLIR_VALUE = re.compile(rf"{STRING}?|%([\w$.\-]++)")
_HLO_NAME = re.compile(rf"{STRING}?|(?<![\w.\-])(%?)([\w.\-]++)(?![(\[=])")


def remove(module: Module, selector: str) -> Module:
    """A new module without the operations that match. Refuses to leave a value without a definition."""
    draft = Draft(module)
    matches = module.find(selector)
    for op in matches:
        if op.line in draft.lines:
            _check_own_lines(op, set())
            if op.name.endswith(_ENDINGS) or "root" in op.attributes:
                raise refusal(op, "its body would have no end")
            draft.delete(op.line, op.end_line)
    draft.check_definitions()
    draft.fill_empty_bodies([parent for op in matches if (parent := op.parent)])
    return draft.finish()


def unwrap(module: Module, selector: str) -> Module:
    """A new module in which the operations that match are replaced by their bodies."""
    draft = Draft(module)
    matches = module.find(selector)
    selected = set(matches)
    taken = {name for op in module.walk() for name in op.node.names} if module.format in ("mlir", "hlo") else set()
    for op in matches:
        if module.format == "hlo":
            _inline(draft, op, taken)
        else:
            _check_own_lines(op, selected)
            _lift_body(draft, op, selected)
    if module.format == "mlir":
        _rename_clashes(draft, matches, taken)
    draft.check_definitions()
    draft.fill_empty_bodies([parent for op in matches if (parent := op.parent)])
    return draft.finish()


def _check_own_lines(op: Op, together: set[Op]) -> None:
    if op.node.form.inline:
        raise refusal(op, "it is part of a larger statement")
    parent = op.parent
    if parent and parent.line == op.line and parent not in together and op.name != "core.function":
        raise refusal(op, f"it shares its line with the {parent.name} around it")


def _lift_body(draft: Draft, op: Op, selected: set[Op]) -> None:
    blocks = [block for region in op.regions for block in region if block.ops]
    if op.is_function or op.name == "core.module":
        raise refusal(op, "its body cannot stand alone")
    if not op.regions and op.name != "tir.attr":
        raise refusal(op, "it has no body here")
    if len(blocks) > 1:
        raise refusal(op, "it has more than one body")
    children = blocks[0].ops if blocks else ()
    if bound := next((child for child in children if child.name in _BOUND_TO_OWNER), None):
        raise refusal(op, f"the {bound.name} at line {bound.location.line} has no meaning outside it")
    if not children:
        draft.delete(op.line, op.end_line)
        return
    first, last = min(child.line for child in children), max(child.end_line for child in children)
    if first == op.line:
        # The loops of one T.grid share a line, and go together or not at all.
        if not all(child in selected for child in children):
            raise refusal(op, "its body starts on its own line")
        return
    draft.delete(op.line, first - 1)
    if op.end_line > last:
        draft.delete(op.end_line, op.end_line)
    for child in children:
        if child.name in _DESCRIPTIONS or child.name.endswith(_ENDINGS):
            draft.delete(child.line, child.end_line)
    shift = max(len(indent_of(draft.original(first))) - len(indent_of(draft.original(op.line))), 0)
    depth = indent_of(draft.original(first))
    for number in range(first, last + 1):
        if number in draft.lines:
            if _BLOCK_ATTRIBUTES.match(draft.original(number)) and indent_of(draft.original(number)) == depth:
                draft.delete(number, number)
            else:
                line = draft.lines[number]
                draft.lines[number] = line[min(shift, len(indent_of(line))) :]


def _fresh(name: str, taken: set[str], counts: Counter[str], pattern: str) -> str:
    while (candidate := pattern.format(name, counts[name] + 1)) in taken:
        counts[name] += 1
    taken.add(candidate)
    return candidate


def _rename_clashes(draft: Draft, matches: list[Op], taken: set[str]) -> None:
    """Sibling regions reuse names, which would now be defined twice."""
    definitions: dict[Op | None, Counter[str]] = {}
    counts: Counter[str] = Counter()
    for op in matches:
        if op.function not in definitions:
            everything = list(op.function.walk() if op.function else op.module.walk())
            arguments = (a.name or "" for o in everything for region in o.regions for b in region for a in b.arguments)
            definitions[op.function] = Counter([*(name for o in everything for name in o.node.names), *arguments])
        own = (name for child in op.children for name in child.node.names if "#" not in name)
        clashes = [name for name in own if definitions[op.function][name] > 1]
        renamed = {name: _fresh(f"v{name}" if name.isdigit() else name, taken, counts, "{}_{}") for name in clashes}
        for number in range(op.line, op.end_line + 1) if renamed else ():
            if number in draft.lines:
                draft.lines[number] = _rename_values(draft.lines[number], renamed)


def _rename_values(text: str, names: dict[str, str]) -> str:
    return _MLIR_VALUE.sub(lambda m: f"%{names[m[1]]}" if m[1] in names else m[0], text)


def _inline(draft: Draft, call: Op, taken: set[str]) -> None:
    """In HLO the body of a call or fusion is its computation, which stays in the module for its other callers."""
    if call.name not in ("hlo.call", "hlo.fusion") or len(call.callees) != 1:
        raise refusal(call, "it has no body that could stand in its place")
    if call.node.controls:
        raise refusal(call, "its control predecessors would be lost")
    body = call.callees[0].children
    root = next((op for op in body if "root" in op.attributes), body[-1] if body else None)
    if root is None or root.name == "hlo.parameter":
        raise refusal(call, "its computation only returns a parameter")
    operands = {str(at): value.name or "" for at, value in enumerate(call.operands)}
    counts: Counter[str] = Counter()
    names = {}
    for op in body:
        own = op.node.names[0]
        if op.name == "hlo.parameter":
            names[own] = operands.get(op.attributes["number"], own)
        else:
            names[own] = call.node.names[0] if op == root else _fresh(own, taken, counts, "{}.inlined.{}")
    indent = indent_of(draft.original(call.line))
    lines = []
    for op in (op for op in body if op.name != "hlo.parameter"):
        head, _, rest = op.text.strip().removeprefix("ROOT ").partition(" = ")
        used = {value.name for value in op.operands} | {op.piece.nodes[h].names[0] for h, _ in op.node.controls}
        rest = _rename_operands(rest, {name: new for name, new in names.items() if name in used})
        marker = "ROOT " if op == root and "root" in call.attributes else ""
        lines.append(f"{indent}{marker}{'%' * head.startswith('%')}{names[op.node.names[0]]} = {rest}")
    draft.lines[call.line] = "\n".join(lines)


def _rename_operands(text: str, names: dict[str, str]) -> str:
    return _HLO_NAME.sub(lambda m: m[1] + names[m[2]] if m[2] in names else m[0], text)
