"""Turns the expressions of one statement into operations, innermost first."""

import ast
import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from irparse.compilers.tvm.tvmscript import vocabulary as words
from irparse.compilers.tvm.tvmscript.annotations import buffer_type, read_annotation, shape_of, value_type
from irparse.compilers.tvm.tvmscript.canonical import (
    SYMBOL,
    Speller,
    argument,
    container_items,
    elements_of,
    integer_of,
    metadata_entry,
    operator_of,
    separated,
    sorted_keywords,
    string_of,
    unquote,
)
from irparse.compilers.tvm.tvmscript.plans import Dialect, Draft, PlannedNode
from irparse.compilers.tvm.tvmscript.vocabulary import DTYPE, PLACEHOLDER
from irparse.graph.piece import Access, Effect
from irparse.graph.types import Type


class Attr(NamedTuple):
    """An expression whose text is the value of an attribute."""

    key: str
    value: ast.expr


class _AttrEnd(NamedTuple):
    key: str
    start: int


Work = str | ast.expr | Attr | _AttrEnd | Draft
Opened = tuple[Draft, Sequence[Work]]
"""An operation, and what is still to be read into it."""

_WRAPPING = re.compile(rb",? ++(?=[)\]])|,(?=[)\]])| ++")
_LOAD = Access(reads=(0,))
_STORE = Access(writes=(0,), partial=True)
_VIEW = Access(view_of=0)
_NO_ACCESS = Access()


