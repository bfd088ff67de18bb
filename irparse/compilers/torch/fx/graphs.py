"""Builds the piece of one FX graph, from a `def forward` or a `graph():`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from lark import UnexpectedInput

from irparse.compilers.torch.effects import fx_effects
from irparse.compilers.torch.fx.calls import BINARY, Call, UnreadableError, listed_call, python_call, split_nodes
from irparse.compilers.torch.fx.types import fx_type
from irparse.graph.builder import PieceBuilder
from irparse.graph.piece import FUNCTION, Argument, Effect, Form, Piece, Ref
from irparse.graph.types import UNKNOWN, Type
from irparse.reading.driver import memoized
from irparse.reading.syntax import explain, split_commas

_STRING = r"""'(?>[^'\\]++|\\.)*+'?|"(?>[^"\\]++|\\.)*+"?"""
_CODE = re.compile(rf"(?>[^'\"#]++|{_STRING})*+").match
_STATEMENTS = re.compile(rf"(?>[^'\";]++|{_STRING})++").findall
_NAMES = re.compile(rf"{_STRING}|<[A-Za-z_][^<>$]*+>|(\$)|[.\d]\w*+|(\w++)(?=(?P<next> ?=(?!=)|[.(]|))")
_LITERAL = re.compile(r"[A-Z]\w*+|_*+torch_\w++|inf|nan|infj|nanj|int|float|bool|complex|str|self|_fn_args").fullmatch
_TYPED_NAME = r'(\w++)(?: ?: ?((?>"[^"]*+"|[^="])++))?'
_ASSIGNMENT = re.compile(rf"{_TYPED_NAME} ?= (.+)", re.S).fullmatch
_PARAMETER = re.compile(rf"\**+{_TYPED_NAME}").match
_ANNOTATION = re.compile(r'(\w++) ?: ?("[^"]*+"|[\w.]++)').fullmatch
_IN_PLACE = re.compile(r"(\w++)(?: ([-+*/%@&|^<>]{1,2})= |\[(.*)\] = )(.+)", re.S).fullmatch
_RELEASE = re.compile(r"(?>\w++ = )++None").fullmatch
_UNPACKING = re.compile(r"((?>\w++ ?, ?)++) ?= [\w.]*(?:flatten_spec|_flatten)\(").match
_BOOKKEEPING = re.compile(r"pass|args_iter = iter\(args_list\)|args_list\.clear\(\)|_fn_args = \([\w, ]*+\)").fullmatch
_SIGNATURE = re.compile(r"def forward\((.*)\)(?: -> [^()]*+)?:", re.S).fullmatch
_LISTED = re.compile(
    r"%(\w++) : ([^=]*?) ?\[(?:num_|#)users=\d++\] = (\w++)\[target=(.+?)\](?=\(args = |\(default=|\Z)(.*)", re.S
).fullmatch
_LISTED_ARGUMENTS = re.compile(r"\(args = \((.*?)\), kwargs = \{(.*+)", re.S).fullmatch
_ELEMENT = re.compile(r"\(%, (\d{1,9})\)").fullmatch
_FIRST_NAME = re.compile(r"%?(\w++) ?[:=]").match
_DYNAMO_PARAMETER = re.compile(r"[LG]_\w+?_modules_(\w+)_(?:parameters|buffers)_").match
_NEEDS_GRAPHS = re.compile(
    r"higher_order\.(?:cond|while_loop|scan|map_impl|wrap|wrap_with_\w++|tag_activation_checkpoint|invoke_subgraph)"
).fullmatch
_GRAPH = Form(FUNCTION, function=True)


class Surroundings(NamedTuple):
    """What the text around a graph tells of it."""

    symbol: str
    """Empty for nodes that were pasted without their graph."""
    subgraphs: tuple[tuple[str, str], ...] | None
    """The symbol of each graph that is an attribute of its module. None if this form of text prints none."""
    parameters: tuple[tuple[str, str], ...]
    """The path of each argument that is a parameter of the model."""


class _Line(NamedTuple):
    code: str
    first: int
    last: int
    comment: str
    """The last comment on a line of its own, which says where the nodes under it came from."""


def _logical_lines(lines: list[str]) -> Iterator[_Line]:
    """A signature and a `return` can have one item on each line."""
    comment, in_metadata = "", False
    pending: list[str] = []
    for number, line in enumerate(lines):
        text = line.strip()
        if text == '"""':
            in_metadata = not in_metadata
        elif text.startswith("#") and not pending:
            comment = text
        elif text and not in_metadata:
            match = _CODE(text) if "#" in text and not text.startswith("%") else None
            code = match[0].rstrip() if match else text
            opens = code.endswith(("(", "[")) and code.startswith(("def ", "return "))
            if opens or (pending and not code.startswith((")", "]"))):
                pending.append(code)
                continue
            yield _Line(" ".join((*pending, code)), number - len(pending), number, comment)
            pending = []
    if pending:
        yield _Line(" ".join(pending), len(lines) - len(pending), len(lines) - 1, comment)


