"""Where a metric's value was corrected, so that the gate can tell an old baseline from a regression."""

from typing import NamedTuple

from irparse.knowledge.registry import Topic

REVISION = 2
"""Of the metrics, as baselines record it. The first release's are revision 1."""


class Correction(NamedTuple):
    """One change to the way in which some metrics are counted."""

    revision: int
    """The first that has it."""
    metrics: tuple[str, ...]
    selector: str
    """A module that has no match has the same values as before."""
    what: str
    """For the gate's message: "a kernel that is called twice counts twice"."""


CORRECTIONS: Topic[Correction] = Topic("corrections")
