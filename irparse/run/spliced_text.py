"""Text that is pieced together from several dumps, and still knows the file and line of each part."""

from typing import NamedTuple

from irparse.graph.location import LineSource, Origin
from irparse.knowledge.formats import format_named
from irparse.reading.programs import read_program
from irparse.views.module import Module


class SplicedText(NamedTuple):
    text: str = ""
    origin: Origin = Origin()

    def part(self, start: int, end: int) -> "SplicedText":
        """The text between two offsets, which are starts of lines."""
        first = self.text.count("\n", 0, start) + 1
        last = first + self.text.count("\n", start, end)
        later = (s._replace(start=s.start - first + 1) for s in self.origin.stretches if first < s.start < last)
        return SplicedText(self.text[start:end], Origin((LineSource(1, *self.origin.locate(first)), *later)))

    def reindented(self, old: str, new: str) -> "SplicedText":
        lines = (new + line.removeprefix(old) if line else line for line in self.text.split("\n"))
        return self if old == new else self._replace(text="\n".join(lines))

    def to_module(self, format: str) -> Module:
        return Module(read_program(self.text, format_named(format)), self.origin)


def joined(*sheets: SplicedText) -> SplicedText:
    texts: list[str] = []
    stretches: list[LineSource] = []
    lines = 0
    for sheet in sheets:
        if sheet.text:
            texts.append(sheet.text if sheet.text.endswith("\n") else sheet.text + "\n")
            stretches += (s._replace(start=s.start + lines) for s in sheet.origin.stretches)
            lines += texts[-1].count("\n")
    return SplicedText("".join(texts), Origin(tuple(stretches))) if texts else SplicedText()


def without_lines(module: Module, spans: list[tuple[int, int]]) -> Module:
    """The module without some ranges of lines, which count from 1 and are in order."""
    lines = module.program.lines
    kept = zip([0, *(last for _, last in spans)], [*(first - 1 for first, _ in spans), len(lines)], strict=True)
    parts = (SplicedText("\n".join(lines[a:b]), Origin.at(*module.origin.locate(a + 1))) for a, b in kept)
    return joined(*parts).to_module(module.format)
