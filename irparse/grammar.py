"""Finds the Lark grammars and builds their parsers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irparse.quick_parser import QuickParser

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the grammars inside the package; a checkout has them beside it.
_FOLDERS = (_PACKAGE / "_grammars", _PACKAGE.parent / "grammars")


def build_parser(name: str, transformer: Any = None, start: str | list[str] = "start") -> "QuickParser":
    """Build the LALR parser of `grammars/<name>.lark`. Callers cache the result.

    The transformer runs inline, so no tree is built and nothing recurses.
    """
    from lark import Lark

    from irparse.quick_parser import QuickParser

    path = next(file for folder in _FOLDERS if (file := folder / f"{name}.lark").is_file())
    return QuickParser(Lark(path.read_text(encoding="utf-8"), parser="lalr", transformer=transformer, start=start))
