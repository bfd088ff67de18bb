import json
import os
import shlex
import subprocess
import sys
from itertools import groupby

import models
import pytest
from compilers import need
from support import SAMPLES, cli

import irparse


def captured(folder, *command, options=(), **environment):
    arguments = [sys.executable, "-m", "irparse", "capture", "-o", folder, *options, "--", sys.executable, *command]
    return subprocess.run(arguments, capture_output=True, text=True, env=os.environ | environment)


def levels(*timelines):
    return [level for level, _ in groupby(snapshot.level for timeline in timelines for snapshot in timeline)]


def test_a_tvm_model_is_followed_from_its_graph_to_llvm_ir(tmp_path):
    need("tvm")
    assert captured(tmp_path / "dump", SAMPLES / "models.py", "tvm").returncode == 0
    run = irparse.load(tmp_path / "dump")
    (main,) = [timeline for timeline in run.timelines if not timeline.nested]
    assert levels(main) == ["Relax", "TIR", "LLVM IR"]
    assert all(snapshot.module.complete for snapshot in run.snapshots) and not run.skipped
    assert main.snapshots[0].module.op_counts()["relax.matmul"] == 3
    assert "__tvm_ffi_fused_matmul_relu_add" in main.snapshots[-1].module.functions
    assert all(s.diff() is not None and s.seconds > 0 for s in run.snapshots if s.when == "after")
    assert run.after("FuseTIR").seconds > run.after("FuseTIRInner").seconds
    rows = {row["pass_name"]: row for row in json.loads(cli("passes", tmp_path / "dump", "--format", "json").out)}
    assert rows["FuseTIRInner"]["depth"] == rows["FuseTIR"]["depth"] + 1
    assert "Relax → TIR → LLVM IR" in cli("passes", tmp_path / "dump").out


def test_a_jax_model_is_followed_from_its_graph_to_llvm_ir(tmp_path):
    need("jax")
    folder = tmp_path / "my dumps"
    assert captured(folder, SAMPLES / "models.py", "jax", XLA_FLAGS="--xla_disable_hlo_passes=cse").returncode == 0
    run = irparse.load(folder)
    assert levels(*run.timelines) == ["stablehlo", "HLO", "LLVM IR"]
    assert all(snapshot.module.complete for snapshot in run.snapshots)
    assert run.snapshots[0].module.op_counts()["stablehlo.dot_general"] == 3
    assert any(timeline.snapshots[-1].module.find("llvm.fsub") for timeline in run.timelines[1:])
    assert "stablehlo → HLO → LLVM IR" in cli("passes", folder).out


def test_the_users_flags_exit_status_and_sitecustomize_survive(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("MINE = 7\n")
    script = "import os, sys, sitecustomize; print(os.environ['XLA_FLAGS']); sys.exit(sitecustomize.MINE)"
    done = captured(
        tmp_path / "dump", "-c", script, XLA_FLAGS="--xla_dump_hlo_pass_re=fus --mine", PYTHONPATH=str(tmp_path)
    )
    assert done.returncode == 7 and "nothing was captured" in done.stderr
    flags = shlex.split(done.stdout)
    assert flags[:2] == ["--xla_dump_hlo_pass_re=fus", "--mine"] and f"--xla_dump_to={tmp_path}/dump/xla" in flags
    assert "--xla_dump_hlo_pass_re=.*" not in flags


def test_named_passes_and_a_crash(tmp_path):
    need("tvm")
    script = "import os, models; models.compile_with_tvm(); os.kill(os.getpid(), 9)"
    options = ["--before", "FuseTIR", "--after", "FuseTIR,VectorizeLoop"]
    assert captured(tmp_path / "dump", "-c", script, options=options, PYTHONPATH=str(SAMPLES)).returncode == 137
    run = irparse.load(tmp_path / "dump")
    assert [(s.when, s.label) for s in run.snapshots] == [
        ("before", "FuseTIR"), ("after", "FuseTIR"), ("after", "tirx.VectorizeLoop"), (None, "codegen"),
    ]  # fmt: skip
    assert run.after("FuseTIR").diff() and run.after("VectorizeLoop").diff() is None


def test_a_directory_with_other_content_is_not_touched(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    status, _, err = cli("capture", "-o", tmp_path, "--", sys.executable, "-c", "print('ran')")
    assert status == 2 and "not empty" in err
    with pytest.raises(irparse.Error, match="not empty"), irparse.capture(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_the_context_manager_keeps_a_scripts_own_instruments_and_stops(tmp_path):
    tvm, seen = need("tvm"), []

    @tvm.ir.instrument.pass_instrument
    class Mine:
        def run_after_pass(self, module, info):
            seen.append(str(info.name))

    with irparse.capture(tmp_path):
        models.compile_with_tvm(instruments=[Mine()])
        need("tvm.relax").transform.LegalizeOps()(models.relax_mlp())
    models.compile_with_tvm()
    assert [s.pass_name for s in irparse.load(tmp_path).snapshots if s.when == "after"] == [*seen, "LegalizeOps"]


def test_the_context_manager_works_after_jax_has_started_and_stops(tmp_path):
    need("jax")
    models.compile_with_jax()
    with irparse.capture(tmp_path):
        models.compile_with_jax()
    models.compile_with_jax("transpose")
    run = irparse.load(tmp_path)
    assert [timeline.name for timeline in run.timelines if not timeline.nested] == ["jit_mlp"]
    assert run.after("fusion").diff()


def test_relay(tmp_path):
    relay, tvm = need("relay"), need("tvm")
    x = relay.var("x", shape=(4, 16))
    with irparse.capture(tmp_path), tvm.transform.PassContext(opt_level=3):
        relay.build(tvm.IRModule.from_expr(relay.nn.relu(relay.nn.dense(x, x))), "llvm")
    run = irparse.load(tmp_path)
    assert levels(run.after("FuseOps").timeline) == ["Relay", "TIR", "LLVM IR"]
    assert all(snapshot.module.complete for snapshot in run.snapshots)
    assert run.after("FuseOps").diff().moved


def test_a_manifest_of_version_1_opens_and_a_later_one_is_refused(tmp_path):
    (tmp_path / "000_A.relay").write_text((SAMPLES / "relay/mlp.relay").read_text())
    step = '{"file": "000_A.relay", "pass_name": "A", "when": "%s", "depth": 0, "seconds": %s, "label": ""}\n'
    manifest = (
        '{"version": 1, "every_pass": true}\n' + step % ("before", "null") + step % ("after", "0.5") + '{"file": "cut'
    )
    (tmp_path / "irparse-capture.jsonl").write_text(manifest)
    assert [(s.when, s.seconds, len(s.diff())) for s in irparse.load(tmp_path).snapshots] == [
        ("before", None, 0),
        ("after", 0.5, 0),
    ]
    (tmp_path / "irparse-capture.jsonl").write_text(manifest.replace('"version": 1', '"version": 3'))
    assert "version 3" in irparse.load(tmp_path).skipped[0].reason
