"""A draft says the same whatever its process drafted before."""

import json

import pytest
from support import SAMPLES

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
