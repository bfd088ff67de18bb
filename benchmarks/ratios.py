"""Holds `report` and `compare` against XLA's parser, and each repeated command against its first run.

python benchmarks/ratios.py DUMP [--second DUMP]

DUMP is a folder of XLA's passes. Without --second, `compare` gets a copy in which one operation differs from a late
pass on. The exit status is 1 if a ratio is over its limit.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from commands import measured, megabytes
from run import contest, only_hlo

OF_THE_PARSER = {"report": 2.0, "compare": 0.5}
OF_THE_FIRST = 0.2


def differing_late(dump, names, copy):
    """Turn the first addition into a subtraction, in the last sixth of the passes and in the result."""
    shutil.copytree(dump, copy, copy_function=shutil.copyfile)
    names = sorted(name for name in names if "before_optimizations" not in name)
    for name in names[len(names) * 5 // 6 :]:
        (copy / name).write_bytes((dump / name).read_bytes().replace(b" add(", b" subtract(", 1))
    return copy


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--second", type=Path, help="another run, for compare")
    parser.add_argument("--repeats", type=int, default=5, help="the figures are medians of so many")
    options = parser.parse_args()
    over = []
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as links:
        hlo = only_hlo(options.dump, Path(links))
        print(f"{options.dump}: {megabytes(options.dump):,.0f} MB", flush=True)
        names = [file.name for file in hlo.iterdir()]
        second = options.second or differing_late(options.dump, names, Path(folder, "second"))
        measured("--help")
        questions = {"report": ["-o", Path(folder, "report.html")], "compare": [second], "cost": [], "advise": []}
        for name, more in questions.items():
            firsts, repeats, peers = [], [], []
            for number in range(options.repeats):
                # The machine's speed drifts, so the two take turns.
                if name in OF_THE_PARSER:
                    peers.append(contest("xla_parser", hlo)["seconds"])
                cache = Path(folder, f"{name}-{number}")
                firsts.append(measured(name, options.dump, *more, cache=cache))
                repeats.append(measured(name, options.dump, *more, cache=cache))
            first, again = statistics.median_low(firsts), statistics.median_low(repeats)
            ratios = [("again, of the first", again, again.seconds / first.seconds, OF_THE_FIRST)]
            if name in OF_THE_PARSER:
                peer = statistics.median(peers)
                turns = ", ".join(f"{own.seconds:.1f}/{other:.1f}" for own, other in zip(firsts, peers, strict=True))
                print(f"{name:8} XLA's parser takes {peer:.2f} s. Seconds of each turn: {turns}")
                ratios.insert(0, ("first, of the parser", first, first.seconds / peer, OF_THE_PARSER[name]))
            else:
                print(f"{name:8} {'first':21} {first}")
            for what, usage, ratio, limit in ratios:
                print(f"{name:8} {what:21} {usage}  {ratio:5.2f} (limit {limit})", flush=True)
                if ratio > limit:
                    over.append(f"{name} ({what})")
    sys.exit(f"over the limit: {'; '.join(over)}" if over else 0)


if __name__ == "__main__":
    main()
