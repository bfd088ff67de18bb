"""Makes the samples that current TVM, JAX and IREE can make, from the models in models.py.

    python samples/make_samples.py
"""

import os
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import models

HERE = Path(__file__).resolve().parent
KEPT_XLA_FILES = (".txt", ".mlir", ".ll")
DROPPED_XLA_REPORTS = ("-live-range.txt", "-values.txt", "-report.txt")


def emptied(name):
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir(parents=True)
    return HERE / name


def neutral(text):
    """Dumps record the paths of the model's source, which differ on each machine."""
    return text.replace(f"{HERE.parent}/", "")


def tvm_samples():
    from tvm.ir import instrument

    models.compile_with_tvm("transpose", [instrument.DumpIR(str(emptied("tvm_mlp")))])
    log = StringIO()
    with redirect_stdout(log):
        models.compile_with_tvm("", [instrument.PassPrintingInstrument(["FuseOps"], ["FuseOps", "FuseTIR"])])
    (HERE / "logs/tvm_named_passes.log").write_text(log.getvalue())


def xla_sample(name, variant):
    folder = emptied(name)
    flags = f"--xla_dump_to={folder} --xla_dump_hlo_pass_re=.*"
    subprocess.run([sys.executable, HERE / "models.py", "jax", variant], env=os.environ | {"XLA_FLAGS": flags}, check=True)
    for file in [path for path in folder.rglob("*") if path.is_file()]:
        kernel_kept = file.suffix != ".ll" or "subtract" in file.name
        if file.name.endswith(KEPT_XLA_FILES) and not file.name.endswith(DROPPED_XLA_REPORTS) and kernel_kept:
            file.write_text(neutral(file.read_text()))
        else:
            file.unlink()


def mlir_samples():
    import jax

    function, arguments = models.jax_mlp("loop")
    lowered = jax.jit(function).lower(*arguments)
    (HERE / "mlir/stablehlo_loop.mlir").write_text(lowered.as_text())
    source = lowered.as_text(debug_info=True)
    (HERE / "mlir/stablehlo_locations.mlir").write_text(neutral(source))
    compiler = [Path(sys.executable).with_name("iree-compile"), "-", "--compile-to=input", "-o", os.devnull]
    options = ["--mlir-print-ir-before-all", "--mlir-print-ir-after-all", "--mlir-disable-threading"]
    small = jax.jit(lambda x, y: jax.nn.relu(x - y).sum()).lower(*[arguments[0]] * 2).as_text()
    log = subprocess.run([*compiler, *options], input=small, capture_output=True, text=True, check=True).stderr
    (HERE / "logs/iree_before_after.log").write_text(log)


if __name__ == "__main__":
    os.environ["JAX_PLATFORMS"] = "cpu"
    for folder in ("logs", "mlir"):
        (HERE / folder).mkdir(exist_ok=True)
    tvm_samples()
    xla_sample("xla_mlp", "loop-copy")
    xla_sample("xla_mlp_no_fusion", "loop-copy+no-fusion")
    mlir_samples()
