import subprocess
import sys

from compilers import need
from support import SAMPLES


def test_baselines_are_recorded_by_the_flag_and_then_enforced(pytester):
    def run(sample, *options):
        pytester.makepyfile(
            test_model=f"def test_it(ir):\n    ir.load({str(SAMPLES / sample)!r})\n    ir.check(metric='kernels', max_increase=0)\n"
        )
        return pytester.runpytest_subprocess(*options)

    missing = run("xla_mlp")
    missing.assert_outcomes(failed=1)
    missing.stdout.fnmatch_lines(["*baseline is missing*--irparse-update-baselines*"])
    run("xla_mlp", "--irparse-update-baselines").assert_outcomes(passed=1)
    assert (pytester.path / "irparse-baselines/test_model/test_it.json").exists()
    run("xla_mlp").assert_outcomes(passed=1)
    run("xla_mlp_no_fusion").stdout.fnmatch_lines(["*fusion made it -3 in the baseline*"])


def test_the_fixture_captures(ir):
    need("jax")
    import models

    with ir.capture():
        models.compile_with_jax()
    ir.check([{"select": "hlo.transpose", "max": 0}, {"must_change": "fusion"}])
    assert ir.run.after("fusion").diff()


def test_the_plugin_loads_nothing_else():
    script = "import sys, pytest; known = set(sys.modules); import irparse.pytest_plugin; print(*sorted(set(sys.modules) - known))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split() == [
        "irparse",
        "irparse.pytest_plugin",
    ]
