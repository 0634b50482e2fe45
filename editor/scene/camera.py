"""The viewport's camera, as a value, and the moves that it can make."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.scenario.scenario import ScenarioView
from pyrelago.world.terrain.surface import Terrain, height_at

HALF_HEIGHT = math.tan(math.radians(45 / 2))
"""Half the picture's height at a distance of 1: the field of view is 45° from top to bottom."""
_MAX_PITCH_DEG = 89.0
_NEAREST_M = 3.0
_FARTHEST_M = 200_000.0
_CLEARANCE_M = 1.5

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Camera:
    """An immutable perspective camera that looks from `eye`, and orbits the point `distance_m` ahead."""

    eye: tuple[float, float, float]
    bearing_deg: float
    pitch_deg: float
    distance_m: float

    @classmethod
    def from_view(cls, view: ScenarioView) -> Camera:
        """Return the camera for a scenario's saved view."""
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

    def _shows_with_margin(self, point: Vector) -> bool:
        pixel = self.pixel(point, (160, 100))
        return pixel is not None and 3 < pixel[0] < 157 and 3 < pixel[1] < 97

    def to_view(self) -> ScenarioView:
        """Return this camera as a view that can be saved, rounded to two decimals."""
        x, y, z = (round(float(value), 2) for value in self.target)
        bearing = round(self.bearing_deg, 2)
        pitch = round(self.pitch_deg, 2)
        return ScenarioView(
            target=(x, y, z), distance_m=round(self.distance_m, 2), bearing_deg=bearing, pitch_deg=pitch
        )

    @cached_property
    def basis(self) -> tuple[Vector, Vector, Vector]:
        """The right, up and forward unit vectors, as plain floats, which are quicker than arrays this small."""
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

    def ray(self, pixel: tuple[float, float], size: tuple[int, int]) -> Array:
        """Return the unit direction through a pixel, which is counted from the picture's top left corner."""
        across = (2 * pixel[0] - size[0]) / size[1]
        up = (size[1] - 2 * pixel[1]) / size[1]
        direction = np.array([across * HALF_HEIGHT, up * HALF_HEIGHT, 1.0]) @ self.axes
        return np.asarray(direction / np.linalg.norm(direction))

    def pixel(self, point: Array | tuple[float, float, float], size: tuple[int, int]) -> tuple[float, float] | None:
        """Return the pixel at which a point appears, or None if it is behind the camera."""
        across, up, ahead = self.axes @ np.subtract(point, self.eye)
        if ahead <= 0:
            return None
        scale = size[1] / 2 / HALF_HEIGHT / ahead
        return size[0] / 2 + across * scale, size[1] / 2 - up * scale

    def pixels(self, points: Array, size: tuple[int, int]) -> Array:
        """Return where rows of points show in the picture, with NaN for those that are behind the camera."""
        across, up, ahead = self.axes @ (points - self.eye).T
        scale = size[1] / 2 / HALF_HEIGHT / np.where(ahead > 0, ahead, np.nan)
        return np.column_stack([size[0] / 2 + across * scale, size[1] / 2 - up * scale])

    def ray_origin(self, pixel: tuple[float, float], size: tuple[int, int]) -> Array:
        """Return the point from which the `ray` through a pixel starts."""
        return np.array(self.eye)

    def half_height_m(self, point: Array) -> float:
        """Return half the height of the picture, in metres, at a point's depth."""
        return HALF_HEIGHT * max(float(np.subtract(point, self.eye) @ self.axes[2]), 0.0)

    def projection(self, aspect: float, near_m: float) -> list[tuple[float, ...]]:
        """Return the columns of the view-projection matrix, which has no far plane.

        It takes offsets from the eye to clip space, which keeps positions far from the origin precise.
        """
        columns = [(x / (HALF_HEIGHT * aspect), y / HALF_HEIGHT, z, z) for x, y, z in zip(*self.basis, strict=True)]
        return [*columns, (0, 0, -2 * near_m, 0)]

    def moved(self, by: Array) -> Camera:
        """Return the camera translated by an offset."""
        x, y, z = np.add(self.eye, by).clip(-5e6, 5e6).tolist()
        return replace(self, eye=(x, y, z))

    def turned(self, bearing_deg: float, pitch_deg: float) -> Camera:
        """Return the camera turned about its eye by these angles."""
        pitch = min(max(self.pitch_deg + pitch_deg, -_MAX_PITCH_DEG), _MAX_PITCH_DEG)
        return replace(self, bearing_deg=(self.bearing_deg + bearing_deg) % 360, pitch_deg=pitch)

    def orbited(self, pivot: Array, bearing_deg: float, pitch_deg: float) -> Camera:
        """Return the camera swung round a pivot, which keeps its place in the picture."""
        turned = self.turned(bearing_deg, pitch_deg)
        offset = np.subtract(self.eye, pivot)
        return turned.moved(self.axes @ offset @ turned.axes - offset)

    def zoomed(self, toward: Array, factor: float) -> Camera:
        """Return the camera with its distance to a point scaled. The point keeps its place in the picture."""
        offset = np.subtract(toward, self.eye)
        distance_m = max(float(np.linalg.norm(offset)), 1e-6)
        wanted_m = min(max(distance_m * factor, min(_NEAREST_M, distance_m)), _FARTHEST_M)
        return replace(self.moved(offset * (1 - wanted_m / distance_m)), distance_m=wanted_m)

    def focused(self, point: Array, distance_m: float | None = None) -> Camera:
        """Return the camera moved so that a point is its target."""
        camera = replace(self, distance_m=distance_m or self.distance_m)
        return camera.moved(point - camera.target)

    @property
    def looks_down(self) -> bool:
        """Whether the camera looks straight down."""
        return self.pitch_deg >= _MAX_PITCH_DEG

    def aimed(self, bearing_deg: float, pitch_deg: float = _MAX_PITCH_DEG) -> Camera:
        """Return a camera with the same target, seen from this bearing and pitch; by default from above."""
        return replace(self, bearing_deg=bearing_deg, pitch_deg=pitch_deg).focused(self.target)

    def above(self, island: Terrain) -> Camera:
        """Return the camera lifted, if need be, clear of the ground and the sea."""
        sunk_m = height_at(island, self.eye[0], self.eye[2]) + _CLEARANCE_M - self.eye[1]
        return self.moved(np.array([0, sunk_m, 0])) if sunk_m > 0 else self
