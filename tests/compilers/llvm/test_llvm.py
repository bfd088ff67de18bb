import re
from collections import Counter

import pytest
from support import ROOT

import irparse
from irparse.graph.piece import Effect

SAMPLES = ROOT / "samples" / "llvm"
KERNEL = (SAMPLES / "kernel.ll").read_text()

MODULE = """\
; ModuleID = 'm'
source_filename = "m.c"
target triple = "x86_64-unknown-linux-gnu"

%struct.S = type { i32, [4 x float] }
$"f n" = comdat any

@.str = private constant [8 x i8] c"%a; !1 \\00", align 1
@table = global [2 x <4 x float>] zeroinitializer, align 16

define i32 @"f n"(ptr %p, i32 %"a b") #0 comdat personality ptr @personality !dbg !4 {
entry:
    #dbg_value(i32 %"a b", !6, !DIExpression(), !5)
  %field = getelementptr inbounds %struct.S, ptr %p, i64 0, i32 0
  store i32 %"a b", ptr %field, align 4, !tbaa !0
  %x = load i32, ptr %p, align 4, !dbg !5
  %d = sub i32 %x, %"a b"
  switch i32 %d, label %done [
    i32 1, label %risky
    i32 2, label %done
  ]

risky:                                            ; preds = %entry
  %r = invoke i32 (ptr, ...) @printf(ptr @.str, float f0x3F800000)
          to label %done unwind label %cleanup

cleanup:
  %pad = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %pad

done:
  %out = phi i32 [ %d, %entry ], [ 7, %entry ], [ %r, %risky ]
  tail call void asm sideeffect "nop ; %eax", ""()
  ret i32 %out, !prof !2
}

declare i32 @printf(ptr, ...)
declare i32 @personality(...)

attributes #0 = { nounwind "target-cpu"="generic" }

!0 = !{!1, !1, i64 0}
!1 = !{!"0x562d18c5e580.w4.b0"}
!2 = distinct !{!2, !3}
!3 = !{!2, !"in a cycle"}
!4 = distinct !DISubprogram(name: "f", file: !7, line: 3)
!5 = !DILocation(line: 12, column: 2, scope: !4)
!6 = !DILocalVariable(name: "a", scope: !4)
!7 = !DIFile(filename: "m.c", directory: ".")
"""


def read(text):
    module = irparse.parse(text, "llvm")
    assert module.complete, module.diagnostics
    return module


def named(module, name):
    return [op for op in module.walk() if op.name == name]


def forms(module):
    return [op.node.form.digest for op in module.walk()]


def instruction(text):
    """The first instruction of a loop's dump, where any name may dangle."""
    return list(read(f"; Loop:\nb:\n  {text}\n  br label %b\n").walk())[1]


def edges(module, kind):
    graph = module.to_networkx()
    return {(graph.nodes[a]["line"], graph.nodes[b]["line"]) for a, b, key in graph.edges(keys=True) if key == kind}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.ll")), ids=lambda path: path.name)
def test_counts_agree_with_a_scan(path):
    text = path.read_text()
    printed = Counter(f"llvm.{word}" for word in re.findall(r"^  (?:%\S+ = )?(?:tail )?(\w+)", text, re.M))
    module = read(text)
    assert {name: n for name, n in module.op_counts().items() if name.startswith("llvm.")} == printed
    assert list(module.functions) == re.findall(r"^define [^@]*@([\w.]+)", text, re.M)


@pytest.mark.parametrize("log", ["print_after_all.log", "print_changed.log"])
def test_every_dump_of_a_log_is_complete(log):
    dumps = [text for text in re.split(r"(?m)^\*\*\* .*\n", (SAMPLES / log).read_text()) if text.strip()]
    assert any("; Loop:" in text for text in dumps)
    for text in dumps:
        counts = read(text).op_counts()
        assert sum(n for name, n in counts.items() if name.startswith("llvm.")) == text.count("\n  ")


def test_definitions():
    module = read(MODULE)
    assert list(module.functions) == ["f n"]
    assert named(module, "core.module")[0].attributes == {"triple": "x86_64-unknown-linux-gnu"}
    assert module.functions["f n"].attributes["attributes"] == '"target-cpu"="generic" nounwind'
    string, table = named(module, "core.global")
    assert string.attributes == {"linkage": "private", "constant": "true", "align": "1"}
    assert (table.attributes["sym_name"], table.shape, table.bytes) == ("table", (2, 4), 32)
    assert [op.attributes["sym_name"] for op in named(module, "core.declare")] == ["printf", "personality"]


