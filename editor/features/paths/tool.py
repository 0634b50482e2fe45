"""The tool that draws and reshapes paths."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.slow_edits import try_within
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.editor.features.paths.editor import PathEditor
from pyrelago.editor.scene.selected import SelectedPath
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_PATH_POINTS
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.clearings import nearest_on_line
from pyrelago.world.edits.paths import lay_path
from pyrelago.world.model.world import World
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.terrain.palette import POWDER, default_palette
from pyrelago.world.terrain.surface import height_at

_REACH_PX = 11
_DRAG_LEAST_PX = 5
_LIVE_S = 0.06
"""A path that takes longer than this to lay is laid only when its point is let go."""
_KINDS: dict[ToolMode, dict[str, Any]] = {
    ToolMode("road", "Road", "mdi6.road-variant", "Dirt, levelled and cleared"): {},
    ToolMode("firebreak", "Firebreak", "mdi6.fire-off", "A wide strip of dirt, cleared and not levelled"): {
        "width_m": 14,
        "level": 0,
    },
    ToolMode("powder", "Powder", "mdi6.fuse", "A thin trail that burns fast"): {
        "material": POWDER.name,
        "width_m": 1,
        "level": 0,
        "clears": False,
    },
}
Point = tuple[float, float]


class PathTool(Tool):
    label = "Path"
    icon = "mdi6.vector-curve"
    key = "J"
    order = 25
    hint = "Click out its points; Esc ends it. Drag a point, or its line for a new one. Ctrl-click removes a point."
    panel = "inspect"
    mode = "road"
    handles = "paths"

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(_KINDS)

    def press(self, pointer: Pointer) -> "PointDrag | None":
        session = self.session
        place = _place(pointer)
        if not pointer.shift and (found := self._point_at(pointer)):
            return self._on_point(*found, pointer)
        if place is None or pointer.ctrl:
            return None
        picked = None if pointer.shift else session.extension(PathEditor).selected
        if picked:
            at = _stretch_at(picked, place, pointer)
            from_start = session.selection.selected == SelectedPath(picked.name, 0) and len(picked.points) > 1
            return self._adding(
                picked, (0 if from_start else len(picked.points)) if at is None else at + 1, place, pointer
            )
        under = (way for way in reversed(session.island.paths.pathways) if _stretch_at(way, place, pointer) is not None)
        if not pointer.shift and (way := next(under, None)):
            session.extension(PathEditor).select(way.name)
            return None
        fields = next(fields for choice, fields in _KINDS.items() if choice.id == self.mode)
        new = Pathway(name=session.island.paths.unused_name(self.mode), points=(place,), **fields)
        return PointDrag(session, "Add path", new, 0, pointer)

    def _adding(self, way: Pathway, at: int, place: Point, pointer: Pointer) -> "PointDrag":
        if len(way.points) == MAX_PATH_POINTS:
            raise InputError(f"A path has at most {MAX_PATH_POINTS} points. Press Esc, and start another.")
        return PointDrag(
            self.session, "Extend path", way.replace(points=(*way.points[:at], place, *way.points[at:])), at, pointer
        )

    def _on_point(self, way: Pathway, at: int, pointer: Pointer) -> "PointDrag | None":
        paths = self.session.extension(PathEditor)
        paths.select(way.name, at)
        if not pointer.ctrl:
            return PointDrag(self.session, "Change path", way, at, pointer)
        if len(way.points) > 1:
            paths.edit("Change path", points=way.points[:at] + way.points[at + 1 :])
        else:
            paths.remove()
        return None

    def _point_at(self, pointer: Pointer) -> tuple[Pathway, int] | None:
        """While one path is being drawn, another's points are places like any other, so that the two can join."""
        picked = self.session.extension(PathEditor).selected
        (west, north) = pointer.ground.grid.origin
        near = [
            (math.dist(pixel, pointer.pixel), at, way)
            for way in ([picked] if picked else self.session.island.paths.pathways)
            for at, (x, z) in enumerate((west + east_m, north + south_m) for east_m, south_m in way.points)
            if (pixel := pointer.camera.pixel((x, height_at(pointer.ground, x, z), z), pointer.size))
        ]
        best = min(near, key=lambda one: one[0], default=None)
        return (best[2], best[1]) if best and best[0] <= _REACH_PX else None


class PointDrag:
    def __init__(self, session: Session, label: str, way: Pathway, at: int, pressed: Pointer) -> None:
        self._session = session
        self._way = way
        self._at = at
        self._island = session.island.name
        self._pressed = pressed
        self._moved = False
        self._live = True
        self._draft = session.document.begin(label)
        try:
            self._show()
        except InputError:
            self.cancel()
            raise
        session.extension(PathEditor).select(way.name, at)

    def update(self, pointer: Pointer) -> None:
        self._moved |= math.dist(pointer.pixel, self._pressed.pixel) >= _DRAG_LEAST_PX
        if self._moved and (place := _place(replace(pointer, ground=self._pressed.ground))):
            points = self._way.points
            self._way = self._way.replace(points=(*points[: self._at], place, *points[self._at + 1 :]))
            self._show()

    def end(self) -> None:
        if self._live:
            self._draft.commit()
        elif self._draft.is_open:
            self.cancel()
            self._session.slow_edits.run(self._draft.label, self._laid)
        else:
            self.cancel()

    def cancel(self) -> None:
        self._draft.cancel()
        self._session.extension(PathEditor).show_sketch(None)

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
        world = try_within(_LIVE_S, self._laid, self._draft.before) if self._live else None
        self._live = world is not None
        if world:
            self._draft.update(world)
        self._session.extension(PathEditor).show_sketch(None if self._live else self._way)


def _place(pointer: Pointer) -> Point | None:
    if not (pointer.world_position and (place := pointer.island_position)):
        return None
    east_m, south_m = np.clip(np.round(place, 1), 0, pointer.ground.grid.extent_m).tolist()
    return east_m, south_m


def _stretch_at(way: Pathway, place: Point, pointer: Pointer) -> int | None:
    """The number of the point after which the path passes under the mouse."""
    away_m, along = nearest_on_line(way.centre_line, *np.array(place)[:, None])
    if away_m[0] > max(way.width_m / 2, _REACH_PX / 2 * pointer.pixel_m) or not 0 < along[0] < len(way.centre_line) - 1:
        return None
    return int(np.searchsorted(nearest_on_line(way.centre_line, *np.array(way.points).T)[1][1:-1], along[0]))