class Lowering(Speller):
    """Collects one statement's nested operations, and the names that it uses."""

    def __init__(self, dialect: Dialect, source: bytes, numerals: Container[str]) -> None:
        super().__init__(dialect, source)
        self.inline: list[PlannedNode] = []
        self.inputs: dict[str, int] = {}
        self.constants: dict[str, None] = {}
        self._numerals = numerals

    def use(self, draft: Draft, name: str) -> str:
        draft.operands.append(self.inputs.setdefault(name, ~len(self.inputs)))
        return PLACEHOLDER

    def literal(self, draft: Draft, node: ast.expr) -> str:
        """The text of an expression that holds no operations. The names in it become operands."""

        def refer(symbol: str) -> str:
            draft.symbols += (symbol,)
            return SYMBOL

        return self.spell(node, lambda name: self.use(draft, name), refer)

    def fill(self, draft: Draft, items: Sequence[Work]) -> Draft:
        """Read items into an operation's text, attributes and operands."""
        stack = list(reversed(items))
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                draft.parts.append(item)
            elif isinstance(item, ast.expr):
                if (name := self.name_of(item)) is not None:
                    draft.parts.append(self.use(draft, name))
                elif type(item) is ast.Constant:
                    draft.parts.append(self.constant(item))
                elif opened := self.open(item):
                    stack.append(draft)
                    draft = opened[0]
                    stack += reversed(opened[1])
                else:
                    stack += reversed(self._text_items(draft, item))
            elif isinstance(item, Draft):
                item.operands.append(len(self.inline))
                item.parts.append(PLACEHOLDER)
                self.inline.append(draft.step(inline=True))
                draft = item
            elif isinstance(item, _AttrEnd):
                draft.attrs[item.key] = unquote("".join(draft.parts[item.start :]))
                del draft.parts[item.start :]
            elif item.key in words.TYPE_KEYWORDS or type(item.value) is ast.Dict:
                draft.attrs[item.key] = self.literal(draft, item.value)
            else:
                stack += (_AttrEnd(item.key, len(draft.parts)), item.value)
        return draft

    def _text_items(self, draft: Draft, node: ast.expr) -> Sequence[Work]:
        if type(node) is ast.Subscript:
            entry = metadata_entry(node)
            if entry is None:
                return self.region(node)
            if entry[0].partition(".hash_")[0].endswith(("Constant", "Const")):
                name = f"{entry[0]}[{entry[1]}]"
                self.constants[name] = None
                return [self.use(draft, name)]
        elif type(node) is ast.Attribute:
            if not self.qualified(node, called=False)[0]:
                return [node.value, f".{node.attr}"]
        elif type(node) is ast.Slice:
            # TVM prints a slice's start twice, but the IR holds it once.
            if node.lower and (extent := self.distance(node.lower, node.upper)):
                return [node.lower, ":+", extent, ":", node.step or ""]
            return container_items(node)
        elif not isinstance(node, ast.Call | ast.Lambda | ast.UnaryOp):
            return container_items(node)
        return [self.literal(draft, node)]

    def distance(self, start: ast.expr, stop: ast.expr | None) -> ast.expr | None:
        """The `n` of a stop that is printed as `start + n`."""
        if type(stop) is not ast.BinOp or type(stop.op) is not ast.Add:
            return None
        left, right = (_WRAPPING.sub(b"", self.printed(node)) for node in (stop.left, start))
        return stop.right if left == right else None

    def region(self, node: ast.expr) -> list[Work]:
        """A part of a buffer, named without being loaded."""
        if type(node) is not ast.Subscript:
            return [self.value(node)]
        return [self._buffer(node.value), "[", *separated(elements_of(node.slice)), "]"]

    def _buffer(self, node: ast.expr) -> ast.expr:
        if type(node) is ast.Constant and type(node.value) is int:
            return ast.Name(self.constant(node))
        return node

    def value(self, node: ast.expr) -> ast.expr:
        """Where a value is expected, a number is the value of that name, if the function has one."""
        return self._buffer(node) if type(node) is ast.Constant and self.constant(node) in self._numerals else node

    def open(self, node: ast.expr) -> Opened | None:
        """The operation that an expression is; None for a literal, a name or a container."""
        if type(node) is ast.Call:
            return self._open_call(node)
        if type(node) is ast.Subscript:
            if metadata_entry(node) or type(node.value) is ast.Attribute:
                return None
            if self.dialect.relax:
                return Draft("core.getitem"), [self._buffer(node.value), Attr("index", node.slice)]
            return self._load(elements_of(node.slice)), self.region(node)
        if type(node) is ast.IfExp:
            return Draft("tir.if_then_else"), separated([node.test, node.body, node.orelse])
        found = operator_of(node)
        if found is None or (found[0][0] == "tir.neg" and type(found[1][0]) is ast.Constant):
            return None
        return Draft(found[0][0]), separated(found[1])

    def _load(self, indices: list[ast.expr]) -> Draft:
        lanes = self._lanes(indices)
        draft = Draft("tir.load", Effect.READ)
        if lanes:
            draft.types = (Type("", shape=(lanes,), kind="vector"),)
        draft.access, draft.inherits_dtype, draft.type_key = _LOAD, True, ""
        return draft

    def store(self, indices: list[ast.expr]) -> Draft:
        draft = Draft("tir.store", Effect.WRITE, ())
        draft.access = _STORE
        if lanes := self._lanes(indices):
            draft.attrs["lanes"] = str(lanes)
        return draft

    def _lanes(self, indices: list[ast.expr]) -> int | str | None:
        """How many elements an access covers, if its index is a vector."""
        for index in reversed(indices):
            if type(index) is ast.Slice:
                span = self.span(index.lower, index.upper)
                stride = integer_of(index.step) if index.step else 1
                return abs(span // stride) if span and stride else "?"
            if type(index) is ast.Call and self.qualified(index.func)[1].lower() in ("ramp", "broadcast"):
                return integer_of(index.args[-1] if index.args else None) or "?"
        return None

    def span(self, start: ast.expr | None, stop: ast.expr | None) -> int | None:
        low, high = integer_of(start) if start else 0, integer_of(stop)
        if low is not None and high is not None:
            return high - low
        return integer_of(self.distance(start, stop)) if start else None

    def arguments(self, call: ast.Call, positional: Sequence[Work] | None = None) -> list[Work]:
        items: list[Work] = list(separated(call.args) if positional is None else positional)
        if call.keywords:
            items += (Attr(key, value) for key, value in sorted_keywords(call))
        return items

    def _open_call(self, call: ast.Call) -> Opened | None:
        space, word = self.qualified(call.func)
        if space == "T":
            return self._open_tir(call, word)
        if space == "R":
            return None if word in words.RELAX_LITERALS else self._open_relax(call, word)
        if space == "I":
            return None
        if not space and type(call.func) is ast.Attribute:
            return self._open_method(call, call.func)
        draft = Draft("core.call", Effect.NONE if self.dialect.dataflow else Effect.WRITE)
        values = [self.value(given) for given in call.args] if self.dialect.relax else call.args
        return draft, self.arguments(call, [call.func, "(", *separated(values), ")"])

    def _open_relax(self, call: ast.Call, word: str) -> Opened:
        name = "core.tuple" if word == "tuple" else f"relax.{word}"
        draft = Draft(name, Effect.NONE if word == "tuple" else words.effect_of(name))
        values = self._relax_values(call.args, word) if self._numerals else call.args
        items = self.arguments(call, self._without_callee(draft, values, word))
        if word.startswith("call_tir") and word != "call_tir_inplace":
            # Its operands are not the callee's parameters, so the callee's accesses say nothing about them.
            draft.access = _NO_ACCESS
        if word == "match_cast" and len(call.args) == 2:
            self.annotate(draft, call.args[1])
        for item in items:
            if isinstance(item, Attr) and item.key in words.RESULT_KEYWORDS:
                self.annotate(draft, item.value)
                return draft, [other for other in items if other is not item]
            if isinstance(item, Attr) and item.key in words.TYPE_KEYWORDS and len(elements_of(item.value)) == 1:
                self.annotate(draft, elements_of(item.value)[0])
        return draft, items

    def annotate(self, draft: Draft, node: ast.expr) -> None:
        """Give an operation the result type that an annotation states."""
        found, key, values = read_annotation(self, node)
        draft.types, draft.inherits_dtype = (found,), False
        # An operation can state its type twice, and an edit to either must show.
        draft.type_key = key if draft.type_key in (None, "", key) else f"{draft.type_key}: {key}"
        for name in values:
            self.use(draft, name)

    def _relax_values(self, given: list[ast.expr], word: str) -> list[ast.expr]:
        """Tell values named like numbers from numbers: runtime calls take their one tensor first."""
        if word.startswith(("vm.", "memory.", "builtin.")) or word == "strided_slice":
            count = 1
        elif given and (string_of(given[0]) or "").startswith("vm.builtin."):
            count = 0 if word == "call_builtin_with_ctx" else 2
        else:
            count = len(given)
        return [
            ast.Tuple([self.value(e) for e in node.elts]) if type(node) is ast.Tuple else self.value(node)
            for node in given[:count]
        ] + given[count:]

    def _without_callee(self, draft: Draft, given: list[ast.expr], word: str) -> Sequence[Work]:
        items = separated(given)
        if word.startswith(("call_", "tvm_call_")):
            for position, node in enumerate(given[:2]):
                text = string_of(node)
                if text is None:
                    continue
                if position == 0 and word.endswith(("extern", "intrin")) and string_of(given[:2][-1]) != text:
                    draft.types = (value_type(text),)
                else:
                    draft.attrs["callee"], items[2 * position] = text, "callee"
                    break
        return items

    def _open_tir(self, call: ast.Call, word: str) -> Opened | None:
        given = call.args
        if DTYPE(word):
            inner = given[0].operand if given and type(given[0]) is ast.UnaryOp else next(iter(given), None)
            if inner is None or type(inner) is ast.Constant:
                return None
            return Draft("tir.cast", types=(value_type(word),)), self.arguments(call)
        if word in words.TIR_LITERALS:
            return None
        if word in words.ALLOCATIONS or word in words.BUFFER_DECLARATIONS or word == "match_buffer":
            return self._open_buffer(call, word)
        word = words.TIR_SYNONYMS.get(word, word)
        draft = Draft(f"tir.{word}", words.effect_of(f"tir.{word}"))
        if word == "alloc_fragment" and given:
            # The text already holds all that the type says.
            element = string_of(argument(call, 1, "dtype")) or "float32"
            draft.types, draft.type_key = (buffer_type(shape_of(self, given[0]), element),), ""
        if word in words.TAKES_REGIONS:
            regions = (node for group in given for node in elements_of(group))
            return draft, self.arguments(call, [item for node in regions for item in (*self.region(node), ";")])
        if word == "cast" and len(given) == 2:
            dtype, value = given if string_of(given[0]) else reversed(given)
            if spelling := string_of(dtype):
                draft.types = (value_type(spelling),)
                return draft, self.arguments(call, [value])
        if word == "let" and len(call.keywords) == 1 and type(call.keywords[0].value) is ast.Dict:
            return draft, [*separated(given), " where ", call.keywords[0].value]
        return draft, self.arguments(call, self._without_callee(draft, given, word))

    def _open_buffer(self, call: ast.Call, word: str) -> Opened:
        # Where the shape and the dtype stand among the arguments.
        shape_at, dtype_at = {"match_buffer": (1, 2), "allocate_const": (2, 1)}.get(word, (0, 1))
        shape, dtype = argument(call, shape_at, "shape"), argument(call, dtype_at, "dtype")
        shape = shape or argument(call, None, "extents")
        source = argument(call, 0, "param") if word == "match_buffer" else argument(call, None, "data")
        scope = argument(call, 2 if word == "allocate" else None, "scope")
        if word in words.ALLOCATIONS or (word == "decl_buffer" and source is None):
            draft = Draft("tir.allocate")
            draft.attrs["scope"] = string_of(scope) or words.ALLOCATIONS.get(word, "global")
        else:
            draft = Draft("tir.match_buffer" if word == "match_buffer" else "tir.decl_buffer" if source else "core.var")
        spelling = string_of(dtype) or "float32"
        if shape:
            draft.types = (buffer_type(shape_of(self, shape), spelling),)
        draft.type_key = spelling
        items: list[Work] = []
        if source:
            draft.access = _VIEW
            items += self.region(source) if word == "match_buffer" else [self.value(source)]
            items.append(" as ")
        said = (source, dtype if string_of(dtype) else None, scope if word == "allocate" and string_of(scope) else None)
        items += separated([node for node in call.args if node not in said])
        return draft, items + [Attr(key, node) for key, node in sorted_keywords(call) if node not in said]

    def _open_method(self, call: ast.Call, method: ast.Attribute) -> Opened:
        given = call.args
        items = self.arguments(call, [method.value, f".{method.attr}(", *separated(given), ")"])
        if method.attr == "vload" and given:
            return self._load(elements_of(given[0])), items
        if method.attr == "vstore" and given:
            return self.store(elements_of(given[0])), items
        if method.attr == "astype" and given:
            return Draft("tir.cast", types=(value_type(string_of(given[0]) or ""),)), items
        if method.attr != "view":
            return Draft(f"tir.{method.attr}", words.effect_of(f"tir.{method.attr}")), items
        draft = Draft("tir.decl_buffer")
        draft.access, draft.type_key = _VIEW, ""
        if dtype := string_of(given[0] if given else None):
            draft.types = (Type(f'T.Buffer(dtype="{dtype}")', value_type(dtype).dtype, kind="buffer"),)
        else:
            shape = tuple(size for node in given for size in shape_of(self, node))
            draft.types, draft.inherits_dtype = (Type("", shape=shape, kind="buffer"),), True
        return draft, items
