"""XLA's own parser of HLO."""

from functools import partial

from irparse.bindings.verify import ask
from irparse.compilers.xla.bindings import INSTALL_JAXLIB, JAXLIB, check_hlo
from irparse.errors import Error
from irparse.knowledge.verifiers import Check, Verifier
from irparse.views.module import Module


def _hlo_checks(module: Module) -> list[Check]:
    if not JAXLIB.installed:
        raise Error(f"checking HLO needs jaxlib ({INSTALL_JAXLIB})")
    return [partial(ask, JAXLIB, check_hlo, module.text)]


VERIFIERS = (Verifier("hlo", _hlo_checks),)
