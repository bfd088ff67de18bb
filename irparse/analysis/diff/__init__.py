"""The structural diff: match operations from certain to likely, then judge each pair exactly."""

from irparse.analysis.diff.changes import Change
from irparse.analysis.diff.result import Diff, diff_modules

__all__ = ["Change", "Diff", "diff_modules"]
