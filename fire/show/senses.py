"""How thick the smoke is, and how great the heat, at places and along lines."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyrelago.fire.show.blaze import Blaze
from pyrelago.fire.show.front import Sampling
from pyrelago.fire.show.heat import Peak, heats, peak_heat
from pyrelago.fire.show.records import EYE_M, WAIST_M, Place
from pyrelago.fire.show.smoke import Focus
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.jit import kernel
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.surface import heights_at

_TOGETHER_M = 8.0
"""Places in one square this wide share a viewpoint."""


@dataclass(frozen=True)
class Senses:
    """Places are rows of x, y and z. It reads the island's files, so it is not for the main thread."""

    blaze: Blaze
    viewpoint: Place | None = None
    """With one, only the fires that are near enough to it for particles have smoke, as in the game."""

    def raised(self, places: Array, height_m: Array | float) -> Array:
        """Places, from rows of x and z."""
        x, z = np.asarray(places, float).reshape(-1, 2).T
        return np.column_stack([x, heights_at(self.blaze.conditions.island, x, z) + height_m, z])

    def smoke(self, time_s: float, starts: Array, ends: Array | None = None) -> Array:
        """The density, from 0 to 1, at each place, or over each line from it to one of the `ends`."""
        blaze, ends = self.blaze, starts if ends is None else ends
        focus = Focus(below_m=float(np.maximum(starts, ends)[:, 1].max(initial=0)))
        if self.viewpoint:
            focus = focus._replace(viewpoint=self.viewpoint, within_m=float(blaze.rules.middle_m))
        rect = self._smoking_near(self.viewpoint) if self.viewpoint else blaze.conditions.island.grid.rect
        volumes = blaze.smoke_at(time_s, blaze.smoking_ground(rect, time_s, time_s), focus)
        clear = np.ones(len(starts))
        _dim(volumes, np.array(starts, float), np.array(ends, float), clear)
        return 1 - clear

    def smokes(self, times_s: Array, places: Array, progress: Progress = silent) -> Array:
        """Times × places, always as the game has it. With no viewpoint, the player stands at each place."""
        blaze, clear, places = self.blaze, np.ones((len(times_s), len(places))), np.array(places, float)
        squares = np.unique(places[:, ::2] // _TOGETHER_M, axis=0, return_inverse=True)[1].ravel()
        groups = [np.flatnonzero(squares == square) for square in np.unique(squares)]
        for group in tracked([np.arange(len(places))] if self.viewpoint else groups, "Following the smoke", progress):
            eyes, own = places[group], np.ones((len(times_s), len(group)))
            viewpoint = self.viewpoint or tuple(eyes.mean(0).tolist())
            ground = blaze.smoking_ground(self._smoking_near(viewpoint), times_s.min(), times_s.max())
            focus = Focus(viewpoint, float(blaze.rules.middle_m), float(eyes[:, 1].max()))
            for time_s, row in zip(times_s.tolist(), own, strict=True):
                _dim(blaze.smoke_at(time_s, ground, focus), eyes, eyes, row)
            clear[:, group] = own
        return 1 - clear

    def visibility_in(self, smoke: Array) -> Array:
        return 1 - self.blaze.rules.smoke_hides * smoke

    def detection_in(self, smoke: Array) -> Array:
        """The share of its radius that a guard has."""
        return 1 - (1 - self.blaze.rules.smoke_detection) * smoke

    def heat(self, time_s: float, places: Array) -> Array:
        """From 0 to 1. Every burning sample counts, and not only those that have flames drawn."""
        return np.asarray(self.heats(np.array([time_s], float), places)[0])

    def heats(self, times_s: Array, places: Array) -> Array:
        """Times × places."""
        places = np.array(places, float)
        sources = self._sources_near(places, times_s.min(), times_s.max())
        return heats(sources, self.blaze.effects, self.blaze.rules, times_s, places)

    def hottest(self, times_s: Array, edge: Array, holds: Callable[[Array, Array], Array]) -> tuple[Peak, Array]:
        """The most heat that a player feels, from the waist to the eyes, anywhere within an edge; and its x and z.

        Heat falls with distance, so it is greatest on the edge, or right at a fire that the place `holds`.
        """
        effects = self.blaze.effects
        sources = self._sources_near(self.raised(edge, 0), times_s[0], times_s[-1])
        x, z = (np.concatenate([effects[axis], *(some["shape"][axis] for some in sources)]) for axis in "xz")
        spots = np.concatenate([edge, np.column_stack([x, z])[holds(x, z)]])
        peak = peak_heat(sources, effects, self.blaze.rules, times_s, self.raised(spots, WAIST_M), EYE_M - WAIST_M)
        return peak, spots[peak.place]

    def _sources_near(self, places: Array, from_s: float, to_s: float) -> list[Array]:
        """The objects, and the burning samples whose heat may reach the box that holds some places."""
        grid = self.blaze.conditions.island.grid
        reach_m = self.blaze.rules.heat_m + grid.spacing_m
        left, top = ((places[:, ::2].min(0) - reach_m) // grid.spacing_m).astype(int).tolist()
        right, bottom = ((places[:, ::2].max(0) + reach_m) // grid.spacing_m + 1).astype(int).tolist()
        rect = Rect(top, left, bottom, right).clipped(grid.rect)
        return [self.blaze.objects, self.blaze.burn_map.sources(rect, Sampling(float(from_s), float(to_s), 0.0))]

    def _smoking_near(self, viewpoint: Place) -> Rect:
        rules = self.blaze.rules
        return self.blaze.burn_map.around(viewpoint[::2], rules.middle_m + 2 * rules.smoke_pitch_m + 16)


@kernel
def _dim(volumes: Array, starts: Array, ends: Array, clear: Array) -> None:
    """Each volume takes its share of what is still clear, by how near its centre the line passes."""
    for index in range(len(volumes)):
        volume = volumes[index]
        cos, sin, x, y, z = volume["cos"], volume["sin"], volume["x"], volume["y"], volume["z"]
        widest_m = max(volume["along_m"], volume["across_m"])
        for line in range(len(starts)):
            if min(starts[line, 0], ends[line, 0]) > x + widest_m or max(starts[line, 0], ends[line, 0]) < x - widest_m:
                continue
            east, south = starts[line, 0] - x, starts[line, 2] - z
            a, c = (east * cos + south * sin) / volume["along_m"], (south * cos - east * sin) / volume["across_m"]
            east, south = ends[line, 0] - starts[line, 0], ends[line, 2] - starts[line, 2]
            da, dc = (east * cos + south * sin) / volume["along_m"], (south * cos - east * sin) / volume["across_m"]
            b, db = (starts[line, 1] - y) / volume["up_m"], (ends[line, 1] - starts[line, 1]) / volume["up_m"]
            share = min(max(-(a * da + b * db + c * dc) / (da * da + db * db + dc * dc + 1e-18), 0.0), 1.0)
            inside = 1.0 - math.sqrt((a + share * da) ** 2 + (b + share * db) ** 2 + (c + share * dc) ** 2)
            if inside > 0.0:
                clear[line] *= 1.0 - volume["strength"] * inside * inside * (3.0 - 2.0 * inside)
