"""Making a chunk's plants, and their prototypes' meshes, ready to draw. All of it runs on workers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.world.arrays import Array, linear_sample
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Key, Rect
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.layer import Layer
from pyrelago.world.meshes import Mesh, read_levels
from pyrelago.world.plants import CHUNK_M, landmarks, placed
from pyrelago.world.prototype import Prototype
from pyrelago.world.region import Region

STANDING = np.dtype(
    [(name, "<f4") for name in ("x", "y", "z", "scale", "turn", "rise_east", "rise_south")]
    + [("prototype", "<u2"), ("landmark", "<u2")]
)
"""A plant on the ground, in metres from the island's origin, with the ground's slope there."""

_MISSING_COLOUR = (1.0, 0.0, 0.8)


@dataclass(frozen=True, eq=False)
class Chunk:
    """All that a chunk's `STANDING` records follow from."""

    key: Key
    plants: Region
    ground: Layer
    heights_m: tuple[float, ...]

    @cached_property
    def regions(self) -> list[Key]:
        """Those of the ground that it stands on."""
        return self.ground.grid.regions_in(_samples_under(self.key, self.ground.grid.spacing_m))

    def stands_for(self, plants: Region | None, ground: Layer, heights_m: tuple[float, ...]) -> bool:
        """Whether these would give the same records."""
        same_ground = ground is self.ground or all(
            ground.regions.get(k) is self.ground.regions.get(k) for k in self.regions
        )
        return plants is self.plants and same_ground and (heights_m is self.heights_m or heights_m == self.heights_m)

    def load(self) -> Array:
        """The records stay grouped by prototype, as the file has them."""
        records, spacing_m = self.plants.read(), self.ground.grid.spacing_m
        if (highest := int(records["prototype"].max())) >= len(self.heights_m):
            raise InputError(f"{self.plants.source} uses prototype {highest}, which the world lacks. Restore its list.")
        rect = _samples_under(self.key, spacing_m)
        ground = self.ground.read(rect)
        return standing(
            placed(self.key, records),
            landmarks(records, self.heights_m),
            lambda x, z: linear_sample(ground, z / spacing_m - rect.top, x / spacing_m - rect.left),
        )


def _samples_under(key: Key, spacing_m: float) -> Rect:
    return Rect(*(int((at + side) * CHUNK_M / spacing_m) for side in (0, 1) for at in key)).grown(3)


def standing(plants: Array, landmark: Array | bool, height_at: Callable[[Array, Array], Array]) -> Array:
    """`PLACED` records as `STANDING` ones. Those in the sea are left out."""
    rows = np.empty(len(plants), STANDING)
    for name in ("x", "z", "scale", "turn", "prototype"):
        rows[name] = plants[name]
    steps = np.array([[0, 1, -1, 0, 0], [0, 0, 0, 1, -1]], np.float32)[..., None]
    rows["y"], east, west, south, north = height_at(plants["x"] + steps[0], plants["z"] + steps[1])
    rows["rise_east"], rows["rise_south"], rows["landmark"] = (east - west) / 2, (south - north) / 2, landmark
    return np.asarray(rows[rows["y"] > SEA_LEVEL_M])


@dataclass(frozen=True, eq=False)
class Model:
    """A prototype with its meshes in memory, finest first."""

    prototype: Prototype
    levels: tuple[Mesh, ...]

    @classmethod
    def load(cls, prototype: Prototype) -> Model:
        return cls(prototype, read_levels(prototype))

    @classmethod
    def missing(cls, prototype: Prototype) -> Model:
        """A magenta diamond, as tall as the prototype."""
        ring = np.array([(1, 2, 0), (0, 2, -1), (-1, 2, 0), (0, 2, 1)]) / 4
        following, tips = np.roll(ring, -1, axis=0), np.tile([0.0, 1.0, 0.0], (4, 1))
        corners = np.concatenate([np.stack([ring, following, tips], 1), np.stack([following, ring, 0 * tips], 1)])
        colours = np.broadcast_to(_MISSING_COLOUR, corners.shape)
        return cls(prototype, (Mesh(corners * prototype.traits.height_m, colours, np.zeros(len(corners), np.bool_)),))

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for mesh in self.levels for array in mesh)
