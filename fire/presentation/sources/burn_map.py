"""Choosing the burning ground samples that get flames or smoke.

The choice holds still as time passes and the viewpoint moves.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID, SOURCE, Position
from pyrelago.fire.presentation.sources.source_lists import merge_sources
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.core.rolls import roll
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.trees import NO_PLANT, climbable_plants, plants_in_block
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.core.layer import Layer
from pyrelago.world.model.world import World
from pyrelago.world.terrain.palette import material_table

_PEAK_SHARE = 0.12
"""Ground flares up within this share of its burn time, and then dies down evenly."""
_MAX_GROWTH_S = 0.6


class GroundSampling(NamedTuple):
    """Which burning ground samples to choose: a span of time, and how densely."""

    from_s: float
    to_s: float
    """A sample qualifies if it is alight at any time from `from_s` to `to_s`."""
    pitch_m: float
    """The rough distance between chosen samples. At 0 every sample is chosen, at its exact position."""
    viewpoint: Position = (0.0, 0.0, 0.0)
    full_density_m: float = math.inf
    """Further than this from the viewpoint, the pitch grows with the distance."""
    plant_weight: float = 1.0
    """How many times as likely a sample is to be chosen if it has a plant."""


class _RegionLand(NamedTuple):
    """The terrain and plants of one region, as the search for sources reads them."""

    top: int
    left: int
    height: Array
    material: Array
    plant_at: Array
    """For each sample, its row in `plants`, or `NO_PLANT`."""
    plants: Array
    """Rows of x, z, height, and the speed at which flames climb the plant."""


class BurnMap:
    """A fire's arrival times together with the land under them, searchable for burning ground.

    Searching reads the island's files, so keep it off the main thread.
    """

    def __init__(
        self, arrival: Layer, conditions: FireConditions, world: World, previous: BurnMap | None = None
    ) -> None:
        self.arrival = arrival
        self._conditions = conditions
        self._presentation = world.presentation
        self._smoke_yields = material_table(world.palette, "smoke_yield")
        self._spans_s = _arrival_spans_s(arrival, previous)
        self._land: dict[TileKey, _RegionLand] = {}
        if previous and _same_land(previous._conditions, conditions):
            self._land = previous._land
        self._longest_burn_s = float(conditions.fuels["burn_s"].max())

    def with_arrival(self, arrival: Layer) -> BurnMap:
        """Return a burn map of the same land with other arrival times."""
        other = copy(self)
        other.arrival = arrival
        other._spans_s = _arrival_spans_s(arrival, self)
        return other

    @property
    def nbytes(self) -> int:
        """The memory taken by the land that has been read so far."""
        return sum(array.nbytes for land in list(self._land.values()) for array in land[2:])

    def rect_around(self, centre: Sequence[float], half_side_m: float) -> Rect:
        """Return the rectangle of samples in a square round an x and z, clipped to the island."""
        grid = self.arrival.grid
        top, left = (math.ceil((metres - half_side_m) / grid.spacing_m) for metres in centre[::-1])
        bottom, right = (math.floor((metres + half_side_m) / grid.spacing_m) + 1 for metres in centre[::-1])
        return Rect(top, left, bottom, right).clipped(grid.rect)

    def sources(self, rect: Rect, sampling: GroundSampling) -> Array:
        """Return the chosen ground samples of a rectangle as `SOURCE` records, in order of id."""
        grid = self.arrival.grid
        no_room = np.zeros(0, SOURCE)
        found = [no_room]
        flaming = float(self._presentation.front_low), float(self._presentation.front_high)
        for key in grid.regions_in(rect):
            first_s, last_s = self._spans_s.get(key, (math.inf, 0))
            if first_s < sampling.to_s and last_s + self._longest_burn_s > sampling.from_s:
                find = partial(
                    _find_sources,
                    read_only(self.arrival.regions[key].read()),
                    self._land.get(key) or self._land.setdefault(key, self._read_land(key)),
                    self._conditions.fuels,
                    self._smoke_yields,
                    self._conditions.params,
                    Rect(*map(int, rect.clipped(grid.region_rect(key)))),
                    flaming,
                    sampling,
                )
                sources = np.zeros(find(no_room), SOURCE)  # the first pass only counts
                find(sources)
                found.append(sources)
        return merge_sources(found)

    def _read_land(self, key: TileKey) -> _RegionLand:
        """Read a region's land. Of the plants on one sample, the tallest that burns represents them all."""
        conditions = self._conditions
        island = conditions.island
        rect = island.grid.region_rect(key)
        plants, cells = plants_in_block(conditions, rect)
        height_m, combustibility = conditions.plant_traits[plants["prototype"]].T
        climb_m_s = combustibility * conditions.settings.climb_m_s
        table = np.column_stack([plants["x"], plants["z"], height_m * plants["scale"], climb_m_s])
        plant_at = climbable_plants(conditions, plants, cells, rect)
        return _RegionLand(rect.top, rect.left, island.height.read(rect), island.material.read(rect), plant_at, table)


