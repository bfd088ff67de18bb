"""What LLVM's instructions mean, in LLVM IR and in MLIR's `llvm` dialect.

They are scalar code, in which a matmul, a copy or a transpose is only loads, products and stores.
"""

import re

from irparse.graph.site import Site
from irparse.knowledge.dialects import Dialect
from irparse.knowledge.meanings import (
    CONSTANT,
    HIDES_CONTRACTIONS,
    STRUCTURE,
    Meaning,
    call,
    free,
    product,
    result_size,
    table,
)

_OTHER = free("other")
_MEMORY = free("memory")
_STORE = free("memory", hides=HIDES_CONTRACTIONS | {"copies", "transposes"})
_UNCOUNTED = free("other", flops=None)
_MULTIPLY_ADD = free("other", flops=lambda site: product((2, site.type.size)), hides=HIDES_CONTRACTIONS)
_INTRINSIC_CALL = free("call", flops=None)

_INTRINSICS = [
    (re.compile(r"(?:vp\.|experimental\.constrained\.)?(?:fma|fmuladd)"), _MULTIPLY_ADD),
    (re.compile(r"matrix\.multiply"), free("matmul", flops=None)),
    (re.compile(r"matrix\.transpose"), free("transpose")),
    (re.compile(r"mem(?:cpy|move)(?:\.inline)?|.*(?:store|scatter)"), _STORE),
    (re.compile(r".*load"), _MEMORY),
    (
        re.compile(r"(?:dbg|lifetime|invariant|coro)\..*|assume|expect.*|stack(?:save|restore)|prefetch|memset.*"),
        _OTHER,
    ),
]


def _intrinsic(name: str) -> Meaning | None:
    """No intrinsic is a kernel or calls back. What most of them cost is not known."""
    if not name.startswith("intr."):
        return None
    return next((meaning for pattern, meaning in _INTRINSICS if pattern.fullmatch(name, len("intr."))), _UNCOUNTED)


def _call(site: Site) -> Meaning:
    return _INTRINSIC_CALL if any(symbol.startswith("llvm.") for symbol in site.node.symbols[:1]) else call(site)


def _global_bytes(site: Site) -> int | None:
    return None if "constant" in site.attrs or "constant" in site.form.text[:200].split() else 0


def _no_callees(_: Site) -> tuple[Site, ...]:
    return ()


_GLOBAL = free(constant_bytes=_global_bytes, callees=_no_callees)

_INSTRUCTIONS = table(
    ("func ret return phi", STRUCTURE),
    ("mlir.global", _GLOBAL),
    ("mlir.constant", CONSTANT),
    ("br cond_br switch unreachable", free("control")),
    ("call invoke callbr", _call),
    ("call_intrinsic inline_asm", free("other", flops=None, hides=HIDES_CONTRACTIONS)),
    ("alloca", free("allocation", allocated_bytes=None)),
    ("load getelementptr", _MEMORY),
    ("store", _STORE),
    ("fpext fptrunc sext zext trunc sitofp uitofp fptosi fptoui", free("convert", flops=result_size)),
    ("bitcast", free("shape")),
    ("fmul", free("arithmetic", flops=result_size, hides=HIDES_CONTRACTIONS)),
    ("fadd fsub fdiv frem fneg fcmp", free("arithmetic", flops=result_size)),
    # Whether these compute an address or the model's data cannot be told.
    ("add sub mul sdiv udiv srem urem shl lshr ashr and or xor icmp select", free("arithmetic", flops=None)),
    ("atomicrmw cmpxchg", _UNCOUNTED),
    ("mlir.addressof dso_local_equivalent blockaddress", free("other", callees=_no_callees)),
    ("""addrspacecast blocktag catchpad catchret catchswitch cleanuppad cleanupret comdat comdat_selector extractelement
        extractvalue fence freeze indirectbr insertelement insertvalue inttoptr landingpad linker_options mlir.alias
        mlir.global_ctors mlir.global_dtors mlir.ifunc mlir.metadata_as_value mlir.none mlir.null mlir.poison mlir.undef
        mlir.zero module_flags named_metadata ptrtoaddr ptrtoint resume shufflevector va_arg""", _OTHER),
)  # fmt: skip

DIALECTS = (
    Dialect("llvm", _INSTRUCTIONS, family=_intrinsic),
    Dialect("core", table(("declare metadata type", STRUCTURE), ("global", _GLOBAL)), formats=("llvm",)),
)
