"""An operator's arguments and results, read alike from every format.

FX prints literals in the call. TorchScript and torch-mlir pass them as operands that constants define. The lazy IR has
only tensors for operands, and the rest for attributes.
"""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from irparse.graph.piece import Ref
from irparse.graph.site import Site
from irparse.graph.types import UNKNOWN, Type, leaves, total_bytes
from irparse.reading.syntax import split_commas

GETITEM = "operator.getitem"
_OPERAND = re.compile(r"""'(?>[^'\\]++|\\.)*+'?|"(?>[^"\\]++|\\.)*+"?|(%)""").finditer
_INTEGER = re.compile(r"-?\d{1,19}(?![\w.])").match
_BARE_LIST = re.compile(r"-?\d++(?> -?\d++)++").fullmatch
_TRUTH = {"True": 1, "true": 1, "False": 0, "false": 0}
_CONSTANTS = ("prim.Constant", "torch.constant.")
_LISTS = ("prim.ListConstruct", "prim.TupleConstruct")
_NO_TENSOR = re.compile(r"(?:Sym)?(?:int|float|bool|Scalar|None|str|Device)|!torch\.(?!v?tensor|\w++<v?tensor)").match


class Value(NamedTuple):
    """One argument. What is neither printed nor an operand, such as an argument left at its default, is empty."""

    text: str = ""
    """Its text, if it is a literal."""
    type: Type = UNKNOWN
    ref: Ref | None = None
    items: tuple["Value", ...] | None = None
    """Its items, if it is a list."""

    @property
    def absent(self) -> bool:
        """It is left out, or None."""
        return self.text == "None" or self == Value()

    @property
    def shape(self) -> tuple[int | str, ...]:
        """Empty if it is not printed."""
        return self.type.shape or ()

    @property
    def string(self) -> str:
        """Its text without quotes."""
        return self.text.strip("\"'")

    def integer(self, default: int | None = None) -> int | None:
        """A number or a truth value, or `default` if it is absent. None if it is only known at run time."""
        if self.absent:
            return default
        match = _INTEGER(self.text)
        return int(match[0]) if match else _TRUTH.get(self.text.partition(" ")[0])

    def integers(self, length: int = 1, default: int | None = None) -> list[int] | None:
        """A list of numbers, where a single one stands for `length` of them."""
        found = [item.integer(default) for item in self.items or (self if self.items is None else Value(),)]
        numbers = [number for number in found if number is not None]
        return None if len(numbers) < len(found) else numbers * length if len(numbers) == 1 else numbers


def _literal(text: str) -> Value:
    if text[:1] in ("[", "(") and text[-1] in "])":
        return Value(text, items=tuple(map(Value, split_commas(text[1:-1]))))
    # PyTorch's own lazy backend prints a list with nothing but spaces between.
    return Value(text, items=tuple(map(Value, text.split()))) if _BARE_LIST(text) else Value(text)


def _operand(site: Site, ref: Ref, in_list: bool = False) -> Value:
    value, definer = Value("", site.piece.type_of(ref), ref), site.definer(ref)
    if definer and definer.name.startswith(_CONSTANTS) and value.type.kind != "tensor":
        return _literal(definer.attrs.get("value") or definer.form.text or "None")
    if definer and definer.name.endswith(_LISTS) and not in_list:
        return value._replace(items=tuple(_operand(site, item, True) for item in definer.node.operands))
    return value


def _printed(site: Site) -> tuple[list[Value], dict[str, Value]]:
    """FX's positional and named arguments. Each `%` stands for the next operand."""
    operands, positions = site.node.operands, count()

    def leaf(text: str) -> Value:
        taken = [next(positions) for match in _OPERAND(text) if match[1]]
        if text == "%" and taken[0] < len(operands):
            return Value("", site.piece.type_of(operands[taken[0]]), operands[taken[0]])
        return _literal(text)

    def argument(text: str) -> Value:
        if text[:1] in ("[", "(") and text[-1] in "])":
            return Value(text, items=tuple(map(leaf, split_commas(text[1:-1]))))
        return leaf(text)

    positional = [argument(text) for text in split_commas(site.form.text[1:-1])]
    return positional, {key: argument(text) for key, text in sorted(site.attrs.items())}


class Arguments:
    """An operator's arguments, by position or by name. `signature` names the first parameters in order."""

    def __init__(self, site: Site, signature: str = "") -> None:
        names = signature.split()
        if site.program.format in ("fx", "inductor"):
            self.positional, self._named = _printed(site)
        else:
            self.positional = [_operand(site, ref) for ref in site.node.operands]
            self._named = {key: _literal(text) for key, text in site.attrs.items()}
        self._named = {**dict(zip(names, self.positional, strict=False)), **self._named}

    def __getitem__(self, key: int | str) -> Value:
        if isinstance(key, str):
            return self._named.get(key, Value())
        return self.positional[key] if key < len(self.positional) else Value()

    def tensors(self) -> list[Type]:
        """The types of the operands that are or may be tensors, with lists taken apart. `out` is only written."""
        given = (*self.positional, *(value for name, value in self._named.items() if name != "out"))
        values = {id(value): value for value in given}.values()
        leaves = (leaf for value in values for leaf in (value.items if value.items is not None else (value,)))
        return [leaf.type for leaf in leaves if leaf.ref and may_be_tensor(leaf.type)]


def may_be_tensor(type: Type) -> bool:
    """False for what is seen to be a number, a list of numbers, a string or None."""
    return type.kind != "scalar" and not _NO_TENSOR(type.text)


def result_types(site: Site) -> Sequence[Type]:
    """The types of its results, with tuples taken apart."""
    return leaves(site.form.types)


def result(site: Site) -> Type:
    """The type of its first result."""
    return next(iter(result_types(site)), UNKNOWN)


def first_input(site: Site) -> Type:
    """The type of its first operand."""
    return site.piece.type_of(site.node.operands[0]) if site.node.operands else UNKNOWN


def written_bytes(site: Site) -> int | None:
    """The bytes of the tensors among its results."""
    tensors = [type for type in result_types(site) if may_be_tensor(type)]
    return total_bytes(tensors) if tensors else 0


def traffic(site: Site) -> int | None:
    """Each tensor is read once, and each result written once."""
    tensors = Arguments(site).tensors()
    read, written = total_bytes(tensors) if tensors else 0, written_bytes(site)
    return None if read is None or written is None else read + written
