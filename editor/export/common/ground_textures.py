"""Writing the images of the ground's materials, for an engine's own terrain shader."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from pyrelago.editor.export.common.maps import escape_tile_numbers
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import file_stems
from pyrelago.world.assets.ground.images import GroundImages, ground_files, ground_images
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import track_progress
from pyrelago.world.io.images import ImageFile, encode_png
from pyrelago.world.model.world import World
from pyrelago.world.terrain.palette import Material

TEXTURES_FOLDER = "textures"


def material_stems(world: World) -> list[str]:
    """Return a stem for the names of each material's files."""
    return [escape_tile_numbers(stem) for stem in file_stems((one.name for one in world.palette), "material")]


def write_ground_textures(job: ExportJob, materials: Iterable[int]) -> dict[str, dict[str, Any]]:
    """Write the two images of some materials, where islands share them, and return their entries by name."""
    stems = material_stems(job.world)
    entries = {}
    for index in track_progress(list(materials), "Writing ground textures", job.progress):
        material = job.world.palette[index]
        if material.texture:
            images = ground_images(material, job.world.art)
            files = list(map(_as_png, (images.colour, images.normal), ground_files(material, job.world.art)))
        else:
            images, files = _generated(material)
        names = {kind: f"{TEXTURES_FOLDER}/{stems[index]}-{kind}.png" for kind in ("colour", "normal")}
        for name, data in zip(names.values(), files, strict=True):
            job.staging.write(name, data)
        entries[material.name] = names | tiling_of(images)
    return entries


def tiling_of(images: GroundImages) -> dict[str, Any]:
    """Return how a material's images are laid, as `level.json` has it."""
    sizes = {"tile_m": float(images.tile_m), "tile_depth_m": float(images.tile_depth_m)}
    return sizes | {"turns": images.turns, "regular": images.regular}


@lru_cache(maxsize=8)
def _generated(material: Material) -> tuple[GroundImages, list[bytes]]:
    images = ground_images(material, {})
    return images, [encode_png(images.colour), encode_png(images.normal)]


def _as_png(texels: Array, source: ImageFile | None) -> bytes:
    """Return the team's own file if it is a PNG that needed nothing added."""
    is_unchanged = source and source.format == "PNG" and np.array_equal(source.decode(), texels)
    return source.data if source and is_unchanged else encode_png(texels)
