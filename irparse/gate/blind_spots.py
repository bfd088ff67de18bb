"""What a rule cannot see at a snapshot. It must not pass for want of seeing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from irparse.analysis.cost.subject import device_at
from irparse.errors import Error
from irparse.gate import values
from irparse.gate.findings import is_undecided
from irparse.gate.rules import ROOFLINE, SUMS, Rule
from irparse.graph.conventions import ENDS_MODULE
from irparse.knowledge.dialects import start_names
from irparse.knowledge.meanings import COUNTED_CATEGORIES
from irparse.measures.table import DTYPE_PREFIX, RUN_METRICS
from irparse.run.snapshot import Snapshot
from irparse.selector import Compound, parse_selector
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.search import callee_names

_NAMED = 3
_SIZES = ("bytes", "size")
_ARRAYS = ("tensor", "buffer")
_OF_TYPES = {"dtype": "dtypes", "shape": "shapes", "rank": "shapes", "size": "sizes", "bytes": "sizes"}
_GIVE_DEVICE = "To name one, give --device, or device in the rules"
_GIVE_TRIPS = "To assume a count, give --trips, or trips in the rules"
_OF_SOURCES = {"source": "source locations", "scope": "layers"}


def require_read(*modules: Module) -> None:
    """Raise unless all of their text was understood."""
    if first := next((module.diagnostics[0] for module in modules if not module.complete), None):
        raise Error(f"{first.file}:{first.line}: the snapshot was not read completely: {first.message}")


def require_content(snapshot: Snapshot) -> None:
    """Raise unless the snapshot was read completely and holds something."""
    require_read(snapshot.module, snapshot.whole_module)
    if all(name.endswith(ENDS_MODULE) for name in snapshot.whole_module.op_counts()):
        raise Error(f"{snapshot.path}:{snapshot.line}: the module is empty")


def why_unknown(metric: str, rule: Rule, point: Snapshot) -> str:
    """Say why a figure is unknown, and what would make it known."""
    if rule.kind == "finding":
        return _why_not_looked_for(rule.subject, point)
    if rule.depends_on_device and device_at(point) is None:
        return f"the dump names no device. {_GIVE_DEVICE}"
    if metric == ROOFLINE:
        unknown = point.whole_module.measures().unknown
        part = next((name for name in SUMS if name in unknown and name != "flops"), None)
        return why_unknown(part, rule, point) if part else "the device's figures do not cover all of the work"
    if metric in RUN_METRICS:
        return "the dump does not record it"
    module = point.whole_module
    ops = module.unknown_because(metric, values.functions_of(module, rule))
    if not ops:
        return f"the IR there is {point.level}, which does not show it"
    undescribed = [op for op in ops if not op.meaning.known or op.meaning.hides or op.meaning.flops is None]
    if undescribed:
        example = f"select = '{_selector_of(undescribed[0])}'"
        return (
            f"irparse does not know the work of {_listed(undescribed)}. Describe it in the rules: "
            f"an [[operation]] table with {example}, a category and its flops"
        )
    why = f"a size, a grid or a trip count is not known for {_listed(ops)}"
    if sizes := module.sizes_without_value:
        return f"{why}. {_give_sizes(sizes)}"
    if any(op.category == "loop" for op in ops):
        return f"{why}. {_GIVE_TRIPS}"
    return why


def _why_not_looked_for(kind: str, point: Snapshot) -> str:
    if is_undecided(kind, point):
        return why_undecided(kind, point)
    if device_at(point) is None:
        return f"the dump names no device, or the kind does not apply to this IR. {_GIVE_DEVICE}"
    return "advise cannot look for this kind in this IR"


def why_undecided(kind: str, point: Snapshot) -> str:
    """Say how the dump could hide a finding."""
    if kind == "graph_break":
        return "the dump has no record of graph breaks, and does not show that there was none. Use irparse capture"
    if sizes := point.whole_module.sizes_without_value:
        return f"a size is not known. {_give_sizes(sizes)}"
    if kind == "does_not_fit":
        return "the peak is not fully known; irparse memory --unknown says why"
    return f"it would be found if a loop of unknown length ran often. {_GIVE_TRIPS}"


def _give_sizes(sizes: Iterable[str]) -> str:
    return f"Give {' '.join(f'--dim {name}=N' for name in sorted(sizes)[:_NAMED])}, or [dims] in the rules"


def _selector_of(op: Op) -> str:
    """A call is told by its callee, so that the description does not take in all other calls."""
    callee = next((name.strip('"') for name in callee_names(op)), "")
    return f'{op.name}[callee="{callee}"]' if callee else op.name


def _listed(ops: Sequence[Op]) -> str:
    counts = Counter(op.name for op in ops)
    first = {op.name: op.location for op in reversed(ops)}
    named = [
        f"{name} ({count:,} times, first at {first[name]})" if count > 1 else f"{name} (at {first[name]})"
        for name, count in counts.most_common(_NAMED)
    ]
    return ", ".join([*named, *(name for name, _ in counts.most_common()[_NAMED:])])


def require_in_sight(rule: Rule, point: Snapshot) -> None:
    """Raise if the snapshot may hold more of what the rule counts than it shows."""
    module = point.whole_module
    if rule.kind == "metric" and rule.subject.startswith(DTYPE_PREFIX):
        _require_types("dtype", module)
    if rule.kind != "select":
        return
    for compound in (c for chain in parse_selector(rule.subject) for c in chain):
        for key, operator, value in compound.conditions:
            if key in _SIZES and operator.startswith((">", "<", "=")):
                _require_sizes(compound, rule, module)
            if key in _OF_TYPES and operator:
                _require_types(key, module)
            if key == "category" and operator == "=" and compound.name == "*":
                _require_category(value, rule, point)
    if rule.max is not None:
        _require_no_starts(rule, module, rule.max)


def _require_no_starts(rule: Rule, module: Module, highest: float) -> None:
    """A rule that limits an operation by name must not pass only because the compiler made it asynchronous."""
    names = {chain[-1].name for chain in parse_selector(rule.subject)}
    for name, start in sorted((own, start) for own in names for start in start_names(own)):
        if start in module.op_counts():
            selector = re.sub(rf"(?<![\w.-]){re.escape(name)}(?![\w.*?-])", start, rule.subject)
            counted = set(values.counted(module, rule))
            missed = [op for op in values.in_scope(module, rule, module.find(selector)) if op not in counted]
            if len(counted) + len(missed) > highest:
                raise _refuse(f"{name} does not match {_listed(missed)}. Select {start} too")


def _refuse(reason: str) -> Error:
    return Error(f"the rule may miss matches: {reason}. If that is meant, set allow_absent = true")


def _require_types(key: str, module: Module) -> None:
    if not module.find(f"[{key}]"):
        raise _refuse(f"the IR there shows no {_OF_TYPES[key]}")


def require_sources(rule: Rule, points: Sequence[Snapshot]) -> None:
    """Raise if the rule asks where operations came from, and none of its modules says."""
    asked = {c.key for chain in parse_selector(rule.subject) for part in chain for c in part.conditions if c.operator}
    for key in sorted(asked & _OF_SOURCES.keys()):
        if not any(point.whole_module.find(f"[{key}]") for point in points):
            raise _refuse(f"the IR there shows no {_OF_SOURCES[key]}")


def _require_sizes(compound: Compound, rule: Rule, module: Module) -> None:
    others = "".join(
        f'[{key}{operator}"{value}"]' if operator else f"[{key}]"
        for key, operator, value in compound.conditions
        if key not in _SIZES and '"' not in value
    )
    candidates = values.in_scope(module, rule, module.find(compound.name + others))
    if unsized := [op for op in candidates if any(t.kind in _ARRAYS and t.size is None for t in op.arrays)]:
        raise _refuse(f"the size of {_listed(unsized)} is not known")


def _require_category(category: str, rule: Rule, point: Snapshot) -> None:
    module = point.whole_module
    unknown = module.measures(values.functions_of(module, rule)).unknown
    for metric, counted in COUNTED_CATEGORIES.items():
        if counted == category and metric in unknown:
            raise _refuse(why_unknown(metric, rule, point))
        if counted == category and (holders := _holders(category, rule, module)):
            most = len(values.counted(module, rule)) + sum(op.meaning.holds.count(category) for op in holders)
            if rule.max is None or rule.max_increase is not None or most > rule.max:
                raise _refuse(
                    f"the {metric} in {_listed(holders)} are no operations of their own. Use metric = '{metric}'"
                )


def _holders(category: str, rule: Rule, module: Module) -> list[Op]:
    """Return the operations that hold work of a category without being of it, such as a kernel with a matmul."""
    found = [op for op in module.walk() if category in op.meaning.holds and op.category != category]
    return values.in_scope(module, rule, found)
