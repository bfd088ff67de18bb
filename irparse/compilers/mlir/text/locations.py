"""An operation's place in the model, from its `loc(...)`."""

import re

from irparse.graph.location import Provenance
from irparse.reading.syntax import STRING

_LOCATION_PART = re.compile(
    rf"(#[\w$]++)|({STRING}?)(?: ?: ?(\d{{1,18}}))?|([^\s\"\[\](),:]++)(?: ?: ?(\d{{1,18}}) ?: ?\d)?"
)


class Locations:
    def __init__(self) -> None:
        self.aliases: dict[str, str] = {}

    def read(self, loc: str) -> Provenance | None:
        """The first name and the first file and line in a location: in a call stack, the innermost."""
        name = None
        seen = set()
        stack = [_LOCATION_PART.finditer(loc)]
        while stack:
            part = next(stack[-1], None)
            if part is None:
                stack.pop()
            elif part[1]:
                if part[1] not in seen:
                    seen.add(part[1])
                    stack.append(_LOCATION_PART.finditer(self.aliases.get(part[1], "")))
            elif part[3] or part[5]:
                return Provenance.at(part[4] or part[2][1:-1], int(part[3] or part[5]), name)
            elif part[2]:
                name = name or part[2][1:-1]
        return Provenance.at(name=name) if name else None
