"""How MLIR is cut and written."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from irparse.knowledge.reductions import Body, Cutter, Entry, Slots
from irparse.knowledge.syntaxes import syntax_of
from irparse.reading.syntax import STRING, split_commas
from irparse.rewrite.draft import Draft
from irparse.views.module import module_holding
from irparse.views.op import Block, Op, Value

_VALUE = re.compile(rf"{STRING}?|%([\w$.\-]++)(?>#\d++)?+")
_PARENTHESIS = re.compile(rf"{STRING}?|(?<![\w#.])loc\(|[()]")
_ALIAS_DEFINITION = re.compile(r"([#!][\w$.\-]++) = ")
_ALIAS = re.compile(r"[#!][\w$.\-]++")
_RESOURCE = re.compile(r'\s*+("[^"]*+"|[\w.$\-]++): "0x')
_BARE_CALL = re.compile(r"\A((?>%[^=\n]*+= )?+)(?=call @)")
_PRIVATE = re.compile(r'(?<=\.func )private(?= @)|(?<=sym_visibility = ")private')
_ARGUMENT_ATTRIBUTES = re.compile(r" \{(.*)\}$")
_TERMINATORS = (".return", ".yield", *syntax_of("mlir").terminators)
_BOUND_TO_OWNER = (
    "linalg.index", "scf.forall.in_parallel", "scf.reduce", "tensor.parallel_insert_slice", "iree_linalg_ext.index",
    "sdy.return",
)  # fmt: skip
_OWN_FUNCTIONS = ("util", "tt")
"""The dialects whose calls need functions of the same dialect."""
_ZEROS = {"bool": "false", "f": "0.0", "bf": "0.0", "i": "0", "u": "0"}
"""How zero is written, by the start of a dtype."""
_LOOPS = ("stablehlo.while", "mhlo.while")
_LOOP_HEADER = re.compile(r"(\s*+)%([\w$.\-]++)(?::\d++)? = (\w++\.while)\((.*?)\) : (.*?)( attributes \{.*)?")
_RETURN = re.compile(r"(\s*+\w++\.return) (.*?) : (.*?)( loc\(.*)?")


def _renamed(text: str, names: Mapping[str, str]) -> str:
    def rename(match: re.Match[str]) -> str:
        # A first result is known by the bare name.
        name = match[0][1:].removesuffix("#0")
        return f"%{names[name]}" if match[1] and names.get(name, name) != name else match[0]

    return _VALUE.sub(rename, text)


def _without_locations(text: str) -> str:
    kept, start, depth = [], 0, 0
    for token in _PARENTHESIS.finditer(text):
        if token[0] == "loc(" and not depth:
            kept.append(text[start : token.start()].removesuffix(" "))
        if token[0] == "loc(" or (token[0] == "(" and depth):
            depth += 1
        elif token[0] == ")" and depth:
            depth -= 1
            start = token.end()
    return re.sub(r"^#[\w$.\-]++ =\n", "", "".join([*kept, text[start:], "\n"]), flags=re.M).rstrip("\n") + "\n"


def _with_used_aliases(text: str) -> str:
    """Drop the aliases and the resources that nothing refers to."""
    text, opener, resources = text.partition("\n{-#")
    lines = text.split("\n")
    aliases = {match[1]: line for line in lines if (match := _ALIAS_DEFINITION.match(line))}
    waiting = [line for line in lines if not _ALIAS_DEFINITION.match(line)]
    used: set[str] = set()
    for line in waiting:
        names = (aliases.keys() & _ALIAS.findall(line)) - used
        used |= names
        waiting += (aliases[name] for name in names)
    text = "\n".join(line for line in lines if not (match := _ALIAS_DEFINITION.match(line)) or match[1] in used)
    if "dense_resource<" not in text:
        return text
    rows = (row for row in resources.split("\n") if not (key := _RESOURCE.match(row)) or f"resource<{key[1]}>" in text)
    return text + opener + re.sub(r",(\n *+\})", r"\1", "\n".join(rows))


def _argument_attributes(function: Op) -> dict[str, str]:
    """Return each argument's attributes, such as its sharding. An alias names a result by position, so it goes."""
    header = function.module.program.lines[function.line - 1]
    signature = split_commas(_without_locations(header).partition("(")[2].rstrip("\n {") + ",")
    found = {}
    for argument in signature:
        argument = argument.partition(") -> ")[0].partition(") attributes ")[0].removesuffix(")")
        if argument.startswith("%") and (attributes := _ARGUMENT_ATTRIBUTES.search(argument)):
            kept = [entry for entry in split_commas(attributes[1]) if not entry.startswith("tf.aliasing_output")]
            found[argument[1:].partition(":")[0]] = f" {{{', '.join(kept)}}}" if kept else ""
    return found


