"""Runs the tables that Lark makes of a grammar, without its bookkeeping of lines and columns, in half the time."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from lark import Lark, Token

_END = "$END"


class _State:
    """A state of the parser, with the lexer that Lark uses in it."""

    def __init__(self, lexer: Any) -> None:
        self.lexer = lexer
        self.shifts: dict[str, _State] = {}
        self.reductions: dict[str, tuple[int, Callable[[list[Any]], Any], str]] = {}
        """By the next terminal: how many values the rule takes, what it makes of them, and its name."""

    @cached_property
    def match(self) -> Callable[[str, int], re.Match[str] | None]:
        """Finds the next token. Most states are never reached, so this is compiled late."""
        terminals = self.lexer.scanner.terminals
        return re.compile("|".join(f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in terminals)).match


class QuickParser:
    """Gives what `lark` would, but tokens have no line and column. For an error, `lark` reads the text again."""

    def __init__(self, lark: Lark) -> None:
        self.lark = lark
        self._ignored = frozenset(lark.ignore_tokens)
        begun: dict[str, Any] = {start: lark.parse_interactive("", start) for start in lark.options.start}
        first = next(iter(begun.values()))
        tables, lexers = first.parser_state.parse_conf, first.lexer_thread.lexer.lexers
        self._callbacks = tables.callbacks
        states = {number: _State(lexers[number]) for number in tables.states}
        for number, state in states.items():
            for symbol, (_, target) in tables.states[number].items():
                if isinstance(target, int):
                    state.shifts[symbol] = states[target]
                else:
                    state.reductions[symbol] = len(target.expansion), tables.callbacks[target], str(target.origin.name)
        confs = {start: parser.parser_state.parse_conf for start, parser in begun.items()}
        self._ends = {start: (states[conf.start_state], states[conf.end_state]) for start, conf in confs.items()}

    def parse(self, text: str, start: str = "start") -> Any:
        """The transformer's result. Raises `lark.UnexpectedInput`."""
        state, goal = self._ends[start]
        stack = [state]
        values: list[Any] = []
        position, length, ignored, callbacks = 0, len(text), self._ignored, self._callbacks
        while True:
            kind = _END
            if position < length:
                match = state.match(text, position)
                if match is None:
                    return self.lark.parse(text, start)
                kind, position = match.lastgroup or "", match.end()
                if kind in ignored:
                    continue
                token = Token(kind, match[0], match.start(), None, None, None, None, position)
                if keywords := state.lexer.callback.get(kind):
                    kind = (token := keywords(token)).type
            while reduction := state.reductions.get(kind):
                size, make, rule = reduction
                below = len(values) - size
                values[below:] = [make(values[below:])]
                state = stack[below].shifts[rule]
                stack[below + 1 :] = [state]
                if state is goal and kind == _END:
                    return values[-1]
            if kind not in state.shifts:
                return self.lark.parse(text, start)
            state = state.shifts[kind]
            stack.append(state)
            values.append(callbacks[kind](token) if kind in callbacks else token)
