"""What is known of MLIR's dialects, as tables. An operation that is in none of them is still read."""

import re
from collections.abc import Callable, Mapping

from irparse.compilers.mlir.text.syntax import syntax_of
from irparse.compilers.mlir.text.types import element_type, mlir_type, pointee_type, real_type, respelled, with_length
from irparse.graph.piece import Access, Effect
from irparse.graph.types import UNKNOWN, Type
from irparse.reading.driver import memoized

BARE_NAMES = {
    "module": "builtin.module",
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
    "func": "func.func",
    "return": "func.return",
    "call": "func.call",
    "call_indirect": "func.call_indirect",
}
"""Printed without their dialect. Any other bare name is from the `std` dialect of before 2022."""

CONTINUING_WORDS = frozenset(
    "reducer cond do case default else ro wo rw attributes ins outs inits iter_args to into step loc "  # noqa: SIM905
    "dim_numbers window applies across threads blocks args workgroup private shared_outs attrs init combiner".split()
)
"""A line that starts with one of these goes on with the operation before it."""

_FUNCTION = re.compile(r"\w++\.(?:func|initializer)")
_DEFINES_SYMBOL = re.compile(
    r".*\.(?:func|module|executable|variant|export|entry_point|binary|source|import|rodata|mesh|dispatch_config"
    r"|named_sequence|comdat|global(?:\.(?:[if]\d++|ref))?)"
)
_ANONYMOUS = re.compile(r".*\.(?:rodata|module|executable|variant|export|binary|dispatch_config)")
_TERMINATOR = re.compile(r".*\.(?:return|yield|terminator|condition|br|cond_br)")
_PURE = re.compile(
    r"(?:arith|math|complex|tensor|shape|index|tosa|linalg|vector|affine|scf|builtin|ub"
    r"|bufferization|std)\..*|\w++\.(?:constant|const\..*|fusion)|flow\.tensor\..*|llvm\.(?!call|invoke|store|load|atomic"
    r"|cmpxchg|fence|inline_asm|intr\.mem).*|memref\.(?:dim|rank|alloc|alloca)"
)

_VIEW = Access(view_of=0)
_READ_FIRST = Access(reads=(0,))
_STORE_TO_SECOND = Access(writes=(1,), partial=True)
_ACCESS = {
    "memref.view": Access(view_of=0, view_offset=1),
    "std.view": Access(view_of=0, view_offset=1),
    "memref.copy": Access(reads=(0,), writes=(1,)),
    **dict.fromkeys((
        "memref.tensor_store", "std.tensor_store", "bufferization.materialize_in_destination",
    ), Access(writes=(1,))),
    **dict.fromkeys((
        "memref.subview", "memref.cast", "memref.reinterpret_cast", "memref.reshape", "memref.collapse_shape",
        "memref.expand_shape", "memref.transpose", "memref.assume_alignment", "memref.memory_space_cast",
        "memref.get_global", "std.subview", "std.memref_cast", "std.memref_reinterpret_cast", "std.get_global_memref",
        "llvm.getelementptr",
    ), _VIEW),
    **dict.fromkeys((
        "memref.load", "memref.tensor_load", "bufferization.to_tensor", "affine.load", "affine.vector_load",
        "vector.load", "vector.transfer_read", "vector.maskedload", "vector.gather", "std.load", "std.tensor_load",
        "llvm.load",
    ), _READ_FIRST),
    **dict.fromkeys((
        "memref.store", "affine.store", "affine.vector_store", "vector.store", "vector.transfer_write", "std.store",
        "llvm.store",
    ), _STORE_TO_SECOND),
}  # fmt: skip

# Pretty forms that print an operand's type, and how the result's follows from it.
_RESULT_OF_PRINTED: list[tuple[re.Pattern[str], Callable[[Type], Type]]] = [
    (re.compile(
        r"(?:arith|std)\.cmp[if]|llvm\.[if]cmp|math\.is(?:nan|inf|finite|normal)|complex\.n?eq|util\.cmp\.\w++"
        r"|(?:spirv|spv)\.(?:\w*(?:Equal|Than)|IsNan|IsInf)"
    ), lambda t: respelled(t, element="i1")),
    (re.compile(
        r"(?:memref|affine|std|flow\.tensor)\.load|tensor\.extract|(?:vector|llvm)\.extractelement|vector\.to_elements"
        r"|memref\.generic_atomic_rmw"
    ), element_type),
    (re.compile(r"\w++\.(?:to_tensor|tensor_load)"),
     lambda t: respelled(t, container="tensor") if t.kind == "buffer" else t),
    (re.compile(r"complex\.(?:re|im|abs|angle)"), real_type),
    (re.compile(r"llvm\.load"), pointee_type),
    (re.compile(r"llvm\.(?:extractvalue|cmpxchg)|vector\.(?:outerproduct|extract)|(?:spirv|spv)\.CompositeExtract"),
     lambda t: UNKNOWN),
]  # fmt: skip

