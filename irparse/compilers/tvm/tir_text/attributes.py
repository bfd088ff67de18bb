"""Attribute values of TVM's text printers, without their noise."""

import re
from collections.abc import Mapping

from irparse.reading.driver import memoized
from irparse.reading.syntax import split_commas

PLACEHOLDER = "_"
"""Stands for an operand in a form."""

_TOKEN = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[()\[\]{},]|[^"()\[\]{},]++')
_META_INDEX = re.compile(r"(meta\[[\w.]++\])\[\d++\]")
_NOISE = re.compile(r'id=[0-9a-f]++$|0x[0-9a-f]{6,}+$|"?hash"? ?[=:]').match
_QUOTED_WORD = re.compile(r'"(?!(?:True|False|None|_)")((?:[^\W\d][\w.\-]*+)?)"').fullmatch
_ENTRY = re.compile(r"""(?:"([^"]*+)"|'([^']*+)'|([\w.\-]++)) ?[=:] ?(.*+)""", re.S).fullmatch


def without_meta_indices(text: str) -> str:
    return _META_INDEX.sub(r"\1", text)


@memoized
def canonical(value: str) -> str:
    """Drop addresses, hashes and indices into the metadata table, and sort dictionaries."""
    # For each open bracket: the bracket, its finished items, and the parts of the item being read.
    stack: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    for token in _TOKEN.findall(without_meta_indices(value)):
        opener, items, parts = stack[-1]
        if token in "([{":
            stack.append((token, [], []))
        elif token in ",)]}" and opener:
            items.append("".join(parts).strip())
            parts.clear()
            if token != ",":
                stack.pop()
                kept = [item for item in items if not _NOISE(item)]
                if opener == "{" and all(map(_ENTRY, kept)):
                    kept.sort()
                stack[-1][2].append(opener + ", ".join(kept) + token)
        else:
            parts.append(token)
    return "".join(opener + ", ".join([*items, "".join(parts)]) for opener, items, parts in stack).strip()


def entries(listed: str) -> dict[str, str]:
    """The `key=value` or `"key": value` items of a list. An item of another shape is a key with no value."""
    found = {}
    for item in split_commas(listed):
        entry = _ENTRY(item)
        found[(entry[1] or entry[2] or entry[3] or "") if entry else item] = entry[4] if entry else ""
    return found


def unquoted(value: str) -> str:
    """A string loses its quotes, as in TVMScript, unless it could then be taken for another value."""
    word = _QUOTED_WORD(value)
    return word[1] if word else value


def dictionary(printed: str) -> dict[str, str]:
    return {key: unquoted(value) for key, value in entries(canonical(printed)[1:-1]).items()}


def function_attributes(attrs: Mapping[str, str], kind: str) -> dict[str, str]:
    return {("attrs.kind" if key == "kind" else key): value for key, value in attrs.items()} | {"kind": kind}


def targets(printed: str) -> dict[str, str]:
    """The attributes `target` and, if it has a host, `host_target`, spelt as TVM spells a target: `llvm -keys=cpu`."""
    if not printed.startswith("Target("):
        return {"target": printed}
    fields = entries(printed[len("Target(") : -1])
    host = fields.pop("host", "")
    found = {"target": _spell(fields)}
    if host:
        found["host_target"] = _spell(entries(host.removeprefix("Target(")[:-1]))
    return found


def _spell(fields: dict[str, str]) -> str:
    kind = _plain(fields.pop("kind", ""))
    options = entries(fields.pop("attrs", "")[1:-1]) | fields
    return " ".join([kind, *(f"-{key}={_plain(value)}" for key, value in sorted(options.items()))])


def _plain(value: str) -> str:
    items = split_commas(value[1:-1]) if value.startswith(("{", "[")) else [value]
    return ",".join(item.strip("'\"") for item in items)
