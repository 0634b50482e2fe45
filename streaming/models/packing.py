"""Packing a model's levels of detail as the records that the shaders read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyrelago.streaming.models.images import MaterialImages, with_settled_alpha
from pyrelago.world.assets.piece_meshes import read_piece_lods, unit_box_vertices
from pyrelago.world.assets.sources.model import SourceModel
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.mesh.materials import AlphaMode, SurfaceMaterial
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.io.texels import to_bytes

CORNER = np.dtype(
    [("position", "<f4", 3), ("colour", "u1", 3), ("leafy", "u1"), ("uv", "<f4", 2), ("normal", "<i2", 4)]
)
"""A corner of a triangle, as geometry.glsl reads it. The colour is the square root of the linear one."""
SLOT_BYTES = 3 * CORNER.itemsize
"""A slot holds one triangle, or one material."""
_UNLOADED_COLOUR = 0.35, 0.35, 0.35
_MAX_COLOUR_SAMPLES = 4096


class PackedSurface(NamedTuple):
    """The triangles of one level that have one material. The material's slot is the one before the first of them."""

    first: int
    triangle_count: int
    images: MaterialImages


@dataclass(frozen=True, eq=False)
class PackedLevel:
    """One level of detail, as slots × 3 `CORNER` records."""

    slots: Array
    surfaces: tuple[PackedSurface, ...]

    @property
    def triangle_count(self) -> int:
        """How many triangles it has."""
        return len(self.slots) - len(self.surfaces)

    def corners(self) -> Array:
        """Return triangles × 3 × (x, y, z)."""
        return np.delete(self.slots["position"], [surface.first - 1 for surface in self.surfaces], axis=0)


@dataclass(frozen=True, eq=False)
class PackedModel:
    """An imported model that is ready to upload."""

    levels: tuple[PackedLevel, ...]
    """Finest first, and each with fewer triangles than the last."""
    stand_in: PackedLevel
    """What is drawn where even the coarsest level is too much. A plant's is empty, since it has an impostor."""

    @property
    def nbytes(self) -> int:
        """The memory that its records take."""
        return sum(level.slots.nbytes for level in self.levels)

    def images(self) -> Iterator[MaterialImages]:
        """Yield the images of each of its surfaces."""
        return (surface.images for level in self.levels for surface in level.surfaces)


@contextmanager
def reading_images(model: SourceModel) -> Iterator[None]:
    """Within the block, raise `InputError` for an image of a model's that cannot be decoded."""
    try:
        yield
    except ValueError as error:
        path = f"art/{model.asset.source.art_paths[0]}"
        raise InputError(f"A texture of {path} cannot be drawn: {error}. Replace it.") from error


def pack_piece(model: SourceModel) -> PackedModel:
    """Read and pack a prop, or a part of a building. Its stand-in is its box, in its mean colour."""
    levels = read_piece_lods(model)
    count = len(levels[0].corners)
    sample = levels[0].select(np.arange(0, count, count // _MAX_COLOUR_SAMPLES + 1))
    with reading_images(model):
        colour = np.average(sample.surface_colours().mean(1), 0, sample.areas + 1e-12)
        return PackedModel(_pack_levels(levels), _pack_box(colour))


def pack_plant(levels: Sequence[Mesh]) -> PackedModel:
    """Pack a plant's levels of detail."""
    return PackedModel(_pack_levels(levels), PackedLevel(np.zeros((0, 3), CORNER), ()))


def unloaded_piece() -> PackedModel:
    """Return the grey box that stands for a model that is not loaded yet, or cannot be read."""
    return PackedModel((), _pack_box(np.array(_UNLOADED_COLOUR)))


def drawn_surfaces(mesh: Mesh) -> Iterator[tuple[SurfaceMaterial, Array]]:
    """Yield each of a mesh's materials as it is drawn, with the indices of its triangles."""
    indices = mesh.triangle_materials
    order = np.argsort(indices, kind="stable")
    for material, own in zip(mesh.materials, np.split(order, np.cumsum(np.bincount(indices))), strict=False):
        if len(own):
            yield with_settled_alpha(material, is_foliage=bool(mesh.leafy[own].any())), own


def _pack_levels(levels: Sequence[Mesh]) -> tuple[PackedLevel, ...]:
    kept = [levels[0]]
    for mesh in levels[1:]:
        if 0 < len(mesh.corners) < len(kept[-1].corners):
            kept.append(mesh)
    return tuple(map(_pack_level, kept))


def _pack_level(mesh: Mesh) -> PackedLevel:
    drawn = list(drawn_surfaces(mesh))
    slots = np.zeros((len(mesh.corners) + len(drawn), 3), CORNER)
    normals = mesh.corner_normals
    uv = mesh.corner_uv
    surfaces = []
    first = 1
    for material, own in drawn:
        factors = _material_factors(material)
        slots[first - 1].view(np.float32)[: len(factors)] = factors
        corners = slots[first : first + len(own)]
        corners["position"] = mesh.corners[own]
        corners["colour"] = to_bytes(np.sqrt(mesh.colours[own].clip(0)))
        corners["leafy"] = mesh.leafy[own, None]
        corners["uv"] = uv[own]
        corners["normal"][..., :3] = np.rint(32767 * normals[own].clip(-1, 1))
        for texture in material.textures:
            hash((texture.image, texture.image.size))  # both are kept, so the main thread need not work them out
        surfaces.append(PackedSurface(first, len(own), MaterialImages.of(material)))
        first += len(own) + 1
    return PackedLevel(slots, tuple(surfaces))


def _material_factors(material: SurfaceMaterial) -> tuple[float, ...]:
    """Return a material's numbers, in the order in which geometry.glsl reads them."""
    alpha_mode = list(AlphaMode).index(material.alpha_mode)
    normal_scale = material.normal_scale if material.normal_texture else 0.0
    return *material.colour, *material.emission, alpha_mode, material.metallic, material.roughness, normal_scale


def _pack_box(colour: Array) -> PackedLevel:
    corners = unit_box_vertices()[:, :3].reshape(-1, 3, 3)
    return _pack_level(Mesh(corners, np.broadcast_to(colour, corners.shape), np.zeros(len(corners), np.bool_)))
