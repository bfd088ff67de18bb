"""The table of formats. A new format is a grammar, a reader and a row here."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple


@dataclass(frozen=True)
class Format:
    """How to tell a format's text from other text. Each pattern is matched at the start of a line."""

    name: str
    reader: str
    """The module in `irparse.readers` whose `read(text)` returns a `Program`."""
    opens: str
    """An unindented line that this format's text can start with, and no other format's can."""
    continues: str
    """Any other unindented line of it."""
    restarts: str = r"(?!)"
    """A line that begins a second module, when a whole one came before it."""
    preamble: str = r"(?!)"
    """A line that belongs to the module that follows it."""

    @cached_property
    def opening(self) -> re.Pattern[str]:
        return re.compile(self.opens, re.M)

    @cached_property
    def own_line(self) -> re.Pattern[str]:
        return re.compile(f"{self.opens}|{self.continues}|{self.preamble}", re.M)

    @cached_property
    def restart(self) -> re.Pattern[str]:
        return re.compile(self.restarts, re.M)

    @cached_property
    def leading(self) -> re.Pattern[str]:
        return re.compile(self.preamble, re.M)


_HLO_HEADER = r"(?:ENTRY %?[\w.\-]++|%[\w.\-]++ (?=\(.*\) -> ))[^\n]*\{ *$"

