"""Names from a dump are never a formula, markup or a command."""

import csv
import io
import json
import os
from xml.etree import ElementTree

import networkx
import pytest
from support import cli

import irparse
from irparse.output.files import write_atomically

NAMES = [
    "=SUM(A1)",
    "[bold red]x[/]",
    "<img src=x>|[a](http://b) @all",
    "::error::x ##[error]y",
    "a\x07\x9b2J\u202eb",
    "&amp;</script>",
]


@pytest.fixture
def log(tmp_path):
    dumps = (
        f'--- Print "{name}" ---\nfunc.func @"{name}"() {{\n'
        + f'  a.b {{s = "{name}"}} loc("{name}":1:1)\n' * count
        + "  return\n}\n"
        for count, name in enumerate(NAMES, 1)
    )
    (tmp_path / "run.log").write_text("".join(dumps))
    (tmp_path / "rules.toml").write_text(
        "".join(f'[[rule]]\nselect = "a.b"\nmax = 0\nafter = {json.dumps(name)}\n' for name in NAMES)
    )
    return tmp_path / "run.log"


def outputs(log, format):
    commands = (
        ["passes", "--all"],
        ["stats", "--per-function"],
        ["blame", "a.b"],
        ["check", "--rules", log.with_name("rules.toml")],
    )
    return [cli(command[0], log, *command[1:], "--format", format).out for command in commands]


def test_csv_holds_no_formula(log):
    cells = [cell for out in outputs(log, "csv") for row in csv.reader(io.StringIO(out)) for cell in row]
    assert "'=SUM(A1)" in cells and not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_the_terminal_gets_no_markup_control_or_workflow_command(log):
    text = "".join(outputs(log, "table"))
    assert "[bold red]x[/]" in text and "\\x07\\x9b2J\\u202e" in text
    assert all(
        line.isprintable() and not line.lstrip().startswith("::") and "##[" not in line for line in text.split("\n")
    )


def test_markdown_holds_no_markup(log):
    render = pytest.importorskip("markdown_it").MarkdownIt("commonmark").enable("table").render
    for out in outputs(log, "markdown"):
        page = render(out)
        assert (
            "&lt;img src=x&gt;|[a](http://b)" in page
            and "<img" not in page
            and "<a " not in page
            and "@all" not in page
        )


def test_annotations_are_one_line_each_and_junit_is_well_formed(log):
    check = ["check", log, "--rules", log.with_name("rules.toml"), "--format"]
    lines = cli(*check, "github").out.split("\n")[:-2]
    assert len(lines) == len(NAMES) and all(line.startswith("::error title=") and line.isprintable() for line in lines)
    assert len(ElementTree.fromstring(cli(*check, "junit").out).findall(".//failure")) == len(NAMES)


def test_notebooks_and_graphml_get_text(log, tmp_path):
    run = irparse.load(log)
    assert "&amp;amp;&lt;/script&gt;" in run._repr_html_()
    for snapshot in run.snapshots:
        irparse.export(snapshot, tmp_path / "graph.graphml")
        assert len(networkx.read_graphml(tmp_path / "graph.graphml")) == len(list(snapshot.module.walk()))


def test_a_write_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(irparse.Error, match="No space left"):
        write_atomically(tmp_path / "out", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
