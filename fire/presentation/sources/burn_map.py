"""Finding places on the burn map that are alight: a sample of them that holds still as time and the viewer move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID, SOURCE, Position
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
_LONGEST_GROWTH_S = 0.6
"""Ground flares up within this share of its burn time, and then dies evenly."""


class GroundSampling(NamedTuple):
    """Which places are wanted."""

    from_s: float
    to_s: float
    """Those that are alight at any time between these."""
    pitch_m: float
    """About how far apart. At 0 every sample is taken, where it lies."""
    viewpoint: Position = (0.0, 0.0, 0.0)
    full_density_m: float = math.inf
    """Further than this from the viewer, the pitch grows with the distance."""
    plant_weight: float = 1.0
    """How many times as likely a sample is to be taken if it has a plant."""


class _RegionLand(NamedTuple):
    """One region."""

    top: int
    left: int
    height: Array
    material: Array
    plant_at: Array
    plants: Array
    """x, z, height and climbing speed of each."""


class BurnMap:
    """It reads the island's files, so it is not for the main thread."""

    def __init__(self, arrival: Layer, conditions: FireConditions, world: World, old: BurnMap | None = None) -> None:
        self.arrival = arrival
        self._conditions = conditions
        self._presentation = world.presentation
        self._smoke_yields = material_table(world.palette, "smoke_yield")
        self._spans_s = _spans_s(arrival, old)
        self._land: dict[TileKey, _RegionLand] = old._land if old and _same_land(old._conditions, conditions) else {}
        self._longest_burn_s = float(conditions.fuels["burn_s"].max())

    def with_arrival(self, arrival: Layer) -> BurnMap:
        """Other times, on the same land."""
        other = copy(self)
        other.arrival = arrival
        other._spans_s = _spans_s(arrival, self)
        return other

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for tile in list(self._land.values()) for array in tile[2:])

    def rect_around(self, middle: Sequence[float], reach_m: float) -> Rect:
        """The samples in a square round an x and z, as far as the island has them."""
        grid = self.arrival.grid
        top, left = (math.ceil((at - reach_m) / grid.spacing_m) for at in middle[::-1])
        bottom, right = (math.floor((at + reach_m) / grid.spacing_m) + 1 for at in middle[::-1])
        return Rect(top, left, bottom, right).clipped(grid.rect)

    def sources(self, rect: Rect, sampling: GroundSampling) -> Array:
        """In order of id."""
        grid = self.arrival.grid
        found = [np.zeros(0, SOURCE)]
        band = float(self._presentation.front_low), float(self._presentation.front_high)
        for key in grid.regions_in(rect):
            first_s, last_s = self._spans_s.get(key, (math.inf, 0))
            if first_s < sampling.to_s and last_s + self._longest_burn_s > sampling.from_s:
                tile = self._land.get(key) or self._land.setdefault(key, self._read_land(key))
                block = Rect(*map(int, rect.clipped(grid.region_rect(key))))
                land = read_only(self.arrival.regions[key].read()), tile, self._conditions.fuels, self._smoke_yields
                wanted = self._conditions.params, block, band, sampling
                found.append(np.zeros(_find_sources(*land, *wanted, found[0]), SOURCE))
                _find_sources(*land, *wanted, found[-1])
        return merge_sources(found)

    def _read_land(self, key: TileKey) -> _RegionLand:
        """Of the plants on one sample, the tallest that burns stands for all."""
        conditions = self._conditions
        island = self._conditions.island
        rect = island.grid.region_rect(key)
        plants, cells = plants_in_block(conditions, rect)
        height_m, combustibility = conditions.plant_traits[plants["prototype"]].T
        climbs = combustibility * conditions.settings.climb_m_s
        table = np.column_stack([plants["x"], plants["z"], height_m * plants["scale"], climbs])
        plant_at = climbable_plants(conditions, plants, cells, rect)
        return _RegionLand(rect.top, rect.left, island.height.read(rect), island.material.read(rect), plant_at, table)


def merge_sources(lists: list[Array]) -> Array:
    """Lists of sources as one, in order of id. They are joined as bytes, which numpy does far sooner."""
    joined = np.concatenate([one.view(np.uint8) for one in lists]).view(SOURCE)
    return joined.take(joined["id"].argsort())


def cap_sources(sources: Array, most: int) -> Array:
    """Those with the lowest scores. The order stands."""
    if len(sources) <= most:
        return sources
    return sources.take(np.sort(np.argpartition(sources["score"], most)[:most]))


