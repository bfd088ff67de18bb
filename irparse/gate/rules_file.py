"""Where the rules are, if no file is named."""

import os


def default_rules_file() -> str | None:
    """The file in this directory that holds the rules."""
    return next((name for name in ("irparse.toml", "pyproject.toml") if os.path.exists(name)), None)
