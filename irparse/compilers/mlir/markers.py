"""The header that MLIR's pass manager prints above each dump."""

import re

from irparse.dumps.markers import WHEN, Marker, MarkerStyle

_HEADER = re.compile(
    r"(?P<name>(?:\(anonymous namespace\))?+(?:::|[^\s:<]|<[^<>]*+(?:<[^<>]*+>[^<>]*+)*+>)++)(?P<rest>.*)"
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


DUMP = Marker(linker="mlir", format="mlir", one_operation=True)
_SIGN = r"// (?:-----//|\*\*\*) IR "

MARKERS = (
    MarkerStyle(b"IR", _SIGN, rf"{_SIGN}Dump {WHEN} (?P<header>.+?)(?: //----- //| \*\*\*|$)", DUMP, _with_header),
)
