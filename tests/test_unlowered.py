import json

from compilers import need
from support import SAMPLES, cli

import irparse


def test_the_operators_of_a_failed_build_are_listed_with_their_lines():
    path = SAMPLES / "logs/tvm_failure.log"
    rows = json.loads(cli("unlowered", path, "--format", "json").out)
    assert [row["name"] for row in rows] == [
        "relax.permute_dims",
        "relax.nn.conv2d",
        "relax.add",
        "relax.nn.leakyrelu",
        "relax.permute_dims",
    ]
    assert {row["lowered_by"] for row in rows} == {"LegalizeOps"}
    lines = path.read_text().split("\n")
    assert all(row["name"].replace("relax.", "R.") in lines[row["line"] - 1] for row in rows)


def test_nothing_is_found_once_legalization_has_run(tvm_run):
    legalized = tvm_run.after("LegalizeOps").index
    assert all(not irparse.unlowered(snapshot.module) for snapshot in tvm_run.snapshots[legalized:])
    assert "will accept every operator" in cli("unlowered", SAMPLES / "tvm_mlp").out


def test_what_the_build_lowers_itself_is_listed_only_after_it_has_run():
    def lowerings(*lines):
        body = "".join(
            f"    {line}\n"
            for line in (
                *lines,
                "y = R.call_tir(f, (x,))",
                "y = R.match_cast(y, R.Tensor(ndim=1))",
                "z = R.sort(y)",
                "return z",
            )
        )
        return [by for _, by in irparse.unlowered(irparse.parse(f"@R.function\ndef main(x, f):\n{body}"))]

    assert lowerings() == ["DispatchSortScan"]
    assert lowerings("shape_heap = R.null_value()") == ["CallTIRRewrite", "DispatchSortScan"]


def test_legalize_ops_is_named_only_for_what_it_can_lower():
    tvm = need("tvm")
    need("tvm.relax")
    names = [name.removeprefix("relax.") for name in tvm.ir.Op.list_op_names() if name.startswith("relax.")]
    body = "".join(f"    y{n} = R.{name}(x)\n" for n, name in enumerate(names))
    found = irparse.unlowered(irparse.parse(f"@R.function\ndef main(x):\n{body}    return x\n"))
    claimed = [tvm.ir.Op.get(op.name) for op, by in found if by == "LegalizeOps"]
    assert len(claimed) > 100
    assert [op.name for op in claimed if op.get_attr("FLegalize") is None is op.get_attr("FCallPacked")] == []
