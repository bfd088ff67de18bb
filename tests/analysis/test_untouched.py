"""Leaving out what a pass did not touch changes no diff and no history."""

import random
from dataclasses import replace
from functools import partial
from itertools import pairwise

import pytest
from support import SAMPLES

import irparse
from irparse.analysis import untouched
from irparse.analysis.diff import diff_modules
from irparse.analysis.lineage.step import Step

SIZE = 400
of_a_pass = partial(diff_modules, of_one_compilation=True)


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
    diff = of_a_pass(before, after)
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

    diff = of_a_pass(module("sine", "cosine"), module("cosine", "sine"))
    assert names(change.new for change in diff.changed) == ["v1", "w"]


def links_in(step, part):
    """Spell out the stretches of `back_from_all`, and hold each link to that of `back`."""
    links = []
    for link, length, stride in step.back_from_all(part):
        *calls, (old_part, first) = link.path if link else [(0, 0)]
        links += (link and replace(link, path=(*calls, (old_part, first + at * stride))) for at in range(length))
    assert links == [step.back(((part, index),)) for index in range(len(step.new.program.pieces[part].nodes))]
    return links


def test_xlas_passes_give_the_same_diffs_and_origins(monkeypatch):
    modules = [s.module for s in irparse.load(SAMPLES / "xla_mlp").snapshots if s.format == "hlo"]

    def answers(least_size):
        monkeypatch.setattr(untouched, "LEAST_SIZE", least_size)
        found, skipped = [], 0
        for old, new in pairwise(modules):
            step, parts = Step(old.program, new.program), range(len(new.program.pieces))
            found += of_a_pass(old, new).rows(), [links_in(step, part) for part in parts]
            entries = [module.functions[list(module.functions)[-1]].part for module in (old, new)]
            is_skipped = untouched.untouched(old.program, entries[0], new.program, entries[1]) is not None
            skipped += is_skipped and old.text != new.text
        return found, skipped

    (quick, skipped), (thorough, none) = answers(0), answers(10**9)
    assert quick == thorough and skipped > none == 0


def test_names_that_another_compilation_shifted_are_not_trusted():
    def model(scales):
        ops, last = {"x": ("parameter", ["0"])}, "x"
        for layer, scale in enumerate(scales):
            ops[f"c{layer}"] = "constant", [f"{{{scale}, 0, 0, 0}}"]
            ops[f"v{layer}.0"] = "multiply", [last, f"c{layer}"]
            ops |= {f"v{layer}.{at}": ("negate", [f"v{layer}.{at - 1}"]) for at in range(1, 9)}
            last = f"v{layer}.8"
        return parsed(ops)

    diff = irparse.diff(model(range(30)), model([99, *range(30)]))
    assert len(diff.added) == 10 and len(diff.changed) < 5


def test_a_fusions_copy_of_an_untouched_constant_has_its_origin():
    chain = "".join(f"  v{at} = f32[4] negate(v{at - 1})\n" for at in range(1, SIZE))
    splat = "  c{0} = f32[] constant(2)\n  b{0} = f32[4] broadcast(c{0}), dimensions={{}}\n".format
    start = f"ENTRY main {{\n  v0 = f32[4] parameter(0)\n{chain}{splat(0)}  k = f32[4] add(v{SIZE - 1}, b0)\n"
    end = ', metadata={op_name="mul"}\n}\n'
    fused = f"fused {{\n  p = f32[4] parameter(0)\n{splat(1)}  ROOT m1 = f32[4] multiply(p, b1){end}"
    old = irparse.parse(f"HloModule m\n\n{start}  ROOT m0 = f32[4] multiply(k, b0){end}")
    new = irparse.parse(f"HloModule m\n\n{fused}\n{start}  ROOT f = f32[4] fusion(k), kind=kLoop, calls=fused{end}")
    (constant,), (copy, _) = old.find("hlo.constant"), new.find("hlo.constant")
    link = Step(old.program, new.program).back(((copy.part, copy.index),))
    assert link.path == ((constant.part, constant.index),)
