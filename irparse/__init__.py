"""Read ML compiler IR dumps into one operation graph."""

from irparse.errors import Error
from irparse.run.run import load, parse
from irparse.analysis.diff import diff_modules as diff
