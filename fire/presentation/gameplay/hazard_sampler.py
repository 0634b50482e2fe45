"""How thick the smoke is, and how great the heat, at places and along lines."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyrelago.fire.presentation.gameplay.heat import HeatPeak, heat_over_time, peak_heat
from pyrelago.fire.presentation.sources.burn_map import GroundSampling
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M, WAIST_HEIGHT_M, Position
from pyrelago.fire.presentation.sources.smoke import SmokeFilter
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.terrain.surface import heights_at

_SHARED_VIEWPOINT_M = 8.0
"""Places in one square this wide share a viewpoint."""


@dataclass(frozen=True)
class HazardSampler:
    """Places are rows of x, y and z. It reads the island's files, so it is not for the main thread."""

    sources: FireSources
    viewpoint: Position | None = None
    """With one, only the fires that are near enough to it for particles have smoke, as in the game."""

    def above_ground(self, places: Array, height_m: Array | float) -> Array:
        """Places, from rows of x and z."""
        x, z = np.asarray(places, float).reshape(-1, 2).T
        return np.column_stack([x, heights_at(self.sources.conditions.island, x, z) + height_m, z])

    def smoke(self, time_s: float, starts: Array, ends: Array | None = None) -> Array:
        """The density, from 0 to 1, at each place, or over each line from it to one of the `ends`."""
        blaze = self.sources
        ends = starts if ends is None else ends
        focus = SmokeFilter(below_m=float(np.maximum(starts, ends)[:, 1].max(initial=0)))
        if self.viewpoint:
            focus = focus._replace(viewpoint=self.viewpoint, within_m=float(blaze.presentation.middle_m))
        rect = self._smoke_rect(self.viewpoint) if self.viewpoint else blaze.conditions.island.grid.rect
        volumes = blaze.smoke_at(time_s, blaze.ground_smoke_sources(rect, time_s, time_s), focus)
        clear = np.ones(len(starts))
        _attenuate(volumes, np.array(starts, float), np.array(ends, float), clear)
        return 1 - clear

    def smoke_over_time(self, times_s: Array, places: Array, progress: Progress = no_progress) -> Array:
        """Times × places, always as the game has it. With no viewpoint, the player stands at each place."""
        blaze = self.sources
        clear = np.ones((len(times_s), len(places)))
        places = np.array(places, float)
        squares = np.unique(places[:, ::2] // _SHARED_VIEWPOINT_M, axis=0, return_inverse=True)[1].ravel()
        groups = [np.flatnonzero(squares == square) for square in np.unique(squares)]
        for group in track_progress(
            [np.arange(len(places))] if self.viewpoint else groups, "Following the smoke", progress
        ):
            eyes = places[group]
            own = np.ones((len(times_s), len(group)))
            viewpoint = self.viewpoint or tuple(eyes.mean(0).tolist())
            ground = blaze.ground_smoke_sources(self._smoke_rect(viewpoint), times_s.min(), times_s.max())
            focus = SmokeFilter(viewpoint, float(blaze.presentation.middle_m), float(eyes[:, 1].max()))
            for time_s, row in zip(times_s.tolist(), own, strict=True):
                _attenuate(blaze.smoke_at(time_s, ground, focus), eyes, eyes, row)
            clear[:, group] = own
        return 1 - clear

    def visibility_in_smoke(self, smoke: Array) -> Array:
        return 1 - self.sources.presentation.smoke_hides * smoke

    def detection_in_smoke(self, smoke: Array) -> Array:
        """The share of its radius that a guard has."""
        return 1 - (1 - self.sources.presentation.smoke_detection) * smoke

    def heat(self, time_s: float, places: Array) -> Array:
        """From 0 to 1. Every burning sample counts, and not only those that have flames drawn."""
        return np.asarray(self.heat_over_time(np.array([time_s], float), places)[0])

    def heat_over_time(self, times_s: Array, places: Array) -> Array:
        """Times × places."""
        places = np.array(places, float)
        sources = self._sources_near(places, times_s.min(), times_s.max())
        return heat_over_time(sources, self.sources.effects, self.sources.presentation, times_s, places)

    def peak_heat_within(
        self, times_s: Array, edge: Array, holds: Callable[[Array, Array], Array]
    ) -> tuple[HeatPeak, Array]:
        """The most heat that a player feels, from the waist to the eyes, anywhere within an edge; and its x and z.

        Heat falls with distance, so it is greatest on the edge, or right at a fire that the place `holds`.
        """
        effects = self.sources.effects
        sources = self._sources_near(self.above_ground(edge, 0), times_s[0], times_s[-1])
        x, z = (np.concatenate([effects[axis], *(some["shape"][axis] for some in sources)]) for axis in "xz")
        spots = np.concatenate([edge, np.column_stack([x, z])[holds(x, z)]])
        peak = peak_heat(
            sources,
            effects,
            self.sources.presentation,
            times_s,
            self.above_ground(spots, WAIST_HEIGHT_M),
            EYE_HEIGHT_M - WAIST_HEIGHT_M,
        )
        return peak, spots[peak.position_index]

    def _sources_near(self, places: Array, from_s: float, to_s: float) -> list[Array]:
        """The objects, and the burning samples whose heat may reach the box that holds some places."""
        grid = self.sources.conditions.island.grid
        reach_m = self.sources.presentation.heat_m + grid.spacing_m
        left, top = ((places[:, ::2].min(0) - reach_m) // grid.spacing_m).astype(int).tolist()
        right, bottom = ((places[:, ::2].max(0) + reach_m) // grid.spacing_m + 1).astype(int).tolist()
        rect = Rect(top, left, bottom, right).clipped(grid.rect)
        return [
            self.sources.objects,
            self.sources.burn_map.sources(rect, GroundSampling(float(from_s), float(to_s), 0.0)),
        ]

    def _smoke_rect(self, viewpoint: Position) -> Rect:
        rules = self.sources.presentation
        return self.sources.burn_map.rect_around(viewpoint[::2], rules.middle_m + 2 * rules.smoke_pitch_m + 16)


@kernel
def _attenuate(volumes: Array, starts: Array, ends: Array, clear: Array) -> None:
    """Each volume takes its share of what is still clear, by how near its centre the line passes."""
    for index in range(len(volumes)):
        volume = volumes[index]
        cos = volume["cos"]
        sin = volume["sin"]
        x = volume["x"]
        y = volume["y"]
        z = volume["z"]
        widest_m = max(volume["along_m"], volume["across_m"])
        for line in range(len(starts)):
            if min(starts[line, 0], ends[line, 0]) > x + widest_m or max(starts[line, 0], ends[line, 0]) < x - widest_m:
                continue
            east, south = starts[line, 0] - x, starts[line, 2] - z
            a = (east * cos + south * sin) / volume["along_m"]
            c = (south * cos - east * sin) / volume["across_m"]
            east, south = ends[line, 0] - starts[line, 0], ends[line, 2] - starts[line, 2]
            da = (east * cos + south * sin) / volume["along_m"]
            dc = (south * cos - east * sin) / volume["across_m"]
            b = (starts[line, 1] - y) / volume["up_m"]
            db = (ends[line, 1] - starts[line, 1]) / volume["up_m"]
            share = min(max(-(a * da + b * db + c * dc) / (da * da + db * db + dc * dc + 1e-18), 0.0), 1.0)
            inside = 1.0 - math.sqrt((a + share * da) ** 2 + (b + share * db) ** 2 + (c + share * dc) ** 2)
            if inside > 0.0:
                clear[line] *= 1.0 - volume["strength"] * inside * inside * (3.0 - 2.0 * inside)
