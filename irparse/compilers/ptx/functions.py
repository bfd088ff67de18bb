"""One kernel or function to a piece: its scopes, its blocks, and the writes that reach each read of a register."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lark import UnexpectedInput

from irparse.compilers.ptx.declarations import REGISTERS, declarations, prototype
from irparse.compilers.ptx.definitions import Step, reaching_writes
from irparse.compilers.ptx.locations import Stacks
from irparse.compilers.ptx.opcodes import BRANCHES, ENDINGS
from irparse.compilers.ptx.scanner import Token
from irparse.compilers.ptx.statements import Instruction, parse_header, parse_instruction
from irparse.errors import LimitError
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import Effect, Form, Ref
from irparse.graph.types import UNKNOWN
from irparse.reading.driver import memoized
from irparse.reading.syntax import explain

_BRANCHES = frozenset(f"ptx.{name}" for name in BRANCHES)
_ENDINGS = frozenset(f"ptx.{name}" for name in ENDINGS)
_ASYNCHRONOUS = ("ptx.wgmma", "ptx.tcgen05")
"""Their results may be read only after a wait, which does not name them."""
_LISTS = (".branchtargets", ".calltargets", ".callprototype")
_MOST_EDGES = 1_000_000
_WORDS = re.compile(r"[\w$%]++").findall


@dataclass(eq=False)
class _Name:
    """What one name means in one scope. A register is neither a value nor a label."""

    text: str
    value: Ref | None = None
    is_label: bool = False
    targets: list["_Name"] = field(default_factory=list)
    """Where a branch to this label goes: to itself, or to the labels of its `.branchtargets`."""
    block: int | None = None


class _Item(NamedTuple):
    token: Token
    loc: str
    label: _Name | None = None
    instruction: Instruction | None = None
    names: tuple[_Name | str, ...] = ()
    """A string is a symbol of the module."""


@memoized
def _with_writes(form: Form, counts: tuple[int, ...], pinned: bool) -> Form:
    """Where a read has not exactly one write, the form says how the operands are shared among the reads."""
    text = form.text if all(count == 1 for count in counts) else f"{form.text} <- {', '.join(map(str, counts))}"
    return replace(form, text=text, effect=max(form.effect, Effect.READ) if pinned else form.effect, _digest=b"")


def _labels_by_scope(tokens: list[Token]) -> dict[int, list[str]]:
    """Map the position of each scope's `{`, or -1 for the outermost, to its labels, which may be used early."""
    labels: defaultdict[int, list[str]] = defaultdict(list)
    scopes = [-1]
    for at, token in enumerate(tokens):
        if token.kind == "open":
            scopes.append(at)
        elif token.kind == "close" and len(scopes) > 1:
            scopes.pop()
        elif token.kind == "label":
            labels[scopes[-1]].append(token.text)
    return labels


