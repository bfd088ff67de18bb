"""What the report says of cost, memory, sources, a comparison and a check, in Chromium."""
# ruff: noqa: F811

import gzip

import pytest
from browser import browser, chosen_line, heading, opened, rows, settled, write_steps  # noqa: F401
from support import SAMPLES, cli, hlo
from tests.analysis.diff.test_diff_messages import NEW, OLD

import irparse
from irparse.report import checks, descents


def located(line, scope, number):
    return f'{line}, metadata={{op_name="jit(f)/{scope}/op" source_file="/src/net.py" source_line={number}}}'


DOT = "dot({}, {}), lhs_contracting_dims={{1}}, rhs_contracting_dims={{0}}"
NET = hlo(
    "x = f32[16,16] parameter(0)",
    located("big = f32[16,16] " + DOT.format("x", "x"), "net/dense", 7),
    located("small = f32[16,16] add(big, x)", "net/bias", 9),
    located("ROOT out = f32[16,16] negate(small)", "head", 12),
)


def test_a_cost_leads_to_its_kernel_and_that_to_the_line_of_the_model(opened, tmp_path):
    (tmp_path / "net.txt").write_text(NET)
    (tmp_path / "times.csv").write_text("kernel,time (ms)\nbig,1\nsmall,3\n")
    irparse.report(irparse.load(tmp_path / "net.txt"), tmp_path / "report.html", profile=tmp_path / "times.csv")
    page = opened("#view=cost")
    assert rows(page)[:2] == [
        ["small", "arithmetic", "75%", "3 ms", "256", "3 KiB", "1", "net.py:9", "net/bias"],
        ["big", "matmul", "25%", "1 ms", "8,192", "3 KiB", "1", "net.py:7", "net/dense"],
    ]
    widths = [page.locator(".flame a", has_text=name).bounding_box()["width"] for name in ("bias", "dense")]
    assert widths[0] == pytest.approx(3 * widths[1], rel=0.01)
    page.click("#sort-FLOPs")
    assert rows(page)[0][0] == "big"
    page.locator(".flame a", has_text="dense").click()
    assert [row[0] for row in rows(page)] == ["big"]
    page.click(".flame .kernel")
    assert chosen_line(page)[0] == 5
    assert all(text in page.inner_text("#inspector") for text in ("net.py:7", "net/dense", "first snapshot"))


def test_the_report_opens_at_the_module_with_most_work(opened, tmp_path):
    (tmp_path / "dump").mkdir()
    for number, (name, text) in enumerate((("helper", hlo("ROOT a = f32[] parameter(0)")), ("step", NET))):
        (tmp_path / "dump" / f"module_000{number}.{name}.before_optimizations.txt").write_text(text)
    irparse.report(irparse.load(tmp_path / "dump"), tmp_path / "report.html")
    assert heading(opened()) == "step"


def test_a_profile_of_another_program_is_refused(tmp_path):
    (tmp_path / "times.csv").write_text("kernel,time (ms)\nelsewhere,1\n")
    with pytest.raises(irparse.Error, match="another program"):
        irparse.report(irparse.load(SAMPLES / "xla_mlp"), tmp_path / "report.html", profile=tmp_path / "times.csv")


def test_an_unknown_cost_is_not_zero(opened, tmp_path):
    write_steps(tmp_path / "dump", NET.replace("negate(small)", 'custom-call(small), custom_call_target="mine"'))
    page = opened("#view=cost")
    assert "≥ 8,448" in page.inner_text(".tiles") and "because of hlo.custom-call" in page.inner_text("#view")
    assert {row[0]: row[3] for row in rows(page)} == {"big": "8,192", "small": "256", "out": "?"}


def test_memory_shows_what_is_live_at_the_point_chosen(opened, tmp_path):
    write_steps(tmp_path / "dump", NET)
    memory = irparse.parse(NET).memory()
    page = opened("#view=memory")
    assert "Estimated" in page.inner_text("#view") and f"{memory.peak_bytes // 1024} KiB\npeak" in page.inner_text(
        ".tiles"
    )
    assert sorted(row[0] for row in rows(page)) == sorted(memory.live["name"])
    page.focus("#point")
    page.keyboard.press("Home")
    assert sorted(row[0] for row in rows(page)) == sorted(b.name for b in memory.footprint.live_at(0))
    assert "at=0" in page.url
    page.locator("table.list a").first.click()
    assert chosen_line(page)


