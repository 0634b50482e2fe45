"""The meshes of plants and prefabs, as the add-on's scenery/looks.gd reads them."""

from pathlib import Path
from typing import Any

import numpy as np

from pyrelago.editor.export.godot.resource import Vectors, write_resource
from pyrelago.world.arrays import Array
from pyrelago.world.meshes import Mesh, read_levels
from pyrelago.world.model import World
from pyrelago.world.objects import Placement, key_of
from pyrelago.world.piece_meshes import mesh_of, pieces_of
from pyrelago.world.prefab import Finish, Part


class Models:
    """It writes each when it is first asked for."""

    def __init__(self, world: World, folder: Path) -> None:
        self._world, self._folder = world, folder
        self._written: set[str] = set()

    def of_plant(self, number: int) -> str:
        name, prototype = f"plant_{number}", self._world.prototypes[number]
        if name not in self._written:
            self._write(name, [_plant(mesh, prototype.traits.combustibility) for mesh in read_levels(prototype)])
        return name

    def of_placement(self, placement: Placement) -> str:
        lacking = f"_{key_of(' '.join(sorted(placement.missing))):08x}" if placement.missing else ""
        if (name := f"prop_{placement.prefab}{lacking}") not in self._written:
            parts = [part for part in self._world.kit[placement.prefab].parts if part.id not in placement.missing]
            levels = range(2 if self._world.kit[placement.prefab].models else 1)
            self._write(name, [self._prop(parts, level) for level in levels])
        return name

    def _prop(self, parts: list[Part], level: int) -> dict[str, Any]:
        listed = ((row, piece) for row, part in enumerate(parts) for piece in pieces_of(part))
        pieces = [(row, piece, *mesh_of(piece, self._world.kit, level)) for row, piece in listed]
        whose = [np.broadcast_to((row, list(Finish).index(piece.finish)), uv.shape) for row, piece, _, uv in pieces]
        _, _, meshes, uvs = zip(*pieces, strict=True)
        return _level(Mesh.joined(meshes), uv=np.concatenate(uvs), uv2=np.concatenate(whose))

    def _write(self, name: str, levels: list[dict[str, Any]]) -> None:
        write_resource(self._folder / f"{name}.res", {"levels": levels})
        self._written.add(name)


def _plant(mesh: Mesh, combustibility: float) -> dict[str, Any]:
    uv = np.full((len(mesh.corners), 3, 2), combustibility)
    uv[..., 0] = 0.1 + 0.8 * (0.618 * np.arange(len(uv))[:, None] % 1)
    return _level(mesh, uv=uv)


def _level(mesh: Mesh, **more: Array) -> dict[str, Any]:
    """Godot's front faces are clockwise. Its vertex colours have 8 bits, so they are given a gamma of 2."""
    normals = np.broadcast_to(mesh.normals[:, None], mesh.corners.shape)
    colours = np.dstack([np.sqrt(mesh.colours), np.broadcast_to(mesh.leafy[:, None], mesh.corners.shape[:2])])
    arrays = {"vertices": mesh.corners, "normals": normals, "colours": colours, **more}
    return {name: Vectors(values[:, ::-1], are_colours=name == "colours") for name, values in arrays.items()}
