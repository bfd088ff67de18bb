"""Constants whose values a printer leaves out, so that two modules can look equal and not be."""

from typing import NamedTuple

from irparse.knowledge.registry import Topic


class Omission(NamedTuple):
    """One way in which a value is left out."""

    selector: str
    """The operations that stand for a value which the text does not hold."""
    remedy: str
    """How to get a dump that has it."""
    unless: str | None = None
    """A module that has a match of this selector holds those values in another place."""


OMISSIONS: Topic[Omission] = Topic("omissions")
