"""Builds the graph of Inductor's output code. A kernel is a global that holds its code, and each launch refers to it.

Calls have the forms of FX: the positional arguments as text, the named ones as attributes, and `%` for each operand.
"""

import ast
import re
from collections.abc import Mapping, Sequence

from irparse.compilers.torch.effects import fx_effects
from irparse.compilers.torch.inductor.kernels import Parameter, code_of, parameters_of
from irparse.compilers.torch.inductor.outline import (
    ENTRY,
    FunctionText,
    KernelText,
    Statement,
    items_of,
    names_in,
    outline,
)
from irparse.compilers.torch.inductor.tensors import VIEW, Tensors, called, is_allocation, variable
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import FUNCTION, Access, Argument, Effect, Form, Piece, Ref
from irparse.graph.program import Program
from irparse.graph.types import UNKNOWN, Type

KERNEL, LAUNCH, CALL, CONSTANT = "inductor.kernel", "inductor.launch", "inductor.call", "inductor.constant"
_FUNCTION = Form(FUNCTION, function=True)
_CHECKS = re.compile(r"args\.clear|assert_\w++|torch\.\w++\.set_device|get_raw_stream|copy_\w*misaligned").fullmatch
_ON_NUMBERS = re.compile(
    r"\w++\.(?:item|size|stride|storage_offset)|(?:math\.\w++|max|min|int|float|bool|abs)"
).fullmatch
_OPERATOR = re.compile(r"(?:torch\.ops\.(\w++)|(aten|extern_kernels))\.(\w++)(?:\.(\w++))?").fullmatch


def read(text: str) -> Program:
    """The function `call` is the entry. Partitions and the bodies of branches and loops are functions too."""
    lines = text.split("\n")
    parts = outline(lines)
    kernels = {part.name: parameters_of(part.text) for part in parts if isinstance(part, KernelText)}
    functions = {part.name: part for part in parts if isinstance(part, FunctionText)}
    tensors = Tensors(text, functions, kernels)
    outer = PieceBuilder()
    for part in parts:
        if isinstance(part, KernelText):
            listed = ", ".join(parameter.name for parameter in kernels[part.name])
            form = Form(KERNEL, {"language": part.language, "parameters": listed}, text=code_of(part.name, part.text))
            outer.add(form, part.first, end=part.last, loc=part.comments, symbol=part.name)
        else:
            outer.place(_FunctionReader(part, tensors, kernels, functions).read(), part.line)
    if ENTRY not in functions:
        outer.problem(len(text.rstrip().split("\n")) - 1, "the function `call` is missing: the dump is cut off")
    return Program("inductor", text, outer.finish(), outer.placements)