# Operations whose results have one type, whatever they print.
_FIXED_RESULTS = [
    (re.compile(
        r"(?:tensor|memref|std)\.(?:dim|rank)|affine\.(?:apply|min|max)|(?:stream\.resource|util\.(?:buffer|list))\.size"
        r"|gpu\.(?:(?:thread|block|global|lane)_id|(?:block|grid)_dim)|[\w.]*\.workgroup_count_from_\w++|stream\.resource\.pack"
    ), "index"),
    (re.compile(r"vm\.(?:cmp\..*|const\.i32(?:\.zero)?)"), "i32"),
    (re.compile(r"vm\.const\.i64(?:\.zero)?"), "i64"),
    (re.compile(r"vm\.const\.f32(?:\.zero)?"), "f32"),
    (re.compile(r"index\.(?:cmp|bool\.constant)"), "i1"),
]  # fmt: skip

# Pretty forms whose result types follow from all the types after the colon, and the item before it.
_RESULTS_OF_LIST: dict[str, Callable[[list[Type], str], list[Type]]] = {
    "math.fpowi": lambda types, _: types[:1],
    "gpu.shuffle": lambda types, _: [*types, mlir_type("i1")],
    **dict.fromkeys(
        ("vector.shuffle", "llvm.shufflevector"),
        lambda types, mask: [with_length(type, mask.count(",") + 1) for type in types[:1] if mask.startswith("[")],
    ),
}

SIZED_DIALECTS = ("stream.", "flow.", "util.call")
"""IREE's, whose results carry sizes and ties: `-> (tensor<?xf32>{%n} in %operand as !stream.resource<*>{%size})`."""


def full_name(name: str) -> str:
    return name if "." in name else BARE_NAMES.get(name) or f"std.{name}"


@memoized
def is_function(name: str) -> bool:
    return bool(_FUNCTION.fullmatch(name))


@memoized
def defines_symbol(name: str) -> bool:
    return bool(_DEFINES_SYMBOL.fullmatch(name))


def symbol_name_matters(name: str, text: str, attrs: Mapping[str, str], has_body: bool) -> bool:
    """A declaration or a variable is known by its name; a body or a constant by its content."""
    return not (has_body or _ANONYMOUS.fullmatch(name) or "constant" in attrs or " constant " in f" {text}")


@memoized
def fixed_result(name: str) -> Type | None:
    return next((mlir_type(type) for pattern, type in _FIXED_RESULTS if pattern.fullmatch(name)), None)


def results_of_list(name: str, printed: list[Type], before: str, count: int) -> list[Type]:
    """`printed` are the types after the last colon, and `before` is the item before it."""
    if name in _RESULTS_OF_LIST:
        return _RESULTS_OF_LIST[name](printed, before)
    if len(printed) == count > 1:
        return printed
    return [result_of_printed(name, type) for type in printed[-1:]] * count


def result_of_printed(name: str, printed: Type) -> Type:
    return next((rule(printed) for pattern, rule in _RESULT_OF_PRINTED if pattern.fullmatch(name)), printed)


@memoized
def _is_pure(name: str) -> bool:
    rule = syntax_of(name).pure
    return bool(_PURE.fullmatch(name) or (rule and rule(name)))


def access_of(name: str, outs: range, signature: list[Type]) -> Access | None:
    """`outs` are the positions in a destination-style `outs(...)`; `signature` the operand types, if printed."""
    if name in _ACCESS:
        return _ACCESS[name]
    short = name.partition(".")[2]
    if outs:
        overwrites = short in ("fill", "copy")
        return Access(tuple(range(outs.start if overwrites else outs.stop)), tuple(outs), partial=not overwrites)
    buffers = tuple(position for position, type in enumerate(signature) if type.kind == "buffer")
    if buffers and not _is_pure(name) and not short.startswith(("call", "dealloc")):
        return Access(buffers, buffers, partial=True)
    return None


def effect_of(name: str, attrs: Mapping[str, str], access: Access | None, results: int, on_buffers: bool) -> Effect:
    """An operation of an unknown dialect keeps its order, so that no reordering that matters is missed."""
    if _TERMINATOR.fullmatch(name):
        return Effect.NONE
    if access and (on_buffers or name.startswith("llvm.")):
        return Effect.WRITE if access.writes else Effect.READ if access.reads else Effect.NONE
    if not results or attrs.get("has_side_effect") == "true":
        return Effect.WRITE
    return Effect.NONE if _is_pure(name) or (name == "func.call" and not on_buffers) else Effect.WRITE
