"""Reads printed TIR: functions, or one bare statement."""

from irparse.compilers.tvm.tir_text.body import Body
from irparse.compilers.tvm.tir_text.functions import place_primfn
from irparse.compilers.tvm.tir_text.sections import cut, read_other_section
from irparse.graph.builder import PieceBuilder
from irparse.graph.program import Program


def read(text: str) -> Program:
    outer = PieceBuilder(closed=False)
    for section in cut(text):
        used = place_primfn(outer, section) if section.kind == "primfn" else read_other_section(outer, section)
        if used <= section.text.count("\n"):
            first = len(outer.nodes)
            Body(outer).read(section.lines, used, section.line)
            if section.kind == "primfn" and first < len(outer.nodes):
                outer.problem(outer.nodes[first].line, "this statement is in no function")
    return Program("tir-text", text, outer.finish(), outer.placements)
