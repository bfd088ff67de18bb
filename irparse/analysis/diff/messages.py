"""Tells an assertion's message from its condition. A message repeats names, so one rename changes them all."""

from irparse.analysis.diff.changes import Change
from irparse.graph.conventions import ENDS_ASSERTION
from irparse.graph.piece import Form

REWORDED = "message: "
"""Starts the detail of an assertion whose condition stayed."""


def split_message(form: Form) -> tuple[str, str] | None:
    """What an assertion prints before its message, and the message. None for other operations."""
    start = form.text.find('"') if form.name.endswith(ENDS_ASSERTION) else -1
    return (form.text[:start], form.text[start:]) if start >= 0 else None


def is_reworded(change: Change) -> bool:
    """Whether nothing differs but an assertion's message."""
    return len(change.details) == 1 and change.details[0].startswith(REWORDED) and change.name.endswith(ENDS_ASSERTION)