def _arrival_spans_s(arrival: Layer, previous: BurnMap | None) -> dict[TileKey, tuple[float, float]]:
    """Return each region's first and last arrival time, reusing those of unchanged regions."""
    spans_s = {}
    for key, region in arrival.regions.items():
        if previous and previous.arrival.regions.get(key) is region:
            spans_s[key] = previous._spans_s[key]
        else:
            times_s = region.read()
            spans_s[key] = float(times_s.min()), float(np.max(times_s, where=times_s < np.inf, initial=0))
    return spans_s


def _same_land(old: FireConditions, new: FireConditions) -> bool:
    """Return whether a `_RegionLand` that was read under the old conditions holds under the new."""
    return (
        old.island.height == new.island.height
        and old.island.material == new.island.material
        and old.island.plants == new.island.plants
        and old.settings.climb_m_s == new.settings.climb_m_s
        and np.array_equal(old.plant_traits, new.plant_traits)
    )


@inlined
def _rank(row: int, column: int) -> float:
    """Return a sample's fixed rank, from 0 to 1.

    This is Roberts's R2 sequence, so the samples below any rank are evenly spread.
    """
    return (0.7548776662466927 * column + 0.5698402909980532 * row) % 1.0


@inlined
def _set_times(source: Struct, arrival_s: float, burn_s: float, flaming: tuple[float, float]) -> None:
    """Fill in a ground source's times. It has flames between the two `flaming` shares of its burn time."""
    source["arrival_s"] = arrival_s
    source["caught_s"] = arrival_s + flaming[0] * burn_s
    source["spent_s"] = arrival_s + _PEAK_SHARE * burn_s
    source["out_s"] = arrival_s + flaming[1] * burn_s
    source["grow_s"] = min(source["spent_s"] - source["caught_s"], _MAX_GROWTH_S)
    source["die_s"] = source["out_s"] - source["spent_s"]
    source["vented_s"] = -math.inf
    source["fell_s"] = math.inf


@kernel
def _find_sources(
    arrival: Array,
    land: _RegionLand,
    fuels: Array,
    smoke_yields: Array,
    params: Array,
    block: Rect,
    flaming: tuple[float, float],
    sampling: GroundSampling,
    out: Array,
) -> int:
    """Write a block's chosen samples to `out`, as far as they fit, and return how many there are."""
    count = 0
    spacing_m = params[0]["spacing_m"]
    viewpoint = sampling.viewpoint
    for row in range(block.top, block.bottom):
        for column in range(block.left, block.right):
            cell = row - land.top, column - land.left
            arrival_s = np.float64(arrival[cell])
            if arrival_s >= sampling.to_s:
                continue
            fuel = fuels[land.material[cell]]
            plant = land.plant_at[cell]
            burn_s = fuel["burn_s"]
            if arrival_s + flaming[1] * burn_s <= sampling.from_s or arrival_s + flaming[0] * burn_s >= sampling.to_s:
                continue
            x, z = column * spacing_m, row * spacing_m
            distance_squared = (
                (x - viewpoint[0]) ** 2 + (land.height[cell] - viewpoint[1]) ** 2 + (z - viewpoint[2]) ** 2
            )
            sparseness = max(distance_squared / sampling.full_density_m**2, 1.0)
            samples_covered = (sampling.pitch_m / spacing_m) ** 2 * sparseness
            score = _rank(row, column) * samples_covered / (1.0 if plant == NO_PLANT else sampling.plant_weight)
            if score >= 1.0:
                continue
            count += 1
            if count > len(out):
                continue
            source = out[count - 1]
            shape = source["shape"]
            id = FIRST_GROUND_ID + row * params[0]["columns"] + column
            source["id"] = id
            source["score"] = score
            source["ground_m"] = land.height[cell]
            source["flame_m"] = fuel["flame_height_m"]
            source["smoke"] = smoke_yields[land.material[cell]]
            _set_times(source, arrival_s, burn_s, flaming)
            jitter_m = 0.7 * min(spacing_m, sampling.pitch_m)
            shape["x"] = x + jitter_m * (roll(0, id, 0, 0) - 0.5)
            shape["z"] = z + jitter_m * (roll(0, id, 1, 0) - 0.5)
            shape["cos"] = 1.0
            shape["radius"] = 0.56 * spacing_m * math.sqrt(max(samples_covered, 1.0))
            if plant != NO_PLANT:
                source["plant_m"] = land.plants[plant, 2]
                source["climb_m_s"] = land.plants[plant, 3]
                if sampling.pitch_m:
                    shape["x"] = land.plants[plant, 0]
                    shape["z"] = land.plants[plant, 1]
    return count