def test_statements_of_several_lines_span_them():
    spans = {op.name: (op.line, op.end_line) for op in read(MODULE).walk()}
    assert spans["llvm.switch"] == (18, 21)
    assert spans["llvm.invoke"] == (24, 25)
    assert spans["llvm.landingpad"] == (28, 30)
    assert spans["core.function"] == (11, 37)


def test_edges():
    module = read(MODULE)
    assert {(17, 34), (24, 34), (8, 24)} <= edges(module, "data")
    assert edges(module, "control") == {(18, 34), (18, 24), (24, 34), (24, 28)}
    assert edges(module, "memory") == {(15, 16)}
    assert (24, 39) in edges(module, "call")


def test_source_location():
    assert str(named(read(MODULE), "llvm.load")[0].source) == "m.c:12"


@pytest.mark.parametrize(
    ("text", "operands", "result"),
    [
        ("%r = load %T*, %T** %a", ["a"], "%T*"),
        ("%r = load %T, ptr addrspace(1) %a", ["a"], "%T"),
        ("%r = bitcast i8* %a to %T*", ["a"], "%T*"),
        ("%r = call %T %f(%T* byval(%T) %a, { %T, i8 } %c)", ["f", "a", "c"], "%T"),
        ("%r = call i32 (i8*, ...) bitcast (i32 ()* @f to i32 (i8*, ...)*)(i8* %a)", ["a"], "i32"),
        ('%r = call range(i32 0, 4) i32 @f() [ "deopt"(i8 %a) ]', ["a"], "i32"),
        ("%r = va_arg ptr %a, %T", ["a"], "%T"),
        ("%r = phi [2 x %T] [ %a, %b ], [ zeroinitializer, %c ]", ["a"], "[2 x %T]"),
        ("%r = fcmp fast olt <4 x float> %a, splat (float 1.0)", ["a"], "<4 x i1>"),
        ("%r = select i1 %c, half %a, half 0xH3C00", ["c", "a"], "half"),
        ("%r = extractvalue { i8, [2 x float] } %a, 1, 0", ["a"], "float"),
        ("%r = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 0, i32 1>", ["a"], "<2 x i8>"),
        ("%r = getelementptr float, ptr @g, <2 x i64> %i", ["i"], "<2 x ptr>"),
        ("%r = alloca float, i64 8, align 4", [], "[8 x float]"),
        ("%r = cmpxchg weak ptr %a, i32 %c, i32 1 seq_cst monotonic", ["a", "c"], "{ i32, i1 }"),
        ("%r = newop shiny i32 %a, %c", ["a", "c"], ""),
    ],
)
def test_operands_and_result_types(text, operands, result):
    op = instruction(text)
    assert [value.name for value in op.operands] == operands
    assert op.type.text == result


def test_flags_and_kinds_of_type():
    assert instruction("%r = icmp samesign ult i8 %a, 1").attributes == {"samesign": "true", "predicate": "ult"}
    vector = instruction("%r = fadd <8 x float> %a, %a").type
    assert (vector.kind, vector.dtype, vector.bytes) == ("vector", "f32", 32)
    dynamic = instruction("%r = alloca float, i64 %n").type
    assert (dynamic.kind, dynamic.bytes) == ("buffer", None)


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("%r = load i8, ptr %a", Effect.READ),
        ("%r = load volatile i8, ptr %a", Effect.WRITE),
        ("%r = call float @llvm.fabs.f32(float %a)", Effect.NONE),
        ("%r = call float @fabsf(float %a)", Effect.WRITE),
        ('fence syncscope("agent") acquire', Effect.WRITE),
    ],
)
def test_effects(text, effect):
    assert instruction(text).node.form.effect is effect


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r'%"a b"', "%other"),
        (r"\bdone\b", "finish"),
        (r"@\.str", "@.str.9"),
        (r"(?<!; )([!#])(\d)", r"\g<1>4\2"),
        (r"0x562d18c5e580", "0x7f0011223344"),
        (r"line: 12", "line: 13"),
        (r"m\.c|'m'", "other"),
        (r" *#dbg_value.*\n", ""),
    ],
)
def test_noise_leaves_the_fingerprint(pattern, replacement):
    edited = re.sub(pattern, replacement, MODULE)
    assert edited != MODULE
    assert read(edited).fingerprint == read(MODULE).fingerprint


