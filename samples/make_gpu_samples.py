"""Makes triton_cache/, triton_softmax.log.gz and ptx/. It needs Triton, nvcc and llc, but no GPU."""

import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parent / "tests" / "triton_kernels.py"


def neutral(text: str) -> str:
    text = re.sub(r'/[^"\s]*/site-packages', "/home/user/.venv/lib/python3.11/site-packages", text)
    return text.replace(str(HERE / "ptx"), "/home/user/myapp")


def triton(scratch: Path) -> None:
    # PTX holds the folder's name byte by byte, so the kernels are compiled under a neutral one.
    program = f"""
import linecache, sys
name, source = "/home/user/myapp/kernels.py", open({str(KERNELS)!r}).read()
linecache.cache[name] = (len(source), None, source.splitlines(True), name)
exec(compile(source, name, "exec"))
"""
    variables = {"MLIR_ENABLE_DUMP": "1", "TRITON_CACHE_DIR": str(scratch), "PYTHONWARNINGS": "ignore"}
    command = [sys.executable, "-c", program, "softmax", "80"]
    log = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True).stderr
    (HERE / "triton_softmax.log.gz").write_bytes(gzip.compress(neutral(log).encode(), mtime=0))
    shutil.rmtree(HERE / "triton_cache", ignore_errors=True)
    for file in scratch.glob("*/softmax.*"):
        if file.suffix != ".cubin":
            copy = HERE / "triton_cache" / file.relative_to(scratch)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(neutral(file.read_text()))


def ptx() -> None:
    commands = {
        "nvcc.ptx": ["nvcc", "-ptx", "-lineinfo", "-arch=sm_80", str(HERE / "ptx" / "center.cu"), "-o", "/dev/stdout"],
        "llvm.ptx": ["llc", "-march=nvptx64", "-mcpu=sm_70", str(HERE / "llvm" / "kernel.ll"), "-o", "-"],
    }
    for name, command in commands.items():
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        (HERE / "ptx" / name).write_text(neutral(text))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        triton(Path(folder))
    ptx()
