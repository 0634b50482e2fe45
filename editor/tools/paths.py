"""The tool that draws and reshapes paths."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pyrelago.editor.session.edits.slow import within
from pyrelago.editor.session.selection import PickedPath
from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.tool import Choice, Pointer, Tool
from pyrelago.world.clearings import nearest_on
from pyrelago.world.errors import InputError
from pyrelago.world.limits import MAX_PATH_POINTS
from pyrelago.world.model import World
from pyrelago.world.palette import POWDER, default_palette
from pyrelago.world.pathway import Pathway
from pyrelago.world.paving import lay_path
from pyrelago.world.progress import Progress
from pyrelago.world.record import Record
from pyrelago.world.surface import height_at

_REACH_PX, _DRAG_LEAST_PX = 11, 5
_LIVE_S = 0.06
"""A path that takes longer than this to lay is laid only when its point is let go."""
_KINDS: dict[Choice, dict[str, Any]] = {
    Choice("road", "Road", "mdi6.road-variant", "Dirt, levelled and cleared"): {},
    Choice("firebreak", "Firebreak", "mdi6.fire-off", "A wide strip of dirt, cleared and not levelled"): {
        "width_m": 14,
        "level": 0,
    },
    Choice("powder", "Powder", "mdi6.fuse", "A thin trail that burns fast"): {
        "material": POWDER.name,
        "width_m": 1,
        "level": 0,
        "clears": False,
    },
}
Point = tuple[float, float]


class PathTool(Tool):
    label, icon, key = "Path", "mdi6.vector-curve", "J"
    hint = "Click out its points; Esc ends it. Drag a point, or its line for a new one. Ctrl-click removes a point."
    panel, choice, paths = "Inspect", "road", True
    options = Record()

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(_KINDS)

    def press(self, pointer: Pointer) -> "PointDrag | None":
        session, place = self.session, _place(pointer)
        if not pointer.shift and (found := self._point_at(pointer)):
            return self._on_point(*found, pointer)
        if place is None or pointer.ctrl:
            return None
        picked = None if pointer.shift else session.edits.paths.way
        if picked:
            at = _stretch_at(picked, place, pointer)
            from_start = session.selection.picked == PickedPath(picked.name, 0) and len(picked.points) > 1
            return self._adding(
                picked, (0 if from_start else len(picked.points)) if at is None else at + 1, place, pointer
            )
        under = (way for way in reversed(session.island.paths.ways) if _stretch_at(way, place, pointer) is not None)
        if not pointer.shift and (way := next(under, None)):
            session.edits.paths.pick(way.name)
            return None
        fields = next(fields for choice, fields in _KINDS.items() if choice.id == self.choice)
        new = Pathway(name=session.island.paths.free_name(self.choice), points=(place,), **fields)
        return PointDrag(session, "Add path", new, 0, pointer)

    def _adding(self, way: Pathway, at: int, place: Point, pointer: Pointer) -> "PointDrag":
        if len(way.points) == MAX_PATH_POINTS:
            raise InputError(f"A path has at most {MAX_PATH_POINTS} points. Press Esc, and start another.")
        return PointDrag(
            self.session, "Extend path", way.replace(points=(*way.points[:at], place, *way.points[at:])), at, pointer
        )

    def _on_point(self, way: Pathway, at: int, pointer: Pointer) -> "PointDrag | None":
        paths = self.session.edits.paths
        paths.pick(way.name, at)
        if not pointer.ctrl:
            return PointDrag(self.session, "Change path", way, at, pointer)
        if len(way.points) > 1:
            paths.edit("Change path", points=way.points[:at] + way.points[at + 1 :])
        else:
            paths.remove()
        return None

    def _point_at(self, pointer: Pointer) -> tuple[Pathway, int] | None:
        """While one path is being drawn, another's points are places like any other, so that the two can join."""
        picked, (west, north) = self.session.edits.paths.way, pointer.ground.grid.origin
        near = [
            (math.dist(pixel, pointer.pixel), at, way)
            for way in ([picked] if picked else self.session.island.paths.ways)
            for at, (x, z) in enumerate((west + east_m, north + south_m) for east_m, south_m in way.points)
            if (pixel := pointer.camera.pixel((x, height_at(pointer.ground, x, z), z), pointer.size))
        ]
        best = min(near, key=lambda one: one[0], default=None)
        return (best[2], best[1]) if best and best[0] <= _REACH_PX else None


class PointDrag:
    def __init__(self, session: Session, label: str, way: Pathway, at: int, pressed: Pointer) -> None:
        self._session, self._way, self._at, self._island = session, way, at, session.island.name
        self._pressed, self._moved, self._live = pressed, False, True
        self._draft = session.document.begin(label)
        try:
            self._show()
        except InputError:
            self.cancel()
            raise
        session.edits.paths.pick(way.name, at)

    def update(self, pointer: Pointer) -> None:
        self._moved |= math.dist(pointer.pixel, self._pressed.pixel) >= _DRAG_LEAST_PX
        if self._moved and (place := _place(replace(pointer, ground=self._pressed.ground))):
            points = self._way.points
            self._way = self._way.replace(points=(*points[: self._at], place, *points[self._at + 1 :]))
            self._show()

    def end(self) -> None:
        if self._live:
            self._draft.commit()
        elif self._draft.open:
            self.cancel()
            self._session.edits.slow.run(self._draft.label, self._laid)
        else:
            self.cancel()

    def cancel(self) -> None:
        self._draft.cancel()
        self._session.viewing.set_sketch(None)

    def _laid(self, world: World, progress: Progress) -> World:
        """A world that lacks the path's material gets it."""
        way = self._way
        if way.material and all(material.name != way.material for material in world.palette):
            if twins := [one.name for one in world.palette if one.name.casefold() == way.material.casefold()]:
                way = way.replace(material=twins[0])
            else:
                world = world.with_material(
                    next(one for one in (POWDER, *default_palette()) if one.name == way.material)
                )
        return lay_path(world, way, island=self._island, progress=progress)

    def _show(self) -> None:
        world = within(_LIVE_S, self._laid, self._draft.before) if self._live else None
        self._live = world is not None
        if world:
            self._draft.update(world)
        self._session.viewing.set_sketch(None if self._live else self._way)


def _place(pointer: Pointer) -> Point | None:
    if not (pointer.on_island and (place := pointer.place)):
        return None
    east_m, south_m = np.clip(np.round(place, 1), 0, pointer.ground.grid.extent_m).tolist()
    return east_m, south_m


def _stretch_at(way: Pathway, place: Point, pointer: Pointer) -> int | None:
    """The number of the point after which the path passes under the mouse."""
    away_m, along = nearest_on(way.line, *np.array(place)[:, None])
    if away_m[0] > max(way.width_m / 2, _REACH_PX / 2 * pointer.pixel_m) or not 0 < along[0] < len(way.line) - 1:
        return None
    return int(np.searchsorted(nearest_on(way.line, *np.array(way.points).T)[1][1:-1], along[0]))
