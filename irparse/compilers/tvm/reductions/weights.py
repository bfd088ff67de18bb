"""Turns the tensors that TVM's printer left out into parameters."""

import re

from irparse.compilers.tvm.calls import passed
from irparse.compilers.tvm.reductions.signatures import with_parameters, without_omitted_attributes
from irparse.compilers.tvm.tir.body import Body
from irparse.errors import Error
from irparse.graph.memo import once
from irparse.graph.types import Type
from irparse.text import shorten
from irparse.views.module import Module
from irparse.views.op import Op

_ENTRY = re.compile(r'(?<![\w.])metadata\["([^"]*+)"\]\[(\d++)\]')
_NOTE = re.compile(r"\n*+# Metadata omitted\..*")
_WEIGHT_HINT = "Use a snapshot after LegalizeOps, or a dump from `irparse capture`, which records each weight's type"
_DTYPES = {"f": "float", "bf": "bfloat", "i": "int", "u": "uint"}


def with_weights_as_parameters(module: Module) -> str:
    """Raises `Error` if a weight's type is not known, or if another function calls the one that uses it."""
    if "core.metadata" in module.op_counts():
        return module.text
    text = module.text
    called = {symbol for op in module.walk() for symbol in op.node.symbols}
    for function in module.functions.values():
        if function.symbol not in called and function.attributes.get("kind") == "relax":
            text = text.replace(function.text, _with_weights(function))
    text = without_omitted_attributes(_NOTE.sub("\n", text))
    if left := _ENTRY.search(text):
        line = text[text.rfind("\n", 0, left.start()) + 1 :].partition("\n")[0].strip()
        hint = (
            _WEIGHT_HINT if left[1].partition(".hash")[0].endswith(("Constant", "Const")) else "Use an earlier snapshot"
        )
        raise Error(
            f"TVM left {left[0]} out of the dump, and it cannot become a parameter in `{shorten(line, 100)}`. {hint}"
        )
    return text


def _with_weights(function: Op) -> str:
    by_line: dict[int, list[Op]] = {}
    for op in function.walk():
        if op.name == "core.constant":
            by_line.setdefault(op.line, []).append(op)
    text = function.text
    types: dict[str, str] = {}
    for line, constants in by_line.items():
        entries = [match[0] for match in _ENTRY.finditer(function.module.program.lines[line - 1])]
        entries = entries if len(entries) == len(constants) else list(dict.fromkeys(entries))
        if len(entries) != len(constants):
            continue
        for entry, constant in zip(entries, constants, strict=True):
            if type := _annotation(constant):
                types.setdefault(entry, type)
    stem = "weight"
    while re.search(rf"\b{stem}\d", text):
        stem += "_"
    names = {entry: f"{stem}{at}" for at, entry in enumerate(types)}
    text = _ENTRY.sub(lambda match: names.get(match[0], match[0]), text)
    return with_parameters(text, [f"{names[entry]}: {type}" for entry, type in types.items()])


def _annotation(constant: Op) -> str | None:
    for type in (constant.type, *(_type_for(user, constant) for user in constant.users)):
        if type and type.size is not None and type.dtype:
            dtype = re.sub(r"^[a-z]++(?=\d)", lambda match: _DTYPES.get(match[0], match[0]), type.dtype)
            dtype = re.sub(r"(?<=\d)(?=e\d)", "_", dtype)
            return f'R.Tensor({type.shape}, dtype="{dtype}")'
    return None


def _type_for(user: Op, constant: Op) -> Type | None:
    """Return the type of the variable that the constant is bound to, or of the parameter that it is passed as."""
    if user.name == "core.bind":
        return user.type
    call, value = user.site, constant.results[0].ref
    places = [place for place, term in enumerate(passed(call)) if term.text == "_" and value in term.refs(call.node)]
    callee = next(iter(call.callees), None)
    if not places or not callee or places[0] >= len(callee.arguments()):
        return None
    # Older versions of TVM declare a handle, and match it to a buffer in the body.
    views = once(callee.piece, Body).views((~callee.blocks()[0], places[0]))
    return views[0] if views else callee.arguments()[places[0]].type
