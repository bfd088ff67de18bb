"""PyTorch's exported programs and FX graph modules."""

from typing import Any

from irparse.compilers.torch.startup.readable import readable
from irparse.knowledge.objects import LiveObject, is_instance


def _readable(module: Any) -> tuple[str, str]:
    return readable(module), "fx"


OBJECTS = (
    LiveObject(
        "a PyTorch ExportedProgram",
        lambda obj: is_instance(obj, "torch", "ExportedProgram"),
        lambda program: _readable(program.graph_module),
    ),
    LiveObject("an FX GraphModule", lambda obj: is_instance(obj, "torch", "GraphModule"), _readable),
)
