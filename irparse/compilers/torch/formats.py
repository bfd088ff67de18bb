"""How to recognise the text that PyTorch prints."""

from irparse.knowledge.formats import Format

FORMATS = (
    Format(
        "torchscript", "irparse.compilers.torch.torchscript",
        opens=r"graph\((?:%|\))",
        continues=r"with \S++ = graph\(",
        restarts=r"graph\(",
    ),
)  # fmt: skip
