"""The constants of a module whose values its text does not hold."""

from collections.abc import Iterable

from irparse.knowledge.omissions import OMISSIONS
from irparse.text import plural
from irparse.views.module import Module


def omitted_values(modules: Iterable[Module]) -> str | None:
    """A sentence to go with "no difference", if some of the values in these modules could not be compared."""
    found = [
        (len(module.find(omission.selector)), omission.remedy)
        for module in modules
        for omission in OMISSIONS
        if not (omission.unless and module.find(omission.unless))
    ]
    count, remedy = max(found, default=(0, ""))
    return (
        f"the dump leaves out the value of {plural(count, 'constant')}, which may differ; {remedy}" if count else None
    )
