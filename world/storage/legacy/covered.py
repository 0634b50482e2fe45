"""The records in which formats 1 to 9 kept the ground and the plants that each path had replaced."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.storage.files.array_file import COVERED_ARRAYS, ArrayFile
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.vegetation.plants import PACKED_PLANT

PATH_SAMPLE = np.dtype(
    [("row", "<u2"), ("column", "<u2"), ("old_m", "<f4"), ("laid_m", "<f4"), ("old", "u1"), ("laid", "u1")]
)
"""A sample that a path changed: its height and its material, before and after."""
CLEARED_PLANT = np.dtype([("row", "<u2"), ("column", "<u2"), *PACKED_PLANT.descr])
"""A plant that a path removed, with the row and column of its chunk."""
COVERED_DTYPES = PATH_SAMPLE, CLEARED_PLANT


class Covered(NamedTuple):
    """What one path had replaced, with indices into the world's own materials and prototypes."""

    samples: Array
    plants: Array


CoveredReaders = dict[str, dict[str, Callable[[], Covered]]]
"""By the island's id and the path's, a function that reads what the path had replaced, or raises `InputError`."""


def read_covered(file: ArrayFile, legend: IdLegend) -> Covered:
    """Read a path's file of format 9. What has a material or a prototype that the world lacks is not put back."""
    samples, plants = (
        file.read_records(name, dtype).copy() if name in file.header.arrays else np.empty(0, dtype)
        for name, dtype in zip(COVERED_ARRAYS, COVERED_DTYPES, strict=True)
    )
    materials, prototypes = (np.array([*table, -1]) for table in file.legend.tables_to(legend))
    old, laid = (materials.take(samples[field], mode="clip") for field in ("old", "laid"))
    is_known = (old >= 0) & (laid >= 0)
    samples["old"] = old * is_known
    samples["laid"] = laid * is_known
    indices = prototypes.take(plants["prototype"], mode="clip")
    plants["prototype"] = indices.clip(0)
    return Covered(samples, plants[indices >= 0])
