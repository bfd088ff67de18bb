"""Runs irparse and each compiler's own parser in turn on the same input, and prints the ratios.

python benchmarks/run.py                      makes its inputs with JAX, IREE and TVM
python benchmarks/run.py --xla-passes DIR     takes a path instead; see --help for the others
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The input, the peer, and how many times as fast as the peer irparse must be.
CASES = {
    "xla_passes": ("xla_parser", 2.0),
    "mlir_log": ("iree_bindings", 3.0),
    "tvm_passes": ("python_ast", 3.0),
    "stablehlo": ("iree_bindings", 0.5),
}


def contest(name, path):
    done = subprocess.run([sys.executable, HERE / "contestants.py", name, path], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{name} failed on {path}:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def command(*arguments):
    """The seconds and the peak megabytes of one irparse command."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "irparse", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"irparse {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def only_hlo(folder, links):
    """The peer reads HLO alone, so both get a directory with nothing else."""
    links.mkdir()
    for file in Path(folder).glob("*.txt"):
        with file.open() as text:
            if text.read(9) == "HloModule":
                (links / file.name).symlink_to(file.resolve())
    return links


def megabytes(path):
    return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path])) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for case in CASES:
        parser.add_argument(f"--{case.replace('_', '-')}", type=Path, metavar="PATH")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--from-source", action="store_true", help="time TVM's parser too, which runs the dumps")
    options = parser.parse_args()
    given = {case: path for case in CASES if (path := getattr(options, case))}
    with tempfile.TemporaryDirectory() as folder:
        paths = given or {case: Path(folder, case) for case in CASES}
        for case, path in () if given else paths.items():
            subprocess.run([sys.executable, HERE / "inputs.py", case, path], check=True)
        print(f"{'input':12}{'MB':>7}  {'peer':14}{'peer s':>8}{'irparse s':>11}{'ratio':>8}{'floor':>7}")
        peer_seconds = {}
        for case, path in paths.items():
            peer, floor = CASES[case]
            path = only_hlo(path, Path(folder, "hlo")) if case == "xla_passes" else path
            turns = [(contest(peer, path), contest("irparse_counts", path)) for _ in range(options.repeats)]
            theirs, ours = (statistics.median(turn[side]["seconds"] for turn in turns) for side in (0, 1))
            peer_seconds[case] = theirs
            print(
                f"{case:12}{megabytes(path):7.1f}  {peer:14}{theirs:8.2f}{ours:11.2f}{theirs / ours:8.1f}{floor:7.1f}",
                flush=True,
            )
        for jobs in (1, 2) if "xla_passes" in paths else ():
            seconds, peak = command("passes", paths["xla_passes"], "--all", "--jobs", jobs)
            ratio = seconds / peer_seconds["xla_passes"]
            print(f"passes --all --jobs {jobs}: {seconds:.1f} s, {ratio:.1f} times the peer, {peak:.0f} MB")
        if "tvm_passes" in paths and (options.from_source or not given):
            result = contest("tvm_from_source", paths["tvm_passes"])
            size = result["counted"] / 1e6
            print(f"TVM's from_source: {size / result['seconds']:.2f} MB/s on {size:.2f} MB")
    print(f"irparse --help: {statistics.median(command('--help')[0] for _ in range(options.repeats)):.2f} s")


if __name__ == "__main__":
    main()
