"""The tool that draws and reshapes paths."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.slow_edits import try_within
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.editor.features.paths.editor import PathEditor
from pyrelago.editor.scene.selected import SelectedPath
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.limits import MAX_PATH_POINTS
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.clearings import nearest_on_line
from pyrelago.world.edits.paths import lay_path
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.terrain.palette import POWDER, default_palette
from pyrelago.world.terrain.surface import height_at

_GRAB_PX = 11
_DRAG_THRESHOLD_PX = 5
_LIVE_S = 0.06
"""A path that takes longer than this to lay is laid only when its point is let go."""
_FIELDS_BY_MODE: dict[ToolMode, dict[str, Any]] = {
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
    """Draws roads, firebreaks and powder trails point by point, and reshapes them."""

    label = "Path"
    icon = "mdi6.vector-curve"
    key = "J"
    order = 25
    hint = "Click out its points; Esc ends it. Drag a point, or its line for a new one. Ctrl-click removes a point."
    panel = "inspect"
    mode = "road"
    handles = "paths"
    selects = SelectedPath

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(_FIELDS_BY_MODE)

    @override
    def press(self, pointer: Pointer) -> "PointDrag | None":
        if not pointer.shift and (found := self._point_at(pointer)):
            return self._press_point(*found, pointer)
        position = _rounded_position(pointer)
        if position is None or pointer.ctrl:
            return None
        if pointer.shift:
            return self._start_path(position, pointer)
        editor = self.session.extension(PathEditor)
        if selected := editor.selected:
            return self._insert_point(selected, self._insertion_index(selected, position, pointer), position, pointer)
        for path in reversed(self.session.island.paths.pathways):
            if _segment_at(path, position, pointer) is not None:
                editor.select(path.name)
                return None
        return self._start_path(position, pointer)

    def _start_path(self, position: Point, pointer: Pointer) -> "PointDrag":
        fields = next(fields for mode, fields in _FIELDS_BY_MODE.items() if mode.id == self.mode)
        path = Pathway(
            name=self.session.island.stack.unused_name(self.mode), id=random_id(), points=(position,), **fields
        )
        return PointDrag(self.session, "Add path", path, 0, pointer)

    def _insertion_index(self, path: Pathway, position: Point, pointer: Pointer) -> int:
        """Return where a new point goes: in the clicked segment, before a selected first point, or else last."""
        if (segment := _segment_at(path, position, pointer)) is not None:
            return segment + 1
        extends_start = self.session.selection.selected == SelectedPath(path.name, 0) and len(path.points) > 1
        return 0 if extends_start else len(path.points)

    def _insert_point(self, path: Pathway, index: int, position: Point, pointer: Pointer) -> "PointDrag":
        if len(path.points) == MAX_PATH_POINTS:
            raise InputError(f"A path has at most {MAX_PATH_POINTS} points. Press Esc, and start another.")
        return PointDrag(
            self.session,
            "Extend path",
            path.replace(points=(*path.points[:index], position, *path.points[index:])),
            index,
            pointer,
        )

    def _press_point(self, path: Pathway, index: int, pointer: Pointer) -> "PointDrag | None":
        paths = self.session.extension(PathEditor)
        paths.select(path.name, index)
        if not pointer.ctrl:
            return PointDrag(self.session, "Change path", path, index, pointer)
        if len(path.points) > 1:
            paths.edit("Change path", points=path.points[:index] + path.points[index + 1 :])
        else:
            paths.remove()
        return None

    def _point_at(self, pointer: Pointer) -> tuple[Pathway, int] | None:
        """Return the path and the index of the point under the mouse.

        While a path is selected, only its own points are found, so that it can be joined to another's.
        """
        selected = self.session.extension(PathEditor).selected
        west, north = pointer.ground.grid.origin
        candidates = []
        for path in [selected] if selected else self.session.island.paths.pathways:
            for index, (east_m, south_m) in enumerate(path.points):
                x, z = west + east_m, north + south_m
                if pixel := pointer.camera.pixel((x, height_at(pointer.ground, x, z), z), pointer.size):
                    candidates.append((math.dist(pixel, pointer.pixel), path, index))
        if not candidates:
            return None
        distance_px, path, index = min(candidates, key=lambda candidate: candidate[0])
        return (path, index) if distance_px <= _GRAB_PX else None


class PointDrag:
    """A drag of one point of a path. The path is laid as it moves if that is fast enough, or else only sketched."""

    def __init__(self, session: Session, label: str, path: Pathway, index: int, pressed: Pointer) -> None:
        self._session = session
        self._path = path
        self._index = index
        self._island = session.island.name
        self._pressed = pressed
        self._moved = False
        self._is_live = True
        self._draft = session.document.begin(label)
        try:
            self._preview()
        except InputError:
            self.cancel()
            raise
        session.extension(PathEditor).select(path.name, index)

    def update(self, pointer: Pointer) -> None:
        """Move the point to the pointer, once that has passed the drag threshold."""
        self._moved |= math.dist(pointer.pixel, self._pressed.pixel) >= _DRAG_THRESHOLD_PX
        if self._moved and (position := _rounded_position(replace(pointer, ground=self._pressed.ground))):
            points = self._path.points
            self._path = self._path.replace(points=(*points[: self._index], position, *points[self._index + 1 :]))
            self._preview()

    def end(self) -> None:
        """Commit the path, and lay it now if it was only sketched."""
        if self._is_live:
            self._draft.commit()
        elif self._draft.is_open:
            self.cancel()
            self._session.slow_edits.run(self._draft.label, self._with_path_laid)
        else:
            self.cancel()

    def cancel(self) -> None:
        """Discard the edit, and the line that previews it."""
        self._draft.cancel()
        self._session.extension(PathEditor).show_sketch(None)

    def _with_path_laid(self, world: World, progress: Progress) -> World:
        """Return a world with the path laid, and with its material added if the palette lacks it."""
        path = self._path
        if path.material and all(material.name != path.material for material in world.palette):
            if matches := [known.name for known in world.palette if known.name.casefold() == path.material.casefold()]:
                path = path.replace(material=matches[0])
            else:
                world = world.with_material(
                    next(known for known in (POWDER, *default_palette()) if known.name == path.material)
                )
        return lay_path(world, path, island=self._island, progress=progress)

    def _preview(self) -> None:
        world = try_within(_LIVE_S, self._with_path_laid, self._draft.before) if self._is_live else None
        self._is_live = world is not None
        if world:
            self._draft.update(world)
        self._session.extension(PathEditor).show_sketch(None if self._is_live else self._path)


def _rounded_position(pointer: Pointer) -> Point | None:
    if not (pointer.world_position and (position := pointer.island_position)):
        return None
    east_m, south_m = np.clip(np.round(position, 1), 0, pointer.ground.grid.extent_m).tolist()
    return east_m, south_m


def _segment_at(path: Pathway, position: Point, pointer: Pointer) -> int | None:
    """Return the index of the point after which the path passes under the mouse, or None if it does not."""
    distance_m, along = nearest_on_line(path.centre_line, *np.array(position)[:, None])
    reach_m = max(path.width_m / 2, _GRAB_PX / 2 * pointer.pixel_m)
    if distance_m[0] > reach_m or not 0 < along[0] < len(path.centre_line) - 1:
        return None
    _, points_along = nearest_on_line(path.centre_line, *np.array(path.points).T)
    return int(np.searchsorted(points_along[1:-1], along[0]))
