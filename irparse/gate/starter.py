"""Chooses starting rules that a good run keeps and a typical regression breaks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import tomli_w

from irparse.analysis.subjects import last_with_cost, main_timelines
from irparse.errors import Error
from irparse.gate.baseline import Baseline
from irparse.gate.blind_spots import why_undecided
from irparse.gate.evaluator import evaluate
from irparse.gate.findings import is_undecided
from irparse.gate.results import RuleResult
from irparse.gate.roster import Roster
from irparse.gate.rules import ROOFLINE, SUMS, load_rules
from irparse.knowledge.advice import KINDS
from irparse.knowledge.dialects import listed_categories
from irparse.knowledge.levels import dialects_of, level_of
from irparse.knowledge.meanings import Role
from irparse.measures.roots import entries
from irparse.run.endings import start_of, why_unfinished
from irparse.run.run import Run
from irparse.run.snapshot import Timeline
from irparse.views.module import Module

Table = dict[str, Any]

_NO_MORE: Table = {"max_increase": 0}
_ABOUT_THE_SAME: Table = {"max_increase": "5%"}
_CANDIDATES: list[Table] = [
    {"name": "no more kernels", "metric": "kernels", **_NO_MORE},
    {"name": "no more transposes", "metric": "transposes", **_NO_MORE},
    {"name": "no more copies", "metric": "copies", **_NO_MORE},
    {"name": "no more copies inside loops", "select": "[category=loop] [category=copy]", **_NO_MORE},
    {"name": "no more collectives", "metric": "collectives", **_NO_MORE},
    {"name": "no more loops", "metric": "loops", **_NO_MORE},
    {"name": "no more converts in the model", "metric": "converts", "at": "start", **_NO_MORE},
    {"name": "no more float64", "metric": "ops_f64", **_NO_MORE},
    {"name": "operations grow by at most a tenth", "metric": "ops", "max_increase": "10%"},
    {"name": "FLOPs of the model", "metric": "flops", "at": "start", **_ABOUT_THE_SAME},
    {"name": "executed FLOPs", "metric": "executed_flops", **_ABOUT_THE_SAME},
    {"name": "memory traffic", "metric": "traffic_bytes", **_ABOUT_THE_SAME},
    {"name": "least time on the device", "metric": ROOFLINE, **_ABOUT_THE_SAME},
    {"name": "peak memory", "metric": "peak_bytes", **_ABOUT_THE_SAME},
    {"name": "bytes in collectives", "metric": "collective_bytes", **_ABOUT_THE_SAME},
    {"name": "the largest value", "metric": "largest_value_bytes", **_ABOUT_THE_SAME},
    {"name": "allocated memory", "metric": "allocated_bytes", **_ABOUT_THE_SAME},
]
_WHERE_THEY_APPLY: list[Table] = [
    {"name": "buffer assignment", "metric": "buffer_bytes", **_ABOUT_THE_SAME},
    {"name": "every operator is lowered", "no_unlowered": True},
    *({"name": f"no more findings of {kind}", "finding": kind, **_NO_MORE} for kind in KINDS),
]
"""Only some compilers and devices have these, so nothing is unguarded where they cannot be checked."""
_NO_MORE_FLOAT32: Table = {"name": "no more float32 in the model", "metric": "ops_f32", "at": "start", **_NO_MORE}
_IN_THE_MODEL = ("kernels", "transposes", "copies", "loops", "collectives", "largest_value_bytes", "peak_bytes", *SUMS)
"""What the end no longer shows of these can still be watched in the model itself."""
_OF_ONE_CALL = ("executed_flops", "traffic_bytes", "peak_bytes")
_MOST_ENTRIES = 32
_NARROW_FLOATS = ("bf16", "f16", "f8")


class Gap(NamedTuple):
    """Something that the rules do not fully guard in one module."""

    what: str
    module: str | None
    why: str
    instead: list[str]
    """The names of the weaker rules that stand in."""


@dataclass
class Start:
    """The rules for a good run, and what they leave unguarded."""

    rules: list[Table] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


def starting_rules(run: Run) -> Start:
    """Write each candidate for the modules in which it can be checked, holds, and could fail."""
    outer = [timeline for timeline in run.timelines if not timeline.nested]
    if why := next(filter(None, map(why_unfinished, outer)), None):
        raise Error(f"{run.path} is no good run to start from: the compilation did not finish: {why}")
    if failed := next((file for file in run.skipped if file.failed), None):
        raise Error(f"{run.path} is no good run to start from: {failed.path}: {failed.reason}")
    candidates = [*_CANDIDATES, *_WHERE_THEY_APPLY]
    inputs = (timeline.snapshots[0].module for timeline in outer)
    if any((op.dtype or "").startswith(_NARROW_FLOATS) for module in inputs for op in module.walk()):
        candidates.append(_NO_MORE_FLOAT32)
    start = Start()
    names = Roster(run, Baseline.empty(), "").names
    for candidate in (*candidates, *_for_each_entry(run, names, start)):
        _add(candidate, run, start)
    if not start.rules:
        raise Error(f"{run.path} is no good run to start from: {start.gaps[0].why}")
    return start


def _for_each_entry(run: Run, names: Mapping[Timeline, str], start: Start) -> Iterator[Table]:
    """A module's figures are those of its dearest entry function, behind which a cheaper one could grow unseen."""
    holders: dict[str, list[str]] = {}
    for timeline in [] if run.settings.entry else main_timelines(run, None):
        own = list(entries(last_with_cost(timeline).whole_module.facts).values())
        if len(own) > _MOST_ENTRIES:
            why = f"there are {len(own):,} of them; guard those that matter with `function`"
            start.gaps.append(Gap("the work of single entry functions", names[timeline], why, []))
        elif len(own) > 1:
            for entry in own:
                holders.setdefault(entry, []).append(names[timeline])
    for entry, modules in holders.items():
        scope = {"function": entry, **_for_modules("module", modules if len(names) > 1 else [])}
        for rule in _CANDIDATES:
            if rule.get("metric") in _OF_ONE_CALL:
                yield rule | {"name": f"{rule['name']} of {entry}", **scope}


