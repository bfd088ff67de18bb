"""Puts lines of MLIR together into operations and regions, and adds them to the graph."""

import re
from dataclasses import dataclass, field, replace
from operator import itemgetter

from lark import UnexpectedInput

from irparse.compilers.mlir.text.aliases import Aliases
from irparse.compilers.mlir.text.lines import ALIAS, OPENER_OF, VALUE, Fragment, Kind, classify, classify_masked, mask
from irparse.compilers.mlir.text.operations import CONTINUING_WORDS, is_function
from irparse.compilers.mlir.text.statements import REGION, Statement, TooManyResults, parse_statement
from irparse.compilers.mlir.text.syntax import syntax_of
from irparse.compilers.mlir.text.types import ANGLES, mlir_type
from irparse.errors import LimitError
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import OPAQUE, Argument, Effect, Form, Node, Ref
from irparse.graph.types import UNKNOWN, Type
from irparse.limits import MAX_NESTING
from irparse.reading.driver import memoized
from irparse.reading.syntax import explain

_ARGUMENT_TYPE = re.compile(r" *+: *+([\w.!]++(?:<(?>[^<>\-]++|->?|<(?>[^<>\-]++|->?|<[^<>]*+>)*+>)*+>)?)").match
_DEEP_TYPE = re.compile(rf" *+: *+([\w.!]++(?:{ANGLES})?)").match
_FIRST_WORD = re.compile(r"\w*+").match
_CLOSER_OF = {opener: closer for closer, opener in OPENER_OF.items()}
_CONTINUING_MARKS = (":", "->", "{", "(", ",", "=", "<")


@dataclass(slots=True)
class _Open:
    """A statement whose end has not been seen yet."""

    first: Fragment
    line: int
    end: int
    results: list[str]
    texts: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    """Names in the text since its last region."""
    used_texts: int = 0
    brackets: list[str] = field(default_factory=list)
    unfinished: bool = False
    broken: bool = False
    loc: str = ""
    node: int | None = None
    """Its node, which exists from its first region on."""
    arguments: dict[str, Ref] = field(default_factory=dict)


