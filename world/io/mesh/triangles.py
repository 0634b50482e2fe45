"""A mesh as plain arrays of triangles, with their materials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.materials import GAMMA, PLAIN, SurfaceMaterial

_ARRAYS = "corners", "colours", "leafy", "smooth_normals", "uv", "material_indices"
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles that share no vertices, wound anticlockwise from outside, in metres from the model's base."""

    corners: Array
    """Triangles × 3 × (x, y, z)."""
    colours: Array
    """Triangles × 3 × linear (red, green, blue), from 0 to 1. The material's colour is multiplied by them."""
    leafy: Array
    """For each triangle, whether it is foliage."""
    smooth_normals: Array | None = None
    """Triangles × 3 × (x, y, z). Without them the mesh is shaded flat."""
    uv: Array | None = None
    """Triangles × 3 × (across, down), where a texture runs from 0 to 1."""
    material_indices: Array | None = None
    """For each triangle, its place in `materials`. Without them all have the first."""
    materials: tuple[SurfaceMaterial, ...] = (PLAIN,)

    @classmethod
    def concatenate(cls, parts: Sequence[Mesh]) -> Mesh:
        """Return one mesh with the triangles of all the parts. Equal materials become one."""
        materials = tuple(dict.fromkeys(material for part in parts for material in part.materials))
        numbers = {material: index for index, material in enumerate(materials)}
        indices = (np.array([numbers[one] for one in part.materials])[part.triangle_materials] for part in parts)
        is_smooth = any(part.smooth_normals is not None for part in parts)
        has_uv = any(part.uv is not None for part in parts)
        return cls(
            np.concatenate([part.corners for part in parts]),
            np.concatenate([part.colours for part in parts]),
            np.concatenate([part.leafy for part in parts]),
            np.concatenate([part.corner_normals for part in parts]) if is_smooth else None,
            np.concatenate([part.corner_uv for part in parts]) if has_uv else None,
            np.concatenate(list(indices)).astype(np.int32) if len(materials) > 1 else None,
            materials,
        )

    @property
    def is_plain(self) -> bool:
        """Whether it has only vertex colours and flat shading, as built-in shapes do."""
        return self.materials == (PLAIN,) and self.smooth_normals is None

    @property
    def normals(self) -> Array:
        """The unit normal of each triangle."""
        return _unit(_cross_products(self.corners))

    @property
    def areas(self) -> Array:
        """The area of each triangle."""
        return np.asarray(np.linalg.norm(_cross_products(self.corners), axis=1) / 2)

    @property
    def corner_normals(self) -> Array:
        """The unit normal at each corner: the artist's, or else the triangle's."""
        if self.smooth_normals is None:
            return np.broadcast_to(self.normals[:, None], self.corners.shape)
        return self.smooth_normals

    @property
    def corner_uv(self) -> Array:
        """The texture coordinates at each corner, which are 0 if it has none."""
        return np.zeros((len(self.corners), 3, 2), np.float32) if self.uv is None else self.uv

    @property
    def triangle_materials(self) -> Array:
        """The index of each triangle's material."""
        return np.zeros(len(self.corners), np.int32) if self.material_indices is None else self.material_indices

    @property
    def nbytes(self) -> int:
        """The memory that its arrays take. Images are left out, since meshes share them."""
        return sum(array.nbytes for array in self.arrays().values())

    def select(self, triangles: Array) -> Mesh:
        """Return the triangles that a mask or some indices choose."""
        arrays = {name: array[triangles] for name, array in self.arrays().items()}
        return Mesh(**arrays, materials=self.materials)

    def by_material(self) -> Iterator[tuple[SurfaceMaterial, Mesh]]:
        """Yield each material that is used, with a mesh that has its triangles and no other material."""
        indices = self.triangle_materials
        for index in np.unique(indices).tolist():
            material = self.materials[index]
            yield material, replace(self.select(indices == index), material_indices=None, materials=(material,))

    def transformed(self, matrix: ArrayLike, offset: ArrayLike = 0) -> Mesh:
        """Return the mesh scaled by a number or by one for each axis, or multiplied by a 3 × 3 matrix, and then moved.

        Its normals follow, and a mirrored mesh keeps its outside out.
        """
        basis = np.asarray(matrix, float)
        basis = basis if basis.ndim == 2 else np.eye(3) * basis
        mesh = replace(self, corners=(self.corners @ basis.T + np.asarray(offset)).astype(np.float32))
        handedness = -1 if np.linalg.det(basis) < 0 else 1
        if self.smooth_normals is not None:
            cofactors = np.cross(basis.T[[1, 2, 0]], basis.T[[2, 0, 1]])
            cofactors *= handedness / max(abs(cofactors).max(), 1e-300)
            mesh = replace(mesh, smooth_normals=_unit(self.smooth_normals @ cofactors).astype(np.float32))
        arrays = {name: array[:, ::handedness] if array.ndim == 3 else array for name, array in mesh.arrays().items()}
        return Mesh(**arrays, materials=self.materials)

    def surface_colours(self) -> Array:
        """Return about the linear colour that is seen near each corner, with its material's colour and texture."""
        factors = np.array([material.colour[:3] for material in self.materials], np.float32)
        colours = self.colours * factors[self.triangle_materials][:, None]
        for index, material in enumerate(self.materials):
            if material.colour_texture and self.uv is not None:
                own = self.triangle_materials == index
                inset = (self.uv[own] + self.uv[own].mean(1, keepdims=True)) / 2  # an atlas has other colours at edges
                colours[own] *= (material.colour_texture.sample(inset)[..., :3] / np.float32(255)) ** GAMMA
        return np.asarray(colours)

    def arrays(self) -> dict[str, Array]:
        """Return the arrays that it has, by the names of their fields."""
        return {name: array for name in _ARRAYS if (array := getattr(self, name)) is not None}


def unique_rows(*columns: Array) -> tuple[Array, Array]:
    """Return the index of the first of each set of equal rows, in order, and the set that each row is in.

    A row is the same row of all the arrays, side by side.
    """
    count = len(columns[0])
    if not count:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    rows = np.hstack([np.ascontiguousarray(column + 0).reshape(count, -1).view(np.uint8) for column in columns])
    words = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4))).view(np.uint32)
    hashes = np.zeros(count, np.uint64)  # NumPy sorts whole rows slowly, and holds the interpreter's lock meanwhile
    for word in words.T:
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ word) * _HASH_FACTOR
    order = np.argsort(hashes)
    starts = np.r_[True, (words[order[1:]] != words[order[:-1]]).any(1)]
    first_of = np.empty(count, np.int64)
    first_of[order] = np.minimum.reduceat(order, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    is_first = first_of == np.arange(count)
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first_of]


def _cross_products(corners: Array) -> Array:
    return np.asarray(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))
