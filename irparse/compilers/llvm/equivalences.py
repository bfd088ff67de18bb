"""A phi's pairs may come in any order, so they are compared in the order of their blocks."""

import re
from dataclasses import replace
from itertools import islice

from irparse.graph.piece import Node
from irparse.knowledge.equivalences import Equivalence
from irparse.reading.syntax import split_commas

# A sigil with no name after it stands for an operand, a block or a symbol.
_PLACEHOLDERS = re.compile(r'"[^"]*+"|([%@])(?![-\w$."])').findall


def _split_type(first: str) -> tuple[str, str]:
    """The type, which may have brackets of its own, and the pair after it."""
    depth = 0
    for at in reversed(range(len(first))):
        depth += (first[at] == "]") - (first[at] == "[")
        if not depth:
            return first[:at], first[at:]
    return "", first


def _with_sorted_pairs(phi: Node) -> Node:
    texts = split_commas(phi.form.text)
    if len(texts) != len(phi.successors) or list(phi.successors) == sorted(phi.successors):
        return phi
    type, texts[0] = _split_type(texts[0])
    operands, symbols = iter(phi.operands), iter(phi.symbols)
    pairs = []
    for block, text in zip(phi.successors, texts, strict=True):
        sigils = _PLACEHOLDERS(text)
        values = tuple(islice(operands, max(sigils.count("%") - 1, 0)))
        pairs.append((block, text, values, tuple(islice(symbols, sigils.count("@")))))
    pairs.sort()
    return replace(
        phi,
        form=replace(phi.form, text=type + ", ".join(pair[1] for pair in pairs), _digest=b""),
        successors=tuple(pair[0] for pair in pairs),
        operands=(*(value for pair in pairs for value in pair[2]), *operands),
        symbols=(*(symbol for pair in pairs for symbol in pair[3]), *symbols),
    )


EQUIVALENCES = (Equivalence("llvm", restatements={"phi": _with_sorted_pairs}),)
