"""The view of one diff, and keeping one's place in the report, in Chromium."""
# ruff: noqa: F811

from browser import (  # noqa: F401
    CHOSEN_IN_SIGHT,
    browser,
    chosen_line,
    jumps_in_long_change,
    opened,
    settled,
    write_long_change,
    write_steps,
)
from support import SAMPLES, cli, hlo

import irparse

SCROLL_TO = "top => document.getElementById('view').scrollTop = top"
LINES_OF_NODES = "nodes => nodes.map(node => node.getAttribute('href').replace(/graph=\\d+/, ''))"
FIRST_IN_SIGHT = "document.elementFromPoint(1000, 200).closest('.line')?.dataset.line"


def test_a_line_is_in_sight_from_a_link_the_drawing_and_a_history(opened, tmp_path):
    jumps = list(jumps_in_long_change(tmp_path / "dump"))
    opened().set_viewport_size({"width": 1280, "height": 560})
    reached = [opened(link).evaluate(CHOSEN_IN_SIGHT, clicked) for link, clicked, _ in jumps]
    assert reached == [line for _, _, line in jumps]


def test_the_same_line_can_be_gone_to_again(opened, tmp_path):
    line = write_long_change(tmp_path / "dump")[100]
    # The first click also closes the drawing, and the second follows the link that is shown.
    page = opened(f"#view=pass&module=0&pass=1&graph=1&line={line}")
    for _ in range(2):
        page.evaluate(SCROLL_TO, 0)
        page.locator(".history a").last.click()
        assert page.evaluate(CHOSEN_IN_SIGHT) == line


def test_a_reload_keeps_the_place(opened, tmp_path):
    write_long_change(tmp_path / "dump")
    page = opened("#view=pass&pass=1")
    page.evaluate(SCROLL_TO, 9000)
    page.locator(".line").last.wait_for()
    while not (line := page.evaluate(FIRST_IN_SIGHT)) or not page.evaluate("history.state.place"):
        page.wait_for_timeout(50)
    page.wait_for_timeout(300)
    line = page.evaluate(FIRST_IN_SIGHT)
    page.reload()
    assert settled(page).evaluate(FIRST_IN_SIGHT) == line


def test_a_list_names_the_metric_that_its_chart_shows(opened, tmp_path):
    write_steps(tmp_path / "dump", hlo("a = f32[4] parameter(0)", "ROOT b = f32[4] negate(a)"))
    page = opened("#view=overview")
    for metric in ("kernels", "ops", "kernels", "ops"):
        page.select_option("#metric", metric)
        assert settled(page).input_value("#metric") == metric == page.inner_text("#view .legend")


def fused(count):
    """Chains of two operations, before and after each becomes a fusion."""
    pair = "n{0} = f32[{1}] negate(p{0})", "e{0} = f32[{1}] exponential(n{0})"
    inputs = [f"p{n} = f32[{n + 1}] parameter({n})" for n in range(count)]
    root = f"ROOT t = ({', '.join(f'f32[{n + 1}]' for n in range(count))}) tuple({', '.join(f'e{n}' for n in range(count))})"
    bodies = "".join(
        f"body{n} {{\n  q{n} = f32[{n + 1}] parameter(0)\n  m{n} = f32[{n + 1}] negate(q{n})\n"
        f"  ROOT x{n} = f32[{n + 1}] exponential(m{n})\n}}\n"
        for n in range(count)
    )
    calls = [f"e{n} = f32[{n + 1}] fusion(p{n}), kind=kLoop, calls=body{n}" for n in range(count)]
    before = hlo(*inputs, *(line.format(n, n + 1) for n in range(count) for line in pair), root)
    return before, hlo(*inputs, *calls, root).replace("ENTRY", f"{bodies}ENTRY")


