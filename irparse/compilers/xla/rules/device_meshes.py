"""Meshes of devices, in Shardy's spelling and in HLO's, and the axes that groups of devices lie along."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from irparse.compilers.xla.rules.spellings import integers
from irparse.graph.memo import once
from irparse.graph.program import Program

MOST_DEVICES = 1 << 20

_AXIS_SIZE = re.compile(r"""["']([^"'\\]*+)\\*+["'] ?= ?(\d{1,9})""")
_MESH = re.compile(
    r"mesh(?> @[\w.$\-]++ = )?+<?+\[[^\[\]\n]*+\]"
    r"(?>, device_ids=(?:\[[\d, ]*+\]|\(\[[\d,]++\](?>T\([\d,]++\))?+\)|\([\d,]*+\)))?+"
)
_DEVICE_IDS = re.compile(r"device_ids=(?:\(\[([\d,]++)\](?>T\(([\d,]++)\))?+\)|[\[(]([\d, ]*+))")
_UNNAMED = re.compile(r"axis_\d++").fullmatch


class Mesh(NamedTuple):
    """The sizes of the axes, major first, and the device at each place."""

    sizes: dict[str, int]
    devices: Sequence[int] = ()
    """The devices in row-major order, or none if they simply count up."""

    @property
    def is_named(self) -> bool:
        """XLA makes up a mesh for each collective that it adds, so its `axis_0` is not always the same axis."""
        return not all(map(_UNNAMED, self.sizes))

    def first_group(self, axes: Sequence[tuple[str, int, int | None]]) -> list[int] | None:
        """The devices along some axes. Each is a name, and for a part such as `(2)4` those two numbers."""
        if not 0 < math.prod(self.sizes.values()) <= MOST_DEVICES:
            return None
        names, places = list(self.sizes), [0]
        for name, before, size in axes:
            whole = self.sizes.get(name, 0)
            size = size or whole
            if not (whole and before) or whole % (before * size) or len(places) * size > MOST_DEVICES:
                return None
            stride = math.prod(list(self.sizes.values())[names.index(name) + 1 :]) * whole // (before * size)
            places = [place + step * stride for place in places for step in range(size)]
        if not self.devices:
            return places
        return [self.devices[place] for place in places] if max(places) < len(self.devices) else None

    def axes_along(self, groups: Sequence[Sequence[int]]) -> tuple[str, ...] | None:
        """The axes along which the devices of a group differ. None if one of them is not on this mesh."""
        count = math.prod(self.sizes.values())
        place_of = {device: at for at, device in enumerate(self.devices)}
        placed = [[place_of.get(device, -1) if place_of else device for device in group] for group in groups]
        if not all(0 <= place < count for group in placed for place in group):
            return None
        axes, stride = [], count
        for name, size in self.sizes.items():
            stride //= size
            if any(len({place // stride % size for place in group}) > 1 for group in placed):
                axes.append(name)
        return tuple(axes)


def read_mesh(text: str) -> Mesh:
    """Read the mesh that a text starts with."""
    sizes = {name: int(size) for name, size in _AXIS_SIZE.findall(text.partition("]")[0])}
    listed = _DEVICE_IDS.search(text)
    if listed is None:
        return Mesh(sizes)
    return Mesh(sizes, transposed_iota(listed[1], listed[2]) or () if listed[1] else integers(listed[3]))


def transposed_iota(shape: str, permutation: str | None, count: int = MOST_DEVICES) -> list[int] | None:
    """The first devices of `[4,2]T(1,0)`: the numbers from 0, in that shape, transposed and flattened."""
    sizes = integers(shape)
    order = integers(permutation) if permutation else [*range(len(sizes))]
    if sorted(order) != [*range(len(sizes))] or not 0 < math.prod(sizes) <= MOST_DEVICES:
        return None
    devices = [0]
    for axis in reversed(order):
        stride = math.prod(sizes[axis + 1 :])
        if len(devices) < count:
            devices = [step * stride + device for step in range(sizes[axis]) for device in devices]
    return devices[:count]


def axes_on_meshes(program: Program, groups: Sequence[Sequence[int]]) -> tuple[str, ...] | None:
    """The axes that the groups lie along. None unless the program names a mesh, and all its meshes agree."""
    if not any(len(group) > 1 for group in groups):
        return None
    found = {mesh.axes_along(groups) for mesh in once(program, _named_meshes)} - {None}
    return found.pop() or None if len(found) == 1 else None


def _named_meshes(program: Program) -> list[Mesh]:
    """A mesh can be defined in the module, among its attributes, or in each sharding."""
    meshes = map(read_mesh, set(_MESH.findall(program.text)))
    return [mesh for mesh in meshes if mesh.is_named and all(mesh.sizes.values())]
