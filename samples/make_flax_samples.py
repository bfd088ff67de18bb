"""Makes xla_mixer/, xla_mixer_remat/ and xla_mixer_trace.json.gz from mixer.py. Needs JAX and Flax."""

import gzip
import json
import re
import shutil
import tempfile
from pathlib import Path

import jax
import mixer

SAMPLES = Path(__file__).resolve().parent
KEPT = ("after_optimizations.txt", "-buffer-assignment.txt", "-live-range.txt")


def neutral(text):
    return re.sub(r'"[^"\n]*/site-packages/', '"/venv/site-packages/', text.replace(f"{SAMPLES}/", "/project/"))


def dump(name, **options):
    step, arguments = mixer.training_step(scan=True, **options)
    with tempfile.TemporaryDirectory() as scratch:
        compiled = jax.jit(step).lower(*arguments).compile({"xla_dump_to": scratch, "xla_dump_hlo_as_text": True})
        shutil.rmtree(SAMPLES / name, ignore_errors=True)
        (SAMPLES / name).mkdir()
        for file in (file for file in Path(scratch).glob("*train_step*") if file.name.endswith(KEPT)):
            (SAMPLES / name / file.name).write_text(neutral(file.read_text()))
    return compiled, arguments


def trace(compiled, arguments):
    """Only the kernels' events are kept; the rest describes the machine."""
    jax.block_until_ready(compiled(*arguments))
    with tempfile.TemporaryDirectory() as scratch:
        with jax.profiler.trace(scratch):
            for _ in range(2):
                jax.block_until_ready(compiled(*arguments))
        events = json.loads(gzip.decompress(next(Path(scratch).rglob("*.trace.json.gz")).read_bytes()))["traceEvents"]
    kept = {"traceEvents": [event for event in events if "hlo_op" in event.get("args", {})]}
    (SAMPLES / "xla_mixer_trace.json.gz").write_bytes(gzip.compress(json.dumps(kept).encode(), mtime=0))


if __name__ == "__main__":
    trace(*dump("xla_mixer"))
    dump("xla_mixer_remat", remat=True)
