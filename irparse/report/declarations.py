"""Writes `schema` as TypeScript declarations: `python -m irparse.report.declarations`."""

import json
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from irparse.report import schema

_PLAIN = {int: "number", float: "number", str: "string", bool: "boolean", NoneType: "null", object: "unknown"}


def _spelled(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is None:
        return _PLAIN.get(hint) or f"Data.{hint.__name__}"
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = [_spelled(argument) for argument in arguments if argument is not ...]
    if origin in (Union, UnionType):
        return " | ".join(parts)
    if origin is dict:
        return f"Record<{', '.join(parts)}>"
    return f"Array<{parts[0]}>" if origin is list or ... in arguments else f"[{', '.join(parts)}]"


def declarations() -> str:
    """Declare the schema's types in a global namespace `Data`. A named tuple is an array, as in JSON."""
    lines = []
    for name, member in vars(schema).items():
        if get_origin(member):
            lines.append(f"  type {name} = {_spelled(member)};")
        elif isinstance(member, type) and member.__module__ == schema.__name__:
            fields = ", ".join(f"{field}: {_spelled(hint)}" for field, hint in get_type_hints(member).items())
            lines.append(f"  type {name} = {f'{{ {fields} }}' if is_typeddict(member) else f'[{fields}]'};")
    return "\n".join(("declare namespace Data {", *lines, "}"))


if __name__ == "__main__":
    print(declarations())
