"""Packs an island's plant prototypes into textures: one pair for their meshes, and one for their impostors.

A mesh is cut into meshlets of a fixed size, and an instance is one meshlet of one plant. So one draw serves every
prototype, however many there are.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, CLEAR_DEPTH, DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.render.gl.textures import odd_size
from pyrelago.editor.render.vegetation.culling import PROTOTYPE_SHAPE
from pyrelago.streaming.vegetation import LoadedPrototype
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_PROTOTYPES
from pyrelago.world.io.mesh.triangles import Mesh

_MESHLET_CORNERS = 3 * 24
_MESHLETS_PER_ROW = 32
_VIEWS = 4
"""An impostor is drawn from 0°, 30°, 60° and 90° above the horizon. atlas.glsl has this too."""
_CELL_PX = 64
_MIPMAP_LEVELS = 4
_LOW_PLANT_M = 2.5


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
        for slot, (index, model) in enumerate(models.items()):
            shape = self.shapes[index]
            fine = model.levels[0]
            height_m = model.prototype.traits.height_m
            shape["height"] = height_m
            shape["radius"] = np.hypot(fine.corners[..., 0], fine.corners[..., 2]).max()
            shape["slot"] = slot
            shape["sway"] = 0.028 * height_m**0.4 * fine.leafy.any()
            shape["combustibility"] = model.prototype.traits.combustibility
            for level, mesh in enumerate((fine, model.levels[-1])):
                position_texels, colour_texels = _meshlets(mesh, model)
                positions.append(position_texels)
                colours.append(colour_texels)
                shape["first"][level] = first
                shape["count"][level] = len(positions[-1])
                first += len(positions[-1])
        slots_per_row = odd_size(int(np.sqrt(len(models) / _VIEWS)))
        rows = odd_size(first // _MESHLETS_PER_ROW + 1)
        self.uniforms: dict[str, Any] = {
            "u_mesh_positions": pool.texture_from(
                "meshes", _as_texture(positions, rows), "rgba32f", interpolation="nearest"
            ),
            "u_mesh_colours": pool.texture_from("meshes", _as_texture(colours, rows), interpolation="nearest"),
            "u_mesh_layout": (_MESHLET_CORNERS, _MESHLETS_PER_ROW, rows),
            "u_atlas_cells": (slots_per_row * _VIEWS, odd_size(len(models) // slots_per_row + 1)),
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
            for view in range(_VIEWS)
        ]
        columns, rows = self.uniforms["u_atlas_cells"]
        instances = self.pool.instances("impostors", a_cell=4, a_meshlet=1).fill(np.array(cells))
        for name, define in (("u_impostor_colours", "COLOURS"), ("u_impostor_normals", "NORMALS")):
            target = RenderTarget(self.pool, "impostors", depth=True)
            painter.set_target(
                target.framebuffer((columns * _CELL_PX, rows * _CELL_PX)),
                DrawMode.OPAQUE,
                clear=CLEAR_COLOUR | CLEAR_DEPTH,
            )
            painter.draw("vegetation/impostor_bake", self.uniforms, self.corners, instances, defines=[define])
            painter.submit()
            target.texture.make_mipmaps(_MIPMAP_LEVELS)
            self.uniforms[name] = target.texture


def _meshlets(mesh: Mesh, model: LoadedPrototype) -> tuple[Array, Array]:
    """Return a mesh's corners as two arrays of texels, padded to whole meshlets.

    The first has the position and the packed normal. The second has the colour, leafiness and combustibility.
    """
    traits = model.prototype.traits
    upward_bias = mesh.leafy[:, None] * (2.2 if traits.height_m < _LOW_PLANT_M else 0.35)  # foliage is lit as a mass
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
