"""How a pass finds its input in a log of MLIR."""

from irparse.run.linkers import Linker
from irparse.run.scoped import link_scoped

TIMELINES = (Linker("mlir", link_scoped),)
