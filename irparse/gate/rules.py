"""Reads and checks rules. Anything that is not understood is an error, so that no rule is silently off."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from irparse.analysis.metrics import DTYPE_PREFIX, METRICS
from irparse.errors import Error, did_you_mean
from irparse.graph.types import Type, normal_dtype
from irparse.run.frames import RUN_METRICS
from irparse.text import decode_any
from irparse.views.selector import parse_selector, quantity

RulesLike = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]]

_KINDS = {
    "select": str,
    "metric": str,
    "must_run": str,
    "must_change": str,
    "same_structure": bool,
    "no_unlowered": bool,
}
_SCOPES = ("after", "before", "at", "module", "function")
_LIMITS = ("max", "min", "max_increase")
_KEY_TYPES: dict[str, Any] = {
    "name": str,
    "allow_absent": bool,
    **_KINDS,
    **dict.fromkeys(_SCOPES, str),
    **dict.fromkeys(_LIMITS, int | float | str),
}
_PERCENTAGE = re.compile(r"(\d{1,9}(?:\.\d++)?) ?%")


@dataclass(frozen=True)
class Rule:
    name: str
    kind: str
    subject: str
    """The selector, the metric or the pass."""
    after: str | None = None
    before: str | None = None
    at: str | None = None
    module: str | None = None
    function: str | None = None
    max: float | None = None
    min: float | None = None
    max_increase: float | None = None
    increase_is_percent: bool = False
    allow_absent: bool = False

    @property
    def needs_baseline(self) -> bool:
        return self.max_increase is not None or self.kind == "same_structure"

    @property
    def measures(self) -> str:
        """What its baseline entry is a value of."""
        scopes = (f"{key} {value}" for key in ("after", "before", "at", "function") if (value := getattr(self, key)))
        return ", ".join((f"{self.kind} {self.subject}".strip(), *scopes))


@dataclass(frozen=True)
class RuleSet:
    rules: tuple[Rule, ...]
    baseline: str | None = None
    """The baseline that the file names."""


def load_rules(source: RulesLike) -> RuleSet:
    if isinstance(source, str | os.PathLike):
        return _load_file(Path(source))
    return _rule_set(source if isinstance(source, Mapping) else {"rule": list(source)}, None, [])


def _load_file(path: Path) -> RuleSet:
    try:
        text = decode_any(path.read_bytes())
        data = tomllib.loads(text)
    except OSError as error:
        raise Error(f"{path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Error(f"{path}: not valid TOML: {error}") from None
    tools = data.get("tool")
    if path.name == "pyproject.toml" or (isinstance(tools, dict) and "irparse" in tools):
        table = tools.get("irparse") if isinstance(tools, dict) else None
        if not isinstance(table, dict):
            raise Error(f"{path}: there is no [tool.irparse] table")
        data = table
    lines = [
        n for n, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[\s*(tool\.irparse\.)?rule\s*\]\]", line)
    ]
    return _rule_set(data, path, lines)


def _rule_set(data: Mapping[str, Any], path: Path | None, lines: list[int]) -> RuleSet:
    where = str(path or "rules")
    for key in data:
        if key not in ("rule", "baseline"):
            raise Error(f"{where}: unknown key {key!r}.{did_you_mean(str(key), ('rule', 'baseline'))}")
    tables, baseline = data.get("rule"), data.get("baseline")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, Mapping) for table in tables):
        raise Error(f"{where}: there are no rules; each is a [[rule]] table")
    if baseline is not None and not isinstance(baseline, str):
        raise Error(f"{where}: baseline must be the path of a file")
    rules: dict[str, Rule] = {}
    for number, table in enumerate(tables):
        line = lines[number] if len(lines) == len(tables) else None
        try:
            rule = _rule(table)
            if rules.setdefault(rule.name, rule) is not rule:
                raise Error("another rule has this name")
        except Error as error:
            raise Error(
                f"{where}{f':{line}' if line else ''}: rule {table.get('name', number + 1)!r}: {error}"
            ) from None
    folder = path.parent if path else Path()
    return RuleSet(tuple(rules.values()), str(folder / baseline) if baseline else None)


def _rule(table: Mapping[str, Any]) -> Rule:
    for key, value in table.items():
        if key not in _KEY_TYPES:
            raise Error(f"unknown key {key!r}.{did_you_mean(str(key), _KEY_TYPES)}")
        if not isinstance(value, _KEY_TYPES[key]) or value == "" or (key in _LIMITS and isinstance(value, bool)):
            raise Error(f"{key} cannot be {value!r}")
    kinds = [kind for kind in _KINDS if table.get(kind)]
    if len(kinds) != 1:
        raise Error(f"it needs exactly one of {', '.join(_KINDS)}")
    kind = kinds[0]
    subject = table[kind] if _KINDS[kind] is str else ""
    if kind == "select":
        parse_selector(subject)
    elif kind == "metric":
        subject = checked_metric(subject)
    _check_keys(table, kind)
    percent = _PERCENTAGE.fullmatch(str(table.get("max_increase")))
    limits = {
        key: _limit(key, percent[1] if percent and key == "max_increase" else table[key])
        for key in _LIMITS
        if key in table
    }
    if limits.get("min", 0) > limits.get("max", float("inf")):
        raise Error("min is above max")
    given: dict[str, Any] = {key: table[key] for key in (*_SCOPES, "allow_absent") if key in table} | limits
    rule = Rule("", kind, subject, increase_is_percent=bool(percent), **given)
    return replace(rule, name=table.get("name") or rule.measures)


def _check_keys(table: Mapping[str, Any], kind: str) -> None:
    counts = kind in ("select", "metric")
    if counts and not any(key in table for key in _LIMITS):
        raise Error("it needs max, min or max_increase")
    unused = (
        () if counts else _LIMITS if kind in ("same_structure", "no_unlowered") else (*_LIMITS, "after", "before", "at")
    )
    if key := next((key for key in (*unused, *("function",) * (kind == "must_run")) if key in table), None):
        raise Error(f"{key} does not go with {kind}")
    if sum(key in table for key in ("after", "before", "at")) > 1:
        raise Error("it can have only one of after, before and at")
    if table.get("at", "end") not in ("start", "end"):
        raise Error('at must be "start" or "end"')
    if "function" in table and table.get("metric") in RUN_METRICS:
        raise Error(f"{table['metric']} is not known for single functions")


def _limit(key: str, value: float | str) -> float:
    number = quantity(value) if isinstance(value, str) else value
    if number is None or not 0 <= number < float("inf"):
        raise Error(
            f'{key} cannot be {value!r}: give a number such as 3 or "4MiB"' + ' or "5%"' * (key == "max_increase")
        )
    return number


def checked_metric(name: str) -> str:
    """The metric's own spelling."""
    dtype = normal_dtype(name.removeprefix(DTYPE_PREFIX))
    if (
        name.startswith(DTYPE_PREFIX)
        and Type("", dtype, ()).bytes
        and not re.fullmatch(r"[a-z]+(?!(?:2|4|8|16|32|64|128)$)\d+", dtype)
    ):
        return DTYPE_PREFIX + dtype
    known = (*METRICS, *RUN_METRICS, f"{DTYPE_PREFIX}f32")
    if name not in known:
        raise Error(
            f"unknown metric {name!r}.{did_you_mean(name, known) or ' The metrics are ' + ', '.join(known) + '.'}"
        )
    return name
