import csv
import io
import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from support import MODULES, SAMPLES, cli, hlo, mlir

from irparse.cli.arguments import build_parser

XLA, TVM = SAMPLES / "xla_mlp", SAMPLES / "tvm_mlp"
TABLES = [
    ["passes", TVM], ["passes", SAMPLES / "logs/iree_before_after.log"], ["passes", XLA, "--skipped"], ["stats", XLA],
    ["stats", TVM, "--ops"], ["stats", TVM, "--per-function", "--metric", "loops"], ["stats", XLA, TVM],
    ["diff", TVM, "--pass", "FuseOps"], ["find", XLA, "hlo.fusion"], ["blame", TVM, "tir.for"],
    ["blame", XLA, "hlo.copy", "--history"], ["unlowered", SAMPLES / "logs/tvm_failure.log"],
]  # fmt: skip


@pytest.mark.parametrize("arguments", TABLES, ids=range(len(TABLES)))
def test_every_table_in_every_format(arguments):
    outcomes = {format: cli(*arguments, "--format", format) for format in ("table", "json", "csv", "markdown")}
    assert {(outcome.status, outcome.err) for outcome in outcomes.values()} == {(0, "")}
    # A path is not wrapped, so that it can be clicked and copied.
    assert all(len(line) <= 100 for line in outcomes["table"].out.splitlines() if str(SAMPLES) not in line)
    data = json.loads(outcomes["json"].out)
    records = data["changes"] if isinstance(data, dict) else data
    rows = list(csv.DictReader(io.StringIO(outcomes["csv"].out)))
    assert len(rows) == len(records) > 0 and list(rows[0]) == list(records[0])
    assert "| --- |" in outcomes["markdown"].out


def test_passes_folds_what_changed_nothing():
    folded, everything = cli("passes", TVM).out, cli("passes", TVM, "--all").out
    assert "unchanged" in folded and "DispatchSampling" not in folded and "Relax → TIR" in folded
    assert "DispatchSampling" in everything and "main/device" in everything


def test_diff_shows_the_summary_then_both_lines():
    out = cli("diff", TVM, "--pass", "LegalizeOps").out
    assert (
        out.index("3 relax.matmul became relax.call_tir")
        < out.index("- lv = R.matmul(")
        < out.index("+ lv = R.call_tir(cls.matmul")
    )


def test_diff_of_two_files_exits_with_1_if_they_differ():
    old, new = MODULES["hlo"][:2]
    assert (cli("diff", old, old).status, cli("diff", old, new).status) == (0, 1)


def test_a_missing_input_is_explained_and_can_be_overridden():
    log = SAMPLES / "logs/tvm_named_passes.log"
    assert "--previous compares with the IR after FuseOps" in cli("diff", log, "--pass", "FuseTIR").err
    assert "operations inlined from matmul" in cli("diff", log, "--pass", "FuseTIR", "--previous").out


def test_show():
    assert cli("show", TVM, "--before", "FuseOps").out.strip() == (TVM / "006_FoldConstant.py").read_text().strip()
    assert cli("show", TVM, "--snapshot", 4, "--function", "relu").out.split()[2].startswith("def")
    assert "DeadCodeElimination ran 2 times" in cli("show", TVM, "--after", "DeadCodeElimination").err


