import json
import shutil

import pytest
from support import SAMPLES, cli

import irparse


@pytest.mark.parametrize(
    "name", ["tvm_mlp", "xla_mlp", "logs/iree_before_after.log", "logs/tvmc.log", "llvm/print_after_all.log"]
)
def test_a_run_does_not_differ_from_itself(name):
    comparison = irparse.compare(irparse.load(SAMPLES / name), irparse.load(SAMPLES / name))
    assert comparison.first_divergence is None and not comparison


@pytest.mark.parametrize("order", [1, -1])
def test_a_disabled_pass_is_the_first_divergence(xla_run, order):
    comparison = irparse.compare(*[xla_run, irparse.load(SAMPLES / "xla_mlp_no_fusion")][::order])
    assert comparison.first_divergence.pass_name == "fusion"
    assert comparison.first_divergence.diff() and comparison.modules[0].final_diff()


def test_missing_and_renumbered_dumps_are_no_divergence(tmp_path, tvm_run):
    for file in (SAMPLES / "tvm_mlp").iterdir():
        number, _, rest = file.name.partition("_")
        if "FuseOps" not in rest:
            shutil.copy(file, tmp_path / f"{int(number) + 1000}_{rest}")
    assert not irparse.compare(tvm_run, irparse.load(tmp_path))


@pytest.mark.parametrize(("first", "expected"), [(0, None), (5, "AnnotateTIROpPattern")])
def test_a_pass_that_gives_another_result(tmp_path, tvm_run, first, expected):
    for file in (SAMPLES / "tvm_mlp").iterdir():
        text = file.read_text()
        (tmp_path / file.name).write_text(text.replace("16", "32") if int(file.name[:3]) >= first else text)
    assert irparse.compare(tvm_run, irparse.load(tmp_path)).first_divergence.pass_name == expected


def test_modules_are_paired_by_name_and_the_rest_is_listed(tmp_path):
    for file in [*(SAMPLES / "xla_mlp").glob("*.txt"), *(SAMPLES / "lmhlo_gpu").glob("*.txt")]:
        shutil.copy(file, tmp_path / file.name.replace("0000.jit_mlp.", "0007.jit_mlp."))
    comparison = irparse.compare(irparse.load(tmp_path), irparse.load(SAMPLES / "xla_mlp"))
    assert [timeline.name for timeline in comparison.only_in_a] == ["jit_mlp_step"]
    assert comparison.first_divergence is None and comparison


def test_the_command():
    status, out, _ = cli("compare", SAMPLES / "xla_mlp", SAMPLES / "xla_mlp_no_fusion", "--format", "json")
    assert (status, json.loads(out)["first_divergence"]["pass_name"]) == (1, "fusion")
    assert cli("compare", SAMPLES / "xla_mlp", SAMPLES / "xla_mlp")[:2] == (0, "no difference in 1 module\n")


def test_the_order_in_which_threads_print_nameless_functions_is_no_divergence(tmp_path):
    functions = [f"util.initializer {{\n  a.{name}\n}}\n" for name in "bc"]
    whole = "module {\n" + "".join(f"  {line}\n" for line in "".join(functions).splitlines()) + "}\n"
    for name, order in (("a", functions), ("b", functions[::-1])):
        (tmp_path / name).write_text(
            "".join(f"// -----// IR Dump After P (p) //----- //\n{text}" for text in (whole, *order, whole))
        )
    assert not irparse.compare(irparse.load(tmp_path / "a"), irparse.load(tmp_path / "b"))
