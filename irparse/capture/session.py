"""Turns the compilers' dumps on, for a command or for a block of code."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from irparse.capture.startup import irparse_hooks as hooks
from irparse.errors import Error


def _prepared(directory: str | os.PathLike[str]) -> Path:
    path = Path(directory).absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
        if any(path.iterdir()):
            raise Error(f"{directory}: the directory is not empty, and capture overwrites nothing")
    except OSError as error:
        raise Error(f"{directory}: {error.strerror}") from None
    return path


def _pass_pattern(names: Sequence[str]) -> str:
    """XLA dumps before and after each pass that its pattern finds."""
    escaped = (re.sub(r"[^\w\-]", ".", name) for name in names)
    return f"^({'|'.join(escaped)})$" if names else ".*"


def _xla_flags(directory: Path, names: Sequence[str]) -> str:
    own = os.environ.get("XLA_FLAGS", "").strip()
    if own and not own.startswith("-") and os.path.isfile(own):
        # XLA reads its flags from a file if the variable names one.
        own = " ".join(Path(own).read_text(encoding="utf-8", errors="replace").split("\n"))
    target = str(directory / "xla")
    if re.search(r"[\s\"']", target):
        target = '"' + re.sub(r'(["\\])', r"\\\1", target) + '"'
    flags = [own, f"--xla_dump_to={target}", "--xla_dump_hlo_as_text"]
    if names or "--xla_dump_hlo_pass_re" not in own:
        flags.append(f"--xla_dump_hlo_pass_re={_pass_pattern(names)}")
    return " ".join(filter(None, flags))


def capture_command(command: Sequence[str], directory: str, before: Sequence[str], after: Sequence[str]) -> int:
    """Run the command and return its exit status, as a shell would report it."""
    path = _prepared(directory)
    startup = os.path.dirname(hooks.__file__)
    environment = os.environ | {
        hooks.SETTINGS_VARIABLE: json.dumps({"directory": str(path), "before": before, "after": after}),
        "PYTHONPATH": os.pathsep.join(filter(None, (startup, os.environ.get("PYTHONPATH")))),
        "XLA_FLAGS": _xla_flags(path, [*before, *after]),
        # What comes out of JAX's cache on disk is not compiled, and so not dumped.
        "JAX_ENABLE_COMPILATION_CACHE": "false",
    }
    try:
        child = subprocess.Popen(command, env=environment)
    except OSError as error:
        raise Error(f"cannot run {command[0]}: {error.strerror}") from None
    with child:
        try:
            status = child.wait()
        except KeyboardInterrupt:
            child.send_signal(signal.SIGINT)
            status = child.wait()
    return status if status >= 0 else 128 - status


@contextmanager
def capture(
    directory: str | os.PathLike[str], *, before: Sequence[str] = (), after: Sequence[str] = ()
) -> Iterator[Path]:
    """Dump every pass that TVM, JAX or TensorFlow runs inside the block, for `load(directory)` to read.

    `before` and `after` limit that to the named passes. The directory must be empty or new.
    """
    before, after = ([names] if isinstance(names, str) else list(names) for names in (before, after))
    path = _prepared(directory)
    with ExitStack() as undo:
        hooks.watch_tvm(str(path), before, after, undo)
        hooks.when_imported("jax", lambda jax: _watch_jax(jax, path, [*before, *after], undo), undo)
        hooks.when_imported("tensorflow", lambda _: _set_xla_flags(_xla_flags(path, [*before, *after]), undo), undo)
        yield path


def _set_xla_flags(flags: str, undo: ExitStack) -> None:
    earlier = os.environ.get("XLA_FLAGS")
    if earlier is None:
        undo.callback(os.environ.pop, "XLA_FLAGS", None)
    else:
        undo.callback(os.environ.__setitem__, "XLA_FLAGS", earlier)
    os.environ["XLA_FLAGS"] = flags


def _watch_jax(jax: Any, directory: Path, names: Sequence[str], undo: ExitStack) -> None:
    """XLA reads XLA_FLAGS only once in a process, so each compilation's own options are set instead."""
    compiler = sys.modules.get("jax._src.compiler")
    get_options = getattr(compiler, "get_compile_options", None)
    if get_options is None:
        raise Error(f"JAX {jax.__version__} cannot be captured in process: use `irparse capture -o DIR -- COMMAND`")

    def get_dumping_options(*args: Any, **keywords: Any) -> Any:
        options = get_options(*args, **keywords)
        debug = options.executable_build_options.debug_options
        debug.xla_dump_to, debug.xla_dump_hlo_as_text = str(directory / "xla"), True
        debug.xla_dump_hlo_pass_re = _pass_pattern(names)
        return options

    hooks.patch(compiler, "get_compile_options", get_dumping_options, undo)
    undo.callback(jax.config.update, "jax_enable_compilation_cache", jax.config.jax_enable_compilation_cache)
    jax.config.update("jax_enable_compilation_cache", False)
    jax.clear_caches()
