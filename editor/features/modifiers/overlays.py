"""Drawing the outlines and the handles of modifiers."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import SELECTED_COLOUR
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_ISLAND_PATHS
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.modifier import Position
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.modifiers.kinds.pad import Pad

MIDDLE_HANDLE = 4
TURN_HANDLE = 5
_STALK_SHARE = 0.15
"""How far the handle that turns an area stands off its edge, as a share of its depth."""
_WHITE = lines.rgba("#ffffff")
_SELECTED = lines.rgba(SELECTED_COLOUR)


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the modifiers' outlines, which show for those that are selected, and with the tool of their kind."""
    yield Overlay("modifiers", order=2, lines=_modifier_lines)


def area_handles(area: AreaModifier) -> Array:
    """Return where an area's handles are: its four corners, its middle, and the one that turns it."""
    corners = area.corners
    stalk_tip = corners[:2].mean(0) + _STALK_SHARE * (corners[0] - corners[3])
    return np.vstack([corners, area.positions, stalk_tip])


def _modifier_lines(scene: Scene) -> Iterator[Array]:
    stack = scene.island.stack
    only = scene.selected if isinstance(scene.selected, SelectedModifier) else SelectedModifier("")
    chosen = {thing.name for thing in scene.selection.things if isinstance(thing, SelectedModifier)}
    is_reshaping = only.name in stack.placed and stack.placed[only.name].kind == scene.handles
    other_points: list[Position] = []  # while one is reshaped, the rest show only the points that it may join
    for name, modifier in stack.placed.items():
        selected = name in chosen
        draggable = scene.handles == modifier.kind
        if not (selected or (draggable and SelectedModifier(name) not in scene.hidden)):
            continue
        if isinstance(modifier, SplineModifier) and is_reshaping and not selected:
            other_points += modifier.points
        elif isinstance(modifier, SplineModifier):
            yield _spline_rows(modifier, selected=True, draggable=draggable) if selected else _unselected_rows(modifier)
            if draggable and name == only.name and only.point is not None:
                yield lines.ground_dots(modifier.points[only.point :][:1], _WHITE, 2.5, 0)
        elif isinstance(modifier, AreaModifier):
            yield from _area_lines(modifier, selected=selected, draggable=draggable)
    if other_points:
        yield lines.corner_dots(np.array(other_points), _WHITE, selected=False, draggable=True)
    if isinstance(pad := stack.by_name.get(only.name), Pad) and (placement := pad.placement(scene.island.objects)):
        radius_m = scene.prefabs[placement.prefab].radius_m * placement.scale + pad.bank_m
        yield _line(lines.CIRCLE * radius_m + (placement.east_m, placement.south_m), selected=True)


def _line(points: Array, *, selected: bool) -> Array:
    return lines.outlined(lines.polyline(points, _SELECTED if selected else _WHITE, 1.1 if selected else 0.7, 1))


def _spline_rows(spline: SplineModifier, *, selected: bool, draggable: bool) -> Array:
    line = np.vstack([spline.centre_line[: -1 : 2 if selected else 4], spline.centre_line[-1:]])
    colour = _SELECTED if selected else _WHITE
    dots = lines.corner_dots(np.array(spline.points), colour, selected=selected, draggable=draggable)
    return np.vstack([_line(line, selected=selected), dots])


@lru_cache(maxsize=MAX_ISLAND_PATHS)
def _unselected_rows(spline: SplineModifier) -> Array:
    """These are many, and stay the same from frame to frame."""
    return _spline_rows(spline, selected=False, draggable=True)


def _area_lines(area: AreaModifier, *, selected: bool, draggable: bool) -> Iterator[Array]:
    yield _line(lines.subdivide(area.outline), selected=selected)
    if draggable and selected:
        handles = area_handles(area)
        yield _line(lines.subdivide(np.array([handles[:2].mean(0), handles[TURN_HANDLE]])), selected=True)
        yield lines.corner_dots(handles, _SELECTED, selected=True, draggable=True)
    elif draggable:
        yield lines.corner_dots(np.array(area.positions), _WHITE, selected=False, draggable=True)
