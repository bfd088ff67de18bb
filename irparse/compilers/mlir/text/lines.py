"""What one line of MLIR does: start an operation, go on with one, or open and close brackets.

A line's value names are taken out first, so the answer is shared by all lines that print alike.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from irparse.compilers.mlir.text.operations import BARE_NAMES, CONTINUING_WORDS, full_name
from irparse.compilers.mlir.text.statements import Statement
from irparse.errors import LimitError
from irparse.limits import MAX_NESTING
from irparse.reading.driver import per_line, per_outline
from irparse.reading.syntax import STRING

# An empty alternative is matched faster than an optional group.
VALUE = re.compile(r"%([A-Za-z0-9_$.\-]*+(?:#[1-9][0-9]*+|))(?:#0|)")
ALIAS = re.compile(r"[#!][A-Za-z_][\w$\-]*+(?![.<])")
_RESULTS = r"%(?::\d++)?(?> *+, *+%(?::\d++)?)*+ *+= *+"
# A word before `=` or `,` is the key of an attribute, unless results come before it and it names a dialect.
_NO_KEY = r"(?! *+(?:=(?!>)|,))"
_START = re.compile(
    rf'(?>({_RESULTS}))?+(?:"([A-Za-z_][\w.$\-]*+)" *+(?:\(|$)'
    rf"|((?(1)[a-z_]\w*+\.[\w.$]++|(?!))|[A-Za-z_][\w.$]*+{_NO_KEY})|$)"
)
_LABEL = re.compile(r"\^([\w.$\-]++) *+(?:\(|:)")
_DEFINITION = re.compile(r"[#!][\w.$\-]++ *+=")
_INLINE_REGION = re.compile(
    rf'\s*+(?:\^[\w.$\-]++ *+[(:]|{_RESULTS}["a-z]|"[\w.$]++" *+\(|return\b|[a-z_]\w*+\.[\w.]++(?: ++[%@^]|\()'
    r"|(?!vm\.yield[,}])\w++\.(?:yield|return|terminator)\b(?! *+=)|func @)"
)
# Each choice starts with one fixed character, which makes the search twice as fast.
_TOKEN = re.compile(
    r'"(?>[^"\\]++|\\.)*+"?|//|->|=>|>=(?=[ \d])|<=|<[^<>()\[\]{}"/\-=]*+>|\[[^<>()\[\]{}"/]*+\]|\(|\)|\[|\]|\{|\}|<|>'
    r'| (?<=[\w>)] )(?=return\b|% = (?:"|[a-z_]\w*+\.\w))'
)
_TRAILING_LOCATION = re.compile(
    rf' loc\((#[\w$]++|unknown|{STRING}(?::\d++:\d++(?: to [\d:]++)?)?|(?:fused)?\[(?>{STRING}|[^\[\]"%]++)*+\])\)'
).fullmatch
_UNESCAPED_MESSAGE = re.compile(r' *+vm\.(?:cond_)?fail [^"]*+"(.*)"')
_QUOTED = re.compile(r'"(?>[^"\\]++|\\.)*+"?')
# Starting at the colon makes the search several times as fast.
_LEVEL_OR_TIME = re.compile(r":(?:(?<=WARNING:)|(?<=INFO:)|(?<=ERROR:|DEBUG:)|(?<=\d\d:)\d\d:\d\d\.\d)").search
_PYTHON_CALL = re.compile(r"\w++\.\w++\([A-Za-z_]\w*+[,)][^%:{]*+$").match
# Mosaic's stores print a comma before the type of a mask that they lack.
_ABSENT_LAST_TYPE = re.compile(r"tpu\.(?>\w*?store)\w*+ (?>.*? : )(?>.*?, vector<).*>,").fullmatch
OPENER_OF = {")": "(", "]": "[", "}": "{", ">": "<"}


class Kind(Enum):
    OPERATION = auto()
    LABEL = auto()
    DEFINITION = auto()  # of an attribute or type alias
    COMMENT = auto()
    OTHER = auto()


@dataclass(slots=True)
class Fragment:
    """A line, or the part of one between the braces of regions."""

    text: str
    indent: int
    kind: Kind
    values: int
    closes: str = ""
    """Closing brackets whose partners are on earlier lines."""
    opens: str = ""
    name: str = ""
    """The name of the operation or the label."""
    results: int = 0
    """How many of its values are result names."""
    unfinished: bool = False
    broken: bool = False
    """Its brackets or quotes cannot match."""
    simple: bool = False
    """A whole operation without regions, unless the next line goes on with it."""
    generic: bool = False
    foreign: bool = False
    """It holds what only a log line would."""
    statement: Statement | None = None
    """Kept for a simple operation that means the same in any module, and has only operands and single results."""


class Line(NamedTuple):
    fragments: tuple[Fragment, ...]
    loc: str = ""
    needs_masking: bool = False


def mask(raw: str) -> str:
    """Escape what would mislead the scanner inside strings: `%`, and the bare quotes of a `vm.cond_fail`."""
    if message := _UNESCAPED_MESSAGE.match(raw):
        raw = raw[: message.start(1)] + message[1].replace('"', "\\22") + raw[message.end(1) :]
    return _QUOTED.sub(lambda string: string[0].replace("%", "\\25"), raw)


@per_line
def classify(template: str) -> Line:
    """What a line without its value names does, unless it has to be masked first."""
    if '"' in template and mask(template) != template:
        return Line((), needs_masking=True)
    return classify_masked(template)


def classify_masked(template: str) -> Line:
    """Classify a line that `mask` has been through."""
    at = template.rfind(" loc(")
    if at > 0 and template[at - 1] != "=" and (loc := _TRAILING_LOCATION(template, at)):
        return Line(_fragments(template[:at]), loc[1])
    return Line(_fragments(template))


@per_outline
def _fragments(template: str) -> tuple[Fragment, ...]:
    indent = len(template) - len(template.lstrip())
    fragments: list[Fragment] = []
    start = indent
    closes = ""
    opens: list[str] = []
    broken = False

    def cut(end: int) -> None:
        nonlocal start, closes, broken
        if text := template[start:end].strip():
            fragments.append(_fragment(text, indent, closes, "".join(opens), broken))
        start, closes, broken = end, "", False
        opens.clear()

    for match in _TOKEN.finditer(template):
        token = match[0]
        if token == "//":
            cut(match.start())
            return (*fragments, Fragment("", indent, Kind.COMMENT, template.count("%", start)))
        if token[0] == '"':
            broken |= len(token) == 1 or token[-1] != '"'
        elif token == " ":
            # The next operation starts on the same line.
            if not opens:
                cut(match.start())
        elif token in ("(", "[", "{", "<"):
            opens.append(token)
            if len(opens) > MAX_NESTING:
                raise LimitError(f"brackets nest more than {MAX_NESTING:,} deep")
            if token == "{" and _INLINE_REGION.match(template, match.end()):
                cut(match.end())
        elif token in OPENER_OF and opens:
            broken |= opens.pop() != OPENER_OF[token]
            if not opens and template.startswith(":", match.end()) and template[start : start + 2].strip()[:1] == "^":
                cut(match.end() + 1)
        elif token in OPENER_OF:
            if token == "}":
                cut(match.start())
            closes += token
    cut(len(template))
    return tuple(fragments)


def _fragment(text: str, indent: int, closes: str, opens: str, broken: bool) -> Fragment:
    unfinished = text.endswith((",", ":", "->", "=")) and not _ABSENT_LAST_TYPE(text)
    fragment = Fragment(text, indent, Kind.OTHER, text.count("%"), closes, opens, "", 0, unfinished, broken)
    unquoted = _QUOTED.sub('""', text)
    if _LEVEL_OR_TIME(unquoted) or _PYTHON_CALL(unquoted):
        fragment.foreign = True
    elif label := _LABEL.match(text):
        fragment.kind, fragment.name, fragment.unfinished = Kind.LABEL, label[1], False
    elif _DEFINITION.match(text):
        fragment.kind = Kind.DEFINITION
    elif (start := _START.match(text)) and _names_an_operation(start, text):
        fragment.kind, fragment.name = Kind.OPERATION, full_name(start[2] or start[3] or "")
        fragment.results, fragment.generic = (start[1] or "").count("%"), bool(start[2])
        fragment.simple = not (closes or opens or unfinished or broken)
    return fragment


def _names_an_operation(start: re.Match[str], text: str) -> bool:
    results, quoted, word = start.groups()
    if results or quoted:
        return True
    if not word or word in CONTINUING_WORDS:
        return False
    if "." in word:
        return not word.endswith(".") and not text.startswith(":", start.end())
    return word in BARE_NAMES or text.startswith((" %", " ^"), start.end())