def _add(candidate: Table, run: Run, start: Start) -> None:
    results = _try_out(candidate, run)
    held = [result for result in results if result.status == "passed"]
    unfit = {result.module: result for result in results if result.status != "passed"}
    if any(_can_fail(candidate, result, run) for result in held):
        start.rules.append(candidate | _for_modules("except_module", list(unfit)))
    if kind := candidate.get("finding"):
        start.gaps += (gap for gap in _undecided(kind, unfit.values(), run) if gap not in start.gaps)
    if candidate in _WHERE_THEY_APPLY or not unfit:
        return
    instead: dict[str | None, list[str]] = {module: [] for module in unfit}
    waiting = set(unfit)
    for weaker in _weaker_forms(candidate):
        if not waiting:
            break
        tried = [result for result in _try_out(weaker, run) if result.module in waiting]
        fit = [r for r in tried if r.status == "passed" and (r.found or "known_part" not in weaker)]
        if "known_part" not in weaker:
            # What stands in the way in the model is easier to mend than what does in generated code.
            unfit |= {r.module: r for r in tried if r.status == "error" and r.module and not instead[r.module]}
        modules = [result.module for result in fit if _can_fail(weaker, result, run)]
        if modules:
            start.rules.append(weaker | _for_modules("module", modules if len(modules) < len(results) else []))
        for module in modules:
            instead[module].append(weaker["name"])
        if weaker.get("at") == "start":
            waiting.difference_update(result.module for result in fit)
    what = candidate["name"]
    start.gaps += (Gap(what, module, result.message, instead[module]) for module, result in unfit.items())


def _undecided(kind: str, results: Iterable[RuleResult], run: Run) -> Iterator[Gap]:
    for result in results:
        if result.snapshot is not None and is_undecided(kind, point := run.snapshots[result.snapshot]):
            yield Gap("some kinds of finding", result.module, why_undecided(kind, point), [])


def _weaker_forms(candidate: Table) -> Iterator[Table]:
    metric, name = candidate.get("metric"), candidate["name"]
    if metric in SUMS:
        yield candidate | {"name": f"known part of {name}", "known_part": True}
    if (metric in _IN_THE_MODEL or "select" in candidate) and "at" not in candidate:
        yield candidate | {"name": f"{name} in the model", "at": "start"}
        if metric in SUMS:
            yield candidate | {"name": f"known part of the model's {name}", "at": "start", "known_part": True}


def _for_modules(key: str, names: Sequence[str | None]) -> Table:
    return {key: names} if names else {}


def _try_out(rule: Table, run: Run) -> list[RuleResult]:
    return evaluate(run, load_rules([rule]), Baseline.empty(), update=True).results


def _can_fail(rule: Table, result: RuleResult, run: Run) -> bool:
    """A count of zero stays zero where the IR has no way to say such a thing."""
    metric = rule.get("metric")
    if result.found or result.snapshot is None or metric not in ("allocated_bytes", "collectives", "collective_bytes"):
        return True
    point = run.snapshots[result.snapshot]
    program = point.whole_module.program
    closed = level_of(program).dialects
    categories = listed_categories(closed or dialects_of(program))
    if metric == "allocated_bytes":
        return "allocation" in categories
    return "collective" in categories or not (closed or _holds_only_kernels(start_of(point.timeline).whole_module))


def _holds_only_kernels(module: Module) -> bool:
    called = {callee for op in module.walk() if op.node.symbols for callee in op.callees}
    return {function.meaning.role for function in module.functions.values() if function not in called} == {Role.KERNEL}


def to_toml(settings: Mapping[str, Any], rules: list[Table]) -> str:
    """Return a rules file in which each rule and description is a table, so that more can be added at its end."""
    plain = {key: value for key, value in settings.items() if key != "operation"}
    listed = (("operation", settings.get("operation", ())), ("rule", rules))
    tables = (f"[[{kind}]]\n{tomli_w.dumps(table)}" for kind, own in listed for table in own)
    return "\n".join((tomli_w.dumps(plain), *tables))
