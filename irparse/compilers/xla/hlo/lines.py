"""Finds where an instruction ends that goes on over several lines."""

import re

_INSTRUCTION = re.compile(r"\s*+(?:ROOT |%[\w.\-]++ = |[\w.\-]++ = (?:\w++\[|b?\())").match
_TOKENS = re.compile(r'\\.|//|["(){}]').finditer


def joined_instruction(lines: list[str], first: int) -> tuple[str, int]:
    """The instruction that starts at a line, as one line without comments, and the index of its last line.

    It goes on while a bracket or a string is open, after a comma, and until it has an operand list. It never takes in
    a line that starts another instruction.
    """
    if not _INSTRUCTION(lines[first]):
        return lines[first], first
    parts: list[str] = []
    depth, quoted, listed, last = 0, False, False, first
    for at in range(first, len(lines)):
        text = lines[at].strip()
        if at > first and (_INSTRUCTION(text) or (depth <= 0 and text.startswith("}"))):
            break
        for token in _TOKENS(text):
            if token[0] == '"':
                quoted = not quoted
            elif not quoted and token[0] == "//":
                text = text[: token.start()].rstrip()
                break
            elif not quoted:
                depth += (token[0] in "({") - (token[0] in ")}")
                listed |= token[0] == "(" and depth == 1 and text[token.start() - 1 : token.start()].isalnum()
        if text:
            tight = not parts or parts[-1].endswith("{") or (text[0] == "}" and not parts[-1].endswith(","))
            parts.append(text if tight else f" {text}")
            last = at
            if depth <= 0 and listed and not quoted and not text.endswith(","):
                break
    return "".join(parts), last
