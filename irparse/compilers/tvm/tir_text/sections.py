"""Cuts the output of TVM's text printer into its top-level parts, and reads those that hold no code."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from irparse.compilers.tvm.tir_text.attributes import canonical, unquoted
from irparse.compilers.tvm.tir_text.lines import check_nesting
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import MODULE, Form, digest_of

_START = re.compile(
    r"^ *+(?:(?P<function>def @)|(?P<primfn>(?:@[^\s=]++ = )?primfn\(|PrimFunc\(\[)"
    r"|(?P<type>type [\w.]++(?:\[[^\]\n]*+\])? \{|extern type )|(?P<attributes>attributes \{ *+$)"
    r"|(?P<metadata>(?:#\[metadata\]|METADATA:) *+$)|(?P<notice>/\* For debugging)"
    r'|(?P<remark>#\[version = "[\d.]++"\] *+$|v\d++\.\d++\.\d++ *+$|// meta data omitted))',
    re.M,
)
_MODULE_ATTRIBUTE = re.compile(r" ++'([^']*+)' = (.*+)").fullmatch


class Section(NamedTuple):
    """The text from one top-level construct to the next, so it may end in lines that are no part of it."""

    kind: str
    line: int
    text: str

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


def cut(text: str) -> Iterator[Section]:
    kind, start, line = "", 0, 0
    for match in _START.finditer(text):
        if part := text[start : match.start()].rstrip():
            yield Section(kind, line, part)
        line += text.count("\n", start, match.start())
        kind, start = match.lastgroup or "", match.start()
    if part := text[start:].rstrip():
        yield Section(kind, line, part)


def read_other_section(outer: PieceBuilder, section: Section) -> int:
    """Read a section that is neither a function nor a type. Return how many of its lines that took."""
    if section.kind == "metadata":
        return _read_metadata(outer, section)
    if section.kind == "attributes":
        return _read_attributes(outer, section)
    if section.kind == "notice":
        return _read_notice(outer, section)
    return 1 if section.kind == "remark" else 0


def _read_notice(outer: PieceBuilder, section: Section) -> int:
    lines = section.lines
    for at, line in enumerate(lines):
        if at and not line.lstrip().startswith("*"):
            outer.opaque(line, section.line + at, "this line is no part of the comment around it")
        elif line.rstrip().endswith("*/"):
            return at + 1
    outer.problem(section.line + len(lines) - 1, "the text ends inside a comment: the dump is cut off")
    return len(lines)


def _read_metadata(outer: PieceBuilder, section: Section) -> int:
    text = section.text
    try:
        table, end = json.JSONDecoder().raw_decode(text, max(text.find("{"), 0))
        content = json.dumps(table, sort_keys=True)
    except (ValueError, RecursionError) as error:
        end, content = len(text), text
        line = error.lineno - 1 if isinstance(error, json.JSONDecodeError) else 0
        outer.problem(section.line + line, "the metadata section is not valid JSON")
    last = text.count("\n", 0, end)
    outer.add(Form("core.metadata", text=digest_of(content).hex()), section.line, end=section.line + last)
    if rest := text[end:].partition("\n")[0].strip():
        outer.opaque(rest, section.line + last, "this text follows the metadata section")
    return last + 1


def _read_attributes(outer: PieceBuilder, section: Section) -> int:
    lines = section.lines
    index = outer.add(Form(MODULE), section.line)
    values: dict[str, list[str]] = {}
    current: list[str] = []
    depth = at = 0
    for at, line in enumerate(lines[1:], 1):
        if depth > 0:
            current.append(line.strip())
        elif line.strip() == "}":
            break
        elif entry := _MODULE_ATTRIBUTE(line):
            current = values[entry[1]] = [entry[2]]
        else:
            outer.opaque(line, section.line + at, "cannot read this attribute of the module")
            continue
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    else:
        outer.problem(section.line + at, "the text ends inside the module's attributes: the dump is cut off")
    attrs = {key: " ".join(parts) for key, parts in values.items()}
    for value in attrs.values():
        check_nesting(value)
    outer.nodes[index].form = Form(MODULE, {key: unquoted(canonical(value)) for key, value in attrs.items()})
    outer.nodes[index].end = section.line + at
    return at + 1
