"""Decoding a Draco-compressed mesh with DracoPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def decode_draco(data: bytes, max_triangles: int) -> tuple[NDArray[Any], dict[int, NDArray[Any]]]:
    """Return a mesh's faces, and its attributes by their ids."""
    import DracoPy

    mesh = DracoPy.decode(data)
    faces = np.asarray(mesh.faces).reshape(-1, 3)
    if len(faces) > max_triangles:
        raise ValueError("its compressed data holds more triangles than it says")
    return faces, {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