class Body:
    """Reads statements into the builder's current region. Scopes only tell names apart, and leave no operation."""

    def __init__(self, builder: PieceBuilder) -> None:
        self._builder = builder
        self._visible: defaultdict[str, list[_Name]] = defaultdict(list)
        self._scopes: list[list[str]] = [[]]
        self._numbered: defaultdict[tuple[_Name | None, str], _Name] = defaultdict(lambda: _Name(""))
        self._targeted: set[_Name] = set()
        self._edges = 0
        self._variables: dict[int, list[tuple[Form, tuple[str, ...], _Name | None]]] = {}
        self._failures: dict[int, str] = {}
        for slot, argument in enumerate(builder.blocks[builder.block].arguments):
            self._declare(argument.name).value = (~builder.block, slot)

    def read(self, tokens: list[Token]) -> None:
        """Add the statements between a function's braces."""
        items = list(self._resolved(tokens))
        self._connect(*self._add(items))

    def _declare(self, text: str) -> _Name:
        self._visible[text].append(_Name(text))
        self._scopes[-1].append(text)
        return self._visible[text][-1]

    def _declare_labels(self, labels: list[str]) -> None:
        for label in map(self._declare, labels):
            label.is_label, label.targets = True, [label]

    def _find(self, text: str) -> _Name | str:
        if found := self._visible.get(text):
            return found[-1]
        # `%r<9>` declares `%r0` to `%r8`.
        family = self._visible.get(text.rstrip("0123456789") + "<")
        if family or text.startswith("%"):
            return self._numbered[family[-1] if family else None, text]
        return text

    def _resolved(self, tokens: list[Token]) -> Iterator[_Item]:
        labels, stacks = _labels_by_scope(tokens), Stacks()
        self._declare_labels(labels.get(-1, []))
        label = None
        for at, token in enumerate(tokens):
            if token.kind == "open":
                self._scopes.append([])
                self._declare_labels(labels.get(at, []))
            elif token.kind == "close" and len(self._scopes) > 1:
                for text in self._scopes.pop():
                    self._visible[text].pop()
            elif token.kind == "label":
                label = self._visible[token.text][-1]
                yield _Item(token, "", label)
            elif token.kind != "empty" and not (token.kind == "line" and stacks.advance(token.text)):
                yield self._statement(token, stacks.current, label)

    def _statement(self, token: Token, loc: str, label: _Name | None) -> _Item:
        text = token.text.removesuffix(";")
        try:
            if token.kind != "statement" or text == token.text:
                self._failures[id(token)] = "cannot read this statement"
            elif text[0] != ".":
                instruction = parse_instruction(text)
                names = tuple(map(self._find, instruction.names))
                if instruction.form.name in _BRANCHES:
                    self._note_targets([t for name in names if isinstance(name, _Name) for t in name.targets])
                return _Item(token, loc, None, instruction, names)
            elif label and text.startswith(_LISTS):
                self._list(token, text, label)
            else:
                self._variables[id(token)] = [
                    (form, symbols, self._declare(f"{name}<" if _is_family(form, text) else name) if name else None)
                    for form, name, symbols in declarations(text, in_function=True)
                ]
        except UnexpectedInput as error:
            self._failures[id(token)] = explain(error, "statement")[0]
        return _Item(token, loc)

    def _note_targets(self, labels: list[_Name]) -> None:
        self._targeted.update(labels)
        self._edges += len(labels)
        if self._edges > _MOST_EDGES:
            raise LimitError(f"the branches of a function have more than {_MOST_EDGES:,} targets")

    def _list(self, token: Token, text: str, label: _Name) -> None:
        """The label before one of these directives names it, and no place in the code."""
        words = _WORDS(text)[1:]
        if text.startswith(".branchtargets"):
            found = (self._find(word) for word in words)
            label.targets = [name if isinstance(name, _Name) else _Name(name) for name in found]
            self._targeted.update(label.targets)
        elif text.startswith(".calltargets"):
            self._variables[id(token)] = [(Form("core.calltargets", types=(UNKNOWN,)), tuple(words), label)]
        else:
            self._variables[id(token)] = [(prototype(parse_header(text), named=False), (), label)]

    def _add(self, items: list[_Item]) -> tuple[list[tuple[int, _Item]], int]:
        """A block starts at a label that is branched to, and after a branch. Labels for debuggers start none."""
        builder = self._builder
        added: list[tuple[int, _Item]] = []
        first, ended = builder.block, False
        for item in items:
            token = item.token
            if item.label:
                if item.label in self._targeted and builder.depth:
                    builder.start_block(token.text, token.line)
                    item.label.block, ended = builder.block, False
            elif item.instruction:
                if ended and builder.depth:
                    builder.start_block("", token.line)
                form, names, written, *_ = item.instruction
                results = tuple(name.lstrip("%") for name in names[:written])
                added.append((builder.add(form, token.line, (), results, end=token.end, loc=item.loc), item))
                ended = form.name in _BRANCHES or form.name in _ENDINGS
            elif failure := self._failures.get(id(token)):
                builder.opaque(token.text, token.line, failure, end=token.end)
            for form, symbols, name in self._variables.get(id(token), ()):
                is_value = name is not None and form.name != REGISTERS
                results = (name.text,) if name and is_value else ()
                index = builder.add(form, token.line, (), results, end=token.end, symbols=symbols)
                if name and is_value:
                    name.value, name.is_label = (index, 0), False
        return added, first

    def _successors(self, added: list[tuple[int, _Item]], first: int) -> list[list[int]]:
        """Give each branch its targets, and return every block's. A block without a branch runs on into the next."""
        builder = self._builder
        count = len(builder.blocks) - first
        successors = [[block + 1] if block + 1 < count else [] for block in range(count)]
        if not builder.depth:
            return successors
        for index, item in added:
            node = builder.nodes[index]
            if node.form.name in _BRANCHES or node.form.name in _ENDINGS:
                labels = [t for name in item.names if isinstance(name, _Name) for t in name.targets]
                missing = [name for name in item.names if isinstance(name, str)]
                for text in (*missing, *(label.text for label in labels if label.block is None)):
                    builder.problem(node.line, f"no block is labelled {text}")
                own = [label.block - first for label in labels if label.block]
                if "guard" in node.form.attrs:
                    own += successors[node.block - first]
                successors[node.block - first] = own
                node.successors = tuple(block + first for block in own)
        return successors

    def _connect(self, added: list[tuple[int, _Item]], first: int) -> None:
        """An operand becomes every write that can reach it. Where an old value may stay, it is read too, last."""
        nodes, steps, reads = self._builder.nodes, [], []
        for index, item in added:
            assert item.instruction
            written = item.names[: item.instruction.written]
            # The parameter that a call writes is a variable, and no register.
            again = [name for name in written if item.instruction.keeps or not _is_register(name)]
            named = (*item.names[len(written) :], *again)
            if nodes[index].form.name not in _BRANCHES:
                nodes[index].symbols = tuple(name for name in named if isinstance(name, str))
            reads.append([name for name in named if isinstance(name, _Name) and not name.is_label])
            steps.append(Step(nodes[index].block - first, [name for name in reads[-1] if not name.value], written))
        reaching = reaching_writes(steps, self._successors(added, first))
        for (index, item), names, writes in zip(added, reads, map(iter, reaching), strict=True):
            node = nodes[index]
            groups = [[n.value] if n.value else [(added[at][0], slot) for at, slot in next(writes)] for n in names]
            node.operands = tuple(ref for group in groups for ref in group)
            counts = tuple(map(len, groups))
            pinned = any(holder >= 0 and nodes[holder].form.name in _ASYNCHRONOUS for holder, _ in node.operands)
            if node.symbols:
                node.form = _with_symbols(node.form, tuple(isinstance(name, str) for name in item.names))
            if pinned or any(count != 1 for count in counts):
                node.form = _with_writes(node.form, counts, pinned)


def _is_register(name: _Name | str) -> bool:
    return isinstance(name, _Name) and name.value is None


def _is_family(form: Form, text: str) -> bool:
    return form.name == REGISTERS and "<" in text and form.types[0].kind == "buffer"


@memoized
def _with_symbols(form: Form, are_symbols: tuple[bool, ...]) -> Form:
    """An `@` stands for each symbol."""
    marks = iter(are_symbols)
    text = re.sub(r"%(?!\w)", lambda _: "@" if next(marks, False) else "%", form.text)
    return replace(form, text=text, _digest=b"")
