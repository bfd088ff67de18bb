import json

import pytest
from optional import need
from support import SAMPLES, cli, hlo

import irparse
from irparse.compilers.xla.sources import SOURCES

TABLES = """FileNames
1 "/project/model.py"
2 "/venv/site-packages/flax/linen/linear.py"

FunctionNames
1 "step"
2 "Dense.__call__"

FileLocations
1 {{file_name_id=1 function_name_id=1 line=7 end_line=7 column=1 end_column=2}}
2 {{file_name_id=2 function_name_id=2 line=287 end_line=287 column=1 end_column=2}}

StackFrames
1 {{file_location_id=1 parent_frame_id={0}}}
2 {{file_location_id=2 parent_frame_id={1}}}

"""
DOT = 'd = f32[4,4] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_name="jit(step)/jvp(Model)/up/dot_general" stack_frame_id=2}'


@pytest.mark.parametrize("parents", [(1, 2), (0, 1)], ids=["printed one too high", "printed as they are"])
def test_the_source_is_the_innermost_frame_of_the_users_code(parents):
    (dot,) = irparse.parse(hlo("x = f32[4,4] parameter(0)", f"ROOT {DOT}", before=TABLES.format(*parents))).find(
        "hlo.dot"
    )
    assert (dot.source.file, dot.source.line, dot.source.inferred, dot.scope) == (
        "/project/model.py",
        7,
        False,
        "Model/up",
    )
    assert [(frame.line, frame.name) for frame in dot.stack] == [(287, "Dense.__call__"), (7, "step")]


def test_a_copy_takes_the_source_of_what_it_serves_and_says_so():
    module = irparse.parse(
        hlo("x = f32[4,4] parameter(0)", DOT, "ROOT c = f32[4,4] copy(d)", before=TABLES.format(1, 2))
    )
    (copy,) = module.find("[inferred][category=copy]")
    assert (copy.source.line, copy.source.inferred, copy.scope) == (7, True, "Model/up")
    assert module.to_frame().set_index("name")["inferred"][["hlo.dot", "hlo.copy"]].tolist() == [False, True]
    assert module.find("hlo.parameter")[0].source is None


def test_a_called_computation_goes_on_from_its_caller():
    inner = 'inner {\n  p = f32[4] parameter(0)\n  ROOT t = f32[4] tanh(p), metadata={op_name="act/tanh"}\n}\n\n'
    call = 'ROOT c = f32[4] call(x), to_apply=inner, metadata={op_name="jit(f)/Model/jit(g)" source_file="m.py" source_line=3}'
    (tanh,) = irparse.parse(hlo("x = f32[4] parameter(0)", call, before=inner)).find("hlo.tanh")
    assert (tanh.scope, tanh.source.file, tanh.source.line) == ("Model/act", "m.py", 3)


def test_mlir_call_sites_give_the_stack():
    (op,) = irparse.parse(
        '%0 = "stablehlo.tanh"(%a) : (tensor<f32>) -> tensor<f32> loc(#loc3)\n'
        '#loc1 = loc("relu"("/venv/site-packages/jax/_src/nn.py":9:1))\n#loc2 = loc("step"("/project/model.py":7:1))\n'
        '#loc3 = loc("jit(step)/Model/act/tanh"(callsite(#loc1 at #loc2)))\n'
    ).find("stablehlo.tanh")
    assert (op.source.file, op.source.line, op.scope) == ("/project/model.py", 7, "Model/act")
    assert [frame.name for frame in op.stack] == ["relu", "step"]


@pytest.mark.parametrize(
    ("name", "path", "backward"),
    [
        ("jit(step)/jvp(Model)/while/body/closed_call/layers/qkv/dot_general", "Model/layers/qkv", False),
        ("jit(step)/transpose(jvp(Model))/while/body/closed_call/layers/qkv/dot_general", "Model/layers/qkv", True),
        ("jit(step)/transpose(jvp(Model))/jvp(Model)/checkpoint/rematted_computation/up/add", "Model/up", True),
        ("jit(step)/transpose(jvp(Model))/block1/jvp(Model)/block1/mul", "Model/block1", True),
        ("jit(step)/jvp(Model)/attn/bqhd,bkhd->bhqk/dot_general", "Model/attn", False),
        ("jit(step)/jvp(Model)/embed/jit(_take)/gather", "Model/embed", False),
        ("jit(step)/vmap(Model/head)/cond/branch_1_fun/mul;jit(step)/other/add", "Model/head", False),
        ("jit(f)/jit(main)/block/dot_general[precision=a/b]", "block", False),
        ("jit(step)/transpose(jvp(jit(log_softmax)))/add_any", "", True),
        ("state[0].mu['params']", "", False),
        ("gradient_tape/model/dense/MatMul", "model/dense", True),
    ],
)
def test_a_layer_leaves_out_transformations_and_the_primitive(name, path, backward):
    layer = SOURCES[0].layer(name)
    assert ("/".join(layer.path), layer.backward) == (path, backward)


def test_what_find_prints_as_a_source_selects_it():
    path = SAMPLES / "xla_mixer"
    rows = json.loads(cli("find", path, "hlo.dot", "--format", "json").out)
    module = irparse.load(path).snapshots[-1].module
    for row in rows:
        assert row["line"] in [op.location.line for op in module.find(f'hlo.dot[source="{row["source"]}"]')]
    assert "mixer.py:14" in cli("find", path, "hlo.dot").out
    assert module.find("hlo.dot[source=mixer.py:14]") == module.find("hlo.dot[scope$=/up]") != []
    assert module.find("hlo.dot[source=ixer.py:14], hlo.dot[source=mixer.py:1]") == []
    assert len(module.find("hlo.dot[stack=linear.py]")) == len(rows)


@pytest.mark.parametrize("stage", ["lowered", "compiled"])
def test_the_lines_of_dots_are_those_of_the_jaxprs_tracebacks(stage):
    jax = need("jax")
    need("flax")
    import mixer

    step, arguments = mixer.training_step()
    traced = jax.jit(step).trace(*arguments)
    dots = (eqn for eqn in traced.jaxpr.eqns if eqn.primitive.name == "dot_general")
    lines = {
        next(f.line_num for f in eqn.source_info.traceback.frames if f.file_name.endswith("mixer.py")) for eqn in dots
    }
    module = irparse.parse(traced.lower() if stage == "lowered" else traced.lower().compile())
    assert {op.source.line for op in module.find("[category=matmul]")} == lines
    assert "Mixer/block2/down" in {op.scope for op in module.find("[category=matmul]")}
