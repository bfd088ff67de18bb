"""Runs the tables that Lark makes of a grammar. They are plain data, so they can be made ahead of time."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import Any, TypedDict

from lark import Lark, Token, Transformer

_END = "$END"
# What becomes of each child of a rule. `_ABSENT` stands for no child: it gives None for an optional part.
_KEPT, _DROPPED, _SPLICED, _ABSENT = "k", "-", "*", "0"

_Maker = Callable[[list[Any]], Any]


class Tables(TypedDict):
    """An LALR parser. Lexers, rules and states refer to each other by their places in these lists."""

    patterns: dict[str, str]
    ignored: list[str]
    lexers: list[tuple[str, dict[str, dict[str, str]]]]
    """The terminals in the order in which they are tried, and for each the texts that are another terminal."""
    rules: list[tuple[str, str, str, bool]]
    """The name, the transformer's method, a letter for each child, and whether an only child stands for the rule."""
    states: list[tuple[int, dict[str, int], list[tuple[int, str]]]]
    """The lexer, the state that each symbol leads to, and each rule that is complete with the terminals after it."""
    ends: dict[str, tuple[int, int]]
    """The first and the last state, for each rule that a parse can start from."""


def tables_of(lark: Lark) -> Tables:
    """Take the tables out of Lark. States are numbered afresh, because Lark's numbers differ from run to run."""
    begun: dict[str, Any] = {start: lark.parse_interactive("", start) for start in lark.options.start}
    confs = {start: parser.parser_state.parse_conf for start, parser in begun.items()}
    first = next(iter(begun.values()))
    actions, lexer_of = first.parser_state.parse_conf.states, first.lexer_thread.lexer.lexers
    order = [conf.start_state for conf in confs.values()]
    lexers, states = [], []
    marks = [each.name for each in lark.terminals if each.pattern.type == "str" and len(each.pattern.value) == 1]
    for state in order:
        shifts: dict[str, int] = {}
        reductions = defaultdict(list)
        for symbol, (_, target) in sorted(actions[state].items()):
            if isinstance(target, int):
                if target not in order:
                    order.append(target)
                shifts[symbol] = order.index(target)
            else:
                reductions[lark.rules.index(target)].append(symbol)
        if (lexer := _lexer_row(lexer_of[state], marks)) not in lexers:
            lexers.append(lexer)
        states.append((lexers.index(lexer), shifts, [(rule, " ".join(after)) for rule, after in reductions.items()]))
    return Tables(
        patterns={terminal.name: terminal.pattern.to_regexp() for terminal in lark.terminals},
        ignored=list(lark.ignore_tokens),
        lexers=lexers,
        rules=[_rule_row(rule) for rule in lark.rules],
        states=states,
        ends={start: (order.index(conf.start_state), order.index(conf.end_state)) for start, conf in confs.items()},
    )


def _lexer_row(lexer: Any, marks: list[str]) -> tuple[str, dict[str, dict[str, str]]]:
    """Every lexer ends with all the `marks`, the terminals of one character, so that fewer lexers are compiled.

    A mark that a state does not expect is an error either way.
    """
    names = [terminal.name for terminal in lexer.scanner.terminals]
    while names and names[-1] in marks:
        names.pop()
    terminals = " ".join(dict.fromkeys(names + marks))
    keywords = {
        name: {keyword.pattern.value: keyword.name for keyword in callback.scanner.terminals}
        for name, callback in lexer.callback.items()
    }
    return terminals, keywords


def _rule_row(rule: Any) -> tuple[str, str, str, bool]:
    def letter(symbol: Any) -> str:
        if symbol.is_term:
            return _DROPPED if symbol.filter_out and not rule.options.keep_all_tokens else _KEPT
        return _SPLICED if symbol.name.startswith("_") else _KEPT

    letters = [letter(symbol) for symbol in rule.expansion]
    for place, is_absent in enumerate(rule.options.empty_indices):
        if is_absent:
            letters.insert(place, _ABSENT)
    name = str(rule.origin.name)
    return name, str(rule.alias or name), "".join(letters), bool(rule.options.expand1 and not rule.alias)


class _Lexer:
    def __init__(self, tables: Tables, terminals: str, keywords: dict[str, dict[str, str]]) -> None:
        self._tables, self._terminals, self.keywords = tables, terminals, keywords

    @cached_property
    def match(self) -> Callable[[str, int], re.Match[str] | None]:
        """Find the next token, which starts where group 1 ends. Most lexers are never used, so it is compiled late."""
        patterns, names = self._tables["patterns"], self._terminals.split()
        skipped = list(takewhile(self._tables["ignored"].__contains__, names))
        skip = "|".join(patterns[name] for name in skipped) or "(?!)"
        # With the group at its end, a choice is passed over at a glance if its first character is wrong.
        choices = [f"(?:{patterns[name]})(?P<{name}>)" for name in names[len(skipped) :]]
        return re.compile(rf"((?>{skip})*+)(?:{'|'.join(choices)}|\Z)").match


