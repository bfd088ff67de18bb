"""A module's lines while they are being edited, and the checks that every edit must pass."""

from collections import Counter
from functools import cached_property

from irparse.errors import Error
from irparse.graph.piece import OUTSIDE
from irparse.knowledge.formats import format_named
from irparse.knowledge.syntaxes import syntax_of
from irparse.reading.programs import read_program
from irparse.views.module import Module
from irparse.views.op import Block, Op, Value


def refusal(op: Op, why: str) -> Error:
    """Make the error for an edit that cannot be made."""
    return Error(f"{op.location}: cannot edit this {op.name}: {why}")


def leading_space(line: str) -> str:
    """Return the white space that the line starts with."""
    return line[: len(line) - len(line.lstrip())]


class Draft:
    """The lines of a module that was read completely, open to edits."""

    def __init__(self, module: Module) -> None:
        if not module.complete:
            first = module.diagnostics[0]
            place = f"{first.file or '<text>'}:{first.line}"
            raise Error(f"{place}: cannot edit a module that was not read completely: {first.message}")
        self.module = module
        self.syntax = syntax_of(module.format)
        self._suffixes: Counter[str] = Counter()
        self.lines: dict[int, str] = dict(enumerate(module.program.lines, 1))
        """The lines by their original numbers. One entry may come to hold several lines."""

    def original(self, number: int) -> str:
        """Return a line as it was before any edit."""
        return self.module.program.lines[number - 1]

    def delete(self, first: int, last: int) -> None:
        """Drop these lines and those between them."""
        for number in range(first, last + 1):
            self.lines.pop(number, None)

    def replace(self, op: Op, text: str) -> None:
        """Put a text in the place of an operation's lines."""
        self.delete(op.line, op.end_line)
        self.lines[op.line] = text

    @cached_property
    def _taken(self) -> set[str]:
        return {name for op in self.module.walk() for name in op.node.names}

    def fresh_name(self, name: str, pattern: str) -> str:
        """Make a name that no value has, by filling `pattern` with the old name and a number."""
        while (candidate := pattern.format(name, self._suffixes[name] + 1)) in self._taken:
            self._suffixes[name] += 1
        self._taken.add(candidate)
        return candidate

    def check_definitions(self) -> None:
        """Refuse if an operation that stays needs one that goes."""
        for op in self.module.walk():
            if op.line not in self.lines:
                continue
            for value in op.operands:
                definer = self._definer(value)
                # An unnamed value, such as a constant's entry in a table, is printed anew at each use.
                if definer and value.name and definer.line not in self.lines:
                    raise refusal(
                        definer, f"{op.name} at line {op.location.line} would lose the definition of {value.name}"
                    )
            program = self.module.program
            needed = [Op(self.module, op.part, holder) for holder, _ in op.node.controls if holder >= 0]
            needed += (Op(self.module, *at) for symbol in op.node.symbols if (at := program.resolve(symbol, op.part)))
            if gone := next((other for other in needed if other.line not in self.lines), None):
                raise refusal(gone, f"{op.name} at line {op.location.line} refers to it")

    def _definer(self, value: Value) -> Op | None:
        holder = value.ref[0]
        return value.op or (
            None if holder == ~OUTSIDE else Op(self.module, value.part, value.piece.blocks[~holder].owner)
        )

    def fill_empty_bodies(self, parents: list[Op]) -> None:
        """Put a statement that does nothing into the bodies that were emptied, if the format needs one."""
        if self.syntax.empty_body is None:
            return
        blocks: set[Block] = {block for parent in parents for region in parent.regions for block in region}
        for ops in (block.ops for block in blocks):
            parent = ops[0].parent if ops else None
            if (
                parent
                and parent.line in self.lines
                and not any(n in self.lines for n in range(ops[0].line, ops[-1].end_line + 1))
            ):
                above = max(number for number in self.lines if number < ops[0].line and self.lines[number].strip())
                shift = len(leading_space(self.original(above))) - len(leading_space(self.lines[above]))
                indent = leading_space(self.original(ops[0].line))[shift:]
                self.lines[ops[0].line] = indent + self.syntax.empty_body(parent)

    def finish(self) -> Module:
        """Read the edited text, and refuse it if the edits broke it."""
        text = "\n".join(self.lines[number] for number in sorted(self.lines))
        edited = self.module.sibling(read_program(text, format_named(self.module.format)))
        if not edited.complete:
            raise Error(f"the edit would leave text that is not valid: {edited.diagnostics[0].message}")
        if lost := _undefined(edited) - _undefined(self.module):
            raise Error(f"the edit would leave {min(lost)} without a definition")
        return edited


def _undefined(module: Module) -> set[str]:
    return {argument.name for piece in module.program.pieces for argument in piece.blocks[OUTSIDE].arguments}
