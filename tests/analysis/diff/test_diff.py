"""What a diff says, beyond the properties."""

import json

from support import SAMPLES, hlo, mlir

import irparse

ADD = "{} {{\n  a = f32[] parameter(0)\n  b = f32[] parameter(1)\n  ROOT c = f32[] {}(a, b)\n}}\n\n"


def diff(old, new):
    return irparse.diff(irparse.parse(old), irparse.parse(new))


def calling(*callees):
    calls = (f"y{n} = f32[] call(x, x), to_apply={name}" for n, name in enumerate(callees))
    results = ", ".join(f"y{n}" for n in range(len(callees)))
    return "x = f32[] parameter(0)", *calls, f"ROOT t = (f32[]) tuple({results})"


def test_legalization_shows_what_became_call_tir(tvm_run):
    found = tvm_run.after("LegalizeOps").diff()
    assert "3 relax.matmul became relax.call_tir" in found.summary()
    assert sorted({op.name for op in found.removed}) == [
        "relax.add",
        "relax.matmul",
        "relax.nn.relu",
        "relax.permute_dims",
    ]
    assert not found.changed


def test_fused_operations_moved_and_their_users_did_not_change(tvm_run, xla_run):
    fused = tvm_run.after("FuseOps").diff()
    assert "3 operations fused into fused_matmul_relu_add (3 relax.call_tir)" in fused.summary()
    for found in (fused, xla_run.after("fusion").diff()):
        assert found.moved and not found.changed
    assert not xla_run.after("fusion").diff().removed


def test_inlined_operations_moved(xla_run):
    found = xla_run.after("call-inliner").diff()
    assert [move.name for move in found.moved] == ["hlo.sine", "hlo.tuple"]
    assert found.summary()[0].startswith("2 operations inlined from closed_call")


def test_the_lists_are_disjoint_and_reconcile_the_counts(tvm_run, xla_run):
    for snapshot in (*tvm_run.snapshots, *xla_run.snapshots):
        if (found := snapshot.diff()) is None:
            continue
        pairs = (*found.changed, *found.moved)
        for ops in ([*found.removed, *(p.old for p in pairs)], [*found.added, *(p.new for p in pairs)]):
            assert len(set(ops)) == len(ops)
        counts = found.old.op_counts()
        counts.update(op.name for op in found.added)
        counts.subtract(op.name for op in found.removed)
        assert +counts == found.new.op_counts()
        assert bool(found) == (found.old.fingerprint != found.new.fingerprint)


def test_a_function_that_changes_dialect_keeps_its_body():
    old = mlir("%0 = math.exp %a : tensor<4xf32>").replace("  return", "  func.return")
    assert diff(old, old.replace("func.func", "util.func")).summary() == ["1 func.func became util.func"]


def test_repeats_are_folded():
    names = [f"f{n}" for n in range(12)]
    old = hlo(*calling(*names), before="".join(ADD.format(name, "subtract") for name in names))
    (sentence,) = diff(old, old.replace("subtract(a, b)", "subtract(b, a)")).summary()
    assert sentence == "changed 12 hlo.subtract (operands 0 and 1 swapped): the same change in 12 functions"


def test_an_edit_in_one_of_two_equal_functions_is_one_change_under_new_names():
    old = hlo(*calling("f", "g"), before=ADD.format("f", "subtract") + ADD.format("g", "subtract"))
    new = hlo(
        *calling("q", "p"), before=ADD.format("p", "subtract") + ADD.format("q", "subtract").replace("(a, b)", "(b, a)")
    )
    assert len(diff(old, new)) == 1


def test_calling_another_function_is_a_change():
    functions = ADD.format("f", "add") + ADD.format("g", "multiply")
    found = diff(hlo(*calling("f", "g", "f"), before=functions), hlo(*calling("f", "g", "g"), before=functions))
    assert [change.details for change in found.changed] == [("refers to f → g",)]