class Scanner:
    """Feed it the text in runs of whole lines, then call `finish`."""

    def __init__(self, aliases: Aliases) -> None:
        self.outer = PieceBuilder(forward=True, closed=False)
        self._builder = self.outer
        self._base = 0
        self._aliases = aliases
        self._function: _Open | None = None
        self._current: _Open | None = None
        self._owners: list[_Open] = []
        self._indent = 0

    def settle(self) -> bool:
        """End the statement at hand if it can end here. Return whether a function could come next."""
        current = self._current
        if current and self._may_open_region(current):
            self._open_region(current)
        elif current and not current.brackets and not current.unfinished:
            self._end()
        return self._current is None and self._function is None

    def feed(self, text: str, first: int) -> None:
        """Read whole lines, of which the first has the number `first`."""
        parts = VALUE.split(text)
        names = parts[1::2]
        add_simple, raw_lines = self._add_simple, None
        cursor = 0
        # A simple operation waits here until the next line shows whether it goes on.
        held: tuple[Fragment, int, list[str], str] | None = None
        for line, template in enumerate("%".join(parts[::2]).split("\n"), first):
            try:
                fragments, loc, needs_masking = classify(template)
            except LimitError as error:
                raise LimitError(str(error), line + 1) from None
            if held and len(fragments) == 1 and (fragment := fragments[0]).simple and fragment.indent:
                add_simple(*held)
                held = (fragment, line, names[cursor : (cursor := cursor + fragment.values)], loc)
                continue
            values = names[cursor : (cursor := cursor + template.count("%"))]
            if needs_masking:
                raw_lines = raw_lines or text.split("\n")
                masked = mask(raw_lines[line - first])
                values = VALUE.findall(masked)
                fragments, loc, _ = classify_masked(VALUE.sub("%", masked))
            if len(fragments) > 1 and fragments[0].kind is Kind.OTHER and self._is_stray(fragments[0]):
                # A brace in a log line closes nothing.
                fragments = (replace(fragments[0], text=template.strip()),)
            for fragment in fragments:
                own, values = values[: fragment.values], values[fragment.values :]
                if fragment.kind is Kind.COMMENT:
                    continue
                if held and (fragment.kind is not Kind.OTHER or fragment.closes[:1] == "}"):
                    self._add_simple(*held)
                elif held:
                    self._start(*held)
                held = None
                own_loc = loc if fragment is fragments[-1] else ""
                if self._take(fragment, line, own, own_loc):
                    held = (fragment, line, own, own_loc)
        if held:
            self._start(*held)

    def finish(self, last_line: int) -> None:
        """End all that is open. A region that is still open means that the text was cut off."""
        self.settle()
        if self._current:
            self._end()
        if self._owners:
            message = f"the text ends inside {self._owners[-1].first.name}: the dump is cut off"
            self._builder.problem(last_line - self._base, message)
        while self._owners:
            owner = self._close_region(last_line)
            owner.texts += (_CLOSER_OF[opener] for opener in reversed(owner.brackets))
            self._end(cut_off=True)

    def _take(self, fragment: Fragment, line: int, values: list[str], loc: str) -> bool:
        """Return True for a simple operation, which the caller holds until it sees the next line."""
        if current := self._current:
            if self._starts_region(current, fragment):
                self._open_region(current)
            elif self._continues(current, fragment):
                if fragment.results and "." in fragment.name and current.brackets[-1:] == ["{"]:
                    message = f"this operation was read as a part of the {current.first.name or 'line'} above it"
                    self._builder.problem(line - self._base, message)
                self._extend(current, fragment, line, values, loc)
                return False
            elif not self._is_stray(fragment):
                self._end()
        if fragment.text[0] == "}" and self._owners and not self._current:
            self._extend(self._close_region(line), fragment, line, values, loc, after_region=True)
        elif fragment.kind is Kind.OTHER or self._is_stray(fragment):
            results = tuple(values[:1]) if fragment.text.startswith("% =") else ()
            self._builder.opaque(fragment.text, line - self._base, "this line is not MLIR", 0, results)
        elif fragment.simple:
            return True
        else:
            self._start(fragment, line, values, loc)
        return False

    def _is_stray(self, fragment: Fragment) -> bool:
        """A log line: unindented among indented operations, and with nothing of an operation but a dotted word."""
        if fragment.foreign:
            return True
        if fragment.indent or not self._indent or not self._owners or fragment.kind is Kind.LABEL:
            return False
        return not fragment.values and fragment.text[0] not in '"})]' and fragment.name != "func.return"

    @staticmethod
    def _may_open_region(current: _Open) -> bool:
        if current.brackets[-1:] != ["{"] or not current.texts[-1].endswith("{") or "<" in current.brackets:
            return False
        if current.first.kind is not Kind.OPERATION or current.texts[-1].endswith(("attributes {", "= {")):
            return False
        return not current.first.generic or current.brackets == ["(", "{"]

    def _starts_region(self, current: _Open, fragment: Fragment) -> bool:
        """A brace opens a region or a dictionary; what follows it tells which."""
        if not self._may_open_region(current):
            return False
        if current.first.generic:
            return True
        if is_function(current.first.name) or current.first.name.endswith(".module") or self._is_stray(fragment):
            return len(current.brackets) == 1 or fragment.kind is not Kind.OTHER
        return fragment.kind in (Kind.OPERATION, Kind.LABEL) or fragment.text.startswith(("}", "% ="))

    def _continues(self, current: _Open, fragment: Fragment) -> bool:
        if self._is_stray(fragment) or current.broken:
            return False
        deeper = fragment.indent > current.first.indent
        if current.brackets:
            if fragment.closes:
                return current.brackets[-1] == OPENER_OF[fragment.closes[0]]
            return deeper or fragment.kind is Kind.OTHER
        if fragment.closes:
            return False
        if current.unfinished:
            names_it = current.first.kind is Kind.OPERATION and current.texts[-1].endswith("=")
            return deeper or fragment.kind is Kind.OTHER or (names_it and not fragment.results)
        if fragment.kind is not Kind.OTHER or current.first.kind is Kind.LABEL:
            return False
        word, own_rule = _FIRST_WORD(fragment.text), syntax_of(current.first.name).continues
        if own_rule and own_rule(fragment.text):
            return True
        return deeper or fragment.text.startswith(_CONTINUING_MARKS) or bool(word and word[0] in CONTINUING_WORDS)

    def _start(self, fragment: Fragment, line: int, values: list[str], loc: str) -> None:
        self._current = _Open(fragment, line, line, values[: fragment.results])
        self._indent = fragment.indent if fragment.kind is Kind.OPERATION else self._indent
        self._extend(self._current, fragment, line, values[fragment.results :], loc)

    def _extend(
        self, current: _Open, fragment: Fragment, line: int, values: list[str], loc: str, *, after_region: bool = False
    ) -> None:
        # The brace that closed the region is not part of the statement.
        skipped = 1 if after_region else 0
        for closer in fragment.closes[skipped:]:
            current.broken |= not current.brackets or current.brackets.pop() != OPENER_OF[closer]
        if current.loc:
            current.texts.append(f"loc({current.loc})")
        current.brackets += fragment.opens
        if len(current.brackets) > MAX_NESTING:
            raise LimitError(f"brackets nest more than {MAX_NESTING:,} deep", line + 1)
        current.texts.append(fragment.text[skipped:])
        current.values += values
        current.end, current.loc, current.unfinished = line, loc, fragment.unfinished
        current.broken |= fragment.broken

    def _open_region(self, owner: _Open) -> None:
        owner.brackets.pop()
        owner.texts[-1] = owner.texts[-1][:-1]
        if owner.node is None:
            if self._function is None and is_function(owner.first.name):
                self._function, self._builder, self._base = owner, PieceBuilder(forward=True), owner.line
            owner.node = self._builder.add(Form(owner.first.name), owner.line - self._base)
        builder = self._builder
        arguments = self._take_values(owner, declares=not owner.first.generic)
        owner.texts.append(REGION)
        owner.used_texts = len(owner.texts)
        try:
            builder.enter(owner.node, owner.end - self._base, arguments)
        except LimitError as error:
            raise LimitError(str(error), owner.end + 1) from None
        # What the header declared, as the loop variables of a while, is visible in its later regions too.
        if owner.arguments:
            own = {argument.name for argument in arguments}
            for name, ref in owner.arguments.items():
                if name not in own:
                    builder.define(name, ref)
        elif arguments:
            owner.arguments = {argument.name: builder.scope[argument.name] for argument in arguments}
        self._owners.append(owner)
        self._current = None

    def _take_values(self, owner: _Open, *, declares: bool) -> list[Argument]:
        """Make operands of the names since the last region. A name not yet defined declares an argument."""
        assert owner.node is not None
        builder, values = self._builder, owner.values
        if not values:
            return []
        owner.values = []
        if not declares or all(name in builder.scope for name in values):
            builder.add_operands(owner.node, [owner.arguments.get(name, name) for name in values])
            return []
        following = " ".join(owner.texts[owner.used_texts :]).split("%")[-len(values) :]
        arguments = []
        for at, (name, after) in enumerate(zip(values, following, strict=False)):
            if name in builder.scope:
                continue
            type = UNKNOWN
            if printed := _DEEP_TYPE(after):
                type = mlir_type(self._aliases.expand(printed[1]))
            elif after.strip() == "=" and at + 1 < len(values) and (start := builder.scope.get(values[at + 1])):
                type = builder.type_of(start)
            arguments.append(Argument(name, type, ""))
        builder.add_operands(owner.node, [name for name in values if name in builder.scope])
        return arguments

    def _close_region(self, line: int) -> _Open:
        self._builder.leave(line - self._base)
        self._current = self._owners.pop()
        self._current.end = line
        self._indent = self._current.first.indent
        return self._current

    def _add_simple(self, fragment: Fragment, line: int, values: list[str], loc: str) -> None:
        statement, builder = fragment.statement, self._builder
        self._indent = fragment.indent
        if statement is None:
            self._read_simple(fragment, line, values, loc)
            return
        results = fragment.results
        line -= self._base
        scope, count = builder.scope, len(values) - results
        try:
            # Nearly all operations have one operand or two, and those take half the time this way.
            operands: tuple[Ref, ...]
            if count == 1:
                operands = (scope[values[-1]],)
            elif count == 2:
                operands = (scope[values[-2]], scope[values[-1]])
            else:
                operands = itemgetter(*values[results:])(scope) if count else ()
        except KeyError:
            names = tuple(values[:results])
            builder.add(
                statement.form, line, values[results:], names, loc=loc or statement.loc, symbols=statement.symbols
            )
            return
        index = len(builder.nodes)
        names = (values[0],) if results == 1 else tuple(values[:results])
        builder.nodes.append(
            Node(statement.form, builder.block, line, line, operands, names, loc or statement.loc, statement.symbols)
        )
        if results == 1 and builder.block == 1 and builder is not self.outer:
            # A function's own names need not be taken back when it ends.
            scope[values[0]] = (index, 0)
        else:
            for slot, name in enumerate(names):
                builder.define(name, (index, slot))

    def _read_simple(self, fragment: Fragment, line: int, values: list[str], loc: str) -> None:
        """Add a simple operation that has no statement at hand."""
        try:
            statement = parse_statement(self._aliases.expand(fragment.text))
        except (UnexpectedInput, TooManyResults):
            # The long way reports it.
            self._start(fragment, line, values, loc)
            self._end()
            return
        form, groups, symbols, symbol, labels, inner_loc = statement
        names = _result_names(values[: fragment.results], groups)
        operands = () if statement.declares else values[fragment.results :]
        index = self._builder.add(
            form, line - self._base, operands, names, loc=loc or inner_loc, symbols=symbols, symbol=symbol
        )
        if labels:
            self._builder.branch(index, labels)
        elif not statement.declares and max(groups, default=1) == 1 and not ALIAS.search(fragment.text):
            fragment.statement = statement

    def _end(self, *, cut_off: bool = False) -> None:
        current, self._current = self._current, None
        assert current is not None
        text = " ".join(current.texts)
        if current.first.kind is Kind.OPERATION:
            self._end_operation(current, text, cut_off)
            return
        misplaced = current.first.kind is Kind.LABEL and not self._owners
        if current.broken or current.brackets or current.unfinished or misplaced:
            self._builder.opaque(text, current.line - self._base, "cannot read this label or alias")
        elif current.first.kind is Kind.DEFINITION:
            self._aliases.define(f"{text} loc({current.loc})" if current.loc else text)
        else:
            types = map(_argument_type, self._aliases.expand(text).split("%")[1:])
            arguments = [Argument(name, *type) for name, type in zip(current.values, types, strict=False)]
            self._builder.start_block(current.first.name, current.line - self._base, arguments)

    def _end_operation(self, current: _Open, text: str, cut_off: bool) -> None:
        builder, line = self._builder, current.line - self._base
        if current.node is None:
            current.node = builder.add(Form(OPAQUE), line)
        node = builder.nodes[current.node]
        node.end = current.end - self._base
        statement = self._parse(current, text, node, cut_off)
        groups = statement.groups if statement else _result_groups(text)
        if statement:
            node.form, node.symbols, node.symbol = statement.form, statement.symbols, statement.symbol
            node.loc = current.loc or statement.loc
            if statement.labels:
                builder.branch(current.node, statement.labels)
        if statement and not statement.declares:
            self._take_values(current, declares=False)
        node.names = _result_names(current.results, groups)
        for slot, name in enumerate(node.names):
            builder.define(name, (current.node, slot))
        if current is self._function:
            self.outer.place(builder.finish(), self._base)
            self._function, self._builder, self._base = None, self.outer, 0

    def _parse(self, current: _Open, text: str, node: Node, cut_off: bool) -> Statement | None:
        try:
            statement = parse_statement(self._aliases.expand(text))
        except UnexpectedInput as error:
            message, column = explain(error, "operation")
        except TooManyResults:
            message, column = "this operation has more results than its text could give types to", 0
        else:
            if not current.unfinished or cut_off:
                return statement
            message, column = "this operation ends too early", 1 << 30
        # An operation whose body was read keeps its name.
        name = current.first.name if current.used_texts else OPAQUE
        node.form = Form(name, text=text, effect=Effect.WRITE, function=is_function(name))
        if not cut_off:
            self._builder.problem(node.line, message, _column_with_names(current, text, column))
        return None


