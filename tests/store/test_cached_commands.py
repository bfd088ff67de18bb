"""Whole commands from the cache: a repeat reads no snapshot, and all that an answer depends on is in its key."""

import os
import shutil
import subprocess
import sys

import pytest
from support import SAMPLES, cli, hlo, sample

import irparse
from irparse.run import snapshot
from irparse.store import results

FINAL = sample("xla_mlp/*after_optimizations.txt")


@pytest.fixture(autouse=True)
def _small_dumps_too(monkeypatch):
    monkeypatch.setattr(results, "SMALLEST_DUMP", 0)


def dump_of(folder, *operations):
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(operations):
        (folder / f"{number}_step{number}.txt").write_text(hlo("a = f32[4] parameter(0)", f"ROOT b = f32[4] {name}(a)"))
    return folder


def checked(*arguments):
    outcome = cli(*arguments)
    assert outcome == cli(*arguments, "--no-cache")
    return outcome


def test_a_repeat_gives_the_same_text_warnings_status_and_file(tmp_path, monkeypatch):
    old, new = dump_of(tmp_path / "old", "abs", "negate"), dump_of(tmp_path / "new", "abs", "copy")
    (new / "7_step7.txt.gz").write_bytes(b"\x1f\x8b\x08 cut")
    page = tmp_path / "page.html"
    questions = [
        ("cost", FINAL), ("memory", FINAL), ("advise", FINAL), ("cost", old, new), ("compare", old, new),
        ("compare", old, new, "--report", page), ("report", new, "-o", page),
    ]  # fmt: skip

    def ask(question, *more):
        page.write_text("")
        return cli(*question, *more), page.read_bytes()

    expected = [ask(question, "--no-cache") for question in questions]
    assert expected[4][0].status == 1 and "7_step7" in expected[4][0].err
    assert list(map(ask, questions)) == expected
    monkeypatch.setattr(snapshot.Snapshot, "_parse", None)
    assert list(map(ask, questions)) == expected
    elsewhere = tmp_path / "elsewhere.html"
    assert cli("report", new, "-o", elsewhere, "--jobs", 2).err.endswith(f"wrote {elsewhere}\n")
    assert elsewhere.read_bytes() == expected[-1][1]


def test_either_dump_counts(tmp_path):
    old, new = dump_of(tmp_path / "old", "abs"), dump_of(tmp_path / "new", "abs")
    assert checked("compare", old, new).status == 0
    assert checked("compare", old, dump_of(new, "negate")).status == 1
    assert checked("compare", dump_of(old, "negate"), new).status == 0


def test_the_profile_the_device_and_the_rules_count(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kernel = irparse.load(FINAL).snapshots[-1].module.find("hlo.fusion")[0].node.names[0]
    contents = {
        "times.csv": [f"name,seconds\n{kernel},{seconds}\n" for seconds in (1, 2)],
        "device.toml": [f"[device]\nmemory_bandwidth = {rate}\nflops = 1e9\n" for rate in (1e3, 2e3)],
        "irparse.toml": [f'[[operation]]\nselect = "hlo.add"\ncategory = "arithmetic"\nflops = {n}\n' for n in (7, 9)],
    }
    flags = {"times.csv": ["--profile", "times.csv"], "device.toml": ["--device", "device.toml"], "irparse.toml": []}
    for name, texts in contents.items():
        seen = set()
        for text in texts:
            (tmp_path / name).write_text(text)
            seen.add(checked("cost", FINAL, "--format", "json", *flags[name]))
        assert len(seen) == 2 and not any(outcome.status for outcome in seen), seen


@pytest.mark.parametrize("key", ["device", r'"d\u0065vice"'])
def test_a_device_file_that_the_rules_name_counts(tmp_path, monkeypatch, key):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "irparse.toml").write_text(f'{key} = "own.toml"\n')
    seen = set()
    for rate in (1e3, 2e3):
        (tmp_path / "own.toml").write_text(f"[device]\nmemory_bandwidth = {rate}\nflops = 1e9\n")
        seen.add((checked("cost", FINAL).out, checked("stats", FINAL, "--metric", "roofline_seconds").out))
    assert [len(set(outputs)) for outputs in zip(*seen, strict=True)] == [2, 2]


def test_the_width_and_the_colours_count(monkeypatch):
    seen = {checked("cost", FINAL).out}
    for name, value in (("COLUMNS", "50"), ("FORCE_COLOR", "1")):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv(name, value)
        seen.add(checked("cost", FINAL).out)
    assert len(seen) == 3


def test_a_failure_to_read_is_not_kept(tmp_path, monkeypatch):
    def fail(*_):
        raise irparse.Error("the disk is away")

    question = "report", dump_of(tmp_path / "dump", "abs", "negate"), "-o", tmp_path / "page.html"
    with monkeypatch.context() as patch:
        patch.setattr("irparse.dumps.storage._read_again", fail)
        assert "the disk is away" in cli(*question).err
    assert "the disk is away" not in checked(*question).err


def test_a_repeat_imports_no_reader(tmp_path):
    dump = shutil.copytree(SAMPLES / "xla_mlp", tmp_path / "dump")
    (dump / "padding.bin").write_bytes(bytes(1 << 20))
    script = "import sys; from irparse.cli import main; main(sys.argv[1:]); print('irparse.run.run' in sys.modules)"
    command = [sys.executable, "-c", script, "cost", os.fspath(dump)]
    first, second = (subprocess.run(command, capture_output=True, text=True).stdout for _ in range(2))
    assert first.endswith("True\n") and second == first.replace("True\n", "False\n")
