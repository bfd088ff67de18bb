"""What the page shows for one diff: the marked lines, how the two texts line up, and the drawing."""

from collections.abc import Iterator

from irparse.analysis.diff import Diff
from irparse.analysis.diff.messages import is_reworded
from irparse.analysis.diff.verdicts import longest_rising
from irparse.graph.memo import once
from irparse.report.document_drafts import line_count
from irparse.report.drawing import drawing_of, fusions_of
from irparse.report.nests import nests_of
from irparse.report.schema import Detail, Document, Section
from irparse.report.store import Store, to_json
from irparse.text import shorten
from irparse.views.module import Module
from irparse.views.op import Op

_MARKS = {"added": "+", "removed": "-", "changed": "~", "moved": ">"}


def detail_of(diff: Diff, store: Store) -> str:
    """Return a `Detail` as JSON, without its documents so far. `store` only numbers the files."""
    marks: tuple[dict[int, str], dict[int, str]] = ({}, {})
    notes: dict[int, str] = {}
    touched: tuple[set[int], set[int]] = (set(), set())
    edited: tuple[set[int], set[int]] = (set(), set())
    reworded = {change.new for change in diff.changed if is_reworded(change)}
    for kind, before, after, words in diff.entries():
        is_edit = not (reworded and after in reworded)
        for side, op in enumerate((before, after)):
            if op:
                touched[side].add(op.part)
            if op and is_edit:
                edited[side].add(op.part)
                # One line can hold several operations: it is added or removed only if its statement is.
                if op.node.form.inline:
                    marks[side].setdefault(op.line, _MARKS[kind] if kind == "moved" else "~")
                else:
                    marks[side][op.line] = _MARKS[kind]
        if after and before and is_edit:
            notes.setdefault(after.line, shorten(f"{after.name}: {words}", 200))
    detail = Detail(
        documents=[],
        marks=[_runs_of_marks(side) for side in marks],
        reworded=sorted(op.line for op in reworded),
        notes=list(notes.items()),
        sections=sorted(_sections(diff, touched, edited), key=lambda section: section["minor"]),
        drawing=drawing_of(diff),
        fusions=fusions_of(diff, store),
        nests=nests_of(diff),
    )
    return to_json(detail)


def with_documents(detail: str, documents: list[Document]) -> str:
    """Complete what `detail_of` gave. The documents are its first list."""
    return detail.replace("[]", to_json(documents), 1)


def _runs_of_marks(marks: dict[int, str]) -> list[tuple[int, str]]:
    """Each stretch of marked lines as its first line and a character for each."""
    runs: list[tuple[int, list[str]]] = []
    for line in sorted(marks):
        if not runs or runs[-1][0] + len(runs[-1][1]) != line:
            runs.append((line, []))
        runs[-1][1].append(marks[line])
    return [(line, "".join(chars)) for line, chars in runs]


def _sections(diff: Diff, touched: tuple[set[int], set[int]], edited: tuple[set[int], set[int]]) -> Iterator[Section]:
    """One for each function with a change, then one for what lies outside functions.

    The sets hold the parts of each side with any change, and with more than reworded messages.
    """
    matches = [*diff.origins.items(), *(((b.part, b.index), (a.part, a.index)) for a, b in diff.replaced)]
    twins = {new[0]: old[0] for new, old in matches if new[1] == old[1] == 0 and new[0] and old[0]} | {0: 0}
    anchors: dict[int, list[tuple[int, int]]] = {}
    for (new_part, new_index), (old_part, old_index) in matches:
        if twins.get(new_part) == old_part:
            anchors.setdefault(new_part, []).append((old_index, new_index))
    paired = [(old, new) for new, old in sorted(twins.items()) if new in touched[1] or old in touched[0]]
    pairs: list[tuple[int | None, int | None]] = [
        *(pair for pair in paired if pair[1]),
        *(pair for pair in paired if not pair[1]),
    ]
    pairs += ((None, part) for part in sorted(touched[1] - twins.keys()))
    pairs += ((part, None) for part in sorted(touched[0] - set(twins.values())))
    for old, new in pairs:
        functions = (Op(module, part, 0) for module, part in ((diff.old, old), (diff.new, new)) if part)
        yield Section(
            title=" → ".join({f.symbol or f.name: None for f in functions}) or "outside functions",
            outside=not (old or new),
            old=_span(diff.old, old),
            new=_span(diff.new, new),
            anchors=[] if old is None or new is None else _in_step(diff, old, new, anchors.get(new, [])),
            minor=old not in edited[0] and new not in edited[1],
        )


def _span(module: Module, part: int | None) -> tuple[int, int] | None:
    if part is None:
        return None
    op = Op(module, part, 0) if part else None
    return (op.line, op.end_line) if op else (1, once(module.program, line_count))


def _in_step(diff: Diff, old_part: int, new_part: int, anchors: list[tuple[int, int]]) -> list[list[int]]:
    """The most pairs of lines that run in the same order, as stretches of old line, new line and length."""
    olds, news = _lines(diff.old, old_part), _lines(diff.new, new_part)
    pairs = sorted({olds[old]: news[new] for old, new in anchors}.items())
    runs: list[list[int]] = []
    following = None
    for at in longest_rising([new for _, new in pairs]):
        old, new = pair = pairs[at]
        if pair == following:
            runs[-1][2] += 1
        else:
            runs.append([old, new, 1])
        following = old + 1, new + 1
    return runs


def _lines(module: Module, part: int) -> list[int]:
    piece, start, _, _ = module.program.parts[part]
    return [start + node.line + 1 for node in piece.nodes]