@memoized
def _argument_type(after: str) -> tuple[Type, str | None]:
    """The type in the text after a block argument's name, and what is compared in its place.

    A deeply nested type is compared by its first word only, as it is in stored fingerprints.
    """
    compared, printed = _ARGUMENT_TYPE(after), _DEEP_TYPE(after)
    if not compared or not printed:
        return UNKNOWN, None
    return mlir_type(printed[1]), None if compared[1] == printed[1] else compared[1]


def _result_names(printed: list[str], groups: tuple[int, ...]) -> tuple[str, ...]:
    """`%a:2` names the results `a` and `a#1`."""
    if not printed or groups == (1,):
        return tuple(printed[:1])
    return tuple(
        f"{name}#{k}" if k else name for name, count in zip(printed, groups, strict=False) for k in range(count)
    )


def _result_groups(text: str) -> tuple[int, ...]:
    counts = (result.partition(":")[2].strip() for result in text.partition("=")[0].split(","))
    return tuple(min(int(count), len(text)) if count.isdecimal() and len(count) < 7 else 1 for count in counts)


def _column_with_names(current: _Open, text: str, column: int) -> int:
    """The column in the dump, where names stand in place of the placeholders; 0 if it is on a later line."""
    if current.line != current.end:
        return 0
    names = [*current.results, *current.values][: text.count("%", 0, column - 1)]
    return current.first.indent + column + sum(map(len, names))
