"""One sloping terrain for tests, and writers of files that hold it."""

import numpy as np
from rasterio import Affine

from pyrelago.world import heightmap_world
from tests.support import write_raster

RAMP = (20 + np.arange(65) + np.arange(33)[:, None] / 4).astype(np.float32)
CORNER = Affine(2, 0, 500_000, 0, -2, 4_000_000)
UTM = "EPSG:32616"
CODES = np.rint(RAMP * 655.35).astype(np.uint16)
"""The ramp as 16-bit codes, for a range of 0 to 100 m."""


def write_map(path, values=RAMP, **options):
    """Write a raster with the ramp's coordinates, and return its path."""
    return write_raster(path, values, **{"transform": CORNER, "crs": UTM, **options})


def ramp_world(folder, **options):
    """Return a world whose island is the georeferenced ramp."""
    return heightmap_world(write_map(folder / "ground.tif"), material="dry-grass", **options)


def read_heights(path, **options):
    """Return the heights of the island that a heightmap makes, and the warnings as one text."""
    warnings = []
    world = heightmap_world(path, material="rock", warn=warnings.append, **options)
    return world.island().height.read(), " ".join(warnings)


def write_tiles(
    folder, values, size, name="land_x{x}_y{y}.png", overlap=1, from_south=False, transform=None, **options
):
    """Write values as tiles of `size` rows and columns plus the overlap. With a transform, each is georeferenced."""
    folder.mkdir(exist_ok=True)
    tops, lefts = (range(0, side - overlap, step) for side, step in zip(values.shape, size, strict=False))
    for y, top in enumerate(tops):
        for x, left in enumerate(lefts):
            path = folder / name.format(x=x, y=len(tops) - 1 - y if from_south else y)
            tile = values[top : top + size[0] + overlap, left : left + size[1] + overlap]
            if path.suffix == ".r16":
                tile.tofile(path)
            else:
                placed = {"transform": transform @ Affine.translation(left, top)} if transform else {}
                write_raster(path, tile, **placed, **options)
    return folder
