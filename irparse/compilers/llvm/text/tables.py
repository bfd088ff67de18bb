"""A module's attribute groups and numbered metadata. Their numbers are noise; their contents are not."""

import re

from irparse.compilers.llvm.text.atoms import plain_name
from irparse.errors import LimitError
from irparse.graph.location import Provenance
from irparse.graph.piece import digest_of

UNKNOWN_CONTENT = "?"
"""Stands for debug metadata, and for a definition that the dump does not hold."""

_ROW = re.compile(
    r"(!\d++) *+= *+((?:distinct )?!(?:\{.*\}|\w++\(.*\)))\s*+(?:;[^\")}]*+)?"
    r"|attributes (#\d++) *+= *+\{(.*)\}\s*+(?:;[^\")}]*+)?"
).fullmatch
_ATTRIBUTE = re.compile(r'(?>"[^"]*+"?|\([^()]*+\)|[^\s"])++').findall
_STRING = re.compile(r'("[^"]*+")').split
_REFERENCE = re.compile(r"(!\d++)").split
_DEBUG_NODE = re.compile(r"(?:distinct )?!\w").match
# TVM names its alias sets after the address of a buffer's variable.
_ADDRESS = re.compile(r'(?<=^")0x[0-9a-f]{8,16}\b')
_DEBUG_FIELD = re.compile(r'\b(\w++): ("[^"]*+"|!?\w++)').findall
_DEEPEST_SCOPE = 64
_MAX_CYCLIC_STEPS = 2_000_000


def _split(body: str) -> list[str]:
    """Text and references in turn, beginning and ending with text."""
    if '"' not in body:
        return _REFERENCE(body)
    parts: list[str] = []
    pending: list[str] = []
    for number, stretch in enumerate(_STRING(body)):
        first, *rest = [_ADDRESS.sub("0x", stretch)] if number % 2 else _REFERENCE(stretch)
        pending.append(first)
        if rest:
            parts += ("".join(pending), *rest[:-1])
            pending = rest[-1:]
    return [*parts, "".join(pending)]


class Tables:
    """Keys are references as printed: `#0`, `!12`."""

    def __init__(self) -> None:
        self.rows: dict[str, str] = {}
        self._contents: dict[str, str] = {}
        self._cyclic: dict[str, str] = {}
        """Metadata that reaches a cycle, with its hash once that is known."""
        self._cyclic_steps = 0
        self._missing: set[str] = set()

    def add(self, line: str) -> bool:
        """Whether the line is a new row."""
        row = _ROW(line)
        if row is None or (row[1] or row[3]) in self.rows or line.count('"') % 2:
            return False
        self.rows[row[1] or row[3]] = row[2] or row[4]
        return True

    def content(self, reference: str) -> str:
        """The text of an attribute group, or a hash of a metadata node with all it refers to."""
        known = self._contents.get(reference)
        if known is not None:
            return known
        if reference not in self._cyclic:
            self._hash_from(reference)
        if reference in self._contents:
            return self._contents[reference]
        if not self._cyclic[reference]:
            self._cyclic[reference] = self._hash_cyclic(reference)
        return self._cyclic[reference]

    def _hash_from(self, root: str) -> None:
        contents, cyclic = self._contents, self._cyclic
        waiting: list[tuple[str, list[str] | None]] = [(root, None)]
        while waiting:
            reference, parts = waiting.pop()
            if parts is not None:
                # A loop's or a scope's node names itself, which needs no search for cycles.
                contents[reference] = "self"
                try:
                    parts[1::2] = map(contents.__getitem__, parts[1::2])
                except KeyError:
                    del contents[reference]
                else:
                    contents[reference] = _short_hash(parts)
                    del cyclic[reference]
            elif reference not in contents and reference not in cyclic:
                body = self.rows.get(reference)
                if body is None:
                    self._missing.add(reference)
                    contents[reference] = UNKNOWN_CONTENT
                elif reference.startswith("#"):
                    contents[reference] = " ".join(sorted(_ATTRIBUTE(body)))
                elif _DEBUG_NODE(body):
                    contents[reference] = UNKNOWN_CONTENT
                elif body.startswith("!{") and all(known := list(map(contents.get, body[2:-1].split(", ")))):
                    # Lists of alias scopes are long and many, and hold the same few nodes.
                    contents[reference] = _short_hash(["!{", ", ".join(filter(None, known)), "}"])
                else:
                    parts = _split(body)
                    cyclic[reference] = ""
                    waiting.append((reference, parts))
                    waiting += [(child, None) for child in parts[1::2] if child not in contents]

    def _hash_cyclic(self, root: str) -> str:
        """Number the nodes in the order they are met from the root, which no renumbering changes."""
        order, numbers = [root], {root: "0"}
        words: list[str] = []
        for reference in order:
            parts = _split(self.rows[reference])
            for child in parts[1::2]:
                if child not in self._contents and child not in numbers:
                    numbers[child] = str(len(order))
                    order.append(child)
            parts[1::2] = (self._contents.get(child) or numbers[child] for child in parts[1::2])
            words += parts
        self._cyclic_steps += len(words)
        if self._cyclic_steps > _MAX_CYCLIC_STEPS:
            raise LimitError(f"following the cycles in the metadata takes more than {_MAX_CYCLIC_STEPS:,} steps")
        return _short_hash(words)

    def missing(self) -> set[str]:
        """What was asked for, or what a row refers to, without being defined."""
        missing = set(self._missing)
        for reference, body in self.rows.items():
            if reference.startswith("!") and self._contents.get(reference, UNKNOWN_CONTENT) == UNKNOWN_CONTENT:
                missing.update(child for child in _split(body)[1::2] if child not in self.rows)
        return missing

    def locate(self, reference: str) -> Provenance | None:
        """The file and line of a `!dbg` attachment. The file is that of the nearest scope that names one."""
        fields = dict(_DEBUG_FIELD(self.rows.get(reference, "")))
        digits = fields.get("line", "")
        line = int(digits) if digits.isdecimal() and len(digits) < 19 else 0
        for _ in range(_DEEPEST_SCOPE):
            if "filename" in fields or not fields:
                break
            fields = dict(_DEBUG_FIELD(self.rows.get(fields.get("file") or fields.get("scope", ""), "")))
        file = plain_name(fields.get("filename", "")).strip('"')
        # Line 0 means that the instruction has no source.
        return Provenance.at(file or None, line) if line else None


def _short_hash(parts: list[str]) -> str:
    return digest_of("".join(parts))[:8].hex()
