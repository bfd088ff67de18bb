"""Carries the shapes of an entry's arguments through a module of StableHLO, as XLA does before it compiles one."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from irparse.compilers.xla.dimensions.shapes import Known, Sizes, result_elements, result_shape
from irparse.compilers.xla.rules.spellings import opcode
from irparse.graph.piece import Form, Node, Piece, Ref
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.graph.types import Type

Values = dict[Ref, Known]
Call = tuple[int, tuple[Known, ...]]
"""A function's part, and its arguments."""
Reading = Generator[Call, Sequence[Known], Values]

_MOST_CALLS = 100_000


def refined(entry: Site, shapes: Sequence[Sizes]) -> Program:
    """Return the program with each size that follows from the shapes of the entry's arguments."""
    program = entry.program
    agreed: dict[int, Values] = {}
    results: dict[Call, Sequence[Known]] = {}
    first = entry.part, tuple(map(Known, shapes))
    stack = [(first, _read(program, first))]
    answer: Sequence[Known] | None = None
    while stack:
        call, reading = stack[-1]
        try:
            inner = next(reading) if answer is None else reading.send(answer)
        except StopIteration as end:
            stack.pop()
            answer = results[call] = _returned(Site(program, call[0], 0), 0, end.value)
            agreed[call[0]] = _agreed(agreed.get(call[0], end.value), end.value)
            continue
        if len(results) > _MOST_CALLS or any(inner[0] == part for (part, _), _ in stack):
            return program
        answer = results.get(inner)
        if answer is None:
            stack.append((inner, _read(program, inner)))
    pieces = [_with_values(piece, agreed[at]) if at in agreed else piece for at, piece in enumerate(program.pieces)]
    return program.with_pieces(pieces)


def _read(program: Program, call: Call) -> Reading:
    """Work through one call. It yields each call that it makes, and is sent that call's results."""
    part, arguments = call
    piece = program.pieces[part]
    values: Values = {}

    def learn(holder: int, found: Sequence[Known]) -> None:
        count = len(piece.nodes[holder].form.types if holder >= 0 else piece.blocks[~holder].arguments)
        for slot, known in enumerate(found[:count]):
            values[holder, slot] = known._replace(shape=_filled(piece.type_of((holder, slot)), known.shape))

    learn(~piece.owned_blocks[0][0], arguments)
    branching: list[Site] = []
    for index in range(1, len(piece.nodes)):
        while branching and piece.ends[branching[-1].index] <= index:
            owner = branching.pop()
            learn(owner.index, [Known(each.shape) for each in _returned(owner, 0, values)])
        site = Site(program, part, index)
        code, operands = opcode(site.name), [_known(piece, ref, values) for ref in site.node.operands]
        if code == "real_dynamic_slice" and (length := _length_of_slice(site, values)):
            operands[1:3] = Known((), (0,) * len(length)), Known((), length)
        if code in ("call", "composite") and site.callees and site.callees[0].part:
            learn(index, (yield site.callees[0].part, tuple(operands)))
        elif code == "while":
            for holder in (index, *(~block for block in site.blocks())):
                learn(holder, [Known(each.shape) for each in operands])
        elif code in ("case", "if"):
            branching.append(site)
        elif site.type.size is not None and len(site.form.types) == 1:
            learn(index, [Known((), result_elements(site, operands))])
        else:
            learn(index, [Known(result_shape(site, operands, slot)) for slot in range(len(site.form.types))])
    return values


def _length_of_slice(site: Site, values: Values) -> tuple[int, ...] | None:
    """A slice that starts at a loop's counter ends at that plus its length."""
    end = site.input(2)
    if end is None or opcode(end.name) != "add" or end.node.operands[:1] != site.node.operands[1:2]:
        return None
    return _known(site.piece, end.node.operands[-1], values).elements


def _filled(type: Type, found: Sizes) -> Sizes:
    """What is printed holds. A shape that contradicts it is not used at all."""
    printed = tuple(size if isinstance(size, int) else None for size in type.shape or ())
    pairs = list(zip(printed, found, strict=False))
    if len(found) != len(printed) or any(b is not None and (b < 0 or a not in (None, b)) for a, b in pairs):
        return printed
    return tuple(b if a is None else a for a, b in pairs)


def _known(piece: Piece, ref: Ref, values: Values) -> Known:
    return values.get(ref) or Known(_filled(piece.type_of(ref), ()))


def _returned(owner: Site, region: int, values: Values) -> list[Known]:
    return [_known(owner.piece, ref, values) for last in owner.children(region)[-1:] for ref in last.node.operands]


def _agreed(old: Values, new: Values) -> Values:
    """Keep only what holds in every call of a function."""
    alike = ((ref, known) for ref, known in old.items() if ref in new and new[ref].shape == known.shape)
    return {ref: known if known == new[ref] else Known(known.shape) for ref, known in alike}


def _typed(type: Type, known: Known | None) -> Type:
    if known is None or type.shape is None or type.size is not None:
        return type
    return replace(
        type, shape=tuple(old if new is None else new for old, new in zip(type.shape, known.shape, strict=True))
    )


def _constant(type: Type, elements: tuple[int, ...]) -> Form:
    value = f"dense<{elements[0] if len(elements) == 1 else list(elements)}>"
    return Form("stablehlo.constant", {"value": value}, (type,), f"{value} : {type.text}")


def _with_values(piece: Piece, values: Values) -> Piece:
    """Sizes become constants, so that they are no work, and a loop that runs up to one has a count."""
    body = piece.owned_blocks[0][0]
    given = {ref: known.elements for ref, known in values.items() if ref[0] == ~body and known.elements}
    moved = {ref: (at, 0) for at, ref in enumerate(given, 1)}

    def shifted(ref: Ref) -> Ref:
        return moved.get(ref) or (ref[0] + len(given) if ref[0] > 0 else ref[0], ref[1])

    nodes = []
    for index, node in enumerate(piece.nodes):
        types = tuple(_typed(type, values.get((index, slot))) for slot, type in enumerate(node.form.types))
        elements = values[index, 0].elements if len(types) == 1 and (index, 0) in values else None
        if elements and node.operands:
            nodes.append(replace(node, form=_constant(types[0], elements), operands=(), symbols=()))
        else:
            form = node.form if types == node.form.types else replace(node.form, types=types, _digest=b"")
            operands = node.operands
            if opcode(form.name) == "dynamic_conv" and (padding := _known(piece, operands[-1], values).elements):
                attrs = {**form.attrs, "padding": f"dense<{list(padding)}>"}
                form, operands = replace(form, name="stablehlo.convolution", attrs=attrs, _digest=b""), operands[:2]
            nodes.append(replace(node, form=form, operands=tuple(map(shifted, operands))))
    nodes[1:1] = (Node(_constant(piece.type_of(ref), elements), body, 0, 0) for ref, elements in given.items())
    blocks = [
        replace(
            block,
            owner=shifted((block.owner, 0))[0] if block.owner > 0 else block.owner,
            arguments=[
                argument._replace(type=_typed(argument.type, values.get((~at, slot))))
                for slot, argument in enumerate(block.arguments)
            ],
        )
        for at, block in enumerate(piece.blocks)
    ]
    return replace(piece, nodes=nodes, blocks=blocks, memo={})
