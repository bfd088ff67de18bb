"""The lines with which compilers announce a dump in a log. A compiler lists its own as `MARKERS` in `markers.py`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from irparse.dumps.entry import When
from irparse.knowledge.registry import Topic
from irparse.knowledge.remarks import Remark
from irparse.reading.driver import per_line

LONGEST_MARKER = 4096


class Marker(NamedTuple):
    """What one marker says of the text under it."""

    pass_name: str | None = None
    when: When | None = None
    linker: str | None = None
    """The name of a `Linker`. With None, each dump follows from the one before."""
    format: str | None = None
    """If it is given, the text is not read before it is needed."""
    other_names: tuple[str, ...] = ()
    scope: str | None = None
    follows: bool = True
    failed: bool = False
    opens: bool = True
    """False for a line that only ends the dump before it."""
    label: str = ""
    """What to call the snapshot, where it has no pass."""
    timeline: str = ""
    """Dumps under markers that give different names here are different timelines."""
    unsupported: str | None = None
    """The reason why the text is skipped."""
    empty_format: str | None = None
    """The format of a dump that prints nothing, if `format` is not given."""
    one_operation: bool = False
    """The dump is one top-level operation, so a second one is not part of it."""
    shares_line: bool = False
    """The dump may start on the marker's own line."""
    nests: bool = False
    """A pass that runs others prints too, so a pass has not ended just because the next one has begun."""
    inside_pass: bool = False
    """A pass printed it in the middle of its work."""
    file_name: str | None = None
    """The text is that of a file of this name, and goes to the layout that claims it."""
    may_hold_more: Callable[[bytes], bool] | None = None
    """Tests quickly whether unmarked IR may follow a dump whose `format` is given."""
    settle: "Callable[[Marker, bytes], Marker] | None" = None
    """Amends the marker by the text under it."""
    unwrap: Callable[[str], str] | None = None
    """Takes the dump out of the text under the marker, where each line has a prefix. Lines keep their numbers."""
    rebuild: "Callable[[Marker, bytes, dict[str, Any]], str | None] | None" = None
    """Gives the IR, if the text only tells how it changed. The dict is its own, and lasts for the log."""
    signs_of_ir: tuple[bytes, ...] = ()
    """Words that show that the text under the marker was meant to be IR, though none could be read."""
    remark: str = ""
    """The marker's own text, where that starts a remark of the compiler's, which the topic `remarks` reads."""
    is_warning: bool = False
    """The remark is printed unasked, so it is no sign that logging was on."""


class PassTime(NamedTuple):
    """A row of a table of pass timings."""

    name: str
    seconds: float
    depth: int


@dataclass(frozen=True)
class MarkerStyle:
    """One kind of marker."""

    needle: bytes
    """Every such line holds it. A plain search for it is fast, and so the patterns run on few lines."""
    sign: str
    """A short pattern for the start of the marker. It is searched for, since a logger's prefix may come first."""
    pattern: str
    """It matches the whole marker, from that place on. The groups `name` and `when` fill in `marker`."""
    marker: Marker
    refine: Callable[[Marker, re.Match[str]], Marker] | None = None

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        """`pattern`, compiled when a line first needs it."""
        return re.compile(self.pattern)


class TimingTable(NamedTuple):
    """One kind of table of pass timings."""

    needle: bytes
    read: Callable[[str], Iterable[PassTime]]
    """Its rows, in the order in which the passes ended."""


class CrashSign(NamedTuple):
    """A line that shows a crash, if it comes after a log's last marker."""

    needle: bytes
    pattern: str = ""
    """What the line must hold, if the needle is not enough."""
    only_under_marker: bool = False


class RemarkReader(NamedTuple):
    """Finds a compiler's remarks in a text. Their lines count from 0, and they have no path."""

    read: Callable[[str], Iterable[Remark]]


MARKERS: Topic[MarkerStyle | TimingTable | CrashSign | RemarkReader] = Topic("markers")
WHEN = "(?P<when>Before|After|before|after)"


@cache
def _styles() -> list[MarkerStyle]:
    return [row for row in MARKERS if isinstance(row, MarkerStyle)]


@cache
def timing_tables() -> list[TimingTable]:
    """The timing tables of all compilers."""
    return [row for row in MARKERS if isinstance(row, TimingTable)]


@cache
def needles() -> tuple[bytes, ...]:
    """Every marker holds one of these."""
    return tuple(dict.fromkeys(style.needle for style in _styles()))


@cache
def _first_sign() -> re.Pattern[str]:
    return re.compile("|".join(dict.fromkeys(style.sign for style in _styles())))


@per_line
def read_marker(line: str) -> tuple[Marker, int, int] | None:
    """The marker in a clean line, and the columns at which it starts and ends."""
    # Only the first place that could be a marker is tried, and not one inside a string of the IR.
    sign = _first_sign().search(line)
    if sign is None or line.count('"', 0, sign.start()) % 2:
        return None
    for style in _styles():
        if match := style.compiled.match(line, sign.start()):
            parts, marker = match.groupdict(), style.marker
            if parts.get("name"):
                marker = marker._replace(pass_name=parts["name"])
            if parts.get("when"):
                marker = marker._replace(when="before" if parts["when"].lower() == "before" else "after")
            return style.refine(marker, match) if style.refine else marker, *match.span()
    return None
