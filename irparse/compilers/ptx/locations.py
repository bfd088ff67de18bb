"""Source lines, from `.loc` and `.file`."""

import re

from irparse.graph.location import Location, Provenance

_PLACE = r"(\d{1,9}\s++\d{1,9}(?:\s++\d{1,9})?)"
_LOC = re.compile(rf"\.loc\s++{_PLACE}(?:\s*+,\s*+function_name[^,]*+,\s*+inlined_at\s++{_PLACE})?[\w\s,]*+").fullmatch
FILE = re.compile(r'\.file\s++(\d{1,9})\s++"([^"]*+)"(?:\s++"([^"]*+)")?[\d\s,]*+').fullmatch
_DEEPEST = 64


class Stacks:
    """Follows the `.loc` lines of one function. `inlined_at` names the place of an earlier one, which has its own."""

    def __init__(self) -> None:
        self.current = ""
        """File number, line and column of each frame, innermost first, with commas between the frames."""
        self._by_place: dict[str, list[str]] = {}

    def advance(self, line: str) -> bool:
        """False if the line cannot be read."""
        match = _LOC(line)
        if match:
            place, caller = (" ".join((group or "").split()) for group in match.groups())
            callers = self._by_place.get(caller, [caller]) if caller else []
            self._by_place[place] = [place, *callers[-_DEEPEST:]]
            self.current = ",".join(self._by_place[place])
        return match is not None


def locate(files: dict[int, str], loc: str) -> Provenance | None:
    """Line 0 stands for code that the compiler made."""
    places = [tuple(map(int, frame.split())) for frame in loc.split(",") if frame]
    frames = tuple(Location(files.get(file), line) for file, line, *_ in places if line)
    return Provenance(frames) if frames else None
