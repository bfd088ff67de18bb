"""The header that MLIR's pass manager prints above each dump."""

import re

from irparse.dumps.markers import WHEN, CrashSign, Marker, MarkerStyle

_HEADER = re.compile(
    r"(?P<name>(?>\(anonymous namespace\))?+(?>::|[^\s:<]|<[^<>]*+(?><[^<>]*+>[^<>]*+)*+>)++)(?P<rest>.*)"
)
_ARGUMENT = re.compile(r"(?: Failed)?(?:: | \()([\w.\-]++)")
_SCOPE = re.compile(r"\('[\w.]++' operation: @\"?([^\")]*+)")


def _with_header(marker: Marker, line: re.Match[str]) -> Marker:
    match = _HEADER.match(line["header"])
    if match is None:
        return marker._replace(pass_name=line["header"])
    argument, scope = _ARGUMENT.match(match["rest"]), _SCOPE.search(match["rest"])
    return marker._replace(
        pass_name=match["name"],
        other_names=(argument[1],) if argument else (),
        scope=scope[1] if scope else None,
        failed=" Failed" in match["rest"],
    )


def _may_hold_more(body: bytes) -> bool:
    """Whether a second region closes after the first operation has."""
    end = body.find(b"\n}\n")
    return end >= 0 and body.find(b"\n}", end + 2) >= 0


DUMP = Marker(linker="mlir", format="mlir", one_operation=True, may_hold_more=_may_hold_more)
_SIGN = r"// (?:-----//|\*\*\*) IR "
_WORDS = r".[^ ]*+(?: [^ ]*+)*?"
"""Matches as `.+?` would, but a word at a time, which is faster."""

MARKERS = (
    MarkerStyle(b"IR", _SIGN, rf"{_SIGN}Dump {WHEN} (?P<header>{_WORDS})(?: //----- //| \*\*\*|$)", DUMP, _with_header),
    CrashSign(b": error: ", r"(?::\d++|\)): error: ", only_under_marker=True),
)