def test_the_format_can_be_forced(tmp_path):
    (tmp_path / "snippet").write_text("x = f32[] parameter(0)\nROOT y = f32[] abs(x)\n")
    assert "hlo.abs" not in cli("find", tmp_path / "snippet", "*", "--ir", "mlir").out
    assert "hlo.abs" in cli("find", tmp_path / "snippet", "*", "--ir", "hlo").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["passes", "{}/missing"], "missing: No such file or directory"),
        (["passes", "{}/empty"], "the directory is empty"),
        (["stats", "{}/notes.txt"], "notes.txt: no IR was found in it"),
        (["stats", "{}/picture.png"], "a binary file"),
        (["show", TVM, "--after", "FuseOp"], "Did you mean 'FuseOps'"),
        (["diff", TVM], "name a pass"),
        (["stats", TVM, "--metric", "kernals"], "Did you mean 'kernels'"),
        (["passes", TVM, "--module", "mian"], "Did you mean 'main'"),
        (["passes", TVM, "--format", "yaml"], "invalid choice"),
        (["pases", TVM], "no command 'pases'. Did you mean 'passes'?"),
        ([TVM], "To see its passes: irparse passes"),
        (["passes", TVM, "--formt=json"], "no option --formt. Did you mean '--format'?"),
        (["passes", TVM, "--mod", "main"], "Did you mean '--module'?"),
        (["passes", TVM, "--json"], "Did you mean '--format json'?"),
        (["passes", TVM, "--by", "line"], "It is an option of cost."),
        (["diff", TVM, "--after", "FuseOps"], "Did you mean '--pass'?"),
        (["--all", "passes", TVM], "Put it after the command"),
        (["cost", TVM, "--by", "lines"], "Did you mean 'line'?"),
        (["find", TVM, "tir.for", "tir.store"], "in quotes"),
        (["diff", TVM, TVM, TVM], "unrecognized arguments"),
        (["passes", TVM, XLA], "For two runs, use compare"),
        (["stats", TVM, XLA, "--unknown"], "one dump"),
        (["report", TVM, "-o", "{}/notes.txt/report.html"], "cannot write"),
        (["capture", "-o", "{}/new", "--", "{}/missing"], "cannot run"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gives_one_line_and_status_2(tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("hello\n")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG" + bytes(range(32)) * 9)
    status, out, err = cli(*(str(argument).format(tmp_path) for argument in arguments))
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["passes", TVM], [b"\x1b[32m+", b"Reading passes"]),
        (["show", SAMPLES / "logs/iree_before_after.log"], [b"Finding passes"]),
        (["compare", XLA, SAMPLES / "xla_mlp_no_fusion"], [b"Reading passes"]),
        (["check", XLA], [b"Checking"]),
    ],
    ids=lambda value: str(value[0]),
)
def test_a_terminal_gets_colours_and_a_progress_bar(arguments, expected, tmp_path):
    (tmp_path / "irparse.toml").write_text('[[rule]]\nmetric = "ops"\nmax = 100000\n')
    script = "import sys; from irparse.cli import main, terminal; terminal._PATIENCE = 0; main(sys.argv[1:])"
    reader, writer = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    child = subprocess.Popen(
        [sys.executable, "-c", script, *arguments], stdout=writer, stderr=writer, env=environment, cwd=tmp_path
    )
    os.close(writer)
    shown = b""
    # Linux ends a closed terminal with an error, and other systems with an empty read.
    with open(reader, "rb", buffering=0) as terminal, suppress(OSError):
        while block := terminal.read(4096):
            shown += block
    assert child.wait() == 0 and all(text in shown for text in expected)


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "irparse", "stats", TVM, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


