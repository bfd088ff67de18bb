"""Prints an FX graph with the lines of the user's model."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

_FRAME_START = re.compile(r'^(?= *File ")', re.M)
_FRAME = re.compile(r'^ *File ".*\n.*', re.M)


def readable(graph_module: Any) -> str:
    """`print_readable` names only a node's innermost frame, which for any layer is PyTorch's own: hide those."""
    library = f'File "{os.path.dirname(str(sys.modules["torch"].__file__))}{os.sep}'
    graphs = [module.graph for module in graph_module.modules() if hasattr(module, "print_readable")]
    traces = {
        node: node.meta["stack_trace"] for graph in graphs for node in graph.nodes if node.meta.get("stack_trace")
    }
    try:
        for node, trace in traces.items():
            own = "".join(frame for frame in _FRAME_START.split(trace) if library not in frame)
            node.meta["stack_trace"] = _with_layer(own if 'File "' in own else trace, node)
        return str(graph_module.print_readable(print_output=False))
    finally:
        for node, trace in traces.items():
            node.meta["stack_trace"] = trace


def _with_layer(trace: str, node: Any) -> str:
    """Put the path of the node's innermost module after each frame's code, which is printed as a comment."""
    paths = [str(path) for path, _ in (node.meta.get("nn_module_stack") or {}).values()]
    layer = paths[-1] if paths and re.fullmatch(r"[\w.]+", paths[-1]) else ""
    return _FRAME.sub(lambda frame: f"{frame[0]}  # layer: {layer}", trace) if layer else trace
