"""The titles under which torch.compile logs its graphs with TORCH_LOGS, such as `===== Forward graph 0 =====`."""

import re

from irparse.compilers.torch import remarks
from irparse.compilers.torch.layouts import CODEGEN, CPP_WRAPPER, INDUCTOR_IR, has_cpp_wrapper
from irparse.dumps.entry import When
from irparse.dumps.markers import Marker, MarkerStyle

# `[1/0_2]` is frame 1, compilation 0, attempt 2.
_TAGS = r"(?:\[(?:!\d++/)?(?P<frame>\d++)/(?P<compilation>\d++)(?P<attempt>_\d++)?\] )?\[__\w++\] "
_SIGN = r"(?:\[[!\d/_]{3,20}+\] )?\[__\w{1,60}+\] "
_STAGES: dict[str, tuple[str, When]] = {
    "__compiled_fn": ("dynamo", "after"),
    "BEFORE PRE GRAD": ("pre_grad_passes", "before"),
    "AFTER PRE GRAD": ("pre_grad_passes", "after"),
    "Joint graph": ("aot_joint_graph", "after"),
    "Forward graph": ("aot_autograd", "after"),
    "Backward graph": ("aot_autograd", "after"),
    "BEFORE POST GRAD": ("post_grad_passes", "before"),
    "AFTER POST GRAD": ("post_grad_passes", "after"),
    "Output code": (CODEGEN, "after"),
}
_TITLES = "|".join(title for title in _STAGES if title != "Output code")
_TAG = re.compile(r"\[__\w++\] ?")
_RECORD = re.compile(r"(?<![^\s:\]])[VDIWE]\d{4} [\d:.]++ ++\d++ [^\s\]]++\]")
_TAKES_GRADIENTS = re.compile(rb"def forward\([^\n]*?\btangents_\d")
_FUNCTION_NUMBER = re.compile(r"__compiled_fn_(\d++)")
_BACKWARD = "_backward"
_BACKWARD_CODE = re.compile(rb"# AOT ID: \['\d++_backward")
_NO_TF32 = "TensorFloat32 tensor cores for float32 matrix multiplication available but not enabled"
_FIRST_LINES = ("(torch.nn.Module):", "def forward(", "# AOT ID: ", "from ctypes import c_void_p")


def _titled(marker: Marker, match: re.Match[str]) -> Marker:
    """Each compilation of each frame is a timeline, and its backward graph another."""
    title, groups = match["title"], match.groupdict()
    numbered = _FUNCTION_NUMBER.match(title)
    timeline = f"graph_{match['frame']}_{match['compilation']}" if groups.get("frame") else "graph"
    timeline += f"_{numbered[1]}" if numbered and timeline == "graph" else ""
    name, when = next((stage for start, stage in _STAGES.items() if title.startswith(start)), (None, None))
    timeline += _BACKWARD if title.startswith("Backward") else ""
    # A later attempt is all that a log without `graph_breaks` may show of a break.
    marker = _remark(marker, match) if groups.get("attempt") else marker
    return marker._replace(pass_name=name, when=when, label="" if name else title, timeline=timeline)


def _direction(marker: Marker, body: bytes) -> Marker:
    """Inductor gives forward and backward graphs one title. Only the backward one takes gradients."""
    start = body.find(b"def forward(")
    backward = marker.pass_name == "post_grad_passes" and start >= 0 and _TAKES_GRADIENTS.match(body, start)
    return marker._replace(timeline=marker.timeline + _BACKWARD) if backward else marker


def _code_direction(marker: Marker, body: bytes) -> Marker:
    if has_cpp_wrapper(body):
        return Marker(opens=False, unsupported=CPP_WRAPPER)
    return marker._replace(timeline=marker.timeline + _BACKWARD) if _BACKWARD_CODE.search(body) else marker


def _graph_lines(text: str) -> str:
    """All lines of one log record repeat its time and place. Other lines are left empty."""
    lines = text.split("\n")
    first = next((line for line in lines if any(sign in line for sign in _FIRST_LINES)), "")
    if (tag := _TAG.search(first)) is None:
        return text
    record = _RECORD.search(first, 0, tag.start())
    own = record[0] if record else tag[0].rstrip()
    tags = ((line, _TAG.search(line) if own in line else None) for line in lines)
    return "\n".join(line[found.end() :] if found else "" for line, found in tags)


def _remark(marker: Marker, match: re.Match[str]) -> Marker:
    return marker._replace(remark=match[0])


_GRAPH = Marker(settle=_direction, unwrap=_graph_lines, empty_format="fx")

MARKERS = (
    MarkerStyle(b" ===== ", _SIGN + " ?===== ", _TAGS + r" ?===== (?P<title>[^=]{1,200}) =====\s*$", _GRAPH, _titled),
    MarkerStyle(
        b" ===== ", f"===== (?:{_TITLES})", rf"===== (?P<title>(?:{_TITLES})[^=]{{0,200}}) =====\s*$", _GRAPH, _titled
    ),
    MarkerStyle(
        b"Output code:", _SIGN + "Output code:", _TAGS + "(?P<title>Output code):",
        Marker(settle=_code_direction, unwrap=_graph_lines, empty_format="inductor"), _titled,
    ),
    *(
        MarkerStyle(start.encode(), _SIGN + start, f"{_TAGS}{start}{rest}", Marker(opens=False), _remark)
        for start, rest in (("Recompiling function ", ".*+"), ("Graph break ", r"(?:\([^()]*+\) )?in user code at .*+"))
    ),
    MarkerStyle(b"TensorFloat32 ", _NO_TF32, f"{_NO_TF32}.*+", Marker(opens=False, is_warning=True), _remark),
    MarkerStyle(
        b" FUSION", r"\[__ir_\w{3,4}_fusion\] ", r"\[__ir_\w{3,4}_fusion\] (?:BEFORE|AFTER) FUSION",
        Marker(opens=False, unsupported=INDUCTOR_IR),
    ),
    *remarks.READERS,
)  # fmt: skip