@memoized
def _form(name: str, text: str, attrs: tuple[tuple[str, str], ...], annotation: str, operands: int) -> Form:
    if name == "core.return":
        return Form(name, {}, (), text, Effect.READ)
    return Form(name, dict(attrs), (fx_type(annotation),), text, *fx_effects(name, operands, dict(attrs)))


def _layer_of(path: str) -> str:
    return path.rpartition(".")[0].replace(".", "/")


class GraphReader:
    """Reads one graph, once."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._builder = PieceBuilder(closed=bool(surroundings.symbol))
        self._symbol = surroundings.symbol
        self._subgraphs = None if surroundings.subgraphs is None else dict(surroundings.subgraphs)
        self._parameters: Mapping[str, str] = dict(surroundings.parameters)
        self._layers: dict[Ref, str] = {}
        """The layer that owns each parameter."""

    def read(self, text: str) -> tuple[Piece, int]:
        """The piece, and how many lines it takes."""
        builder, lines = self._builder, text.split("\n")
        header, *body = [*_logical_lines(lines)] or [_Line("", 0, 0, "")]
        listed = header.code == "graph():"
        arguments, body = self._placeholders(body) if listed else self._arguments(header, body)
        builder.enter(builder.add(_GRAPH, 0, symbol=self._symbol), 0, arguments)
        for slot, argument in enumerate(arguments):
            dynamo = _DYNAMO_PARAMETER(argument.name[:400])
            layer = (
                dynamo[1].replace("_modules_", "/") if dynamo else _layer_of(self._parameters.get(argument.name, ""))
            )
            self._layers[~builder.block, slot] = layer
        for line in body:
            self._read_line(line, listed)
            if line.code.startswith("return "):
                builder.leave(line.last)
                return self._finish(), line.last + 1
        return self._finish(len(lines) - 1), len(lines)

    def read_fragment(self, text: str) -> Piece:
        """Nodes without their graph. What they use and do not define is their input."""
        for line in self._placeholders([*_logical_lines(text.split("\n"))])[1]:
            self._read_line(line, line.code.startswith("%"))
        return self._finish()

    def _finish(self, last_line: int = 0) -> Piece:
        """FX prints no type for a tuple, but one for each element that is taken from it.

        The tuple's type gets those elements and no text, so that an element's type stays a fact of one operation.
        """
        nodes = self._builder.nodes
        taken: dict[int, dict[int, Type]] = {}
        for node in nodes:
            index = _ELEMENT(node.form.text) if node.form.name == "operator.getitem" else None
            if index and node.form.types[0].text and (source := node.operands[0][0]) >= 0:
                taken.setdefault(source, {})[int(index[1])] = node.form.types[0]
        for source, types in taken.items():
            if nodes[source].form.types == (UNKNOWN,):
                elements = tuple(types[index] for index in sorted(types))
                nodes[source].form = replace(nodes[source].form, types=(Type("", kind="tuple", elements=elements),))
        return self._builder.finish(last_line)

    def _read_line(self, line: _Line, listed: bool) -> None:
        try:
            if line.code.startswith("return "):
                self._add_python(line, "", "", line.code.removeprefix("return "), "return")
            else:
                (self._read_listed if listed else self._read_python)(line)
        except (UnexpectedInput, UnreadableError) as error:
            name = _FIRST_NAME(line.code)
            message = (
                explain(error, "node")[0] if isinstance(error, UnexpectedInput) else f"cannot read this node: {error}"
            )
            self._builder.opaque(line.code, line.first, message, 0, (name[1],) if name else (), line.last)

    def _placeholders(self, body: list[_Line]) -> tuple[list[Argument], list[_Line]]:
        nodes = [(line, _LISTED(line.code) if "= placeholder[" in line.code else None) for line in body]
        found = [Argument(node[1], fx_type(node[2])) for _, node in nodes if node and node[3] == "placeholder"]
        return found, [line for line, node in nodes if not (node and node[3] == "placeholder")]

    def _arguments(self, header: _Line, body: list[_Line]) -> tuple[list[Argument], list[_Line]]:
        """Where the inputs are nested or boxed, the first lines unpack the placeholders from them."""
        signature = _SIGNATURE(header.code)
        printed = split_commas(signature[1] if signature else header.code.partition("(")[2])
        parameters = [found for text in printed if (found := _PARAMETER(text))]
        if signature is None or len(parameters) < len(printed):
            self._builder.problem(header.last, "cannot read this signature")
        types = {found[1]: found[2] or "" for found in parameters if found[1] != "self"}
        body = [line for line in body if not _BOOKKEEPING(line.code)]
        if boxed := [*takewhile(lambda line: line.code.endswith(" = next(args_iter)"), body)]:
            return [Argument(line.code.partition(" ")[0]) for line in boxed], body[len(boxed) :]
        annotated: dict[str, str] = {}
        for position, line in enumerate(body):
            if unpacked := _UNPACKING(line.code):
                names = split_commas(unpacked[1])
                return [Argument(name, fx_type(annotated.get(name, ""))) for name in names], body[position + 1 :]
            annotations = [_ANNOTATION(text.strip()) for text in _STATEMENTS(line.code)]
            if not all(annotations):
                break
            annotated.update((found[1], found[2]) for found in annotations if found)
        return [Argument(name, fx_type(annotation)) for name, annotation in types.items()], body

    def _read_listed(self, line: _Line) -> None:
        node = _LISTED(line.code)
        if node is None or node[3] not in ("call_function", "call_method", "call_module", "get_attr"):
            raise UnreadableError("it is not in the form `%name : [num_users=1] = opcode[target=...]`")
        outline, names = split_nodes(node[5])
        arguments = _LISTED_ARGUMENTS(outline)
        if not (arguments[2].endswith("})") if arguments else node[3] == "get_attr" and not outline):
            raise UnreadableError("its arguments are not complete")
        call = listed_call(node[3], node[4], *((arguments[1], arguments[2][:-2]) if arguments else ("", "")))
        self._add(line, node[1], node[2], call, names)

    def _read_python(self, line: _Line) -> None:
        statements = [text for found in _STATEMENTS(line.code) if (text := found.strip())]
        if len(statements) > 1 and _RELEASE(statements[-1]):
            del statements[-1]
        assignment = _ASSIGNMENT(statements[-1]) if statements else None
        in_place = _IN_PLACE(statements[0]) if len(statements) == 2 else None
        if assignment is None or len(statements) > 1 + bool(in_place):
            raise UnreadableError("it is not in the form `name = expression`")
        name, annotation, expression = assignment[1], assignment[2] or "", assignment[3]
        if in_place:
            target, sign, index, value = in_place.groups()
            if target != expression or (sign and sign not in BINARY):
                raise UnreadableError("it is no operator in place")
            kind = "i" + BINARY[sign].rstrip("_") if sign else "setitem"
            self._add_python(line, name, annotation, f"({target}, {'' if sign else index + ', '}{value})", kind)
        elif (ref := self._builder.scope.get(expression)) and ref[0] < 0 and not annotation:
            self._builder.define(name, ref)  # a placeholder whose name differs from its parameter's
        else:
            self._add_python(line, name, annotation, expression, "")

    def _add_python(self, line: _Line, name: str, annotation: str, expression: str, kind: str) -> None:
        names: list[str] = []
        scope = self._builder.scope

        def take_out(match: re.Match[str]) -> str:
            if match[1]:
                raise UnreadableError("unexpected '$'")
            word, following = match[2], match["next"]
            if not word or "=" in following or not (word in scope or not (following or _LITERAL(word))):
                return match[0]
            names.append(word)
            return "$"

        self._add(line, name, annotation, python_call(_NAMES.sub(take_out, expression), kind), names)

    def _add(self, line: _Line, name: str, annotation: str, call: Call, names: list[str]) -> None:
        builder = self._builder
        used = [names[place] for place in call.uses]
        refs = [ref for operand in used if (ref := builder.scope.get(operand))]
        form = _form(call.name, call.text, tuple(call.attrs.items()), annotation, len(used))
        target = call.attrs.get("target", "") if call.name.startswith("fx.") else ""
        symbols: tuple[str, ...] = ()
        if self._subgraphs and target in self._subgraphs:
            symbols = (self._subgraphs[target],)
            form = replace(form, attrs={key: text for key, text in call.attrs.items() if key != "target"}, _digest=b"")
        elif call.name.startswith("higher_order."):
            definers = (builder.nodes[holder] for holder, _ in refs if holder >= 0)
            symbols = tuple(symbol for node in definers if node.form.name == "fx.get_attr" for symbol in node.symbols)
            if not symbols and self._subgraphs is not None and _NEEDS_GRAPHS(call.name):
                builder.problem(line.first, "the graphs that this node runs are not printed: the dump is cut off")
        owners = (layer for ref in refs if (layer := self._layers.get(ref)))
        layer = target.replace(".", "/") if call.name == "fx.call_module" else next(owners, "")
        loc = f"{layer}\n{line.comment}" if name and (layer or line.comment) else ""
        index = builder.add(form, line.first, used, (name,) if name else (), end=line.last, loc=loc, symbols=symbols)
        if call.name == "fx.get_attr" and not symbols:
            self._layers[index, 0] = _layer_of(target)
