"""The packages that hold a compiler's bindings, and whether they are installed."""

import os
from importlib.util import find_spec
from typing import NamedTuple


class Provider(NamedTuple):
    package: str
    """What a user installs."""
    module: str

    @property
    def installed(self) -> bool:
        """Answered from the file system, since importing a compiler takes seconds."""
        top, *rest = self.module.split(".")
        try:
            spec = find_spec(top)
        except (ImportError, ValueError):
            return False
        paths = (os.path.join(folder, *rest) for folder in (spec and spec.submodule_search_locations) or ())
        return any(os.path.isfile(f"{path}.py") or os.path.isfile(os.path.join(path, "__init__.py")) for path in paths)


JAXLIB = Provider("jaxlib", "jaxlib.mlir.ir")
IREE = Provider("iree-base-compiler", "iree.compiler.ir")
UPSTREAM = Provider("mlir.ir", "mlir.ir")
TVM = Provider("TVM", "tvm.script")
RELAY = Provider("TVM", "tvm.relay")
LLVMLITE = Provider("llvmlite", "llvmlite.binding")

INSTALL_JAXLIB = "`pip install jaxlib`, or irparse's `mlir` extra"
INSTALL_MLIR = f"{INSTALL_JAXLIB}; iree-base-compiler and conda-forge's MLIR bindings serve too"
INSTALL_TVM = "`pip install apache-tvm`, or irparse's `tvm` extra"


def mlir_providers() -> list[Provider]:
    return [provider for provider in (JAXLIB, IREE, UPSTREAM) if provider.installed]
