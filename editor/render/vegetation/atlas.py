"""Packs an island's plant prototypes into textures: one pair for their meshes, and one for their impostors.

A mesh is cut into meshlets of a fixed size, and an instance is one meshlet of one plant. So one draw serves every
prototype, however many there are. A prototype that has a source has only its impostors here.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, CLEAR_DEPTH, DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.render.gl.textures import GpuTexture, odd_size
from pyrelago.editor.render.models.level_table import LevelTable
from pyrelago.editor.render.vegetation.culling import PROTOTYPE_SHAPE
from pyrelago.streaming.models.plants import IMPOSTOR_MIPMAPS, IMPOSTOR_PX, IMPOSTOR_VIEWS, foliage_bias
from pyrelago.streaming.vegetation import LoadedPrototype
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_PROTOTYPES
from pyrelago.world.io.mesh.triangles import Mesh

_MESHLET_CORNERS = 3 * 24
_MESHLETS_PER_ROW = 32


class PlantAtlas:
    """The meshlets and baked impostors of an island's plant prototypes, on the GPU."""

    def __init__(self, island: str, painter: Painter, models: Mapping[int, LoadedPrototype]) -> None:
        self.pool = pool = GpuPool(island)
        self.models = models
        self.corners = pool.vertices("meshes", a_corner=1).fill(np.arange(_MESHLET_CORNERS))
        """The vertex buffer of a meshlet, which holds only each corner's index."""
        self.shapes = np.zeros(MAX_PROTOTYPES, PROTOTYPE_SHAPE)
        """A `PROTOTYPE_SHAPE` for each prototype's index. The slot is -1 for those that are not loaded."""
        self.shapes["slot"] = -1
        positions = [np.zeros((0, _MESHLET_CORNERS, 4), np.float32)]
        colours = [np.zeros((0, _MESHLET_CORNERS, 4), np.uint8)]
        first = 0
        self._imported = [model.imported for model in models.values() if model.imported]
        self.first_imported_slot = len(models) - len(self._imported)
        """The prototypes that have sources take the last slots, in the order of `level_table`."""
        self.level_table = LevelTable([plant.model for plant in self._imported])
        for slot, index in enumerate(sorted(models, key=lambda index: bool(models[index].imported))):
            model = models[index]
            shape = self.shapes[index]
            height_m = model.prototype.traits.height_m
            shape["height"] = height_m
            shape["radius"] = model.radius_m
            shape["slot"] = slot
            shape["sway"] = 0.028 * height_m**0.4 * model.has_foliage
            shape["combustibility"] = model.prototype.traits.combustibility
            shape["foliage_bias"] = foliage_bias(height_m)
            for level, mesh in enumerate((*model.levels[:1], *model.levels[-1:])):
                position_texels, colour_texels = _meshlets(mesh, model)
                positions.append(position_texels)
                colours.append(colour_texels)
                shape["first"][level] = first
                shape["count"][level] = len(positions[-1])
                first += len(positions[-1])
        slots_per_row = odd_size(int(np.sqrt(len(models) / IMPOSTOR_VIEWS)))
        rows = odd_size(first // _MESHLETS_PER_ROW + 1)
        self.uniforms: dict[str, Any] = {
            "u_mesh_positions": pool.texture_from(
                "meshes", _as_texture(positions, rows), "rgba32f", interpolation="nearest"
            ),
            "u_mesh_colours": pool.texture_from("meshes", _as_texture(colours, rows), interpolation="nearest"),
            "u_first_imported_slot": float(self.first_imported_slot),
            "u_mesh_layout": (_MESHLET_CORNERS, _MESHLETS_PER_ROW, rows),
            "u_atlas_cells": (slots_per_row * IMPOSTOR_VIEWS, odd_size(len(models) // slots_per_row + 1)),
        }
        self._bake_impostors(painter)

    def _bake_impostors(self, painter: Painter) -> None:
        """Draw every prototype from each view into the impostors' textures of colours and of normals.

        The background is 0, so colour is premultiplied by coverage, and mipmaps do not darken the edges.
        """
        cells = [
            (shape["radius"], shape["height"], shape["slot"], view, meshlet)
            for shape in self.shapes[list(self.models)]
            for meshlet in range(shape["first"][0], shape["first"][0] + shape["count"][0])
            for view in range(IMPOSTOR_VIEWS)
        ]
        columns, rows = self.uniforms["u_atlas_cells"]
        instances = self.pool.instances("impostors", a_cell=4, a_meshlet=1).fill(np.array(cells))
        for name, define, channel in (("u_impostor_colours", "COLOURS", 0), ("u_impostor_normals", "NORMALS", 4)):
            target = RenderTarget(self.pool, "impostors", depth=True)
            painter.set_target(
                target.framebuffer((columns * IMPOSTOR_PX, rows * IMPOSTOR_PX)),
                DrawMode.OPAQUE,
                clear=CLEAR_COLOUR | CLEAR_DEPTH,
            )
            painter.draw("vegetation/impostor_bake", self.uniforms, self.corners, instances, defines=[define])
            painter.submit()
            target.texture.make_mipmaps(IMPOSTOR_MIPMAPS)
            self._write_imported(target.texture, channel)
            self.uniforms[name] = target.texture

    def _write_imported(self, texture: GpuTexture, first_channel: int) -> None:
        """Write four channels of the impostors that came baked."""
        columns, _ = self.uniforms["u_atlas_cells"]
        for slot, plant in enumerate(self._imported, self.first_imported_slot):
            row, column = divmod(slot * IMPOSTOR_VIEWS, columns)
            for level, texels in enumerate(plant.impostors):
                side = len(texels)
                texture.write(texels[..., first_channel : first_channel + 4], row * side, column * side, level=level)


def _meshlets(mesh: Mesh, model: LoadedPrototype) -> tuple[Array, Array]:
    """Return a mesh's corners as two arrays of texels, padded to whole meshlets.

    The first has the position and the packed normal. The second has the colour, leafiness and combustibility.
    """
    traits = model.prototype.traits
    upward_bias = mesh.leafy[:, None] * foliage_bias(traits.height_m)
    normals = mesh.normals + upward_bias * (0, 1, 0)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-6)
    count = 3 * len(mesh.corners)
    positions = np.zeros((-(-count // _MESHLET_CORNERS) * _MESHLET_CORNERS, 4), np.float32)
    colours = np.zeros(positions.shape, np.uint8)
    positions[:count, :3] = mesh.corners.reshape(-1, 3)
    positions[:count, 3] = np.repeat(np.round(63 * normals + 64) @ (1, 128, 128 * 128), 3)
    colours[:count, :3] = 255 * mesh.colours.reshape(-1, 3) ** (1 / 2.2) + 0.5
    colours[:count, 3] = np.repeat(128 * mesh.leafy + math.ceil(127 * traits.combustibility), 3)
    return positions.reshape(-1, _MESHLET_CORNERS, 4), colours.reshape(-1, _MESHLET_CORNERS, 4)


def _as_texture(parts: list[Array], rows: int) -> Array:
    """Join arrays of meshlets, and lay them out as a texture with this many rows."""
    meshlets = np.concatenate(parts)
    padded = np.pad(meshlets, [(0, rows * _MESHLETS_PER_ROW - len(meshlets)), (0, 0), (0, 0)])
    return padded.reshape(-1, _MESHLETS_PER_ROW * _MESHLET_CORNERS, 4)
