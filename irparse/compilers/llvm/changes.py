"""Rebuilds functions from the diffs that `-print-changed=diff` prints. A diff shows all of a body, and no header."""

import re

from irparse.compilers.llvm.function_texts import FUNCTION, symbol_of

_SECTION = re.compile(r"^\*\*\* IR for function (.*) \*\*\*$", re.M)
_CHANGE = re.compile(r"^[+\-]", re.M).search
_OTHER_LINE = re.compile(r"^[^ +\-\n]", re.M).search


def _key(lines: list[str]) -> frozenset[str]:
    """A diff prints the blocks in an order of its own, and comments follow the order of uses."""
    return frozenset(line.partition(";")[0].strip() for line in lines) - {""}


class ChangedModule:
    """The module of one log, as far as its diffs have brought it."""

    def __init__(self, text: str) -> None:
        self._start = text
        self._functions = {symbol_of(match[0]): match[0] for match in FUNCTION.finditer(text)}
        self._by_body = {_key(text.split("\n")[1:-2]): name for name, text in self._functions.items()}
        self._latest: str | None = None

    def apply(self, text: str, scope: str | None) -> str | None:
        """What `-print-changed` would have printed. None if the text is no diff, or adds a function."""
        first, *rest = _SECTION.split(text)
        sections = list(zip(rest[::2], rest[1::2], strict=True)) or [(scope or "", "\n" + first)]
        if not _CHANGE(text):
            return None
        printed = first if rest else ""
        for title, section in sections:
            # Logging can follow the last line of a diff.
            section = section[: other.start()] if (other := _OTHER_LINE(section)) else section
            function = self._apply_to_function(title, section.split("\n")[1:-1])
            if function is None:
                return None
            printed += f"\n{function}" if rest else function
        return printed if scope else self._whole()

    def _apply_to_function(self, title: str, lines: list[str]) -> str | None:
        old = _key([line[1:] for line in lines if not line.startswith("+")])
        # Some versions give each section the name of the whole unit, and a loop's title does not name its function.
        named = title.rpartition(" in function ")[2]
        fitting = (n for n in (named, self._latest) if n in self._functions and self._body(n) == old)
        name = next(fitting, None) or self._by_body.get(old, named)
        if not old or name not in self._functions:
            return None
        # Blank lines stand in for removed ones, so that each line keeps its number in the log.
        kept = ["" if line.startswith("-") else line[1:] for line in lines]
        header = self._functions[name].partition("\n")[0]
        if not _key(kept):
            del self._functions[name]
            return "\n" * len(lines)
        # The header and the closing brace take the place of a blank line at each end.
        body = kept if kept[0].strip() else kept[1:]
        body = body if body[-1].strip() else body[:-1]
        self._functions[name] = "\n".join((header, *body, "}\n"))
        self._by_body[_key(kept)] = self._latest = name
        return self._functions[name]

    def _body(self, name: str) -> frozenset[str]:
        return _key(self._functions[name].split("\n")[1:-2])

    def _whole(self) -> str:
        return FUNCTION.sub(lambda match: self._functions.get(symbol_of(match[0]), ""), self._start)
