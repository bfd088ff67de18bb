"""The HTML report, clicked through in Chromium."""

import pytest
from compilers import need, need_program
from support import SAMPLES, cli, hlo

import irparse
from irparse.report import content, store

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with need("chromium").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need_program("chromium"), args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens the report in `tmp_path`, and fails the test on any console message or request."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(15_000)
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request.url)
    )

    def open_report(link=""):
        page.goto("about:blank")
        page.goto((tmp_path / "report.html").as_uri() + link)
        return settled(page)

    yield open_report
    page.close()
    assert problems == []


def settled(page):
    page.locator(f"#view[data-shown='{page.evaluate('location.hash')}'] h1").wait_for()
    return page


def heading(page):
    return settled(page).inner_text("#view h1")


@pytest.mark.parametrize(
    ("sample", "name", "operation", "guilty"),
    [
        ("tvm_mlp", "FuseOps", "relax.matmul", "LegalizeOps"),
        ("xla_mlp", "fusion-wrapper", "hlo.copy", "copy-insertion"),
        ("logs/iree_before_after.log", "Inliner", "linalg.generic", "ConvertStableHloToIreeInputDialects"),
    ],
)
def test_clicking_through(opened, tmp_path, sample, name, operation, guilty):
    assert cli("report", SAMPLES / sample, "-o", tmp_path / "report.html").status == 0
    page = opened()
    assert page.locator(".chart polygon").count() > 2 and page.locator(".boundary").count() > 0
    page.select_option("#metric", "kernels")
    assert page.locator(".chart polygon").count() == 1

    listed = page.locator(".pass").count()
    page.locator("#metric").blur()
    headings = []
    for _ in range(listed):
        page.keyboard.press("j")
        headings.append(heading(page))
    assert len(set(headings)) == listed
    page.keyboard.press("k")
    assert heading(page) == headings[-2]
    page.locator(".fold").first.click()
    assert page.locator(".pass").count() > listed

    page.fill("#filter", name.lower())
    page.locator(".pass:not(.quiet)").first.click()
    assert name in heading(page)
    link = page.evaluate("location.hash")
    assert (
        page.locator(".summary li").count()
        and page.locator(".code td.text:is(.added, .removed, .moved) .operator").count()
    )
    page.locator(".node:not(.unchanged)").last.click()
    page.locator("tr.focus").wait_for()

    page.fill("#search", operation)
    assert heading(page) == operation and guilty in page.inner_text("table.list")
    for option in page.locator("#module option").all():
        page.select_option("#module", option.get_attribute("value"))
        assert heading(page) in option.inner_text()
    assert name in heading(opened(link))


def write_steps(folder, *texts):
    folder.mkdir()
    for step, text in enumerate(texts):
        (folder / f"module_0000.f.000{step}.p.after_step{step}.before_step{step + 1}.txt").write_text(text)
    irparse.report(irparse.load(folder), folder.parent / "report.html")


def test_only_real_changes_are_marked_and_values_show_their_uses(opened, tmp_path):
    old = hlo("a.1 = f32[] parameter(0)", "b.2 = f32[] negate(a.1)", "ROOT c.3 = f32[] subtract(a.1, b.2)")
    new = hlo("a.7 = f32[] parameter(0)", "b.8 = f32[] negate(a.7)", "ROOT c.9 = f32[] subtract(b.8, a.7)")
    write_steps(tmp_path / "dump", old, new)
    page = opened("#module=0&pass=1")
    assert page.locator("td.text:is(.added, .removed, .changed, .moved)").count() == 2
    assert "operands 0 and 1 swapped" in page.inner_text("td.changed .note")
    page.locator("td.changed .value", has_text="a.7").hover()
    assert page.inner_text("#tip") == "defined at line 4: a.7 = f32[] parameter(0)\nused at 2 lines: 5, 6"
    assert (page.locator(".definition").count(), page.locator(".use").count()) == (1, 2)
    assert page.locator(".node.changed text").first.text_content() == "~ hlo.subtract"


def test_text_from_a_dump_stays_text_in_both_themes(opened, tmp_path):
    attack = "</script><img src=x onerror=console.log(1)>"
    write_steps(
        tmp_path / "<b>dump", *(hlo(f'ROOT a = f32[] custom-call(), custom_call_target="{t}"') for t in ("x", attack))
    )
    page = opened("#module=0&pass=1")
    assert (
        attack in page.inner_text(".code") and page.locator("img").count() == 0 and page.title().startswith("<b>dump")
    )
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_a_comparison_opens_at_the_first_divergence(opened, tmp_path):
    assert (
        cli("compare", SAMPLES / "xla_mlp", SAMPLES / "xla_mlp_no_fusion", "--report", tmp_path / "report.html").status
        == 1
    )
    page = opened()
    assert "first divergence: fusion" in heading(page) and page.locator(".code").count()


def test_a_failed_check_opens_at_the_guilty_pass(opened, tmp_path):
    (tmp_path / "rules.toml").write_text('[[rule]]\nname = "no copies"\nselect = "hlo.while hlo.copy"\nmax = 0\n')
    assert (
        cli(
            "check", SAMPLES / "xla_mlp", "--rules", tmp_path / "rules.toml", "--report", tmp_path / "report.html"
        ).status
        == 1
    )
    page = opened()
    assert "copy-insertion" in heading(page) and "expected at most 0, found 4" in page.inner_text("#banner")


def test_what_is_left_out_and_what_is_damaged_is_said(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(content, "BUDGET", 40)
    monkeypatch.setattr(store, "_BLOB_SIZE", 1)
    write_steps(tmp_path / "dump", hlo("ROOT a = f32[] parameter(0)"), hlo("ROOT a = f32[] parameter(0)", "???"))
    page = opened("#module=0&pass=1")
    assert "left out" in page.inner_text("#notes") and "left out" in page.inner_text("#view")
    assert "not read completely" in page.inner_text("#view")