def thin_sources(sources: Array, most: int) -> Array:
    """As `cap_sources`, but those that are kept grow to cover the ground of the others."""
    kept = cap_sources(sources, most)
    if kept is not sources:
        kept["shape"]["radius"] *= math.sqrt(len(sources) / most)
    return kept


def _spans_s(arrival: Layer, old: BurnMap | None) -> dict[TileKey, tuple[float, float]]:
    """Each region's first and last time."""
    return {
        key: old._spans_s[key] if old and old.arrival.regions.get(key) is region else _span_s(region.read())
        for key, region in arrival.regions.items()
    }


def _span_s(times_s: Array) -> tuple[float, float]:
    return float(times_s.min()), float(np.max(times_s, where=times_s < np.inf, initial=0))


def _same_land(old: FireConditions, new: FireConditions) -> bool:
    ours, theirs = (
        (one.island.height, one.island.material, one.island.plants, one.settings.climb_m_s) for one in (old, new)
    )
    return ours == theirs and np.array_equal(old.plant_traits, new.plant_traits)


@inlined
def _rank(row: int, column: int) -> float:
    """From 0 to 1. Those below any value are evenly strewn, as in Roberts's R2 sequence."""
    return (0.7548776662466927 * column + 0.5698402909980532 * row) % 1.0


@inlined
def _set_times(source: Struct, arrival_s: float, burn_s: float, band: tuple[float, float]) -> None:
    source["arrival_s"] = arrival_s
    source["caught_s"] = arrival_s + band[0] * burn_s
    source["spent_s"] = arrival_s + _PEAK_SHARE * burn_s
    source["out_s"] = arrival_s + band[1] * burn_s
    source["grow_s"] = min(source["spent_s"] - source["caught_s"], _LONGEST_GROWTH_S)
    source["die_s"] = source["out_s"] - source["spent_s"]
    source["vented_s"] = -math.inf
    source["fell_s"] = math.inf


@kernel
def _find_sources(
    arrival: Array,
    tile: _RegionLand,
    fuels: Array,
    smoke: Array,
    rules: Array,
    block: Rect,
    band: tuple[float, float],
    sampling: GroundSampling,
    out: Array,
) -> int:
    """Returns how many there are, and writes as many as there is room for."""
    count = 0
    spacing_m = rules[0]["spacing_m"]
    viewer = sampling.viewpoint
    for row in range(block.top, block.bottom):
        for column in range(block.left, block.right):
            at = row - tile.top, column - tile.left
            arrival_s = np.float64(arrival[at])
            if arrival_s >= sampling.to_s:
                continue
            fuel = fuels[tile.material[at]]
            plant = tile.plant_at[at]
            burn_s = fuel["burn_s"]
            if arrival_s + band[1] * burn_s <= sampling.from_s or arrival_s + band[0] * burn_s >= sampling.to_s:
                continue
            x, z = column * spacing_m, row * spacing_m
            away = (x - viewer[0]) ** 2 + (tile.height[at] - viewer[1]) ** 2 + (z - viewer[2]) ** 2
            samples = (sampling.pitch_m / spacing_m) ** 2 * max(
                away / sampling.full_density_m**2, 1.0
            )  # that it stands for
            score = _rank(row, column) * samples / (1.0 if plant == NO_PLANT else sampling.plant_weight)
            if score >= 1.0:
                continue
            count += 1
            if count > len(out):
                continue
            source = out[count - 1]
            shape = source["shape"]
            id = FIRST_GROUND_ID + row * rules[0]["columns"] + column
            source["id"] = id
            source["score"] = score
            source["ground_m"] = tile.height[at]
            source["flame_m"] = fuel["flame_height_m"]
            source["smoke"] = smoke[tile.material[at]]
            _set_times(source, arrival_s, burn_s, band)
            stray_m = 0.7 * min(spacing_m, sampling.pitch_m)
            shape["x"] = x + stray_m * (roll(0, id, 0, 0) - 0.5)
            shape["z"] = z + stray_m * (roll(0, id, 1, 0) - 0.5)
            shape["cos"] = 1.0
            shape["radius"] = 0.56 * spacing_m * math.sqrt(max(samples, 1.0))
            if plant != NO_PLANT:
                source["plant_m"] = tile.plants[plant, 2]
                source["climb_m_s"] = tile.plants[plant, 3]
                if sampling.pitch_m:
                    shape["x"] = tile.plants[plant, 0]
                    shape["z"] = tile.plants[plant, 1]
    return count
