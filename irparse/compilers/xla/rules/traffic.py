"""The bytes that an operation reads and writes, as XLA's cost analysis counts "bytes accessed".

One thing differs: XLA charges a fused gather with its whole table, and here it reads only its rows.
"""

from collections.abc import Iterable, Iterator

from irparse.compilers.xla.rules.spellings import inputs, integers, numbers, opcode, output, outputs, said
from irparse.graph.piece import Node, Piece, Ref
from irparse.graph.site import Site
from irparse.graph.types import Type
from irparse.knowledge.meanings import from_types, operand, product, total

_LARGEST_IMMEDIATE = 1
"""A constant of more elements is read from memory."""


def _bytes(types: Iterable[Type]) -> int | None:
    return total([type.bytes for type in types])


@from_types
def whole(site: Site) -> int | None:
    """Each input is read once, and each output written once."""
    return _bytes((*inputs(site), *outputs(site)))


@from_types
def written(site: Site) -> int | None:
    """It only writes its outputs."""
    return _bytes(outputs(site))


def without_scratch(site: Site) -> int | None:
    """A library's outputs after the first are its workspace."""
    return _bytes((*inputs(site), output(site)))


@from_types
def sliced(site: Site) -> int | None:
    """A slice or a gather reads no more than it writes, and its indices."""
    return _bytes((output(site), output(site), *inputs(site)[1:2]))


@from_types
def updated(site: Site) -> int | None:
    """An update in place touches only the part that it replaces."""
    return _bytes((operand(site, 1), operand(site, 1), *inputs(site)[2:3]))


def scattered(site: Site) -> int | None:
    """The indices, and for each update a read of it and a read and a write of its target."""
    found = inputs(site)
    middle = len(found) // 2
    return _bytes((operand(site, middle), *found[middle + 1 :] * 3))


