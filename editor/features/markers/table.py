"""`MarkerTable`: the markers that are shown, as arrays that drawing and picking share."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from pyrelago.editor.features.markers.kinds import kind_colour
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import ExpandedItems, SelectedMarker
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.markers import Marker

_ARROW_SHARE = 0.12
"""The length of a facing arrow, as a share of half the picture's height."""


@dataclass(frozen=True, eq=False)
class MarkerTable:
    """The markers of an island that are not hidden, with a row of each array for each."""

    markers: list[Marker]
    places: Array
    """East, lift and south."""
    facings: Array
    """Unit vectors of east, up and south."""
    radii_m: Array
    colours: Array
    selected: Array

    @classmethod
    def of(cls, scene: Scene) -> MarkerTable:
        """Return a scene's table, which is built again only when the markers or the selection change."""
        markers = scene.island.markers
        return _build_table(_SameMarkers(id(markers), markers), scene.selection, scene.hidden)

    def feet(self, scene: Scene) -> Array:
        """Return where the markers stand: east of the island's origin, above the sea, and south of the origin."""
        return lines.on_ground(scene.ground, self.places)

    def arrows(self, scene: Scene, indices: Array) -> Array:
        """Return the offsets from some markers to their arrows' tips. An arrow is as long on screen from anywhere."""
        half_heights_m = picture_half_heights_m(scene, lines.on_ground(scene.ground, self.places[indices]))
        return np.asarray(self.facings[indices] * _ARROW_SHARE * half_heights_m[:, None])


def in_world(scene: Scene, points: Array) -> Array:
    """Return points that are measured from the island's origin in the world's coordinates."""
    west, north = scene.island.grid.origin
    return np.asarray(np.add(points, (west, 0, north)))


def picture_half_heights_m(scene: Scene, points: Array) -> Array:
    """Return half the picture's height, in metres, at each of a few points on the island."""
    return np.array([scene.camera.half_height_m(point) for point in in_world(scene, points)])


@dataclass(frozen=True)
class _SameMarkers:
    """A cache's key for one very tuple of markers, which would be slow to hash."""

    identity: int
    markers: tuple[Marker, ...] = field(compare=False)


@lru_cache(maxsize=1)
def _build_table(key: _SameMarkers, selection: ExpandedItems, hidden: ExpandedItems) -> MarkerTable:
    hidden_names = _marker_names(hidden)
    selected_names = _marker_names(selection)
    markers = [marker for marker in key.markers if marker.name not in hidden_names]
    rows = np.array([(one.east_m, one.lift_m, one.south_m, one.turn_deg, one.size_m) for one in markers]).reshape(-1, 5)
    turns = np.radians(rows[:, 3])
    colours = {kind: lines.rgba(kind_colour(kind)) for kind in {marker.kind for marker in markers}}
    return MarkerTable(
        markers,
        places=rows[:, :3],
        facings=np.column_stack([-np.sin(turns), np.zeros(len(turns)), np.cos(turns)]),
        radii_m=rows[:, 4] / 2,
        colours=np.array([colours[marker.kind] for marker in markers]).reshape(-1, 4),
        selected=np.array([marker.name in selected_names for marker in markers], np.bool_),
    )


def _marker_names(items: ExpandedItems) -> set[str]:
    return {thing.name for thing in items.things if isinstance(thing, SelectedMarker)}
