import json
import sys

import pytest
from optional import need
from support import SAMPLES, cli, hlo

DUMP = SAMPLES / "tvm_mlp"


def lacks(word):
    return "sh", "-c", f'! grep -q {word} "$0"', "{}"


@pytest.mark.parametrize(
    ("word", "name", "file"),
    [("op_pattern", "AnnotateTIROpPattern", "005"), ("Primitive", "FuseOps", "007"), ("alloc_storage", "StaticPlanBlockMemory", "022")],
)  # fmt: skip
def test_the_first_failing_snapshot_is_found_even_if_later_ones_pass(word, name, file):
    status, out, _ = cli("bisect", DUMP, "--format", "json", "--", *lacks(word))
    answer = json.loads(out)
    assert (status, answer["pass_name"], answer["line"]) == (0, name, 1)
    assert answer["path"] == str(DUMP / f"{file}_{name}.py")


def test_the_next_commands_are_printed():
    out = cli("bisect", DUMP, "--", *lacks("Primitive")).out
    assert 'disabled_pass=["FuseOps"]' in out
    assert f"irparse diff {DUMP} --snapshot 7" in out
    assert f"irparse reduce {DUMP} --snapshot 7 -o small.py -- sh -c" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((DUMP, "--", "true"), "fails on no snapshot"),
        ((DUMP, "--", "false"), "fails whatever it is given"),
        (("--", "true"), "passes as it is"),
        (("--", "false"), "no pass that can be turned off"),
        (("--", "cat", "{}"), "name a dump"),
    ],
)
def test_a_command_that_says_nothing_is_an_error(words, message):
    status, _, err = cli("bisect", *words)
    assert (status, message in err) == (2, True), err


def test_a_failure_that_does_not_repeat_blames_no_pass(tmp_path):
    status, _, err = cli("bisect", "--", "sh", "-c", 'test -e "$0" || { touch "$0"; exit 1; }', tmp_path / "ran")
    assert (status, "its failure is not reliable" in err) == (2, True), err


SLOW_WHEN_IT_WORKS = r"""
case "$XLA_FLAGS" in
  *disable*) sleep 9; exit 0;;
  *dump_to*) folder=$(echo "$XLA_FLAGS" | sed 's/.*dump_to=\([^ ]*\).*/\1/'); mkdir -p "$folder"; cp "$0"/* "$folder";;
esac
exit 1
"""


def test_runs_that_time_out_are_not_called_failures(tmp_path):
    for step, name in enumerate(("abs", "negate")):
        text = hlo("a = f32[4] parameter(0)", f"ROOT b = f32[4] {name}(a)")
        (tmp_path / f"module_0000.m.000{step}.main.after_pass{step}.before_pass{step + 1}.txt").write_text(text)
    status, _, err = cli("bisect", "--timeout", "0.3", "--", "sh", "-c", SLOW_WHEN_IT_WORKS, tmp_path)
    assert (status, "ran out of time without pass1" in err) == (2, True), err


TWO_PASSES = """
import tvm
from tvm import relax

def marking(name, key):
    return tvm.transform.module_pass(lambda module, _: module.with_attr(key, 1), opt_level=0, name=name)

x = relax.Var("x", relax.TensorType((4,), "float32"))
module = tvm.IRModule({"main": relax.Function([x], x, x.ty)})
module = tvm.transform.Sequential([marking("Tidy", "fine"), marking("Tidy", "wrong"), marking("Lower", "low")])(module)
if "low" not in module.attrs:
    raise RuntimeError("cannot generate code")
assert "wrong" not in module.attrs
"""


def test_the_guilty_run_of_a_pass_is_named_and_a_needed_pass_is_not(tmp_path):
    need("tvm")
    (tmp_path / "program.py").write_text(TWO_PASSES)
    status, out, err = cli("bisect", "--format", "json", "--", sys.executable, tmp_path / "program.py")
    assert status == 0, err
    assert [json.loads(out)[key] for key in ("pass_name", "pass_run", "other_passes")] == ["Tidy", 2, []]


def test_a_last_format_is_ours_unless_one_comes_before_the_command():
    test = ("sh", "-c", 'grep -q Primitive "$0" && echo "error: $# more words" && exit 1 || true', "{}")
    assert json.loads(cli("bisect", DUMP, "--", *test, "--format", "json").out)["pass_name"] == "FuseOps"
    assert "error: 2 more words" in cli("bisect", DUMP, "--format", "table", "--", *test, "--format", "json").out