def test_any_fusion_can_be_drawn_and_no_moved_operation_is_called_unchanged(opened, tmp_path):
    write_steps(tmp_path / "dump", *fused(30))
    page = opened("#view=pass&pass=1&graph=1")
    unchanged = page.locator(".node.unchanged title").all_text_contents()
    assert page.locator(".frame").count() < 30 and not any("negate" in own or "exponential" in own for own in unchanged)
    assert page.locator("#fusion option").count() == 1 + 30
    page.locator(".frame-title", has_text="body3").click()
    assert settled(page).locator(".frame-title").all_text_contents() == ["body3"]
    page.select_option("#fusion", index=30)
    assert settled(page).locator(".frame-title").all_text_contents() == ["body29"]
    assert page.locator(".node.moved title").all_text_contents() == [
        "moved: hlo.negate f32[30]",
        "moved: hlo.exponential f32[30]",
    ]
    page.locator(".node.moved").first.click()
    assert page.evaluate(CHOSEN_IN_SIGHT) and chosen_line(page)[1].startswith("m29 = f32[30] negate(q29)")


def test_every_change_is_in_some_drawing(opened, tmp_path):
    def chain(name):
        return hlo("v0 = f32[] parameter(0)", *(f"v{n + 1} = f32[] {name}(v{n}, v0)" for n in range(45)))

    write_steps(tmp_path / "dump", chain("add"), chain("subtract"))
    page, drawn = opened("#view=pass&pass=1&graph=1"), set()
    assert page.locator("#sheet option").all_inner_texts()[1:] == ["Changes 41–80 of 90", "Changes 81–90 of 90"]  # noqa: RUF001
    for sheet in range(3):
        if sheet:
            page.click("#Next")
        drawn |= set(settled(page).locator(".node:is(.added, .removed)").evaluate_all(LINES_OF_NODES))
        assert page.locator(".edge.added").count() and page.locator(".edge.removed").count()
    assert len(drawn) == 90 and page.is_disabled("#Next")


def test_a_drawing_tells_kept_edges_from_rewired_ones_and_shows_those_through_memory(opened, tmp_path):
    def text(operand):
        return f"""func.func @f(%m: memref<f32>, %x: f32) -> f32 {{
          %a = arith.negf %x : f32
          %b = math.exp %x : f32
          memref.store %{operand}, %m[] : memref<f32>
          %c = memref.load %m[] : memref<f32>
          %d = arith.addf %a, %b : f32
          %e = arith.mulf %c, %d : f32
          return %e : f32\n}}"""

    for name in "ab":
        (tmp_path / f"{name}.mlir").write_text(text(name))
    cli("compare", tmp_path / "a.mlir", tmp_path / "b.mlir", "--report", tmp_path / "report.html")
    edges = opened("#view=end&graph=1").locator(".edge title").all_text_contents()
    assert sorted(edges) == ["added data edge", "removed data edge", "unchanged memory edge"]


def test_what_a_summary_leaves_out_opens(opened, tmp_path):
    names = ("negate", "abs", "sine", "cosine", "tanh", "sqrt")
    start = "a = f32[] parameter(0)"
    write_steps(tmp_path / "dump", hlo(start), hlo(start, *(f"{name}.1 = f32[] {name}(a)" for name in names)))
    page = opened("#view=pass&pass=1")
    assert "and 2 more" in page.inner_text(".summary")
    page.click("button.quiet")
    assert all(name in page.inner_text(".summary") for name in names)


def test_what_lies_outside_functions_is_shown_without_them(opened, tmp_path):
    text = (
        'module {\n  "a.global"() {n = 1} : () -> ()\n  func.func @f() {\n    "a.op"() : () -> ()\n    return\n  }\n}\n'
    )
    (tmp_path / "a.mlir").write_text(text)
    (tmp_path / "b.mlir").write_text(text.replace("n = 1", "n = 2").replace("a.op", "a.other"))
    cli("compare", tmp_path / "a.mlir", tmp_path / "b.mlir", "--report", tmp_path / "report.html")
    outside = opened("#view=end&line=2").locator(".section", has_text="outside functions")
    assert "a.global" in outside.inner_text() and "func.func" not in outside.inner_text()
    assert outside.locator(".gap").count() == 0


def test_loop_nests_stand_side_by_side(opened, tmp_path):
    runs = [irparse.load(SAMPLES / "schedules" / f"vectorize_{axis}.py") for axis in "ij"]
    irparse.report(irparse.compare(*runs), tmp_path / "report.html")
    old, new = opened("#view=end").locator(".nest .sides > :not(.loop)").all()
    assert old.locator(".loop").all_inner_texts() == ["v_j 128", "v_k 32", "v_i 64 vectorized"]
    assert new.locator(".loop.added").all_inner_texts() == ["v_i 64", "v_j 128 vectorized"]
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