@pytest.mark.parametrize(
    "script", ["import irparse", f"import irparse; irparse.load({str(XLA)!r}).after('fusion').diff().summary()"]
)
def test_pandas_and_networkx_are_loaded_only_for_frames_and_graphs(script):
    check = (
        f"{script}; import sys; print([name for name in ('pandas', 'networkx', 'tvm', 'jax') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "[]\n"


def test_a_fatal_error_is_no_workflow_command(tmp_path):
    (tmp_path / "##[error]forged").write_text("not IR")
    status, _, errors = cli("passes", tmp_path)
    assert status == 2
    assert "## [error]forged" in errors


def test_help_lists_every_command_under_a_question():
    (commands,) = (action.choices for action in build_parser()._actions if action.choices)
    groups = re.findall(r"^\w.*\?\n((?:  .*\n)+)", cli("--help").out, re.M)
    assert sorted(re.findall(r"^  (\w+)", "".join(groups), re.M)) == sorted(commands) and len(groups) > 4


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_completion_in_bash():
    expected = {
        "com": "compare completion",
        "passes x --no": "--no-cache",
        "passes x --format j": "json",
        "cost x --by c": "category collective",
        "stats x --metric peak": "peak_bytes",
        "show --ir rel": "relay",
        "passes tvm_m": "tvm_mlp",
        "check x --rules READ": "README.md",
    }
    script = cli("completion", "bash").out + "function=$(complete -p irparse | sed 's/.*-F //; s/ .*//')\n"
    for line in expected:
        words = ["irparse", *line.split()]
        script += (
            f'COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}; $function; echo "${{COMPREPLY[*]}}"\n'
        )
    done = subprocess.run(["bash", "--norc"], input=script, capture_output=True, text=True, cwd=SAMPLES)
    assert (done.stdout.splitlines(), done.stderr) == (list(expected.values()), "")


@pytest.mark.parametrize("shell", ["zsh", "fish", "tcsh"])
def test_other_shells_get_a_script(shell):
    status, out, _ = cli("completion", shell)
    assert status == 0 and "recompiles" in out and "no-cache" in out


def test_several_files_are_one_timeline_in_the_order_given(tmp_path):
    files = [tmp_path / f"{name}.txt" for name in ("negate", "copy", "abs")]
    for file in files:
        file.write_text(hlo("a = f32[4] parameter(0)", f"ROOT b = f32[4] {file.stem}(a)"))
    rows = json.loads(cli("passes", *files[:2], "--format", "json", files[2]).out)
    assert [(row["timeline"], row["path"]) for row in rows] == [(rows[0]["timeline"], str(file)) for file in files]
    rows = json.loads(cli("blame", *files, "hlo.copy", "--format", "json").out)
    assert [(row["snapshot"], row["added"], row["removed"]) for row in rows] == [(1, 1, 0), (2, 0, 1)]
    assert "abs(a)" in cli("show", *files).out and cli("report", *files, "-o", tmp_path / "r.html").status == 0
    assert [row["run"] for row in json.loads(cli("stats", *files, "--format", "json").out)] == list(map(str, files))


@pytest.mark.parametrize("dump", [XLA, TVM, SAMPLES / "logs/iree_before_after.log"], ids=lambda dump: dump.name)
def test_a_pass_has_one_name(dump, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    def names(*arguments):
        return dict(re.findall(r"^ *(\d+)  +(\S.*?)(?:  | @|$)", cli(*arguments).out, re.M))

    passes = names("passes", dump, "--all")
    for other in (names("stats", dump, "--metric", "ops"), names("blame", dump, "*")):
        other = {number: name for number, name in other.items() if name != "(input)"}
        assert len(other) > 3 and other.items() <= passes.items()


def test_stats_shows_what_is_known_of_an_unknown_sum(tmp_path):
    square = "tensor<8x8xf32>"
    (path := tmp_path / "a.mlir").write_text(
        mlir(
            f"%0 = stablehlo.dot %a, %a : ({square}, {square}) -> {square}",
            f'%1 = "acme.blend"(%0) : ({square}) -> {square}',
            arguments=f"%a: {square}",
        )
    )
    assert "≥ 1,024" in cli("stats", path, "--metric", "flops").out and "--unknown" in cli("stats", path).out
    (row,) = json.loads(cli("stats", path, "--format", "json").out)
    assert row["flops"] is None and not {"at_least", "title"} & set(row)
    (cause,) = json.loads(cli("stats", path, "--unknown", "--metric", "flops", "--format", "json").out)
    assert (cause["figure"], cause["name"], cause["line"]) == ("flops", "acme.blend", 3)


def test_stats_and_passes_count_the_same_snapshots():
    assert cli("passes", TVM).out.startswith("main: 89 snapshots, ")
    heading = " ".join(cli("stats", TVM, "--metric", "ops").out.split())
    assert heading.startswith("main: 89 snapshots, 67 with the same figures as the row above, 1 inside another pass")
