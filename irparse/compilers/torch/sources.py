"""The files of PyTorch itself."""

from irparse.knowledge.sources import Framework

SOURCES = (
    Framework(r"/torch/(?:nn|fx|jit|export|autograd|ao|utils|_\w++)[/.]|/torch/functional\.py|^<eval_with_key>"),
)
