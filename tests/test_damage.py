"""Damage is reported, never misread, and loses nothing else."""

import gzip
import json
import shutil

import pytest
from support import EVERY_MODULE, SAMPLES, cli, short_id

import irparse

NOISE = ["INFO:root:compiling", "[12:00:01] worker 3: done (1 left)", "Segmentation fault", "warning.cc:12] slow }"]


@pytest.fixture
def dump(tmp_path):
    return shutil.copytree(SAMPLES / "xla_mlp", tmp_path / "dump")


def intact_counts(module):
    counts = module.op_counts()
    del counts["core.opaque"]
    return counts


@pytest.mark.parametrize(("format", "path"), EVERY_MODULE, ids=short_id)
def test_a_log_line_anywhere_never_gives_a_silently_wrong_module(format, path):
    module = irparse.parse(path.read_text())
    lines = module.text.split("\n")
    for at in range(1, len(lines), max(len(lines) // 40, 1)):
        damaged = irparse.parse("\n".join([*lines[:at], NOISE[at % len(NOISE)], *lines[at:]]))
        assert not damaged.complete or damaged.fingerprint == module.fingerprint, at
        assert intact_counts(damaged).total() >= 0.9 * module.op_counts().total(), at


@pytest.mark.parametrize(("format", "path"), [row for row in EVERY_MODULE if row[0] != "tvmscript"], ids=short_id)
def test_a_cut_inside_a_function_is_always_noticed(format, path):
    module = irparse.parse(path.read_text())
    lines = module.text.split("\n")
    for function in [op for op in module.walk() if op.function == op and op.children and op.symbol]:
        for end in range(function.line, function.end_line, max((function.end_line - function.line) // 10, 1)):
            assert not irparse.parse("\n".join(lines[:end]) + "\n", format).complete, end


def test_a_log_cut_by_a_crash_keeps_its_earlier_snapshots(tmp_path):
    data = (SAMPLES / "logs/iree_before_after.log").read_bytes()
    cut = data.index(b"subtract", len(data) // 3)
    (tmp_path / "run.log").write_bytes(data[:cut])
    *earlier, last = irparse.load(tmp_path / "run.log").snapshots
    assert all(snapshot.module.complete for snapshot in earlier)
    diagnostic = last.module.diagnostics[-1]
    assert (diagnostic.file, diagnostic.line) == (str(tmp_path / "run.log"), data[:cut].count(b"\n") + 1)


def test_a_truncated_gzip_file_gives_what_is_intact(tmp_path):
    packed = gzip.compress((SAMPLES / "logs/tvmc.log").read_bytes())
    (tmp_path / "run.log.gz").write_bytes(packed[: len(packed) * 3 // 4])
    run = irparse.load(tmp_path / "run.log.gz")
    assert run.after("FuseOps").module.complete
    assert "cannot be read to its end" in run.skipped[0].reason


def test_links_and_files_that_vanish_do_not_lose_the_rest(dump):
    (dump / "loop").symlink_to(dump)
    (dump / "self").symlink_to(dump / "self")
    (dump / "dangling.txt").symlink_to(dump / "nothing")
    (dump / "bad.gz").write_bytes(b"\x1f\x8b\x08" + b"\xff" * 50)
    run = irparse.load(dump)
    assert {"loop", "self", "dangling.txt", "bad.gz"} <= {skipped.path.rpartition("/")[2] for skipped in run.skipped}
    assert len(run.snapshots) == len(irparse.load(SAMPLES / "xla_mlp").snapshots)
    next(dump.glob("*after_dce*")).unlink()
    (gone,) = [snapshot for snapshot in run.snapshots if not snapshot.module.complete]
    assert "can no longer be read" in gone.module.diagnostics[0].message


def test_tables_and_diffs_mark_incomplete_snapshots(dump):
    damaged = next(dump.glob("*.after_fusion.*"))
    damaged.write_text(damaged.read_text().replace("  ROOT", "  ?? ROOT", 1))
    for command in (["passes"], ["stats"], ["blame", "hlo.fusion"]):
        status, out, err = cli(command[0], dump, *command[1:])
        assert (status, "INCOMPLETE" in out) == (0, True)
        assert f"{damaged}:" in err and "^" in err
    assert json.loads(cli("diff", dump, "--pass", "fusion", "--format", "json").out)["complete"] is False
    assert cli("diff", damaged, damaged).status == 2
    run = irparse.load(dump)
    assert run.op_counts().attrs["incomplete"] == [run.after("fusion").index]
    assert (~run.stats()["complete"]).sum() == 1


@pytest.mark.parametrize("name", ["004_LegalizeOps.py", "module_0000.f.before_optimizations.txt"])
def test_a_dump_left_empty_is_an_incomplete_snapshot(tmp_path, name):
    (tmp_path / name).touch()
    assert not irparse.load(tmp_path).snapshots[0].module.complete
