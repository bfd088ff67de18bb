"""Edits of one instruction's text."""

import re
from collections.abc import Callable, Mapping

from irparse.compilers.xla.hlo.shapes import COMMENT
from irparse.reading.syntax import STRING, split_commas
from irparse.views.op import Op

_HEAD = re.compile(r"\s*+(?>ROOT )?+%?+([\w.\-]++) = ")
_OPCODE = re.compile(r"\s(?!b\()([a-z][\w\-]*+)\(")
_PARENTHESIS = re.compile(r"[()]")
_OPERAND = re.compile(r"(?<![^\s/])(%?+)([\w.\-]++(?>#\d++)*+)(?=\s*+(?:,|$))")
_PREDECESSORS = re.compile(r", control-predecessors=\{([^{}]*+)\}")
_METADATA = re.compile(rf'{STRING}|, metadata=\{{(?>[^{{}}"]++|{STRING}|\{{[^{{}}]*+\}})*+\}}')


def sigil_of(op: Op) -> str:
    """Return the `%` that starts names, if the dump prints one."""
    return "%" if "%" in op.text.lstrip().partition("(")[0][:8] else ""


def with_operands(text: str, edit: Callable[[str], str]) -> str:
    """Replace what stands between the parentheses of an instruction, unless that is a literal."""
    opcode = _OPCODE.search(text)
    if opcode is None or opcode[1] in ("constant", "parameter"):
        return text
    depth = 1
    for bracket in _PARENTHESIS.finditer(text, opcode.end()):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return text[: opcode.end()] + edit(text[opcode.end() : bracket.start()]) + text[bracket.start() :]
    return text


def with_type(text: str, type: str) -> str:
    """Replace the shape of an instruction's result."""
    head, opcode = _HEAD.match(text), _OPCODE.search(text)
    return text[: head.end()] + type + text[opcode.start() :] if head and opcode else text


def listed(text: str) -> list[str]:
    """Split a list of operands or shapes. The `<` of a bounded dimension opens no bracket."""
    return [item.replace("\0", "<=") for item in split_commas(COMMENT.sub("", text).replace("<=", "\0"))]


def renamed(text: str, names: Mapping[str, str]) -> str:
    """Rename an instruction, its operands and its control predecessors, and nothing that only looks like them."""

    def new_name(operand: str) -> str:
        whole, mark, indices = operand.partition("#")
        return names.get(operand) or names.get(whole, whole) + mark + indices

    def rename(operands: str) -> str:
        return _OPERAND.sub(lambda match: match[1] + new_name(match[2]), operands)

    if head := _HEAD.match(text):
        text = text[: head.start(1)] + names.get(head[1], head[1]) + text[head.end(1) :]
    text = _PREDECESSORS.sub(lambda match: f", control-predecessors={{{rename(match[1])}}}", text)
    return with_operands(text, rename)


def with_predecessors(text: str, kept: Mapping[str, str]) -> str:
    """Drop the control predecessors that are not among these."""

    def filtered(match: re.Match[str]) -> str:
        names = [name for name in split_commas(match[1]) if name.removeprefix("%") in kept]
        return f", control-predecessors={{{', '.join(names)}}}" if names else ""

    return _PREDECESSORS.sub(filtered, text)


def without_metadata(text: str) -> str:
    """Remove the metadata of all instructions in a text."""
    return _METADATA.sub(lambda match: match[0] if match[0].startswith('"') else "", text)
