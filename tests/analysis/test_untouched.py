"""Leaving out what a pass did not touch changes no diff and no history."""

import random
from itertools import pairwise

import pytest
from support import SAMPLES

import irparse
from irparse.analysis import untouched
from irparse.analysis.lineage.step import Step

SIZE = 400


def graph(choose):
    """Return the kind and the operands of each instruction, by its name."""
    ops = {"v0": ("parameter", ["0"])}
    for at in range(1, SIZE):
        kind = choose.choice(["add", "subtract", "multiply", "maximum"])
        ops[f"v{at}"] = kind, [f"v{at - 1}", f"v{choose.randrange(max(at - 9, 0), at)}"]
    return ops


def parsed(ops):
    lines = [f"  {name} = f32[4] {kind}({', '.join(operands)})" for name, (kind, operands) in ops.items()]
    lines[-1] = lines[-1].replace("  ", "  ROOT ", 1)
    return irparse.parse("HloModule m\n\nENTRY main {\n" + "\n".join(lines) + "\n}\n")


def names(ops):
    return sorted(op.results[0].name for op in ops)


@pytest.mark.parametrize("seed", range(10))
def test_each_edit_among_untouched_operations_is_found(seed):
    choose = random.Random(seed)
    old = graph(choose)
    rewired, wrapped, replaced = (choose.randrange(start, start + 80) for start in (20, 140, 260))
    new = {}
    for at, (name, (kind, operands)) in enumerate(old.items()):
        if at == wrapped:
            new["fresh"] = "negate", operands[:1]
        edits = {rewired: (kind, [operands[0], "v0"]), wrapped: (kind, ["fresh", *operands[1:]])}
        new[name] = ("power", operands) if at == replaced else edits.get(at, (kind, operands))
    before, after = parsed(old), parsed(new)
    assert len(untouched.untouched(before.program, 1, after.program, 1).inner) > SIZE * 3 // 4
    diff = irparse.diff(before, after)
    assert (names(diff.added), names(diff.removed), diff.moved) == (["fresh", f"v{replaced}"], [f"v{replaced}"], [])
    assert names(change.new for change in diff.changed) == sorted([f"v{rewired}", f"v{wrapped}"])
    kept = [op for op in after.find("hlo.*") if op not in diff.added]
    assert [diff.origin(op).results[0].name for op in kept] == [op.results[0].name for op in kept]


def test_an_unchanged_call_of_a_function_that_was_swapped_is_found():
    def module(first, second):
        bodies = "".join(
            f"{name} {{\n  p = f32[4] parameter(0)\n  ROOT r = f32[4] {kind}(p)\n}}\n\n"
            for name, kind in (("f", first), ("g", second))
        )
        chain = "".join(f"  v{at} = f32[4] negate(v{at - 1})\n" for at in range(2, SIZE))
        calls = f"  v1 = f32[4] call(v0), to_apply=f\n{chain}  ROOT w = f32[4] call(v{SIZE - 1}), to_apply=g\n"
        return irparse.parse(f"HloModule m\n\n{bodies}ENTRY main {{\n  v0 = f32[4] parameter(0)\n{calls}}}\n")

    diff = irparse.diff(module("sine", "cosine"), module("cosine", "sine"))
    assert names(change.new for change in diff.changed) == ["v1", "w"]


def test_xlas_passes_give_the_same_diffs_and_origins(monkeypatch):
    modules = [s.module for s in irparse.load(SAMPLES / "xla_mlp").snapshots if s.format == "hlo"]

    def answers(least_size):
        monkeypatch.setattr(untouched, "LEAST_SIZE", least_size)
        found, skipped = [], 0
        for old, new in pairwise(modules):
            step, parts = Step(old.program, new.program), range(len(new.program.pieces))
            found += irparse.diff(old, new).rows(), [step.back_from_all(part) for part in parts]
            entries = [module.functions[list(module.functions)[-1]].part for module in (old, new)]
            is_skipped = untouched.untouched(old.program, entries[0], new.program, entries[1]) is not None
            skipped += is_skipped and old.text != new.text
        return found, skipped

    (quick, skipped), (thorough, none) = answers(0), answers(10**9)
    assert quick == thorough and skipped > none == 0
