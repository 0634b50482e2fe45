"""An imported plant that is ready to draw, with the impostors that are baked from its finest mesh."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyrelago.streaming.models.packing import PackedModel, drawn_surfaces, pack_plant
from pyrelago.world.assets.rasterising import rasterise
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.materials import SurfaceMaterial
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.io.texels import linear_to_srgb, to_bytes

IMPOSTOR_VIEWS = 4
"""An impostor is drawn from 0°, 30°, 60° and 90° above the horizon. atlas.glsl has this too."""
IMPOSTOR_PX = 64
IMPOSTOR_MIPMAPS = 4
"""How many levels an impostor has below its finest."""

_SAMPLES = 2
_CELL_FILL = 0.9
_SOLID_ALPHA = 0.38
"""These two are as in atlas.glsl."""
_FILTER_LOSS = 1.1
"""How far above the cutoff a lone texel must be, since filtering wears it down."""
_LOW_PLANT_M = 2.5
_WOOD_GAIN = 2.5
"""A texel outlasts the fire if wood lies under half of it after this factor, so that a thin trunk does."""


def foliage_bias(height_m: float) -> float:
    """Return how far the normals of a plant's foliage are bent upward, so that it is lit as a mass."""
    return 2.2 if height_m < _LOW_PLANT_M else 0.35


def plant_radius_m(mesh: Mesh) -> float:
    """Return how far a plant's mesh reaches from its trunk."""
    return max(float(np.hypot(mesh.corners[..., 0], mesh.corners[..., 2]).max()), 1e-3)


@dataclass(frozen=True, eq=False)
class ImportedPlant:
    """A plant that has a source: its packed meshes, its shape, and its impostors."""

    model: PackedModel
    radius_m: float
    has_foliage: bool
    impostors: list[Array]
    """For each mipmap level: rows from the bottom × the views' columns × 8 bytes, all premultiplied by the fourth.

    They are the sRGB colour, the cover, the normal, and the share that burns away.
    """

    @classmethod
    def from_levels(cls, levels: Sequence[Mesh], height_m: float) -> ImportedPlant:
        """Pack a plant's levels of detail, finest first, and bake its impostors."""
        mesh = levels[0]
        impostors = bake_impostors(mesh, height_m, IMPOSTOR_PX, foliage_bias(height_m))
        return cls(pack_plant(levels), plant_radius_m(mesh), bool(mesh.leafy.any()), impostors)

    @property
    def nbytes(self) -> int:
        """The memory that its meshes and impostors take."""
        return self.model.nbytes + sum(level.nbytes for level in self.impostors)


def bake_impostors(mesh: Mesh, height_m: float, side_px: int, upward_bias: float) -> list[Array]:
    """Return the mipmap levels of a plant's impostors, as `ImportedPlant` holds them. `side_px` is a view's finest."""
    surfaces = list(drawn_surfaces(mesh))
    pitches = np.radians(30 * np.arange(IMPOSTOR_VIEWS))
    views = (_draw_view(mesh, surfaces, height_m, pitch, _SAMPLES * side_px, upward_bias) for pitch in pitches)
    return [np.hstack(level) for level in zip(*map(_mipmaps, views), strict=True)]


def _draw_view(
    mesh: Mesh, surfaces: list[tuple[SurfaceMaterial, Array]], height_m: float, pitch: float, side: int, bias: float
) -> Array:
    """Return samples of a plant from the south and above: its linear colour, cover, normal, and whether it has wood."""
    radius_m = plant_radius_m(mesh)
    cos, sin = np.cos(pitch), np.sin(pitch)
    half_extent_m = np.array([radius_m, 0.5 * height_m * cos + radius_m * sin, 1])
    right_down_toward = np.array([(1, 0, 0), (0, -cos, sin), (0, sin, cos)])
    to_pixels = (right_down_toward.T * (_CELL_FILL * side / 2 / half_extent_m)).astype(np.float32)
    pixels = (mesh.corners - np.array([0, height_m / 2, 0], np.float32)) @ to_pixels + np.float32(side / 2)
    seen = rasterise(mesh, pixels, side, surfaces)
    wood = rasterise(mesh, pixels, side, [(material, own[~mesh.leafy[own]]) for material, own in surfaces])
    covered = seen.triangles >= 0
    normals = seen.normals + mesh.leafy[seen.triangles[covered], None] * (0, bias, 0)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-6)
    samples = np.zeros((side, side, 8), np.float32)
    samples[covered] = np.column_stack([seen.colours, np.ones(len(normals)), normals, wood.triangles[covered] >= 0])
    return samples[::-1]


def _mipmaps(samples: Array) -> list[Array]:
    """Return one view's levels. Each has its cover scaled so that as much of it is solid as of the samples."""
    coverage = samples[..., 3].mean()
    levels = []
    while len(samples) > IMPOSTOR_PX >> IMPOSTOR_MIPMAPS:
        samples = samples.reshape(len(samples) // 2, 2, -1, 2, 8).mean((1, 3))
        cover = samples[..., 3:4]
        means = samples / np.maximum(cover, 1e-6)
        faintest = max(float(np.quantile(cover, 1 - coverage, method="higher")), 0.02)
        alpha = np.minimum(cover * max(_FILTER_LOSS * _SOLID_ALPHA / faintest, 1), 1)
        burns_away = 1 - np.minimum(_WOOD_GAIN * means[..., 7:], 1)
        channels = linear_to_srgb(means[..., :3]) / 255, np.ones_like(cover), 0.5 + 0.5 * means[..., 4:7], burns_away
        levels.append(to_bytes(np.dstack(channels) * alpha))
    return levels
