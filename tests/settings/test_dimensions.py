"""Symbolic sizes with values give the figures of the same program with fixed sizes."""

import json
import re

import pytest
from optional import need
from support import MODULES, SAMPLES, cli

import irparse

SYMBOLIC = SAMPLES / "symbolic"
# Two layers of 64 by 128 on n rows, then attention over 2n rows of 64.
MATMUL_FLOPS = 2 * 2 * 100 * 64 * 128 + 2 * 2 * 200 * 200 * 64

OLD_STYLE = """\
@I.ir_module
class Module:
    @T.prim_func
    def double(var_a: T.handle, var_b: T.handle):
        rows = T.int64()
        a = T.match_buffer(var_a, (rows, T.int64(4)))
        b = T.match_buffer(var_b, (rows, T.int64(4)))
        for i, j in T.grid(rows, T.int64(4)):
            b[i, j] = a[i, j] + a[i, j]

    @R.function
    def main(x: R.Tensor(("n", 4), dtype="float32"), y: R.Tensor(("m", 4), dtype="float32")):
        n = T.int64()
        m = T.int64()
        cls = Module
        p = R.call_tir(cls.double, (x,), out_sinfo=R.Tensor((n, 4), dtype="float32"))
        q = R.call_tir(cls.double, (y,), out_sinfo=R.Tensor((m, 4), dtype="float32"))
        return (p, q)
"""


@pytest.mark.parametrize("name", ["exported.txt", "relax.py", "fused.py"])
def test_sizes_take_their_values(name):
    run = irparse.load(SYMBOLIC / name, dims={"s77": 100})
    assert run.cost()["matmul_flops"].sum() == MATMUL_FLOPS
    assert run.memory().argument_bytes == 4 * (100 * 64 + 2 * 64 * 128)
    assert run.snapshots[0].module.text == irparse.load(SYMBOLIC / name).snapshots[0].module.text
    assert irparse.load(SYMBOLIC / name, dims={"s77": "max"}).memory().argument_bytes == 4 * (512 * 64 + 2 * 64 * 128)


def test_without_a_value_the_figure_is_missing_and_the_flag_is_named():
    status, out, err = cli("cost", SYMBOLIC / "fused.py", "--format", "json")
    assert status == 0 and None in [row["flops"] for row in json.loads(out)] and "--dim s77=" in err
    assert irparse.load(SYMBOLIC / "fused.py").snapshots[0].module.stats()["flops"] is None


def test_the_rules_file_gives_sizes_and_flags_override_it(tmp_path):
    (tmp_path / "r.toml").write_text("[dims]\ns77 = 7\n")
    arguments = ("memory", SYMBOLIC / "relax.py", "--rules", tmp_path / "r.toml", "--format", "json")
    sizes = [json.loads(cli(*arguments, *more).out)["argument_bytes"] for more in ((), ("--dim", "s77=8"))]
    assert sizes == [4 * (rows * 64 + 2 * 64 * 128) for rows in (7, 8)]


@pytest.mark.parametrize(
    ("dims", "cause"),
    [({"k": 3}, "no symbolic size 'k'"), ({"n": "max"}, "no upper bound"), ({"n": -1}, "whole number")],
)
def test_bad_sizes_are_refused(dims, cause):
    with pytest.raises(irparse.Error, match=cause):
        irparse.parse(OLD_STYLE, dims=dims)


@pytest.mark.parametrize("command", ["check", "compare", "cost", "diff", "memory", "stats"])
def test_a_size_has_to_occur_in_only_one_of_several_dumps(command, tmp_path):
    symbolic, fixed, rules = SYMBOLIC / "relax.py", MODULES["tvmscript"][0], tmp_path / "r.toml"
    rules.write_text('[[rule]]\nselect = "relax.nn.conv2d"\nmax = 0\nallow_absent = true\n')

    def ask(dim, *paths):
        return cli(command, *paths, "--rules", rules, "--dim", dim)

    for dim, paths in (("s77=8", (fixed, symbolic)), ("s77=max", (symbolic, fixed))):
        status, out, err = ask(dim, *paths)
        assert status in (0, 1) and "symbolic size '" not in out + err
    status, out, err = ask("s78=8", fixed, symbolic)
    assert status == 2 and "none of the dumps has a symbolic size 's78'" in out + err and "s77" in out + err
    if command != "compare":
        status, out, err = ask("s77=8", fixed)
        assert status == 2 and "has no symbolic size 's77'" in out + err


def test_a_kernel_takes_its_sizes_from_its_callers_where_they_agree():
    assert irparse.parse(OLD_STYLE, dims={"n": 5, "m": 5}).stats()["executed_flops"] == 2 * 5 * 4
    assert irparse.parse(OLD_STYLE, dims={"n": 5, "m": 6, "rows": 5}).stats()["executed_flops"] is None


@pytest.mark.parametrize("name", ["exported.txt", "relax.py", "fused.py"])
def test_renaming_a_size_is_no_change(name):
    text = (SYMBOLIC / name).read_text()
    old, renamed = irparse.parse(text), irparse.parse(text.replace("s77", "s31"))
    assert not irparse.diff(old, renamed) and old.fingerprint == renamed.fingerprint


def test_one_size_for_two_is_a_change():
    assert irparse.diff(irparse.parse(OLD_STYLE), irparse.parse(OLD_STYLE.replace("Tensor((m,", "Tensor((n,")))


def test_jax_polymorphism_agrees_with_fixed_shapes():
    jax, jnp = need("jax"), need("jax.numpy")

    def model(x, w, stack):
        heads = (x @ w).reshape(*x.shape[:2], 4, 16)
        scores = jnp.einsum("bnhd,bmhd->bhnm", heads, heads)
        scores = jax.nn.softmax(jnp.where(jnp.tril(jnp.ones(scores.shape[2:], bool)), scores, -1e9))
        mixed = jnp.einsum("bhnm,bmhd->bnhd", scores, heads).reshape(-1, 64)
        mixed = jax.lax.scan(lambda rows, layer: (jnp.tanh(rows @ layer), None), mixed, stack)[0]
        mixed = jnp.pad(jnp.concatenate([mixed, mixed[1:]]), ((1, 1), (0, 0)))
        mixed = jax.lax.cond(w[0, 0] > 0, lambda: mixed * 2, lambda: jnp.cumsum(mixed, 0))
        steps = jax.lax.scan(lambda carry, token: (carry, token @ w), 0.0, x.transpose(1, 0, 2))[1]
        strided = jax.lax.conv_general_dilated(x, stack[:3], (2,), "SAME", dimension_numbers=("NWC", "WIO", "NWC"))
        return steps, w[jnp.argmax(mixed, -1)] @ w, strided

    def exported(*sizes):
        shapes = (jax.ShapeDtypeStruct(shape, "float32") for shape in ((*sizes, 64), (64, 64), (5, 64, 64)))
        return jax.export.export(jax.jit(model))(*shapes).mlir_module()

    text = exported(*jax.export.symbolic_shape("b, n", constraints=["n <= 37"]))
    given, fixed = irparse.parse(text, dims={"b": 3, "n": "max"}), irparse.parse(exported(3, 37))
    assert given.cost()["matmul_flops"].sum() == fixed.cost()["matmul_flops"].sum() > 0
    assert given.memory().output_bytes == fixed.memory().output_bytes > 0
    assert not irparse.diff(irparse.parse(text), irparse.parse(re.sub(r"\bn\b", "length", text)))


def test_rows_of_unknown_cost_have_no_share_of_zero():
    assert "with an unknown share of the FLOPs" in cli("cost", SYMBOLIC / "relax.py", "--top", 2).out
