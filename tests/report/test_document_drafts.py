"""A draft says the same whatever its process drafted before."""

import json

import pytest
from support import SAMPLES, mlir

import irparse
from irparse.report.document_drafts import Drafter


@pytest.mark.parametrize("dump", ["tvm_dump_pass_ir", "logs/tvmc.log"])
def test_each_operation_has_its_own_type_and_attributes(dump):
    drafter = Drafter()
    for snapshot in irparse.load(SAMPLES / dump).snapshots:
        segments, outer = drafter.draft(snapshot.module, 10**9).body
        drafts = [outer, *(segment.piece for segment in segments if segment.piece)]
        for draft, piece in zip(drafts, snapshot.module.program.pieces, strict=True):
            for kind, node in zip(map(json.loads, draft.kinds), piece.nodes, strict=True):
                assert kind["attributes"].keys() == node.form.attrs.keys()
                if node.form.name == "tir.load":
                    assert kind["properties"].get("type", [""]) == [node.form.types[0].text]


@pytest.mark.parametrize("dump", ["xla_mlp", "xla_mixer", "mlir/stablehlo_locations.mlir"])
def test_each_operation_has_its_own_source(dump):
    drafter, placed = Drafter(), 0
    for module in (snapshot.module for snapshot in irparse.load(SAMPLES / dump).snapshots if snapshot.format != "llvm"):
        segments, outer = drafter.draft(module, 10**9).body
        drafts = [outer, *(segment.piece for segment in segments if segment.piece)]
        for op in module.walk():
            drafted, own = (drafts[op.part].sources or {op.index: None})[op.index], op.attribution
            line = own.frame and own.frame.line
            expected = (line, own.name, own.scope, own.inferred) if own.source or own.scope else None
            assert (drafted and (drafted.frame and drafted.frame.line, *drafted[1:3], drafted.inferred)) == expected
            placed += bool(line)
    assert placed


def test_one_location_under_two_calls_has_two_stacks():
    def function(name):
        return f'func.func private @{name}() {{\n  a.b loc("layer.py":3:0)\n  return\n}}\n'

    calls = mlir('call @f() : () -> () loc("model.py":7:0)', 'call @g() : () -> () loc("model.py":8:0)')
    segments, _ = Drafter().draft(irparse.parse(calls + function("f") + function("g")), 10**9).body
    stacks = [json.loads(segment.piece.sources[1].stack) for segment in segments[1:]]
    assert [[line for _, line, _ in stack] for stack in stacks] == [[3, 7], [3, 8]]
