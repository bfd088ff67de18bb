"""The floor of the time, and the findings of `advise`, in the gate and in `compare`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from optional import need
from support import SAMPLES, cli, hlo

import irparse

DEVICE = """[device]
name = "toy"
memory_bytes = "16GiB"
memory_bandwidth = 1e12
flops = 1e12
[device.matmul_flops]
tf32 = 1e13
f32 = 1e12
"""
MATMUL = 2 * 4096**3


def matmul(precision="default", line=7):
    dot = (
        "ROOT d = f32[4096,4096] dot(a, a), lhs_contracting_dims={1}, rhs_contracting_dims={0}, "
        f'operand_precision={{{precision},{precision}}}, metadata={{source_file="model.py" source_line={line}}}'
    )
    Path(name := f"{precision}_{line}.hlo").write_text(hlo("a = f32[4096,4096] parameter(0)", dot))
    return name


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.toml").write_text(DEVICE)


def test_init_guards_the_time_and_the_findings():
    assert "not guarded" not in cli("init", matmul(), "--device", "toy.toml", "--rules", "ci/r.toml").out
    assert irparse.check(matmul(), "ci/r.toml")
    time, finding = irparse.check(matmul("highest"), "ci/r.toml").failures
    assert (time.baseline, time.found) == pytest.approx((MATMUL / 1e13, MATMUL / 1e12))
    assert [(each.name, each.new, each.source_line) for each in finding.offenders] == [("slow_precision", True, 7)]
    status, _, err = cli("check", matmul("highest"), "--rules", "ci/r.toml", "--device", "h100")
    assert status == 2 and "device was toy" in err


@pytest.mark.parametrize(("limit", "holds"), [("14ms", True), ("13ms", False), (0.014, True)])
def test_a_limit_on_the_time(limit, holds):
    rules = {"device": "toy.toml", "rule": [{"metric": "roofline_seconds", "max": limit}]}
    assert irparse.check(matmul(), rules).ok == holds


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"metric": "roofline_seconds"}, "names no device"),
        ({"finding": "does_not_fit"}, "names no device"),
        ({"finding": "upcats"}, "Did you mean 'upcast'"),
    ],
)
def test_what_cannot_be_looked_for_does_not_pass(rule, message):
    with pytest.raises(irparse.Error, match=message):
        irparse.check(matmul(), [rule | {"max": 1}])


@pytest.mark.parametrize("kind", ["does_not_fit", "upcast", "large_temporary"])
def test_a_size_without_a_value_rules_out_no_finding(kind):
    dump, rules = SAMPLES / "symbolic/relax.py", {"device": "toy.toml", "rule": [{"finding": kind, "max": 0}]}
    with pytest.raises(irparse.Error, match="--dim s77=N"):
        irparse.check(dump, rules)
    assert irparse.check(dump, rules | {"dims": {"s77": 128}}).ok
    assert irparse.check(dump, [{"finding": "host_call", "max": 0}]).ok


def test_a_loop_of_unknown_length_does_not_hide_a_finding():
    state, dot = "(f32[512,512], pred[])", "lhs_contracting_dims={1}, rhs_contracting_dims={0}"
    Path("loop.hlo").write_text(
        hlo(
            "a = f32[4096,4096] parameter(0)",
            f"s = {state} parameter(1)",
            f"d = f32[4096,4096] dot(a, a), {dot}",
            f"w = {state} while(s), condition=test, body=step",
            f"ROOT t = (f32[4096,4096], {state}) tuple(d, w)",
            before=f"""test {{
  s = {state} parameter(0)
  ROOT p = pred[] get-tuple-element(s), index=1
}}

step {{
  s = {state} parameter(0)
  x = f32[512,512] get-tuple-element(s), index=0
  p = pred[] get-tuple-element(s), index=1
  y = f32[512,512] dot(x, x), {dot}, operand_precision={{highest,highest}}
  ROOT t = {state} tuple(y, p)
}}

""",
        )
    )

    def check(kind, **settings):
        return irparse.check("loop.hlo", {"device": "toy.toml", "rule": [{"finding": kind, "max": 0}], **settings})

    with pytest.raises(irparse.Error, match="give --trips"):
        check("slow_precision")
    assert check("slow_precision", trips=1).ok and not check("slow_precision", trips=100).ok
    assert check("copy_in_loop").ok


def test_a_peak_that_is_known_in_part_is_not_said_to_fit():
    Path("open.hlo").write_text(
        hlo("a = f32[64] parameter(0)", 'ROOT b = f32[?] custom-call(a), custom_call_target="f"')
    )
    with pytest.raises(irparse.Error, match="not fully known"):
        irparse.check("open.hlo", {"device": "toy.toml", "rule": [{"finding": "does_not_fit", "max": 0}]})


@pytest.mark.parametrize("split_without_a_word", ["torch_compile_debug", "logs/torch_compile.log"])
def test_graph_breaks_that_were_not_logged_do_not_pass(split_without_a_word):
    rules = [{"finding": "graph_break", "max": 0}]
    with pytest.raises(irparse.Error, match="no record of graph breaks"):
        irparse.check(SAMPLES / split_without_a_word, rules)
    assert "not guarded: some kinds of finding" in cli("init", SAMPLES / split_without_a_word).out
    assert irparse.check(SAMPLES / "inductor/cpp.log", rules).ok
    assert irparse.check(SAMPLES / "fx/exported.txt", rules).ok


@pytest.mark.parametrize(
    ("body", "breaks"),
    [
        ("return x.sin()", False),
        ("print(); return x.sin()", True),
        ("y = x.sin(); print(); return y", True),
        ("for _ in range(2): print(sine(x).ndim)", True),
    ],
)
def test_a_break_that_leaves_one_graph_does_not_pass(body, breaks):
    need("torch")
    call = "torch.compile(f, backend='eager')(torch.ones(4))"
    Path("model.py").write_text(f"import torch\ndef sine(x): return x.sin()\ndef f(x):\n    {body}\n{call}")
    logging = os.environ | {"TORCH_LOGS": "graph_code"}
    done = subprocess.run([sys.executable, "model.py"], env=logging, capture_output=True, check=True)
    Path("compile.log").write_bytes(done.stderr)
    Path("irparse.toml").write_text('[[rule]]\nfinding = "graph_break"\nmax = 0\n')
    assert len(irparse.load("compile.log").timelines) == 1
    code, out, _ = cli("check", "compile.log")
    assert (code, "no record of graph breaks" in out) == ((2, True) if breaks else (0, False))


def test_compare_shows_both_floors_and_the_new_findings():
    answer = json.loads(cli("compare", matmul(), matmul("highest"), "--device", "toy.toml", "--format", "json").out)
    assert answer["figures"]["roofline_seconds"] == pytest.approx({"a": MATMUL / 1e13, "b": MATMUL / 1e12})
    assert [finding["kind"] for finding in answer["new_findings"]] == ["slow_precision"]
    moved = irparse.compare(*(irparse.load(matmul("highest", line), device="toy.toml") for line in (7, 9)))
    assert not moved.modules[0].new_findings
