"""XLA's HLO protos."""

import re

from irparse.compilers.xla.bindings import INSTALL_JAXLIB, JAXLIB, print_hlo_proto
from irparse.errors import Error
from irparse.knowledge.binaries import Binary

_LENGTH = re.compile(rb"[\x80-\xff]{0,4}[\x00-\x7f]").match
_NAME = re.compile(rb"[^\x00-\x1f]++").fullmatch
_OPCODE = re.compile(rb"[a-z][a-z\d\-]*+").fullmatch


def _missing_package() -> str | None:
    return None if JAXLIB.installed else f"reading an HLO proto needs jaxlib ({INSTALL_JAXLIB})"


def _looks_like_hlo_proto(head: bytes) -> bool:
    """Whether a file that starts so is an HloProto or an HloModuleProto, and not some other protocol buffer."""
    return _starts_module(head) or _starts_module(_field(head, 1)[0])


def _hlo_text(data: bytes) -> str:
    from irparse.bindings import isolation

    if not _starts_module(data):
        # An HloProto is a module and its buffer assignment.
        data, _, whole = _field(data, 1)
        if not _starts_module(data):
            raise Error("this is not an HloProto or an HloModuleProto, or its start is damaged")
        if not whole:
            raise Error("the HLO proto is cut off")
    try:
        return isolation.run(JAXLIB, print_hlo_proto, data)
    except Error as error:
        raise Error(f"the HLO proto is damaged, or from a version of XLA that jaxlib cannot read: {error}") from None


def _starts_module(data: bytes) -> bool:
    """A module's name, its entry's name, then a computation's name and an instruction's name and opcode."""
    name, rest, _ = _field(data, 1)
    computation = _field(_field(rest, 2)[1], 3)[0]
    instruction = _field(_field(computation, 1)[1], 2)[0]
    opcode = _field(_field(instruction, 1)[1], 2)[0]
    return bool((not name or _NAME(name)) and _OPCODE(opcode))


def _field(data: bytes, number: int) -> tuple[bytes, bytes, bool]:
    """Take off a leading string or message with this field number: its content, the rest, and whether it is whole."""
    length = _LENGTH(data, 1)
    if length is None or data[0] != number << 3 | 2:
        return b"", data, False
    end = length.end() + sum((byte & 0x7F) << 7 * place for place, byte in enumerate(length[0]))
    return data[length.end() : end], data[end:], end <= len(data)


HLO_PROTO = Binary("hlo", _looks_like_hlo_proto, _missing_package, _hlo_text, ".pb", (".hlo.pb", ".txt"))
BINARIES = (HLO_PROTO,)
