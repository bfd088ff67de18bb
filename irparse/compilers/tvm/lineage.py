"""What ties TVM's operations to those they came from, and its kernels to the code generated for them."""

import re
from dataclasses import replace

from irparse.graph.site import Site
from irparse.knowledge.lineage import Clues, Names

_COPY_NUMBER = re.compile(r"(?<!\d)_?\d++$")
_GENERATED = re.compile(r"^__tvm_ffi_|_compute_(?:\.\d++)?$")


def _block_name(site: Site) -> str | None:
    """FuseTIR numbers the blocks whose names clash, and a schedule adds suffixes to the blocks that it splits."""
    name = site.attrs.get("name", "") if site.name == "tir.block" else ""
    name = re.sub(r"_(?:init|update|o)\b", "", _COPY_NUMBER.sub("", name))
    return name if name not in ("", "root") else None


def _launched(site: Site) -> str | None:
    return site.attrs.get("callee", "").strip('"@') or None


def _kernel_of(symbol: str) -> str:
    return _GENERATED.sub("", symbol)


_TEXT = Clues(("relay", "tir-text"), label=_block_name, launched=_launched, kernel_of=_kernel_of, named_buffers=True)

LINEAGE = (_TEXT, replace(_TEXT, formats=("tvmscript",), names=Names.KEPT_BY_LOWERING))
