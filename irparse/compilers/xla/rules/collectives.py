"""Which devices a collective joins: the size of its groups, and the axes of the mesh that they lie along."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from irparse.compilers.xla.rules.spellings import dense_integers, integers, number, numbers, opcode, said
from irparse.graph.memo import once
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.graph.types import Type
from irparse.knowledge.meanings import Exchange, Pattern, product

_IOTA = re.compile(r"\[([\d,]++)\]<=\[([\d,]++)\](?:T\(([\d,]++)\))?")
_DENSE_SHAPE = re.compile(r"tensor<(\d{1,9})x(\d{1,9})x")
_AXIS_SIZE = re.compile(r"""["']([^"'\\]*+)\\*+["'] ?= ?(\d{1,9})""")
_PART_OF_AXIS = re.compile(r" ?\(\d++\) ?(\d{1,9})")
_AXIS_REFERENCE = re.compile(r'axis_ref<name = "([^"]*+)"(?:, sub_axis_info = \(\d++\)(\d{1,9}))?')
_BRACED = re.compile(r"\{([^{}]*+)\}")
_SHARDY_MESH = re.compile(r"mesh<\[[^\[\]]*+\](?:, device_ids=\[[\d, ]*+\])?")
_SHARDY_AXES = ("gathering_axes", "reduce_scatter_axes", "reduction_axes", "params")
# With a channel and without global ids, these list replicas and take in all partitions of each.
_ACROSS_PARTITIONS = (Pattern.ALL_REDUCE, Pattern.ALL_GATHER, Pattern.REDUCE_SCATTER)
_MOST_DEVICES = 1 << 20


class _Mesh(NamedTuple):
    sizes: dict[str, int]
    devices: list[int]
    """In row-major order. Empty where they simply count up."""


class _Devices(NamedTuple):
    """What a module says of the devices that it runs on."""

    replicas: int | None
    partitions: int | None
    mesh: _Mesh | None
    """Shardy's, if there is only one. HLO keeps it among the module's attributes until it is partitioned."""


def grouped(pattern: Pattern) -> Callable[[Site], Exchange]:
    """The rule for a collective that has `replica_groups`."""

    def exchange(site: Site) -> Exchange:
        groups = site.attrs.get("replica_groups", "")
        if "mesh" in groups:
            return Exchange(pattern, *_named_axes(site, groups))
        group = _largest_group(groups)
        if group is None:
            return Exchange(pattern)
        replicas, partitions, _ = once(site.program, _devices_of)
        channel = site.attrs.get("channel_id") or site.attrs.get("channel_handle")
        size: int | None = len(group)
        if channel is None or number(channel, "handle") == 0:
            size = size or replicas
        elif site.attrs.get("use_global_device_ids", "false").rstrip(">").endswith("false"):
            if pattern not in _ACROSS_PARTITIONS:
                size = size or partitions
            elif partitions or len(group) < 2:
                size, group = product((size or replicas, partitions)), []
        else:
            size = size or product((replicas, partitions))
        return Exchange(pattern, size, _axes_along(site.program, group or range(min(size or 0, _MOST_DEVICES))))

    return exchange


def permuted(site: Site) -> Exchange:
    """A permute's group is the largest set of devices that its pairs connect."""
    pairs = site.attrs.get("source_target_pairs", "")
    devices = dense_integers(pairs) if "dense" in pairs else integers(pairs)
    neighbours: dict[int, list[int]] = {}
    for source, target in zip(devices[::2], devices[1::2], strict=False):
        neighbours.setdefault(source, []).append(target)
        neighbours.setdefault(target, []).append(source)
    largest: list[int] = []
    while neighbours:
        first, waiting = neighbours.popitem()
        group = [first]
        for device in waiting:
            if device in neighbours:
                group.append(device)
                waiting += neighbours.pop(device)
        largest = max(largest, group, key=len)
    return Exchange(Pattern.POINT_TO_POINT, len(largest) or None, _axes_along(site.program, largest))


def along_named_axes(pattern: Pattern) -> Callable[[Site], Exchange]:
    """The rule for one of Shardy's collectives."""

    def exchange(site: Site) -> Exchange:
        sizes = _mesh_sizes(site)
        listed = next((site.attrs[key] for key in _SHARDY_AXES if key in site.attrs), site.form.text.partition("%")[0])
        # The one list of an all-reduce looks like a dictionary of attributes, and is read as one.
        bare = [(key.strip('"'), "") for key, value in site.attrs.items() if not value and key.strip('"') in sizes]
        axes = _axes_in(listed) or bare
        return Exchange(pattern, *_size_and_names(axes, sizes)) if axes else Exchange(pattern)

    return exchange


