"""Measuring one island's smoke and heat, at arrays of positions and along lines."""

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
"""Positions in one square this wide share a viewpoint."""


@dataclass(frozen=True)
class HazardSampler:
    """Measures one island's smoke and heat at many positions at once.

    Positions are rows of x, y and z from the island's origin. Sampling reads the island's files, so keep it off the
    main thread.
    """

    sources: FireSources
    viewpoint: Position | None = None
    """If given, only the fires that are near enough to it for particles have smoke, as in the game."""

    def above_ground(self, points: Array, height_m: Array | float) -> Array:
        """Turn rows of x and z into positions at a height above the ground."""
        x, z = np.asarray(points, float).reshape(-1, 2).T
        return np.column_stack([x, heights_at(self.sources.conditions.island, x, z) + height_m, z])

    def smoke(self, time_s: float, starts: Array, ends: Array | None = None) -> Array:
        """Return the smoke's density, from 0 to 1, at each start, or along the line from it to its end."""
        fire = self.sources
        ends = starts if ends is None else ends
        wanted = SmokeFilter(below_m=float(np.maximum(starts, ends)[:, 1].max(initial=0)))
        if self.viewpoint:
            wanted = wanted._replace(viewpoint=self.viewpoint, within_m=float(fire.presentation.middle_m))
        rect = self._smoke_rect(self.viewpoint) if self.viewpoint else fire.conditions.island.grid.rect
        volumes = fire.smoke_at(time_s, fire.ground_smoke_sources(rect, time_s, time_s), wanted)
        clear = np.ones(len(starts))
        _attenuate(volumes, np.array(starts, float), np.array(ends, float), clear)
        return 1 - clear

    def smoke_over_time(self, times_s: Array, positions: Array, progress: Progress = no_progress) -> Array:
        """Return the smoke's density as an array of times × positions.

        Only the smoke that the game would have counts. With no viewpoint, the player is taken to stand at each
        position.
        """
        fire = self.sources
        clear = np.ones((len(times_s), len(positions)))
        positions = np.array(positions, float)
        groups = [np.arange(len(positions))] if self.viewpoint else _group_nearby(positions)
        for group in track_progress(groups, "Following the smoke", progress):
            eyes = positions[group]
            group_clear = np.ones((len(times_s), len(group)))
            viewpoint = self.viewpoint or tuple(eyes.mean(0).tolist())
            ground = fire.ground_smoke_sources(self._smoke_rect(viewpoint), times_s.min(), times_s.max())
            wanted = SmokeFilter(viewpoint, float(fire.presentation.middle_m), float(eyes[:, 1].max()))
            for time_s, row in zip(times_s.tolist(), group_clear, strict=True):
                _attenuate(fire.smoke_at(time_s, ground, wanted), eyes, eyes, row)
            clear[:, group] = group_clear
        return 1 - clear

    def visibility_in_smoke(self, smoke: Array) -> Array:
        """Convert smoke densities to visibility, which is 1 in clear air."""
        return 1 - self.sources.presentation.smoke_hides * smoke

    def detection_in_smoke(self, smoke: Array) -> Array:
        """Convert smoke densities to the share of its detection radius that a guard keeps."""
        return 1 - (1 - self.sources.presentation.smoke_detection) * smoke

    def heat(self, time_s: float, positions: Array) -> Array:
        """Return the heat at each position, from 0 to 1.

        Every burning sample counts, and not only those whose flames are drawn.
        """
        return np.asarray(self.heat_over_time(np.array([time_s], float), positions)[0])

    def heat_over_time(self, times_s: Array, positions: Array) -> Array:
        """Return the heat as an array of times × positions."""
        positions = np.array(positions, float)
        sources = self._sources_near(positions, times_s.min(), times_s.max())
        return heat_over_time(sources, self.sources.effects, self.sources.presentation, times_s, positions)

    def peak_heat_within(
        self, times_s: Array, edge: Array, contains: Callable[[Array, Array], Array]
    ) -> tuple[HeatPeak, Array]:
        """Find the most heat that a player feels anywhere in an area, and its x and z.

        The player is tested from the waist to the eyes. Heat falls with distance, so its peak is either on the area's
        `edge`, or right at a fire that the area `contains`.
        """
        effects = self.sources.effects
        source_lists = self._sources_near(self.above_ground(edge, 0), times_s[0], times_s[-1])
        x, z = (np.concatenate([effects[axis], *(sources["shape"][axis] for sources in source_lists)]) for axis in "xz")
        points = np.concatenate([edge, np.column_stack([x, z])[contains(x, z)]])
        waists = self.above_ground(points, WAIST_HEIGHT_M)
        settings = self.sources.presentation
        peak = peak_heat(source_lists, effects, settings, times_s, waists, EYE_HEIGHT_M - WAIST_HEIGHT_M)
        return peak, points[peak.position_index]

    def _sources_near(self, positions: Array, from_s: float, to_s: float) -> list[Array]:
        """Return the objects, and the ground sources whose heat may reach the positions' bounding box."""
        grid = self.sources.conditions.island.grid
        reach_m = self.sources.presentation.heat_m + grid.spacing_m
        left, top = ((positions[:, ::2].min(0) - reach_m) // grid.spacing_m).astype(int).tolist()
        right, bottom = ((positions[:, ::2].max(0) + reach_m) // grid.spacing_m + 1).astype(int).tolist()
        rect = Rect(top, left, bottom, right).clipped(grid.rect)
        ground = self.sources.burn_map.sources(rect, GroundSampling(float(from_s), float(to_s), pitch_m=0.0))
        return [self.sources.objects, ground]

    def _smoke_rect(self, viewpoint: Position) -> Rect:
        """Return the rectangle of samples whose smoke may count for a viewpoint."""
        settings = self.sources.presentation
        return self.sources.burn_map.rect_around(viewpoint[::2], settings.middle_m + 2 * settings.smoke_pitch_m + 16)


def _group_nearby(positions: Array) -> list[Array]:
    """Return the indices of the positions in each square that shares a viewpoint."""
    squares = np.unique(positions[:, ::2] // _SHARED_VIEWPOINT_M, axis=0, return_inverse=True)[1].ravel()
    return [np.flatnonzero(squares == square) for square in np.unique(squares)]


@kernel
def _attenuate(volumes: Array, starts: Array, ends: Array, clear: Array) -> None:
    """Multiply each line's `clear` share by what each volume lets through, where the line passes nearest to it."""
    for index in range(len(volumes)):
        volume = volumes[index]
        cos, sin = volume["cos"], volume["sin"]
        x, y, z = volume["x"], volume["y"], volume["z"]
        radius_m = max(volume["along_m"], volume["across_m"])
        for line in range(len(starts)):
            if min(starts[line, 0], ends[line, 0]) > x + radius_m or max(starts[line, 0], ends[line, 0]) < x - radius_m:
                continue
            # In the frame where the volume is a unit sphere, the line starts at (a, b, c) and runs by (da, db, dc).
            east, south = starts[line, 0] - x, starts[line, 2] - z
            a = (east * cos + south * sin) / volume["along_m"]
            c = (south * cos - east * sin) / volume["across_m"]
            east, south = ends[line, 0] - starts[line, 0], ends[line, 2] - starts[line, 2]
            da = (east * cos + south * sin) / volume["along_m"]
            dc = (south * cos - east * sin) / volume["across_m"]
            b = (starts[line, 1] - y) / volume["up_m"]
            db = (ends[line, 1] - starts[line, 1]) / volume["up_m"]
            nearest = min(max(-(a * da + b * db + c * dc) / (da * da + db * db + dc * dc + 1e-18), 0.0), 1.0)
            depth = 1.0 - math.sqrt((a + nearest * da) ** 2 + (b + nearest * db) ** 2 + (c + nearest * dc) ** 2)
            if depth > 0.0:
                clear[line] *= 1.0 - volume["strength"] * depth * depth * (3.0 - 2.0 * depth)
