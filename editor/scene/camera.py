"""The viewport's camera, as a value, and the moves that it can make."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.surface import Terrain, height_at

HALF_HEIGHT = math.tan(math.radians(45 / 2))
"""Half the picture's height at a distance of 1: the field of view is 45° from top to bottom."""
_MAX_PITCH_DEG = 89.0
_NEAREST_M = 3.0
_FARTHEST_M = 200_000.0
_CLEARANCE_M = 1.5
_HEADROOM_M = 4000.0
"""The top view shows what stands at least this far above its eye."""
_FRAMING_ASPECT = 1.25
_FRAMING_MARGIN = 1.25
_MAX_GRID_ROWS = 48
"""The most squares of the grid that the picture's height holds."""
STRONG_GRID_LINE = 5
"""Every so many lines of the grid, one is stronger."""

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Camera:
    """An immutable camera that looks from `eye`, and orbits the point `distance_m` ahead."""

    eye: tuple[float, float, float]
    bearing_deg: float
    pitch_deg: float
    distance_m: float
    orthographic: bool = False
    """Whether it is the top view, which looks straight down along parallel rays, with north up.

    That shows everything at the scale that perspective gives to the target, even what stands higher than the eye. So
    the eye still says where the picture's middle is, and how much detail is needed.
    """

    @classmethod
    def top_view(cls, target: Array | Vector, distance_m: float) -> Camera:
        """Return the orthographic camera over a point, with the scale that perspective has from this distance."""
        x, y, z = map(float, target)
        distance_m = min(max(distance_m, _NEAREST_M), _FARTHEST_M)
        return cls((x, y + distance_m, z), 0.0, 90.0, distance_m, orthographic=True)

    @classmethod
    def from_view(cls, view: ScenarioView) -> Camera:
        """Return the camera for a scenario's saved view."""
        if view.orthographic:
            return cls.top_view(view.target, view.distance_m)
        return cls((0, 0, 0), view.bearing_deg, view.pitch_deg, view.distance_m).focused(np.array(view.target))

    @classmethod
    def framing(cls, island: Terrain) -> Camera:
        """Return a camera that shows the whole island, from the south."""
        grid = island.grid
        last_row = grid.rows - 1
        last_column = grid.columns - 1
        x, z = grid.position(0.58 * last_row, last_column / 2)
        positions = [
            grid.position(row, column)
            for row in (0, last_row / 2, last_row)
            for column in (0, last_column / 2, last_column)
        ]
        points = [(east, height_at(island, east, south), south) for east, south in positions]
        middle = (x, float(np.median([point[1] for point in points])), z)
        camera = cls.from_view(ScenarioView(target=middle, distance_m=max(grid.extent_m), pitch_deg=42))
        while not all(camera._shows_with_margin(point) for point in points):
            camera = camera.focused(camera.target, 1.05 * camera.distance_m)
        return camera

    @classmethod
    def framing_from_above(cls, grid: Grid) -> Camera:
        """Return the top view that shows the whole of an island's grid."""
        x, z = grid.centre
        width_m, depth_m = grid.extent_m
        half_height_m = _FRAMING_MARGIN * max(depth_m, width_m / _FRAMING_ASPECT) / 2
        return cls.top_view((x, 0.0, z), half_height_m / HALF_HEIGHT)

    def _shows_with_margin(self, point: Vector) -> bool:
        pixel = self.pixel(point, (160, 100))
        return pixel is not None and 3 < pixel[0] < 157 and 3 < pixel[1] < 97

    def to_view(self) -> ScenarioView:
        """Return this camera as a view that can be saved, rounded to two decimals."""
        x, y, z = (round(float(value), 2) for value in self.target)
        return ScenarioView(
            target=(x, y, z),
            distance_m=round(self.distance_m, 2),
            bearing_deg=round(self.bearing_deg, 2),
            pitch_deg=min(round(self.pitch_deg, 2), _MAX_PITCH_DEG),
            orthographic=self.orthographic,
        )

    @cached_property
    def basis(self) -> tuple[Vector, Vector, Vector]:
        """The right, up and forward unit vectors, as plain floats, which are quicker than arrays this small."""
        if self.orthographic:
            return (1.0, 0.0, 0.0), (0.0, 0.0, -1.0), (0.0, -1.0, 0.0)
        bearing = math.radians(self.bearing_deg)
        pitch = math.radians(self.pitch_deg)
        east = math.sin(bearing)
        north = math.cos(bearing)
        dip = math.sin(pitch)
        level = math.cos(pitch)
        return (north, 0.0, east), (east * dip, level, -north * dip), (east * level, -dip, -north * level)

    @cached_property
    def axes(self) -> Array:
        """The `basis` vectors as the rows of an array."""
        return np.array(self.basis)

    @property
    def target(self) -> Array:
        """The point that the camera orbits."""
        return np.asarray(self.eye + self.distance_m * self.axes[2])

    @property
    def top_view_m(self) -> float:
        """The one distance from which the top view seems to see everything, or 0 in perspective."""
        return float(self.distance_m) if self.orthographic else 0.0

    @property
    def depth_range_m(self) -> float:
        """How far the top view sees both below its eye and above it, or 0 in perspective."""
        return 2 * abs(self.eye[1]) + _HEADROOM_M if self.orthographic else 0.0

    @property
    def grid_step_m(self) -> float:
        """The distance between the grid's lines at this zoom: 1, 2 or 5 times a power of ten."""
        least_m = 2 * HALF_HEIGHT * self.distance_m / _MAX_GRID_ROWS
        power_m = 10.0 ** math.floor(math.log10(least_m))
        return next(factor * power_m for factor in (1, 2, 5, 10, 20) if factor * power_m >= least_m)

    def ray(self, pixel: tuple[float, float], size: tuple[int, int]) -> Array:
        """Return the unit direction through a pixel, which is counted from the picture's top left corner."""
        direction = self.axes[2] + (0 if self.orthographic else self._sideways(pixel, size))
        return np.asarray(direction / np.linalg.norm(direction))

    def ray_origin(self, pixel: tuple[float, float], size: tuple[int, int]) -> Array:
        """Return the point from which the `ray` through a pixel starts: the eye, or in the top view, high overhead."""
        return np.asarray(self.eye + self.top_view_m * self._sideways(pixel, size) - self.depth_range_m * self.axes[2])

    def _sideways(self, pixel: tuple[float, float], size: tuple[int, int]) -> Array:
        """Return the offset from the picture's middle to a pixel, at a distance of 1."""
        across = (2 * pixel[0] - size[0]) / size[1]
        up = (size[1] - 2 * pixel[1]) / size[1]
        return np.asarray(HALF_HEIGHT * (across * self.axes[0] + up * self.axes[1]))

    def pixel(self, point: Array | tuple[float, float, float], size: tuple[int, int]) -> tuple[float, float] | None:
        """Return the pixel at which a point appears, or None if it is behind the camera."""
        across, up, ahead = self.axes @ np.subtract(point, self.eye)
        ahead = self.top_view_m or ahead
        if ahead <= 0:
            return None
        scale = size[1] / 2 / HALF_HEIGHT / ahead
        return size[0] / 2 + across * scale, size[1] / 2 - up * scale

    def pixels(self, points: Array, size: tuple[int, int]) -> Array:
        """Return where rows of points show in the picture, with NaN for those that are behind the camera."""
        across, up, ahead = self.axes @ (points - self.eye).T
        scale = size[1] / 2 / HALF_HEIGHT / (self.top_view_m or np.where(ahead > 0, ahead, np.nan))
        return np.column_stack([size[0] / 2 + across * scale, size[1] / 2 - up * scale])

    def distance_to(self, point: Array) -> float:
        """Return how far away a point looks, in metres. In the top view, all points look as far as the target."""
        return self.top_view_m or math.dist(point, self.eye)

    def half_height_m(self, point: Array) -> float:
        """Return half the height of the picture, in metres, at a point's depth."""
        return HALF_HEIGHT * (self.top_view_m or max(float(np.subtract(point, self.eye) @ self.axes[2]), 0.0))

    def projection(self, aspect: float, near_m: float) -> list[tuple[float, ...]]:
        """Return the columns of the view-projection matrix, which in perspective has no far plane.

        It takes offsets from the eye to clip space, which keeps positions far from the origin precise. Clip space's w
        is how far ahead a point looks, so in the top view it is `top_view_m` for every point.
        """
        to_z, to_w = (self.top_view_m / self.depth_range_m, 0) if self.orthographic else (1, 1)
        columns = [
            (x / (HALF_HEIGHT * aspect), y / HALF_HEIGHT, z * to_z, z * to_w)
            for x, y, z in zip(*self.basis, strict=True)
        ]
        return [*columns, (0, 0, -2 * near_m * to_w, self.top_view_m)]

    def moved(self, by: Array) -> Camera:
        """Return the camera translated by an offset."""
        x, y, z = np.add(self.eye, by).clip(-5e6, 5e6).tolist()
        return replace(self, eye=(x, y, z))

    def turned(self, bearing_deg: float, pitch_deg: float) -> Camera:
        """Return the camera turned about its eye by these angles. Any turn leaves the top view."""
        if not (bearing_deg or pitch_deg):
            return self
        pitch = min(max(self.pitch_deg + pitch_deg, -_MAX_PITCH_DEG), _MAX_PITCH_DEG)
        return Camera(self.eye, (self.bearing_deg + bearing_deg) % 360, pitch, self.distance_m)

    def orbited(self, pivot: Array, bearing_deg: float, pitch_deg: float) -> Camera:
        """Return the camera swung round a pivot, which keeps its place and its scale in the picture."""
        camera = self._aimed_at_height(pivot[1]) if self.orthographic else self
        turned = camera.turned(bearing_deg, pitch_deg)
        offset = np.subtract(camera.eye, pivot)
        return turned.moved(self.axes @ offset @ turned.axes - offset)

    def zoomed(self, toward: Array, factor: float) -> Camera:
        """Return the camera with its distance to a point scaled. The point keeps its place in the picture."""
        offset = np.subtract(toward, self.eye)
        distance_m = max(self.distance_to(toward), 1e-6)
        wanted_m = min(max(distance_m * factor, min(_NEAREST_M, distance_m)), _FARTHEST_M)
        return replace(self.moved(offset * (1 - wanted_m / distance_m)), distance_m=wanted_m)

    def focused(self, point: Array, distance_m: float | None = None) -> Camera:
        """Return the camera moved so that a point is its target."""
        camera = replace(self, distance_m=distance_m or self.distance_m)
        return camera.moved(point - camera.target)

    def aimed(self, bearing_deg: float, pitch_deg: float) -> Camera:
        """Return a perspective camera with the same target, seen from this bearing and pitch."""
        return Camera(self.eye, bearing_deg, pitch_deg, self.distance_m).focused(self.target)

    def above(self, island: Terrain) -> Camera:
        """Return the camera lifted, if need be, clear of the ground and the sea. The top view aims at the ground."""
        ground_m = height_at(island, self.eye[0], self.eye[2])
        if self.orthographic:
            return self._aimed_at_height(ground_m)
        sunk_m = ground_m + _CLEARANCE_M - self.eye[1]
        return self.moved(np.array([0, sunk_m, 0])) if sunk_m > 0 else self

    def _aimed_at_height(self, height_m: float) -> Camera:
        """Return the top view with its target at another height, which shows the same."""
        return Camera.top_view((self.eye[0], height_m, self.eye[2]), self.distance_m)
