"""The most memory that streaming an island takes, counted from its files' sizes with nothing loaded."""

import math

import numpy as np

from pyrelago.streaming.budget import MemoryType
from pyrelago.streaming.ranges import PLANT_RADIUS_M, StreamingRange
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import box_blur
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

TEXEL_BYTES = 20
"""Of one sample, in all the terrain's textures."""


def peak_footprint(island: Island) -> dict[MemoryType, int]:
    """Of its ground and its plants, with the camera in the middle or in the thickest woods. The rest is the game's."""
    grid = island.grid
    counts = np.zeros(chunk_counts(island.grid))
    for key, chunk in island.plants.chunks.items():
        counts[key] = chunk.shape[0]
    thickest = divmod(int(box_blur(counts, math.ceil(PLANT_RADIUS_M / CHUNK_M)).argmax()), counts.shape[1])
    regions = StreamingRange.for_regions(grid)
    overview = math.prod(grid.overview_shape)
    ram = 0
    plants = 0
    for camera in (thickest, (counts.shape[0] // 2, counts.shape[1] // 2)):
        held = (layer.regions.get(key) for key in regions.wanted_tiles(camera) for layer in island.layers.values())
        ram = max(ram, sum(region.nbytes for region in held if region))
        plants = max(
            plants,
            PLANT_INSTANCE.itemsize
            * int(sum(counts[key] for key in StreamingRange.for_chunks(grid).wanted_tiles(camera))),
        )
    near = math.prod(min(regions.max_tiles_across * grid.region_side, side) for side in grid.shape)
    overviews = overview * sum(layer.kind.blank((1,)).nbytes for layer in island.layers.values())
    return {MemoryType.GPU: TEXEL_BYTES * (near + overview) + plants, MemoryType.RAM: ram + overviews + plants}
