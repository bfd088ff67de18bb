"""The arguments of an HLO or StableHLO module, under the names that JAX gave them."""

import re
from collections.abc import Callable

from irparse.graph.piece import Ref
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.signatures import Parameter, Signature, entry_function
from irparse.reading.syntax import STRING, split_commas

_CONVERTS = ("hlo.convert", "stablehlo.convert", "mhlo.convert")
_CALLS = ("hlo.call", "func.call")
_FEEDERS = frozenset((*_CONVERTS, *_CALLS))
_AXES = re.compile(r"#sdy\.sharding<@[\w.]*+, (\[[^\]<]*+\])")
_OLD_SHARDING = re.compile(r'mhlo\.sharding = "([^"]*+)"')
_MEMORY_KIND = re.compile(r'mhlo\.memory_kind = "(\w++)"')
_MESH = re.compile(r"<\[([^\]<]++)\]")
_ALIASED = re.compile(r"\((\d{1,9}), ")
_ARGUMENT = re.compile(r"%([\w.$-]++):")
_ARGUMENT_LOCATION = re.compile(rf"\bloc\((#[\w$]++|{STRING})\)")
_DONATED = ("tf.aliasing_output", "jax.buffer_donor")


def _parameters(function: Site) -> list[Ref]:
    """A function's arguments in their order: instructions in HLO, and block arguments in MLIR."""
    if function.program.format != "hlo":
        return [(~function.blocks()[0], slot) for slot in range(len(function.arguments()))]
    numbers = {site.index: site.attrs.get("number", "") for site in function.children() if site.name == "hlo.parameter"}
    return [(index, 0) for index in sorted(numbers, key=lambda index: (len(numbers[index]), numbers[index]))]


def _feeding(entry: Site, is_goal: Callable[[Site], bool]) -> set[int]:
    """The entry's arguments that reach such a convert, directly or through arithmetic on scalars and calls."""
    program = entry.program
    by_function: dict[int, set[int]] = {}
    for part in program.callee_order[0]:
        if _FEEDERS.isdisjoint(program.pieces[part].op_names):
            continue
        function = Site(program, part, 0)
        feeds: set[Ref] = set()
        for site in reversed(function.children()):
            operands = site.node.operands
            if site.name in _CALLS:
                positions = {at for callee in site.callees for at in by_function.get(callee.part, ())}
                feeds.update(ref for at, ref in enumerate(operands) if at in positions)
            elif site.name in _CONVERTS and is_goal(site):
                feeds.update(operands)
            elif (site.index, 0) in feeds:
                feeds.update(ref for ref in operands if site.piece.type_of(ref).shape == ())
        by_function[part] = {at for at, ref in enumerate(_parameters(function) if feeds else ()) if ref in feeds}
    return by_function.get(entry.part, set())


def _changes_nothing(convert: Site) -> bool:
    """JAX prints such a convert only to make a weak type strong. HLO drops it."""
    return [type.dtype for type in convert.operand_types] == [convert.type.dtype]


def _signature(entry: Site, parameters: list[Parameter]) -> Signature:
    weak = _feeding(entry, _changes_nothing)
    converted = _feeding(entry, lambda convert: all(type.shape == () for type in convert.operand_types))
    marked = (p._replace(weak=at in weak, converted=at in converted) for at, p in enumerate(parameters))
    return Signature(tuple(marked), _devices(entry.program))


def _devices(program: Program) -> str | None:
    """The axes of its mesh, or else the number of its devices."""
    count = 1
    for node in program.outer.nodes:
        attrs = node.form.attrs
        text = node.form.text if node.form.name == "sdy.mesh" else attrs.get("frontend_attributes", "")
        if mesh := _MESH.search(text):
            return "mesh " + re.sub(r'[\\" ]', "", mesh[1])
        for key, value in attrs.items():
            number = value.partition(" ")[0]
            if key.endswith(("num_partitions", "num_replicas", "replica_count")) and re.fullmatch(r"\d{1,9}", number):
                count *= int(number)
    return f"{count} devices" if count > 1 else None


def _sharding(attributes: str, tiles: str | None) -> str | None:
    """Describe a sharding by the names of the mesh's axes, if the dump has them."""
    axes = _AXES.search(attributes)
    return re.sub(r'[\\"]', "", axes[1]) if axes else tiles


def of_hlo(program: Program) -> Signature | None:
    entry = entry_function(program) if program.format == "hlo" else None
    if entry is None:
        return None
    module = program.outer.nodes[0].form.attrs if program.outer.nodes else {}
    donated = set(_ALIASED.findall(module.get("input_output_alias", "") + module.get("buffer_donor", "")))
    parameters = []
    for site in (entry.at(index) for index, _ in _parameters(entry)):
        origin = program.locate(site.node.loc) if site.node.loc else None
        sharding = _sharding(site.attrs.get("frontend_attributes", ""), site.attrs.get("sharding"))
        parameters.append(Parameter(origin and origin.name, site.type, sharding, site.attrs.get("number") in donated))
    return _signature(entry, parameters)


def _declarations(entry: Site) -> dict[str, str]:
    """The text of each argument, by its name. The graph holds no locations of arguments."""
    program = entry.program
    line = program.lines[program.parts[entry.part].line + entry.node.line]
    listed = split_commas(line.partition("(")[2].partition(") -> ")[0])
    return {match[1]: text for text in listed if (match := _ARGUMENT.match(text.strip()))}


def of_stablehlo(program: Program) -> Signature | None:
    is_ours = program.format == "mlir" and any(name.startswith(("stablehlo.", "mhlo.")) for name in program.op_counts)
    entry = entry_function(program) if is_ours else None
    if entry is None or not entry.blocks():
        return None
    declarations = _declarations(entry)
    parameters = []
    for argument in entry.arguments():
        text = declarations.get(argument.name, "")
        location, tiles, memory = (
            pattern.search(text) for pattern in (_ARGUMENT_LOCATION, _OLD_SHARDING, _MEMORY_KIND)
        )
        origin = program.locate(location[1]) if location else None
        placement = " in ".join(filter(None, (_sharding(text, tiles[1] if tiles else None), memory and memory[1])))
        donated = any(mark in text for mark in _DONATED)
        parameters.append(Parameter(origin and origin.name, argument.type, placement or None, donated))
    return _signature(entry, parameters)
