"""What a solved fire holds besides the ground's times: what became of each object, and every seed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.core.records import BLAST, BY_OBJECT, BY_SEED, DYNAMITE, EMBER
from pyrelago.fire.solver.inputs.buildings import collapse_times
from pyrelago.fire.solver.kernels.object_ignition import intensities
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer, LayerKind
from pyrelago.world.objects.parts import PartTable

SEED_INDEX = LayerKind("source", np.dtype("<i4"), default=0)
"""The seed that each burnt cell's fire has spread from."""
EMBER_FLIGHT = np.dtype([("start", "f8", 3), ("end", "f8", 3), ("thrown_s", "f8"), ("landed_s", "f8")])
"""From the island's origin, with heights above the ground."""
_BLAST_SHOWN_S = 4.0
_MIN_COLLAPSE_M = 2.0
"""A fall from lower than this, as of one crate off another, is not marked."""


class FireEventKind(StrEnum):
    COLLAPSE = "collapse"
    EXPLOSION = "explosion"
    EMBER = "ember jump"


class EventTimes(NamedTuple):
    """Moments of one kind, in order of time."""

    times_s: Array
    indices: Array
    """Of the object that collapses, or else of the seed."""


@dataclass(frozen=True, eq=False)
class FireEvents:
    parts: PartTable
    burn_states: Array
    """A `FATE` for each object. It may hold times to come, which are not settled until the solver gets there."""
    seeds: Array
    spot_fire_seeds: Array
    """The embers whose fire was the first to come to the ground where they landed."""
    seed_indices: Layer
    params: Array
    until_s: float

    @cached_property
    def caught_s(self) -> Array:
        """For each object; infinity where it has not."""
        return np.where(self.burn_states["caught_s"] <= self.until_s, self.burn_states["caught_s"], np.inf)

    @cached_property
    def collapsed_s(self) -> Array:
        """For each placement, when it has fallen as a whole, and no longer bends the wind."""
        return collapse_times(self.parts, self.burn_states["fell_s"])

    @property
    def end_s(self) -> float:
        """When the last object goes out and the last blast is over, as far as is known."""
        out_s = np.max(self.burn_states["out_s"], where=np.isfinite(self.burn_states["out_s"]), initial=0)
        return float(np.max(self.blasts.times_s + _BLAST_SHOWN_S, initial=out_s))

    def until(self, time_s: float) -> FireEvents:
        return replace(self, until_s=min(time_s, self.until_s))

    def count_burning_at(self, times_s: Array | float) -> Array:
        """How many objects are burning."""
        caught, out = self._in_order
        return np.asarray(caught.searchsorted(times_s, "right") - out.searchsorted(times_s, "right"))

    @cached_property
    def peak(self) -> tuple[float, int]:
        """When the most objects first burn at once, and how many they are."""
        times_s = np.append(self._in_order[0][np.isfinite(self._in_order[0])], 0)
        counts = self.count_burning_at(times_s)
        return float(times_s[counts.argmax()]), int(counts.max())

    def intensities_at(self, time_s: float) -> Array:
        out = np.empty(len(self.burn_states))
        intensities(self.params, self.burn_states, float(time_s), out)
        return out

    @cached_property
    def ember_flights(self) -> Array:
        """A `EMBER_FLIGHT` for each ember. One from the ground or a tree is taken to start at the ground."""
        seeds = self.seeds[self.seeds["kind"] == EMBER]
        shapes = self.parts.objects["shape"]
        flights = np.zeros(len(seeds), EMBER_FLIGHT)
        thrown = seeds["by"] == BY_OBJECT
        flights["thrown_s"] = seeds["thrown_s"]
        flights["landed_s"] = seeds["time_s"]
        flights["end"][:, 0] = seeds["shape"]["x"]
        flights["end"][:, 2] = seeds["shape"]["z"]
        rows, columns = np.divmod(seeds["source"], self.seed_indices.grid.columns + 2)
        flights["start"][:, ::2] = (np.column_stack([columns, rows]) - 1) * self.seed_indices.grid.spacing_m
        flights["start"][thrown] = np.column_stack(
            [shapes[name][seeds["source"][thrown]] for name in ("x", "top", "z")]
        )
        return flights

    @cached_property
    def blasts(self) -> EventTimes:
        indices = np.flatnonzero(np.isin(self.seeds["kind"], (BLAST, DYNAMITE)))
        return self._marks(self.seeds["time_s"][indices], indices)

    @cached_property
    def by_kind(self) -> dict[FireEventKind, EventTimes]:
        kinds = self.seeds["kind"]
        lit = self.burn_states["source"][(self.burn_states["by"] == BY_SEED) & (self.caught_s < np.inf)]
        jumps = np.union1d(self.spot_fire_seeds, lit[kinds[lit] == EMBER])
        return {
            FireEventKind.EMBER: self._marks(self.seeds["time_s"][jumps], jumps),
            FireEventKind.COLLAPSE: self._marks(*self._collapses()),
            FireEventKind.EXPLOSION: self.blasts,
        }

    def source_object(self, seed: int) -> int | None:
        """The object that a seed came from."""
        return int(self.seeds["source"][seed]) if self.seeds["by"][seed] == BY_OBJECT else None

    @cached_property
    def _in_order(self) -> tuple[Array, Array]:
        return np.sort(self.caught_s), np.sort(self.burn_states["out_s"])

    def _collapses(self) -> tuple[Array, Array]:
        """For each building, the first fall of its main roof: of the bulkiest parts that it holds aloft."""
        shapes = self.parts.objects["shape"]
        buildings = self.parts.objects["placement"]
        fell_s = self.burn_states["fell_s"]
        areas = (shapes["half_x"] + shapes["radius"]) * (shapes["half_z"] + shapes["radius"])
        bulks = areas * (shapes["top"] - shapes["bottom"]) * (shapes["bottom"] >= _MIN_COLLAPSE_M)
        greatest = np.zeros(len(self.parts.placements))
        np.maximum.at(greatest, buildings, bulks)
        fallen = np.flatnonzero((bulks > 0.9 * greatest[buildings]) & np.isfinite(fell_s))
        fallen = fallen[np.argsort(fell_s[fallen], kind="stable")]
        firsts = fallen[np.unique(buildings[fallen], return_index=True)[1]]
        return fell_s[firsts], firsts

    def _marks(self, times_s: Array, indices: Array) -> EventTimes:
        order = np.argsort(times_s, kind="stable")[: np.count_nonzero(times_s <= self.until_s)]
        return EventTimes(times_s[order], indices[order])
