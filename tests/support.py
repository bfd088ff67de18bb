"""What the tests share: the samples, and a way to run the command."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from irparse.cli import main

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "samples"


def sample(pattern):
    return sorted(SAMPLES.glob(pattern))[0]


# One module each, by format. The first of each format holds a subtraction, except in graph-json.
MODULES = {
    "hlo": [
        sample("xla_mlp/*before_optimizations.txt"),
        sample("xla_mlp/*after_optimizations.txt"),
        sample("hlo/tensorflow_2.4.txt"),
        sample("lmhlo_gpu/*after_optimizations.txt"),
    ],
    "mlir": [
        sample("mlir/stablehlo_loop.mlir"),
        sample("mlir/stablehlo_locations.mlir"),
        sample("mlir/lmhlo_generic.mlir"),
        sample("mlir/lmhlo_control_flow.mlir"),
        sample("triton_cache/*/softmax.ttgir"),
    ],
    "tvmscript": [
        sample("tvmscript/control_flow.py"),
        sample("tvmscript/mlp_legalized.py"),
        sample("tvmscript/cuda_matmul_lowered.py"),
    ],
    "relay": [sample("relay/control_flow.relay"), sample("relay/mlp.relay"), sample("relay/lowered.relay")],
    "tir-text": [
        sample("tir-text/primfn_19_blocks.txt"),
        sample("tir-text/primfn_09_matmul.txt"),
        sample("tir-text/produce_gpu_reduce.txt"),
    ],
    "llvm": [sample("llvm/kernel.ll"), sample("llvm/xla_subtract.ll"), sample("llvm/xla_log.ll")],
    "torchscript": [sample("torchscript/scripted.txt"), sample("torchscript/mlp_inlined.txt")],
    "fx": [sample(f"fx/{name}.txt") for name in ("exported", "control_flow", "graph", "code")],
    "lazy": [sample("lazy/classifier.txt")],
    "ptx": [sample("ptx/nvcc.ptx"), sample("ptx/llvm.ptx"), sample("triton_cache/*/softmax.ptx")],
    "graph-json": [sample("graph-json/mlp.json")],
}
EVERY_MODULE = [(format, path) for format, paths in MODULES.items() for path in paths]


def short_id(value):
    return value.name[-32:] if isinstance(value, Path) else None


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Outcome(status, out.getvalue(), err.getvalue())


def pytest_on(folder, code, *options):
    """The output of pytest, in a process of its own, on a file `test_model.py`."""
    (folder / "test_model.py").write_text(code)
    command = [sys.executable, "-m", "pytest", "test_model.py", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def hlo(*instructions, before=""):
    """A module whose entry computation has these lines."""
    return f"HloModule m\n\n{before}ENTRY main {{\n" + "".join(f"  {line}\n" for line in instructions) + "}\n"


def mlir(*lines, arguments="%a: tensor<4xf32>, %b: tensor<4xf32>"):
    return f"func.func @main({arguments}) {{\n" + "".join(f"  {line}\n" for line in lines) + "  return\n}\n"


def edges(module, kind):
    """Edges of one kind, as pairs of operations."""
    ops = list(module.walk())
    return [(ops[a], ops[b]) for a, b, found in module.to_networkx().edges(data="kind") if found == kind]
