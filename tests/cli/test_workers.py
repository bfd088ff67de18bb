"""Sharing one run out among processes: how many, who reads what, and that results do not depend on it."""

import os
import random
import signal
import subprocess
import sys
from itertools import accumulate

import pytest
from support import SAMPLES, cli

from irparse import machine
from irparse.cli import split, workers

XLA, LOG = SAMPLES / "xla_mlp", SAMPLES / "logs/iree_before_after.log"
GIB = 1 << 30
linux = pytest.mark.skipif(sys.platform != "linux", reason="forks, and reads /proc")


def started(setup, *arguments):
    """The command in a process of its own, which has no threads and so can fork."""
    script = f"import os, sys, time\nfrom irparse.cli import main, split\n{setup}\nsys.exit(main(sys.argv[1:]))"
    return subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
        env=os.environ, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )  # fmt: skip


@linux
@pytest.mark.parametrize(
    "question", [["passes", LOG, "--all"], ["stats", XLA], ["blame", LOG, "linalg.*"]], ids=lambda words: words[0]
)
def test_forked_workers_give_the_same_results(question):
    setup = """
split._TRIAL_SECONDS, split._SECONDS_PER_WORKER["fork"], split.affordable_workers = 0, 1e-9, lambda _: 3
os.register_at_fork(after_in_parent=lambda: print("fork", file=sys.stderr))"""
    expected = cli(*question, "--format", "json", "--jobs", 1, "--no-cache").out
    assert started(setup, *question, "--format", "json").communicate() == (expected, "fork\n" * 2)


def test_spawned_workers_get_the_descriptions(tmp_path, monkeypatch):
    monkeypatch.setattr(split, "_start_method", lambda: "spawn")
    (tmp_path / "rules.toml").write_text('[[operation]]\nselect = "hlo.add"\ncategory = "copy"\n')
    plain = ["stats", XLA, "--format", "csv", "--metric", "copies"]
    described = [*plain, "--rules", tmp_path / "rules.toml"]
    assert cli(*described, "--jobs", 2) == cli(*described, "--jobs", 1) != cli(*plain, "--jobs", 1)


def test_one_job_and_little_work_stay_in_this_process(monkeypatch):
    monkeypatch.setattr(split, "_Sharing", None)
    monkeypatch.setattr(split, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(split, "affordable_workers", lambda _: 4)
    monkeypatch.setattr(split, "_SECONDS_PER_WORKER", {"fork": 1e9, "spawn": 1e9})
    assert cli("passes", XLA).status == 0
    monkeypatch.setattr(split, "_SECONDS_PER_WORKER", {"fork": 1e-9, "spawn": 1e-9})
    assert cli("passes", XLA, "--jobs", 1).status == 0
    assert workers.workers_for([str(XLA), str(LOG)], None) == 1


@linux
def test_where_no_process_can_be_started_the_work_is_still_done():
    setup = "def refuse(): raise BlockingIOError\nos.fork = refuse"
    assert started(setup, "passes", XLA, "--jobs", 2).communicate() == (cli("passes", XLA).out, "")


@linux
def test_a_killed_worker_is_named():
    child = started("split.Lease = lambda: os._exit(9)", "passes", XLA, "--jobs", 2)
    out, err = child.communicate()
    assert (child.returncode, out) == (2, "") and "worker process was killed" in err


@linux
@pytest.mark.parametrize(("send", "number", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_workers_end_with_the_command(send, number, status):
    setup = "split.Lease = lambda: (os.write(1, b'working\\n'), time.sleep(600))"
    child = started(setup, "passes", XLA, "--jobs", 3)
    assert [child.stdout.readline() for _ in range(2)] == ["working\n"] * 2
    send(child.pid, number)
    # The pipes end only once every worker has.
    assert child.communicate(timeout=60) == ("", "") and child.returncode == status


@pytest.mark.parametrize("seed", range(20))
def test_each_snapshot_is_handed_out_once(seed):
    choose = random.Random(seed)
    sizes = [choose.choice([5_000, 300_000, 9_000_000]) for _ in range(choose.randrange(8, 200))]
    stretches = list(split._stretches(list(accumulate(sizes, initial=0)), 2, choose.randrange(2, 6)))
    assert [position for stretch in stretches for position in stretch] == list(range(2, len(sizes)))
    assert all(len(stretch) >= 3 for stretch in stretches[:-1])


@linux
def test_a_worker_that_is_killed_in_the_middle_of_a_result_is_not_waited_for():
    script = """
import time
from irparse.cli.workers import process_pool
with process_pool(2, "fork") as pool:
    futures = [pool.submit(bytes, 30_000_000) for _ in range(20)]
    futures[0].result(), time.sleep(0.01)
    raise SystemExit(7)"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 7


@pytest.mark.parametrize(
    ("files", "memory"),
    [
        ({}, None),
        ({"meminfo": "MemTotal: 9 kB\nMemAvailable: 4 kB", "self/cgroup": "0::/", "memory.max": "max"}, 4096),
        (
            {"self/cgroup": "0::/a/b",
             "a/memory.max": "1000", "a/memory.current": "700", "a/memory.stat": "anon 500\ninactive_file 200"},
            500,
        ),
        (
            {"self/cgroup": "4:cpu,cpuacct:/docker/x\n3:memory:/docker/x",
             "memory/memory.limit_in_bytes": "900", "memory/memory.usage_in_bytes": "100"},
            800,
        ),
    ],
    ids=["nothing known", "no limits", "version 2", "version 1"],
)  # fmt: skip
def test_the_limits_of_a_container(tmp_path, monkeypatch, files, memory):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "PROC", str(tmp_path))
    monkeypatch.setattr(machine, "CGROUPS", str(tmp_path))
    assert machine.free_memory() == memory


@pytest.mark.parametrize(("cpus", "free", "expected"), [(2, 64 * GIB, 2), (64, GIB, 3), (64, 0, 1), (64, None, 7)])
def test_workers_fit_the_machine(monkeypatch, cpus, free, expected):
    monkeypatch.setattr(workers, "usable_cpus", lambda: cpus)
    monkeypatch.setattr(workers, "free_memory", lambda: free)
    assert workers.affordable_workers(GIB // 4) == expected
