"""Keeps the `HloModule` line and the stack-frame tables true to what a module holds."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from irparse.compilers.xla.reductions.instructions import listed

_HEADER = re.compile(r"^ *+HloModule .*+", re.M)
_NESTING = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[{}(),]')
_ALIAS = re.compile(r"\{(\d*+)\}: \((\d++), \{\}, ([\w\-]++)\)")
_DONOR = re.compile(r"\((\d++), \{\}\)")
_TABLE = re.compile(r"^(FileNames|FunctionNames|FileLocations|StackFrames)\n((?>\d++ .*+\n)*+)\n*+", re.M)
_ID = re.compile(r"\b(stack_frame_id|parent_frame_id|file_location_id|file_name_id|function_name_id)=(\d{1,18})")
_TABLE_OF = {
    "stack_frame_id": "StackFrames",
    "parent_frame_id": "StackFrames",
    "file_location_id": "FileLocations",
    "file_name_id": "FileNames",
    "function_name_id": "FunctionNames",
}
_OPTIONAL = (
    "entry_computation_layout", "allow_spmd_sharding_propagation_to_parameters",
    "allow_spmd_sharding_propagation_to_output", "input_output_alias", "buffer_donor", "frontend_attributes",
)  # fmt: skip


class Slot(NamedTuple):
    """A parameter or a result of the new entry computation."""

    type: str
    was: int | None
    """Its position in the old one."""


def _attributes(header: str) -> dict[str, str]:
    """The first key is `HloModule NAME`, which has no value."""
    cuts, depth = [-1], 0
    for token in _NESTING.finditer(header):
        depth += (token[0] in "{(") - (token[0] in "})")
        if token[0] == "," and not depth:
            cuts.append(token.start())
    pairs = (header[a + 1 : b].strip().partition("=") for a, b in zip(cuts, [*cuts[1:], len(header)], strict=True))
    return {key: value for key, _, value in pairs}


def _with_header(text: str, match: re.Match[str], attributes: Mapping[str, str]) -> str:
    name, *keys = attributes
    header = ", ".join([name, *(f"{key}={attributes[key]}" for key in keys if attributes[key])])
    return text[: match.start()] + header + text[match.end() :]


def _layouts(old: str, parameters: Sequence[Slot], results: Sequence[Slot]) -> str:
    """Before layout assignment only the header has the layouts that the caller asked for, so those are kept."""

    def kept(printed: str, slots: Sequence[Slot]) -> str:
        types = listed(printed[1:-1]) if printed.startswith("(") else [printed]
        return ", ".join(types[was] if was is not None and was < len(types) else type for type, was in slots)

    inputs, _, outputs = old[1:-1].partition("->")
    root = kept(outputs, results)
    return f"{{({kept(inputs, parameters)})->{root if len(results) == 1 else f'({root})'}}}"


def with_signature(text: str, parameters: Sequence[Slot], results: Sequence[Slot]) -> str:
    """Rewrite all that the header says of the entry's parameters and results."""
    match = _HEADER.search(text)
    if match is None:
        return "HloModule extracted\n\n" + text
    old = _attributes(match[0])
    inputs = {str(slot.was): at for at, slot in enumerate(parameters)}
    outputs = {str(slot.was): str(at) if len(results) > 1 else "" for at, slot in enumerate(results)}
    aliases = [
        f"{{{outputs[output or '0']}}}: ({inputs[input]}, {{}}, {kind})"
        for output, input, kind in _ALIAS.findall(old.get("input_output_alias", ""))
        if (output or "0") in outputs and input in inputs
    ]
    donors = [f"({inputs[input]}, {{}})" for input in _DONOR.findall(old.get("buffer_donor", "")) if input in inputs]
    new = {
        "entry_computation_layout": _layouts(old.get("entry_computation_layout", ""), parameters, results),
        "input_output_alias": f"{{ {', '.join(aliases)} }}" if aliases else "",
        "buffer_donor": f"{{ {', '.join(donors)} }}" if donors else "",
    }
    for side, slots in (("parameters", parameters), ("output", results)):
        key = f"allow_spmd_sharding_propagation_to_{side}"
        flags = [flag.strip() for flag in old.get(key, "").strip("{}").split(",")]
        # One flag holds for all, however the leaves of tuples are counted.
        if len(set(flags)) == 1:
            new[key] = f"{{{flags[0]}}}"
        elif any(slot.type.startswith("(") for slot in slots):
            new[key] = ""
        else:
            own = ["true" if slot.was is None or slot.was >= len(flags) else flags[slot.was] for slot in slots]
            new[key] = f"{{{','.join(own)}}}" if own else ""
    return _with_header(text, match, {key: new.get(key, value) for key, value in old.items()})


def with_short_header(text: str) -> str:
    """Drop what XLA can derive or do without."""
    match = _HEADER.search(text)
    if match is None:
        return text
    return _with_header(
        text, match, {key: value for key, value in _attributes(match[0]).items() if key not in _OPTIONAL}
    )


def with_used_frames(text: str) -> str:
    """Drop the rows of the stack-frame tables that no instruction leads to. XLA wants the rest numbered from 1."""
    matches = list(_TABLE.finditer(text))
    if not matches:
        return text
    tables = {m[1]: {int(row.split()[0]): row.partition(" ")[2] for row in m[2].splitlines()} for m in matches}
    before, after = text[: matches[0].start()], text[matches[-1].end() :]
    # The first frame has no parent. Where it names itself, XLA has printed every parent one too high.
    excess = {
        "parent_frame_id": int(dict(_ID.findall(tables.get("StackFrames", {}).get(1, ""))).get("parent_frame_id", 0))
    }
    used: dict[str, set[int]] = {name: set() for name in _TABLE_OF.values()}
    waiting = [after]
    for source in waiting:
        for key, printed in _ID.findall(source):
            table, number = _TABLE_OF[key], int(printed) - excess.get(key, 0)
            if number in tables.get(table, {}) and number not in used[table]:
                used[table].add(number)
                waiting.append(tables[table][number])
    numbers = {table: {old: new for new, old in enumerate(sorted(rows), 1)} for table, rows in used.items()}

    def renumbered(match: re.Match[str]) -> str:
        shift = excess.get(match[1], 0)
        return f"{match[1]}={numbers[_TABLE_OF[match[1]]].get(int(match[2]) - shift, 0) + shift}"

    printed_tables = (
        "".join([f"{name}\n", *(f"{new} {rows[old]}\n" for old, new in numbers[name].items()), "\n"])
        for name, rows in tables.items()
        if used["StackFrames"]
    )
    return before + _ID.sub(renumbered, "".join(printed_tables) + after)
