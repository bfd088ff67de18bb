"""Python and the commands answer from the same snapshot."""

import json
import shutil

import pytest
from support import SAMPLES, cli

import irparse


@pytest.mark.parametrize("name", ["tvm_mlp", "xla_mlp", "xla_mixer", "lmhlo_gpu"])
def test_a_run_answers_as_the_commands_do(name):
    run = irparse.load(SAMPLES / name)
    rows = json.loads(cli("cost", SAMPLES / name, "--format", "json").out)
    assert list(run.cost()["kernel"]) == [row["kernel"] for row in rows] != []
    assert run.memory().to_dict() == json.loads(cli("memory", SAMPLES / name, "--format", "json").out)


@pytest.mark.parametrize("content", [b"", b"HloModule m\n???\n", b"\0\1\2\xff" * 100])
@pytest.mark.parametrize("command", ["cost", "memory"])
def test_a_lost_end_is_not_replaced_by_an_earlier_snapshot(tmp_path, command, content):
    dump = shutil.copytree(SAMPLES / "xla_mlp", tmp_path / "dump")
    (last,) = dump.glob("*jit_mlp*after_optimizations.txt")
    last.write_bytes(content)
    status, out, err = cli(command, dump)
    assert (status, out) == (2, "") and f"{last.name}: the last snapshot cannot be read" in err


def test_cost_is_read_before_loops_become_branches(tmp_path):
    head = "func.func @main(%a: tensor<4x4xf32>, %c: i1) {\n  %lo = arith.constant 0 : index\n  %hi = arith.constant 9 : index\n  %by = arith.constant 1 : index\n"
    work = "%p = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>"
    loop = f"{head}  scf.for %i = %lo to %hi step %by {{\n    {work}\n  }}\n  return\n}}\n"
    branches = f"{head}  cf.br ^bb1\n^bb1:\n  {work}\n  cf.cond_br %c, ^bb1, ^bb2\n^bb2:\n  return\n}}\n"
    header = "// -----// IR Dump After {} (x) //----- //\n"
    (tmp_path / "log").write_text(header.format("CSE") + loop + header.format("SCFToControlFlow") + branches)
    assert irparse.load(tmp_path / "log").cost()["matmul_flops"].sum() == 9 * 2 * 4**3


def test_shared_memory_comes_from_a_later_snapshot_only_where_cost_stepped_back(tmp_path):
    def module(attributes, body):
        start = "%n = arith.constant 9 : i32\n    %one = arith.constant 1 : i32"
        return f'module attributes {{"ttg.num-warps" = 4 : i32{attributes}}} {{\n  tt.func public @k(%c: i1) {{\n    {start}\n{body}\n    tt.return\n  }}\n}}\n'

    loop = "    scf.for %i = %one to %n step %one : i32 {\n    }"
    branches = "    cf.br ^bb1\n  ^bb1:\n    cf.cond_br %c, ^bb1, ^bb2\n  ^bb2:"
    dumps = {"CSE": module("", loop), "LICM": module("", loop), "SCFToControlFlow": module("", branches), "Allocate": module(", ttg.shared = 64 : i32", branches)}  # fmt: skip
    (tmp_path / "log").write_text("".join(f"// -----// IR Dump After {name} (x) //----- //\n{text}" for name, text in dumps.items()))  # fmt: skip

    def shared(*flags):
        return json.loads(cli("cost", tmp_path / "log", "--format", "json", *flags).out)[0]["shared_bytes"]

    assert [shared(), shared("--after", "CSE"), shared("--after", "SCFToControlFlow")] == [64, None, None]
