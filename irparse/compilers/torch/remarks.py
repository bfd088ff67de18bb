"""Dynamo's graph breaks and recompilations, from TORCH_LOGS and from the structured log of TORCH_TRACE."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from irparse.dumps.markers import RemarkReader
from irparse.graph.types import normal_dtype
from irparse.knowledge.remarks import FailedGuard, GraphBreak, Reason, Recompilation, Remark

_LOGGED = re.compile(
    r"(?:\[(?:!\d++/)?(\d++)/(\d++)(?:_\d++)?\] )?\[__(?:recompiles|recompiles_verbose|graph_breaks)\] ?"
).search
_COLOUR = re.compile(r"\x1b\[[\d;]*+m|\r")
_TRACED = re.compile(
    r'\] \{"artifact": \{"name": "(dynamo_graph_break_reason|recompile_reasons)"[^}\n]*+\}, [^\n]{0,80}?'
    r'"frame_id": (\d++), "frame_compile_id": (\d++)[^\n]*+((?>\n\t[^\n]*+)*+)'
).finditer
_START = re.compile(r'\] \{"dynamo_start": ([^\n]*+)').findall
_LAST_FRAME = re.compile(
    r'"name": "([^"]*+)", "filename": \d++\}\]\}, [^\n]{0,80}?"frame_id": (\d++), "frame_compile_id": (\d++)'
).search
_BREAK = re.compile(r"Graph break (?:\([^()]*+\) )?in user code at (.*):(\d{1,9})\s*+").fullmatch
_AGAIN = re.compile(r"Recompiling function (\S++) in ").match
_GUARD = re.compile(r"\s*+(?:- )?(?:!\d++/)?(\d++)/(\d++): (.*+)").match
_UNNUMBERED_GUARD = re.compile(r" {4}- ()()(\S.*+)").match
_MISMATCH = re.compile(
    r"(?:tensor '(?P<name>.{1,400}?)' (?P<what>size|rank|dtype|stride|dispatch key set|device index|requires_grad) "
    r"mismatch(?: at index (?P<axis>\d++))?\. expected (?P<old>.{1,400}?)(?:, actual (?P<new>.*+))?)"
).fullmatch
_EQUALITY = re.compile(r"(?P<name>[^\s=]++) (?:==|is) (?P<old>.++)").fullmatch
_ON_SIZES = re.compile(r"([\w.\[\]']{1,200}?)\.(?:size|stride)\(\)\[|\Alen\(([^()]++)\)").search
_LOCAL = re.compile(r"\bL\['(\w++)'\]")
_REASONS: dict[str, Reason] = {
    "size": "shape", "rank": "shape", "dtype": "dtype",
    "stride": "sharding", "dispatch key set": "sharding", "device index": "sharding", "requires_grad": "body",
}  # fmt: skip


def _timeline(frame: str | None, compilation: str | None) -> str:
    return f"graph_{frame}_{compilation}" if frame else "graph"


def _graph_break(lines: list[str], timeline: str, line: int) -> GraphBreak:
    """The line above `Explanation:` names the kind of break."""
    place = _BREAK(lines[0])
    texts = [text.strip().removeprefix("Graph Break Reason: ").removeprefix("Reason: ") for text in lines[1:]]
    explained = next((at for at, text in enumerate(texts) if text.startswith("Explanation: ")), 0)
    reason = texts[max(explained - 1, 0)] if texts else ""
    explanation = texts[explained].removeprefix("Explanation: ") if explained else None
    hints = tuple(dict.fromkeys(text.removeprefix("Hint: ") for text in texts if text.startswith("Hint: ")))
    file, source_line = (place[1], int(place[2])) if place else (None, None)
    return GraphBreak(file, source_line, reason or "the log gives no reason", explanation, hints, timeline, line)


def _failed_guard(timeline: str, printed: str) -> FailedGuard:
    text = _LOCAL.sub(r"\1", printed[:2000].partition("  # ")[0].strip())
    if found := _MISMATCH(text):
        what, values = found["what"], (found["old"], found["new"])
        if what == "dtype":
            old, new = (value and normal_dtype(value) for value in values)
        elif found["new"]:
            old, new = (f"{what} {value}" + (f" on axis {found['axis']}" if found["axis"] else "") for value in values)
        else:
            old, new = values
        return FailedGuard(timeline, text, _REASONS[what], found["name"], old, new)
    if sizes := _ON_SIZES(text):
        return FailedGuard(timeline, text, "shape", sizes[1] or sizes[2])
    equality = _EQUALITY(text)
    return FailedGuard(timeline, text, "body", *(equality.groups() if equality else ()))


def _recompilation(function: str, lines: list[str], timeline: str, line: int) -> Recompilation:
    """Each earlier compilation gives the first of its guards that failed, the one used last coming first."""
    found = [guard for text in lines if (guard := _GUARD(text))]
    # Older versions of PyTorch do not name a guard's compilation.
    found = found or [guard for text in lines if (guard := _UNNUMBERED_GUARD(text))]
    guards = [_failed_guard(_timeline(guard[1], guard[2]), guard[3]) for guard in found]
    return Recompilation(function, timeline, tuple(guards), line)


def _logged(text: str) -> Iterator[Remark]:
    """The text starts with the remark, and every line of that has its tag."""
    lines = _COLOUR.sub("", text).split("\n")
    if tag := _LOGGED(lines[0]):
        own = [line.partition(tag[0].rstrip())[2][1:] for line in lines if tag[0].rstrip() in line]
        timeline = _timeline(tag[1], tag[2])
        again = _AGAIN(own[0])
        yield _recompilation(again[1], own, timeline, 0) if again else _graph_break(own, timeline, 0)


def _traced(text: str) -> Iterator[Remark]:
    """Each record is a line of JSON, with its payload indented below it."""
    starts = [found for record in _START(text) if (found := _LAST_FRAME(record))]
    # The recompilation that meets the limit never starts, and so has only its frame's name.
    functions = {start[2]: start[1] for start in starts} | {_timeline(start[2], start[3]): start[1] for start in starts}
    line = done = 0
    for record in _TRACED(text):
        line, done = line + text.count("\n", done, record.start()), record.start()
        timeline, lines = _timeline(record[2], record[3]), record[4].replace("\r", "").split("\n\t")[1:]
        if record[1] == "recompile_reasons":
            # Several reasons are a list, with one on each line.
            for at, reason in enumerate(lines if lines[:1] == ["["] else ()):
                with suppress(ValueError):
                    lines[at] = json.loads(reason.rstrip(",")) if reason.startswith('"') else ""
            function = functions.get(timeline) or functions.get(record[2], f"frame {record[2]}")
            yield _recompilation(function, lines, timeline, line)
        elif lines and _BREAK(lines[0]):
            yield _graph_break(lines, timeline, line)


READERS = tuple(map(RemarkReader, (_logged, _traced)))
