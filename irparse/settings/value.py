"""The one value that holds all that the user says of a dump."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from irparse.settings.devices import Device

DimValue = int | Literal["max"]


class Description(NamedTuple):
    """An `[[operation]]` table of a rules file."""

    select: str
    category: str
    flops: int | str | None = None
    """A number, or a formula over each match's sizes."""


class Sizes(NamedTuple):
    """What a formula sees of an operation's first result, and of each operand. What is symbolic is None."""

    size: int | None
    shape: tuple[int | None, ...] | None
    bytes: int | None


@dataclass(frozen=True)
class Settings:
    """A run and its modules hold this from the start. Its `repr` is part of each cache key."""

    descriptions: tuple[Description, ...] = ()
    """Where two match one operation, the later holds."""
    dims: tuple[tuple[str, DimValue], ...] = ()
    """The values of symbolic sizes, sorted by name."""
    trips: int | None = None
    """The trips of each loop whose count is unknown."""
    entry: str | None = None
    """The entry function that is called, where there are several."""
    device: Device | None = None
    of_several_dumps: bool = field(default=False, repr=False, compare=False)
    """One dump may lack a size that another has. Whoever sets this calls `check_size_names` with those of all."""

    def overridden_by(self, other: "Settings") -> "Settings":
        """Return these settings, with all that `other` says in their place."""
        return Settings(
            tuple(each for each in self.descriptions if each not in other.descriptions) + other.descriptions,
            tuple(sorted(dict(self.dims + other.dims).items())),
            self.trips if other.trips is None else other.trips,
            other.entry or self.entry,
            other.device or self.device,
            other.of_several_dumps or self.of_several_dumps,
        )


NO_SETTINGS = Settings()
