"""Splits Relax and TIR functions into statements, and writes a new Relax function."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby

from irparse.compilers.tvm.reductions.signatures import as_annotation, inherited_attributes, with_parameters
from irparse.compilers.tvm.reductions.weights import with_weights_as_parameters
from irparse.graph.piece import OUTSIDE
from irparse.graph.types import leaves
from irparse.knowledge.reductions import Body, Cutter, Entry, Statement
from irparse.reading.syntax import STRING
from irparse.views.module import Module
from irparse.views.op import Block, Op, Value

_NAME = re.compile(rf"{STRING}?|(?<![\w.])(\w++)(?![.=])")
_WORD = re.compile(r"\w++")
_SIZE_VARIABLE = re.compile(r"^(\w++) = (?:TypeVar|[TI]\.\w++)\(.*\n", re.M)
_LOCAL_SIZES = re.compile(r"^ ++(\w++(?>, \w++)*+) = T\.int64\((?:is_size_var=True)?\)", re.M)
_PRIVATE = re.compile(r"\(private=True\)|private=True, |, private=True")
_SCRATCH = re.compile(r"^( *+)(\w++) = T\.(?:sblock_)?alloc_buffer(\(.*\))\n", re.M)


def _is_relax(op: Op) -> bool:
    return op.function is not None and op.function.attributes.get("kind") == "relax"


def _in_dataflow(statement: Statement) -> bool:
    parent = statement.op.parent
    return parent is not None and parent.name == "core.dataflow"


def _lines(entry: Entry) -> Iterator[str]:
    """Put the statements back into dataflow blocks, each of which names the values that leave it."""
    runs = [(flows, list(run)) for flows, run in groupby(entry.statements, _in_dataflow)]
    results = [name for name, _ in entry.results]
    for at, (flows, run) in enumerate(runs):
        if not flows:
            yield from (statement.text for statement in run)
            continue
        later = {*results, *(name for _, others in runs[at + 1 :] for other in others for name in other.uses)}
        leaving = [name for statement in run for name in statement.defines if name in later]
        yield "with R.dataflow():"
        yield from (textwrap.indent(statement.text, "    ") for statement in run)
        yield f"    R.output({', '.join(leaving)})"
    if len(results) == 1:
        yield f"return {results[0]}"
    else:
        yield f"return ({', '.join(results)})" if results else "return R.tuple()"


class ScriptCutter(Cutter):
    format, suffix = "tvmscript", ".py"
    empty = (
        "# from tvm.script import ir as I\n# from tvm.script import relax as R\n\n@I.ir_module\nclass Module:\n"
        '    @R.function\n    def main(x: R.Tensor((2,), dtype="float32")):\n        return x\n'
    )
    tuple_operation = "core.tuple"

    def body(self, block: Block) -> Body:
        ops = [each for op in block.ops for each in (op.children if op.name == "core.dataflow" else (op,))]
        skipped = ("core.return", "relax.output", "core.var") if ops and _is_relax(ops[0]) else ("core.return",)
        statements = [op for op in ops if not op.node.form.inline and op.name not in skipped]
        # A branch ends with the binding of its result, and a dataflow block names its results.
        ending = ops[-1] if ops and _is_relax(ops[-1]) else None
        results = () if ending is None else ending.operands if ending.name in skipped else ending.results
        return Body(block.arguments, statements, results)

    def renamed(self, text: str, names: Mapping[str, str]) -> str:
        return _NAME.sub(lambda match: names.get(match[1], match[0]), text)

    def stands_alone(self, op: Op) -> bool:
        return _is_relax(op)

    def can_take(self, value: Value) -> bool:
        return value.type.text.startswith(("R.", "T.")) and "R.Callable" not in value.type.text

    def can_return(self, value: Value) -> bool:
        return not (value.op and value.op.is_function)

    def is_declared(self, value: Value) -> bool:
        op = value.op
        return value.ref[0] == ~OUTSIDE or (op is not None and op.name == "core.var" and _is_relax(op))

    def function(self, entry: Entry) -> str:
        module = entry.source.module
        sources = dict.fromkeys(function.text for each in entry.statements if (function := each.op.function))
        body = "\n".join(_lines(entry))
        shared = _SIZE_VARIABLE.findall(module.text)
        local = [name for text in sources for names in _LOCAL_SIZES.findall(text) for name in names.split(", ")]
        parameters = [f"{name}: {as_annotation(value.type.text, shared)}" for name, value in entry.parameters]
        mentioned = set(_WORD.findall(" ".join([body, *parameters])))
        # A size gets its value from a parameter that has it as a whole dimension, or from a match_cast.
        casts = [each.op.type for each in entry.statements if each.op.name == "relax.match_cast"]
        types = leaves([*(value.type for _, value in entry.parameters), *casts])
        given = {str(size).strip('"') for type in types for size in type.shape or ()}
        if unbound := [name for name in dict.fromkeys([*shared, *local]) if name in mentioned and name not in given]:
            parameters.insert(0, "symbolic_sizes: " + as_annotation(f"R.Shape([{', '.join(unbound)}])", shared))
        start = [f"{name} = T.int64()" for name in dict.fromkeys(local) if name in mentioned]
        start += inherited_attributes(entry.source.text)
        if "cls" in mentioned and (holder := entry.source.parent):
            start.append(f"cls = {holder.symbol}")
        impure = any("pure=False" in text.partition("def ")[0] for text in sources)
        head = f"@R.function{'(pure=False)' if impure else ''}\ndef {entry.name}({', '.join(parameters)}):\n"
        return head + textwrap.indent("\n".join([*start, body]), "    ")

    def tidied(self, text: str, entry: Entry | None) -> str:
        """Drop the symbolic sizes, and the table of constants, if nothing uses them."""
        words = _WORD.findall(text)
        text = _SIZE_VARIABLE.sub(lambda m: m[0] if words.count(m[1]) > m[0].count(m[1]) else "", text)
        if text.startswith("metadata = ") and 'metadata["' not in text:
            text = text.partition('""")\n')[2].lstrip("\n") or text
        return text

    def exported(self, text: str, *, is_part: bool) -> str:
        """Make the function public. In a part of one, what other statements left in its own buffers is passed in."""
        decorator, newline, rest = text.partition("\n")
        text = _PRIVATE.sub("", decorator) + newline + rest
        indent = " " * (len(decorator) - len(decorator.lstrip()) + 4)
        scratch = [
            match for match in _SCRATCH.finditer(text) if is_part and match[1] == indent and "scope=" not in match[3]
        ]
        for match in scratch:
            text = text.replace(match[0], "", 1)
        return with_parameters(text, [f"{match[2]}: {as_annotation(f'T.Buffer{match[3]}', ())}" for match in scratch])

    def completed(self, module: Module) -> str:
        return with_weights_as_parameters(module)
