"""A mesh as plain arrays of coloured triangles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array


class Mesh(NamedTuple):
    """Coloured triangles that share no vertices, wound anticlockwise from outside, in metres from the model's base."""

    corners: Array
    """Triangles × 3 × (x, y, z)."""
    colours: Array
    """Triangles × 3 × linear (red, green, blue), from 0 to 1."""
    leafy: Array
    """For each triangle, whether it is foliage."""

    @classmethod
    def concatenate(cls, parts: Sequence[Mesh]) -> Mesh:
        """Return one mesh with the triangles of all the parts."""
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    @property
    def normals(self) -> Array:
        """The unit normal of each triangle."""
        normals = np.cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0])
        return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12))