def shards(site: Site) -> Sequence[Type]:
    """Shardy prints the whole array's type. This has the bytes of one device's part of it."""
    sharding = site.attrs.get("out_sharding", "")
    dimensions = sharding[sharding.find("[{") :].partition("]")[0]
    parts, _ = _size_and_names(_axes_in(dimensions), _mesh_sizes(site))
    size = site.type.bytes
    return [replace(site.type, stored_bytes=-(-size // parts)) if parts and size else replace(site.type, shape=None)]


def _axes_in(text: str) -> list[tuple[str, str]]:
    """Those listed in braces, as in `{"a", "b":(1)2, ?}`. Each is a name, and a size if only a part of it is meant."""
    axes = []
    for axis in ",".join(_BRACED.findall(text)).split(","):
        name, _, rest = axis.partition(":")
        part = _PART_OF_AXIS.match(rest)
        if name.strip(" ?"):
            axes.append((name.strip(" \"'"), part[1] if part else ""))
    return axes


def _size_and_names(axes: list[tuple[str, str]], sizes: dict[str, int]) -> tuple[int | None, tuple[str, ...]]:
    size = product(int(part) if part else sizes.get(name) for name, part in axes)
    return size, tuple(dict.fromkeys(name for name, _ in axes))


def _named_axes(site: Site, groups: str) -> tuple[int | None, tuple[str, ...] | None]:
    if references := _AXIS_REFERENCE.findall(groups):
        return _size_and_names(references, _mesh_sizes(site))
    if not groups.startswith("mesh["):
        return None, None
    return _size_and_names(_axes_in(groups), _read_mesh(groups.partition("]")[0]).sizes)


def _largest_group(groups: str) -> list[int] | None:
    """Empty if all devices are meant, and None if the spelling is not known."""
    if "dense" in groups:
        shape = _DENSE_SHAPE.search(groups)
        width, devices = int(shape[2]) if shape else 0, dense_integers(groups)
        if not (width and devices):
            return None if devices else []
        # Short groups are filled up with -1.
        rows = ([device for device in devices[at : at + width] if device >= 0] for at in range(0, len(devices), width))
        return max(rows, key=len)
    if iota := _IOTA.fullmatch(groups):
        size, sizes = integers(iota[1])[-1:], integers(iota[2])
        order = integers(iota[3]) if iota[3] else [*range(len(sizes))]
        if not size or sorted(order) != [*range(len(sizes))] or not 0 < (product(sizes) or 0) <= _MOST_DEVICES:
            return None
        devices = [0]
        for axis in reversed(order):
            stride = math.prod(sizes[axis + 1 :])
            if len(devices) < size[0]:
                devices = [step * stride + device for step in range(sizes[axis]) for device in devices]
        return devices[: size[0]]
    return max(map(integers, _BRACED.findall(groups)), key=len, default=[]) if groups[:1] in "{" else None


def _read_mesh(text: str) -> _Mesh:
    sizes = {name: int(size) for name, size in _AXIS_SIZE.findall(text.partition("]")[0])}
    return _Mesh(sizes, numbers(text, "device_ids") or [])


def _mesh_of(definition: Site) -> _Mesh:
    return _read_mesh(definition.attrs.get("mesh") or definition.form.text)


def _mesh_sizes(site: Site) -> dict[str, int]:
    """Of the mesh that it names, or else of one that it spells out."""
    named = (found for found in map(site.lookup, site.node.symbols) if found and opcode(found.name) == "mesh")
    inline = _SHARDY_MESH.search(said(site))
    return next(map(_mesh_of, named), _read_mesh(inline[0] if inline else "")).sizes


def _devices_of(program: Program) -> _Devices:
    outer = [Site(program, 0, index) for index in range(len(program.outer.nodes))]
    header = next((said(site) for site in outer if site.name.endswith(".module")), "")
    replicas, partitions = number(header, "replica_count|num_replicas"), number(header, "num_partitions")
    # A count of 1 is left out, and old versions print neither.
    default = 1 if replicas or partitions else None
    meshes = [_mesh_of(site) for site in outer if site.name == "sdy.mesh"]
    meshes = [mesh for mesh in (*meshes, *map(_read_mesh, _SHARDY_MESH.findall(header))) if mesh.sizes]
    only = meshes[0] if meshes and all(mesh == meshes[0] for mesh in meshes) else None
    return _Devices(replicas or default, partitions or default, only)


def _axes_along(program: Program, group: Sequence[int]) -> tuple[str, ...] | None:
    """The axes of the program's mesh that a group of devices fills exactly."""
    mesh = once(program, _devices_of).mesh
    if mesh is None or len(group) < 2 or not all(mesh.sizes.values()):
        return None
    places = {device: at for at, device in enumerate(mesh.devices)}
    positions = [places.get(device, device) for device in group]
    axes, stride = [], 1
    for name, size in reversed(mesh.sizes.items()):
        if len({position // stride % size for position in positions}) > 1:
            axes.append(name)
        stride *= size
    return tuple(reversed(axes)) if math.prod(mesh.sizes[name] for name in axes) == len(group) else None
