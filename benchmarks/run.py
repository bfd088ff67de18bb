"""Runs irparse and each compiler's own parser in turn on the same input, and prints the ratios.

python benchmarks/run.py                      makes its inputs with JAX, IREE and TVM
python benchmarks/run.py --xla-passes DIR     takes a path instead; see --help for the others
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import measured, megabytes

HERE = Path(__file__).resolve().parent
# The input, the peer, and how many times as fast as the peer irparse must be.
CASES = {
    "xla_passes": ("xla_parser", 5.0),
    "mlir_log": ("iree_bindings", 4.0),
    "tvm_passes": ("python_ast", 10.0),
    "stablehlo": ("iree_bindings", 1.0),
}


def contest(name, path):
    done = subprocess.run([sys.executable, HERE / "contestants.py", name, path], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{name} failed on {path}:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def only_hlo(folder, links):
    """The peer reads HLO alone, so both get a directory with nothing else."""
    links.mkdir()
    for file in Path(folder).glob("*.txt"):
        with file.open() as text:
            if text.read(9) == "HloModule":
                (links / file.name).symlink_to(file.resolve())
    return links


def time_commands(dump, peer_seconds, folder):
    """Each once with an empty cache, and once again."""
    measured("--help")
    for name, *rest in (
        ("passes", "--no-cache", "--jobs", "1"), ("passes", "--no-cache"), ("passes",), ("stats", "--format", "csv"),
        ("blame", "hlo.copy"), ("report", "-o", folder / "report.html"),
    ):  # fmt: skip
        with tempfile.TemporaryDirectory() as cache:
            first = measured(name, dump, *rest, cache=cache)
            again = (
                ""
                if "--no-cache" in rest or name == "report"
                else f"; again {measured(name, dump, *rest, cache=cache).seconds:.2f} s"
            )
        title = " ".join((name, *(part for part in rest if isinstance(part, str))))
        print(f"{title:27}{first}, {first.seconds / peer_seconds:.2f} times the peer{again}", flush=True)
    print(f"the report has {megabytes(folder / 'report.html'):.1f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for case in CASES:
        parser.add_argument(f"--{case.replace('_', '-')}", type=Path, metavar="PATH")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--from-source", action="store_true", help="time TVM's parser too, which runs the dumps")
    parser.add_argument("--clock", choices=("seconds", "cpu"), default="seconds", help="cpu, on a busy machine")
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
            theirs, ours = (statistics.median(turn[side][options.clock] for turn in turns) for side in (0, 1))
            peer_seconds[case] = theirs
            print(
                f"{case:12}{megabytes(path):7.1f}  {peer:14}{theirs:8.2f}{ours:11.2f}{theirs / ours:8.1f}{floor:7.1f}",
                flush=True,
            )
        if "xla_passes" in paths:
            time_commands(paths["xla_passes"], peer_seconds["xla_passes"], Path(folder))
        if "tvm_passes" in paths and (options.from_source or not given):
            result = contest("tvm_from_source", paths["tvm_passes"])
            size = result["counted"] / 1e6
            print(f"TVM's from_source: {size / result['seconds']:.2f} MB/s on {size:.2f} MB")
    print(f"irparse --help: {statistics.median(measured('--help').seconds for _ in range(options.repeats)):.2f} s")


if __name__ == "__main__":
    main()
