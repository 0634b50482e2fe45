"""Making a chunk's plants, and their prototypes' meshes, ready to draw. All of it runs on workers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.arrays import Array, sample_bilinear
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.terrain.surface import SEA_LEVEL_M
from pyrelago.world.vegetation.plants import CHUNK_M, find_landmarks, unpack_chunk

PLANT_INSTANCE = np.dtype(
    [(name, "<f4") for name in ("x", "y", "z", "scale", "turn", "rise_east", "rise_south")]
    + [("prototype", "<u2"), ("landmark", "<u2")]
)
"""A plant on the ground, in metres from the island's origin, with the ground's slope there."""

_PLACEHOLDER_COLOUR = (1.0, 0.0, 0.8)


@dataclass(frozen=True, eq=False)
class PlantChunkInputs:
    """All that a chunk's `PLANT_INSTANCE` records follow from."""

    key: TileKey
    plants: Region
    ground: Layer
    prototype_heights_m: tuple[float, ...]

    @cached_property
    def regions(self) -> list[TileKey]:
        """Those of the ground that it stands on."""
        return self.ground.grid.regions_in(_samples_under(self.key, self.ground.grid.spacing_m))

    def matches(self, plants: Region | None, ground: Layer, heights_m: tuple[float, ...]) -> bool:
        """Whether these would give the same records."""
        same_ground = ground is self.ground or all(
            ground.regions.get(k) is self.ground.regions.get(k) for k in self.regions
        )
        return (
            plants is self.plants
            and same_ground
            and (heights_m is self.prototype_heights_m or heights_m == self.prototype_heights_m)
        )

    def load(self) -> Array:
        """The records stay grouped by prototype, as the file has them."""
        records = self.plants.read()
        spacing_m = self.ground.grid.spacing_m
        if (highest := int(records["prototype"].max())) >= len(self.prototype_heights_m):
            raise InputError(f"{self.plants.source} uses prototype {highest}, which the world lacks. Restore its list.")
        rect = _samples_under(self.key, spacing_m)
        ground = self.ground.read(rect)
        return plant_instances(
            unpack_chunk(self.key, records),
            find_landmarks(records, self.prototype_heights_m),
            lambda x, z: sample_bilinear(ground, z / spacing_m - rect.top, x / spacing_m - rect.left),
        )


def _samples_under(key: TileKey, spacing_m: float) -> Rect:
    return Rect(*(int((at + side) * CHUNK_M / spacing_m) for side in (0, 1) for at in key)).grown(3)


def plant_instances(plants: Array, landmark: Array | bool, height_at: Callable[[Array, Array], Array]) -> Array:
    """`PLACED` records as `PLANT_INSTANCE` ones. Those in the sea are left out."""
    rows = np.empty(len(plants), PLANT_INSTANCE)
    for name in ("x", "z", "scale", "turn", "prototype"):
        rows[name] = plants[name]
    steps = np.array([[0, 1, -1, 0, 0], [0, 0, 0, 1, -1]], np.float32)[..., None]
    rows["y"], east, west, south, north = height_at(plants["x"] + steps[0], plants["z"] + steps[1])
    rows["rise_east"] = (east - west) / 2
    rows["rise_south"] = (south - north) / 2
    rows["landmark"] = landmark
    return np.asarray(rows[rows["y"] > SEA_LEVEL_M])


@dataclass(frozen=True, eq=False)
class LoadedPrototype:
    """A prototype with its meshes in memory, finest first."""

    prototype: Prototype
    levels: tuple[Mesh, ...]

    @classmethod
    def load(cls, prototype: Prototype) -> LoadedPrototype:
        return cls(prototype, read_prototype_lods(prototype))

    @classmethod
    def placeholder(cls, prototype: Prototype) -> LoadedPrototype:
        """A magenta diamond, as tall as the prototype."""
        ring = np.array([(1, 2, 0), (0, 2, -1), (-1, 2, 0), (0, 2, 1)]) / 4
        following = np.roll(ring, -1, axis=0)
        tips = np.tile([0.0, 1.0, 0.0], (4, 1))
        corners = np.concatenate([np.stack([ring, following, tips], 1), np.stack([following, ring, 0 * tips], 1)])
        colours = np.broadcast_to(_PLACEHOLDER_COLOUR, corners.shape)
        return cls(prototype, (Mesh(corners * prototype.traits.height_m, colours, np.zeros(len(corners), np.bool_)),))

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for mesh in self.levels for array in mesh)