def test_a_declaration_is_known_by_its_name():
    text = "declare float @llvm.exp.f32(float)\n\ndefine float @f(float %x) {\n  %y = call float @llvm.exp.f32(float %x)\n  ret float %y\n}\n"
    assert diff(text, text.replace("exp", "log"))


def test_one_constant_used_twice_is_not_two_constants():
    constants = ("a = f32[] constant(1)", "b = f32[] constant(1)")
    assert diff(hlo(*constants, "ROOT c = f32[] add(a, b)"), hlo(*constants, "ROOT c = f32[] add(a, a)"))


def test_a_load_may_not_cross_a_store():
    load, store = "%0 = memref.load %m[] : memref<f32>", "memref.store %x, %m[] : memref<f32>"
    found = diff(*(mlir(*lines, arguments="%m: memref<f32>, %x: f32") for lines in ((load, store), (store, load))))
    assert [(move.name, move.details) for move in found.moved] == [("memref.load", ("reordered",))]


def test_recursive_functions_are_compared():
    text = mlir("%0 = math.exp %a : tensor<4xf32>", "call @main(%0, %b) : (tensor<4xf32>, tensor<4xf32>) -> ()")
    assert not diff(text, text.replace("main", "other"))
    assert len(diff(text, text.replace("exp %a", "exp %b"))) == 1


def test_a_long_chain_needs_no_recursion():
    lines = [f"%v{n + 1} = math.exp %v{n} : f32" for n in range(5000)]
    edited = [*lines[:2500], lines[2500].replace(" : ", " fastmath<fast> : "), *lines[2501:]]
    assert len(diff(*(mlir(*each, arguments="%v0: f32") for each in (lines, edited)))) == 1


def test_the_frame_and_json_have_both_lines_of_the_files(xla_run):
    found = xla_run.after("while-loop-trip-count-annotator").diff()
    (row,) = found.to_frame().to_dict("records")
    assert [row] == json.loads(json.dumps(found.to_dict()))["changes"]
    for module, line in ((found.old, row["old_line"]), (found.new, row["new_line"])):
        assert " while(" in module.text.split("\n")[line - 1]


def test_operations_that_go_into_a_primitive_closure_are_fused():
    summary = irparse.load(SAMPLES / "logs/tvmc.log").after("FuseOps").diff().summary()
    assert summary[0].startswith("3 operations fused into ")


def test_a_function_named_diffusion_is_no_fusion():
    head, end = "func.func {}(%a: f32) -> f32 {{\n", "  return %1 : f32\n}\n"
    body = "  %0 = math.exp %a : f32\n  %1 = math.sin %0 : f32\n" + end
    for name, verb in (("diffusion", "moved into the new"), ("loop_fusion", "fused into")):
        call = f"  %1 = func.call @{name}(%a) : (f32) -> f32\n" + end
        found = diff(head.format("@main") + body, head.format(f"private @{name}") + body + head.format("@main") + call)
        assert found.summary() == [f"2 operations {verb} {name} (1 math.exp, 1 math.sin)"]


def test_a_changed_attribute_does_not_hide_a_changed_literal():
    function = "define i32 @f(i32 %a) {{\n  %b = {}\n  ret i32 %b\n}}\n".format
    (change,) = irparse.diff(*map(irparse.parse, (function("add nsw i32 %a, 1"), function("add i32 %a, 2")))).changed
    assert change.details == ("-nsw=true", "i32 %, 1 → i32 %, 2")


def test_the_whole_summary_names_every_changed_argument():
    def function(type):
        return irparse.parse(f"define void @f({', '.join(f'{type} %a{at}' for at in range(5))}) {{\n  ret void\n}}\n")

    diff = irparse.diff(function("i32"), function("i64"))
    assert diff.summary() == ["changed 1 core.function (argument 0: i32 → i64; argument 1: i32 → i64; and 3 more) in f"]
    assert diff.summary(everything=True)[0].count("i32 → i64") == 5
