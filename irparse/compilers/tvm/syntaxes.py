"""How TVM's texts are edited."""

import re
from dataclasses import replace

from irparse.knowledge.syntaxes import EditSyntax
from irparse.views.op import Op


def _empty_body(owner: Op) -> str:
    """Python needs a statement in every body."""
    in_tir = owner.function is not None and owner.function.attributes.get("kind") == "tir"
    return "T.evaluate(0)" if in_tir else "pass"


_TIR = EditSyntax(
    "tir-text",
    attribute_operations={"tir.attr": "key"},
    descriptions=("relax.output", "tir.reads", "tir.writes"),
    description_line=re.compile(r"\s*+(?:T\.s?block_attr|tir\.attrs)\("),
    bound_to_owner=("tir.axis", "tir.init", "tir.where", "tir.match_buffer"),
    terminators=(".ret",),
)
_LEFT_EMPTY = re.compile(
    r"^ *+\w++\.(?:func_attr|module_attrs|s?block_attr)\(\{\0\}\)\n?|(?<=_func)\(\0\)|(?<=function)\(\0\)", re.M
)

SYNTAXES = (
    _TIR,
    # A Relay module can hold functions in the old TIR text.
    replace(_TIR, format="relay"),
    replace(_TIR, format="tvmscript", left_empty=_LEFT_EMPTY, empty_body=_empty_body),
)
