"""The files of Triton's own language, such as the one that holds `tl.sum`."""

from irparse.knowledge.sources import Framework

SOURCES = (Framework(r"/triton/(?:language|experimental/gluon)/"),)
