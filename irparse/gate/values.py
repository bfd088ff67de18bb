"""The value of a rule's subject at a snapshot, and how the passes brought it about."""

from fnmatch import fnmatchcase

from irparse.analysis import metrics
from irparse.analysis.unlowered import unlowered
from irparse.gate.rules import Rule
from irparse.graph.fingerprint import part_digests
from irparse.graph.piece import digest_of
from irparse.run import frames
from irparse.run.snapshot import Snapshot
from irparse.views.module import Module
from irparse.views.op import Op
from irparse.views.search import function_names

_METRIC_SELECTORS = {
    **{metric: f"[category={category}]" for metric, category in metrics.COUNTED_CATEGORIES.items()},
    "transposes": "[category=transpose], [callee*=transpose]",
    "flops": "[category=matmul], [category=convolution]",
    "constant_bytes": "[category=constant]",
    "allocated_bytes": "[category=allocation]",
    "largest_value_bytes": "[bytes>0]:not([category=structure])",
    "loop_depth": "[category=loop] [category=loop]",
}


def selector_of(rule: Rule) -> str | None:
    """The operations that count towards the rule's value, where some do."""
    if rule.kind == "select":
        return rule.subject
    if rule.subject.startswith(metrics.DTYPE_PREFIX):
        return f"[dtype={rule.subject.removeprefix(metrics.DTYPE_PREFIX)}]:not([category=structure])"
    return _METRIC_SELECTORS.get(rule.subject) if rule.kind == "metric" else None


def functions_of(module: Module, rule: Rule) -> list[Op] | None:
    """None for the whole module."""
    wanted = rule.function
    if wanted is None:
        return None
    return [op for name, op in module.functions.items() if any(fnmatchcase(n, wanted) for n in function_names(name))]


def rule_value(snapshot: Snapshot, rule: Rule) -> object:
    return structure_of(snapshot.whole_module, rule) if rule.kind == "same_structure" else value_at(snapshot, rule)


def in_scope(module: Module, rule: Rule, ops: list[Op]) -> list[Op]:
    functions = functions_of(module, rule)
    wanted = set(functions or ())
    return ops if functions is None else [op for op in ops if op.function in wanted]


def value_at(snapshot: Snapshot, rule: Rule) -> int | float | None:
    if rule.subject in frames.RUN_METRICS and rule.kind == "metric":
        return frames.measure(snapshot)[rule.subject]
    return value_of(snapshot.whole_module, rule)


def value_of(module: Module, rule: Rule) -> int | None:
    if rule.kind == "select":
        return len(in_scope(module, rule, module.find(rule.subject)))
    if rule.kind == "no_unlowered":
        return len(in_scope(module, rule, [found.op for found in unlowered(module)]))
    found = metrics.measure(module, functions_of(module, rule))
    return found.get(rule.subject, 0 if rule.subject.startswith(metrics.DTYPE_PREFIX) else None)


def structure_of(module: Module, rule: Rule) -> str:
    functions = functions_of(module, rule)
    if functions is None:
        return module.fingerprint
    digests = part_digests(module.program)
    return digest_of(" ".join(sorted(digests[function.part].hex() for function in functions))).hex()


def _up_to(point: Snapshot) -> list[Snapshot]:
    return [s for s in point.timeline if s.index <= point.index and (s is point.timeline.snapshots[0] or s.links.since)]


def value_by_pass(point: Snapshot, rule: Rule) -> dict[str, int]:
    """What the input had and what each pass added, up to `point`, in the order of the passes."""
    changes: dict[str, int] = {}
    last = 0
    for snapshot in _up_to(point) if rule.subject not in frames.RUN_METRICS else ():
        value = value_of(snapshot.whole_module, rule)
        if value is not None and value != last:
            credit = snapshot.credited_pass_or_input
            changes[credit] = changes.get(credit, 0) + value - last
            last = value
    return {credit: change for credit, change in changes.items() if change}


def structure_by_pass(point: Snapshot, rule: Rule) -> dict[str, str]:
    """The start of the fingerprint after each pass that changed it, under a key that sorts in their order."""
    changes: dict[str, str] = {}
    last = None
    for snapshot in _up_to(point):
        # Threads print single functions in any order, so only whole modules give a repeatable trail.
        if snapshot.links.whole is None and (structure := structure_of(snapshot.module, rule)[:8]) != last:
            changes[f"{len(changes):03} {snapshot.credited_pass_or_input}"] = last = structure
    return changes
