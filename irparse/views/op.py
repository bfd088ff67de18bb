"""Operations, values, regions and blocks: light views of a module's shared pieces."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from types import MappingProxyType
from typing import Protocol

from irparse.graph.conventions import HOST_TARGET, TARGET
from irparse.graph.location import Location, Origin
from irparse.graph.piece import OUTSIDE, Node, Piece, Ref
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.graph.types import UNKNOWN, Shape, Type, leaves, total_bytes
from irparse.knowledge.dialects import arguments_of
from irparse.knowledge.meanings import Meaning
from irparse.measures.facts import Facts
from irparse.measures.sources import Attribution, Sources
from irparse.text import printable, shorten

_LONGEST_SHOWN = 2000


class Graph(Protocol):
    """A module, as its operations see it."""

    program: Program
    origin: Origin

    @property
    def facts(self) -> Facts: ...
    @property
    def sources(self) -> Sources: ...
    @property
    def format(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def functions(self) -> Mapping[str, "Op"]: ...
    def op_counts(self) -> Counter[str]: ...
    def walk(self) -> Iterator["Op"]: ...
    def find(self, selector: str) -> list["Op"]: ...


# A frozen class takes three times as long to make.
@dataclass(slots=True, repr=False, unsafe_hash=True)
class Op:
    """One operation. Functions and modules are operations too."""

    module: Graph
    part: int
    index: int

    @property
    def piece(self) -> Piece:
        return self.module.program.pieces[self.part]

    @property
    def node(self) -> Node:
        return self.module.program.pieces[self.part].nodes[self.index]

    @property
    def id(self) -> int:
        """Its place in `module.walk()`."""
        return self.module.program.parts[self.part].ids[self.index]

    @property
    def name(self) -> str:
        """Its dialect, a dot, and its name there."""
        return self.module.program.pieces[self.part].nodes[self.index].form.name

    @property
    def category(self) -> str:
        """What kind of work it does, in words that all formats share."""
        return self.module.facts.meanings(self.part)[self.index].category

    @property
    def site(self) -> Site:
        """The same operation, as the rules of meaning see it."""
        return Site(self.module.program, self.part, self.index)

    @property
    def meaning(self) -> Meaning:
        """What its dialect, or a user's description, says of it."""
        return self.module.facts.meanings(self.part)[self.index]

    @property
    def arrays(self) -> list[Type]:
        """Each result, and each element of a tuple; of an asynchronous start, what it stands for."""
        stands_for = self.meaning.results
        types = stands_for(self.site) if stands_for else self.node.form.types
        return leaves(types)

    @property
    def symbol(self) -> str | None:
        """The name of the function, global or module that it defines."""
        return self.node.symbol or None

    @property
    def attributes(self) -> Mapping[str, str]:
        """Attribute values as printed."""
        return MappingProxyType(self.node.form.attrs)

    @property
    def line(self) -> int:
        """The line of `module.text` where it starts, from 1."""
        piece, start, _, _ = self.module.program.parts[self.part]
        return start + piece.nodes[self.index].line + 1

    @property
    def end_line(self) -> int:
        """The line of `module.text` where it ends, body included."""
        return self.line + self.node.end - self.node.line

    @property
    def text(self) -> str:
        """Its lines as printed, body included."""
        return "\n".join(self.module.program.lines[self.line - 1 : self.end_line])

    @property
    def function_name(self) -> str | None:
        """The symbol of `function`."""
        function = self.function
        return function.symbol if function else None

    @property
    def statement(self) -> str:
        """Its first line, for people: an operation inside a larger statement is named before it."""
        lines = self.module.program.lines
        text = lines[self.line - 1][:_LONGEST_SHOWN].strip() if self.line <= len(lines) else ""
        return f"{self.name} in {text}" if self.node.form.inline else text

    @property
    def location(self) -> Location:
        """Its file and line in the dump."""
        return Location(*self.module.origin.locate(self.line))

    @property
    def attribution(self) -> Attribution:
        """Its frames and layer in the model, and whether they are inferred."""
        return self.module.sources.of(self.site)

    @property
    def source(self) -> Location | None:
        """The innermost frame of the user's own code that it came from, if the dump records any.

        An operation that the compiler made has the source of what it serves, with `inferred` set.
        """
        return self.attribution.source

    @property
    def stack(self) -> tuple[Location, ...]:
        """The model's frames, innermost first, each with the name of its function."""
        return self.attribution.stack

    @property
    def scope(self) -> str | None:
        """Its layer in the model, such as `Model/layers/attn/qkv`."""
        return self.attribution.scope

    @property
    def operands(self) -> tuple["Value", ...]:
        """The values that it uses, in order."""
        return tuple(_value(self.module, self.part, ref) for ref in self.node.operands)

    @property
    def arguments(self) -> tuple["Value | int | float | str", ...]:
        """Its operands, with any literals between them: `(i, 32)` for `i * 32`."""
        found = arguments_of(self.site)
        return tuple(_value(self.module, self.part, each) if isinstance(each, tuple) else each for each in found)

    @property
    def literals(self) -> tuple[int | float, ...]:
        """The numbers among its `arguments`."""
        return tuple(each for each in arguments_of(self.site) if isinstance(each, int | float))

    @property
    def results(self) -> tuple["Value", ...]:
        """The values that it defines."""
        count = max(len(self.node.form.types), len(self.node.names))
        return tuple(Value(self.module, self.part, (self.index, slot)) for slot in range(count))

    @property
    def type(self) -> Type:
        """The type of its first result."""
        types = self.node.form.types
        return types[0] if types else UNKNOWN

    @property
    def dtype(self) -> str | None:
        """The element type of its first result, in the spelling that all formats share."""
        return self.type.dtype

    @property
    def shape(self) -> Shape | None:
        """The shape of its first result. A symbolic size is its text."""
        return self.type.shape

    @property
    def bytes(self) -> int | None:
        """The size of all its results; None if it has none or one is unknown."""
        return total_bytes(self.node.form.types)

    @property
    def inputs(self) -> tuple["Op", ...]:
        """The operations whose results are its operands."""
        return tuple(op for value in self.operands if (op := value.op))

    @property
    def users(self) -> tuple["Op", ...]:
        """The operations that use its results, each once."""
        return tuple({user: None for value in self.results for user in value.users})

    @property
    def callees(self) -> tuple["Op", ...]:
        """The functions of this module that it calls."""
        if not self.node.symbols:
            return ()
        targets = (self.module.program.resolve(symbol, self.part) for symbol in self.node.symbols)
        ops = (Op(self.module, *target) for target in targets if target)
        return tuple(op for op in ops if op.is_function)

    @property
    def is_function(self) -> bool:
        """Whether it is a function with a body."""
        return self.node.form.function and self.index in self.piece.owned_blocks

    @property
    def parent(self) -> "Op | None":
        """The operation in whose region it lies."""
        address = self.module.program.parent(self.part, self.index)
        return Op(self.module, *address) if address else None

    @property
    def function(self) -> "Op | None":
        """The module's function that holds it, or that it is."""
        index = self.piece.functions[self.index]
        return Op(self.module, self.part, index) if index >= 0 else None

    @property
    def target(self) -> str | None:
        """The target of its function, without the host."""
        return (self.function or self).attributes.get(TARGET)

    @property
    def host_target(self) -> str | None:
        """The host of its function's target. It equals `target` when both name the same machine."""
        return (self.function or self).attributes.get(HOST_TARGET)

    @property
    def regions(self) -> tuple[tuple["Block", ...], ...]:
        """Each region as its blocks."""
        piece = self.piece
        by_region = groupby(piece.owned_blocks.get(self.index, ()), lambda b: piece.blocks[b].region)
        return tuple(tuple(Block(self.module, self.part, b) for b in blocks) for _, blocks in by_region)

    @property
    def children(self) -> tuple["Op", ...]:
        """The operations directly in its regions."""
        return tuple(op for region in self.regions for block in region for op in block.ops)

    def walk(self) -> Iterator["Op"]:
        """This operation and all inside it, in the order of the text."""
        stack = [self]
        while stack:
            op = stack.pop()
            yield op
            stack.extend(reversed(op.children))

    def __repr__(self) -> str:
        label = self.symbol or ", ".join(self.node.names)
        words = (self.name, label, shorten(self.type.text, 60), f"at {self.location}")
        return printable(f"<Op {' '.join(word for word in words if word)}>")


