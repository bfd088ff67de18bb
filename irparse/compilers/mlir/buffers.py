"""Where the values of linalg and IREE are stored."""

from irparse.graph.site import Site
from irparse.knowledge.buffers import BufferRules, Fresh, View

_IMPORTED = Fresh(imported=True)


def _into_destinations(site: Site) -> Fresh | None:
    """Each result takes the place of an operand in `outs`, which come last."""
    results, operands = len(site.form.types), len(site.node.operands)
    on_tensors = site.type.kind == "tensor" and "outs" in site.form.text
    return Fresh({at: operands - results + at for at in range(results)}) if on_tensors and results <= operands else None


BUFFERS = (
    BufferRules(
        ("mlir",),
        {"linalg": _into_destinations, "hal.tensor.import": lambda _: _IMPORTED, "hal.tensor.export": lambda _: View()},
    ),
)
