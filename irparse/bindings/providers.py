"""The packages that hold a compiler's bindings, and whether they are installed."""

import os
from importlib.util import find_spec
from typing import NamedTuple


class Provider(NamedTuple):
    """A package that holds a compiler's bindings."""

    package: str
    """What a user installs."""
    module: str
    environment: tuple[tuple[str, str], ...] = ()
    """Variables for the child process that imports it."""

    @property
    def installed(self) -> bool:
        """Answered from the file system, since importing a compiler takes seconds."""
        top, *rest = self.module.split(".")
        try:
            spec = find_spec(top)
        except (ImportError, ValueError):
            return False
        paths = (os.path.join(folder, *rest) for folder in (spec and spec.submodule_search_locations) or ())
        return any(os.path.isfile(f"{path}.py") or os.path.isfile(os.path.join(path, "__init__.py")) for path in paths)