def _narrowed_loop(loop: Op, wanted: Sequence[int]) -> str:
    """Keep the wanted values, those that are used after a loop, and those that they or the condition need."""
    header = _LOOP_HEADER.fullmatch(loop.module.program.lines[loop.line - 1])
    condition, body = (region[0].ops for region in loop.regions)
    ending = _RETURN.fullmatch(body[-1].text)
    if not (header and ending):
        return loop.module.text
    carried, yielded = loop.regions[0][0].arguments, body[-1].operands
    kept = {at for at, value in enumerate(loop.results) if value.users}.union(wanted)
    live = {*condition, *(op for op in body[:-1] if not op.results)}
    waiting = [*(value for op in live for each in op.walk() for value in each.operands), *(yielded[at] for at in kept)]
    for value in waiting:
        if value in carried and value.ref[1] not in kept:
            kept.add(value.ref[1])
            waiting.append(yielded[value.ref[1]])
        elif value.op and value.op.parent == loop and value.op not in live:
            live.add(value.op)
            waiting += (operand for each in value.op.walk() for operand in each.operands)
    order = sorted(kept)
    if not 0 < len(order) < len(carried):
        return loop.module.text

    def only(text: str) -> str:
        items = split_commas(text)
        return ", ".join(items[at] for at in order)

    draft = Draft(module_holding(loop))
    for op in (op for op in body[:-1] if op not in live):
        draft.delete(op.line, op.end_line)
    indent, name, opcode, inputs, types, rest = header.groups("")
    draft.lines[loop.line] = f"{indent}%{name}:{len(order)} = {opcode}({only(inputs)}) : {only(types)}{rest}"
    draft.lines[body[-1].line] = f"{ending[1]} {only(ending[2])} : {only(ending[3])}{ending[4] or ''}"
    names = {loop.node.names[old]: f"{name}#{new}" for new, old in enumerate(order) if old}
    for number in {number for user in loop.users for number in range(user.line, user.end_line + 1)}:
        draft.lines[number] = _renamed(draft.lines[number], names)
    return draft.finish().text


class _MlirCutter(Cutter):
    format, suffix = "mlir", ".mlir"
    empty = "module {\n  func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {\n    return %x : tensor<2xf32>\n  }\n}\n"

    def body(self, block: Block) -> Body:
        ops = [op for op in block.ops if not op.node.form.inline]
        owner = ops[0].parent if ops else None
        # The regions of this loop share their arguments, which are printed once.
        arguments = block.arguments or (owner.regions[0][0].arguments if owner and owner.name in _LOOPS else ())
        if ops and (ops[-1].name.endswith(_TERMINATORS) or ops[-1].node.successors):
            return Body(arguments, ops[:-1], ops[-1].operands)
        return Body(arguments, ops, ())

    def renamed(self, text: str, names: Mapping[str, str]) -> str:
        return _renamed(text, names)

    def moved(self, text: str, names: Mapping[str, str]) -> str:
        # Only directly in a function may a call go without its dialect.
        return _renamed(_BARE_CALL.sub(r"\1func.", text), names)

    def stands_alone(self, op: Op) -> bool:
        return op.name not in _BOUND_TO_OWNER

    def can_take(self, value: Value) -> bool:
        # TOSA's shapes must be constants.
        return bool(value.type.text) and not value.type.text.startswith("!tosa.shape")

    def function(self, entry: Entry) -> str:
        dialect = entry.source.name.partition(".")[0]
        opener, closer = (
            (f"{dialect}.func", f"{dialect}.return") if dialect in _OWN_FUNCTIONS else ("func.func", "return")
        )
        own, attributes = entry.source.regions[0][0].arguments, _argument_attributes(entry.source)
        parameters = ", ".join(
            f"%{name}: {value.type.text}{attributes.get(value.name or '', '') if value in own else ''}"
            for name, value in entry.parameters
        )
        types = ", ".join(value.type.text for _, value in entry.results)
        returned = f" {', '.join(f'%{name}' for name, _ in entry.results)} : {types}" if types else ""
        arrow = f" -> ({types})" if entry.results[1:] else f" -> {types}" if types else ""
        name = entry.name if re.fullmatch(r"[A-Za-z_][\w$.]*+", entry.name) else f'"{entry.name}"'
        body = textwrap.indent("\n".join([*(each.text for each in entry.statements), closer + returned]), "  ")
        return f"{opener} public @{name}({parameters}){arrow} {{\n{body}\n}}"

    def tidied(self, text: str, entry: Entry | None) -> str:
        return _with_used_aliases(text)

    def filler(self, op: Op) -> str | None:
        type = op.type
        if len(op.results) != 1 or type.kind != "tensor" or type.size is None or type.layout:
            return None
        zero = next((zero for start, zero in _ZEROS.items() if (type.dtype or "").startswith(start)), None)
        if zero is None:
            return None
        dialect = "stablehlo" if any(name.startswith("stablehlo.") for name in op.module.op_counts()) else "arith"
        return f"%{op.node.names[0]} = {dialect}.constant dense<{zero}> : {type.text}"

    def slots(self, op: Op) -> Slots | None:
        return Slots(len(op.results), partial(_narrowed_loop, op)) if op.name in _LOOPS else None

    def exported(self, text: str, *, is_part: bool) -> str:
        header, newline, body = text.partition("\n")
        return _PRIVATE.sub("public", header, count=1) + newline + body

    def simplifications(self) -> Sequence[Callable[[str], str]]:
        return (_without_locations,)


REDUCTIONS = (_MlirCutter(),)
