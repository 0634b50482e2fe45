"""The gizmo: where its handles are, how they are drawn, and which one the mouse is on."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene import lines
from pyrelago.editor.scene.camera import Camera
from pyrelago.world.core.arrays import Array, polygon_contains
from pyrelago.world.core.grid import Grid
from pyrelago.world.edits.clearings import nearest_on_line

_SIZE = 0.36
"""An arrow's length, as a share of half the picture's height."""
_RING_RADIUS = 0.8
_MOVE_RING_RADIUS = 1.2
_SQUARE = np.array([(0.22, 0.22), (0.46, 0.22), (0.46, 0.46), (0.22, 0.46), (0.22, 0.22)])
_REACH_PX = 8
_EDGE_ON = 0.12
"""A handle is left out when it is seen this nearly end on or edge on, since dragging it would be wild."""
_COLOURS = "#f2545b", "#7bd953", "#4c9bff"
_HIGHLIGHT = "#ffe14d"
UP = 1


class GizmoMode(StrEnum):
    """What the gizmo's handles do."""

    MOVE = "move"
    TURN = "turn"
    SCALE = "scale"


class HandleShape(StrEnum):
    """How a handle constrains a drag."""

    AXIS = "axis"
    PLANE = "plane"
    RING = "ring"
    CENTRE = "centre"


class Handle(NamedTuple):
    """One of the gizmo's handles. `axis` is the one that it lies along, or else the one that it lies across."""

    shape: HandleShape
    axis: int = UP


@dataclass(frozen=True)
class Gizmo:
    """Scene data: the handles on the selection. Its origin is east of the island's, above the sea, and south."""

    mode: GizmoMode
    origin: tuple[float, float, float]
    axes: tuple[tuple[float, ...], ...]
    """Its own x, y and z directions."""
    has_objects: bool = True
    """Whether objects are selected. Other things cannot be tilted or stretched."""
    highlighted: Handle | None = None
    caption: str = ""
    """The amount of the drag that is in progress. Meanwhile only the highlighted handle is drawn."""

    def world_origin(self, grid: Grid) -> Array:
        """Return the origin in the world's coordinates."""
        return np.add(self.origin, (grid.origin[0], 0, grid.origin[1]))

    def outlines(self, camera: Camera, grid: Grid) -> dict[Handle, Array]:
        """Return the points along each handle that this camera can use, in the world's coordinates."""
        origin = self.world_origin(grid)
        size_m = _SIZE * camera.half_height_m(origin)
        if not size_m:
            return {}
        axes = np.array(self.axes)
        facing = abs(axes @ camera.ray(camera.pixel(origin, (100, 100)) or (50, 50), (100, 100)))
        usable = (handle for handle in self._handles() if _can_be_dragged(handle, float(facing[handle.axis])))
        return {handle: origin + size_m * self._unit_outline(handle, axes) for handle in usable}

    def handle_at(self, pixel: tuple[float, float], size: tuple[int, int], camera: Camera, grid: Grid) -> Handle | None:
        """Return the handle under a pixel, if there is one."""
        x, y = np.array(pixel)[:, None]
        distances_px = {}
        for handle, points in self.outlines(camera, grid).items():
            pixels = camera.pixels(points, size)
            is_inside = handle.shape is HandleShape.PLANE and polygon_contains(pixels, x, y)[0]
            distance_px = 0.0 if is_inside else float(nearest_on_line(pixels, x, y)[0][0])
            distances_px[handle] = distance_px - (_REACH_PX / 2 if handle.shape is HandleShape.CENTRE else 0)
        near = [handle for handle, distance_px in distances_px.items() if distance_px <= _REACH_PX]
        return min(near, key=distances_px.__getitem__, default=None)

    def rows(self, camera: Camera, grid: Grid) -> Iterator[Array]:
        """Yield the rows of lines that draw the gizmo."""
        for handle, outline in self.outlines(camera, grid).items():
            if not self.caption or handle == self.highlighted:
                yield lines.outlined(self._handle_rows(handle, outline - (grid.origin[0], 0, grid.origin[1])))
        if self.mode is not GizmoMode.SCALE:
            yield lines.dots(np.array([self.origin]), lines.rgba("#ffffff"), 2.5)

    def _handles(self) -> list[Handle]:
        def of_each_axis(shape: HandleShape) -> list[Handle]:
            return [Handle(shape, axis) for axis in range(3)]

        arrows_and_squares = [*of_each_axis(HandleShape.PLANE), *of_each_axis(HandleShape.AXIS)]
        if self.mode is GizmoMode.MOVE:
            return [Handle(HandleShape.RING), *arrows_and_squares]
        if self.mode is GizmoMode.TURN:
            return of_each_axis(HandleShape.RING) if self.has_objects else [Handle(HandleShape.RING)]
        return [*(arrows_and_squares if self.has_objects else ()), Handle(HandleShape.CENTRE)]

    def _unit_outline(self, handle: Handle, axes: Array) -> Array:
        across = np.delete(axes, handle.axis, axis=0)
        match handle.shape:
            case HandleShape.AXIS:
                return np.outer((0.16, 1), axes[handle.axis])
            case HandleShape.PLANE:
                return np.asarray(_SQUARE @ across)
            case HandleShape.RING:
                return np.asarray(
                    (_MOVE_RING_RADIUS if self.mode is GizmoMode.MOVE else _RING_RADIUS) * lines.CIRCLE @ across
                )
        return np.zeros((2, 3))

    def _handle_rows(self, handle: Handle, points: Array) -> Array:
        is_highlighted = handle == self.highlighted
        own_colour = "#ffffff" if handle.shape is HandleShape.CENTRE else _COLOURS[handle.axis]
        colour = lines.rgba(_HIGHLIGHT if is_highlighted else own_colour)
        half_px = 2.0 if is_highlighted else 1.3
        if handle.shape is HandleShape.CENTRE:
            return lines.dots(points[:1], colour, 7)
        rows = lines.segments(points[:-1], points[1:], colour, half_px)
        if handle.shape is not HandleShape.AXIS:
            return rows
        if self.mode is GizmoMode.SCALE:
            return np.vstack([rows, lines.dots(points[1:], colour, 5.5)])
        arrowhead = np.linspace(points[0] + 0.8 * (points[1] - points[0]), points[1], 10)
        return np.vstack([rows, lines.dots(arrowhead, colour, np.linspace(5.5, 1, len(arrowhead)))])


def _can_be_dragged(handle: Handle, facing: float) -> bool:
    """`facing` is the cosine between the handle's axis and the line of sight."""
    if handle.shape is HandleShape.AXIS:
        return math.sqrt(max(1 - facing**2, 0)) > _EDGE_ON
    return handle.shape is HandleShape.CENTRE or facing > _EDGE_ON
