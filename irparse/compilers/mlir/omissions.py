"""The values that MLIR does not print."""

from irparse.knowledge.omissions import Omission

OMISSIONS = (
    Omission(
        "[value*=__elided__], [initial_value*=__elided__], [value*=elided_large_const]",
        "print without --mlir-elide-elementsattrs-if-larger",
    ),
)
