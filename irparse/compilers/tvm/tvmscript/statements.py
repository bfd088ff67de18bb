"""Makes the plan for one statement."""

import ast
import re
from collections.abc import Container

from irparse.compilers.tvm.tvmscript import vocabulary as words
from irparse.compilers.tvm.tvmscript.annotations import read_annotation, value_type
from irparse.compilers.tvm.tvmscript.canonical import (
    argument,
    elements_of,
    integer_of,
    separated,
    sorted_keywords,
    string_of,
    unquote,
)
from irparse.compilers.tvm.tvmscript.expressions import Attr, Lowering, Work
from irparse.compilers.tvm.tvmscript.lines import Unreadable, parse_statement, scan, unescape
from irparse.compilers.tvm.tvmscript.plans import Dialect, Draft, Kind, Plan, PlannedNode
from irparse.compilers.tvm.tvmscript.templates import is_reusable, renamed, template_of
from irparse.compilers.tvm.tvmscript.vocabulary import DTYPE, PLACEHOLDER
from irparse.graph.piece import FUNCTION, Access, Argument, Effect, Form
from irparse.graph.types import UNKNOWN, Type
from irparse.reading.driver import per_line, per_outline

_PLAIN_STRING = r'"[^"\\\x00-\x1f]*+"'
_MESSAGE_PART = rf'(?:{_PLAIN_STRING}|metadata\["ir\.StringImm"\]\[\d++\])'
_USUAL_MESSAGE = re.compile(rf", \({_PLAIN_STRING}, \[{_MESSAGE_PART}(?>, {_MESSAGE_PART})*+\]\)").fullmatch
_STRING_NUMBER = re.compile(r'(?<=StringImm"\])\[\d++\]')
_ELSE = re.compile(r"else *:").fullmatch
_WORD = re.compile(r"\w++")
_UNSUITED = Plan(Kind.UNREADABLE)
_GATHERS = Access(gathers=True)


def plan_for(code: str, dialect: Dialect, numerals: Container[str] = ()) -> Plan:
    """`numerals` are the function's values that have a number for a name."""
    return _plan(code, dialect, numerals) if numerals else _shared_plan((code, dialect))


@per_line
def _shared_plan(line: tuple[str, Dialect]) -> Plan:
    # With one argument, a line that was seen before costs only a lookup.
    code, dialect = line
    return _assertion(code, dialect) or _from_template(code, dialect) or _plan(code, dialect, ())


@per_outline
def _template_plan(template: str, dialect: Dialect) -> Plan:
    plan = _plan(template, dialect, ())
    return plan if is_reusable(plan) else _UNSUITED


def _from_template(code: str, dialect: Dialect) -> Plan | None:
    found = template_of(code, dialect)
    if found is None:
        return None
    template, names = found
    plan = _template_plan(template, dialect)
    return None if plan is _UNSUITED else renamed(plan, names)


def _assertion(code: str, dialect: Dialect) -> Plan | None:
    """Messages are most of the text of a lowered module. They need no parser, and their conditions repeat."""
    cut = code.find(', ("') if code.startswith("assert ") else -1
    if cut < 0 or not _USUAL_MESSAGE(code, cut) or "#" in code[:cut]:
        return None
    plan = plan_for(code[:cut], dialect)
    if plan.kind is not Kind.PLAIN:
        return None
    step = plan.steps[0]
    form = Form(step.form.name, text=step.form.text + _STRING_NUMBER.sub("", code[cut:]), effect=Effect.WRITE)
    return Plan(Kind.PLAIN, (PlannedNode(form, step.pick, step.symbols),), plan.inline, plan.inputs, plan.constants)


