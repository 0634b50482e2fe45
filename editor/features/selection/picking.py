"""Finding what is under the mouse or inside a drawn outline, of every kind that can be selected."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.picking import ObjectHit
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import (
    Selected,
    SelectedCrowd,
    SelectedGuard,
    SelectedLine,
    SelectedMarker,
    SelectedModifier,
    SelectedObject,
    SelectedSpot,
    SelectedZone,
    whole,
)
from pyrelago.world.core.arrays import Array, polygon_contains
from pyrelago.world.edits.clearings import nearest_on_line
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.objects.poses import origins

_PIN_MIDDLE_PX = 15
_PIN_REACH_PX = 16
_OUTLINE_REACH_PX = 6


def is_area(modifier: Modifier) -> bool:
    """Return whether a modifier is picked by what its outline encloses, and not by the line itself."""
    return not isinstance(modifier, SplineModifier) or (modifier.is_closed and len(modifier.points) > 2)


def _corners(modifier: Modifier) -> Array:
    return np.array(modifier.points) if isinstance(modifier, SplineModifier) else modifier.outline


class ViewportPicker:
    """Picks among the things that are neither hidden nor locked, as one pointer sees them."""

    def __init__(self, session: Session, scene: Scene, pointer: Pointer) -> None:
        self._scene = scene
        self._pointer = pointer
        self._island = session.island
        self._selection = session.selection
        self._barred = session.selected_items.hidden, session.selected_items.locked

    def under_pointer(self, hit: ObjectHit | None) -> Selected:
        """Return the pin or marker under the mouse, or else the object that it hits, or else a line or a modifier."""
        pins = [(np.hypot(*(pixels - self._pointer.pixel).T).min(), thing) for thing, pixels in self._pins()]
        if thing := self._nearest(pins, _PIN_REACH_PX):
            return thing
        if hit and (thing := self._object_hit(hit)):
            return thing
        return self._nearest(self._outline_distances_px(), _OUTLINE_REACH_PX) or self._modifier_under_pointer()

    def inside(self, outline: Array) -> list[Selected]:
        """Return the things within a polygon of pixels: objects by their foot, and long things if wholly in."""

        def contains(pixels: Array) -> Array:
            return polygon_contains(outline, pixels[:, 0], pixels[:, 1])

        island = self._island
        found: list[Selected] = [thing for thing, pixels in self._pins() if contains(pixels).any()]
        long_things = [
            *self._outlines(),
            *((SelectedModifier(name), _corners(modifier)) for name, modifier in island.stack.placed.items()),
            *((SelectedLine(line.name), np.array(line.points)) for line in island.lines),
        ]
        found += [thing for thing, points in long_things if contains(self._ground_pixels(points)).all()]
        pixels = self._pixels(origins(island.objects.poses, self._scene.ground))
        placements = map(island.objects.at, np.flatnonzero(contains(pixels)).tolist())
        found += [SelectedObject(one.name) for one in placements if not (one.line and island.line(one.line))]
        return list(filter(self._can_pick, found))

    def _can_pick(self, thing: Selected) -> bool:
        return not any(thing in barred for barred in self._barred)

    def _nearest(self, distances_px: Iterable[tuple[float, Selected]], reach_px: float) -> Selected:
        near = [(distance, thing) for distance, thing in distances_px if distance <= reach_px and self._can_pick(thing)]
        return min(near, key=itemgetter(0))[1] if near else None

    def _object_hit(self, hit: ObjectHit) -> Selected:
        placement = self._scene.parts.placement(hit.object)
        thing: Selected = SelectedObject(placement.name, self._scene.parts.part(hit.object).id)
        if placement.line and self._island.line(placement.line):
            thing = SelectedLine(placement.line)
        return thing if self._can_pick(thing) else None

    def _pins(self) -> Iterator[tuple[Selected, Array]]:
        """Yield each ignition, drop of water and marker, with the pixels at which it can be clicked."""
        west, north = self._island.grid.origin
        for number, spot in enumerate(self._scene.scenario.spots):
            if self._island.grid.cell_at(spot.x, spot.z):
                ends = lines.on_ground(self._scene.ground, np.subtract(spot.ends, (west, 0, north)))
                yield SelectedSpot(number), self._pixels(ends) - (0, _PIN_MIDDLE_PX)
        if markers := self._island.markers:
            feet = lines.on_ground(
                self._scene.ground, np.array([(one.east_m, one.lift_m, one.south_m) for one in markers])
            )
            pixels = self._pixels(feet)[:, None] - ((0, 0), (0, _PIN_MIDDLE_PX))
            yield from zip((SelectedMarker(marker.name) for marker in markers), pixels, strict=True)

    def _outlines(self) -> Iterator[tuple[Selected, Array]]:
        """Yield each zone, guard and crowd, with its corners on the island."""
        grid = self._island.grid
        scenario = self._scene.scenario
        yield from ((SelectedZone(zone.name), zone.outline) for zone in self._island.zones)
        routes: list[tuple[Selected, Sequence[tuple[float, float]]]] = [
            *((SelectedGuard(number), guard.route) for number, guard in enumerate(scenario.guards)),
            *((SelectedCrowd(number), crowd.route) for number, crowd in enumerate(scenario.crowds)),
        ]
        yield from ((thing, np.subtract(route, grid.origin)) for thing, route in routes if grid.cell_at(*route[0]))

    def _outline_distances_px(self) -> Iterator[tuple[float, Selected]]:
        mouse = np.array(self._pointer.pixel)[:, None]
        for thing, corners in self._outlines():
            pixels = self._ground_pixels(lines.subdivide(corners))
            pixels = pixels[np.isfinite(pixels[:, 0])]
            if len(pixels):
                yield float(nearest_on_line(np.vstack([pixels[:1], pixels]), *mouse)[0][0]), thing

    def _modifier_under_pointer(self) -> Selected:
        """Return the top modifier whose line is under the mouse, or else an area that the mouse is in."""
        if not (position := self._pointer.island_position):
            return None
        x, z = np.array(position)[:, None]
        reach_m = _OUTLINE_REACH_PX / 2 * self._pointer.pixel_m
        areas: list[Selected] = []
        for name, modifier in reversed(self._island.stack.placed.items()):
            thing = SelectedModifier(name)
            if not self._can_pick(thing):
                continue
            if is_area(modifier):
                areas += [thing] if polygon_contains(modifier.outline, x, z)[0] else []
            elif nearest_on_line(modifier.outline, x, z)[0][0] <= max(getattr(modifier, "width_m", 0) / 2, reach_m):
                return thing
        return self._next_area(areas)

    def _next_area(self, areas: list[Selected]) -> Selected:
        """Return which of some areas, from the top down, a click means. Further clicks go down, and then to none.

        While other things are selected, a plain click on bare ground only deselects them.
        """
        pointer = self._pointer
        selected = whole(self._selection.selected)
        if selected in areas and (pointer.double_click or pointer.ctrl):
            return selected
        if selected in areas:
            return next(iter(areas[areas.index(selected) + 1 :]), None)
        only_modifiers = all(isinstance(thing, SelectedModifier) for thing in self._selection.items)
        return areas[0] if areas and (only_modifiers or pointer.shift or pointer.ctrl) else None

    def _ground_pixels(self, positions: Array) -> Array:
        return self._pixels(lines.on_ground(self._scene.ground, lines.above_ground(positions)))

    def _pixels(self, points: Array) -> Array:
        west, north = self._island.grid.origin
        return self._pointer.camera.pixels(np.add(points, (west, 0, north)), self._pointer.size)