def triangular(site: Site) -> int | None:
    """Half of the matrix is read."""
    matrix = operand(site, 0).bytes
    return total((matrix and matrix // 2, operand(site, 1).bytes, output(site).bytes))


def factored(site: Site) -> int | None:
    """Half of the matrix is read, and half is written."""
    return operand(site, 0).bytes


@from_types
def transposed(site: Site) -> int | None:
    """Nothing moves where the layouts undo the permutation. Tensors have no layout yet, and count as if so."""
    source, result = operand(site, 0), output(site)
    if not site.name.startswith("hlo."):
        return whole(site) if site.form.access else 0
    permutation = integers(site.attrs.get("dimensions", ""))
    moved = [permutation[axis] for axis in _minor_to_major(result) if 0 <= axis < len(permutation)]
    shape = source.shape or ()
    trivial = {axis for axis, size in enumerate(shape) if size == 1}
    same = [axis for axis in moved if axis not in trivial] == [a for a in _minor_to_major(source) if a not in trivial]
    return 0 if same and source.shape is not None else whole(site)


def _minor_to_major(type: Type) -> list[int]:
    return integers(type.layout.partition(":")[0]) if type.layout else [*reversed(range(len(type.shape or ())))]


@from_types
def broadcast_in_dim(site: Site) -> int | None:
    """Where it stretches an axis of size 1, HLO first adds the new axes and then reshapes that one away."""
    source, result = operand(site, 0), output(site)
    axes = numbers(said(site), "dims|broadcast_dimensions") if source.shape and 1 in source.shape else None
    if not (axes and source.shape and result.shape and result.size and result.bytes) or site.form.access:
        return whole(site)
    pairs = zip(source.shape, axes, strict=False)
    stretch = product(result.shape[axis] for size, axis in pairs if size == 1 and 0 <= axis < len(result.shape)) or 1
    return total((whole(site), 4 * result.bytes // stretch if stretch > 1 else 0))


@from_types
def splat(site: Site) -> int | None:
    """An MLIR constant of one repeated value is a broadcast in HLO."""
    value = site.attrs.get("value", "").partition("dense<")[2]
    return site.type.bytes if site.type.shape and site.type.size != 1 and value[:1] not in '["' else 0


def fused(site: Site) -> int | None:
    """What enters and leaves a fusion. It reads only the parts that it slices, and updates its operands in place."""
    body = site if site.blocks() else next(iter(site.callees), None)
    if body is None:
        return whole(site)
    custom = site.attrs.get("kind") == "kCustom"
    if body is site or "hlo.fusion" in body.piece.op_names:
        return _of_body(body, custom)
    # The computation is the same in many snapshots, and tells all that counts.
    key = _of_body, body.index, custom
    if key not in body.piece.memo:
        body.piece.memo[key] = _of_body(body, custom)
    found: int | None = body.piece.memo[key]
    return found


def _of_body(body: Site, custom: bool) -> int | None:
    piece, blocks = body.piece, body.blocks()
    counts = [_read(body, (~blocks[0], slot)) for slot in range(len(piece.blocks[blocks[0]].arguments))]
    root = None
    for index in piece.members[blocks[0]]:
        node = piece.nodes[index]
        code, access = opcode(node.form.name), node.form.access
        if code == "parameter" or (access and access.reads and node.form.types):
            counts.append(_read(body, (index, 0)))
        elif code == "constant" and (piece.type_of((index, 0)).size or 0) > _LARGEST_IMMEDIATE:
            counts.append(piece.type_of((index, 0)).bytes)
        elif access and access.writes:
            stores = not node.form.name.startswith("lmhlo")
            counts += _written(piece, node.operands[:1]) if stores else [whole(body.at(index))]
        elif custom and code in ("gather", "scatter"):
            return (sliced if code == "gather" else scattered)(body.at(index))
        if root is None or "root" not in piece.nodes[root].form.attrs:
            root = index
    if root is not None:
        last = piece.nodes[root]
        counts += _written(
            piece, last.operands if opcode(last.form.name) == "tuple" or not last.form.types else [(root, 0)]
        )
    return total(counts)


def _written(piece: Piece, results: Iterable[Ref]) -> Iterator[int | None]:
    for ref in results:
        node = piece.nodes[ref[0]] if ref[0] >= 0 else None
        in_place = node and opcode(node.form.name) == "dynamic_update_slice" and len(node.operands) > 1
        yield piece.type_of(node.operands[1] if node and in_place else ref).bytes


def _read(body: Site, source: Ref) -> int | None:
    """The bytes of one input that a fusion reads. Plain users share one read."""
    counts: list[int | None] = []
    waiting, seen = [(body, source)], set()
    for body, ref in waiting:
        if (body.part, ref) in seen:
            continue
        seen.add((body.part, ref))
        piece = body.piece
        size, shared = piece.type_of(ref).bytes, False
        for index in piece.users.get(ref, ()):
            user = piece.nodes[index]
            code, first = opcode(user.form.name), user.operands[0] == ref
            if code == "slice" or (code in ("dynamic_slice", "gather") and first):
                counts.append(piece.type_of((index, 0)).bytes)
            elif code in ("broadcast", "broadcast_in_dim", "reshape"):
                counts.append(size)
            elif code == "get_tuple_element":
                waiting.append((body, (index, 0)))
            elif code == "fusion" and (inner := body.at(index).callees):
                waiting += _parameters(inner[0], user, ref)
            elif not (code == "dynamic_update_slice" and first):
                shared = True
        if shared:
            counts.append(size)
    return total(counts)


def _parameters(callee: Site, call: Node, ref: Ref) -> list[tuple[Site, Ref]]:
    """Return the parameters by which a nested fusion receives a value."""
    positions = {str(at) for at, passed in enumerate(call.operands) if passed == ref}
    nodes = enumerate(callee.piece.nodes)
    return [(callee, (index, 0)) for index, node in nodes if node.form.attrs.get("number") in positions]