def _plan(code: str, dialect: Dialect, numerals: Container[str]) -> Plan:
    code = scan(code)[0] if "#" in code else code.rstrip()
    if _ELSE(code):
        return Plan(Kind.ELSE)
    is_elif, is_decorator = code.startswith("elif ") and code.endswith(":"), code.startswith("@")
    try:
        node, source = parse_statement(code[2:] if is_elif else code[1:] if is_decorator else code)
        planner = _Planner(dialect, source, numerals)
        plan = planner.decorator(node) if is_decorator else planner.statement(node)
    except Unreadable as error:
        return Plan(Kind.UNREADABLE, note=str(error))
    except ValueError:
        return Plan(Kind.UNREADABLE, note="it has a number that is too long")
    return plan._replace(kind=Kind.ELIF) if is_elif and plan.kind is Kind.IF else plan


class _Planner(Lowering):
    def _done(self, kind: Kind, *steps: PlannedNode, note: str = "") -> Plan:
        return Plan(kind, steps, tuple(self.inline), tuple(reversed(self.inputs)), tuple(self.constants), note)

    def _simple(self, kind: Kind, name: str, effect: Effect, items: list[Work]) -> Plan:
        return self._done(kind, self.fill(Draft(name, effect, ()), items).step())

    def statement(self, node: ast.stmt) -> Plan:
        match node:
            case ast.Assign(targets=[target]):
                return self._assignment(target, node.value, None)
            case ast.AnnAssign(value=ast.expr() as value):
                return self._assignment(node.target, value, node.annotation)
            case ast.AnnAssign() if not self.dialect.relax and self.qualified(node.annotation)[0] == "T":
                draft = Draft("core.var")
                self.annotate(draft, node.annotation)
                return self._done(Kind.PLAIN, draft.step(self._names(node.target)))
            case ast.AugAssign():
                return self._assignment(node.target, ast.BinOp(node.target, node.op, node.value), None)
            case ast.Expr(value=ast.Call() as call):
                return self._call_statement(call)
            case ast.Assert():
                items = separated([node.test, node.msg] if node.msg else [node.test])
                return self._simple(Kind.PLAIN, "tir.assert", Effect.WRITE, [*items])
            case ast.For(iter=ast.Call() as call):
                return self._done(Kind.SCOPE, *self._loops(self._names(node.target), call))
            case ast.With():
                return self._with(node)
            case ast.If() if self.dialect.relax:
                return self._simple(Kind.IF, "core.if", Effect.NONE, [self.value(node.test)])
            case ast.If():
                return self._simple(Kind.IF, "tir.if", Effect.NONE, [node.test])
            case ast.While():
                return self._simple(Kind.SCOPE, "tir.while", Effect.WRITE, [node.test])
            case ast.Return():
                return self._simple(
                    Kind.PLAIN, "core.return", Effect.WRITE, [self._values(node.value)] if node.value else []
                )
            case ast.FunctionDef():
                return self._signature(node)
            case ast.Break() | ast.Continue():
                return self._simple(Kind.PLAIN, f"tir.{type(node).__name__.lower()}_loop", Effect.WRITE, [])
            case ast.Pass():
                return Plan(Kind.NOTHING)
        raise Unreadable("it is no statement of TVMScript")

    def _values(self, node: ast.expr) -> ast.expr:
        if not self.dialect.relax:
            return node
        return ast.Tuple([self.value(e) for e in node.elts]) if type(node) is ast.Tuple else self.value(node)

    def _names(self, target: ast.expr) -> tuple[str, ...]:
        names = tuple(self.name_of(node) or "" for node in elements_of(target))
        if not names or not all(names):
            raise Unreadable("it assigns to something that is not a name")
        return names

    def _assignment(self, target: ast.expr, value: ast.expr, annotation: ast.expr | None) -> Plan:
        if type(target) is ast.Subscript and not self.dialect.relax and annotation is None:
            draft = self.store(elements_of(target.slice))
            return self._done(Kind.PLAIN, self.fill(draft, [*self.region(target), " = ", value]).step())
        names = self._names(target)
        if type(value) is ast.Name and value.id in self.dialect.modules and annotation is None:
            return Plan(Kind.MODULE_ALIAS, note=names[0])
        if type(value) is ast.Call and self.qualified(value.func) == ("T", "axis.remap"):
            return self._done(Kind.PLAIN, *self._remapped_axes(names, value))
        draft = self._definition(value)
        if len(names) > 1:
            draft.types, draft.inherits_dtype = (UNKNOWN,) * len(names), False
        elif annotation:
            self._state_type(draft, annotation)
        if draft.name.endswith(".alloc_storage") and type(value) is ast.Call and value.args:
            _size_storage(draft, value.args[0])
        plan = self._done(Kind.PLAIN, draft.step(names))
        is_untyped_tir = not self.dialect.relax and annotation is None and len(names) == 1
        return plan._replace(may_assign=is_untyped_tir and draft.name not in words.BINDERS)

    def _state_type(self, draft: Draft, annotation: ast.expr) -> None:
        if draft.type_key is None and draft.types:
            draft.type_key = draft.types[0].text
        self.annotate(draft, annotation)

    def _definition(self, value: ast.expr) -> Draft:
        """The operation on the right of `=`."""
        if type(value) is ast.Call:
            space, word = self.qualified(value.func)
            word = word or self.name_of(value.func) or ""
            if space != "R" and space != "@" and (word in words.DECLARATIONS or (DTYPE(word) and not value.args)):
                draft = Draft("core.var", types=(value_type(word) if DTYPE(word) else UNKNOWN,))
                return self.fill(draft, self.arguments(value, [word, "(", *separated(value.args), ")"]))
            if space == "T" and (scope := self._scope(value, word)):
                return scope
        if opened := self.open(value):
            return self.fill(*opened)
        name = "core.tuple" if type(value) is ast.Tuple else "core.bind" if self.dialect.relax else "tir.let"
        draft = Draft(name)
        if name == "core.bind":
            draft.access = Access(view_of=0)
        return self.fill(draft, [self._values(value)])

    def _scope(self, call: ast.Call, word: str) -> Draft | None:
        """The calls whose arguments have names in the graph."""
        given = call.args
        if word.startswith("axis."):
            draft = Draft("tir.axis")
            draft.attrs["kind"] = words.AXIS_KINDS.get(word[5:], word[5:])
            return self.fill(draft, self.arguments(call))
        if word == "launch_thread" and len(given) == 2:
            draft = Draft("tir.launch_thread", Effect.WRITE)
            draft.attrs["extent"] = _number(integer_of(given[1]))
            thread: Work = Attr("thread", given[0]) if string_of(given[0]) else given[0]
            return self.fill(draft, self.arguments(call, [thread, " < ", given[1]]))
        if word in ("block", "sblock"):
            draft = Draft("tir.block", types=())
            name = string_of(given[0]) if given else None
            draft.access, draft.attrs["name"] = _GATHERS, name or ""
            return self.fill(draft, self.arguments(call, separated(given if name is None else given[1:])))
        return None

    def _remapped_axes(self, names: tuple[str, ...], call: ast.Call) -> list[PlannedNode]:
        kinds, values = string_of(argument(call, 0, "kinds")) or "", argument(call, 1, "bindings")
        if values is None or not len(names) == len(kinds) == len(elements_of(values)):
            raise Unreadable("its names, kinds and loops differ in number")
        steps = []
        for name, kind, value in zip(names, kinds, elements_of(values), strict=True):
            draft = Draft("tir.axis")
            draft.attrs["kind"] = words.AXIS_KINDS.get(kind, kind)
            steps.append(self.fill(draft, [value]).step((name,)))
        return steps

    def _call_statement(self, call: ast.Call) -> Plan:
        word = self.qualified(call.func)[1]
        if word in words.ATTRIBUTE_OWNERS:
            return self._attributes(call, word)
        drafts = self._statement_drafts(call)
        for draft in drafts:
            draft.effect = Effect.NONE if draft.name in words.DESCRIPTIONS else Effect.WRITE
            _drop_result(draft)
        return self._done(Kind.PLAIN, *(draft.step() for draft in drafts))

    def _statement_drafts(self, call: ast.Call) -> list[Draft]:
        space, word = self.qualified(call.func)
        if (space, word) == ("T", "attr"):
            return self._attr_scopes(call)
        if (space, word) == ("R", "dataflow"):
            return [self.fill(Draft("core.dataflow"), self.arguments(call))]
        if space == "T" and (scope := self._scope(call, word)):
            return [scope]
        return [self.fill(*(self.open(call) or (Draft("tir.evaluate"), [call])))]

    def _attr_scopes(self, call: ast.Call) -> list[Draft]:
        match call.args:
            case [node, key, value]:
                subject: Work = self.value(node) if string_of(key) == "storage_alignment" else node
                entries = [(key, value)]
            case [ast.Dict(keys=[_, *_]) as table]:
                subject, entries = "0", _entries(table)
            case _:
                raise Unreadable("T.attr takes a node, a key and a value")
        return [
            self.fill(Draft("tir.attr"), self.arguments(call, [subject, Attr("key", key), Attr("value", value)]))
            for key, value in entries
        ]

    def _with(self, node: ast.With) -> Plan:
        steps: list[PlannedNode] = []
        for item in node.items:
            if type(item.context_expr) is not ast.Call:
                raise Unreadable("it opens a scope with something that is not a call")
            names = self._names(item.optional_vars) if item.optional_vars else ()
            drafts = self._statement_drafts(item.context_expr)
            if any(name in self.inputs for step in steps for name in step.names):
                raise Unreadable("one of its scopes uses a name that another binds")
            for draft in drafts:
                # A scope has the effects of its body.
                draft.effect = Effect.WRITE if draft.name == "tir.assert" else Effect.NONE
                if not names:
                    _drop_result(draft)
                elif len(names) != len(draft.types):
                    draft.types = (UNKNOWN,) * len(names)
                steps.append(draft.step(names))
        return self._done(Kind.SCOPE, *steps)

    def _loops(self, names: tuple[str, ...], call: ast.Call) -> list[PlannedNode]:
        word = self.qualified(call.func)[1] or self.name_of(call.func) or ""
        if word in words.NEST_KINDS and len(names) == len(call.args):
            pairs = zip(names, call.args, strict=True)
            return [self._loop(name, words.NEST_KINDS[word], elements_of(bounds), call) for name, bounds in pairs]
        if word not in words.LOOP_KINDS or len(names) != 1:
            raise Unreadable("it is not a loop over a range or a grid")
        return [self._loop(names[0], words.LOOP_KINDS[word], call.args, call)]

    def _loop(self, name: str, kind: str, given: list[ast.expr], call: ast.Call) -> PlannedNode:
        bounds = [node for node in given if string_of(node) is None]
        if not bounds:
            raise Unreadable("its loop has no extent")
        start, stop = (None, bounds[0]) if len(bounds) == 1 else bounds[:2]
        draft = Draft("tir.for", types=())
        draft.attrs = {"kind": kind, "min": _number(integer_of(start) if start else 0)}
        draft.attrs["extent"] = _number(self.span(start, stop))
        items: list[Work] = [*separated(given)]
        if start and len(given) == 2 and (extent := self.distance(start, stop)):
            items = [start, ", +", extent]
        return self.fill(draft, self.arguments(call, items)).step(arguments=(Argument(name),))

    def _attributes(self, call: ast.Call, word: str) -> Plan:
        if len(call.args) != 1 or call.keywords or type(call.args[0]) is not ast.Dict:
            raise Unreadable(f"{word} takes one dictionary")
        draft = Draft(words.ATTRIBUTE_OWNERS[word])
        if word == "module_global_infos":
            draft.attrs["global_infos"] = self.literal(draft, call.args[0])
            return self._done(Kind.ATTRIBUTES, draft.step())
        for key, value in _entries(call.args[0]):
            name = string_of(key) or ""
            if name == "target" and type(value) is ast.Call and self.qualified(value.func)[1] == "target":
                self._target(draft, value)
            else:
                draft.attrs[name] = unquote(self.literal(draft, value))
        return self._done(Kind.ATTRIBUTES, draft.step())

    def _target(self, draft: Draft, call: ast.Call) -> None:
        target, host = argument(call, 0, "target_config") or call, argument(call, 1, "host")
        if type(target) is ast.Dict:
            entries = _entries(target)
            host = next((value for key, value in entries if string_of(key) == "host"), host)
            kept = [(key, value) for key, value in entries if value is not host]
            target = ast.Dict([key for key, _ in kept], [value for _, value in kept])
        draft.attrs["target"] = unquote(self.literal(draft, target))
        if host:
            draft.attrs["host_target"] = unquote(self.literal(draft, host))

    def decorator(self, node: ast.stmt) -> Plan:
        if type(node) is not ast.Expr:
            raise Unreadable("it is no decorator")
        call = node.value if type(node.value) is ast.Call else ast.Call(node.value, [], [])
        prefix, _, word = (
            self.printed(call.func).decode().rpartition(".") if hasattr(call.func, "attr") else ("", "", "")
        )
        if word not in ("function", "prim_func", "ir_module"):
            raise Unreadable("it is no decorator of TVMScript")
        draft = Draft("core.module" if word == "ir_module" else FUNCTION, types=())
        draft.parts = [self.spell(given) for given in call.args]
        draft.attrs = {key: unquote(self.spell(value)) for key, value in sorted_keywords(call)}
        if word != "ir_module":
            draft.attrs["kind"] = "relax" if word == "function" else "tir"
        return self._done(Kind.DECORATOR, draft.step(), note=prefix.rpartition(".")[2])

    def _signature(self, node: ast.FunctionDef) -> Plan:
        given = node.args
        if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs or given.defaults:
            raise Unreadable("it has parameters that are not plain names")
        positions = {unescape(parameter.arg): number for number, parameter in enumerate(given.args)}

        def key_of(annotation: ast.expr) -> str:
            if positions.keys().isdisjoint(_WORD.findall(self.printed(annotation).decode())):
                return read_annotation(self, annotation)[1]
            return self.spell(annotation, lambda name: f"${positions[name]}" if name in positions else name)

        arguments = tuple(
            Argument(unescape(p.arg), read_annotation(self, p.annotation)[0], key_of(p.annotation))
            if p.annotation
            else Argument(unescape(p.arg))
            for p in given.args
        )
        draft = Draft(FUNCTION, types=())
        if node.returns:
            draft.parts = ["-> ", key_of(node.returns)]
        return self._done(Kind.DEF, draft.step(arguments=arguments), note=unescape(node.name))


def _entries(table: ast.Dict) -> list[tuple[ast.expr, ast.expr]]:
    entries = [(key, value) for key, value in zip(table.keys, table.values, strict=True) if key and string_of(key)]
    if len(entries) != len(table.keys):
        raise Unreadable("it has a key that is not a string")
    return sorted(entries, key=lambda entry: string_of(entry[0]) or "")


def _number(value: int | None) -> str:
    return PLACEHOLDER if value is None else str(value)


def _drop_result(draft: Draft) -> None:
    if draft.type_key is None and draft.types and draft.types[0].text:
        draft.type_key = draft.types[0].text
    draft.types, draft.inherits_dtype = (), False


def _size_storage(draft: Draft, size: ast.expr) -> None:
    sizes = elements_of(size.args[0]) if type(size) is ast.Call and size.args else []
    if len(sizes) == 1 and (count := integer_of(sizes[0])) is not None and 0 <= count < 1 << 63:
        draft.types = (Type(draft.types[0].text, "u8", (count,), kind="buffer"),)
