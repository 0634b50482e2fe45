"""What a solved fire holds besides the ground's arrival times: what became of each object, and every seed."""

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
"""An ember's flight. Its ends are x, height above the ground and z, from the island's origin."""
_BLAST_SHOWN_S = 4.0
_MIN_COLLAPSE_M = 2.0
"""A fall from lower than this, as of one crate off another, is not counted as a collapse."""
_MIN_BUILDING_M = 3.0


class FireEventKind(StrEnum):
    """The kinds of event that the timeline marks."""

    COLLAPSE = "collapse"
    EXPLOSION = "explosion"
    EMBER = "ember jump"


class EventTimes(NamedTuple):
    """The events of one kind, in order of time."""

    times_s: Array
    indices: Array
    """For a collapse, the index of the object that falls. For other events, that of the seed."""


@dataclass(frozen=True, eq=False)
class FireEvents:
    """What happened in a solved fire up to `until_s`: objects catching and falling, blasts and embers."""

    parts: PartTable
    burn_states: Array
    """A `BURN_STATE` for each object. Times after `until_s` are not settled until the solver gets there."""
    seeds: Array
    spot_fire_seeds: Array
    """The embers whose fire was the first to come to the ground where they landed."""
    seed_indices: Layer
    params: Array
    until_s: float

    @cached_property
    def caught_s(self) -> Array:
        """When each object catches; infinity for one that has not."""
        return np.where(self.burn_states["caught_s"] <= self.until_s, self.burn_states["caught_s"], np.inf)

    @cached_property
    def affected(self) -> Array:
        """The indices of the objects that burn or fall, or are due to."""
        return np.flatnonzero(
            np.isfinite([self.burn_states[name] for name in ("caught_s", "spent_s", "fell_s")]).any(0)
        )

    def cache_summaries(self) -> None:
        """Work out now all that a window will ask for and that takes a pass over every object."""
        for name in ("affected", "collapsed_s", "peak", "by_kind", "end_s"):
            getattr(self, name)

    @cached_property
    def collapsed_s(self) -> Array:
        """When each placement collapses as a whole, and stops bending the wind."""
        return collapse_times(self.parts, self.burn_states["fell_s"])

    @cached_property
    def end_s(self) -> float:
        """When the last object goes out and the last blast is over, as far as is known."""
        out_s = np.max(self.burn_states["out_s"], where=np.isfinite(self.burn_states["out_s"]), initial=0)
        return float(np.max(self.blasts.times_s + _BLAST_SHOWN_S, initial=out_s))

    def until(self, time_s: float) -> FireEvents:
        """Return the events up to a time only."""
        return replace(self, until_s=min(time_s, self.until_s))

    def count_burning_at(self, times_s: Array | float) -> Array:
        """Return how many objects are burning at each of the times."""
        caught, out = self._sorted_times
        return np.asarray(caught.searchsorted(times_s, "right") - out.searchsorted(times_s, "right"))

    @cached_property
    def peak(self) -> tuple[float, int]:
        """The first time at which the most objects burn at once, and their number."""
        times_s = np.append(self._sorted_times[0][np.isfinite(self._sorted_times[0])], 0)
        counts = self.count_burning_at(times_s)
        return float(times_s[counts.argmax()]), int(counts.max())

    def intensities_at(self, time_s: float, objects: slice = slice(None)) -> Array:
        """Return how hard each object, or each of a range, burns at a time, from 0 to 1."""
        burn_states = self.burn_states[objects]
        out = np.empty(len(burn_states))
        intensities(self.params, burn_states, float(time_s), out)
        return out

    @cached_property
    def ember_flights(self) -> Array:
        """An `EMBER_FLIGHT` for each ember. An ember from the ground or a tree is taken to start at ground level."""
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
        """The explosions, both of objects and of dynamite ignitions."""
        indices = np.flatnonzero(np.isin(self.seeds["kind"], (BLAST, DYNAMITE)))
        return self._event_times(self.seeds["time_s"][indices], indices)

    @cached_property
    def by_kind(self) -> dict[FireEventKind, EventTimes]:
        """The collapses, the explosions, and the embers that started a fire."""
        kinds = self.seeds["kind"]
        lit = self.burn_states["source"][(self.burn_states["by"] == BY_SEED) & (self.caught_s < np.inf)]
        jumps = np.union1d(self.spot_fire_seeds, lit[kinds[lit] == EMBER])
        return {
            FireEventKind.EMBER: self._event_times(self.seeds["time_s"][jumps], jumps),
            FireEventKind.COLLAPSE: self._event_times(*self._collapses()),
            FireEventKind.EXPLOSION: self.blasts,
        }

    def source_object(self, seed: int) -> int | None:
        """Return the object that a seed came from, or None if it did not come from an object."""
        return int(self.seeds["source"][seed]) if self.seeds["by"][seed] == BY_OBJECT else None

    @cached_property
    def _sorted_times(self) -> tuple[Array, Array]:
        """The times at which objects catch, and those at which they go out, each sorted."""
        return np.sort(self.caught_s), np.sort(self.burn_states["out_s"])

    def _collapses(self) -> tuple[Array, Array]:
        """Return the time and the part of each building's first roof fall. The roof is its bulkiest parts aloft.

        A building of one part, as most imported ones are, is its own roof if it is tall enough.
        """
        shapes = self.parts.objects["shape"]
        buildings = self.parts.objects["placement"]
        fell_s = self.burn_states["fell_s"]
        areas = (shapes["half_x"] + shapes["radius"]) * (shapes["half_z"] + shapes["radius"])
        heights_m = shapes["top"] - shapes["bottom"]
        is_whole_building = (np.bincount(buildings)[buildings] == 1) & (heights_m >= _MIN_BUILDING_M)
        volumes = areas * heights_m * (is_whole_building | (shapes["bottom"] >= _MIN_COLLAPSE_M))
        largest = np.zeros(self.parts.source.count)
        np.maximum.at(largest, buildings, volumes)
        fallen = np.flatnonzero((volumes > 0.9 * largest[buildings]) & np.isfinite(fell_s))
        fallen = fallen[np.argsort(fell_s[fallen], kind="stable")]
        firsts = fallen[np.unique(buildings[fallen], return_index=True)[1]]
        return fell_s[firsts], firsts

    def _event_times(self, times_s: Array, indices: Array) -> EventTimes:
        order = np.argsort(times_s, kind="stable")[: np.count_nonzero(times_s <= self.until_s)]
        return EventTimes(times_s[order], indices[order])
