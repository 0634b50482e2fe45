"""The records in which formats 1 to 9 kept the ground and the plants that each path had replaced."""

import numpy as np

from pyrelago.world.vegetation.plants import PACKED_PLANT

PATH_SAMPLE = np.dtype(
    [("row", "<u2"), ("column", "<u2"), ("old_m", "<f4"), ("laid_m", "<f4"), ("old", "u1"), ("laid", "u1")]
)
"""A sample that a path changed: its height and its material, before and after."""
CLEARED_PLANT = np.dtype([("row", "<u2"), ("column", "<u2"), *PACKED_PLANT.descr])
"""A plant that a path removed, with the row and column of its chunk."""
COVERED_DTYPES = PATH_SAMPLE, CLEARED_PLANT
COVERED_GROUND = COVERED_DTYPES.index(PATH_SAMPLE)
COVERED_PLANTS = COVERED_DTYPES.index(CLEARED_PLANT)
