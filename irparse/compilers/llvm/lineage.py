"""The plain names of LLVM's instructions, intrinsics and inline assembly."""

import re

from irparse.graph.site import Site
from irparse.knowledge.lineage import Clues

_TYPED = re.compile(r"llvm\.[fsui]?(add|sub|mul|div|rem|neg|cmp)")
_CALLED = re.compile(r'(?:\.|__nv_|"|\s)f?(ex2|exp|lg2|log|div|max|min|sqrt|ld|st)(?:2|f|num|imum)?\b')
_SYNONYMS = {"ex2": "exp", "lg2": "log", "ld": "load", "st": "store"}


def _verb(site: Site) -> str | None:
    if site.name == "llvm.call":
        found = _CALLED.search(" ".join(("", *site.node.symbols, site.form.text[:400])))
    else:
        found = _TYPED.fullmatch(site.name)
    return _SYNONYMS.get(found[1], found[1]) if found else None


LINEAGE = (Clues(("llvm",), verb=_verb),)
