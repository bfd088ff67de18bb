"""How MLIR's text is edited."""

import re
from collections import Counter

from irparse.knowledge.syntaxes import EditSyntax
from irparse.reading.syntax import STRING
from irparse.rewrite.draft import Draft
from irparse.views.op import Op

_VALUE = re.compile(rf"{STRING}?|%([\w$.\-]++)")


def _rename_clashes(draft: Draft, matches: list[Op]) -> None:
    """Sibling regions reuse names, which would now be defined twice."""
    definitions: dict[Op | None, Counter[str]] = {}
    for op in matches:
        if op.function not in definitions:
            everything = list(op.function.walk() if op.function else op.module.walk())
            arguments = (a.name or "" for o in everything for region in o.regions for b in region for a in b.arguments)
            definitions[op.function] = Counter([*(name for o in everything for name in o.node.names), *arguments])
        own = (name for child in op.children for name in child.node.names if "#" not in name)
        clashes = [name for name in own if definitions[op.function][name] > 1]
        renamed = {name: draft.fresh_name(f"v{name}" if name.isdigit() else name, "{}_{}") for name in clashes}
        for number in range(op.line, op.end_line + 1) if renamed else ():
            if number in draft.lines:
                draft.lines[number] = _rename_values(draft.lines[number], renamed)


def _rename_values(text: str, names: dict[str, str]) -> str:
    return _VALUE.sub(lambda m: f"%{names[m[1]]}" if m[1] in names else m[0], text)


SYNTAXES = (
    EditSyntax(
        "mlir",
        left_empty=re.compile(r" (?:attributes \{\0\}|<\{\0\}>|\{\0\})"),
        angle_brackets=True,
        terminators=(".terminator", ".condition", ".br", ".cond_br", ".ret", ".unreachable", ".switch"),
        after_unwrap=_rename_clashes,
    ),
)
