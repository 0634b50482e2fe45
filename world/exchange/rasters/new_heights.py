"""Reading a newer heightmap for an island, which is placed and cropped as the island's own was."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.rasters.aligning import (
    align_by_coordinates,
    align_raster,
    has_placeholder_coordinates,
)
from pyrelago.world.exchange.rasters.cropping import (
    CropOptions,
    IslandHeights,
    apply_shore,
    cut_heights,
    file_size_m,
    with_samples,
)
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import VOIDS_FILLED_NOTE, VOIDS_KEPT_NOTE
from pyrelago.world.io.raster.fitting.alignment import Alignment
from pyrelago.world.io.raster.fitting.spline import SPLINE_REACH, resample_heights
from pyrelago.world.io.raster.layers.heights import HeightOptions, check_heights, decode_heights
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.crop import CropBox, HeightmapCrop, Size
from pyrelago.world.terrain.shore import check_shore

_SAME_TERRAIN_TOLERANCE = 0.25
"""New heights that differ from the old by less than this share of their relief are the same terrain, reworked."""
_PROPORTION_TOLERANCE = 0.02


@dataclass(frozen=True)
class HeightImport:
    """The import of one file as an island's new heights."""

    raster: Raster
    island: Island
    true_grid: Grid
    """The island's grid at full size. For a preview, `island` is a small copy."""
    options: HeightOptions
    changes: CropOptions
    """What is to differ from the crop that the island remembers."""
    stretch: bool
    progress: Progress

    def run(self, warn: Warn) -> IslandHeights:
        """Return the new heights, which are NaN where the file has none, with their georeference and crop."""
        as_extract_warnings: list[str] = []
        as_extract = self._read_as_extract(as_extract_warnings.append)
        if as_extract is None:
            return self._read(warn)
        warnings: list[str] = []
        try:
            heights = self._read(warnings.append)
        except InputError:
            heights = as_extract
        if self._difference(as_extract.values) <= self._difference(heights.values):
            heights = as_extract
            warnings = as_extract_warnings
        for warning in warnings:
            warn(warning)
        return heights

    def remembered_box(self) -> CropBox | None:
        """Return where on this file the island's crop lies, or None if it has none or the file gives no way to tell."""
        info = self.raster.info
        old = self._old_crop
        if self.stretch or not (old.box and old.file_size_m):
            return None
        if self._alignment:
            corners = self._alignment.control_points[::-1, (0, 0, -1, -1), (0, -1, -1, 0)].T
            corners = corners * self._size_m / np.maximum((info.columns - 1, info.rows - 1), 1)
            east, south = corners[1] - corners[0], corners[3] - corners[0]
            turn_deg = round(math.degrees(math.atan2(east[1], east[0])), 6) % 360
            return CropBox.around(corners.mean(0), math.hypot(*east), math.hypot(*south), turn_deg)
        if _has_proportions(self._size_m, old.file_size_m):
            across, down = np.divide(self._size_m, old.file_size_m).tolist()
            east_m, south_m, width_m, depth_m, turn_deg = old.box
            return CropBox(east_m * across, south_m * down, width_m * across, depth_m * down, turn_deg)
        return old.box if info.extent_m else None

    @property
    def _old_crop(self) -> HeightmapCrop:
        return self.island.crop or HeightmapCrop()

    @property
    def _old_heights(self) -> set[Layer]:
        """The island's heights, with its modifiers and without."""
        return {self.island.height, self.island.base.height}

    @property
    def _size_m(self) -> Size:
        return file_size_m(self.raster.info, self.true_grid.spacing_m)

    @cached_property
    def _coordinates(self) -> Alignment | None:
        """Where the file's coordinates put it, which may be wholly off the island."""
        return None if self.stretch else align_by_coordinates(self.raster.info, self.island)

    @property
    def _alignment(self) -> Alignment | None:
        """Where the file's coordinates put it, if that is on the island."""
        return None if not self._coordinates or self._coordinates.window(0).is_empty else self._coordinates

    def _read(self, warn: Warn) -> IslandHeights:
        given = {"sea_level_m": self.changes.sea_level_m, "shore_m": self.changes.shore_m}
        crop = self._old_crop.replace(**{name: value for name, value in given.items() if value is not None})
        if self._alignment and not self.changes.moves_box:
            return self._read_by_coordinates(crop, warn)
        crop = self._with_box(crop, warn)
        if self._coordinates and not self.changes.moves_box:
            fitted = "cropped as before for the island" if crop.box else "stretched to the island"
            warn(f"{self.raster.info.path} is of another place. It was {fitted}, which takes its coordinates.")
        return self._read_box(crop, warn)

    def _with_box(self, crop: HeightmapCrop, warn: Warn) -> HeightmapCrop:
        """Return the crop with the box on this file that is to become the island, and the heights' scale for it."""
        info = self.raster.info
        old_box = self.remembered_box()
        if crop.box and not (old_box or self.stretch or self.changes.box_m is not None):
            raise InputError(
                f"The island was cropped from a file of other proportions than {info.path}. "
                "Give --crop for this one, or give --stretch to take all of it."
            )
        box = self.changes.box(self._size_m, old_box)
        extent_m = self.true_grid.extent_m
        if box and not _has_proportions(box.size_m, extent_m):
            warn(
                f"The crop is {box.width_m:,.0f} × {box.depth_m:,.0f} m, and is stretched to the island's "
                f"{extent_m[0]:,.0f} × {extent_m[1]:,.0f} m."
            )
        scale = crop.height_scale if bool(box) == bool(crop.box) else 1.0
        if box and not (old_box and math.isclose(box.width_m, old_box.width_m, rel_tol=1e-3)):
            is_resized = abs(box.width_m - extent_m[0]) > self.true_grid.spacing_m
            scale = extent_m[0] / box.width_m if info.extent_m and is_resized else 1.0
        return crop.replace(box=box, file_size_m=box and self._size_m, height_scale=scale)

    def _read_box(self, crop: HeightmapCrop, warn: Warn) -> IslandHeights:
        """Lay a box or the whole file on the island, which takes its coordinates, or keeps or loses its own."""
        info = self.raster.info
        own = self.island.georeference
        shape = self.island.grid.shape
        heights = cut_heights(self.raster, crop, shape, self.true_grid.extent_m, self.options, warn, self.progress)
        if heights.georeference and not (own and has_placeholder_coordinates(info)):
            return heights
        if own and self.changes.moves_box and not _is_same_box(crop.box, self.remembered_box()):
            warn(f"{info.path} has no coordinates and is cropped anew, so the island no longer has any.")
            own = None
        elif own and not any(_is_same_terrain(old, heights.values) for old in self._old_heights):
            warn(f"{info.path} is other terrain and has no coordinates, so the island no longer has any.")
            own = None
        return heights._replace(georeference=own and own.with_heights(1, self._sea_rise_m(crop)))

    def _read_by_coordinates(self, crop: HeightmapCrop, warn: Warn) -> IslandHeights:
        """Lay heights where their coordinates put them, scaled as the island's own were unless a range is given."""
        info = self.raster.info
        options = self.options
        assert self.island.georeference
        assert info.georeference
        check_shore(crop.shore_m, self.true_grid.extent_m)
        georeference = self.island.georeference.with_heights(1, self._sea_rise_m(crop))
        raster, alignment = align_raster(self.raster, self.island, False, SPLINE_REACH, warn)
        is_placed = alignment.georeferences is not None
        keeps_voids = is_placed and crop == self._old_crop
        heights = decode_heights(raster, options, warn, VOIDS_KEPT_NOTE if keeps_voids else VOIDS_FILLED_NOTE)
        samples = alignment.sample_heights(np.where(heights.void & keeps_voids, np.float32("nan"), heights.values))
        heights = with_samples(heights, samples, info, options) if is_placed else heights._replace(values=samples)
        scale, offset_m = 1.0, -crop.sea_level_m
        if options.range_m is None and not info.is_image:
            scale = georeference.height_scale / info.georeference.height_scale
            offset_m = georeference.height_offset_m - info.georeference.height_offset_m * scale
            if (scale, offset_m) not in ((1, 0), (1, -crop.sea_level_m)):
                warn(
                    f"The heights of {info.path} were scaled as the island's own were: "
                    f"× {scale:.4g}, {offset_m:+.4g} m."
                )
        values = heights.values * np.float32(scale) + np.float32(offset_m)
        is_void = np.isnan(values)
        if not is_void.all():
            check_heights(info.path, values[~is_void], options, warn, sea_is_chosen=bool(crop.sea_level_m))
        if is_void.any() and crop != self._old_crop:
            raise InputError(
                f"{info.path} covers only a part of the island, and the rest would keep its old sea level and shore. "
                "Leave those as they are, or give a file that covers it all."
            )
        if options.range_m and not is_void.any():
            mapped = info.georeference.with_heights(heights.scale, heights.offset_m + offset_m)
            georeference = georeference.replace(
                height_scale=mapped.height_scale, height_offset_m=mapped.height_offset_m
            )
            crop = crop.replace(height_scale=1.0)
        apply_shore(values, crop.shore_m, self.true_grid.extent_m, warn, self.progress)
        return IslandHeights(values, georeference, crop if crop.changes_ground else None)

    def _difference(self, new: Array) -> float:
        """Return the RMS difference between the island's heights and new ones, as a share of the island's relief."""
        pairs = filter(None, (_thinned_pair(old, new) for old in self._old_heights))
        shares = (np.sqrt(np.nanmean((before - after) ** 2)) / (before.std() or 1) for before, after in pairs)
        return float(min(shares, default=math.inf))

    def _sea_rise_m(self, crop: HeightmapCrop) -> float:
        """Return how far the island's ground rises when its sea level changes to a crop's."""
        return (self._old_crop.sea_level_m - crop.sea_level_m) * self._old_crop.height_scale

    def _read_as_extract(self, warn: Warn) -> IslandHeights | None:
        """Return the file as it stands if it may be a cropped island's own heights, extracted and perhaps reworked.

        Those have had the crop, the sea level and the shore already.
        """
        island = self.island
        info = self.raster.info
        is_elsewhere = self._coordinates and self._coordinates.georeferences
        if not island.crop or self.changes != CropOptions() or is_elsewhere:
            return None
        if not _has_proportions(file_size_m(info, 1), self.true_grid.extent_m):
            return None
        values = resample_heights(decode_heights(self.raster, self.options, warn).values, island.grid.shape)
        if self._difference(values) >= _SAME_TERRAIN_TOLERANCE:
            return None
        warn(f"{info.path} shows the island itself, so its crop, sea level and shore were not applied again.")
        return IslandHeights(values, island.georeference, island.crop)


def _has_proportions(size: Size, other: Size) -> bool:
    return min(size) > 0 and math.isclose(size[0] * other[1], size[1] * other[0], rel_tol=_PROPORTION_TOLERANCE)


def _is_same_box(box: CropBox | None, other: CropBox | None) -> bool:
    if not (box and other):
        return box == other
    return bool(np.allclose(box.corners, other.corners, rtol=0, atol=1e-3 * box.width_m))


def _thinned_pair(old: Layer, new: Array) -> tuple[Array, Array] | None:
    """Return some of the rows of an island's heights and of new ones, or None if the island's cannot be read."""
    step = 1 + len(new) // 512
    try:
        return old.read()[::step].astype(np.float64), new[::step].astype(np.float64)
    except InputError:  # an import must be able to mend a damaged layer
        return None


def _is_same_terrain(old: Layer, new: Array) -> bool:
    """Return whether new heights are the old ones reworked, as by erosion in another program, at any scale."""
    if (pair := _thinned_pair(old, new)) is None:
        return False
    before, after = ((values - values.mean()) / (values.std() or 1) for values in pair)
    return bool((before - after).std() < _SAME_TERRAIN_TOLERANCE)
