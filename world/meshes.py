"""A prototype's shape at each level of detail, and the binary glTF that holds it."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.limits import MAX_MESH_TRIANGLES
from pyrelago.world.prototype import Prototype


class Mesh(NamedTuple):
    """Separate triangles, anticlockwise from outside, in metres from the foot."""

    corners: Array
    """Triangles × 3 × (x, y, z)."""
    colours: Array
    """Triangles × 3 × linear (red, green, blue), from 0 to 1."""
    leafy: Array
    """For each triangle, whether it is foliage."""

    @classmethod
    def joined(cls, parts: Sequence[Mesh]) -> Mesh:
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    @property
    def normals(self) -> Array:
        """One for each triangle."""
        normals = np.cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0])
        return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12))


def to_glb(levels: Sequence[Mesh]) -> bytes:
    """The nodes are `lod0_solid`, `lod0_leaves`, `lod1_solid` and so on, from the finest down."""
    return nodes_to_glb(
        {
            f"lod{level}_{part}": Mesh(*(array[members] for array in mesh))
            for level, mesh in enumerate(levels)
            for part, members in (("solid", ~mesh.leafy), ("leaves", mesh.leafy))
            if members.any()
        }
    )


def nodes_to_glb(nodes: Mapping[str, Mesh]) -> bytes:
    import trimesh

    scene: Any = trimesh.Scene()
    for name, mesh in nodes.items():
        vertices, colours = mesh.corners.reshape(-1, 3), np.round(255 * mesh.colours.reshape(-1, 3).clip(0, 1))
        faces = np.arange(len(vertices)).reshape(-1, 3)
        geometry = trimesh.Trimesh(vertices, faces, vertex_colors=colours.astype(np.uint8), process=False)
        scene.add_geometry(geometry, node_name=name, geom_name=name)
    return bytes(scene.export(file_type="glb", include_normals=False))


def read_levels(prototype: Prototype) -> tuple[Mesh, ...]:
    """A prototype's meshes, finest first, scaled to its height."""
    data = prototype.mesh.read()
    try:
        levels = _parse(data)
    except Exception as error:  # the reader has no error of its own
        raise InputError(
            f"{prototype.mesh.source or prototype.traits.name} is not a mesh that can be used: {error}. Replace it."
        ) from error
    scale = prototype.traits.height_m / levels[0].corners[..., 1].max()
    return tuple(mesh._replace(corners=(mesh.corners * scale).astype(np.float32)) for mesh in levels)


def _parse(data: bytes) -> list[Mesh]:
    import trimesh

    scene: Any = trimesh.load_scene(io.BytesIO(data), file_type="glb", process=False)  # a stream has no folder to read
    parts: dict[int, list[Mesh]] = {}
    triangles = 0
    for node in sorted(scene.graph.nodes_geometry):
        transform, name = scene.graph[node]
        geometry, level = scene.geometry[name], re.match(r"lod(\d)", str(node))
        if (triangles := triangles + len(geometry.faces)) > MAX_MESH_TRIANGLES:
            raise ValueError(f"it has more than the limit of {MAX_MESH_TRIANGLES:,} triangles")
        visual = geometry.visual.to_color() if geometry.visual.kind == "texture" else geometry.visual
        faces, vertices = np.asarray(geometry.faces), np.asarray(geometry.vertices)
        colours = np.broadcast_to(np.asarray(visual.vertex_colors)[..., :3], vertices.shape).astype(np.float32) / 255
        corners = (vertices @ transform[:3, :3].T + transform[:3, 3])[faces]
        leafy = np.full(len(faces), str(node).endswith("leaves"))
        parts.setdefault(int(level[1]) if level else 0, []).append(Mesh(corners, colours[faces], leafy))
    levels = [Mesh.joined(parts[level]) for level in sorted(parts)]
    if not levels or not all(np.isfinite(mesh.corners).all() for mesh in levels):
        raise ValueError("it has no triangles, or corners that are not numbers")
    if not levels[0].corners[..., 1].max() > 0:
        raise ValueError("none of it is above its foot")
    return levels
