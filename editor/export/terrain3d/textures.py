"""Writing an island's texture assets for Terrain3D, which needs them square and all of one size."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyrelago.editor.export.common.ground_textures import material_stems
from pyrelago.editor.export.common.maps import write_png
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.world.assets.ground.images import GroundImages, ground_images, ground_side
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import track_progress
from pyrelago.world.io.texels import resize_texels

_TILE_M_AT_SCALE_1 = 2.0
"""Terrain3D multiplies a position in metres by `uv_scale`, and by the control map's scale, which is 0.5 by default."""
_MAX_UV_SCALE = 2.0
_FULL_DETILING = 0.5
"""It turns each copy by up to this many turns either way."""
_WHITE = GroundImages(
    np.array([[(255, 255, 255, 128)]], np.uint8), np.array([[(128, 128, 255, 230)]], np.uint8), 4, 4, False, True
)


def write_texture_assets(job: ExportJob, folder: str, materials: Sequence[int], *, white: bool) -> list[dict[str, Any]]:
    """Write the images of some materials, and then perhaps a white one, and return each one's asset's properties."""
    world = job.world
    stems = material_stems(world)
    side = 1 << (max(ground_side(world.palette[index], world.art) for index in materials) - 1).bit_length()
    assets = [
        _write_asset(job, f"{folder}/{stems[index]}", ground_images(world.palette[index], world.art), side)
        for index in track_progress(materials, "Writing ground textures", job.progress)
    ]
    return [*assets, _write_asset(job, f"{folder}/other_materials", _WHITE, side)] if white else assets


def _write_asset(job: ExportJob, stem: str, images: GroundImages, side: int) -> dict[str, Any]:
    """A tile that is too small for Terrain3D, or is not square, is repeated to fill a square that it can take."""
    across = math.ceil(max(_TILE_M_AT_SCALE_1 / _MAX_UV_SCALE, images.tile_depth_m) / images.tile_m - 1e-6)
    width_m = across * images.tile_m
    down = round(width_m / images.tile_depth_m)
    albedo = _repeated(images.colour, across, down, side, srgb=True)
    normal = _repeated(images.normal, across, down, side, srgb=False)
    return {
        "albedo_texture": write_png(job.staging, f"{stem}_alb_ht.png", albedo),
        "normal_texture": write_png(job.staging, f"{stem}_nrm_rgh.png", normal),
        "uv_scale": _TILE_M_AT_SCALE_1 / width_m,
        "detiling_rotation": _FULL_DETILING * images.turns,
        "detiling_shift": _FULL_DETILING * (not images.regular),
    }


def _repeated(texels: Array, across: int, down: int, side: int, *, srgb: bool) -> Array:
    tile = resize_texels(texels, (math.ceil(side / across), math.ceil(side / down)), srgb=srgb)
    return resize_texels(np.tile(tile, (down, across, 1)), (side, side), srgb=srgb)
