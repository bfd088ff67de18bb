"""Read ML compiler IR dumps into one operation graph."""

from irparse.errors import Error
from irparse.graph.module import Module
from irparse.readers.formats import detect
from irparse.readers.reading import format_named, read_program


def parse(text: str, format: str | None = None) -> Module:
    found = format_named(format) if format else detect(text)
    if found is None:
        raise Error("not IR")
    return Module(read_program(text, found))
