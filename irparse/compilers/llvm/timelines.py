"""How a pass finds its input in a log of LLVM."""

from irparse.run.linkers import Linker
from irparse.run.scoped import link_scoped

TIMELINES = (Linker("llvm", link_scoped),)
