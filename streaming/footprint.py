"""An estimate of the peak memory that streaming an island takes, made without loading it."""

import math

import numpy as np

from pyrelago.streaming.budget import MemoryType
from pyrelago.streaming.ranges import PLANT_RADIUS_M, StreamingRange
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import box_blur
from pyrelago.world.core.layer import LAYER_KINDS
from pyrelago.world.model.island import Island
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

TEXEL_BYTES = 20
"""The bytes that one terrain sample takes on the GPU, over all of the terrain's textures. A near one has 1 more."""
_WATER_TEXEL_BYTES = 8
_WATER_OVERVIEW_BYTES = 16
"""What rivers, lakes or holes add to each sample on the GPU, and to each of the overview's in main memory."""


def peak_footprint(island: Island) -> dict[MemoryType, int]:
    """Estimate the most bytes that an island's streamed terrain and plants take, from the sizes of its files.

    The camera is tried at the island's middle and in its densest woods. What else a game needs is not counted.
    """
    grid = island.grid
    plant_counts = np.zeros(chunk_counts(grid))
    for key, chunk in island.plants.chunks.items():
        plant_counts[key] = chunk.shape[0]
    rows, columns = plant_counts.shape
    densest = divmod(int(box_blur(plant_counts, math.ceil(PLANT_RADIUS_M / CHUNK_M)).argmax()), columns)

    region_range = StreamingRange.for_regions(grid)
    chunk_range = StreamingRange.for_chunks(grid)
    region_bytes = 0
    plant_bytes = 0
    for camera in (densest, (rows // 2, columns // 2)):
        keys = region_range.wanted_tiles(camera)
        regions = (layer.regions.get(key) for key in keys for layer in island.layers.values())
        region_bytes = max(region_bytes, sum(region.nbytes for region in regions if region))
        plants = int(sum(plant_counts[key] for key in chunk_range.wanted_tiles(camera)))
        plant_bytes = max(plant_bytes, plants * PLANT_INSTANCE.itemsize)

    near_samples = math.prod(min(region_range.max_tiles_across * grid.region_side, side) for side in grid.shape)
    overview_samples = math.prod(grid.overview_shape)
    layers = (layer for name, layer in island.layers.items() if name in LAYER_KINDS or layer.regions)
    has_water = bool(island.water.regions or island.holes.regions)
    sample_bytes = sum(layer.kind.blank((1,)).nbytes for layer in layers) + _WATER_OVERVIEW_BYTES * has_water
    overview_bytes = overview_samples * sample_bytes
    texel_bytes = TEXEL_BYTES + _WATER_TEXEL_BYTES * has_water
    return {
        MemoryType.GPU: texel_bytes * (near_samples + overview_samples) + near_samples + plant_bytes,
        MemoryType.RAM: region_bytes + overview_bytes + plant_bytes,
    }
