"""When one operation cannot have come from another, whatever the structure around them suggests."""

from irparse.analysis.lineage.calls import place_of
from irparse.analysis.lineage.items import Item
from irparse.knowledge.meanings import CONTRACTIONS

PLUMBING = frozenset({"structure", "constant"})
_HEAVY = CONTRACTIONS | {"collective"}
_MAY_HOLD_HEAVY_WORK = _HEAVY | {"call", "fusion", "other", "loop"}


def same_source(new: Item, old: Item) -> bool | None:
    """Whether two operations have one source. None if the text of either does not say."""
    same_line = None
    if new.frame and old.frame:
        # One format may print frames that another leaves out.
        same_line = new.frame == old.frame or _has_frame(new, old) or _has_frame(old, new)
    if new.own_name and old.own_name and same_line is not False:
        if new.own_name == old.own_name:
            return True
        # Inlining puts the caller's name in front, and merging joins names with semicolons.
        names = ((f"/{a}", f"/{b}") for a in new.own_name.split(";")[:8] for b in old.own_name.split(";")[:8])
        return any(a.endswith(b) or b.endswith(a) for a, b in names)
    return same_line


def _has_frame(item: Item, other: Item) -> bool:
    return any(place_of(frame) == other.frame for frame in item.stack)


def contradicts(new: Item, old: Item) -> bool:
    """Whether their sources or labels differ. Constants and the like are shared, and take any user's source."""
    if new.label and old.label and new.label != old.label:
        return True
    if not (new.frame or new.own_name):
        return False
    return same_source(new, old) is False and not (new.category in PLUMBING and new.kind == old.kind)


def can_become(old: Item, new: Item) -> bool:
    """Work comes only from work: no matmul from a tuple's element, or from an addition that happens to be near."""
    if new.kind == old.kind:
        return True
    if new.node.form.function or old.node.form.function:
        return False
    if old.category in PLUMBING:
        return new.category in PLUMBING or (old.category == "constant" and new.category == "shape")
    if old.category == "allocation":
        return new.category in ("allocation", "memory", "call", "other", *PLUMBING)
    return new.category not in _HEAVY or old.category in _MAY_HOLD_HEAVY_WORK or bool(same_source(new, old))
