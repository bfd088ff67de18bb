"""Only `irparse.Error` may escape, whatever is done to a sample. IRPARSE_FUZZ_SECONDS makes each test run that long."""

import os
import time
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from support import MODULES, SAMPLES

import irparse
from irparse.analysis import metrics

SECONDS = float(os.environ.get("IRPARSE_FUZZ_SECONDS", 0))
TEXTS = {format: [path.read_text()[:12_000] for path in paths] for format, paths in MODULES.items()}
TEXTS["log"] = [path.read_text()[:9000] for path in sorted([*SAMPLES.glob("logs/*"), *SAMPLES.glob("llvm/*.log")])]
PIECES = [
    *"(){}[]<>\"'\\%@^#!:;,=-\n\t 0",
    "->",
    "//",
    "/*",
    "  ",
    "\n}\n",
    "9" * 30,
    "é",
    "²",
    "\0",
    "loc(",
    ":99999 =",
    "ROOT ",
]
SELECTORS = [
    "hlo.while hlo.copy[bytes>1MiB]",
    "a > b:not(c, d[k='v'])",
    '*[dtype=f32][name^="x"], relax.*',
    "[shape=[4,16]]",
]
POSITION = st.integers(0, 1 << 20)
EDITS = st.lists(
    st.tuples(st.integers(0, 6), POSITION, POSITION, st.sampled_from(PIECES) | st.text(max_size=3)),
    min_size=1,
    max_size=5,
)


def mutated(text, edits):
    for kind, first, second, piece in edits:
        at, other = first % (len(text) + 1), second % (len(text) + 1)
        lines = text.split("\n")
        a, b = first % len(lines), second % len(lines)
        if kind < 4:
            text = (
                text[:at]
                + (piece, "", text[other : other + 40], piece)[kind]
                + text[at + (0, 1 + second % 30, 0, 1)[kind] :]
            )
        elif kind == 4:
            text = text[:at]
        else:
            lines[a : a + 1] = [] if kind == 5 else [lines[b], lines[a]]
            text = "\n".join(lines)
    return text


def fuzz(test, *strategies):
    deadline = time.monotonic() + SECONDS
    for round in range(10**9):
        seed(round)(
            settings(max_examples=100, suppress_health_check=list(HealthCheck), derandomize=False)(
                given(*strategies)(test)
            )
        )()
        if time.monotonic() > deadline:
            return


def exercise(module, original):
    ops = list(module.walk())
    assert len(ops) == sum(module.op_counts().values())
    assert module.complete == (not module.diagnostics)
    assert all(str(diagnostic) for diagnostic in module.diagnostics)
    assert len(module.to_networkx()) == metrics.measure(module)["ops"] == len(ops)
    found = irparse.diff(original, module)
    assert bool(found.summary()) == bool(found) == (original.fingerprint != module.fingerprint)


@pytest.mark.parametrize("format", MODULES)
def test_readers(format):
    def read(text, edits, forced):
        with suppress(irparse.Error):
            exercise(irparse.parse(mutated(text, edits), format if forced else None), irparse.parse(text))

    fuzz(read, st.sampled_from(TEXTS[format]), EDITS, st.booleans())


def test_logs(tmp_path):
    def read(text, edits):
        (tmp_path / "run.log").write_text(mutated(text, edits), "utf-8", "ignore")
        with suppress(irparse.Error):
            run = irparse.load(tmp_path / "run.log")
            assert len(run.stats()) == len(run.snapshots) == sum(map(len, run.timelines))
            assert all(snapshot.diff() is None or snapshot.diff().to_dict() for snapshot in run.snapshots)

    fuzz(read, st.sampled_from(TEXTS["log"]), EDITS)


def test_selectors():
    module = irparse.parse(MODULES["hlo"][0].read_text())

    def select(text, edits):
        with suppress(irparse.Error):
            assert set(module.find(mutated(text, edits))) <= set(module.walk())

    fuzz(select, st.sampled_from(SELECTORS), EDITS)
