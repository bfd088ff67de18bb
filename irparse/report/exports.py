"""A graph or a diff as DOT, GraphML, or the JSON that Model Explorer opens."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from irparse.analysis.diff import Diff
from irparse.analysis.diff.neighbourhood import Neighbourhood
from irparse.errors import Error
from irparse.graph.edges import edges
from irparse.output.files import write_atomically
from irparse.output.guard import check_outputs
from irparse.output.tables import to_json
from irparse.run.snapshot import Snapshot, module_of
from irparse.text import printable, shorten
from irparse.views.module import Module
from irparse.views.op import Op

_Attributes = dict[str, str]

# A mark, a colour and a DOT style, so that colour is not the only sign.
_LOOKS = {
    "added": ("+ ", "#c8ecd0", "filled,bold"),
    "removed": ("- ", "#f8d0cc", "filled,dashed"),
    "changed": ("~ ", "#fbe8b4", "filled,rounded"),
    "moved": ("> ", "#d0e2fb", "filled,dotted"),
}
_PLAIN = ("", "#ffffff", "filled")
_EDGE_STYLES = {"data": "solid", "memory": "bold", "control": "dotted", "call": "dashed", "contains": "dotted"}


class _Graph(NamedTuple):
    nodes: list[_Attributes]
    edges: list[tuple[int, int, _Attributes]]
    numbers: dict[Op, int]
    """The node of each operation. In a diff, an old and a new one can share it."""


def _attributes(op: Op, **more: str) -> _Attributes:
    known = {
        "name": op.name,
        "result": op.symbol or ", ".join(op.node.names),
        "function": op.function_name,
        "type": op.type.text,
        "category": op.category,
        "line": op.location.line,
        "source": op.source,
        **more,
    }
    return {key: printable(shorten(str(value), 500)) for key, value in known.items() if value}


def _graph_of(subject: Module | Snapshot | Diff) -> _Graph:
    if isinstance(subject, Diff):
        around = Neighbourhood(subject)
        nodes = [_attributes(vertex.op, change=vertex.change, detail=vertex.detail) for vertex in around.vertices]
        numbers = {op: at for at, vertex in enumerate(around.vertices) for op in (vertex.new, vertex.old) if op}
        changes = [(a, b, {"kind": kind, "change": change}) for a, b, kind, change in around.links()]
        return _Graph(nodes, changes, numbers)
    module = module_of(subject)
    links = dict.fromkeys(edges(module.program))
    numbers = {op: at for at, op in enumerate(module.walk())}
    return _Graph([_attributes(op) for op in numbers], [(a, b, {"kind": kind}) for a, b, kind in links], numbers)


def _dot(graph: _Graph) -> str:
    def quoted(*lines: str) -> str:
        escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines if line)
        return '"' + "\\n".join(escaped) + '"'

    by_function: dict[str, list[str]] = {}
    for number, node in enumerate(graph.nodes):
        mark, colour, style = _LOOKS.get(node.get("change", ""), _PLAIN)
        label = quoted(mark + node["name"], shorten(f"{node.get('result', '')} {node.get('type', '')}".strip(), 60))
        line = f'  n{number} [label={label}, style="{style}", fillcolor="{colour}"];'
        by_function.setdefault(node.get("function", ""), []).append(line)
    lines = ["digraph irparse {", '  node [shape=box, fontname="monospace"];', *by_function.pop("", ())]
    for number, (function, nodes) in enumerate(by_function.items()):
        lines += (
            f"  subgraph cluster_{number} {{",
            f"    label={quoted(function)};",
            *(f"  {n}" for n in nodes),
            "  }",
        )
    for source, target, edge in graph.edges:
        # A function's cluster already shows what it contains.
        if edge["kind"] != "contains" or graph.nodes[source]["category"] != "structure":
            mark = _LOOKS.get(edge.get("change", ""), _PLAIN)[0]
            label = quoted((mark + edge["kind"].replace("data", "")).strip())
            lines.append(f"  n{source} -> n{target} [style={_EDGE_STYLES[edge['kind']]}, label={label}];")
    return "\n".join((*lines, "}\n"))


def _graphml(graph: _Graph) -> str:
    import networkx

    drawn: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
    drawn.add_nodes_from(enumerate(graph.nodes))
    for number, (source, target, edge) in enumerate(graph.edges):
        drawn.add_edge(source, target, key=number, **edge)
    return "\n".join(networkx.generate_graphml(drawn)) + "\n"


def _operand_wires(graph: _Graph) -> Iterator[tuple[int, str, int, str]]:
    """Yield each operand as the node that it comes from, that node's output, its user, and its position there."""
    for op, target in graph.numbers.items():
        for position, value in enumerate(op.operands):
            (holder, slot), source = value.ref, value.op
            output = str(slot)
            if source is None and (block := value.piece.blocks[~holder]).owner >= 0:
                source = Op(op.module, value.part, block.owner)
                later = f" of block {block.region}.{block.position}" if block.region or block.position else ""
                output = f"argument {slot}{later}"
            if source is not None and source in graph.numbers:
                yield graph.numbers[source], output, target, str(position)


def _model_explorer(graph: _Graph) -> str:
    nodes: list[dict[str, Any]] = []
    for number, node in enumerate(graph.nodes):
        mark, colour, _ = _LOOKS.get(node.get("change", ""), _PLAIN)
        nodes.append({
            "id": str(number),
            "label": mark + node["name"],
            "namespace": node.get("function", "").replace("/", "_"),
            "attrs": [{"key": key, "value": value} for key, value in node.items()],
            "incomingEdges": [],
            **({"style": {"backgroundColor": colour}} if mark else {}),
        })  # fmt: skip
    wires = list(_operand_wires(graph))
    # A use of a global is a data edge too, though it is no operand.
    wired = {(source, target, "data") for source, _, target, _ in wires}
    others = ((source, target, edge["kind"]) for source, target, edge in graph.edges if edge["kind"] != "contains")
    wires += (
        (source, kind, target, f"{kind} {source}")
        for source, target, kind in others
        if (source, target, kind) not in wired
    )
    for source, output, target, input in dict.fromkeys(wires):
        nodes[target]["incomingEdges"].append(
            {"sourceNodeId": str(source), "sourceNodeOutputId": output, "targetNodeInputId": input}
        )
    return to_json({"label": "irparse", "graphs": [{"id": "module", "nodes": nodes}]})


_WRITERS: dict[str, Callable[[_Graph], str]] = {
    ".dot": _dot,
    ".gv": _dot,
    ".graphml": _graphml,
    ".json": _model_explorer,
}


def export(subject: Module | Snapshot | Diff, path: str | os.PathLike[str]) -> None:
    """Write a module's graph, or a diff's changes with their neighbours. The extension picks the format."""
    writer = _WRITERS.get(os.path.splitext(path)[1].lower())
    if writer is None:
        raise Error(f"{os.fspath(path)}: the name must end in .dot, .graphml, or .json for Model Explorer")
    modules = (subject.old, subject.new) if isinstance(subject, Diff) else (module_of(subject),)
    check_outputs(path, [file for module in modules for _, file, _ in module.origin.line_sources])
    write_atomically(path, writer(_graph_of(subject)))
