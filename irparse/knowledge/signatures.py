"""What a compiled function was given. It tells modules of one name apart, and says why one was compiled again."""

from typing import NamedTuple

from irparse.graph.piece import ENTRY, digest_of
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.graph.types import Type


def spelt(type: Type) -> str:
    """Spell an array's type alike for every format, as `bf16[4,256]`."""
    return f"{type.dtype}[{','.join(map(str, type.shape))}]" if type.dtype and type.shape is not None else type.text


class Parameter(NamedTuple):
    """One argument of a module's entry function."""

    name: str | None
    """The name that the model's code gives it, if the dump says."""
    type: Type
    sharding: str | None = None
    donated: bool = False
    weak: bool = False
    """The program shows that it came without a dtype of its own, as a Python number does."""
    converted: bool = False
    """It is a scalar that is converted before it meets an array, which is what happens to a weak one."""

    @property
    def type_text(self) -> str:
        """Its dtype and shape, spelt alike in every format."""
        return spelt(self.type)


class Signature(NamedTuple):
    """The arguments of a module's entry function, and the devices that it is compiled for."""

    parameters: tuple[Parameter, ...]
    devices: str | None = None
    """None for a single device."""
    has_weak_types: bool = True
    """Its compiler tells a weak type from a strong one, and compiles for each."""

    @property
    def digest(self) -> str:
        """A short hash of the types and shardings, without the names."""
        parts = (f"{parameter.type_text} {parameter.sharding or ''}" for parameter in self.parameters)
        return digest_of("\n".join((*parts, self.devices or ""))).hex()[:12]

    def __str__(self) -> str:
        return ", ".join(parameter.type_text for parameter in self.parameters)


def entry_function(program: Program) -> Site | None:
    """The function that is marked as the entry, or else `main`, or else the only one that no other calls."""
    functions = [Site(program, number, 0) for number in range(1, len(program.pieces))]
    called = {symbol for function in functions for symbol in function.piece.symbols}
    for candidates in (
        [function for function in functions if ENTRY in function.attrs],
        [function for function in functions if function.node.symbol == "main"],
        [function for function in functions if function.node.symbol not in called],
    ):
        if len(candidates) == 1:
            return candidates[0]
    return None
