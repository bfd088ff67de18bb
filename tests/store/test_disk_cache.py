"""The cache on disk: it saves work, and no result depends on it."""

import gzip
import itertools
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support import SAMPLES, cli, hlo, mlir

import irparse
from irparse.dumps import loader
from irparse.dumps.entry import Excerpt
from irparse.dumps.index import dump_from, index_of
from irparse.fronts import loading as runs
from irparse.run import snapshot
from irparse.store import database, results, version
from irparse.store.database import FILE_NAME, Database

XLA, TVM, LOG = SAMPLES / "xla_mlp", SAMPLES / "tvm_mlp", SAMPLES / "logs/iree_before_after.log"
IRPARSE = [sys.executable, "-m", "irparse"]


@pytest.fixture(autouse=True)
def _small_dumps_too(monkeypatch):
    monkeypatch.setattr(results, "SMALLEST_DUMP", 0)


@pytest.fixture
def reads(monkeypatch):
    """The paths of the snapshots that are parsed in this process, which is the only one."""
    paths, parse = [], snapshot.Snapshot._parse
    monkeypatch.setattr(snapshot.Snapshot, "_parse", lambda own, text: paths.append(own.path) or parse(own, text))
    monkeypatch.setattr("irparse.cli.split.affordable_workers", lambda _: 1)
    return paths


def steps(folder, *operations, first=0):
    """A numbered file for each operation."""
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(operations, first):
        (folder / f"{number}_step{number}.txt").write_text(hlo("a = f32[4] parameter(0)", f"ROOT b = f32[4] {name}(a)"))
    return folder


def same_without_cache(*arguments):
    outcome = cli(*arguments)
    assert outcome == cli(*arguments, "--no-cache") and outcome.status == 0
    return outcome


@pytest.mark.parametrize(
    ("dump", "selector"),
    [(XLA, "hlo.copy"), (TVM, "relax.matmul"), (LOG, "linalg.*"), (SAMPLES / "logs/tvm_failure.log", "relax.*")],
    ids=["xla", "tvm", "log", "failure"],
)
def test_results_do_not_depend_on_it(dump, selector, reads):
    questions = [
        ["passes", dump], ["passes", dump, "--all"], ["passes", dump, "--format", "json"], ["stats", dump],
        ["passes", dump, "--skipped"], ["stats", dump, "--format", "csv"], ["stats", dump, "--ops", "--format", "json"],
        ["stats", dump, "--per-function", "--metric", "ops"], ["blame", dump, selector, "--format", "json"],
        ["blame", dump, "no.such"],
    ]  # fmt: skip
    first = [same_without_cache(*question) for question in questions]
    reads.clear()
    assert [cli(*question) for question in questions] == first and not reads


@pytest.mark.parametrize("command", [["passes"], ["stats"], ["blame", "*"]], ids=lambda command: command[0])
def test_warnings_come_from_it_too(tmp_path, command, reads):
    dump = steps(tmp_path / "dump", "abs", "copy", "negate")
    (dump / "1_step1.txt").write_text((dump / "1_step1.txt").read_text()[:-12])
    (dump / "3_step3.txt.gz").write_bytes(gzip.compress(b"HloModule m")[:12])
    first = same_without_cache(command[0], dump, *command[1:])
    assert "1_step1.txt:" in first.err and "not read completely" in first.err and "3_step3.txt.gz" in first.err
    reads.clear()
    assert cli(command[0], dump, *command[1:]) == first and not reads


