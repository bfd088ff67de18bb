"""How time and memory grow: ten times the input, a 1 GB log, and a 100 MB constant.

python benchmarks/scaling.py
"""

import contextlib
import hashlib
import io
import multiprocessing
import resource
import tempfile
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import irparse
from irparse.cli import main as irparse_main

SMALL_LOG = Path(__file__).parents[1] / "samples/logs/iree_before_after.log"
"""Read first, so that imports and grammars are not timed."""
TENSOR = "tensor<4xf32>"


def mlir(lines, last):
    return f"func.func @main(%v0: {TENSOR}) -> {TENSOR} {{\n" + "\n".join(lines) + f"\n  return {last} : {TENSOR}\n}}\n"


def chain(length, edited):
    names = ["abs" if edited and at == length // 2 else "negate" for at in range(length)]
    return mlir((f"  %v{at + 1} = stablehlo.{name} %v{at} : {TENSOR}" for at, name in enumerate(names)), f"%v{length}")


def layers(count, edited):
    lines = ["HloModule layers", "", "ENTRY main {", "  x0 = f32[4] parameter(0)"]
    for n in range(count):
        operands = f"t{n}, x{n}" if edited and n == count // 2 else f"x{n}, t{n}"
        lines += [f"  c{n} = f32[] constant(2)", f"  b{n} = f32[4] broadcast(c{n}), dimensions={{}}"]
        lines += [
            f"  m{n}.0 = f32[4] multiply(x{n}, b{n})",
            *(f"  m{n}.{k + 1} = f32[4] add(m{n}.{k}, b{n})" for k in range(15)),
        ]
        lines += [
            f"  t{n} = f32[4] tanh(m{n}.15)",
            f"  {'ROOT ' * (n == count - 1)}x{n + 1} = f32[4] subtract({operands})",
        ]
    return "\n".join([*lines, "}", ""])


def parse_and_diff(make, size):
    texts = make(size, False), make(size, True)
    irparse.diff(*(irparse.parse(make(4, edited)) for edited in (False, True)))
    started = time.perf_counter()
    old, new = map(irparse.parse, texts)
    parsed = time.perf_counter()
    assert 0 < len(irparse.diff(old, new)) <= 2
    return parsed - started, time.perf_counter() - parsed


def write_log(path, snapshots, operations):
    """Every snapshot differs from all the others, so nothing is saved by sharing."""
    body = chain(operations, False)
    with open(path, "w") as log:
        for at in range(snapshots):
            log.write(f"// -----// IR Dump After Pass{at} (pass) //----- //\nmodule {{\n")
            log.write(body.replace(f": {TENSOR}\n", f"{{step = {at}}} : {TENSOR}\n", 1) + "}\n")


def read_log(path, diffed):
    irparse.parse(chain(4, False)).to_frame()
    started = time.perf_counter()
    run = irparse.load(path)
    assert len(run.op_counts()) == len(run.snapshots)
    parsed = time.perf_counter()
    assert not diffed or all(len(snapshot.diff()) == 1 for snapshot in run.snapshots[1:])
    return parsed - started, time.perf_counter() - parsed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_function_log(path, functions):
    """The usual shape of a log: one whole module, and then two passes on each function in turn."""

    def function(number, edited):
        return chain(8, edited).replace("@main", f"@f{number}")

    with open(path, "w") as log:
        log.write("// -----// IR Dump After Import (import) //----- //\nmodule {\n")
        log.write(textwrap.indent("".join(function(number, False) for number in range(functions)), "  ") + "}\n")
        for number in range(functions):
            for name in ("Edit", "Idle"):
                log.write(f"// -----// IR Dump After {name} (pass) //----- //\n{function(number, True)}\n")


def command_time(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        irparse_main(["passes", str(SMALL_LOG)])
        started = time.perf_counter()
        assert irparse_main(list(arguments)) == 0
    return (time.perf_counter() - started,)


def function_by_function(log):
    for command, *rest in (("passes",), ("stats",), ("blame", "stablehlo.abs")):
        times = []
        for functions in (80, 800):
            write_function_log(log, functions)
            times += fresh(command_time, command, str(log), *rest)
        print(f"{command} on 80 to 800 functions: {times[1]:.2f} s, {times[1] / times[0]:.1f} times", flush=True)


def huge_constant():
    text = mlir([f'  %v1 = stablehlo.constant dense<"0x{"3F80" * 25_000_000}"> : tensor<12500000xf32>'], "%v0")
    irparse.parse(chain(4, False))
    started = time.perf_counter()
    hashlib.sha256(text.encode()).digest()
    hashed = time.perf_counter()
    assert irparse.parse(text).complete
    return hashed - started, time.perf_counter() - hashed


def fresh(function, *arguments, repeats=3):
    """The least of each figure over some runs, each in a new process, where no cache is warm."""
    runs = []
    for _ in range(repeats):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            runs.append(pool.submit(function, *arguments).result())
    return [min(figures) for figures in zip(*runs, strict=True)]


def growth(title, small, large):
    ratios = (
        f"{what} {b:.2f} s, {b / a:.1f} times" for what, a, b in zip(("parse", "diff"), small, large, strict=False)
    )
    print(f"{title}: {'; '.join(ratios)}", flush=True)


def main():
    growth("chain of 20,000 to 200,000", *(fresh(parse_and_diff, chain, size) for size in (20_000, 200_000)))
    growth("100 to 1,000 identical layers", *(fresh(parse_and_diff, layers, size) for size in (100, 1000)))
    print("a constant of 100 MB: SHA-256 {:.2f} s, parse {:.2f} s".format(*fresh(huge_constant)), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "run.log")
        function_by_function(log)
        times = []
        for snapshots in (100, 1000):
            write_log(log, snapshots, 200)
            times.append(fresh(read_log, log, True))
        growth("100 to 1,000 snapshots", *times)
        write_log(log, 10_000, 2000)
        seconds, _, peak = fresh(read_log, log, False, repeats=1)
        print(f"a log of {log.stat().st_size / 1e9:.2f} GB, no two snapshots alike: {seconds:.0f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