@pytest.mark.parametrize(
    ("sample", "name", "selector"),
    [
        ("xla_mlp", "copy-insertion", "hlo.dot, hlo.copy, hlo.fusion > hlo.add"),
        ("tvm_mlp", "FuseTIR", "relax.call_tir, tir.max"),
        ("logs/iree_before_after.log", "IREEImportPublicPass", "linalg.*, arith.*"),
    ],
)
def test_histories_and_stacks_are_those_of_the_library(opened, tmp_path, sample, name, selector):
    run = irparse.load(SAMPLES / sample)
    irparse.report(run, tmp_path / "report.html")
    snapshot = run.after(name, occurrence=-1)
    page, step = opened(), snapshot.timeline.snapshots.index(snapshot)
    ops = snapshot.module.find(selector)
    assert ops
    for op in ops[:: len(ops) // 5 + 1]:
        rank = [other for other in snapshot.module.walk() if other.line == op.line].index(op)
        page.evaluate(f"location.hash = 'view=ir&pass={step}&line={op.location.line}&op={rank}'")
        told = settled(page).locator(".history li").all_inner_texts()
        history = snapshot.history(op)
        assert len(told) == len(history)
        for line, row in zip(told, history.itertuples(), strict=True):
            assert line.startswith(f"#{row.snapshot} ") and f"{row.name} {row.event[:100]}" in line
        assert page.locator(".stack li").count() == len(op.stack)


def test_past_its_budget_a_history_goes_by_the_diffs_and_says_so(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(descents, "MOST_TRACED", 1)
    write_steps(tmp_path / "dump", NET, NET.replace("negate(", "abs(").replace("add(big, x)", "add(x, big)"))
    assert opened("#view=ir&line=6").locator(".history li").all_inner_texts() == [
        "#0 step0 hlo.add is in the first snapshot",
        "#1 step1 hlo.add changed (inferred)",
    ]
    assert "not followed further" in opened("#view=ir&line=7").inner_text(".history")


def test_a_comparison_opens_with_its_verdict_and_marks_the_worse_run(opened, tmp_path):
    runs = SAMPLES / "xla_mlp", SAMPLES / "xla_mlp_no_fusion"
    assert cli("compare", *runs, "--report", tmp_path / "report.html").status == 1
    page = opened()
    assert heading(page) == "The runs first differ at fusion"
    names = ["A: xla_mlp", "B: xla_mlp_no_fusion"]
    assert page.locator(".figures th").all_inner_texts()[1:3] == names
    a, b = irparse.compare(*map(irparse.load, runs)).figures()["kernels"]
    assert ["kernels", f"{a}", f"▲ worse  {b}"] in [row[:3] for row in rows(page, ".figures")]
    page.get_by_text("Show side by side").first.click()
    assert "fusion" in heading(page) and page.locator(".heads div").all_inner_texts() == names
    page.locator(".line.marked .gutter").first.click()
    assert settled(page).locator(".history li").count()


def test_messages_are_folded_and_a_renamed_kernel_stands_beside_its_twin(opened, tmp_path):
    (tmp_path / "a.py").write_text(OLD)
    (tmp_path / "b.py").write_text(NEW)
    cli("compare", tmp_path / "a.py", tmp_path / "b.py", "--report", tmp_path / "report.html")
    section = opened("#view=end").locator(".section").first
    assert section.locator("summary").inner_text() == "fused_exp_add → fused_exp_cast_cast_add"
    assert "messages changed" in section.locator(".gap").inner_text()
    assert not any("assert" in line for line in section.locator(".marked").all_inner_texts())


def test_a_comparison_is_green_only_if_all_was_read(opened, tmp_path):
    for name in "ab":
        write_steps(tmp_path / name, NET, NET)
    command = "compare", tmp_path / "a", tmp_path / "b", "--report", tmp_path / "report.html"
    assert cli(*command).status == 0 and opened().locator(".verdict .passed").count() == 1
    (tmp_path / "b" / "module_0001.g.before_optimizations.txt.gz").write_bytes(gzip.compress(NET.encode())[:12])
    assert cli(*command).status != 0
    page = opened()
    assert page.locator(".passed").count() == 0 and "module_0001.g" in page.inner_text(".verdict")


RULES = """
[[rule]]
name = "no sorts"
select = "hlo.sort"
max = 0
[[rule]]
name = "no copies"
select = "hlo.while hlo.copy"
max = 0
[[rule]]
name = "no parameters"
select = "hlo.parameter"
max = 0
[[rule]]
name = "too late"
select = "hlo.dot"
max = 0
after = "no-such-pass"
"""


def test_a_failed_check_tells_broken_from_unchecked_and_leads_to_each_offender(opened, tmp_path, xla_run):
    (tmp_path / "rules.toml").write_text(RULES)
    result = cli("check", SAMPLES / "xla_mlp", "--rules", tmp_path / "rules.toml", "--report", tmp_path / "report.html")
    assert result.status == 2
    page = opened()
    assert heading(page) == "The check failed" and "4 checks: 2 broken, 1 not checked" in page.inner_text(".verdict")
    assert "Broken: no copies · no parameters\n\nNot checked: too late" in page.inner_text(".verdict")
    assert page.locator(".status").all_inner_texts() == ["✗ broken", "✗ broken", "? not checked", "✓ holds"]
    page.locator(".rule td a").first.click()
    assert " copy(" in chosen_line(page)[1] and page.locator(".verdict").count() == 0
    page.go_back()
    settled(page).locator(".rule td a").nth(1).click()
    assert "copy-insertion" in heading(page) and " copy(" in chosen_line(page)[1]
    page.go_back()
    count = len(xla_run.after("after_optimizations").module.find("hlo.parameter"))
    assert len(rows(page, ".rule:nth-of-type(2)")) == 10
    page.get_by_text(f"and {count - 10} more").click()
    page.locator(".rule:nth-of-type(2) .more td").first.wait_for()
    listed = rows(page, ".rule:nth-of-type(2) .more")
    assert len(listed) >= min(count - 10, 60) and all(row[2].startswith("#") for row in listed)


def test_all_that_a_broken_rule_leaves_out_opens(opened, tmp_path, monkeypatch):
    def net(size):
        lines = (located(f"n{n} = f32[{size}] negate(x)", f"layer{n}", n + 1) for n in range(25))
        return hlo(f"x = f32[{size}] parameter(0)", *lines)

    monkeypatch.setattr(checks, "_STORED_AT_ONCE", 4)
    rules = [{"select": "hlo.negate", "max": 0}, {"metric": "traffic_bytes", "max_increase": 0}]
    irparse.check(irparse.parse(net(4)), rules[1:], tmp_path / "b.json", update_baseline=True)
    (tmp_path / "net.txt").write_text(net(8))
    run = irparse.load(tmp_path / "net.txt")
    irparse.report(run, tmp_path / "report.html", check=irparse.check(run, rules, tmp_path / "b.json"))
    page = opened()
    page.get_by_text("and 20 more grew").click()
    assert page.inner_text(".rule >> nth=1").count(" grew by ") == 25
    page.get_by_text("and 15 more").first.click()
    page.locator(".rule .more td").first.wait_for()
    assert [row[0] for row in rows(page, ".rule:nth-of-type(1)")] == [f"hlo.negate, line {n + 5}" for n in range(25)]


def test_all_entries_are_named_though_a_note_names_few(opened, tmp_path):
    body = "(%x: tensor<4xf32>) -> tensor<4xf32> {\n  %0 = stablehlo.abs %x : tensor<4xf32>\n  return %0 : tensor<4xf32>\n}\n"
    (tmp_path / "m.mlir").write_text("".join(f"func.func @entry{n}{body}" for n in range(12)))
    irparse.report(irparse.load(tmp_path / "m.mlir"), tmp_path / "report.html")
    page = opened()
    assert "and 3 more" in page.inner_text("#view") and "entry11" not in page.inner_text("#view")
    page.get_by_text("All 12 entries").click()
    assert "entry11" in page.inner_text("#view")
