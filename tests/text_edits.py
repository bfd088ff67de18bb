"""Edits to the text of any format whose effect on the graph is known."""

import random
import re
from collections import Counter

from irparse.graph.piece import Effect

_SKIPPED = r'"(?:[^"\\\n]|\\.)*"|/\*.*?\*/|metadata=\{[^}]*\}'


def _names(module):
    return [value.name.partition("#")[0] for op in module.walk() for value in op.results if value.name]


def _new_prefix(module):
    """Where all values are numbered, the format may allow nothing else."""
    names = _names(module)
    return "" if names and all(map(str.isdigit, names)) else "v"


def _name_pattern(module, names):
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    with_sigil = all(f"%{name}" in module.text for name in _names(module)[:3] or ["none"])
    # A list of FX nodes has sigils everywhere but in its return.
    if with_sigil and not re.search(r"return \(\w", module.text):
        # In Relay, `%pair.0` is an element of `%pair`.
        end = r"(?![\w$\-])" if module.format == "relay" else r"(?![\w.$\-])"
        return re.compile(rf"{_SKIPPED}|(?<=%)({choices}){end}")
    if module.format == "tvmscript":
        return re.compile(rf"{_SKIPPED}|(?<![\w.])({choices})(?![\w=])")
    return re.compile(rf"{_SKIPPED}|(?<![\w.\-@])({choices})(?![\w.\-=(])")


def substituted(module, text, names):
    pattern = _name_pattern(module, names)
    return pattern.sub(lambda match: names[match[1]] if match[1] else match[0], text)


def renamed(module, seed):
    values = [value for op in module.walk() for value in op.results]
    values += [a for op in module.walk() for region in op.regions for block in region for a in block.arguments]
    symbolic = {size for value in values for size in value.type.shape or () if isinstance(size, str)}
    labels = {block.label for op in module.walk() for region in op.regions for block in region}
    names = sorted({v.name.partition("#")[0] for v in values if v.name} - symbolic - labels - set(module.functions))
    # The name of a thread's variable is also its tag.
    names = [name for name in names if "Idx." not in name]
    if module.format == "llvm":
        # A number that is no value's is that of an unlabelled entry block.
        names = [name for name in names if not name.isdigit() or any(v.name == name and v.op for v in values)]
    prefix = _new_prefix(module)
    numbers = random.Random(seed).sample(range(10**6), len(names))
    return substituted(
        module, module.text, {name: f"{prefix}{number}" for name, number in zip(names, numbers, strict=True)}
    )


def _with_lines(module, changes):
    lines = module.text.split("\n")
    return "\n".join(changes.get(number, line) for number, line in enumerate(lines, 1))


def _statements(module):
    """The operations that have one line to themselves, bar the constants inside them."""
    per_line = Counter(op.line for op in module.walk() if op.name != "core.constant")
    return [op for op in module.walk() if per_line[op.line] == 1 and op.line == op.end_line and op.function
            and not op.node.form.inline and not op.regions and op.name != "llvm.phi"]  # fmt: skip


def _neighbours(module):
    by_line = {op.line: op for op in module.walk() if not op.node.form.inline and op.line == op.end_line}
    pairs = ((op, by_line.get(op.line + 1)) for op in by_line.values())
    return [(a, b) for a, b in pairs if b and a.node.block == b.node.block and a.part == b.part and not a.regions]


def _swapped(module, a, b):
    return _with_lines(module, {a.line: b.text, b.line: a.text})


def reorderings(module):
    def free(op):
        on_line = [other for other in op.function.walk() if other.line == op.line] if op.function else []
        if op.index in module.program.compared.pieces[op.part].ordered:
            return False
        named = all(value.name for value in op.results) and op.results
        return (
            named
            and on_line
            and all(other.node.form.effect is not Effect.WRITE and other.name != "core.return" for other in on_line)
        )

    for a, b in _neighbours(module):
        if free(a) and free(b) and not any(name in b.text for name in a.node.names) and not b.node.controls:
            yield _swapped(module, a, b)


def effect_reorderings(module):
    for a, b in _neighbours(module):
        writes = a.node.form.effect is b.node.form.effect is Effect.WRITE
        if (
            writes
            and not a.symbol
            and not b.regions
            and "Buffer(" not in a.text
            and a.text != b.text
            and not a.results
            and not b.node.successors
            and "ret" not in b.name
        ):
            yield _swapped(module, a, b)


def operand_swaps(module):
    for op in module.walk():
        if not re.search(r"\.f?sub(tract)?$", op.name):
            continue
        if op.node.form.inline and (infix := re.search(r"([\w.]+\[[^\]]*\]) - ([\w.]+\[[^\]]*\])", op.text)):
            if infix[1] != infix[2] and op.text.count(" - ") == 1:
                yield op, _with_lines(module, {op.line: op.text.replace(infix[0], f"{infix[2]} - {infix[1]}")})
        elif len(op.operands) >= 2 and op in _statements(module):
            a, b = (value.name for value in op.operands[:2])
            if a and b and a != b and "#" not in a + b:
                yield op, _with_lines(module, {op.line: substituted(module, op.text, {a: b, b: a})})
        elif pair := re.search(r"subtract\((%\w+), ([\d.]+f)", op.text):
            yield op, _with_lines(module, {op.line: op.text.replace(pair[0], f"subtract({pair[2]}, {pair[1]}")})


def _bumped(text):
    """The text with its first free-standing number, or size in a shape, made larger."""
    match = re.search(r"(?<![\w.%#!@\-])\d+(?=x|(?![\w.]))", text)
    return match and f"{text[: match.start()]}{int(match[0]) + 7}{text[match.end() :]}"


def detail_changes(module):
    """One shape or one attribute changed."""
    for op in module.walk():
        if op.node.form.inline or op.line != op.end_line or op.symbol:
            continue
        same_line = [other for other in (op.function or op).walk() if other.line == op.line]
        for part in (op.type.text, *(value for key, value in op.attributes.items() if key != "lanes")):
            alone = all(other == op or part not in (other.type.text, *other.attributes.values()) for other in same_line)
            standing = rf"(?<![\w.%#\-\[]){re.escape(part)}(?![\w.])"
            if part and alone and len(re.findall(standing, op.text)) == 1 and (new := _bumped(part)):
                yield op, _with_lines(module, {op.line: re.sub(standing, new.replace("\\", "\\\\"), op.text)})


def insertions(module):
    """A copy of an operation put between it and its users."""
    fresh = f"{_new_prefix(module)}987654"
    for op in _statements(module):
        operand = op.operands[0].name if op.operands else None
        name = op.results[0].name if len(op.results) == 1 else None
        if not name or not operand or "#" in operand or not op.users or op.callees or "root" in op.attributes:
            continue
        if (
            op.name == "tir.axis"
            # A register of PTX can be written again.
            or any(value.name == name for user in op.users for value in user.results)
            or any(" <- " in user.node.form.text for user in op.users)
            or any(source.name == "core.constant" for source in op.inputs)
            or op.node.form.effect is Effect.WRITE
        ):
            continue
        changes = {
            user.line: substituted(module, module.program.lines[user.line - 1], {name: fresh}) for user in op.users
        }
        if op.line not in changes and all(fresh in line for line in changes.values()):
            copy = substituted(module, op.text, {name: fresh, operand: name})
            # A parameter in PTX has no sigil, and is not replaced.
            if re.search(rf"{re.escape(name)}\b", copy):
                yield op, _with_lines(module, changes | {op.line: f"{op.text}\n{copy}"})
