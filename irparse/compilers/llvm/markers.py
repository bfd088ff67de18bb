"""The banners that LLVM's pass managers print above each dump."""

import re
from functools import partial
from typing import Any

from irparse.compilers.llvm.changes import ChangedModule
from irparse.dumps.markers import WHEN, CrashSign, Marker, MarkerStyle
from irparse.dumps.noise import clean, decode

_LEGACY_ARGUMENT = re.compile(r"(.*) \(([\w\-]++)\)")
_NUMBERED = re.compile(r"^\d++-")
_DIFF_START = re.compile(rb"\s*?(?:^[ +\-\x1b]|\*\*\* IR for function )", re.M).match
_MACHINE_CODE = Marker(opens=False, unsupported="LLVM machine IR is not read")


def _with_header(marker: Marker, line: re.Match[str]) -> Marker:
    header = line["header"]
    if " on " not in header and (legacy := _LEGACY_ARGUMENT.fullmatch(header)):
        return marker._replace(pass_name=legacy[1], other_names=(legacy[2],))
    name, _, scope = header.removesuffix(" (invalidated)").partition(" on ")
    scope = scope.strip("()")
    return marker._replace(
        pass_name=_NUMBERED.sub("", name) or None, scope=None if scope in ("", "[module]") else scope
    )


def _unless_machine_code(marker: Marker, body: bytes) -> Marker:
    """With `-print-changed`, machine IR comes under the same banner as IR."""
    return _MACHINE_CODE if b"# Machine code for function" in body[:200] else marker


def _may_hold_more(body: bytes) -> bool:
    return body.find(b"\n; ModuleID = ", 2) >= 0


def _rebuild(marker: Marker, body: bytes, memory: dict[str, Any]) -> str | None:
    """Only `-print-changed` prints a start, and only there can diffs follow."""
    if marker.label == "start":
        memory["module"] = body
    elif "module" in memory and _DIFF_START(body):
        if isinstance(memory["module"], bytes):
            memory["module"] = ChangedModule(clean(decode(memory["module"])))
        module: ChangedModule = memory["module"]
        return module.apply(clean(decode(body)), marker.scope)
    return None


_banner = partial(MarkerStyle, b"IR", r"(?:[#;] )?\*\*\* IR ")
# The legacy pass manager can print IR on the banner's own line.
_DUMP = Marker(
    linker="llvm",
    format="llvm",
    shares_line=True,
    settle=_unless_machine_code,
    rebuild=_rebuild,
    may_hold_more=_may_hold_more,
)

MARKERS = (
    _banner(r"# \*\*\* IR Dump .*\*\*\*:?", _MACHINE_CODE),
    _banner(
        r"(?:; )?\*\*\* IR (?:Dump After|Pass|Deleted After) (?P<name>\S++).*"
        r" (?:no change|filtered out|ignored|invalidated) \*\*\*|(?:; )?\*\*\* IR Deleted ",
        Marker(opens=False),
    ),
    _banner(r"(?:; )?\*\*\* IR Dump At Start:? \*\*\*", _DUMP._replace(label="start")),
    _banner(rf"(?:; )?\*\*\* IR Dump {WHEN} (?P<header>.*?) \*\*\*", _DUMP, _with_header),
    CrashSign(b"Stack dump:"),
    CrashSign(b"Stack dump without symbol names"),
    CrashSign(b"PLEASE submit a bug report"),
    CrashSign(b"LLVM ERROR: "),
    CrashSign(b"UNREACHABLE executed"),
)
