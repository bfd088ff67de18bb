"""One spelling for the parts of a statement that are text in the graph: literals, types and attributes."""

import ast
import re
from collections.abc import Callable, Sequence
from json.encoder import encode_basestring

from irparse.compilers.tvm.tvmscript.lines import Unreadable, unescape
from irparse.compilers.tvm.tvmscript.plans import Dialect
from irparse.compilers.tvm.tvmscript.vocabulary import (
    BUFFER_FIELDS,
    BUFFER_METHODS,
    DTYPE,
    IR_PREFIXES,
    OPERATORS,
    RELAX_PREFIXES,
    TIR_PREFIXES,
)

Item = str | ast.expr

SYMBOL = "@"
"""The namespace of the module's own functions."""

_READS_AS_OTHER_VALUE = re.compile(r'"(?:[-\d(\[{@]|[TRI]\.|(?:None|True|False|_|)"$)|[^\\]*+\\').match


def unquote(text: str) -> str:
    """An attribute's value: a string loses its quotes, unless it could then be taken for something else."""
    is_string = text.startswith('"') and text.count('"') == 2 and text.endswith('"')
    return text[1:-1] if is_string and not _READS_AS_OTHER_VALUE(text) else text


def string_of(node: ast.expr | None) -> str | None:
    return node.value if type(node) is ast.Constant and type(node.value) is str else None


def integer_of(node: ast.expr | None) -> int | None:
    """The value of `4`, `-4` or `T.int64(4)`."""
    if type(node) is ast.Call and type(node.func) is ast.Attribute and len(node.args) == 1 and DTYPE(node.func.attr):
        node = node.args[0]
    sign = 1
    if type(node) is ast.UnaryOp and type(node.op) is ast.USub:
        sign, node = -1, node.operand
    return sign * node.value if type(node) is ast.Constant and type(node.value) is int else None


def elements_of(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]


def argument(call: ast.Call, position: int | None, keyword: str) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((given.value for given in call.keywords if given.arg == keyword), None)


def sorted_keywords(call: ast.Call) -> list[tuple[str, ast.expr]]:
    return sorted(((unescape(given.arg or "**"), given.value) for given in call.keywords), key=lambda pair: pair[0])


def metadata_entry(node: ast.Subscript) -> tuple[str, int] | None:
    """The kind and index in `metadata["kind"][index]`."""
    table = node.value
    if type(table) is ast.Subscript and type(table.value) is ast.Name and table.value.id == "metadata":
        kind, index = string_of(table.slice), integer_of(node.slice)
        if kind is not None and index is not None:
            return kind, index
    return None


def separated(nodes: Sequence[ast.expr]) -> list[Item]:
    items: list[Item] = [", "] * (2 * len(nodes) - 1)
    items[::2] = nodes
    return items


def container_items(node: ast.expr) -> list[Item]:
    if type(node) is ast.Tuple:
        return ["(", *separated(node.elts), ",)" if len(node.elts) == 1 else ")"]
    if type(node) is ast.List:
        return ["[", *separated(node.elts), "]"]
    if type(node) is ast.Dict:
        items: list[Item] = []
        for key, value in sorted(zip(node.keys, node.values, strict=True), key=lambda pair: string_of(pair[0]) or ""):
            items += (", ", key or "**", ": ", value)
        return ["{", *items[1:], "}"]
    if type(node) is ast.Slice:
        return [node.lower or "", ":", node.upper or "", *((":", node.step) if node.step else ())]
    if type(node) is ast.Starred:
        return ["*", node.value]
    raise Unreadable("it has an expression that TVMScript does not")


def operator_of(node: ast.expr) -> tuple[tuple[str, str, int], list[ast.expr]] | None:
    """The row of `OPERATORS`, and the operands."""
    operator: ast.AST
    if type(node) is ast.BinOp:
        operator, operands = node.op, [node.left, node.right]
    elif type(node) is ast.Compare and len(node.ops) == 1:
        operator, operands = node.ops[0], [node.left, node.comparators[0]]
    elif type(node) is ast.BoolOp:
        # TIR's `and` has two operands, however many Python groups together.
        left = node.values[0]
        for value in node.values[1:-1]:
            left = ast.BoolOp(node.op, [left, value])
        operator, operands = node.op, [left, node.values[-1]]
    elif type(node) is ast.UnaryOp:
        operator, operands = node.op, [node.operand]
    else:
        return None
    row = OPERATORS.get(type(operator))
    return (row, operands) if row else None


