"""What docs/architecture.md says of the source, where no linter checks it."""

import ast
import inspect
import json
import re
from graphlib import TopologicalSorter

import pytest
from support import ROOT

import irparse
from irparse.knowledge.dialects import DIALECTS
from irparse.knowledge.formats import FORMATS
from irparse.knowledge.registry import COMPILERS

PACKAGE = ROOT / "irparse"
SOURCES = sorted(PACKAGE.rglob("*.py"))
GENERIC = [path for path in (*SOURCES, *PACKAGE.rglob("*.js")) if "compilers" not in path.relative_to(PACKAGE).parts]
NAMES = {
    *COMPILERS, *(format.name for format in FORMATS), "jax", "jaxlib", "tensorflow", "iree", "relax", "tir", "tirx",
    "stablehlo", "mhlo", "lmhlo", "linalg", "aten", "pytorch", "tilelang", "onnx", "tosa", "shardy",
} - {"lazy"}  # fmt: skip
# The registry lists the folders, release 1 gave these names to its interface, and the rest is help text.
ALLOWED = {"knowledge/registry.py": r".*", "cli/arguments.py": r".* .*|--execute-tvmscript"}
RELEASED = re.compile(r"from_tvm|from_mlir|execute_tvmscript|(?:irparse\.)?compilers\.(?:tvm|mlir)\.objects")
PREFIXES = {dialect.prefix for dialect in DIALECTS} - {"core"}


def words_in_code(source):
    """Identifiers and strings. Comments and docstrings may give examples."""
    tree = ast.parse(source)
    prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        fields = (getattr(node, field, None) for field in ("id", "attr", "arg", "name", "module", "value"))
        yield from (field for field in fields if isinstance(field, str) and id(node) not in prose)


def names_a_compiler(text):
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", RELEASED.sub("", text))
    operation = re.fullmatch(r"(\w+)\.([\w\-.*]+)", text)
    is_operation = operation and any(
        d.prefix == operation[1] in PREFIXES and operation[2] in d.operations for d in DIALECTS
    )
    return bool(is_operation) or text in NAMES or not NAMES.isdisjoint(map(str.lower, words))


@pytest.mark.parametrize("text", ["_HLO_NAME", "scf.for", "isRelax", "tir-text", "no TVM pass"])
def test_the_check_sees_a_name(text):
    assert any(map(names_a_compiler, words_in_code(f"x = {text!r}")))


def test_no_code_outside_compilers_names_a_compiler_or_an_operation():
    found = []
    for path in GENERIC:
        name, source = path.relative_to(PACKAGE).as_posix(), path.read_text()
        texts = words_in_code(source) if path.suffix == ".py" else re.sub(r"(?s:/\*.*?\*/)|//.*", "", source).split()
        found += (
            f"{name}: {text[:60]}"
            for text in texts
            if names_a_compiler(text) and not re.fullmatch(ALLOWED.get(name, ""), text, re.S)
        )
    assert found == []


# A literal key of an operation's attributes, or a literal ending of its name.
SPELT_OUT = re.compile(
    r"""(?:\.attributes|(?:form|site|function)\.attrs)(?:\.get\(|\[|\.get, \()"\w+"|"\w+" (?:not )?in [\w.\[\]]*\.(?:attrs|attributes)\b"""
    r"""|"\.(?:module|return|yield|terminator|parameter|assert)"|\.name\.endswith\(\(?"\.|"[\w-]*(?:_optimizations|pipeline-start)\""""
)


@pytest.mark.parametrize(
    "code",
    ['"lanes" in form.attrs', 'site.attrs.get("index", "")', 'op.attributes["root"]', 'map(op.attributes.get, ("a", "b"))',
     'op.name.endswith(".fusion")', 'name.endswith(".module")', 'label == "before_optimizations"'],
)  # fmt: skip
def test_the_check_sees_an_attribute_or_an_ending(code):
    assert SPELT_OUT.search(code)


def test_generic_code_takes_attributes_and_endings_from_the_conventions():
    found = [
        f"{name}: {match[0]}"
        for path in GENERIC
        if path.suffix == ".py" and (name := path.relative_to(PACKAGE).as_posix()) != "graph/conventions.py"
        for match in SPELT_OUT.finditer(path.read_text())
    ]
    assert found == []


def imported_by(path):
    """Those inside functions too. In run/ and views/, even those that only annotations need."""
    waiting = [ast.parse(path.read_text())]
    strict = path.parent.name in ("run", "views")
    for node in waiting:
        if strict or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            waiting += ast.iter_child_nodes(node)
        if isinstance(node, ast.ImportFrom):
            yield from ((f"{node.module}.{alias.name}", node.module) for alias in node.names)


def test_no_modules_import_each_other():
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in SOURCES}
    graph = {
        name: {whole if whole in paths else home for whole, home in imported_by(path)} for name, path in paths.items()
    }
    assert paths.keys() <= set(TopologicalSorter(graph).static_order())


def test_every_public_member_has_a_docstring():
    reference = (ROOT / "docs/reference.md").read_text()
    missing = [name for name in irparse.__all__ if not inspect.getdoc(getattr(irparse, name))]
    for name, listed in re.findall(r"^\| `([A-Z]\w+)` \| (.*)", reference, re.M):
        members = {
            member: inspect.getattr_static(getattr(irparse, name), member, None)
            for member in re.findall(r"`(\w+)", listed)
        }
        described = (
            member for member, own in members.items() if callable(own) or hasattr(own, "fget") or hasattr(own, "func")
        )
        missing += (f"{name}.{member}" for member in described if not members[member].__doc__)
    assert missing == []


def patterns():
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant | ast.JoinedStr):
                parts = (getattr(part, "value", None) for part in getattr(node, "values", [node]))
                yield "".join(part if isinstance(part, str) else "x" for part in parts)
    for path in (ROOT / "grammars/tables").glob("*.json"):
        yield from json.loads(path.read_bytes())["patterns"].values()


def possessive_groups(pattern):
    """How each group with a possessive repeat begins."""
    opened = []
    for token in re.finditer(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(\(\?>|\()|(\))((?:[*+?]|\{[\d,]+\})\+)?", pattern):
        if token[1]:
            opened.append(token[1])
        elif token[2] and opened:
            start = opened.pop()
            yield from [start] if token[3] else ()


def test_a_group_with_a_possessive_repeat_is_atomic():
    """Before 3.11.5, Python keeps what a failed round of any other group has read (gh-100061)."""
    assert list(possessive_groups(r"(?:a\)[(])*+(?>(b)c)?+(d)*")) == ["(", "(?>"]
    assert [pattern for pattern in patterns() if "(" in possessive_groups(pattern)] == []
