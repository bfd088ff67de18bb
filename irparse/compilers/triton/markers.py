"""The markers that Triton's pipeliner and warp specialisation print in the middle of their passes."""

from irparse.compilers.mlir.markers import DUMP
from irparse.dumps.markers import MarkerStyle

_SIGN = r"// -----// \w{1,40}+ internal IR "

MARKERS = (
    MarkerStyle(b"IR", _SIGN, rf"{_SIGN}Dump After:? (?P<name>\S.*)", DUMP._replace(when="after", inside_pass=True)),
)
