"""Time and memory of each command on a dump of the size of real work, with an empty cache and then again.

python benchmarks/transformer.py old
python benchmarks/transformer.py new --without cpu-parallel-task-assigner
python benchmarks/real_size.py old new
"""

import argparse
import tempfile
from pathlib import Path

from commands import measured, megabytes

COMMANDS = ("passes", "cost", "memory", "compare", "report")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path, help="a run that differs late, for compare")
    parser.add_argument("--commands", nargs="+", default=COMMANDS, choices=(*COMMANDS, "stats"))
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    print(f"{options.old}: {megabytes(options.old):,.0f} MB", flush=True)
    for name in options.commands:
        with tempfile.TemporaryDirectory() as folder:
            more = {"compare": [options.new], "report": ["-o", Path(folder, "report.html")]}.get(name, [])
            runs = [measured(name, options.old, *more, cache=Path(folder, "cache")) for _ in range(options.runs)]
        print(f"{name:8}", " | ".join(map(str, runs)), flush=True)


if __name__ == "__main__":
    main()
