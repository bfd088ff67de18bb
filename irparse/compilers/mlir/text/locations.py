"""An operation's place in the model, from its `loc(...)`."""

import re
from collections.abc import Iterator

from irparse.graph.location import Location, Provenance
from irparse.reading.syntax import STRING

_PART = re.compile(
    rf"(#[\w$]++)|({STRING}?)(?: ?: ?(\d{{1,18}})|(\())?|([^\s\"\[\](),:]++)(?: ?: ?(\d{{1,18}}) ?: ?\d)?|(,)"
)
_NAMED_STACK = re.compile(r'loc\("([^"\\\n]++)(?<!:)"\((#[\w$]++)\)\)').fullmatch
_MOST_PARTS = 2048
"""Aliases of aliases can expand without bound."""


class Locations:
    def __init__(self) -> None:
        self.aliases: dict[str, str] = {}
        self._stacks: dict[str, tuple[Location, ...]] = {}

    def _parts(self, loc: str) -> Iterator[re.Match[str]]:
        stack = [_PART.finditer(loc)]
        for _ in range(_MOST_PARTS):
            part = next(stack[-1], None)
            if part is None:
                stack.pop()
                if not stack:
                    return
            elif part[1]:
                stack.append(_PART.finditer(self.aliases.get(part[1], "")))
            else:
                yield part

    def read(self, loc: str) -> Provenance | None:
        """Most locations are a name around a stack, which is read once for all the names that share it."""
        named = _NAMED_STACK(self.aliases.get(loc, ""))
        if named is None:
            return self._read(loc)
        if named[2] not in self._stacks:
            self._stacks[named[2]] = (self._read(loc) or Provenance()).frames
        return Provenance(self._stacks[named[2]], named[1])

    def _read(self, loc: str) -> Provenance | None:
        """A call site prints its callee first, so frames come innermost first. Of fused locations the first counts.

        The first name is the operation's. A later one that wraps a file and line is that frame's function.
        """
        name = function = None
        frames: list[Location] = []
        for part in self._parts(loc):
            if part[3] or part[6]:
                frames.append(Location(part[5] or part[2][1:-1], int(part[3] or part[6]), function))
                function = None
            elif part[7] and frames:
                break
            elif part[2] and (name or frames):
                function = part[2][1:-1] if part[4] else None
                # JAX can put the kind of operation, with a colon, around its name.
                name = part[2][1:-1] if name and name.endswith(":") and not frames else name
            elif part[2]:
                name = part[2][1:-1]
        return Provenance(tuple(frames), name) if frames or name else None
