"""An island's prototypes on the GPU: their meshes in one pair of textures, and their impostors in another.

A mesh is cut into meshlets of a fixed size, and an instance is one meshlet of one plant. So one draw serves every
prototype, however many there are.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyrelago.editor.render.gl.painter import CLEAR_COLOUR, CLEAR_DEPTH, DrawMode, Painter
from pyrelago.editor.render.gl.resources import GpuPool, odd_size
from pyrelago.editor.render.gl.targets import RenderTarget
from pyrelago.editor.render.vegetation.culling import PROTOTYPE_SHAPE
from pyrelago.streaming.vegetation import LoadedPrototype
from pyrelago.world.assets.meshes import Mesh
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_PROTOTYPES

_MESHLET_CORNERS = 3 * 24
_MESHLETS_A_ROW = 32
_VIEWS = 4
"""An impostor is drawn from 0°, 30°, 60° and 90° above the horizon. plants.glsl has this too."""
_CELL_PX = 64
_MIPMAPS = 4
_LOW_M = 2.5


class PlantAtlas:
    def __init__(self, island: str, painter: Painter, models: Mapping[int, LoadedPrototype]) -> None:
        self.pool = pool = GpuPool(island)
        self.models = models
        self.corners = pool.vertices("meshes", a_corner=1).fill(np.arange(_MESHLET_CORNERS))
        self.shapes = np.zeros(MAX_PROTOTYPES, PROTOTYPE_SHAPE)
        self.shapes["slot"] = -1
        places = [np.zeros((0, _MESHLET_CORNERS, 4), np.float32)]
        paints = [np.zeros((0, _MESHLET_CORNERS, 4), np.uint8)]
        first = 0
        for slot, (index, model) in enumerate(models.items()):
            shape = self.shapes[index]
            fine = model.levels[0]
            height_m = model.prototype.traits.height_m
            shape["height"] = height_m
            shape["radius"] = np.hypot(fine.corners[..., 0], fine.corners[..., 2]).max()
            shape["slot"] = slot
            shape["supple"] = 0.028 * height_m**0.4 * fine.leafy.any()
            shape["combustibility"] = model.prototype.traits.combustibility
            for level, mesh in enumerate((fine, model.levels[-1])):
                placed, painted = _meshlets(mesh, model)
                places.append(placed)
                paints.append(painted)
                shape["first"][level] = first
                shape["count"][level] = len(places[-1])
                first += len(places[-1])
        slots_a_row = odd_size(int(np.sqrt(len(models) / _VIEWS)))
        rows = odd_size(first // _MESHLETS_A_ROW + 1)
        self.uniforms: dict[str, Any] = {
            "u_mesh_places": pool.texture_from("meshes", _in_rows(places, rows), "rgba32f", interpolation="nearest"),
            "u_mesh_paints": pool.texture_from("meshes", _in_rows(paints, rows), interpolation="nearest"),
            "u_mesh_layout": (_MESHLET_CORNERS, _MESHLETS_A_ROW, rows),
            "u_atlas_cells": (slots_a_row * _VIEWS, odd_size(len(models) // slots_a_row + 1)),
        }
        self._photograph(painter)

    def _photograph(self, painter: Painter) -> None:
        """Colour is premultiplied by cover, since the background is 0, so mipmaps do not darken the edges."""
        rows = [
            (shape["radius"], shape["height"], shape["slot"], view, meshlet)
            for shape in self.shapes[list(self.models)]
            for meshlet in range(shape["first"][0], shape["first"][0] + shape["count"][0])
            for view in range(_VIEWS)
        ]
        columns, lines = self.uniforms["u_atlas_cells"]
        sitters = self.pool.instances("impostors", a_cell=4, a_meshlet=1).fill(np.array(rows))
        for name, define in (("u_impostor_colours", "COLOURS"), ("u_impostor_normals", "NORMALS")):
            target = RenderTarget(self.pool, "impostors", depth=True)
            painter.set_target(
                target.framebuffer((columns * _CELL_PX, lines * _CELL_PX)),
                DrawMode.OPAQUE,
                clear=CLEAR_COLOUR | CLEAR_DEPTH,
            )
            painter.draw("flat", self.uniforms, self.corners, sitters, defines=[define], vertex="portrait")
            painter.submit()
            target.texture.make_mipmaps(_MIPMAPS)
            self.uniforms[name] = target.texture


def _meshlets(mesh: Mesh, model: LoadedPrototype) -> tuple[Array, Array]:
    """Two texels a corner: its place with its packed normal, and its colour with its fuel. The rest is padding."""
    traits = model.prototype.traits
    softness = mesh.leafy[:, None] * (2.2 if traits.height_m < _LOW_M else 0.35)  # foliage is lit as a mass
    normals = mesh.normals + softness * (0, 1, 0)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-6)
    count = 3 * len(mesh.corners)
    places = np.zeros((-(-count // _MESHLET_CORNERS) * _MESHLET_CORNERS, 4), np.float32)
    paints = np.zeros(places.shape, np.uint8)
    places[:count, :3] = mesh.corners.reshape(-1, 3)
    places[:count, 3] = np.repeat(np.round(63 * normals + 64) @ (1, 128, 128 * 128), 3)
    paints[:count, :3] = 255 * mesh.colours.reshape(-1, 3) ** (1 / 2.2) + 0.5
    paints[:count, 3] = np.repeat(128 * mesh.leafy + math.ceil(127 * traits.combustibility), 3)
    return places.reshape(-1, _MESHLET_CORNERS, 4), paints.reshape(-1, _MESHLET_CORNERS, 4)


def _in_rows(parts: list[Array], rows: int) -> Array:
    meshlets = np.concatenate(parts)
    padded = np.pad(meshlets, [(0, rows * _MESHLETS_A_ROW - len(meshlets)), (0, 0), (0, 0)])
    return padded.reshape(-1, _MESHLETS_A_ROW * _MESHLET_CORNERS, 4)
