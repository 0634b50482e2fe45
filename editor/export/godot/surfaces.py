"""An imported model's triangles of one material, and its images, as the add-on's scenery/models.gd reads them."""

import io
from typing import Any

import numpy as np
from PIL import Image

from pyrelago.editor.export.godot.encoding import PackedVectors, Vector3
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.images import ImageFile, encode_png
from pyrelago.world.io.mesh.materials import SurfaceMaterial, Texture, Wrap
from pyrelago.world.io.mesh.triangles import Mesh, unique_rows

_GODOT_DECODERS = {"PNG": "PNG", "JPEG": "JPEG", "MPO": "JPEG", "WEBP": "WEBP"}
"""The decoder for each format that Godot reads in all its variants, by Pillow's name for it."""


def plain_surface(mesh: Mesh, **uv_arrays: Array) -> dict[str, Any]:
    """Return the surface of a mesh that has only vertex colours."""
    return {name: _packed(name, values) for name, values in (_corner_arrays(mesh) | _clockwise(uv_arrays)).items()}


def textured_surface(mesh: Mesh, uv2: Array) -> dict[str, Any]:
    """Return the surface of a mesh of one material. Corners that are alike in every way become one vertex."""
    arrays = _corner_arrays(mesh) | _clockwise({"uv": mesh.corner_uv, "uv2": uv2})
    rows = np.concatenate(list(arrays.values()), axis=2, dtype=np.float32).reshape(3 * len(mesh.corners), -1)
    firsts, indices = unique_rows(rows)
    vertices = {name: _packed(name, values.reshape(len(rows), -1)[firsts]) for name, values in arrays.items()}
    return vertices | {"indices": indices.astype(np.int32), "material": _material_data(mesh.materials[0])}


def image_data(image: ImageFile) -> dict[str, Any]:
    """Return an image's own bytes, or else a PNG of it if Godot would not decode those to the same texels."""
    if image.format in _GODOT_DECODERS and not _would_change_in_godot(image):
        return {"format": _GODOT_DECODERS[image.format], "bytes": np.frombuffer(image.data, np.uint8)}
    return {"format": "PNG", "bytes": np.frombuffer(encode_png(image.decode()), np.uint8)}


def _would_change_in_godot(image: ImageFile) -> bool:
    """Godot applies a PNG's gamma, which glTF says to ignore, and cannot read a JPEG that is meant for print."""
    with Image.open(io.BytesIO(image.data)) as opened:
        return opened.mode == "CMYK" or round(opened.info.get("gamma", 0.45), 2) != 0.45


def _material_data(material: SurfaceMaterial) -> dict[str, Any]:
    """Return a material's shader parameters, by their names in surface.gdshaderinc, and what chooses its shader."""
    textures = {
        name.removesuffix("_texture"): {
            "image": texture.image.checksum,
            "wrap": [list(Wrap).index(wrap) for wrap in texture.wrap],
            "nearest": texture.nearest,
        }
        for name, texture in material._asdict().items()
        if isinstance(texture, Texture)
    }
    factors = {
        "colour": Vector3(*material.colour[:3]),
        "opacity": float(material.colour[3]),
        "emission": Vector3(*material.emission),
        **{name: float(getattr(material, name)) for name in ("metallic", "roughness", "normal_scale", "alpha_cutoff")},
    }
    return {
        "factors": factors,
        "textures": textures,
        "alpha_mode": material.alpha_mode.value,
        "double_sided": material.double_sided,
    }


def _corner_arrays(mesh: Mesh) -> dict[str, Array]:
    """Godot's vertex colours have 8 bits, so they are given a gamma of 2. Their alpha says what is foliage."""
    colours = np.dstack([np.sqrt(mesh.colours), np.broadcast_to(mesh.leafy[:, None], mesh.corners.shape[:2])])
    return _clockwise({"vertices": mesh.corners, "normals": mesh.corner_normals, "colours": colours})


def _clockwise(arrays: dict[str, Array]) -> dict[str, Array]:
    """Reverse each triangle's corners, since Godot's front faces are clockwise."""
    return {name: values[:, ::-1] for name, values in arrays.items()}


def _packed(name: str, values: Array) -> PackedVectors:
    return PackedVectors(values, are_colours=name == "colours")
