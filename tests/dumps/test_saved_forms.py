"""Dumps as people bring them give the result of the clean file, with the user's line numbers."""

import bz2
import gzip
import io
import lzma
import math
import re
import shutil
import struct
import subprocess
import sys
import tarfile
import zipfile

import pytest
from support import MODULES, SAMPLES, short_id

import irparse

LOGS = [SAMPLES / "logs" / name for name in ("tvmc.log", "iree_before_after.log", "tvm_failure.log", "tvm_printir.log")]
CLEAN = [
    *(paths[0] for paths in MODULES.values()),
    SAMPLES / "tir-text/produce_gpu_reduce.txt",
    *LOGS,
    SAMPLES / "llvm/print_after_all.log",
]


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(keepends=True)).encode()


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dump", data)
    return buffer.getvalue()


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a bom": lambda text: text.encode("utf-16-le"),
    "ansi": lambda text: re.sub(r"(?m)^.+$", "\x1b[1;32m\\g<0>\x1b[0m", re.sub(r"\b(add|main)\b", "\x1b[35m\\1\x1b[m", text)).encode(),
    "github": prefixed("2026-03-01T12:00:00.1234567Z "),
    "glog": prefixed("I0301 12:00:00.123456  4242 dump.cc:77] "),
    "tensorflow": prefixed("2026-03-01 12:00:00.123456: I xla/service/dump.cc:77] "),
    "torchrun": prefixed("[rank0]: "),
    "torchrun tee": prefixed("[default0]:"),
    "jenkins and rank": prefixed("[2026-03-01T12:00:00.123Z] [rank3]: "),
    "kubernetes": prefixed("2026-03-01T12:00:00.123456789Z stderr F "),
    "slurm": prefixed(" 0: "),
    "syslog": prefixed("Mar 01 12:00:00 host python[12]: "),
    "logging": prefixed("2026-03-01 12:00:00,123 INFO "),
    "named logger": prefixed("2026-03-01 12:00:00,123 INFO app.build: "),
    "quoted": prefixed("> "),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "progress bar": lambda text: (" 10%|# | 1/10\r 20%|## | 2/10\r" + text).encode(),
    "nul padding": lambda text: text.encode() + bytes(4000),
    "indented": prefixed("    "),
    "tab": prefixed("\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "invalid bytes": lambda text: text.encode().replace(b"\n", b"\xff\xfe\n", 9).replace(b"(", b"\xc3(", 3),
    "gz": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "zip": lambda text: zipped(text.encode()),
}  # fmt: skip


def result(path, shift=0):
    snapshots = irparse.load(path).snapshots
    return [
        (s.pass_name, s.when, s.module.complete, s.module.fingerprint, [op.location.line - shift for op in s.module.walk()], len(s.diff() or ()))
        for s in snapshots
    ]  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("path", CLEAN, ids=short_id)
def test_a_saved_form_reads_as_the_clean_file(tmp_path, path, form):
    saved = tmp_path / "mon modèle.pdf"
    saved.write_bytes(FORMS[form](path.read_text()))
    assert result(saved) == result(path)


@pytest.mark.parametrize("fence", ["```mlir\n{}\n```", "\n{}\n"])
@pytest.mark.parametrize("path", CLEAN, ids=short_id)
def test_prose_around_the_ir_is_left_out(tmp_path, path, fence):
    (tmp_path / "issue.md").write_text(
        f"# A bug\nI get this (see below):\n{fence.format(path.read_text())}\nAny idea why? Thanks.\n"
    )
    assert result(tmp_path / "issue.md", shift=3) == result(path)


@pytest.mark.parametrize("path", CLEAN, ids=short_id)
def test_prefixed_lines_in_a_fence(tmp_path, path):
    (tmp_path / "issue.md").write_bytes(b"```\n$ torchrun train.py\n" + FORMS["github"](path.read_text()) + b"\n```\n")
    assert result(tmp_path / "issue.md", shift=2) == result(path)


@pytest.mark.parametrize("path", LOGS[:2], ids=short_id)
def test_interleaved_ranks_are_taken_apart(tmp_path, path):
    lines = path.read_text().splitlines()
    (tmp_path / "run.log").write_text("".join(f"[rank{rank}]: {line}\n" for line in lines for rank in (0, 1)))
    clean = [(*row[:4], row[5]) for row in result(path)]
    assert [(*row[:4], row[5]) for row in result(tmp_path / "run.log")] == clean * 2


@pytest.mark.parametrize("format", ["zip", "tar", "gztar", "xztar"])
@pytest.mark.parametrize("folder", ["xla_mlp", "tvm_dump_pass_ir"])
def test_an_archive_is_read_in_place(tmp_path, folder, format):
    archive = shutil.make_archive(tmp_path / "dump", format, SAMPLES, folder)
    assert result(archive) == result(SAMPLES / folder)
    assert irparse.load(archive).stats().equals(irparse.load(SAMPLES / folder).stats())
    assert len(list(tmp_path.iterdir())) == 1


def test_no_member_is_written_whatever_its_name(tmp_path):
    data = MODULES["hlo"][0].read_bytes()
    with tarfile.open(tmp_path / "dump.tar", "w") as archive:
        member = tarfile.TarInfo("../outside.txt")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    assert irparse.load(tmp_path / "dump.tar").snapshots[0].module.complete
    assert not (tmp_path.parent / "outside.txt").exists()


def test_compressed_files_in_a_directory_keep_their_passes(tmp_path):
    for file in (SAMPLES / "xla_mlp").glob("*.txt"):
        (tmp_path / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
    assert irparse.load(tmp_path).after("fusion").diff().moved


@pytest.mark.parametrize("form", ["crlf", "gz", "zip"])
def test_standard_input(form):
    command = [sys.executable, "-m", "irparse", "show", "-", "--after", "LowerTE"]
    shown = subprocess.run(command, input=FORMS[form](LOGS[0].read_text()), capture_output=True, check=True).stdout
    assert shown.decode().strip() == irparse.load(LOGS[0]).after("LowerTE").module.text.strip()


@pytest.mark.parametrize("first", [0.0, 1.0])
def test_weights_that_start_with_zero_bytes_are_not_taken_for_wide_text(first, tmp_path):
    (tmp_path / "weights.bin").write_bytes(struct.pack("<2000f", first, *map(math.sin, range(1, 2000))))
    (tmp_path / "model.mlir").write_bytes(MODULES["mlir"][0].read_bytes())
    assert [skipped.reason for skipped in irparse.load(tmp_path).skipped] == ["a binary file, not IR"]


def test_a_log_that_starts_with_zero_bytes_is_read(tmp_path):
    text = MODULES["mlir"][0].read_text()
    (tmp_path / "rotated.log").write_text("\0" * 100 + text)
    assert irparse.load(tmp_path).snapshots[0].module.fingerprint == irparse.parse(text).fingerprint
