"""What MLIR's operations are called in generated code, and where its text stops showing a kernel."""

import re

from irparse.graph.site import Site
from irparse.knowledge.lineage import Clues

_TYPED = re.compile(r"(?:arith|math|llvm)\.f?(add|sub|mul|div|rem|neg|cmp|max|min|exp|log)(?:num|imum|2)?(?:[su]?i|f)?")


def _verb(site: Site) -> str | None:
    return found[1] if (found := _TYPED.fullmatch(site.name)) else None


LINEAGE = (Clues(("mlir",), verb=_verb, binaries=("hal.executable.binary", "gpu.binary")),)
