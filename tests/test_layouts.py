"""Which text belongs to which pass: file names and log markers."""

import shutil
import subprocess

import pytest
from compilers import need_program
from support import MODULES, SAMPLES, hlo, mlir

import irparse

RELAY = "def @main(%x: Tensor[(4), float32]) {\n  nn.relu(%x)\n}\n"
SCRIPT = (SAMPLES / "tvmscript/control_flow.py").read_text() + "\n"
LLVM = "define void @f() {\n  ret void\n}\n"
HLO = hlo("ROOT x = f32[] parameter(0)")


def load_log(tmp_path, text):
    (tmp_path / "run.log").write_text(text)
    return irparse.load(tmp_path / "run.log")


def load_files(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return irparse.load(tmp_path)


@pytest.mark.parametrize(
    ("marker", "body", "name", "when"),
    [
        ('After Running Pass: transform.PassInfo(opt_level=0, name="FuseOps", required=())', SCRIPT, "FuseOps", "after"),
        ("Before Running Pass: The meta data of the pass - pass name: Legalize, opt_level: 1, required passes: [\nInferType, ]\n", RELAY, "Legalize", "before"),
        ("Print IR before: tir.VectorizeLoop", SCRIPT, "tir.VectorizeLoop", "before"),
        ('--- Print "relay.transform.ConvertLayout" ---', RELAY + '--- End print "relay.transform.ConvertLayout" ---\n', "relay.transform.ConvertLayout", "after"),
        ("[03:53:27] /src/ir/transform.cc:671: PrintIR(header):", SCRIPT, "header", None),
        ("// -----// IR Dump After Canonicalizer (canonicalize) ('func.func' operation: @main) //----- //", mlir(), "Canonicalizer", "after"),
        ("// -----// IR Dump Before mlir::iree::APass: a-pass{x=1} //----- //", mlir(), "mlir::iree::APass", "before"),
        ("// -----// IR Dump After CSE Failed (cse) //----- //", mlir(), "CSE", "after"),
        ("// *** IR Dump After Canonicalizer ***", mlir(), "Canonicalizer", "after"),
        ("; *** IR Dump After InstCombinePass on f ***", LLVM, "InstCombinePass", "after"),
        ("*** IR Dump After Combine redundant instructions (instcombine) ***", LLVM, "Combine redundant instructions", "after"),
    ],
    ids=range(11),
)  # fmt: skip
def test_log_markers(tmp_path, marker, body, name, when):
    (snapshot,) = load_log(tmp_path, f"starting\n{marker}\n{body}WARNING:root:no record for def @main {{\n").snapshots
    assert (snapshot.pass_name, snapshot.when, snapshot.line) == (name, when, 3 + marker.count("\n"))
    assert snapshot.module.complete
    assert snapshot.module.op_counts() == irparse.parse(body).op_counts()
    assert snapshot.to_frame()["line"].min() == snapshot.line + snapshot.module.to_frame()["line"].min() - 1


def test_a_header_without_ir_is_an_empty_snapshot(tmp_path):
    header = "// -----// IR Dump After A (a) //----- //\n"
    empty, _, cut = load_log(tmp_path, header + header + mlir() + header).snapshots
    assert empty.module.complete and not list(empty.module.walk())
    assert not cut.module.complete


def test_a_traceback_is_no_ir():
    last = irparse.load(SAMPLES / "logs/tvm_failure.log").snapshots[-1].module
    assert last.complete and "Traceback" not in last.text
    assert last.op_counts()["relax.permute_dims"] == 2


def test_an_operation_quoted_in_an_mlir_error_is_no_ir(tmp_path):
    note = 'a.mlir:2:3: error: bad\na.mlir:2:3: note: see current operation: \n"scf.if"(%0) ({\n  "scf.yield"() : () -> ()\n}) : (i1) -> ()\n'
    (snapshot,) = load_log(tmp_path, "// -----// IR Dump After A Failed (a) //----- //\n" + mlir() + note).snapshots
    assert snapshot.module.op_counts() == {"func.func": 1, "func.return": 1}


def test_unmarked_modules_in_a_log_are_snapshots_too(tmp_path):
    run = load_log(tmp_path, f"INFO first\n{RELAY}INFO again\n{RELAY}INFO done\n{HLO}{SCRIPT}{SCRIPT}")
    assert [s.module.format for s in run.snapshots] == ["relay", "relay", "hlo", "tvmscript", "tvmscript"]
    assert all(s.module.complete for s in run.snapshots)


def test_a_tools_own_output_after_the_last_dump_is_another_snapshot(tmp_path):
    module = "module {\n  a.b\n}\n"
    run = load_log(tmp_path, f"// -----// IR Dump After A (a) //----- //\n{mlir()}\n{module}")
    assert [(s.pass_name, s.module.op_counts().total(), s.module.complete) for s in run.snapshots] == [
        ("A", 2, True),
        (None, 2, True),
    ]
    assert len(load_log(tmp_path, RELAY * 2).snapshots) == len(load_log(tmp_path, module * 2).snapshots) == 2


@pytest.mark.parametrize(
    "outside",
    [
        'memref.global "private" constant @c : memref<i32> = dense<1>',
        "transform.sequence failures(propagate) {\n}",
        "a.b @x = 1",
    ],
)
def test_top_level_operations_are_not_taken_for_logging(outside):
    for text in (f"{outside}\n{mlir()}", f"{mlir()}{outside}\nmodel.ckpt\n"):
        module = irparse.parse(text)
        assert (module.complete, module.op_counts().total()) == (True, 3)


def test_a_marker_inside_a_string_is_no_marker(tmp_path):
    (snapshot,) = load_log(tmp_path, mlir('a.b {s = "Print IR after: x"}')).snapshots
    assert snapshot.pass_name is None and snapshot.module.complete


def test_mlir_separators_split_modules(tmp_path):
    run = load_log(tmp_path, f"// RUN: tool\n{mlir()}\n// -----\n\n#map = affine_map<(d0) -> (d0)>\n{mlir()}")
    assert [(s.line, s.module.complete) for s in run.snapshots] == [(1, True), (8, True)]


def test_pass_timings_become_a_column(tmp_path):
    marker = 'After Running Pass: transform.PassInfo(opt_level=0, name="{}")\n'
    table = "sequential: 30us [5us] (100.00%; 100.00%)\n\tA: 10us [10us] (33.00%; 33.00%)\n\tA: 15us [15us] (50.00%; 50.00%)\n"
    run = load_log(tmp_path, "".join(marker.format(name) + SCRIPT for name in ("A", "A", "sequential")) + table)
    assert list(run.stats()["seconds"]) == [10e-6, 15e-6, 30e-6]


def test_numbered_files_go_by_number_and_a_gap_hides_the_input(tmp_path):
    run = load_files(
        tmp_path, {f"{n}_{name}.py": SCRIPT for n, name in ((999, "A"), (1000, "tirx.B"), (1002, "_pipeline2"))}
    )
    assert [(s.pass_name, s.diff() is None) for s in run.snapshots] == [
        ("A", True),
        ("tirx.B", False),
        ("_pipeline2", True),
    ]
    old = irparse.load(SAMPLES / "tvm_dump_pass_ir")
    assert [s.pass_name for s in old.snapshots][:2] == ["ScheduleOps", "InjectPrefetch"]
    assert [int(s.path.rpartition("/")[2].partition("_")[0]) for s in old.snapshots] == list(range(13))


def test_an_mlir_tree_is_in_pipeline_order(tmp_path):
    def dumped(name, text):
        return f"// -----// IR Dump After {name} ({name.lower()}) //----- //\n{text}"

    whole = "module {\n" + "".join(f"  {line}\n" for line in mlir().splitlines()) + "}\n"
    files = {
        "m/10_c.mlir": dumped("C", whole),
        "m/2_a.mlir": dumped("A", whole),
        "m/func_func_main/2_0_b.mlir": dumped("B", mlir()),
    }
    run = load_files(tmp_path, files)
    assert [(s.pass_name, len(s.diff() or ())) for s in run.snapshots] == [("A", 0), ("B", 0), ("C", 0)]
    assert len(run.timelines) == 1 and run.after("b").diff() is not None


def test_tvmc_dump_code_is_in_lowering_order(tmp_path):
    function = (SAMPLES / "tvmscript/relax_function_tvm19.py").read_text() + "\n"
    run = load_files(tmp_path, {"model.tar.ll": LLVM, "model.tar.relay": RELAY, "model.tar.tir": function * 2})
    assert [s.module.format for s in run.snapshots] == ["relay", "tvmscript", "tvmscript", "llvm"]


def test_xla_file_names(tmp_path):
    names = [
        "module_0003.jit_f.10.before_optimizations.txt",
        "module_0003.jit_f.10.0002.simplification.after_a::b.before_dce.txt",
        "module_0003.0010.after_layout.after_dce.before_pipeline-end.txt",
        "module_0003.jit_f.10.0026.copy-insertion.after_adding_copies.txt",
        "module_0003.jit_f.10.sm_7.0_gpu_after_optimizations.txt",
        "1798170673557799.module_0004.after_optimizations.txt",
    ]
    side = [
        "module_0003.jit_f.10.sm_7.0_gpu_after_optimizations-buffer-assignment.txt",
        "module_0003.jit_f.10.ptx",
        "notes.txt",
    ]
    run = load_files(
        tmp_path,
        dict.fromkeys(names, HLO) | dict.fromkeys(side, "allocation 0: size 24, x:\nallocation 1: 0x55, size 6, y:\n"),
    )
    assert [s.path.rpartition("/")[2] for s in run.snapshots] == names
    assert [s.pass_name for s in run.snapshots] == [None, "a::b", "dce", "adding_copies", None, None]
    assert [(t.name, len(t)) for t in run.timelines] == [("jit_f.10", 5), ("module_0004", 1)]
    assert sorted(skipped.path.rpartition("/")[2] for skipped in run.skipped) == sorted(side)
    assert run.stats()["buffer_bytes"].dropna().tolist() == [30]


def test_lmhlo_comes_after_the_last_hlo():
    (timeline,) = irparse.load(SAMPLES / "lmhlo_gpu").timelines
    assert [(s.label, s.level) for s in timeline] == [
        ("before_optimizations", "HLO"),
        ("after_optimizations", "HLO"),
        ("lmhlo", "lmhlo"),
    ]


@pytest.mark.parametrize("name", ["print_after_all.log", "print_changed.log", "fresh"])
def test_logs_of_opt(tmp_path, name):
    path = SAMPLES / "llvm" / name
    if name == "fresh":
        command = [
            need_program("opt"),
            "-disable-output",
            "-passes=function(mem2reg),cgscc(inline),globaldce",
            "-print-changed",
        ]
        path = tmp_path / "opt.log"
        path.write_text(
            subprocess.run([*command, MODULES["llvm"][0]], capture_output=True, text=True, check=True).stderr
        )
    run = irparse.load(path)
    assert all(s.module.complete and s.module.format == "llvm" for s in run.snapshots)
    assert "InlinerPass" in set(run.blame("llvm.call").query("removed > 0")["pass_name"].str.split().str[0])


def test_selection_by_name(tvm_run, xla_run):
    assert tvm_run.after("VectorizeLoop") is tvm_run.after("tirx.VectorizeLoop")
    assert tvm_run.before("FuseOps").index == tvm_run.after("FuseOps").index - 1
    repeats = [s for s in tvm_run.snapshots if s.pass_name == "DeadCodeElimination"]
    assert tvm_run.after("DeadCodeElimination") is repeats[0]
    assert tvm_run.after("DeadCodeElimination", occurrence=2) is tvm_run.after("DeadCodeElimination#last") is repeats[1]
    assert xla_run.before("fusion-wrapper") is xla_run.after("fusion")
    assert irparse.load(SAMPLES / "logs/iree_before_after.log").after("canonicalize").pass_name == "CanonicalizerPass"


@pytest.mark.parametrize(
    ("name", "message"),
    [("FuseOp", "Did you mean 'FuseOps'"), ("FuseOps#2", "pick from 1 to 1"), ("zzz", "irparse passes --all")],
)
def test_a_bad_pass_name_is_explained(tvm_run, name, message):
    with pytest.raises(irparse.Error, match=message):
        tvm_run.after(name)


def test_asking_for_one_pass_reads_no_other(tmp_path):
    folder = shutil.copytree(SAMPLES / "xla_mlp", tmp_path / "dump")
    run = irparse.load(folder)
    needed = {run.before("fusion").path, run.after("fusion").path}
    for file in [path for path in folder.rglob("*") if path.is_file() and str(path) not in needed]:
        file.unlink()
    found = run.after("fusion").diff()
    assert found.complete and found.moved
