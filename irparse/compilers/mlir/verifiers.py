"""MLIR's own parser and verifier."""

from functools import partial

from irparse.bindings.verify import ask
from irparse.compilers.mlir.bindings import INSTALL_MLIR, check_mlir, mlir_providers
from irparse.errors import Error
from irparse.graph.piece import OPAQUE
from irparse.knowledge.verifiers import Check, Verifier
from irparse.views.module import Module


def _mlir_checks(module: Module) -> list[Check]:
    found = mlir_providers()
    if not found:
        raise Error(f"checking MLIR needs MLIR's Python bindings ({INSTALL_MLIR})")
    dialects = sorted({name.partition(".")[0] for name in module.op_counts() if name != OPAQUE})
    return [partial(ask, provider, check_mlir, module.text, provider.module, dialects) for provider in found]


VERIFIERS = (Verifier("mlir", _mlir_checks),)
