"""Each pass is compared with its true input."""

import re

import pytest
from compilers import need
from support import SAMPLES, mlir

import irparse

MARKER = re.compile(r"^(?=// -----// IR Dump|(?:Before|After) Running Pass)", re.M)


def agreement(tmp_path, text):
    """The share of leaf passes whose diff has the same size without the before-dumps as with them."""
    (tmp_path / "both.log").write_text(text)
    (tmp_path / "after.log").write_text("".join(part for part in MARKER.split(text) if "Before" not in part[:30]))
    both = irparse.load(tmp_path / "both.log").snapshots
    afters = [(s, both[s.index - 1].when == "before") for s in both if s.when == "after"]
    pairs = zip(afters, irparse.load(tmp_path / "after.log").snapshots, strict=True)
    sizes = [
        (len(full.diff()), None if alone.diff() is None else len(alone.diff())) for (full, leaf), alone in pairs if leaf
    ]
    assert sum(size > 0 for size, _ in sizes) >= 3
    return sum(a == b for a, b in sizes) / len(sizes)


def folding_model():
    relax, numpy = need("tvm.relax"), need("numpy")
    x = relax.Var("x", relax.TensorType((4, 4), "float32"))
    builder = relax.BlockBuilder()
    with builder.function("main", [x]):
        with builder.dataflow():
            weight = builder.emit(relax.op.permute_dims(relax.const(numpy.ones((4, 4), "float32"))))
            output = builder.emit_output(relax.op.nn.relu(relax.op.matmul(x, weight)))
        builder.emit_func_output(output)
    return builder.get()


@pytest.fixture(scope="module")
def tvm_log():
    """A fresh log with a constant folded in the middle, as PrintBeforeAll and PrintAfterAll write it."""
    tvm, parts = need("tvm"), []

    @tvm.ir.instrument.pass_instrument
    class Printer:
        def run_before_pass(self, module, info):
            parts.append(f"Before Running Pass: {info}\n{module}\n")

        def run_after_pass(self, module, info):
            parts.append(f"After Running Pass: {info}\n{module}\n")

    module, target = folding_model(), tvm.target.Target("llvm")
    with tvm.transform.PassContext(opt_level=3, instruments=[Printer()]):
        tvm.compile(module, target, relax_pipeline=need("tvm.relax").get_default_pipeline(target))
    return "".join(parts)


def test_tvm_passes_find_their_input_without_before_dumps(tmp_path, tvm_log):
    assert agreement(tmp_path, tvm_log) >= 0.95


def test_mlir_passes_find_their_input_without_before_dumps(tmp_path):
    assert agreement(tmp_path, (SAMPLES / "logs/iree_before_after.log").read_text()) >= 0.95


def test_folding_a_constant_does_not_make_the_model_vanish(tmp_path, tvm_log):
    agreement(tmp_path, tvm_log)
    run = irparse.load(tmp_path / "after.log")
    (main,) = [timeline for timeline in run.timelines if not timeline.nested]
    folded = run.after("FoldConstant")
    assert run.snapshots[folded.index - 1].timeline.nested
    assert [op.name for op in folded.diff().removed if op.name.startswith("relax.")] == ["relax.call_tir"]
    assert run.stats().loc[main.name]["matmuls"].min() == 1
    assert list(run.blame("relax.matmul")["pass_name"]) == ["(input)", "LegalizeOps"]


def test_a_sequential_is_compared_with_the_input_of_its_first_child(tvm_run):
    assert tvm_run.before("FuseTIR") is tvm_run.after("FuseOps")
    assert tvm_run.after("FuseTIR").diff()
    assert tvm_run.after("sequential").diff() is None


def test_the_tir_pipeline_is_not_blamed_for_the_relax_function_that_codegen_took(tvm_run):
    found = tvm_run.after("BindTarget").diff()
    assert not found.removed and {change.name for change in found.changed} == {"core.function"}


def test_both_filters_get_the_same_input(tvm_run):
    host, device = (s for s in tvm_run.snapshots if s.pass_name == "tirx.Filter")
    assert not host.diff()
    assert {op.symbol for op in device.diff().removed if op.symbol} >= set(host.module.functions)
    assert host.timeline is tvm_run.after("LowerIntrin").timeline is not device.timeline


def test_a_pass_printed_only_afterwards_has_no_input():
    run = irparse.load(SAMPLES / "logs/tvm_named_passes.log")
    assert run.before("FuseOps").diff().summary() == run.after("FuseOps").diff().summary()
    assert run.after("FuseTIR").diff() is None


def test_a_nested_xla_pipeline_covers_its_steps(xla_run):
    whole = xla_run.after("copy-insertion")
    assert xla_run.before("copy-insertion").index == xla_run.after("adding_copies_to_resolve_interference").index - 1
    assert {op.name for op in whole.diff().added} == {"hlo.copy"}


def test_an_llvm_loop_pass_is_not_taken_for_the_next_function_pass():
    run = irparse.load(SAMPLES / "llvm/print_after_all.log")
    assert run.after("LICMPass").diff() is None and run.after("LoopRotatePass").diff()
    assert [run.after("InlinerPass", occurrence=n).diff() is None for n in (1, 2)] == [False, True]


def test_function_sized_dumps_are_put_back_into_their_module(tmp_path):
    def function(name, operation):
        return mlir(f"%0 = math.{operation} %a : tensor<4xf32>").replace("main", name)

    def module(*functions):
        return "module {\n" + "".join(f"  {line}\n" for line in "".join(functions).splitlines()) + "}\n"

    dumps = [module(function("f", "exp"), function("g", "exp")), function("g", "log"), function("f", "exp"),
             module(function("f", "exp"), function("g", "log"))]  # fmt: skip
    (tmp_path / "run.log").write_text(
        "".join(f"// -----// IR Dump After P{n} (p) //----- //\n{text}" for n, text in enumerate(dumps))
    )
    run = irparse.load(tmp_path / "run.log")
    assert [len(snapshot.diff()) for snapshot in run.snapshots[1:]] == [2, 0, 0]
    assert run.snapshots[1].diff().removed[0].location.line == 8
    assert list(run.stats()["functions"]) == [2, 2, 2, 2]
    assert list(run.op_counts()["func.func"]) == [2, 1, 1, 2]
