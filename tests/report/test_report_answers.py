"""The report's advice, and what accounts for the difference between two runs, in Chromium."""
# ruff: noqa: F811

import json

import pytest
from browser import browser, chosen_line, heading, opened, rows, search, settled, write_steps  # noqa: F401
from support import SAMPLES, cli
from tests.report.test_report_views import NET

import irparse

H100 = SAMPLES / "h100_prefill"
WIDE_NET = NET.replace("16,16", "32,32")
LOOP = """HloModule m
body {
  x = f32[8] parameter(0)
  ROOT y = f32[8] negate(x)
}
condition {
  z = f32[8] parameter(0)
  ROOT go = pred[] parameter(1)
}
ENTRY main {
  a = f32[8] parameter(0)
  ROOT w = f32[8] while(a), condition=condition, body=body
}
"""
WRAPPING = """def forward(self, x: "f32[4, 8]"):
    t = torch.ops.higher_order.auto_functionalized(torch.ops.mylib.scale_.default, input = x)
    y: "f32[4, 8]" = t[1]
    z: "f32[4, 8]" = torch.ops.mylib.shift.default(y)
    r: "f32[4, 8]" = torch.ops.aten.relu.default(z)
    return (r,)
"""
LEAST_CONTRAST = """frames => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => c / 255);
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  };
  const ratios = [];
  for (let hue = 0; hue < 360; hue += 10)
    for (const frame of frames) {
      frame.style.setProperty("--hue", hue);
      const [text, back] = [getComputedStyle(frame.lastElementChild ?? frame), getComputedStyle(frame)];
      const ratio = light(text.color) / light(back.backgroundColor);
      ratios.push(Math.max(ratio, 1 / ratio) * text.opacity);
    }
  return Math.min(...ratios);
}"""


def test_it_opens_on_the_findings_which_lead_to_their_kernel_and_line(opened, tmp_path):
    run = irparse.load(H100)
    irparse.report(run, tmp_path / "report.html")
    advice, page = run.advise(), opened()
    assert advice.findings and page.locator(".finding h3").count() == len(advice.findings)
    assert advice.device in page.inner_text("#view") and "it fits" in page.inner_text(".tiles")
    number, unit = page.inner_text(".tiles b").split()
    assert float(number) * {"µs": 1e-6, "ms": 1e-3}[unit] == pytest.approx(advice.roofline_seconds, rel=0.01)
    first = advice.findings[0]
    page.click(".finding .kernel a")
    assert chosen_line(page)[0] == first.line
    page.go_back()
    settled(page).click(".finding .model-line")
    assert f":{first.source_line}" in settled(page).inner_text("#view h2 >> nth=1")
    page.go_back()
    point = settled(page).locator(".roofline a").last
    name = point.get_attribute("aria-label")
    point.click()
    assert f"{name} = " in chosen_line(page)[1]


def test_a_comparison_shows_the_floors_and_the_new_findings(opened, tmp_path):
    comparison = irparse.compare(irparse.load(SAMPLES / "h100_prefill_fixed"), irparse.load(H100))
    irparse.report(comparison, tmp_path / "report.html")
    page = opened()
    (floors,) = (row for row in rows(page, ".figures") if row[0] == "roofline_seconds")
    assert floors[2].startswith("▲ worse") and page.locator(".finding").count() == len(comparison.new_findings) > 0
    page.click(".finding .kernel a")
    assert chosen_line(page)[0] == comparison.new_findings[0].line and page.input_value("#module") == "1"


def test_a_lost_end_is_said_in_place_of_an_earlier_snapshot_s_figures(opened, tmp_path):
    write_steps(tmp_path / "dump", NET, "")
    for view in ("advice", "cost", "memory"):
        page = opened(f"#view={view}")
        assert "last snapshot cannot be read" in page.inner_text("#view") and page.locator(".tiles").count() == 0
        assert str(tmp_path) not in page.inner_text("#view")


def test_figures_that_rest_on_given_trips_are_marked(opened, tmp_path):
    (tmp_path / "loop.txt").write_text(LOOP)
    irparse.report(irparse.load(tmp_path / "loop.txt", trips=10, device="h100"), tmp_path / "report.html")
    page = opened()
    figures = page.locator(".tiles b").all_inner_texts()
    assert [figure.startswith("≈") for figure in figures] == [True, False, True, True] and figures[2] == "≈ 80"
    assert "10 trips assumed" in page.inner_text("#view")


def test_a_profile_of_two_calls_is_not_shown_as_one(opened, tmp_path):
    (tmp_path / "net.txt").write_text(NET)
    (tmp_path / "times.csv").write_text("kernel,time (ms),calls\nbig,2,2\nsmall,6,2\nout,2,2\n")
    irparse.report(irparse.load(tmp_path / "net.txt"), tmp_path / "report.html", profile=tmp_path / "times.csv")
    page = opened("#view=cost")
    assert page.locator(".tiles a").all_inner_texts()[:2] == ["10 ms\nin the whole profile", "5 ms\nfor each call"]
    for _ in ("light", "dark"):
        assert page.locator(".flame a").evaluate_all(LEAST_CONTRAST) >= 4.5
        page.click("#theme")


