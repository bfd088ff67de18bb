"""The values that TVM does not print."""

from irparse.knowledge.omissions import Omission

OMISSIONS = (
    Omission(
        "core.constant:not([hash])",
        "`irparse capture` records their hashes",
        unless="core.metadata, [irparse_constants]",
    ),
)