@dataclass(frozen=True, slots=True, repr=False)
class Value:
    """A result of an operation, or an argument of a block."""

    module: Graph
    part: int
    ref: Ref

    @property
    def piece(self) -> Piece:
        return self.module.program.pieces[self.part]

    @property
    def name(self) -> str | None:
        """Its printed name, without its sigil; None if it has none."""
        holder, slot = self.ref
        if holder < 0:
            return self.piece.blocks[~holder].arguments[slot].name
        names = self.piece.nodes[holder].names
        return names[slot] if slot < len(names) else None

    @property
    def type(self) -> Type:
        """Its text is empty where the dump prints none."""
        return self.piece.type_of(self.ref)

    @property
    def op(self) -> Op | None:
        """The operation whose result it is; None for an argument."""
        return Op(self.module, self.part, self.ref[0]) if self.ref[0] >= 0 else None

    @property
    def users(self) -> tuple[Op, ...]:
        """The operations that have it as an operand."""
        return tuple(Op(self.module, self.part, user) for user in self.piece.users.get(self.ref, ()))

    def __repr__(self) -> str:
        return printable(f"<Value {self.name or '_'}: {shorten(self.type.text, 60) or '?'}>")


@dataclass(frozen=True, slots=True, repr=False)
class Block:
    """A list of operations, with the arguments they can use."""

    module: Graph
    part: int
    index: int

    @property
    def label(self) -> str | None:
        """The name that branches give it."""
        return self.module.program.pieces[self.part].blocks[self.index].label or None

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The values that it is entered with."""
        count = len(self.module.program.pieces[self.part].blocks[self.index].arguments)
        return tuple(Value(self.module, self.part, (~self.index, slot)) for slot in range(count))

    @property
    def ops(self) -> tuple[Op, ...]:
        """Its operations, in the order of the text."""
        program = self.module.program
        ops = [Op(self.module, self.part, index) for index in program.pieces[self.part].members[self.index]]
        if not self.part and (hosted := program.hosted.get(self.index)):
            ops = sorted([*ops, *(Op(self.module, number, 0) for number in hosted)], key=lambda op: op.id)
        return tuple(ops)

    def __repr__(self) -> str:
        return printable(f"<Block {self.label or ''}({len(self.arguments)} arguments), {len(self.ops)} ops>")


def _value(module: Graph, part: int, ref: Ref) -> Value:
    piece = module.program.pieces[part]
    if piece.borrows and ref[0] == ~OUTSIDE:
        lender = module.program.lent.get(piece.blocks[OUTSIDE].arguments[ref[1]].name)
        if lender:
            return Value(module, lender[0], lender[1:])
    return Value(module, part, ref)
