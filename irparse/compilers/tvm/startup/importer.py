"""Records the FX graph that TVM imports from PyTorch, and which Relax variables each of its nodes becomes."""

from __future__ import annotations

import os
import sys
import threading
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.capture.startup.irparse_hooks import Capture

_PACKAGE = "tvm.relax.frontend.torch"
_FX_PRINTER = os.path.join(os.path.dirname(__file__), "..", "..", "torch", "startup", "readable.py")


def watch(capture: Capture, print_module: Callable[[Any], tuple[str, str]]) -> None:
    """Wait for the frontend to be imported."""
    originals: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
    state = threading.local()
    readable = capture.load(_FX_PRINTER).readable

    def decompose(run: Any, program: Any, *args: Any, **options: Any) -> Any:
        """`from_exported_program` does this first, and so imports another graph than it was given."""
        decomposed = run(program, *args, **options)
        originals[decomposed] = program.graph_module
        return decomposed

    def translate(run: Any, importer: Any, model: Any, *args: Any, **options: Any) -> Any:
        graph_module = getattr(model, "graph_module", model)
        original = originals.get(model)
        recorder = capture.recorder("tvm")
        recorder.add("exported_program", lambda: (readable(original or graph_module), "fx"))
        if original:
            bindings = _decompositions(original.graph, graph_module.graph)
            recorder.add("decomposed", lambda: (readable(graph_module), "fx"), bindings=bindings)
        importer.env = state.nodes = _Nodes(graph_module.graph)
        try:
            return run(importer, model, *args, **options)
        finally:
            state.nodes = None

    def emit(run: Any, *args: Any, **options: Any) -> Any:
        variable = run(*args, **options)
        if getattr(state, "nodes", None) is not None:
            state.nodes.pending.append(variable)
        return variable

    def get(run: Any, builder: Any) -> Any:
        module = run(builder)
        nodes = getattr(state, "nodes", None)
        if nodes is not None and "main" in module:
            state.nodes = None
            capture.recorder("tvm").add(
                "imported", lambda: print_module(module), bindings=nodes.bindings(module["main"])
            )
        return module

    def install(frontend: Any) -> None:
        builder = sys.modules["tvm.relax"].BlockBuilder
        capture.wrap(builder, "emit", emit)
        capture.wrap(builder, "match_cast", emit)
        capture.wrap(builder, "get", get)
        capture.wrap(frontend.fx_translator.TorchFXImporter, "from_fx", translate)
        capture.wrap(frontend.exported_program_translator.ExportedProgramImporter, "from_exported_program", translate)
        capture.wrap(sys.modules["torch"].export.ExportedProgram, "run_decompositions", decompose)

    capture.when_imported(_PACKAGE, install)


class _Nodes(dict):  # type: ignore[type-arg]
    """Stands in for the importer's table of each node's value, which it fills as it finishes each node."""

    def __init__(self, graph: Any) -> None:
        super().__init__()
        self._graph = graph
        self._owners: dict[Any, str] = {}
        self.pending: list[Any] = []
        """The variables emitted since the last node."""

    def __setitem__(self, node: Any, value: Any) -> None:
        super().__setitem__(node, value)
        if getattr(node, "graph", None) is self._graph:
            is_parameter = node.op == "placeholder" and hasattr(value, "same_as")
            self._owners.update(dict.fromkeys([value] if is_parameter else self.pending, node.name))
            self.pending = []

    def bindings(self, function: Any) -> dict[str, list[str]]:
        """For each node, the function's parameters and bindings that were made for it, in order."""
        owned = []
        owner = "output"
        # The builder gives nested expressions variables of their own, just before the one that was emitted.
        for variable in reversed([binding.var for block in function.body.blocks for binding in block.bindings]):
            owner = self._owners.get(variable, owner)
            owned.append((owner, variable))
        parameters = [(self._owners[given], given) for given in function.params if given in self._owners]
        names: dict[str, list[str]] = {}
        for owner, variable in (*parameters, *reversed(owned)):
            names.setdefault(owner, []).append(str(getattr(variable, "name_hint", None) or variable.name))
        return names


def _decompositions(original: Any, decomposed: Any) -> dict[str, list[str]]:
    """For each node of the first graph, those of the second that PyTorch says came from it."""
    kept = {node.name for node in original.nodes if node.op in ("placeholder", "output")}
    names: dict[str, list[str]] = {}
    for node in decomposed.nodes:
        if node.name in kept:
            names.setdefault(node.name, []).append(node.name)
            continue
        sources = list(node.meta.get("from_node", ()))
        while sources and getattr(sources[0], "graph_id", None) != id(original):
            sources += getattr(sources.pop(0), "from_node", ())
        if sources:
            names.setdefault(sources[0].name, []).append(node.name)
    return names
