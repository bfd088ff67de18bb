"""The banners that LLVM's pass managers print above each dump."""

import re
from functools import partial

from irparse.dumps.markers import WHEN, Marker, MarkerStyle

_LEGACY_ARGUMENT = re.compile(r"(.*) \(([\w\-]++)\)")
_NUMBERED = re.compile(r"^\d++-")


def _with_header(marker: Marker, line: re.Match[str]) -> Marker:
    header = line["header"]
    if " on " not in header and (legacy := _LEGACY_ARGUMENT.fullmatch(header)):
        return marker._replace(pass_name=legacy[1], other_names=(legacy[2],))
    name, _, scope = header.removesuffix(" (invalidated)").partition(" on ")
    scope = scope.strip("()")
    return marker._replace(
        pass_name=_NUMBERED.sub("", name) or None, scope=None if scope in ("", "[module]") else scope
    )


_banner = partial(MarkerStyle, b"IR", r"(?:[#;] )?\*\*\* IR ")
# The legacy pass manager can print IR on the banner's own line.
_DUMP = Marker(linker="llvm", format="llvm", shares_line=True)

MARKERS = (
    _banner(r"# \*\*\* IR Dump .*\*\*\*:?", Marker(opens=False, unsupported="LLVM machine IR is not read")),
    _banner(
        r"(?:; )?\*\*\* IR (?:Dump After|Pass|Deleted After) (?P<name>\S++).*"
        r" (?:no change|filtered out|ignored|invalidated) \*\*\*|(?:; )?\*\*\* IR Deleted ",
        Marker(opens=False),
    ),
    _banner(r"(?:; )?\*\*\* IR Dump At Start:? \*\*\*", _DUMP._replace(label="start")),
    _banner(rf"(?:; )?\*\*\* IR Dump {WHEN} (?P<header>.*?) \*\*\*", _DUMP, _with_header),
)
