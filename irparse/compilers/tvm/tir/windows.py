"""Tells a convolution's operands from a matmul's: it reads one of them through a window that slides."""

import math
from collections.abc import Iterable, Sequence

from irparse.compilers.tvm.tir.indices import SAMPLES, VARIABLES, Atom, Indices, Sum, variables_of
from irparse.graph.types import Shape

_LONGEST_STRIDE = 4


def overlaps(indices: Indices, accesses: Iterable[int]) -> bool:
    """Whether some unrolled copies of one access reach an element by two different ways, as `x[i + k]` does."""
    offsets: dict[tuple[int, frozenset[tuple[Atom, int]]], tuple[int, set[int]]] = {}
    for access in accesses:
        for axis, index in enumerate(indices.of(access)):
            if index.terms:
                offsets.setdefault((axis, index.terms), (access, set()))[1].add(index.constant)
    return any(
        _overlap(terms, constants, range(SAMPLES)) and _overlap(terms, constants, indices.running(access))
        for (_, terms), (access, constants) in offsets.items()
        if len(terms) > 1 or len(constants) > 1
    )


def _overlap(terms: frozenset[tuple[Atom, int]], offsets: set[int], samples: Sequence[int]) -> bool:
    if not samples or any(factor < 0 and atom.kind == "floordiv" for atom, factor in terms):
        return False  # `i - i // 8 * 8` is a remainder
    parts = []
    for atom, factor in _without_offsets(terms):
        values = [factor * atom.values[sample] for sample in samples]
        # A product of variables has a symbolic stride, which cannot be compared with the others.
        if atom.kind != "mul" and (step := math.gcd(*(value - values[0] for value in values))):
            parts.append((step, max(values) - min(values), values, atom))
    finer = [0] * len(samples)
    plain: set[frozenset[int]] = set()
    for step, span, values, atom in sorted(parts, key=lambda part: part[:3]):
        # `i + i // 8` pads rows.
        if max(finer) - min(finer) >= step and not (atom.kind == "floordiv" and atom.variables in plain):
            return True
        shifts = range(step, min(span, _LONGEST_STRIDE * step) + 1, step)
        if any(offset + shift in offsets for shift in shifts for offset in offsets):
            return True
        finer = [total + value for total, value in zip(finer, values, strict=True)]
        if atom.kind in VARIABLES:
            plain.add(atom.variables)
    return False


def _without_offsets(terms: frozenset[tuple[Atom, int]]) -> list[tuple[Atom, int]]:
    """Add up the terms that cancel. An index into one thread's part of a buffer subtracts where the part starts."""
    subtracted = frozenset().union(*(atom.variables for atom, factor in terms if factor < 0))
    cancelling = frozenset(term for term in terms if not subtracted.isdisjoint(term[0].variables))
    if len(cancelling) < 2 or all(atom.kind in VARIABLES for atom, _ in cancelling):
        return list(terms)
    total = Sum(cancelling)
    return [*(terms - cancelling), (Atom("add", tuple(total.values), variables_of([total])), 1)]


def slides(image: Sequence[Sum], kernel: Sequence[Sum]) -> bool:
    """Whether a block adds a reduce axis to a position of its output. Such windows need not overlap."""
    shared = variables_of(kernel)
    if len(image) <= 2:
        return False
    for index in image:
        kinds = {atom.kind for atom, _ in index.terms if atom.kind == "reduce" or shared.isdisjoint(atom.variables)}
        if {"reduce", "spatial"} <= kinds:
            return True
    return False


def are_image_and_kernel(first: Shape, second: Shape) -> bool:
    """Whether no matmul takes these shapes, but a convolution whose windows do not overlap does."""
    if min(len(first), len(second)) < 4:
        return False
    pointwise = (1, 1) in (first[2:4], second[2:4]) and first[:2] != second[:2]
    return pointwise or (first[1] == second[1] and set(first[-2:]).isdisjoint(second[-2:]))
