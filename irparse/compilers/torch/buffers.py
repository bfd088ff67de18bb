"""Where PyTorch keeps values: parameters, the elements of a tuple, and what operators in place overwrite."""

from irparse.compilers.torch.operators.arguments import GETITEM, Arguments
from irparse.compilers.torch.operators.aten import ATEN
from irparse.graph.site import Site
from irparse.knowledge.buffers import BufferRules, Fresh, Parameter, Storage, View
from irparse.knowledge.dialects import meaning_of
from irparse.knowledge.meanings import Role

_OVERWRITES = Fresh(shares={0: 0})
_IN_PLACE = (
    *(f"{prefix}.{name}_" for name in ATEN for prefix in ("aten", "torch", "torch.Tensor", "torch.nn.functional")),
    *(f"operator.{name}" for name in ("setitem", "iadd", "isub", "imul", "itruediv")),
)


def _attribute(site: Site) -> Storage | None:
    """A graph that was not exported takes its parameters from its module. They count as further arguments."""
    if site.node.symbols or site.parent is None:
        return None
    places: dict[int, int] | None = site.piece.memo.get("attribute places")
    if places is None:
        found = [child.index for child in site.parent.children() if child.name == site.name and not child.node.symbols]
        places = {index: place for place, index in enumerate(found, len(site.parent.arguments()))}
        site.piece.memo["attribute places"] = places
    return Parameter(places[site.index])


def _element(site: Site) -> Storage | None:
    """A tuple's type lists only the elements that are taken from it. The parts of a split are all one buffer."""
    source = site.input(0)
    if source is None or source.type.kind != "tuple" or site.type.kind != "tensor":
        return None
    if meaning_of(source).role is Role.FREE and not source.node.symbols:
        return None
    key = ("taken elements", source.index)
    places: dict[int | None, int] | None = site.piece.memo.get(key)
    if places is None:
        taken = {Arguments(user)[1].integer() or 0 for user in source.users() if user.type.text}
        places = site.piece.memo[key] = {index: place for place, index in enumerate(sorted(taken))}
    return View(0, places.get(Arguments(site)[1].integer(), 0))


BUFFERS = (
    BufferRules(
        ("fx", "torchscript"),
        {
            **dict.fromkeys(_IN_PLACE, lambda _: _OVERWRITES),
            GETITEM: _element,
            "fx.get_attr": _attribute,
            "prim.GetAttr": lambda _: Fresh(held=True),
        },
    ),
    BufferRules(
        ("lazy",), dict.fromkeys(("xla.device_data", "lazy_tensors.device_data"), lambda _: Fresh(imported=True))
    ),
)
