"""Undoes what terminals, editors and CI systems do to text. Every line keeps its number."""

import re

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}+[ -/]{0,4}+[@-~]|\][^\x07\x1b\n]{0,2048}+(?:\x07|\x1b\\)|\([A-Z0-9])")
_CLOCK = r"\d\d:\d\d:\d\d(?>[.,]\d++)?+"
_LEVEL = r"(?:DEBUG|INFO|WARNING|ERROR)"
_ONE_PREFIX = "|".join((
    rf"[VIWEF]\d{{4,8}} {_CLOCK} ++\w++ [^\s\]]++\]",  # glog
    rf"\[?\d{{4}}[-/]\d\d[-/]\d\d[T ]{_CLOCK}(?>Z| ?UTC|[+-]\d\d:?\d\d)?+\]?+"
    rf"(?>: [IWEF] [^\s\]]++\]| - (?:[\w.]++ - )?{_LEVEL} -| \[?{_LEVEL}\]?+:?+| \d\d[OE]\+?|:)?+",
    rf"\[{_CLOCK}\](?> [^\s:]++:\d++:)?+|{_CLOCK}|\[ *+\d++\.\d++\]",
    r"\[(?i:rank|default|worker|node|host|trainer)[ _]?\d++\]:?+|\[\d++(?>,\d++)?+\](?><std(?:out|err)>)?+:?+",
    r"\(\w++ pid=\d++[^)\n]{0,80}+\)|#\d++ \d++\.\d++|\d++:(?= |$)|[\w.\-]{1,64}+ ++\|(?= |$)",  # Ray, Docker, Slurm
    rf" ++\d++:(?= |$)|[A-Z][a-z][a-z] [ \d]\d {_CLOCK} \S++ [^\s:]++:|std(?:out|err) [FP](?= |$)|(?:>|E  )(?= |$)",
    rf"{_LEVEL}:[\w.]++:|[^\t\n]{{1,80}}+\t[^\t\n]{{1,200}}+\t\ufeff?(?=\d{{4}}-)",  # Python's logging, `gh run view`
))  # fmt: skip
PREFIX = re.compile(rf"^(?:{_ONE_PREFIX})(?> ?(?:{_ONE_PREFIX})){{0,3}}+", re.M)
# These two are slow to compile and seldom needed, so they are compiled where they are used.
_WITH_LOGGER = rf"(?m){PREFIX.pattern} [\w.]++:"
# A logger that prints an artifact tags each of its lines, as in `V0301 12:00:00.1 42 file.py:7] [0/1] [__graphs] `.
_ARTIFACT_PREFIX = rf"(?m){PREFIX.pattern}(?> \[[!\d/_]++\])?+ \[__\w++\] ?"
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])", re.M)
_SAMPLE = 4096
NO_BREAK_SPACE = "\xa0"  # in text that was copied from a web page or a chat


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 are dropped: no compiler prints them."""
    return data.decode("utf-8", "ignore")


def clean(text: str, *, is_log: bool = True) -> str:
    """Plain lines: no colours, no overwritten text, and no prefix that a logger gave to most of them.

    Only a log can hold an artifact among other lines, so other text is not searched to its end for one.
    """
    if "\r" in text:
        # A progress bar leaves what it overwrote in the line.
        text = (
            _OVERWRITTEN.sub("", text.replace("\r\n", "\n")).replace("\r", "")
            if "\n" in text
            else text.replace("\r", "\n")
        )
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    for stray in "\0\ufeff":
        if stray in text:
            text = text.replace(stray, "")
    if NO_BREAK_SPACE in text:
        text = text.replace(NO_BREAK_SPACE, " ")
    if "[__" in (text if is_log else text[:_SAMPLE]):
        text = re.sub(_ARTIFACT_PREFIX, "", text)
    sample = [line for line in text[:_SAMPLE].split("\n", 12)[:12] if line]
    if 2 * sum(PREFIX.match(line) is not None for line in sample) > len(sample):
        lines = [line for line in text.split("\n") if line]
        spread = lines[:: max(len(lines) // 64, 1)]
        # A log can open with many lines of real logging, which have such prefixes too.
        if _fits(PREFIX, spread):
            with_logger = re.compile(_WITH_LOGGER)
            text = (with_logger if _fits(with_logger, spread) else PREFIX).sub("", text)
            if not re.search(r"^[^ \n]", text[:_SAMPLE], re.M):
                text = dedent(text, " ")
    return text


def _fits(prefix: re.Pattern[str], lines: list[str]) -> bool:
    return sum(prefix.match(line) is not None for line in lines) >= 0.7 * len(lines)


def dedent(text: str, indent: str) -> str:
    """Take `indent` off the lines that have it."""
    return text.removeprefix(indent).replace("\n" + indent, "\n") if indent else text
