"""The directory that TORCH_COMPILE_DEBUG=1 writes, with a folder for each graph that Inductor compiled."""

import re

from irparse.dumps.entry import Dump
from irparse.dumps.layouts import Claim, ClaimedFile, Layout, arrange_by_stage
from irparse.knowledge.remarks import Remarks

CODEGEN = "inductor_codegen"
_GRAPH_FOLDER = re.compile(r"(?:^|[/\\])(\w+?)_(forward|backward|inference)_\d++\.\d++\Z")
_STAGES = {
    "fx_graph_readable.py": Claim("fx", stage=(0,), pass_name="post_grad_passes", when="before"),
    "fx_graph_transformed.py": Claim("fx", stage=(1,), pass_name="post_grad_passes", when="after"),
    "output_code.py": Claim("inductor", stage=(2,), pass_name=CODEGEN, when="after"),
}
INDUCTOR_IR = "Inductor's own IR, which is not read"
CPP_WRAPPER = "Inductor's output code with a wrapper in C++, which is not read"
_CPP_WRAPPER = re.compile(rb"cpp_wrapper_src|CppWrapperCodeCache|AOTInductorModel|torch/csrc/inductor/aoti_").search
_TRACE = re.compile(r"dedicated_log_torch_trace_\w*+\.log").fullmatch
_SIDE_FILES = (
    (re.compile(r"fx_graph_runnable\.py"), "a script that repeats fx_graph_readable.py"),
    (re.compile(r"ir_(?:pre|post)_fusion\.txt"), INDUCTOR_IR),
    (re.compile(r"output_code\.(?:py|cpp)"), CPP_WRAPPER),
    (re.compile(r"inductor_provenance_tracking\w*+\.json"), "Inductor's map from nodes to kernels"),
    (re.compile(r"aot_\w+_debug\.log"), "a log of torch.compile's"),
)


def has_cpp_wrapper(code: bytes) -> bool:
    """`cpp_wrapper=True` and AOTInductor call the kernels from C++."""
    return _CPP_WRAPPER(code) is not None


def _claim(folder: str, name: str, head: bytes) -> Claim | None:
    if _TRACE(name):
        return Claim(side="torch.compile's trace, which is read for graph breaks and guards, not IR", side_kind="trace")
    if name in _STAGES and not has_cpp_wrapper(head):
        # The numbers after the kind count compilations of the whole process, and differ from run to run.
        graph = _GRAPH_FOLDER.search(folder[-200:])
        return _STAGES[name]._replace(timeline=f"{graph[1]}_{graph[2]}" if graph else "main")
    if name == "debug.log" and folder.endswith("torchdynamo"):
        return Claim(side="Dynamo's log, which does not say what became of each graph; name it alone to read it")
    return next((Claim(side=reason) for pattern, reason in _SIDE_FILES if pattern.fullmatch(name)), None)


def _arrange(files: list[ClaimedFile], dump: Dump) -> None:
    arrange_by_stage([file for file in files if not file.side_file], dump)
    traces = [Remarks(file.path, 1, "", file.side_file) for file in files if file.side_file]
    dump.remarks += traces
    dump.is_log |= bool(traces)


LAYOUTS = (Layout(_claim, _arrange),)
