"""What a dump shares with the one before is not searched again, and still no marker is missed."""

import io
import random

import pytest

from irparse.dumps import segments


@pytest.mark.parametrize("block", [50, 700, 1 << 19])
def test_a_marker_is_found_at_any_place_in_a_dump_that_is_otherwise_a_repeat(block, monkeypatch):
    monkeypatch.setattr(segments, "_STEP", 16)
    monkeypatch.setattr(segments, "_BLOCK", block)
    # The needle of the first marker counts as rare however short the dumps are.
    monkeypatch.setattr(segments, "_SAMPLE", 1 << 24)
    chance = random.Random(0)
    lines = []
    for _ in range(200):
        dump = [f"  %{n} = arith.constant {n} : i32\n" for n in range(12)]
        for line in chance.sample(['--- Print "x" ---\n', "  return\n", "\n", "", ""], 2):
            at = chance.randrange(len(dump) + 1)
            dump[at : at + chance.randrange(2)] = [line] if line else []
        lines += ("// -----// IR Dump After cse //----- //\n", *dump)
    text = "".join(lines).encode()
    _, *found = segments.segments(io.BytesIO(text))
    assert [each.line for each in found] == [at + 2 for at, line in enumerate(lines) if "---" in line]
    assert all(text.startswith(each.body, each.offset) for each in found)
    assert sum(each.marker.pass_name == "x" for each in found) > 50