def test_a_figure_leads_to_the_lines_that_differ_and_the_other_run_is_shown_alike(opened, tmp_path):
    paths = tmp_path / "a.txt", tmp_path / "b.txt"
    for path, text in zip(paths, (NET, WIDE_NET), strict=True):
        path.write_text(text)
    cli("compare", *paths, "--report", tmp_path / "report.html")
    page = opened()
    page.locator(".figures tr", has_text="executed_flops").get_by_text("by line").click()
    told = json.loads(cli("cost", *paths, "--by", "line", "--format", "json").out)
    assert {row[0]: row[3] for row in rows(page)} == {
        f"net.py:{r['source_line']}": f"+{r['flops_change']:,}" for r in told
    }
    assert rows(page)[0][:3] == ["net.py:7", "8,192", "65,536"]

    page.click("table.list td a")
    narrow = settled(page).locator(".flame .root").bounding_box()["width"]
    page.click("#run-1")
    assert "B: b.txt" in heading(page) and (page.input_value("#by"), page.input_value("#metric")) == ("line", "flops")
    assert page.locator(".flame .root").bounding_box()["width"] == pytest.approx(8 * narrow, rel=0.02)

    page = opened("#view=memory&module=0&by=layer")
    scale, subtotals = page.locator(".chart text").all_text_contents(), {row[0]: row[1] for row in rows(page)}
    page.select_option("#module", "1")
    assert {row[0]: row[1] for row in rows(page)} == dict.fromkeys(subtotals, "4 KiB") and "net/dense" in subtotals
    assert page.locator(".chart text").all_text_contents() == scale
    page.get_by_text("net/dense").click()
    assert [row[0] for row in rows(page)] == ["big"]


def test_search_finds_the_model_lines_layers_and_names_that_the_page_shows(opened, tmp_path):
    write_steps(tmp_path / "dump", NET)
    page = opened()
    for word, lines in (("net.py:7", [5]), ("net.py:1", []), ("net/", [5, 6]), ("Dense", [5]), ("smal", [6])):
        assert [int(own) for own in search(page, word).locator(".matches .gutter").all_inner_texts()] == lines, word
    assert search(page, "small{0}").locator(".matches .gutter").all_inner_texts() == ["6 "]


def test_search_finds_an_operator_that_an_operation_only_runs(opened, tmp_path):
    (tmp_path / "graph.py").write_text(WRAPPING)
    run = irparse.load(tmp_path / "graph.py")
    irparse.report(run, tmp_path / "report.html")
    page = opened()
    for query, lines in (("mylib.scale_", [2]), ("mylib.*", [2, 4]), ("scale", [2]), ("aten.relu", [5])):
        assert [int(own) for own in search(page, query).locator(".matches .gutter").all_inner_texts()] == lines, query
    assert [op.line for op in run.snapshots[0].module.find("mylib.*")] == [2, 4]


def write_modules(folder, **texts):
    folder.mkdir()
    for number, (name, text) in enumerate(texts.items()):
        (folder / f"module_000{number}.{name}.after_optimizations.txt").write_text(text)
    return irparse.load(folder)


def test_the_totals_of_several_modules_lead_to_the_lines_of_all(opened, tmp_path):
    small, large = NET.replace("16,16", "8,8"), NET.replace("16,16", "64,64")
    old = write_modules(tmp_path / "a", first=NET, second=WIDE_NET)
    new = write_modules(tmp_path / "b", first=large, second=NET, third=small)
    comparison = irparse.compare(old, new)
    irparse.report(comparison, tmp_path / "report.html")
    page, figures = opened(), comparison.figures()
    page.locator(".figures tr", has_text="executed_flops").first.get_by_text("by line").click()
    assert settled(page).locator(".tiles b").all_inner_texts()[:2] == [f"{n:,}" for n in figures["executed_flops"]]
    assert [row[:4] for row in rows(page)[:2]] == [
        ["net.py:7", "first", "8,192", "524,288"],
        ["net.py:7", "second", "65,536", "8,192"],
    ]
    assert ["(all of it)", "third, only in B", "0", "1,152"] in [row[:4] for row in rows(page)]
    page.select_option("#metric", "peak_bytes")
    assert settled(page).locator(".tiles b").all_inner_texts()[:2] == [
        f"{n // 1024} KiB" for n in figures["peak_bytes"]
    ]
    page.select_option("#pair", label="second")
    assert heading(page).endswith("in second") and page.inner_text(".tiles b >> nth=2").startswith("\N{MINUS SIGN}")


def test_findings_in_other_modules_are_pointed_to(opened, tmp_path):
    (kept,) = H100.glob("*gpu_after_optimizations.txt")
    run = write_modules(tmp_path / "dump", dear=NET.replace("16,16", "32768,32768"), prefill=kept.read_text())
    irparse.report(run, tmp_path / "report.html")
    page = opened()
    assert heading(page) == "dear"
    page.locator(".summary li", has_text="not_donated").get_by_text("prefill").click()
    assert "not_donated" in settled(page).inner_text(".finding >> nth=1")


def test_a_kernel_with_work_in_several_lines_counts_once_in_the_total(opened, tmp_path):
    runs = [irparse.load(SAMPLES / name) for name in ("xla_mixer", "xla_mixer_remat")]
    irparse.report(irparse.compare(*runs), tmp_path / "report.html")
    page = opened("#view=difference&metric=runs&by=line")
    total = int(page.inner_text(".tiles b"))
    assert total == runs[0].cost()["runs"].sum() < sum(int(row[1]) for row in rows(page))


def test_the_further_cases_of_a_finding_open(opened, tmp_path):
    irparse.report(irparse.load(SAMPLES / "inductor_mistakes/unfused.log.gz", device="h100"), tmp_path / "report.html")
    card = opened().locator(".finding", has_text="The same holds for 1 more value")
    assert card.inner_text().count("goes through memory") == 1
    card.locator("summary").click()
    assert card.inner_text().count("goes through memory") == 2
