"""MLIR bytecode and XLA's HLO protos, printed as text by the compilers' own libraries."""

import re
from typing import Literal

from irparse.bindings.providers import INSTALL_JAXLIB, INSTALL_MLIR, JAXLIB, mlir_providers
from irparse.errors import Error

Kind = Literal["mlir-bytecode", "hlo-proto"]

BYTECODE_MAGIC = b"ML\xefR"
_LENGTH = re.compile(rb"[\x80-\xff]{0,4}[\x00-\x7f]").match
_NAME = re.compile(rb"[^\x00-\x1f]++").fullmatch
_OPCODE = re.compile(rb"[a-z][a-z\d\-]*+").fullmatch


def missing_package(kind: Kind) -> str | None:
    """A message that names what to install, or None if `to_text` can be tried."""
    if kind == "hlo-proto":
        return None if JAXLIB.installed else f"reading an HLO proto needs jaxlib ({INSTALL_JAXLIB})"
    return None if mlir_providers() else f"reading MLIR bytecode needs MLIR's Python bindings ({INSTALL_MLIR})"


def to_text(data: bytes, kind: Kind) -> str:
    """The whole module, with its source locations and its constants."""
    if missing := missing_package(kind):
        raise Error(missing)
    return _hlo_text(data) if kind == "hlo-proto" else _mlir_text(data)


def looks_like_hlo_proto(head: bytes) -> bool:
    """Whether a file that starts so is an HloProto or an HloModuleProto, and not some other protocol buffer."""
    return _starts_module(head) or _starts_module(_field(head, 1)[0])


def _mlir_text(data: bytes) -> str:
    from irparse.bindings import isolation, tasks

    if not data.startswith(BYTECODE_MAGIC):
        raise Error("this is not MLIR bytecode")
    failures: dict[str, str] = {}
    providers = mlir_providers()
    # Operations of an unknown dialect print in the generic form, so that is the last resort.
    for allow_unregistered in (False, True):
        for provider in tuple(providers):
            try:
                return isolation.run(provider, tasks.print_bytecode, data, provider.module, allow_unregistered)
            except isolation.Refusal as refusal:
                failures.setdefault(provider.package, f"{provider.package}: {refusal}")
            except Error as error:
                failures.setdefault(provider.package, str(error))
                providers.remove(provider)
    summary = "the MLIR bytecode is damaged, or needs a dialect or a version that is not installed"
    raise Error("\n".join((summary, *failures.values())))


def _hlo_text(data: bytes) -> str:
    from irparse.bindings import isolation, tasks

    if not _starts_module(data):
        # An HloProto is a module and its buffer assignment.
        data, _, whole = _field(data, 1)
        if not _starts_module(data):
            raise Error("this is not an HloProto or an HloModuleProto, or its start is damaged")
        if not whole:
            raise Error("the HLO proto is cut off")
    try:
        return isolation.run(JAXLIB, tasks.print_hlo_proto, data)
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
