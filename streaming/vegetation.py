"""Loading plant chunks and prototype meshes in a form that is ready to draw. All of this runs on workers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.streaming.models.packing import reading_images
from pyrelago.streaming.models.plants import ImportedPlant, plant_radius_m
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.model import SourceModel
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
    """All that one chunk's `PLANT_INSTANCE` records are made from, which is also their key in the cache."""

    key: TileKey
    plants: Region
    ground: Layer
    prototype_heights_m: tuple[float, ...]

    @cached_property
    def regions(self) -> list[TileKey]:
        """The keys of the terrain regions under the chunk."""
        return self.ground.grid.regions_in(_samples_under(self.key, self.ground.grid.spacing_m))

    def matches(self, plants: Region | None, ground: Layer, heights_m: tuple[float, ...]) -> bool:
        """Return whether these inputs would give the same plant instances."""
        same_ground = ground is self.ground or all(
            ground.regions.get(key) is self.ground.regions.get(key) for key in self.regions
        )
        same_heights = heights_m is self.prototype_heights_m or heights_m == self.prototype_heights_m
        return plants is self.plants and same_ground and same_heights

    def load(self) -> Array:
        """Read the chunk's plants and stand them on the ground. They stay grouped by prototype."""
        records = self.plants.read()
        spacing_m = self.ground.grid.spacing_m
        highest = int(records["prototype"].max())
        if highest >= len(self.prototype_heights_m):
            raise InputError(f"{self.plants.source} uses prototype {highest}, which the world lacks. Restore its list.")
        rect = _samples_under(self.key, spacing_m)
        ground = self.ground.read(rect)
        return plant_instances(
            unpack_chunk(self.key, records),
            find_landmarks(records, self.prototype_heights_m),
            lambda x, z: sample_bilinear(ground, z / spacing_m - rect.top, x / spacing_m - rect.left),
        )


def _samples_under(key: TileKey, spacing_m: float) -> Rect:
    """Return the terrain samples under a chunk, with a margin for the slopes at its edge."""
    row, column = key
    return Rect(*(int(edge * CHUNK_M / spacing_m) for edge in (row, column, row + 1, column + 1))).grown(3)


def plant_instances(plants: Array, landmark: Array | bool, height_at: Callable[[Array, Array], Array]) -> Array:
    """Stand `UNPACKED_PLANT` records on the ground, as `PLANT_INSTANCE` records.

    Plants in the sea are left out.
    """
    instances = np.empty(len(plants), PLANT_INSTANCE)
    for name in ("x", "z", "scale", "turn", "prototype"):
        instances[name] = plants[name]
    steps_m = np.array([[0, 1, -1, 0, 0], [0, 0, 0, 1, -1]], np.float32)[..., None]
    instances["y"], east, west, south, north = height_at(plants["x"] + steps_m[0], plants["z"] + steps_m[1])
    instances["rise_east"] = (east - west) / 2
    instances["rise_south"] = (south - north) / 2
    instances["landmark"] = landmark
    return np.asarray(instances[instances["y"] > SEA_LEVEL_M])


@dataclass(frozen=True, eq=False)
class LoadedPrototype:
    """A plant prototype that is ready to draw. One with a source has `imported`, and any other has `levels`."""

    prototype: Prototype
    levels: tuple[Mesh, ...] = ()
    """Its levels of detail, finest first."""
    imported: ImportedPlant | None = None

    @classmethod
    def load(cls, prototype: Prototype) -> LoadedPrototype:
        """Read a prototype's meshes."""
        levels = read_prototype_lods(prototype)
        if not isinstance(prototype.mesh, SourceModel):
            return cls(prototype, levels)
        with reading_images(prototype.mesh):
            return cls(prototype, imported=ImportedPlant.from_levels(levels, prototype.traits.height_m))

    @classmethod
    def placeholder(cls, prototype: Prototype) -> LoadedPrototype:
        """Create the stand-in for an unreadable mesh: a magenta diamond as tall as the prototype."""
        ring = np.array([(1, 2, 0), (0, 2, -1), (-1, 2, 0), (0, 2, 1)]) / 4
        next_ring = np.roll(ring, -1, axis=0)
        tips = np.tile([0.0, 1.0, 0.0], (4, 1))
        corners = np.concatenate([np.stack([ring, next_ring, tips], 1), np.stack([next_ring, ring, 0 * tips], 1)])
        colours = np.broadcast_to(_PLACEHOLDER_COLOUR, corners.shape)
        return cls(prototype, (Mesh(corners * prototype.traits.height_m, colours, np.zeros(len(corners), np.bool_)),))

    @property
    def radius_m(self) -> float:
        """How far it reaches from its trunk."""
        return self.imported.radius_m if self.imported else plant_radius_m(self.levels[0])

    @property
    def has_foliage(self) -> bool:
        """Whether any of it sways, and burns away."""
        return self.imported.has_foliage if self.imported else bool(self.levels[0].leafy.any())

    @property
    def nbytes(self) -> int:
        """The memory that the meshes take."""
        return self.imported.nbytes if self.imported else sum(mesh.nbytes for mesh in self.levels)
