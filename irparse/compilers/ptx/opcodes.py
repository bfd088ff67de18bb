"""What an instruction does with its operands: which it writes, with what type, and whether it may be moved."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from irparse.graph.piece import Effect
from irparse.graph.types import UNKNOWN, Type, normal_dtype
from irparse.reading.driver import memoized

ARITHMETIC = """abs add addc and bfe bfi bfind bmsk brev clz cnot copysign cos div dp2a dp4a ex2 fma fns lg2 lop3 mad
    mad24 madc max min mul mul24 neg not or popc rcp rem rsqrt sad selp set setp shf shl shr sin slct sqrt sub subc
    szext tanh testp xor vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2
    vmin4 vset vset2 vset4 vshl vshr vsub vsub2 vsub4"""
MOVES = "mov prmt cvta isspacep istypep mapa getctarank createpolicy"
LOADS = "ld ldu ldmatrix tex tld4 txq suld suq"
STORES = """st stmatrix sust sured atom red cp multimem prefetch prefetchu applypriority discard tensormap stacksave
    stackrestore"""
WARP_EXCHANGES = "shfl vote match activemask elect"
BARRIERS = "bar barrier membar fence mbarrier griddepcontrol clusterlaunchcontrol nanosleep setmaxnreg pmevent brkpt"
BRANCHES = ("bra", "brx")
ENDINGS = ("ret", "exit", "trap")

_PURE = frozenset(f"{ARITHMETIC} {MOVES} cvt mma movmatrix".split())
_LOADS = frozenset(LOADS.split())
_KNOWN = _PURE | _LOADS | {*f"{STORES} {WARP_EXCHANGES} {BARRIERS} redux wmma wgmma tcgen05 alloca call".split()}
_WITHOUT_RESULT = re.compile(
    r"(?:bra|brx|nanosleep|pmevent|setmaxnreg|stackrestore|tcgen05\.dealloc|(?:bar|barrier)(?!.*\.red\b))(?:\.|$)"
).match
_ORDERED_MODIFIERS = frozenset({"cc", "volatile", "acquire", "relaxed", "mmio"})
_TYPE = re.compile(r"(pred|[bsuf](?:8|16|32|64|128)|bf16|tf32|u?e\dm\d)(?:x([24]))?").fullmatch

SPECIAL_REGISTERS = (
    r"n?(?:tid|ctaid|warpid|smid|clusterid)|laneid|gridid|cluster_n?cta(?:id|rank)|is_explicit_cluster"
    r"|lanemask_(?:eq|le|lt|ge|gt)|clock(?:64|_hi)?|pm[0-7](?:_64)?|envreg\d\d?|globaltimer(?:_lo|_hi)?"
    r"|(?:total|aggr|dynamic)_smem_size|reserved_smem_offset_?\w++|current_graph_exec"
)
_CHANGES_BY_ITSELF = re.compile(r"%(?:clock|globaltimer|pm\d|smid|warpid)").search


class FirstOperand(Enum):
    """What an instruction does to the registers of its first operand. It only reads the others."""

    READ = auto()
    WRITTEN = auto()
    UPDATED = auto()


def first_operand(mnemonic: str, operands: Sequence[str]) -> FirstOperand:
    """An opcode that is on no list is taken to update it, which loses no dependence."""
    opcode = mnemonic.partition(".")[0]
    if not operands or operands[0].startswith("[") or _WITHOUT_RESULT(mnemonic):
        return FirstOperand.READ
    if opcode == "call":
        return FirstOperand.WRITTEN if operands[0].startswith("(") else FirstOperand.READ
    return FirstOperand.WRITTEN if opcode in _KNOWN and opcode != "wgmma" else FirstOperand.UPDATED


def effect_of(opcode: str, modifiers: Sequence[str], text: str) -> Effect:
    """The carry flag is no operand, so the instructions that use it keep their order."""
    if opcode in ("addc", "subc", "madc") or not _ORDERED_MODIFIERS.isdisjoint(modifiers) or _CHANGES_BY_ITSELF(text):
        return Effect.WRITE
    return Effect.NONE if opcode in _PURE else Effect.READ if opcode in _LOADS else Effect.WRITE


@memoized
def named_type(name: str) -> Type | None:
    """The type that a modifier such as `f32`, `b16` or `f16x2` names. Untyped bits have no dtype."""
    match = _TYPE(name)
    if match is None:
        return None
    element, lanes = match[1], int(match[2] or 1)
    bits = 8 if element == "pred" or "m" in element else int(element.lstrip("bsuft"))
    dtype = None if element[0] == "b" and element != "bf16" else normal_dtype(element)
    if lanes > 1:
        return Type(f".{name}", dtype, (lanes,), kind="vector", stored_bytes=bits * lanes // 8)
    return Type(f".{name}", dtype, (), kind="scalar", stored_bytes=bits // 8)


def result_types(opcode: str, modifiers: Sequence[str], destination: str, names: int) -> tuple[Type, ...]:
    """The type of each register in `destination`, by the instruction, since a register may be declared as bits."""
    named = [modifier for modifier in modifiers if named_type(modifier)]
    name = named[0] if named else ""
    if opcode in ("setp", "testp", "isspacep", "istypep") or "test_wait" in modifiers or "try_wait" in modifiers:
        name = "pred"
    elif "wide" in modifiers:
        name = name[:1] + {"16": "32", "32": "64"}.get(name[1:], "")
    elif opcode in ("popc", "clz", "bfind", "match"):
        name = "u32"
    elif opcode in ("ldmatrix", "movmatrix", "elect"):
        name = "b32"
    elif opcode in ("mma", "wmma", "wgmma") and name not in ("f32", "f64", "s32"):
        name = f"{name}x2" if name.endswith("f16") else "b32"
    elif opcode == "mov" and names > 1 and name[:1] == "b":
        name = f"b{int(name[1:]) // (destination.count(',') + 1)}" if name[1:].isdigit() else ""
    types = [named_type(name) or UNKNOWN] * names
    if names and "|" in destination and not destination.endswith("|_"):
        types[-1] = named_type("pred") or UNKNOWN
    return tuple(types)