class _FunctionReader:
    def __init__(
        self,
        function: FunctionText,
        tensors: Tensors,
        kernels: Mapping[str, list[Parameter]],
        functions: Mapping[str, FunctionText],
    ) -> None:
        self._function, self._tensors, self._kernels, self._functions = function, tensors, kernels, functions
        self._builder = PieceBuilder()
        self._line = 0

    def read(self) -> Piece:
        builder, function = self._builder, self._function
        arguments = [Argument(name, self._type(name)) for name in function.parameters]
        builder.enter(builder.add(_FUNCTION, 0, symbol=function.name), 0, arguments)
        bodies: list[tuple[int, int]] = []
        for statement in function.statements:
            owner = None
            while bodies and bodies[-1][0] >= statement.indent:
                owner = bodies.pop()[1]
                builder.leave(self._line, keep_names=True)
            self._line = statement.line
            if statement.keyword == "with":
                continue  # It only chooses the device or the stream.
            if statement.keyword == "else" and owner is not None:
                builder.enter(owner, self._line)
                bodies.append((statement.indent, owner))
            elif statement.value is None:
                builder.opaque(statement.text, self._line, "cannot read this statement")
            elif statement.keyword == "return":
                self._add("core.return", items_of(statement.value), effect=Effect.READ)
                if not bodies:
                    builder.leave(self._line)
                    break
            elif statement.keyword:
                owner = self._add(f"inductor.{statement.keyword}", [statement.value])
                builder.enter(owner, self._line)
                bodies.append((statement.indent, owner))
            else:
                self._read(statement, statement.value)
        return builder.finish(self._line)

    def _type(self, name: str) -> Type:
        return self._tensors.type_of(self._function.name, name)

    def _read(self, statement: Statement, value: ast.expr) -> None:
        builder, targets, name = self._builder, names_in(statement.target), called(value)
        source = self._operand(value) if len(targets) == 1 else None
        if source:
            builder.define(targets[0], source)
        elif isinstance(value, ast.Subscript) and self._operand(value.value):
            self._add("operator.getitem", [value.value, value.slice], results=targets)
        elif isinstance(value, ast.List) or _CHECKS(name) or ast.unparse(value).startswith(("None", "[None]")):
            return
        elif not isinstance(value, ast.Call) or _ON_NUMBERS(name):
            self._add("inductor.scalar", [value], results=targets)
        elif name.removesuffix(".run") in self._kernels:
            self._launch(name.removesuffix(".run"), value)
        elif name in self._functions and value.args:
            given = self._tensors.listed(self._function.name, value.args[0])
            self._add(CALL, given, results=targets, symbol=name, effect=Effect.WRITE)
        elif is_allocation(name):
            self._add("inductor.empty_strided", (), results=targets)
        elif name == "alloc_from_pool":
            self._add(f"inductor.{VIEW}", value.args[:2], results=targets)
        else:
            self._operator(name, value, targets)

    def _operand(self, value: ast.expr, *, numbers: bool = False) -> Ref | None:
        """The tensor that an expression stands for. A view or a constant becomes an operation where it is used.

        Symbolic sizes stay in the text, as they do in types, unless `numbers` is set.
        """
        builder, views = self._builder, []
        while isinstance(value, ast.Call) and called(value) == VIEW and value.args:
            views.append(value)
            value = value.args[0]
        name = variable(value) or ""
        if name in self._tensors.constants and name not in builder.scope:
            builder.add(Form(CONSTANT, {"target": name}, (self._type(name),), inline=True), self._line, (), (name,))
        ref = builder.scope.get(name)
        if ref is None or (not numbers and builder.type_of(ref).kind == "scalar"):
            return None
        for view in reversed(views):
            type = self._tensors.view_type(self._function.name, view)
            text = f"({', '.join(('%', *map(ast.unparse, view.args[3:])))})"
            form = Form(f"inductor.{VIEW}", {}, (type,), text, access=Access(view_of=0), inline=True)
            ref = builder.add(form, self._line, [ref]), 0
        return ref

    def _argument(self, value: ast.expr, operands: list[Ref], *, numbers: bool = False) -> str:
        """Its text, with `%` for each tensor, which is added to `operands`."""
        is_list = isinstance(value, ast.List | ast.Tuple)
        texts = []
        for item in items_of(value):
            # `buf0.item()` reads its tensor.
            method = item.func if isinstance(item, ast.Call) and isinstance(item.func, ast.Attribute) else None
            ref = self._operand(method.value if method else item, numbers=numbers)
            operands += [ref] if ref else []
            text = ast.unparse(item).replace("%", r"\x25")
            texts.append(text if ref is None else "%" + text.removeprefix(ast.unparse(method.value)) if method else "%")
        return f"[{', '.join(texts)}]" if is_list else texts[0]

    def _add(
        self,
        name: str,
        positional: Sequence[ast.expr],
        *,
        results: Sequence[str] = (),
        symbol: str = "",
        effect: Effect = Effect.NONE,
    ) -> int:
        operands: list[Ref] = []
        text = f"({', '.join(self._argument(value, operands, numbers=True) for value in positional)})"
        form = Form(name, {}, tuple(map(self._type, results)), text, effect)
        return self._builder.add(form, self._line, operands, tuple(results), symbols=(symbol,) if symbol else ())

    def _launch(self, kernel: str, call: ast.Call) -> None:
        """Its results are the buffers that it writes, which go on under their old names."""
        operands: list[Ref] = []
        texts, writes = [], {}
        parameters = self._kernels[kernel]
        for at, value in enumerate(call.args):
            texts.append(self._argument(value, operands))
            # Nothing is known of a kernel that only chooses among others.
            if texts[-1] == "%" and (not parameters or (at < len(parameters) and parameters[at].written)):
                writes[len(operands) - 1] = variable(value)
        types = tuple(self._builder.type_of(operands[at]) for at in writes)
        access = Access(tuple(range(len(operands))), tuple(writes), partial=True)
        form = Form(LAUNCH, {}, types, f"({', '.join(texts)})", Effect.WRITE, access)
        self._add_writer(form, operands, kernel, list(writes.values()), (kernel,))

    def _operator(self, name: str, call: ast.Call, targets: list[str]) -> None:
        """ATen's operators are the dialect `extern`, so that a question about `aten` is one about the graph."""
        found, positional, own = _OPERATOR(name), list(call.args), {}
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        if found:
            operation = f"{found[1] if found[1] not in (None, 'aten') else 'extern'}.{found[3]}"
            own = {"overload": found[4]} if found[4] else {}
        elif receiver and variable(receiver) in self._builder.scope:
            operation, positional = f"extern.{name.rpartition('.')[2]}", [receiver, *positional]
        else:
            operation = f"python.{name}"
        named = {keyword.arg or "**": keyword.value for keyword in sorted(call.keywords, key=lambda k: k.arg or "")}
        operands: list[Ref] = []
        text = f"({', '.join(self._argument(value, operands) for value in positional)})"
        attrs, out = {}, None
        for key, value in named.items():
            attrs[key] = self._argument(value, operands)
            out = len(operands) - 1 if key == "out" and attrs[key] == "%" else out
        effect, access = fx_effects(operation.replace("extern.", "aten."), len(operands), attrs)
        written = variable(named["out"]) if out is not None else None
        if out is None and operation.endswith("_") and operands and positional:
            out, written = 0, variable(positional[0])
        type = (
            self._builder.type_of(operands[out]) if out is not None else self._type(targets[0]) if targets else UNKNOWN
        )
        types = (type,) if targets or out is not None else ()
        form = Form(operation, {**own, **attrs}, types, text, effect, access)
        index = self._add_writer(form, operands, name, [written])
        for target in targets:
            self._builder.define(target, (index, 0))

    def _add_writer(
        self, form: Form, operands: list[Ref], name: str, written: list[str | None], symbols: tuple[str, ...] = ()
    ) -> int:
        """Its first result has the kernel's name, under which `cost` and `follow` show it."""
        index = self._builder.add(form, self._line, operands, symbols=symbols)
        self._builder.nodes[index].names = (name,) if form.types else ()
        for slot, buffer in enumerate(written):
            if buffer:
                self._builder.define(buffer, (index, slot))
        return index
