"""FLOPs of matmuls and convolutions, as XLA's cost analysis counts them: two for each multiply-add."""

import math
import re
from typing import NamedTuple

from irparse.graph.piece import Node, Piece
from irparse.graph.types import Type

_INTEGERS = re.compile(r"-?\d{1,18}")
_CONTRACTING = re.compile(r'(?<!rhs_)contracting_dim\w*+[\\"]*+ ?[=:] ?(?:dense<)?[\[{]?([\d\\", ]*+)')
_LAST_AXIS = re.compile(
    r"relax\.(?:matmul|linear)|relay\.\w++\.\w++|aten\.(?:linear|matmul|b?mm)|\w*hlo\.dot|tosa\..*|tt\.dot"
    r"|linalg\.(?:batch_)?(?:matmul|matvec|vecmat|dot)(?:_transpose_b)?"
)
_HLO_LABELS = re.compile(r"dim_labels=([^\W_]++)_(\w++)->(\w++)")
_MLIR_LABELS = re.compile(r"\[([\w, ]++)\] ?x ?\[([\w, ]++)\] ?-> ?\[([\w, ]++)\]")
_WINDOW_KEYS = {
    "stride": r"stride|strides|window_strides",
    "pad": r"pad|padding",
    "input_dilation": r"lhs_dilate|lhs_dilation",
    "kernel_dilation": r"rhs_dilate|rhs_dilation|dilation",
}
_WINDOW_VALUES = {
    field: re.compile(rf"\b(?:{keys}) ?= ?(?:dense<|array<i64: ?)?([\d\-x_\[\], ]*+)")
    for field, keys in _WINDOW_KEYS.items()
}
_TVM_LAYOUTS = {1: ("NCW", "OIW"), 2: ("NCHW", "OIHW"), 3: ("NCDHW", "OIDHW")}
_MOST_POSITIONS = 1 << 20


def flops_of(piece: Piece, node: Node, category: str) -> int | None:
    """None where a shape is symbolic or not printed, or the operation's layout is not known."""
    types = [piece.type_of(ref) for ref in node.operands]
    for result in node.form.types[:1]:
        types[2:] = [result.elements[0] if result.elements else result, *types[2:]]
    said = " ".join((*(f"{key}={value}" for key, value in node.form.attrs.items()), node.form.text))
    if len(types) < 3:
        return None
    return _matmul(node, types, said) if category == "matmul" else _convolution(node, types[:3], said)


def _static(type: Type) -> list[int] | None:
    return None if type.size is None or type.shape is None else [int(size) for size in type.shape]


def _matmul(node: Node, types: list[Type], said: str) -> int | None:
    name = node.form.name
    left = types[1].shape if name in ("aten.addmm", "aten.baddbmm") else types[0].shape
    if contracting := _CONTRACTING.search(said):
        axes = [int(axis) for axis in _INTEGERS.findall(contracting[1])]
    elif "dot_dimension_numbers" in said or name == "hlo.dot" or name.endswith("dot_general"):
        axes = []  # an outer product
    elif _LAST_AXIS.fullmatch(name) or name in ("aten.addmm", "aten.baddbmm"):
        axes = [-2 if "transpose_a=True" in said else -1]
    else:
        return None
    if left is None or types[2].size is None or not all(-len(left) <= axis < len(left) for axis in axes):
        return None
    sizes = [left[axis] for axis in axes]
    return 2 * types[2].size * math.prod(map(int, sizes)) if all(isinstance(size, int) for size in sizes) else None


class _Labels(NamedTuple):
    """A letter for each axis: `b` batch, `f` feature, `i` and `o` for the kernel's, and digits for space."""

    input: str
    kernel: str
    output: str


def _labels(node: Node, said: str, rank: int) -> _Labels | None:
    if match := _HLO_LABELS.search(said) or _MLIR_LABELS.search(said):
        return _Labels(*(re.sub("[, ]", "", group) for group in match.groups()))
    if not re.fullmatch(r"rela[xy]\.\w++\.conv\dd", node.form.name) or rank - 2 not in _TVM_LAYOUTS:
        return None
    data, kernel = _TVM_LAYOUTS[rank - 2]
    letters = str.maketrans("NCIO" + data[2:], "bfio" + "012"[: rank - 2], '"')
    data = node.form.attrs.get("data_layout", data)
    layouts = (
        data,
        node.form.attrs.get("kernel_layout", kernel),
        node.form.attrs.get("out_layout", "").strip('"') or data,
    )
    return _Labels(*(layout.translate(letters) for layout in layouts))


def _convolution(node: Node, types: list[Type], said: str) -> int | None:
    # cuDNN's backward convolutions describe the forward one, and take its three arrays in another order.
    kind = (node.form.name + node.form.attrs.get("custom_call_target", "")).lower()
    order = (0, 2, 1) if "backwardfilter" in kind else (2, 1, 0) if "backwardinput" in kind else (0, 1, 2)
    shapes = [_static(types[at]) or [] for at in order]
    labels = _labels(node, said, len(shapes[0]))
    if labels is None or any(len(shape) != len(letters) for shape, letters in zip(shapes, labels, strict=True)):
        return None
    source, kernel, output = (
        dict(zip(letters, shape, strict=True)) for letters, shape in zip(labels, shapes, strict=True)
    )
    axes = sorted(letter for letter in source if letter.isdigit())
    if not ({"i", *axes} <= kernel.keys() and {"b", "f", *axes} <= output.keys()):
        return None
    window = {field: _window_values(pattern, said) for field, pattern in _WINDOW_VALUES.items()}
    if len(window["pad"]) == 2 * len(axes):
        # TVM lists all the leading pads first; XLA lists a pair for each axis.
        window["pad"] = window["pad"][: len(axes)] if node.form.name.startswith("rela") else window["pad"][::2]
    total = 2 * output["b"] * output["f"] * kernel["i"]
    for at, axis in enumerate(axes):
        values = {
            field: found[min(at, len(found) - 1)] if found else int(field != "pad") for field, found in window.items()
        }
        positions = _positions(source[axis], kernel[axis], output[axis], **values)
        if positions is None:
            return None
        total *= positions
    return total


def _window_values(pattern: re.Pattern[str], said: str) -> list[int]:
    match = pattern.search(said)
    return [int(value) for value in _INTEGERS.findall(match[1])] if match else []


def _positions(
    size: int, kernel: int, output: int, stride: int, pad: int, input_dilation: int, kernel_dilation: int
) -> int | None:
    """How many pairs of an output and a kernel position fall on the input, and not on padding or a hole."""
    if min(stride, input_dilation) < 1 or kernel * input_dilation > _MOST_POSITIONS:
        return None
    count = 0
    for tap in range(kernel):
        offset = tap * kernel_dilation - pad
        first = max(0, -(offset // stride))
        stop = min(output, ((size - 1) * input_dilation - offset) // stride + 1)
        for start in range(first, min(first + input_dilation, stop)):
            if (start * stride + offset) % input_dilation == 0:
                count += len(range(start, stop, input_dilation))
    return count
