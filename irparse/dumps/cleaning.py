"""Undoes what terminals, editors and CI systems do to text. Every line keeps its number."""

import codecs
import re

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}+[ -/]{0,4}+[@-~]|\][^\x07\x1b\n]{0,2048}+(?:\x07|\x1b\\)|\([A-Z0-9])")
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d++)?+"
_LEVEL = r"(?:DEBUG|INFO|WARNING|ERROR)"
_ONE_PREFIX = "|".join((
    rf"[IWEF]\d{{4,8}} {_CLOCK} ++\w++ [^\s\]]++\]",  # glog
    rf"\[?\d{{4}}[-/]\d\d[-/]\d\d[T ]{_CLOCK}(?:Z| ?UTC|[+-]\d\d:?\d\d)?+\]?+"
    rf"(?:: [IWEF] [^\s\]]++\]| - (?:[\w.]++ - )?{_LEVEL} -| \[?{_LEVEL}\]?+(?: [\w.]++:|:)?+| \d\d[OE]\+?|:)?+",
    rf"\[{_CLOCK}\](?: [^\s:]++:\d++:)?+|{_CLOCK}|\[ *+\d++\.\d++\]",
    r"\[(?i:rank|default|worker|node|host|trainer)[ _]?\d++\]:?+|\[\d++(?:,\d++)?+\](?:<std(?:out|err)>)?+:?+",
    r"\(\w++ pid=\d++[^)\n]{0,80}+\)|#\d++ \d++\.\d++|\d++:(?= |$)|[\w.\-]{1,64}+ ++\|(?= |$)",  # Ray, Docker, Slurm
    rf"{_LEVEL}:[\w.]++:|[^\t\n]{{1,80}}+\t[^\t\n]{{1,200}}+\t\ufeff?(?=\d{{4}}-)",  # Python's logging, `gh run view`
))  # fmt: skip
PREFIX = re.compile(rf"^(?:{_ONE_PREFIX})(?: ?(?:{_ONE_PREFIX})){{0,3}}+", re.M)
_SAMPLE = 4096


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 are dropped: no compiler prints them."""
    return data.decode("utf-8", "ignore")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, by a byte order mark or by the zeros between ASCII characters."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[0:64:2], head[1:64:2]
    for zeros, text, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if len(zeros) > 4 and not any(zeros) and all(text):
            return encoding
    return None


def decode_any(data: bytes) -> str:
    """A small file of the user's, such as rules, in whatever encoding an editor saved it."""
    return data.decode(wide_encoding(data) or "utf-8-sig", "replace")


def clean(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r", "" if "\n" in text else "\n")
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    for stray in "\0\ufeff":
        if stray in text:
            text = text.replace(stray, "")
    sample = [line for line in text[:_SAMPLE].split("\n", 12)[:12] if line]
    if sample and all(map(PREFIX.match, sample[:-1] or sample)) and _mostly_prefixed(text):
        text = PREFIX.sub("", text)
        if not re.search(r"^[^ \n]", text[:_SAMPLE], re.M):
            text = dedent(text, " ")
    return text


def _mostly_prefixed(text: str) -> bool:
    """A log can open with many lines of real logging, which have such prefixes too."""
    lines = [line for line in text.split("\n") if line]
    step = max(len(lines) // 64, 1)
    return sum(PREFIX.match(line) is not None for line in lines[::step]) >= 0.9 * len(lines[::step])


def dedent(text: str, indent: str) -> str:
    """Take `indent` off the lines that have it."""
    return text.removeprefix(indent).replace("\n" + indent, "\n") if indent else text
