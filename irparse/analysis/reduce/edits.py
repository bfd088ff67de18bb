"""Removes statements from a body that stays where it is, with its arguments and results."""

from collections.abc import Collection, Mapping

from irparse.analysis.reduce.parts import Parts, has_own_lines, reread, resolved
from irparse.knowledge.reductions import Body
from irparse.knowledge.syntaxes import syntax_of
from irparse.rewrite.draft import Draft, leading_space
from irparse.views.module import Module
from irparse.views.op import Op, Value


def removable(parts: Parts, body: Body) -> list[Op]:
    """Return the statements that the body's syntax does not need."""
    syntax = syntax_of(parts.module.format)
    fixed = (*syntax.descriptions, *syntax.bound_to_owner)

    def is_fixed(op: Op) -> bool:
        if op.name in fixed or not has_own_lines(op) or parts.cutter.partners(op):
            return True
        if any(user.name in fixed and user.parent == op.parent for user in op.users):
            return True
        # A result that no terminator names is known by its place or by a mark.
        return any(value in body.results and not value.users for value in op.results)

    return [op for op in body.statements if not is_fixed(op)]


def without(parts: Parts, body: Body, removed: Collection[Op]) -> Module:
    """Remove statements, and what only they used. Their users get an operand of the same type, or a constant."""
    draft = Draft(parts.module)
    optional = set(removable(parts, body))
    statements = set(body.statements)
    last_lines = {user for value in body.results for user in value.users if user not in statements}
    live = {*body.results, *(value for user in last_lines for value in user.operands)}
    counters = _counters(parts, body)
    aliases: dict[Value, Value] = {}
    for op in reversed(body.statements):
        wanted = [value for value in op.results if value in live]
        had_users = any(value.users for value in op.results)
        if op in optional and not wanted and (op in removed or had_users):
            draft.delete(op.line, op.end_line)
            continue
        if op in removed and op not in counters:
            stand_ins = {value: other for value in wanted if (other := _stand_in(parts, op, value))}
            if wanted and len(stand_ins) == len(wanted):
                aliases |= stand_ins
                live.update(stand_ins.values())
                draft.delete(op.line, op.end_line)
                continue
            if op.operands and (filler := parts.cutter.filler(op)):
                draft.replace(op, leading_space(op.text) + filler)
                continue
        live.update(parts.uses(op))
    rename_uses(parts, draft, {value: resolved(value, aliases).name or "" for value in aliases})
    draft.fill_empty_bodies([parent for op in removed if (parent := op.parent)])
    return without_unused(parts, draft.finish().text)


def without_unused(parts: Parts, text: str) -> Module:
    """Read an edit of the module, and drop the functions that its roots no longer call."""
    edited = Parts(reread(parts.module, text), parts.cutter)
    names = {root.symbol for root in parts.roots}
    return edited.write(edited.needed(op for op in edited.definitions if op.symbol in names))


def _counters(parts: Parts, body: Body) -> set[Op | None]:
    """Return what may compute a loop's counter or condition. Without it the loop might never end."""
    found: set[Op | None] = set()
    waiting = list(body.results)
    for value in waiting:
        is_count = value.type.size == 1 and (value.type.dtype or "").startswith(("i", "u", "bool"))
        if is_count and value.op and value.op not in found:
            found.add(value.op)
            waiting += parts.uses(value.op)
    return found


def _stand_in(parts: Parts, op: Op, value: Value) -> Value | None:
    alike = (other for other in parts.uses(op) if other.name and other.type.text == value.type.text)
    return next(alike, None) if value.type.text else None


def rename_uses(parts: Parts, draft: Draft, names: Mapping[Value, str]) -> None:
    """Make the users of these values use other names."""
    by_line: dict[int, dict[str, str]] = {}
    for value, name in names.items():
        for number in {number for user in value.users for number in range(user.line, user.end_line + 1)}:
            by_line.setdefault(number, {})[value.name or ""] = name
    for number in by_line.keys() & draft.lines.keys():
        draft.lines[number] = parts.cutter.renamed(draft.lines[number], by_line[number])
