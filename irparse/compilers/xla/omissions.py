"""The values that XLA does not print."""

from irparse.knowledge.omissions import Omission

OMISSIONS = (Omission('hlo.constant[value*="{...}"]', "--xla_dump_large_constants prints them"),)
