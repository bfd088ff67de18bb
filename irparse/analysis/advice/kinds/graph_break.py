"""The compiler ended a graph and went back to Python."""

from collections.abc import Iterator

from irparse.analysis.advice.finding import Finding
from irparse.analysis.advice.subject import Subject
from irparse.analysis.remarks import graph_breaks

_VALUE = 0.3
"""The dump does not tell how long Python takes."""


def can_rule_out(subject: Subject) -> bool:
    """A compiler reports its breaks only when it is asked to."""
    return not subject.advisor.may_hide_breaks(subject.module.program, subject.timeline_names, subject.remarks)


def find(subject: Subject) -> Iterator[Finding]:
    """Report the breaks of the whole run, since each one lies between modules."""
    for found in graph_breaks(subject.remarks):
        why = (found.explanation or found.reason).rstrip(".")
        yield subject.finding("graph_break", f"The graph ends here, and Python runs: {why}.", _VALUE)._replace(
            path=found.path,
            line=found.line,
            source_file=found.source_file,
            source_line=found.source_line,
        )
