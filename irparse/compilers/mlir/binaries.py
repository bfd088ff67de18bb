"""MLIR bytecode."""

from irparse.compilers.mlir.bindings import INSTALL_MLIR, mlir_providers, print_bytecode
from irparse.errors import Error
from irparse.knowledge.binaries import Binary

_MAGIC = b"ML\xefR"


def _missing_package() -> str | None:
    return None if mlir_providers() else f"reading MLIR bytecode needs MLIR's Python bindings ({INSTALL_MLIR})"


def _mlir_text(data: bytes) -> str:
    from irparse.bindings import isolation

    if not data.startswith(_MAGIC):
        raise Error("this is not MLIR bytecode")
    failures: dict[str, str] = {}
    providers = mlir_providers()
    # Operations of an unknown dialect print in the generic form, so that is the last resort.
    for allow_unregistered in (False, True):
        for provider in tuple(providers):
            try:
                return isolation.run(provider, print_bytecode, data, provider.module, allow_unregistered)
            except isolation.Refusal as refusal:
                failures.setdefault(provider.package, f"{provider.package}: {refusal}")
            except Error as error:
                failures.setdefault(provider.package, str(error))
                providers.remove(provider)
    summary = "the MLIR bytecode is damaged, or needs a dialect or a version that is not installed"
    raise Error("\n".join((summary, *failures.values())))


BYTECODE = Binary("mlir", lambda head: head.startswith(_MAGIC), _missing_package, _mlir_text)
BINARIES = (BYTECODE,)