@dataclass(slots=True)
class _Rule:
    name: str
    size: int
    make: _Maker | None
    """None if the rule's value is that of its first child."""
    grows_list: bool = False
    """Its first child is a list, to which the second is added."""


@dataclass(slots=True, eq=False, repr=False)
class _State:
    lexer: _Lexer
    shifts: dict[str, "_State"]
    reductions: dict[str, _Rule]


def _rule(transformer: Transformer[Any, Any], name: str, method: str, letters: str, gives_only_child: bool) -> _Rule:
    size = len(letters.replace(_ABSENT, ""))
    if name.startswith("_"):
        grows_list = letters == _SPLICED + _KEPT
        return _Rule(name, size, None if grows_list else partial(_children, letters), grows_list)
    if gives_only_child and letters == _KEPT:
        return _Rule(name, size, None)
    transform = getattr(transformer, method, None) or partial(transformer.__default__, method, meta=None)

    def make(values: list[Any]) -> Any:
        children = _children(letters, values)
        return children[0] if gives_only_child and len(children) == 1 else transform(children)

    return _Rule(name, size, make if letters.strip(_KEPT) else transform)


def _children(letters: str, values: list[Any]) -> list[Any]:
    children: list[Any] = []
    remaining = iter(values)
    for letter in letters:
        value: Any = None if letter == _ABSENT else next(remaining)
        if letter == _SPLICED and not children:
            # A repetition grows at its end, so copying it each time would take quadratic time.
            children = value
        elif letter == _SPLICED:
            children += value
        elif letter != _DROPPED:
            children.append(value)
    return children


class QuickParser:
    """Gives what Lark would, but tokens have no line and column. With `plain_tokens` they are only strings.

    `build_lark` is called at the first error, and Lark then reads the text again to say what is wrong.
    """

    def __init__(
        self, tables: Tables, transformer: Transformer[Any, Any], build_lark: Callable[[], Lark], *, plain_tokens: bool
    ) -> None:
        self._build_lark, self._plain_tokens, self._ignored = build_lark, plain_tokens, frozenset(tables["ignored"])
        lexers = [_Lexer(tables, *row) for row in tables["lexers"]]
        rules = [_rule(transformer, *row) for row in tables["rules"]]
        states = [_State(lexers[lexer], {}, {}) for lexer, _, _ in tables["states"]]
        for state, (_, shifts, reductions) in zip(states, tables["states"], strict=True):
            state.shifts.update({symbol: states[target] for symbol, target in shifts.items()})
            for rule, terminals in reductions:
                state.reductions.update(dict.fromkeys(terminals.split(), rules[rule]))
        self._ends = {start: (states[first], states[last]) for start, (first, last) in tables["ends"].items()}

    @cached_property
    def lark(self) -> Lark:
        """Lark's own parser."""
        return self._build_lark()

    def parse(self, text: str, start: str = "start") -> Any:
        """Return the transformer's result. Raises `lark.UnexpectedInput`."""
        state, goal = self._ends[start]
        stack = [state]
        values: list[Any] = []
        position, length, ignored, plain_tokens = 0, len(text), self._ignored, self._plain_tokens
        while True:
            kind = _END
            if position < length:
                lexer = state.lexer
                match = lexer.match(text, position)
                if match is None:
                    return self.lark.parse(text, start)
                kind, first, position = match.lastgroup or _END, match.end(1), match.end()
                if kind in ignored:
                    continue
                token = text[first:position]
                if kind in lexer.keywords:
                    kind = lexer.keywords[kind].get(token, kind)
                if not plain_tokens:
                    token = Token(kind, token, first, None, None, None, None, position)
            while kind in state.reductions:
                rule = state.reductions[kind]
                if rule.grows_list:
                    item = values.pop()
                    values[-1].append(item)
                    stack.pop()
                elif rule.make:
                    below = len(values) - rule.size
                    values[below:] = [rule.make(values[below:])]
                    stack[below + 1 :] = [state]
                state = stack[-1] = stack[-2].shifts[rule.name]
            if kind not in state.shifts:
                return values[-1] if state is goal and kind == _END else self.lark.parse(text, start)
            state = state.shifts[kind]
            stack.append(state)
            values.append(token)
