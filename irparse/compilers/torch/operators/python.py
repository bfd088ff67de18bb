"""Graphs from Dynamo and `symbolic_trace`, which call Python's operators, tensor methods and `torch`'s functions."""

from irparse.compilers.torch.operators.arguments import GETITEM, Arguments, may_be_tensor
from irparse.compilers.torch.operators.aten import ATEN, QUERY, TRANSPOSE, aten, no_kernel
from irparse.graph.site import Site
from irparse.knowledge.meanings import STRUCTURE, Meaning, Rule, table, unknown

_MODULES = (
    ("nn.functional.", ""), ("functional.", ""), ("_C._nn.", ""), ("_VF.", ""), ("Tensor.", ""),
    ("linalg.", "linalg_"), ("fft.", "fft_"), ("special.", "special_"),
    ("_C._linalg.", ""), ("_C._fft.", ""), ("_C._special.", ""),
)  # fmt: skip
"""Where the functions live that are ATen's operators, and what the operators' names start with."""

_OTHER_NAMES = table(
    ("float double half bfloat16 long int short char byte bool type", ATEN["to"]),
    ("cross_entropy", ATEN["cross_entropy_loss"]),
    ("interpolate upsample", ATEN["__interpolate"]),
    ("grid_sample", ATEN["grid_sampler"]),
    ("normalize softmin gumbel_softmax", ATEN["softmax"]),
    ("logsigmoid softsign tanhshrink", ATEN["log_sigmoid"]),
    ("dropout1d dropout2d dropout3d", ATEN["dropout"]),
    ("nn.functional.unfold", ATEN["im2col"]),
    ("fold", ATEN["col2im"]),
    ("unique", ATEN["_unique"]),
    ("new_tensor", ATEN["tensor"]),
    ("ndimension nelement data_ptr tolist", QUERY),
    ("sym_int sym_float sym_max sym_min sym_not sym_ite sym_sum _sym_sqrt", no_kernel("arithmetic")),
    ("""_check _check_is_size _assert _C._set_grad_enabled _C._log_api_usage_once amp.autocast_mode._enter_autocast
        amp.autocast_mode._exit_autocast""", no_kernel("control")),
)  # fmt: skip

_NUMBER = no_kernel("arithmetic")
_SIZES = ("size", "sym_size", "stride", "sym_stride", "numel", "sym_numel", "dim", "item", "_local_scalar_dense", "len")
_TENSOR_ATTRIBUTES = ("T", "mT", "H", "mH", "real", "imag", "data", "grad")


def function(name: str) -> Meaning | Rule | None:
    """What `torch.<name>` means."""
    plain = next((start + name.removeprefix(module) for module, start in _MODULES if name.startswith(module)), name)
    return _OTHER_NAMES.get(name) or _OTHER_NAMES.get(plain) or aten(plain)


def _numbers(site: Site) -> set[int]:
    """The nodes of an FX graph that give sizes and other Python numbers, which shows even where no type is printed."""
    found: set[int] | None = site.piece.memo.get("python numbers")
    if found is None:
        found = set()
        for index, node in enumerate(site.piece.nodes):
            module, _, name = node.form.name.rpartition(".")
            if name == "getattr":
                is_number = Arguments(site.at(index))[1].string not in _TENSOR_ATTRIBUTES
            elif module in ("operator", "math", "builtins"):
                is_number = all(ref[0] in found or not may_be_tensor(site.piece.type_of(ref)) for ref in node.operands)
            else:
                is_number = name in _SIZES or name.startswith("sym_")
            if is_number:
                found.add(index)
        site.piece.memo["python numbers"] = found
    return found


def _on_tensors(meaning: Meaning | Rule) -> Rule:
    def rule(site: Site) -> Meaning:
        if not may_be_tensor(site.type) or (site.type.kind != "tensor" and site.index in _numbers(site)):
            return _NUMBER
        return meaning if isinstance(meaning, Meaning) else meaning(site)

    return rule


def _getitem(site: Site) -> Meaning:
    """A tuple has no type. In a graph without types, a number takes an element of a tuple, or a view."""
    given = Arguments(site)
    if given[0].type.kind != "tensor" and given[1].integer() is not None:
        return STRUCTURE
    numbers = _numbers(site)
    by_tensor = any(ref[0] not in numbers and may_be_tensor(site.piece.type_of(ref)) for ref in site.node.operands[1:])
    gather = ATEN["index"]
    return gather if by_tensor and isinstance(gather, Meaning) else QUERY


def _getattr(site: Site) -> Meaning:
    return TRANSPOSE(site) if Arguments(site)[1].string in _TENSOR_ATTRIBUTES[:4] else QUERY


OPERATORS = table(
    (GETITEM.removeprefix("operator."), _getitem),
    ("setitem", ATEN["index_put"]),
    ("matmul imatmul", ATEN["matmul"]),
    ("pow ipow", _on_tensors(ATEN["pow"])),
    ("""add sub mul truediv floordiv mod and_ or_ xor lshift rshift neg pos invert abs eq ne lt le gt ge iadd isub imul
        itruediv ifloordiv imod iand ior ixor ilshift irshift""", _on_tensors(ATEN["add"])),
    ("not_ is_ is_not contains index truth", _NUMBER),
)  # fmt: skip
BUILTINS = table(
    ("getattr", _getattr),
    ("len int float bool round slice", _NUMBER),
    ("abs min max divmod sum pow", _on_tensors(unknown)),
)
