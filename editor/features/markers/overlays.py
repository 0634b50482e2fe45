"""Drawing markers: the nearest as flags with an arrow, a circle and a name, and the rest as dots."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.editor.features.markers.table import MarkerTable, in_world, picture_half_heights_m
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import SELECTED_COLOUR
from pyrelago.editor.scene.drawables import Label
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.world.core.arrays import Array

_MAX_FLAGS = 100
_MAX_NAMES = 12
_NAMED_WITHIN_M = 50.0
"""A marker is named where half the picture's height is less than this, which is from about 120 m."""
_FLAG_HEIGHT_PX = 28
_WIDE_PICTURE = 2400, 1000
_SELECTED = lines.rgba(SELECTED_COLOUR)
_CIRCLE = np.insert(lines.CIRCLE, 1, 0, 1)


class _ShownMarkers(NamedTuple):
    """A scene's markers, where they stand, and which of them are drawn in full, the selected and nearest first."""

    table: MarkerTable
    feet: Array
    flagged: Array


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the markers, which show everywhere but in the game view."""
    yield Overlay("markers", order=6, lines=_ground_marks, flags=_flags, labels=_names)


def _shown(scene: Scene) -> _ShownMarkers | None:
    if scene.game_view or scene.walker or not scene.island.markers:
        return None
    table = MarkerTable.of(scene)
    feet = table.feet(scene)
    pixels = scene.camera.pixels(in_world(scene, feet), _WIDE_PICTURE)
    in_view = (abs(pixels / _WIDE_PICTURE - 0.5) < 0.55).all(1)
    distances_m = np.linalg.norm(feet - scene.eye, axis=1) - table.radii_m
    order = np.lexsort((distances_m, ~table.selected, ~(in_view | (distances_m < table.radii_m))))
    return _ShownMarkers(table, feet, order[:_MAX_FLAGS]) if table.markers else None


def _flags(scene: Scene) -> Iterator[Array]:
    if shown := _shown(scene):
        back_to_front = shown.flagged[::-1]
        table = shown.table
        yield lines.flags(shown.feet[back_to_front], table.colours[back_to_front], table.selected[back_to_front])


def _ground_marks(scene: Scene) -> Iterator[Array]:
    """Yield a dot at each marker, and the arrows, circles and stems of those that have flags."""
    if not (shown := _shown(scene)):
        return
    table, _, flagged = shown
    colours = np.where(table.selected[:, None], _SELECTED, table.colours)
    half_px = np.where(table.selected, 1.3, 0.8)

    def paths(indices: Array, points: Array) -> Array:
        """Return the rows of a path for each of some markers, from an array of markers × points × 3."""
        owners = np.repeat(indices, points.shape[1] - 1)
        starts = points[:, :-1].reshape(-1, 3)
        return lines.segments(starts, points[:, 1:].reshape(-1, 3), colours[owners], half_px[owners])

    sized = flagged[table.radii_m[flagged] > 0]
    places = table.places[flagged]
    ahead = table.arrows(scene, flagged)
    aside = 0.2 * np.cross(ahead, (0, 1, 0))
    tips = places + ahead
    barbs = places + 0.7 * ahead
    arrows = np.stack([places * (1, 0, 1), places, tips, barbs + aside, barbs - aside, tips], axis=1)
    circles = table.places[sized, None] + table.radii_m[sized, None, None] * _CIRCLE
    yield lines.outlined(np.concatenate([paths(sized, circles), paths(flagged, arrows)]))
    yield lines.dots(table.places, colours, 2.2)


def _names(scene: Scene) -> Iterator[Label]:
    if not (shown := _shown(scene)):
        return
    table = shown.table
    first = shown.flagged[:_MAX_NAMES]
    half_heights_m = picture_half_heights_m(scene, shown.feet[first])
    is_named = (half_heights_m > 0) & (table.selected[first] | (half_heights_m < _NAMED_WITHIN_M))
    for marker in map(table.markers.__getitem__, first[is_named]):
        yield Label(marker.east_m, marker.south_m, marker.lift_m, marker.name, _FLAG_HEIGHT_PX)