def _bracketed(node: ast.expr, precedence: int) -> list[Item]:
    inner = operator_of(node)
    return ["(", node, ")"] if inner and inner[0][2] < precedence else [node]


class Speller:
    """Spells the expressions of one statement."""

    def __init__(self, dialect: Dialect, source: bytes) -> None:
        self.dialect = dialect
        self._source = source

    def printed(self, node: ast.expr) -> bytes:
        return self._source[node.col_offset : node.end_col_offset]

    def name_of(self, node: ast.expr) -> str | None:
        """The name that an expression is. Python takes the name `1_1` for a number."""
        if type(node) is ast.Name:
            return unescape(node.id)
        if type(node) is ast.Constant and type(node.value) is int and b"_" in (printed := self.printed(node)):
            return printed.decode()
        return None

    def constant(self, node: ast.Constant) -> str:
        return encode_basestring(node.value) if type(node.value) is str else self.printed(node).decode()

    def qualified(self, node: ast.expr, called: bool = True) -> tuple[str, str]:
        """The namespace (`R`, `T`, `I` or `SYMBOL`) and the rest of a dotted name; empty for anything else."""
        if type(node) is not ast.Attribute:
            return "", ""
        word, base = node.attr, node.value
        while type(base) is ast.Attribute:
            word, base = f"{base.attr}.{word}", base.value
        if type(base) is not ast.Name:
            return "", ""
        root, dialect = base.id, self.dialect
        if root in dialect.modules:
            return SYMBOL, unescape(word)
        if root == "tvm":
            root, _, word = word.removeprefix("script.").partition(".")
        # A buffer can be called T or R.
        if not dialect.relax and word in (BUFFER_METHODS if called else BUFFER_FIELDS):
            return "", ""
        if root in RELAX_PREFIXES or (dialect.relax and root == dialect.prefix):
            return "R", word
        if root in IR_PREFIXES or word == "vdevice":
            return "I", word
        if root in TIR_PREFIXES or root == dialect.prefix or (dialect.relax and called):
            return "T", word
        return "", ""

    def spell(self, root: ast.expr, use: Callable[[str], str] = str, refer: Callable[[str], str] = "@{}".format) -> str:
        """`use` gives the text for the name of a value, and `refer` for that of a function."""
        parts: list[str] = []
        bound: dict[str, str] = {}
        stack: list[Item] = [root]
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                parts.append(item)
            elif (name := self.name_of(item)) is not None:
                parts.append(bound.get(name) or use(name))
            elif type(item) is ast.Constant:
                parts.append(self.constant(item))
            elif type(item) is ast.Attribute:
                space, word = self.qualified(item, called=False)
                if space:
                    parts.append(refer(word) if space == SYMBOL else f"{space}.{word}")
                else:
                    stack += (f".{item.attr}", item.value)
            elif type(item) is ast.Lambda:
                numbers = {unescape(given.arg): f"${number}" for number, given in enumerate(item.args.args)}
                bound.update(numbers)
                stack += (item.body, f"lambda {', '.join(numbers.values())}: ")
            else:
                stack += reversed(self._items(item))
        return "".join(parts)

    def _items(self, node: ast.expr) -> list[Item]:
        if type(node) is ast.Call:
            space, word = self.qualified(node.func)
            items = separated(node.args)
            for key, value in sorted_keywords(node):
                items += (f", {key}=" if items else f"{key}=", value)
            return [f"{space}.{word}" if space and space != SYMBOL else node.func, "(", *items, ")"]
        if type(node) is ast.Subscript:
            if entry := metadata_entry(node):
                return [f"metadata[{encode_basestring(entry[0])}]"]
            return [node.value, "[", *separated(elements_of(node.slice)), "]"]
        if found := operator_of(node):
            (_, spelling, precedence), operands = found
            left = _bracketed(operands[0], precedence) if len(operands) == 2 else []
            return [*left, spelling, *_bracketed(operands[-1], precedence + 1)]
        return container_items(node)
