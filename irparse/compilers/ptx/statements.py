"""One PTX statement to a form, through grammars/ptx.lark."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from lark import Token, Transformer

from irparse.compilers.ptx import opcodes
from irparse.compilers.ptx.opcodes import FirstOperand
from irparse.errors import LimitError
from irparse.grammar import build_parser
from irparse.graph.piece import FUNCTION, Argument, Form
from irparse.graph.types import UNKNOWN, Type, dimension
from irparse.limits import MAX_NESTING
from irparse.quick_parser import QuickParser
from irparse.reading.driver import per_line, per_outline

_REGISTER = re.compile(rf"%(?!(?:{opcodes.SPECIAL_REGISTERS})(?![\w$]))([\w$]++)")
_HEXADECIMAL = re.compile(r"0[xX][\da-fA-F]{1,16}").fullmatch
_SPACES = ("reg", "param", "shared", "global", "local", "const", "tex")
_NOT_NAMES = ("_", "WARP_SZ")


class Instruction(NamedTuple):
    """The form's text has a `%` for each name. The guard comes last there, so that operands keep their positions."""

    form: Form
    names: tuple[str, ...]
    """Registers, labels and variables in that order. A register has its `%`, if it was declared with one."""
    written: int
    """How many of them, from the start, it writes."""
    keeps: bool
    """Whether those may keep their old values, as under a guard."""


class Variable(NamedTuple):
    """One declared name."""

    name: str
    attrs: dict[str, str]
    type: Type


class Header(NamedTuple):
    """A kernel or function without its body."""

    form: Form
    name: str
    arguments: tuple[Argument, ...]


class _Operand(NamedTuple):
    text: str
    names: tuple[str, ...]


def _joined(items: Sequence[Any]) -> _Operand:
    texts: list[str] = []
    names: list[str] = []
    for item in items:
        if isinstance(item, _Operand):
            texts.append(item.text)
            names += item.names
        elif item.type in ("REGISTER", "NAME") and item not in _NOT_NAMES:
            name, dot, element = item.partition(".")
            texts.append(f"%{dot}{element}")
            names.append(str(name))
        else:
            texts.append(", " if item == "," else str(int(item, 16)) if _HEXADECIMAL(item) else item)
    # Inline assembly writes `[ %rd1 + 0 ]` for `[%rd1]`.
    return _Operand("".join(texts).replace("+0]", "]"), tuple(names))


def _attributes(modifiers: Sequence[str]) -> dict[str, str]:
    """Each modifier is an attribute, and one that has parts, such as `shared::cta`, has the rest as its value."""
    attrs = {key: value for key, _, value in (modifier.partition("::") for modifier in modifiers)}
    return attrs | {"modifiers": ".".join(modifiers)} if modifiers else {}


def _declared(qualifiers: dict[str, str], name: str, sizes: Sequence[str]) -> Variable:
    element = next(filter(None, map(opcodes.named_type, qualifiers)), UNKNOWN)
    lanes = [word[1:] for word in qualifiers if word in ("v2", "v4", "v8")]
    shape = tuple(dimension(size.strip("[]<> ") or "?") for size in (*sizes, *lanes))
    count = Type("", shape=shape).size
    size = None if count is None or element.bytes is None else count * element.bytes
    text = "".join((element.text, *(f"[{length}]" for length in shape)))
    attrs = {key: value for key, value in qualifiers.items() if f".{key}" != element.text}
    if space := next((space for space in _SPACES if space in attrs), None):
        del attrs[space]
        attrs["space"] = space
    return Variable(name, attrs, Type(text, element.dtype, shape, None, "buffer", (), size) if shape else element)


