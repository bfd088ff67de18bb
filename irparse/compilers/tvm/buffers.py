"""Where TVM's values are stored."""

from irparse.graph.site import Site
from irparse.knowledge.buffers import BufferRules, Fresh

_PLANNED = Fresh(held=True)


def _planned(_: Site) -> Fresh:
    """The VM's allocator keeps a storage that was freed, so the plan's total is what a run takes."""
    return _PLANNED


BUFFERS = (
    BufferRules(
        ("tvmscript", "relay"),
        dict.fromkeys(("relax.memory.alloc_storage", "relax.vm.alloc_storage", "relay.memory.alloc_storage"), _planned),
    ),
    BufferRules(("graph-json",), {"graph.input": lambda _: Fresh(imported=True)}),
)
