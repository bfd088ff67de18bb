"""The directory that TORCH_COMPILE_DEBUG=1 writes, with a folder for each graph that Inductor compiled."""

import re

from irparse.dumps.layouts import Claim, Layout

_GRAPH_FOLDER = re.compile(r"(?:^|[/\\])(\w+?)_(forward|backward|inference)_\d++\.\d++\Z")
_STAGES = {
    "fx_graph_readable.py": Claim("fx", stage=(0,), pass_name="post_grad_passes", when="before"),
    "fx_graph_transformed.py": Claim("fx", stage=(1,), pass_name="post_grad_passes", when="after"),
}
INDUCTOR_IR = "Inductor's own IR, which is not read"
GENERATED_CODE = "the code that Inductor generated, which is not read"
_SIDE_FILES = (
    (re.compile(r"fx_graph_runnable\.py"), "a script that repeats fx_graph_readable.py"),
    (re.compile(r"ir_(?:pre|post)_fusion\.txt"), INDUCTOR_IR),
    (re.compile(r"output_code\.(?:py|cpp)"), GENERATED_CODE),
    (re.compile(r"inductor_provenance_tracking\w*+\.json"), "Inductor's map from nodes to kernels"),
    (re.compile(r"aot_\w+_debug\.log|dedicated_log_torch_trace_\w*+\.log"), "a log of torch.compile's"),
)


def _claim(folder: str, name: str, _: bytes) -> Claim | None:
    if name in _STAGES:
        # The numbers after the kind count compilations of the whole process, and differ from run to run.
        graph = _GRAPH_FOLDER.search(folder[-200:])
        return _STAGES[name]._replace(timeline=f"{graph[1]}_{graph[2]}" if graph else "main")
    if name == "debug.log" and folder.endswith("torchdynamo"):
        return Claim(side="Dynamo's log, which does not say what became of each graph; name it alone to read it")
    return next((Claim(side=reason) for pattern, reason in _SIDE_FILES if pattern.fullmatch(name)), None)


LAYOUTS = (Layout(_claim),)
