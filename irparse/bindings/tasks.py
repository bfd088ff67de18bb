"""What the calls into a compiler's library share. They run in a child process: see `isolation`."""

import importlib
from typing import Any


class Unable(Exception):
    """The library cannot judge this input. The message follows the package's name."""


def load(name: str) -> Any:
    """Import a module that the task cannot do without."""
    try:
        return importlib.import_module(name)
    except Exception as error:
        raise Unable(f"is installed, but {name} cannot be imported: {error}") from None


def optional(name: str) -> Any:
    """Import a module that only some versions have, or return None."""
    try:
        return importlib.import_module(name)
    except ImportError:
        return None