def test_a_repeated_command_imports_no_reader():
    script = (
        "import sys; from irparse.cli import main; main(sys.argv[1:]); print('irparse.fronts.loading' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "passes", TVM]
    first, second = (subprocess.run(command, capture_output=True, text=True).stdout for _ in range(2))
    assert first.endswith("True\n") and second == first.replace("True\n", "False\n")


def test_other_questions_reuse_the_counts(tmp_path, reads):
    dump = steps(tmp_path / "dump", "abs", "negate", "abs", "copy", "abs", "negate")
    expected = [cli(*question, "--no-cache") for question in (["stats", dump, "--ops"], ["blame", dump, "hlo.copy"])]
    cli("passes", dump)
    reads.clear()
    assert cli("stats", dump, "--ops") == expected[0] and not reads
    assert cli("blame", dump, "hlo.copy") == expected[1]
    assert {os.path.basename(path)[0] for path in reads} == {"2", "3", "4"}


def test_only_added_files_are_read(tmp_path, reads):
    dump = steps(tmp_path / "dump", "abs", "negate", "abs")
    cli("passes", dump)
    steps(dump, "copy", first=3)
    reads.clear()
    assert "copy" in cli("passes", dump).out
    assert {os.path.basename(path)[0] for path in reads} == {"2", "3"}
    same_without_cache("passes", dump)


def test_an_added_file_can_undo_a_pass_that_was_cached(tmp_path):
    dump = steps(tmp_path / "dump", "abs", "negate")
    cli("passes", dump)
    steps(dump, "abs", first=2)
    assert "undoes step1" in cli("passes", dump).out


def test_content_counts_and_time_stamps_do_not(tmp_path, reads):
    dump = steps(tmp_path / "dump", "sine", "sine", "sine")
    before, file = cli("passes", dump), dump / "1_step1.txt"
    os.utime(file, (1, 1))
    reads.clear()
    assert cli("passes", dump) == before and not reads
    file.write_text(file.read_text().replace("sine", "copy"))
    os.utime(file, (1, 1))
    assert "copy" in same_without_cache("passes", dump).out
    file.rename(dump / "1_renamed.txt")
    assert "renamed" in same_without_cache("passes", dump).out
    (dump / "0_step0.txt").unlink()
    assert "2 snapshots" in same_without_cache("passes", dump).out


def test_side_files_count(tmp_path):
    dump = shutil.copytree(SAMPLES / "xla_mixer", tmp_path / "dump")
    question = ["stats", dump, "--metric", "buffer_bytes", "--format", "csv"]
    before = cli(*question)
    side = next(dump.glob("*buffer-assignment.txt"))
    side.write_text(side.read_text().replace("allocation 0: size ", "allocation 0: size 1"))
    assert same_without_cache(*question) != before


def test_descriptions_and_the_forced_format_count(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.mlir").write_text(mlir('%0 = "acme.blend"(%a) : (tensor<4xf32>) -> tensor<4xf32>'))
    question = ["stats", "a.mlir", "--metric", "matmuls", "--format", "csv"]
    seen = [cli(*question)]
    for category in ("matmul", "copy"):
        (tmp_path / "irparse.toml").write_text(f'[[operation]]\nselect = "acme.blend"\ncategory = "{category}"\n')
        seen.append(same_without_cache(*question))
    assert len(set(seen)) == 3
    assert cli(*question, "--ir", "hlo") == cli(*question, "--ir", "hlo", "--no-cache") != seen[-1]


def test_another_source_or_installed_package_is_another_version(tmp_path, monkeypatch):
    monkeypatch.setattr(version, "_SOURCES", (str(tmp_path),))
    monkeypatch.syspath_prepend(tmp_path)
    seen = {version.code_digest.__wrapped__()}
    for name, text in (("a.py", "1"), ("a.py", "2"), ("a.lark", "1"), ("jaxlib-9.dist-info", "")):
        (tmp_path / name).write_text(text)
        seen.add(version.code_digest.__wrapped__())
    assert len(seen) == 5


def test_another_version_finds_nothing(tmp_path, monkeypatch, reads):
    cli("passes", dump := steps(tmp_path / "dump", "abs", "negate"))
    monkeypatch.setattr(results, "code_digest", lambda: b"later")
    reads.clear()
    assert cli("passes", dump).status == 0 and len(set(reads)) == 2


def test_a_dump_that_changes_while_it_is_read_leaves_nothing_wrong(tmp_path, monkeypatch):
    dump = steps(tmp_path / "dump", "abs", "negate")
    expected = cli("passes", dump, "--no-cache")
    with monkeypatch.context() as patch:
        patch.setattr(runs, "load_dump", lambda *given: steps(dump, "abs", "copy") and loader.load_dump(*given))
        assert "copy" in cli("passes", dump).out
    assert cli("passes", steps(dump, "abs", "negate")) == expected


def test_a_failure_to_read_is_not_kept(tmp_path, monkeypatch):
    dump = steps(tmp_path / "dump", "abs", "negate")

    def fail(*_):
        raise irparse.Error("the disk is away")

    with monkeypatch.context() as patch:
        patch.setattr("irparse.dumps.storage._read_again", fail)
        assert "the disk is away" in cli("passes", dump).err
    assert same_without_cache("passes", dump).err == ""


def sql(*statements):
    def damage(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.executescript(";".join(statements))

    return damage


DAMAGE = {
    "garbage": lambda path: path.write_bytes(random.Random(1).randbytes(9000)),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "empty": lambda path: path.write_bytes(b""),
    "pages": lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\7")),
    "text": sql("UPDATE results SET value = '[1]'"),
    "numbers": sql("UPDATE results SET value = 5, used = 'never'"),
    "nulls": sql("UPDATE results SET value = NULL, checksum = NULL"),
    "swapped": sql("UPDATE results SET (value, checksum) = (SELECT value, checksum FROM results LIMIT 1)"),
    "column": sql("ALTER TABLE results DROP COLUMN value"),
    "table": sql("DROP TABLE results"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_costs_only_time_and_heals(tmp_path, cache_folder, damage, reads):
    dump = steps(tmp_path / "dump", "abs", "negate", "copy")
    expected = cli("passes", dump)
    DAMAGE[damage](cache_folder / FILE_NAME)
    assert cli("passes", dump) == expected
    reads.clear()
    assert cli("passes", dump) == expected and not reads


def test_one_that_cannot_be_written_costs_only_time(tmp_path, cache_folder, monkeypatch):
    dump = steps(tmp_path / "dump", "abs", "negate")
    cli("stats", dump)
    monkeypatch.setattr(database, "_LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(cache_folder / FILE_NAME, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        same_without_cache("passes", dump)
        assert (cache_folder / FILE_NAME).exists()
    (tmp_path / "folder" / FILE_NAME).mkdir(parents=True)
    for folder in (dump / "0_step0.txt", tmp_path / "folder", dump / "inside"):
        monkeypatch.setenv("IRPARSE_CACHE_DIR", str(folder))
        same_without_cache("passes", dump)
    assert len(list(dump.iterdir())) == 2


def test_what_was_used_least_recently_is_evicted(tmp_path, monkeypatch):
    monkeypatch.setenv("IRPARSE_CACHE_MIB", "0.25")
    monkeypatch.setattr(database.time, "time", itertools.count(0, 100).__next__)
    store, noise = Database(str(tmp_path)), random.Random(1)
    for number in range(60):
        store.keep({b"%d" % number: noise.randbytes(10_000).hex()})
        assert store.find([b"0"]) and (tmp_path / FILE_NAME).stat().st_size <= 1 << 18
    store.keep({b"huge": noise.randbytes(300_000).hex()})
    assert set(store.find([b"0", b"1", b"20", b"58", b"59", b"huge"])) == {b"0", b"58", b"59"}


def test_commands_at_the_same_time(cache_folder):
    # Without `env` they would get the COLUMNS that readline sets.
    commands = [
        subprocess.Popen([*IRPARSE, name, TVM], stdout=subprocess.PIPE, env=os.environ)
        for name in ("passes", "stats") * 2
    ]
    printed = [command.communicate()[0].decode() for command in commands]
    assert printed == [cli(name, TVM, "--no-cache").out for name in ("passes", "stats")] * 2
    with closing(sqlite3.connect(cache_folder / FILE_NAME)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_after_ctrl_c_the_next_command_goes_on(tmp_path, monkeypatch, reads):
    dump = steps(tmp_path / "dump", "abs", "negate", "abs", "copy", "abs")
    parse = snapshot.Snapshot._parse

    def interrupted(own, text):
        if own.index == 3:
            raise KeyboardInterrupt
        return parse(own, text)

    with monkeypatch.context() as patch:
        patch.setattr(snapshot.Snapshot, "_parse", interrupted)
        assert cli("stats", dump, "--jobs", 1).status == 130
    reads.clear()
    resumed = cli("stats", dump)
    assert len(reads) == 2 and resumed == cli("stats", dump, "--no-cache")


def test_who_uses_it(tmp_path, cache_folder, monkeypatch, reads):
    (tmp_path / "rules.toml").write_text('[[rule]]\nmetric = "ops"\nmax = 100000\n')
    check = ["check", XLA, "--rules", tmp_path / "rules.toml"]
    expected, frame = cli(*check), irparse.load(XLA).stats()
    cli("passes", XLA, "--no-cache")
    with monkeypatch.context() as patch:
        patch.setattr(results, "SMALLEST_DUMP", 10**7)
        cli("passes", XLA)
    assert not cache_folder.exists()
    assert cli(*check, "--cache") == cli(*check, "--cache") == expected and cache_folder.exists()
    assert irparse.load(XLA, cache=True).stats().equals(frame)
    reads.clear()
    assert irparse.load(XLA, cache=True).stats().equals(frame) and not reads


def test_the_usual_folder(monkeypatch):
    monkeypatch.delenv("IRPARSE_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", "/somewhere")
    assert database.cache_folder() == "/somewhere/irparse"


def test_a_log_is_searched_once(monkeypatch):
    questions = [["show", LOG], ["find", LOG, "func.func"], ["diff", LOG, "--snapshot", 3]]
    expected = [cli(*question, "--no-cache") for question in questions]
    cli("passes", LOG)
    monkeypatch.setattr(runs, "load_dump", None)
    assert [cli(*question) for question in questions] == expected


@pytest.mark.parametrize("log", sorted((SAMPLES / "logs").iterdir()), ids=lambda log: log.name)
def test_an_index_gives_back_what_the_loader_found(log):
    def facts(dump):
        entries = [{**vars(entry), "read": entry.read()} for entry in dump.entries]
        assert all(isinstance(entry["read"], Excerpt) for entry in entries)
        return {**vars(dump), "entries": entries}

    dump = loader.load_dump(str(log))
    index = index_of(dump)
    assert facts(dump_from(index)) == facts(dump) if index else dump.entries[0].format == "fx"
