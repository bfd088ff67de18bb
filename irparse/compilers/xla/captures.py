"""What `capture` runs inside a program that uses XLA."""

from collections.abc import Sequence
from pathlib import Path

from irparse.compilers.xla.startup import options
from irparse.knowledge.captures import Hooks


def _environment(directory: Path, names: Sequence[str]) -> dict[str, str]:
    return {"XLA_FLAGS": options.flags(str(directory / "xla"), names), "JAX_ENABLE_COMPILATION_CACHE": "false"}


CAPTURES = (Hooks(Path(options.__file__), _environment),)
