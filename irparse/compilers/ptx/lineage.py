"""The plain names of PTX's instructions."""

from irparse.knowledge.lineage import Clues

_VERBS = {"ptx.ld": "load", "ptx.st": "store", "ptx.ex2": "exp", "ptx.lg2": "log", "ptx.setp": "cmp"}

LINEAGE = (Clues(("ptx",), verb=lambda site: _VERBS.get(site.name)),)