FORMATS = {
    row.name: row
    for row in (
        Format(
            "hlo", "hlo",
            opens=rf"HloModule [^\s,]++(?:,| *$)|{_HLO_HEADER}",
            continues=r"\}|%?[\w.\-]++ [({]|%[\w.\-]|ENTRY\b|(?:ROOT )?%?[\w.\-]++ = |\d++ [\"{]"
            r"|(?:FileNames|FunctionNames|FileLocations|StackFrames) *$",
            restarts=r"HloModule ",
        ),
        Format(
            "tvmscript", "tvmscript",
            opens=r"@(?:I|T|Tx|Ts|R|tvm\.script(?:\.\w++)?|tir|tirx|relax)\.(?:ir_module|prim_func|function)\b"
            r"|metadata = tvm\.ir\.load_json\(|# from tvm[\w.]*+ import ",
            continues=r"class \w++:|def [^\s(]++\(|\}\"\"\"\)|\)(?: ->|:)|# Metadata omitted",
            restarts=r"@[\w.]*\.(?:ir_module|prim_func|function)\b",
            preamble=r"(?:# )?from (?:tvm|typing|__future__)[\w.]*+ import |(?:# )?import tvm\b|metadata = tvm\."
            r"|\w++ = (?:\w++\.)?(?:TypeVar|dynamic)\(|\}\"\"\"\)",
        ),
        Format(
            "tir-text", "tir_text",
            opens=r"(?:@[\w.]++ = )?primfn\(|produce \S++ \{|// attr \[|realize [^\s(]++\(|allocate [^\s\[]++\[|attr \[|allocate\(|block\(\[|PrimFunc\(\["
            r"|(?:for|parallel|unrolled|vectorized) \([\w.]++[,:] [^\n]*\{ *$",
            continues=r"\}|(?:if|let|assert|while) ?\(?[\w(!]|[\w.]++\[[^\n]*\] = |@?[\w.]++\([^\n]*(?:\) *;?$|\) ?=)|#\[metadata\]|;"
            r"|\{ *$|/\* For debugging| ?\* |\*/",
            preamble=r"#\[version = ",
        ),
        Format(
            "relay", "relay",
            opens=r"def @[^\s(\[]++[(\[]|fn ?(?:\[[^\]\n]*+\])?\((?:%|\))|free_var %|%\d++ = fn \(|type \w++(?:\[[^\]\n]*+\])? \{",
            continues=r"[})]|meta\[|%[\w.:/\-]++(?: = |[(.]| /\*| *$)|let %|@[\w.]++(?: = primfn)?\(|[\w.]++\((?:%|meta\[)|\(%|if \(|match\?? \("
            r"|#\[metadata\]|\{ *$|attributes \{|extern type |/\* For debugging| ?\* |\*/|// meta data omitted|METADATA:",
            restarts=r"#\[version = ",
            preamble=r"#\[version = |v0\.0\.\d++ *$",
        ),
        Format(
            "torchscript", "torchscript",
            opens=r"graph\((?:%|\))",
            continues=r"with \S++ = graph\(",
            restarts=r"graph\(",
        ),
        Format(
            "llvm", "llvm",
            opens=r"; ModuleID = |; Preheader:|; Loop:|source_filename = \"|target (?:datalayout|triple) = \"|(?:define|declare) [^\n@]*+@[^\n(]++\("
            r"|%[^\s=]++ = type [{<o]|; Function Attrs: |@[^\s=]++ = (?:[a-z_]++(?:\(\w++\))? ){0,8}(?:global|constant) ",
            continues=r"\}|[@$!^%][^=\n]++= |attributes #\d|(?:[\w.$\-]++|\"[^\"\n]*+\"): *+(?:;|$)|module asm |uselistorder|;",
            restarts=r"; ModuleID = ",
            preamble=r";",
        ),
        Format(
            "graph-json", "graph_json",
            opens=r"\{\s*+\"(?:nodes|arg_nodes|heads|node_row_ptr)\"\s*+:\s*+\[(?=\s*+(?:\{\s*+\"(?:op|name|attrs|inputs)\"|[\d\[]))",
            continues=r"[}\]\"{\[]",
        ),
        Format(
            "mlir", "mlir",
            opens=r"(?:builtin\.)?module(?: @| attributes| ?\{)|func (?:\w++ )?@|\"[a-z_]\w*+(?:\.[\w.$]++)?\" ?\((?:%|\))"
            r"|[a-z_]\w*+\.[\w.]++ (?:(?:\"?(?:public|private|nested|constant|mutable|internal|external|linkonce|optional)\"? ){0,3}@|attributes \{|(?:\w++\(\w*+\) )?\{ *$)"
            r"|[#!][\w.$\-]++ = [a-z\d#!\[{(@\"\-]"
            r"|%[\w.$\-]++(?::\d++)?(?:, %[\w.$\-]++)*+ = (?:\"[a-z_]\w*+\.[\w.]++\"\(|[a-z_]\w*+\.[\w.]++ )",
            continues=r"[})\]]|\{-#|#-\}|\^\w|[#!%][\w.$\-:, %]++= |return\b|[a-z_]\w*+\.[\w.]++(?: [%^\"@]|\(%|[ (<][^\n]*+(?<=\{)| (?:\w++ ){1,4}@[\w.$]++ ?[(:={<])|\{ *$|-> |//",
            restarts=r"// ?-{5} *$",
            preamble=r"//(?! ?-{5})|[#!](?!loc)[\w.$\-]++ = ",
        ),
    )
}  # fmt: skip

_RELAY_FUNCTION = re.compile(r"^def @", re.M)


class Opening(NamedTuple):
    format: Format
    start: int
    indent: str


@cache
def _any_opening() -> re.Pattern[str]:
    choices = "|".join(f"(?P<f{number}>{row.opens})" for number, row in enumerate(FORMATS.values()))
    return re.compile(rf"(?:^([ \t]*+))?(?:{choices})", re.M)


def _format_of(match: re.Match[str]) -> Format:
    return list(FORMATS.values())[int(str(match.lastgroup)[1:])]


def opening_at(text: str, position: int) -> Format | None:
    match = _any_opening().match(text, position)
    return _format_of(match) if match else None


def find_opening(text: str) -> Opening | None:
    """The first line, indented or not, that opens a format."""
    opens = _any_opening().match
    position = 0
    while not (match := opens(text, position)):
        position = text.find("\n", position) + 1
        if not position:
            return None
    return Opening(_format_of(match), position, match[1] or "")


def detect(text: str) -> Format | None:
    opening = find_opening(text)
    # A lowered Relay module can print its primfns first.
    if opening and opening.format.name == "tir-text" and _RELAY_FUNCTION.search(text):
        return FORMATS["relay"]
    return opening.format if opening else None
