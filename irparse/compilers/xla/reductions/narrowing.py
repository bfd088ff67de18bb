"""Narrows what a loop carries, and what a call or a fusion is given."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from irparse.compilers.xla.hlo.shapes import tuple_members
from irparse.compilers.xla.reductions.instructions import listed, renamed, with_operands, with_type
from irparse.knowledge.reductions import Slots
from irparse.rewrite.draft import Draft
from irparse.views.module import module_holding
from irparse.views.op import Op

_ELEMENT = "hlo.get-tuple-element"
_SIGNATURE = re.compile(r" \(.*\{$")
_INDEX = re.compile(r"(?<=, index=)\d++")
_NUMBER = re.compile(r"(?<= parameter\()\d++")


def root_of(computation: Op) -> Op:
    """Return the instruction that is marked, or else the last."""
    ops = computation.children
    return next((op for op in ops if "root" in op.attributes), ops[-1])


def parameters_of(computation: Op) -> list[Op]:
    """Return them in the order of their numbers."""
    ops = [op for op in computation.children if op.name == "hlo.parameter"]
    return sorted(ops, key=lambda op: int(op.attributes["number"]))


def slots_of(op: Op) -> Slots | None:
    """Return None unless the operation alone calls its computations, and uses them in the usual way."""
    if op.name not in ("hlo.while", "hlo.call", "hlo.fusion") or "sharding" in op.attributes:
        return None
    own = set(op.node.symbols)
    pieces = (piece for piece in op.module.program.pieces if not own.isdisjoint(piece.symbols))
    if sum(not own.isdisjoint(node.symbols) for piece in pieces for node in piece.nodes) != 1:
        return None
    if op.name != "hlo.while":
        return None if "output_to_operand_aliasing" in op.attributes else Slots(1, partial(_with_used_parameters, op))
    # Callees are in the order of their attributes' names.
    body, condition = op.callees
    tuples = (op.inputs[0], root_of(body))
    unpacked = (op, *parameters_of(body), *parameters_of(condition))
    if any(each.name != "hlo.tuple" for each in tuples) or "root" in op.attributes:
        return None
    if any(user.name != _ELEMENT for each in unpacked for user in each.users):
        return None
    return Slots(len(tuple_members(op.type)), partial(_with_slots, op))


def _only(positions: Sequence[int], text: str) -> str:
    items = listed(text)
    return ", ".join(items[at] for at in positions)


def _finish(draft: Draft, computations: Iterable[Op]) -> str:
    for computation in computations:
        draft.lines[computation.line] = _SIGNATURE.sub(" {", draft.lines[computation.line])
    return draft.finish().text


def _with_used_parameters(call: Op, _: Sequence[int]) -> str:
    draft = Draft(module_holding(call))
    parameters = parameters_of(call.callees[0])
    kept = [at for at, op in enumerate(parameters) if op.users or "root" in op.attributes]
    for at, op in enumerate(parameters):
        draft.delete(op.line, op.end_line)
        if at in kept:
            draft.lines[op.line] = _NUMBER.sub(str(kept.index(at)), op.text, count=1)
    draft.replace(call, with_operands(call.text, partial(_only, kept)))
    return _finish(draft, call.callees) if len(kept) < len(parameters) else call.module.text


def _with_slots(loop: Op, wanted: Sequence[int]) -> str:
    """Keep the wanted elements, those that are used after the loop, and those that they or the condition need."""
    body, condition = loop.callees
    start, end = loop.inputs[0], root_of(body)
    carried = [*parameters_of(body), *parameters_of(condition)]
    used = {int(user.attributes["index"]) for user in loop.users}.union(wanted)
    waiting = [root_of(condition), *(end.inputs[at] for at in used)]
    live, kept = set(waiting), used
    for op in waiting:
        needed = list(op.inputs)
        if op.name == _ELEMENT and needed[0] in carried:
            kept.add(int(op.attributes["index"]))
            needed.append(end.inputs[int(op.attributes["index"])])
        waiting += set(needed) - live
        live.update(needed)
    order = sorted(kept)
    type = f"({', '.join(tuple_members(loop.type)[at].text for at in order)})"
    draft = Draft(module_holding(loop))
    for op in (*body.children, *condition.children):
        if op not in live and op != end and op not in carried:
            draft.delete(op.line, op.end_line)
    draft.replace(end, with_type(with_operands(end.text, partial(_only, order)), type))
    for op in (loop, *carried):
        draft.replace(op, with_type(with_operands(op.text, _bare), type))
        for user in (user for user in op.users if user.line in draft.lines):
            index = str(order.index(int(user.attributes["index"])))
            draft.replace(user, _INDEX.sub(index, with_operands(user.text, _bare), count=1))
    # Other operations may use the tuple that the loop starts with.
    names = {start.node.names[0]: f"{loop.node.names[0]}.start{len(order)}"}
    narrow = renamed(with_type(with_operands(start.text, partial(_only, order)), type), names)
    draft.lines[loop.line] = f"{narrow}\n{renamed(draft.lines[loop.line], names)}"
    if start.users == (loop,):
        draft.delete(start.line, start.end_line)
    # The loop's configuration names its counter by position.
    draft.lines[loop.line] = re.sub(r", backend_config=\{.*\}", "", draft.lines[loop.line])
    return _finish(draft, loop.callees) if len(order) < len(end.operands) else loop.module.text


def _bare(operand: str) -> str:
    return operand.rpartition(" ")[2]
