"""Fixtures that open a report in Chromium."""

import re

import pytest
from optional import need, need_program

import irparse

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with need("chromium").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need_program("chromium"), args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens `report.html` in `tmp_path`, and fails the test on any console message or request."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(30_000)
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request.url)
    )

    def open_report(link="", path=tmp_path / "report.html"):
        page.goto("about:blank")
        page.goto(path.as_uri() + link)
        return settled(page)

    yield open_report
    page.close()
    assert problems == []


def settled(page):
    """Waits until the page shows what its link says."""
    page.locator(f"#view[data-shown='{page.evaluate('location.hash')}']:not([aria-busy]) h1").wait_for()
    return page


def heading(page):
    return settled(page).inner_text("#view h1")


def chosen_line(page):
    """The number and the text of the marked line, which must be in sight."""
    line, pane = settled(page).locator(".line.focus"), page.locator("#view").bounding_box()
    assert pane["y"] <= line.bounding_box()["y"] < pane["y"] + pane["height"]
    return int(re.match(r"\d+", line.locator(".gutter").inner_text())[0]), line.locator(".text").inner_text().strip()


def rows(page, table="table.list"):
    return (
        settled(page)
        .locator(f"{table} tbody tr:has(td)")
        .evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))")
    )


def search(page, query):
    page.fill("#search", query)
    page.keyboard.press("Enter")
    return settled(page)


def write_steps(folder, *texts):
    """A dump of one pass for each text, and its report beside it."""
    folder.mkdir()
    for step, text in enumerate(texts):
        (folder / f"module_0000.f.000{step}.p.after_step{step}.before_step{step + 1}.txt").write_text(text)
    irparse.report(irparse.load(folder), folder.parent / "report.html")


def write_long_change(folder):
    """A report of a pass that changes many functions. Their lines wrap, so each is far taller than its spacer.

    Returns the lines that change, in order.
    """

    def text(name):
        def body(n):
            lines = [f"v{n}.0 = f32[{n + 1}] parameter(0)"]
            for k in range(1, 70 if n == 12 else 9):
                lines.append(f'v{n}.{k} = f32[{n + 1}] {name}(v{n}.{k - 1}), backend_config="{"word " * 50}"')
            return f"f{n} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"

        return "HloModule m\n" + "".join(map(body, range(24))) + "ENTRY main {\n  ROOT r = f32[] constant(2)\n}\n"

    write_steps(folder, text("negate"), text("abs"))
    return [at for at, line in enumerate(text("abs").split("\n"), 1) if " abs(" in line]


def jumps_in_long_change(folder):
    """Ways to 18 lines of `write_long_change`: a link to load, what to click there if anything, and the line."""
    changed = write_long_change(folder)
    # The hard case is a function's first line: the function above is in sight, but not yet built.
    for number, line in enumerate([line for line in changed if line - 1 not in changed][6:]):
        # Each changed line is a removed and an added operation, and a drawing holds 40.
        drawing = 2 * changed.index(line) // 40 + 1
        yield [
            (f"#view=pass&pass=1&line={line}", None, line),
            (f"#view=pass&pass=1&graph={drawing}", f".node.added[href*='line={line}&']", line),
            (f"#view=ir&pass=1&line={line}", ".history li:last-child a", line),
        ][number % 3]


CHOSEN_IN_SIGHT = """async (clicked) => {
  const pane = document.getElementById("view");
  const frame = () => new Promise((next) => requestAnimationFrame(next));
  const shown = async () => { do await frame(); while (pane.dataset.shown !== location.hash) };
  await shown();
  if (clicked) {
    document.querySelector(clicked).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    await frame();
    await shown();
  }
  // Rows near the line are built over the next frames.
  for (let calm = 0, height = 0; calm < 3; height = pane.scrollHeight, await frame())
    calm = height === pane.scrollHeight ? calm + 1 : 0;
  const line = pane.querySelector(".line.focus");
  const depth = line.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  return depth >= 0 && depth < pane.clientHeight - 18 ? parseInt(line.textContent) : `${depth} px below the top`;
}"""
"""A script that clicks what a selector names, if given, and waits until the page is calm.

It gives the number of the chosen line if that is in sight.
"""
