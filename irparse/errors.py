"""The errors that bad input raises."""

from collections.abc import Iterable


class Error(Exception):
    """Base of every error that bad input raises."""


class WrongType(Error, TypeError):
    """A function was given an object of a type that it does not take."""


class LimitError(Error):
    """The input is past one of the limits in `limits`."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def did_you_mean(name: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    """Return a sentence that offers the nearest known names, or nothing if none is near."""
    import difflib

    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = difflib.get_close_matches(name.casefold(), by_folded, n=3, cutoff=cutoff)
    return f" Did you mean {' or '.join(repr(by_folded[n]) for n in near)}?" if near else ""
