"""The lines with which compilers announce a dump in a log."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irparse.dumps.entry import Linking, When


class Marker(NamedTuple):
    pass_name: str | None = None
    when: When | None = None
    linking: Linking = "tvm"
    format: str | None = None
    other_names: tuple[str, ...] = ()
    scope: str | None = None
    follows: bool = True
    failed: bool = False
    opens: bool = True
    """False for a line that only ends the dump before it."""
    label: str = ""
    unsupported: str | None = None


def _style(pattern: str, defaults: Marker) -> tuple[re.Pattern[str], Marker]:
    return re.compile(pattern), defaults


_WHEN = "(?P<when>Before|After|before|after)"
_MLIR = Marker(linking="scoped", format="mlir")
_LLVM = Marker(linking="scoped", format="llvm")
_STYLES = (
    _style(rf"// (?:-----//|\*\*\*) IR Dump {_WHEN} (?P<mlir>.+?)(?: //----- //| \*\*\*|$)", _MLIR),
    _style(r"# \*\*\* IR Dump .*\*\*\*:?", Marker(opens=False, unsupported="LLVM machine IR is not read")),
    _style(
        r"(?:; )?\*\*\* IR (?:Dump After|Pass|Deleted After) (?P<name>\S++).*"
        r" (?:no change|filtered out|ignored|invalidated) \*\*\*|(?:; )?\*\*\* IR Deleted ",
        Marker(opens=False),
    ),
    _style(r"(?:; )?\*\*\* IR Dump At Start:? \*\*\*", _LLVM._replace(label="start")),
    _style(rf"(?:; )?\*\*\* IR Dump {_WHEN} (?P<llvm>.*?) \*\*\*", _LLVM),
    _style(rf'{_WHEN} Running Pass:(?:.*?(?:\bname="|pass name: )(?P<name>[^",]++))?', Marker()),
    _style(rf"Print IR {_WHEN}:\s++(?P<name>\S++)", Marker(follows=False)),
    _style(r"PrintIR\((?P<name>.*)\):\s*$", Marker(label="PrintIR")),
    _style(r'--- Print "(?P<name>[^"]*+)" ---', Marker(when="after")),
    _style(r'--- End print "[^"]*+" ---', Marker(opens=False)),
)
NEEDLES = (b"IR", b"Running Pass:", b'rint "')
"""Every marker holds one of these. A plain search for them is fast, and the patterns run on few lines."""
_FIRST_SIGN = re.compile(
    r'// (?:-----//|\*\*\*) IR |(?:[#;] )?\*\*\* IR |(?:Before|After) Running|Print ?IR|--- (?:End p|P)rint "'
)
RARE_BYTE = b"R"
LONGEST_MARKER = 4096

_MLIR_HEADER = re.compile(
    r"(?P<name>(?:\(anonymous namespace\))?+(?:::|[^\s:<]|<[^<>]*+(?:<[^<>]*+>[^<>]*+)*+>)++)(?P<rest>.*)"
)
_MLIR_ARGUMENT = re.compile(r"(?: Failed)?(?:: | \()([\w.\-]++)")
_MLIR_SCOPE = re.compile(r"\('[\w.]++' operation: @\"?([^\")]*+)")
_LEGACY_ARGUMENT = re.compile(r"(.*) \(([\w\-]++)\)")
_NUMBERED = re.compile(r"^\d++-")


def read_marker(line: str) -> tuple[Marker, int, int] | None:
    """The marker in a clean line, and the columns at which it starts and ends."""
    # Only the first place that could be a marker is tried, and not one inside a string of the IR.
    sign = _FIRST_SIGN.search(line)
    if sign is None or line.count('"', 0, sign.start()) % 2:
        return None
    for pattern, defaults in _STYLES:
        if match := pattern.match(line, sign.start()):
            parts = match.groupdict()
            marker = defaults._replace(pass_name=parts.get("name") or None)
            if parts.get("when"):
                marker = marker._replace(when="before" if parts["when"].lower() == "before" else "after")
            if parts.get("mlir"):
                marker = _with_mlir_header(marker, parts["mlir"])
            elif parts.get("llvm"):
                marker = _with_llvm_header(marker, parts["llvm"])
            return marker, *match.span()
    return None


def _with_mlir_header(marker: Marker, header: str) -> Marker:
    match = _MLIR_HEADER.match(header)
    if match is None:
        return marker._replace(pass_name=header)
    argument, scope = _MLIR_ARGUMENT.match(match["rest"]), _MLIR_SCOPE.search(match["rest"])
    return marker._replace(
        pass_name=match["name"],
        other_names=(argument[1],) if argument else (),
        scope=scope[1] if scope else None,
        failed=" Failed" in match["rest"],
    )


def _with_llvm_header(marker: Marker, header: str) -> Marker:
    if " on " not in header and (legacy := _LEGACY_ARGUMENT.fullmatch(header)):
        return marker._replace(pass_name=legacy[1], other_names=(legacy[2],))
    name, _, scope = header.removesuffix(" (invalidated)").partition(" on ")
    scope = scope.strip("()")
    return marker._replace(pass_name=_NUMBERED.sub("", name), scope=None if scope in ("", "[module]") else scope)


class Timing(NamedTuple):
    name: str
    seconds: float
    depth: int


_TIMING = re.compile(r"^ *+(\t*+)(\S[^\n:]*+): (\d{1,15})us \[\d++us\] \(", re.M)


def read_timings(text: str) -> Iterator[Timing]:
    """The rows of TVM's pass timing tables, in the order in which the passes ended."""
    waiting: list[Timing] = []
    for tabs, name, microseconds in _TIMING.findall(text):
        while waiting and waiting[-1].depth >= len(tabs):
            yield waiting.pop()
        waiting.append(Timing(name, int(microseconds) / 1e6, len(tabs)))
    yield from reversed(waiting)
