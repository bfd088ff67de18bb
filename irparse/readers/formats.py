"""The table of formats. A new format is a grammar, a reader and a row here."""

import re
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Format:
    """How to tell a format's text from other text. Each pattern is matched at the start of a line."""

    name: str
    reader: str
    """The module in `irparse.readers` whose `read(text)` returns a `Program`."""
    level: str
    """The IR level that its modules are at, unless their operations say more."""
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
        return re.compile(self.opens)

    @cached_property
    def own_line(self) -> re.Pattern[str]:
        return re.compile(f"{self.opens}|{self.continues}|{self.preamble}")

    @cached_property
    def restart(self) -> re.Pattern[str]:
        return re.compile(self.restarts)

    @cached_property
    def leading(self) -> re.Pattern[str]:
        return re.compile(self.preamble)


_HLO_HEADER = r"(?:ENTRY %?[\w.\-]++|%[\w.\-]++ (?=\(.*\) -> ))[^\n]*\{ *$"

FORMATS = {
    row.name: row
    for row in (
        Format(
            "hlo", "hlo", "HLO",
            opens=rf"HloModule [^\s,]++(?:,| *$)|{_HLO_HEADER}",
            continues=r"\}|%?[\w.\-]++ [({]|%[\w.\-]|ENTRY\b|(?:ROOT )?%?[\w.\-]++ = |\d++ [\"{]"
            r"|(?:FileNames|FunctionNames|FileLocations|StackFrames) *$",
            restarts=r"HloModule ",
        ),
        Format(
            "tvmscript", "tvmscript", "TVMScript",
            opens=r"@(?:I|T|Tx|Ts|R|tvm\.script(?:\.\w++)?|tir|tirx|relax)\.(?:ir_module|prim_func|function)\b"
            r"|metadata = tvm\.ir\.load_json\(|# from tvm[\w.]*+ import ",
            continues=r"class \w++:|def [^\s(]++\(|\}\"\"\"\)|\)(?: ->|:)|# Metadata omitted",
            restarts=r"@[\w.]*\.(?:ir_module|prim_func|function)\b",
            preamble=r"(?:# )?from (?:tvm|typing|__future__)[\w.]*+ import |(?:# )?import tvm\b|metadata = tvm\."
            r"|\w++ = (?:\w++\.)?(?:TypeVar|dynamic)\(|\}\"\"\"\)",
        ),
        Format(
            "tir-text", "tir_text", "TIR",
            opens=r"(?:@[\w.]++ = )?primfn\(|produce \S++ \{|// attr \[|realize \S++\(|allocate \S++\[|PrimFunc\(\["
            r"|(?:for|parallel|unrolled|vectorized) \([\w.]++[,:] [^\n]*\{ *$",
            continues=r"\}|(?:if|let|assert|while) ?\(?[\w(!]|[\w.]++\[[^\n]*\] = |[\w.]++\([^\n]*\) *$|#\[metadata\]"
            r"|\{ *$|/\* For debugging| ?\* |\*/",
            preamble=r"#\[version = ",
        ),
        Format(
            "relay", "relay", "Relay",
            opens=r"def @[^\s(\[]++[(\[]|fn ?(?:\[[^\]\n]*+\])?\((?:%|\))|free_var %|type \w++(?:\[[^\]\n]*+\])? \{",
            continues=r"\}|%[\w.]++(?: = |[(.]| /\*| *$)|let %|@[\w.]++(?: = primfn)?\(|[\w.]++\((?:%|meta\[)|\(%|if \(|match\?? \("
            r"|#\[metadata\]|\{ *$|attributes \{|extern type |/\* For debugging| ?\* |\*/|// meta data omitted|METADATA:",
            restarts=r"#\[version = ",
            preamble=r"#\[version = |v0\.0\.\d++ *$",
        ),
        Format(
            "torchscript", "torchscript", "TorchScript",
            opens=r"graph\((?:%|\))",
            continues=r"with \S++ = graph\(",
            restarts=r"graph\(",
        ),
        Format(
            "llvm", "llvm", "LLVM IR",
            opens=r"; ModuleID = |source_filename = \"|target (?:datalayout|triple) = \"|(?:define|declare) [^\n@]*+@[^\n(]++\("
            r"|%[^\s=]++ = type [{<o]|; Function Attrs: |@[^\s=]++ = (?:[a-z_]++(?:\(\w++\))? ){0,8}(?:global|constant) ",
            continues=r"\}|[@$!^%][^=\n]++= |attributes #\d|(?:[\w.$\-]++|\"[^\"\n]*+\"): *+(?:;|$)|module asm |uselistorder|;",
            restarts=r"; ModuleID = ",
        ),
        Format(
            "graph-json", "graph_json", "graph executor",
            opens=r"\{\s*+\"(?:nodes|arg_nodes|heads|node_row_ptr)\"\s*+:\s*+\[(?=\s*+(?:\{\s*+\"(?:op|name|attrs|inputs)\"|[\d\[]))",
            continues=r"[}\]\"{\[]",
        ),
        Format(
            "mlir", "mlir", "MLIR",
            opens=r"(?:builtin\.)?module(?: @| attributes| ?\{)|func (?:\w++ )?@|\"[a-z_]\w*+(?:\.[\w.$]++)?\" ?\((?:%|\))"
            r"|[a-z_]\w*+\.[\w.]++ (?:(?:\w++ ){0,3}@|attributes \{|\{ *$)|[#!][\w.$\-]++ = [a-z#!\[{\"]"
            r"|%[\w.$\-]++(?::\d++)?(?:, %[\w.$\-]++)*+ = (?:\"[a-z_]\w*+\.[\w.]++\"\(|[a-z_]\w*+\.[\w.]++ )",
            continues=r"[})\]]|\{-#|#-\}|\^\w|[#!%][\w.$\-:, %]++= |return\b|[a-z_]\w*+\.[\w.]++(?: [%^\"]|\(%| *$)|\{ *$|-> |//",
            restarts=r"// ?-{5} *$",
            preamble=r"//(?! ?-{5})",
        ),
    )
}  # fmt: skip

_OPENING = re.compile("|".join(f"^[ \t]*+(?P<f{n}>{row.opens})" for n, row in enumerate(FORMATS.values())), re.M)
_RELAY_FUNCTION = re.compile(r"^def @", re.M)


def detect(text: str) -> Format | None:
    """The format of the first line that opens one."""
    match = _OPENING.search(text)
    if match is None or match.lastgroup is None:
        return None
    found = list(FORMATS.values())[int(match.lastgroup[1:])]
    # A lowered Relay module can print its primfns first.
    return FORMATS["relay"] if found.name == "tir-text" and _RELAY_FUNCTION.search(text) else found