@pytest.mark.parametrize(
    ("old", "new", "changed_forms"),
    [
        ("sub i32", "sub nsw i32", 1),
        ("align 4, !tbaa", "align 2, !tbaa", 1),
        ("i32 2, label", "i32 3, label", 1),
        ("f0x3F800000", "f0x3F800001", 1),
        ("tail call", "call", 1),
        ("catch ptr null", "catch ptr @table", 1),
        ('"generic"', '"znver3"', 1),
        (".w4.b0", ".w8.b0", 1),
        ("in a cycle", "in the cycle", 1),
        ("[4 x float] }", "[5 x float] }", 1),
        ("inbounds %struct.S", "inbounds %struct.T", 1),
        ("%a; !1", "%b; !1", 1),
        ("x86_64", "aarch64", 1),
        ('i32 %x, %"a b"', 'i32 %"a b", %x', 0),
        ("i32 2, label %done", "i32 2, label %risky", 0),
    ],
)
def test_edits_change_the_fingerprint(old, new, changed_forms):
    before, after = read(MODULE), read(MODULE.replace(old, new))
    assert before.fingerprint != after.fingerprint
    assert sum(a != b for a, b in zip(forms(before), forms(after), strict=True)) == changed_forms


def test_numbered_parameters_and_blocks_of_old_versions():
    old = "define i32 @f(i32, i32) {\n  br label %3\n\n; <label>:3:\n  %4 = phi i32 [ %1, %2 ]\n  ret i32 %4\n}\n"
    new = old.replace("(i32, i32)", "(i32 %0, i32 %1)").replace("; <label>:", "")
    assert read(old).fingerprint == read(new).fingerprint


def test_a_function_alone_may_refer_to_what_is_not_printed():
    function = MODULE[MODULE.index("define") : MODULE.index("declare")]
    assert "core.module" not in read(function).op_counts()
    assert read(function).fingerprint == read(function.replace("!tbaa !0", "!tbaa !9")).fingerprint


def test_an_exit_block_that_is_printed_twice_counts_once():
    exit_block = "\nout:\n  %r = add i8 %a, 1\n  ret i8 %r\n"
    loop = "\nb:\n  br i1 %c, label %out, label %b\n\n; Exit blocks" + exit_block * 2
    assert read(loop).op_counts() == {"core.function": 1, "llvm.br": 1, "llvm.add": 1, "llvm.ret": 1}


@pytest.mark.parametrize(
    "line", ["warning: disk is full", "loading the model", "  %z = fadd float %mean", "  store float %mean, float*"]
)
def test_a_stray_line_is_opaque(line):
    module = irparse.parse(KERNEL.replace("  %source =", f"{line}\n  %source ="), "llvm")
    assert module.op_counts() == read(KERNEL).op_counts() + Counter(["core.opaque"])
    assert [diagnostic.text for diagnostic in module.diagnostics] == [line]


def test_a_lost_brace_does_not_take_the_next_function():
    module = irparse.parse(KERNEL.replace("}\n", "", 1), "llvm")
    assert not module.complete
    assert module.op_counts() == read(KERNEL).op_counts()


def test_every_cut_leaves_a_problem():
    for end in range(MODULE.index("define") + 1, len(MODULE) - 1, 7):
        assert not irparse.parse(MODULE[:end], "llvm").complete, MODULE[:end]


def test_depth_needs_no_recursion():
    chain = "".join(f"!{n} = !{{!{n + 1}}}\n" for n in range(3000))
    nested = "{ " * 3000 + "i8" + " }" * 3000
    module = read(f"@g = global {nested} zeroinitializer, !kind !0\n{chain}!3000 = !{{}}\n")
    assert module.op_counts() == {"core.global": 1}


def test_a_comment_inside_a_call_is_noise():
    text = "define float @f(float %a) {\n  %r = call float @llvm.nvvm.fmul.f32(float %a, float %a, /* rnd=rn */ i32 1)\n  ret float %r\n}\n"
    commented, plain = irparse.parse(text), irparse.parse(text.replace("/* rnd=rn */ ", ""))
    assert commented.complete and commented.fingerprint == plain.fingerprint


def test_a_list_of_metadata_reads_alike_whether_its_nodes_were_met_before_or_not():
    def attribute(*loads):
        body = "".join(f"  %v{at} = load i8, ptr %p, !noalias !{list}\n" for at, list in enumerate(loads))
        rows = '!0 = !{!2, !3}\n!1 = !{!3, !2}\n!2 = distinct !{!2, !"a"}\n!3 = distinct !{!3, !"b"}\n'
        module = irparse.parse(f"define void @f(ptr %p) {{\n{body}  ret void\n}}\n\n{rows}")
        return dict(module.find("llvm.load")[-1].attributes)

    assert attribute(0) == attribute(1, 0) != attribute(0, 1) == attribute(1)