class _Statements(Transformer[Any, Any]):
    group = operand = staticmethod(_joined)

    def parameters(self, items: list[Argument]) -> list[Argument]:
        return items

    def guard(self, items: list[Any]) -> _Operand:
        return _joined([item for item in items if item])

    def instruction(self, items: list[Any]) -> tuple[Instruction, bool]:
        """Also say whether its first register is the guard."""
        guard, mnemonic, *operands = items
        opcode, *modifiers = mnemonic.split(".")
        texts = [operand.text for operand in operands]
        first = opcodes.first_operand(mnemonic, texts)
        written = 0 if first is FirstOperand.READ else len(operands[0].names)
        attrs, text = _attributes(modifiers), ", ".join(texts)
        if guard:
            attrs["guard"] = "false" if guard.text.startswith("!") else "true"
        if special := re.search(r"%(\w[\w.]*+)", text):
            attrs["special"] = special[1]
        types = opcodes.result_types(opcode, modifiers, texts[0], written) if written else ()
        form = Form(f"ptx.{opcode}", attrs, types, text, opcodes.effect_of(opcode, modifiers, text))
        named = [*operands, guard] if guard else operands
        names = tuple(name for operand in named for name in operand.names)
        keeps = bool(written and (guard or first is FirstOperand.UPDATED or "%." in texts[0]))
        return Instruction(form, names, written, keeps), bool(guard) and guard.names == ("%",)

    def qualifiers(self, items: list[Token]) -> dict[str, str]:
        following = [*items[1:], ""]
        pairs = zip(items, following, strict=True)
        return {word[1:]: str(then) if then[:1].isdigit() else "" for word, then in pairs if word[0] == "."}

    def variable(self, items: list[Token]) -> tuple[str, list[str]]:
        return str(items[0]), [size for size in items[1:] if size]

    def declaration(self, items: list[Any]) -> list[Variable]:
        return [_declared(items[0], *variable) for variable in items[1:]]

    def parameter(self, items: list[Any]) -> Argument:
        name, attrs, type = _declared(items[0], *items[1])
        return Argument(name, type, f"{type.text} {sorted(attrs.items())}")

    def tuning(self, items: list[Token]) -> tuple[str, str]:
        return items[0][1:], ", ".join(items[1:])

    def header(self, items: list[Any]) -> Header:
        at = next(at for at, item in enumerate(items) if not (isinstance(item, Token) and item.type == "DIRECTIVE"))
        results, name, parameters, *tuning = items[at:]
        attrs = {word[1:]: "" for word in items[:at]} | dict(tuning)
        attrs["kind"] = next((kind for kind in ("entry", "func") if attrs.pop(kind, None) is not None), "prototype")
        # A function writes its results into parameters of their own.
        returned = [argument._replace(text=f"result {argument.key}") for argument in results or ()]
        return Header(Form(FUNCTION, attrs, function=True), str(name), (*(parameters or ()), *returned))


@cache
def _parser() -> QuickParser:
    return build_parser("ptx", _Statements(), ["instruction", "declaration", "header"])


@per_outline
def _parse(text: str, start: str) -> Any:
    return _parser().parse(text, start)


@per_line
def parse_instruction(text: str) -> Instruction:
    """Parse one instruction. This and the parsers below raise `lark.UnexpectedInput`."""
    if len(text) > MAX_NESTING and sum(map(text.count, "([{")) > MAX_NESTING:
        raise LimitError(f"an instruction has more than {MAX_NESTING:,} brackets")
    parts = _REGISTER.split(text)
    outline, in_guard = _parse("%".join(parts[::2]), "instruction")
    printed = parts[1::2]
    registers = iter(printed[1:] + printed[:1] if in_guard else printed)
    names = tuple(f"%{next(registers, '')}" if name == "%" else name for name in outline.names)
    return Instruction(outline.form, names, *outline[2:])


def parse_declaration(text: str) -> list[Variable]:
    """The variables that a declaration names, leaving out any initial value."""
    variables: list[Variable] = _parse(text, "declaration")
    return variables


def parse_header(text: str) -> Header:
    """Parse a function's text up to its body or its `;`."""
    header: Header = _parse(text, "header")
    return header
