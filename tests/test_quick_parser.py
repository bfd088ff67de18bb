"""The quick ways to read give what the plain ones give."""

import gc
import json
import random
import subprocess
import sys
import weakref

import pytest
from lark import Token, Tree, UnexpectedInput
from support import MODULES, ROOT

import irparse
from irparse import cache, grammar
from irparse.compilers.xla.hlo import reader
from irparse.reading.driver import Texts

STATEMENTS = {
    "hlo": ("instruction", 'ROOT %a = (f32[2]{0}, s32[]) fusion(%b, c), calls=%f, metadata={op_name="x/(y)" n={1}}'),
    "mlir": ("start", '%, %:2 = "a.b"(%) <{k = [1, "s"]}> ({...}) {z = dense<1> : i1} : (i1) -> f32 loc("f":1:2)'),
    "fx": ("start", "torch.ops.aten.add($, [1, -2], alpha = (3,), names = {'a': b[0]})"),
    "llvm": ("instruction", "%a = call <4 x float> @f(ptr align(4) %b, { i32, i8 } zeroinitializer), !dbg !7"),
    "ptx": ("instruction", "@!% ld.global.v2.f32 {%, %}, [% + 16], name"),
    "relay": ("statement", "let %a: Tensor[(1, 2), float32] = nn.dense(%x, (%y, 1f).0, units=[2]) /* ty=int32 */;"),
    "selector": ("start", "hlo.while > *[category=copy]:not(a, [b]) -> c"),
    "tir_text": ("statement", "A[((i*4) + j)] = cast(float32, @tir.exp(B[i, 0:4], dtype=float32)) if (i < 3)"),
    "torchscript": ("node", '%a : Float(2, 3), %b : int[] = aten::add[name="x(y)", k=[1]](%c, %d)'),
}


def first_rules(name):
    return list(json.loads((grammar.FOLDER / "tables" / f"{name}.json").read_text())["ends"])


def outcome(parse, text, start):
    def plain(node):
        if isinstance(node, Tree):
            return node.data, [plain(child) for child in node.children]
        return (node.type, str(node), node.start_pos, node.end_pos) if isinstance(node, Token) else node

    try:
        return plain(parse(text, start))
    except UnexpectedInput as error:
        return type(error), error.column


@pytest.mark.parametrize("name", STATEMENTS)
def test_the_quick_parser_agrees_with_lark(name):
    start, statement = STATEMENTS[name]
    parser, chance = grammar.build_parser(name, start=first_rules(name)), random.Random(0)
    cuts = [sorted(chance.sample(range(len(statement)), 2)) for _ in range(150)]
    texts = [statement, "", *(statement[:low] + statement[high:] for low, high in cuts)]
    expected = [outcome(parser.lark.parse, text, start) for text in texts]
    assert [outcome(parser.parse, text, start) for text in texts] == expected
    assert 5 < sum(isinstance(kind, str) for kind, _ in expected) < 145


@pytest.mark.parametrize("name", sorted(path.stem for path in grammar.FOLDER.glob("*.lark")))
def test_the_stored_tables_are_those_of_the_grammar(name):
    assert grammar.stored_tables(name, first_rules(name)), f"run `python -m irparse.grammar {name}`"


def test_stored_tables_are_not_used_for_another_grammar(monkeypatch):
    assert grammar.stored_tables("hlo", ["module"]) is None
    monkeypatch.setattr(grammar, "_source", lambda name: 'start: "x"')
    assert grammar.build_parser("mlir").parse("x") == Tree("start", [])


def test_sound_text_is_read_without_building_a_grammar():
    code = "import sys, lark, irparse; lark.Lark.__init__ = None; [irparse.parse(t) for t in sys.stdin.read().split('\\0')]"
    texts = "\0".join(paths[0].read_text() for paths in MODULES.values())
    subprocess.run([sys.executable, "-c", code], input=texts, text=True, check=True, cwd=ROOT)


def test_texts_that_differ_outside_the_sample_are_not_confused():
    texts = Texts()
    first, second = (f"a{letter}{'a' * 5000}" for letter in "bc")
    assert [texts.read(text, None, text.upper) for text in (first, second)] == [first.upper(), second.upper()]
    assert texts.read(second, None, str) == second.upper()


def test_a_usual_computation_is_read_as_any_other(monkeypatch):
    text = max((ROOT / "samples/xla_mlp").glob("*after_optimizations.txt")).read_text()

    def graph():
        reader._pieces.age(), reader._pieces.age()
        program = reader.read(text)
        nodes = [node for piece in program.pieces for node in piece.nodes]
        fields = [[getattr(node, name) for name in node.__slots__[1:]] for node in nodes]
        return fields, [node.form.digest for node in nodes], [placed[1:] for placed in program.placements]

    quick = graph()
    monkeypatch.setattr(reader, "_usual_computation", lambda lines: None)
    assert quick == graph() and irparse.parse(text).complete


def test_cycles_that_the_collector_was_spared_are_freed_in_the_end(monkeypatch):
    class Cycle:
        def __init__(self):
            self.itself = self

    def build():
        with cache.collector_paused():
            cycles = [Cycle() for _ in range(20_000)]
            return weakref.ref(cycles[0])

    gc.collect()
    blocks = iter(range(0, 10**6, 20_000))
    monkeypatch.setattr(cache.sys, "getallocatedblocks", lambda: next(blocks))
    monkeypatch.setattr(cache._Pauses, "blocks", 0)
    monkeypatch.setattr(cache, "_MOST_NEW_BLOCKS", 70_000)
    first = build()
    assert first() is not None
    for _ in range(5):
        build()
    assert first() is None and gc.isenabled()
