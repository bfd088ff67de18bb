"""The headers of the CUDA toolkit, whose lines are not the user's."""

from irparse.knowledge.sources import Framework

SOURCES = (Framework(r"/(?:cuda[^/]{0,20}+|nvidia/[^/]{1,40}+)/(?:[^/]{1,40}+/){0,4}?include/"),)
