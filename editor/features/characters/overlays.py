"""Drawing the routes of guards and crowds."""

from collections.abc import Iterator

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import CAUGHT_COLOUR, CROWD_COLOUR, GUARD_COLOUR, HIDDEN_COLOUR
from pyrelago.editor.scene.entities import CAUGHT
from pyrelago.editor.scene.scene import Overlay, Scene, ShaderOverlay
from pyrelago.editor.scene.selected import SelectedCrowd, SelectedGuard
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY
from pyrelago.world.core.arrays import Array

_GUARD = lines.rgba(GUARD_COLOUR)
_HIDDEN = lines.rgba(HIDDEN_COLOUR)
_CROWD = lines.rgba(CROWD_COLOUR)
_CAUGHT = lines.rgba(CAUGHT_COLOUR)


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the guards' and the crowds' routes, which have no switch of their own."""
    yield Overlay("guard_routes", order=1, lines=_guard_routes)
    yield Overlay("crowd_routes", order=4, lines=_crowd_routes)


def _shows_route(scene: Scene, walker: SelectedGuard | SelectedCrowd) -> bool:
    shows_all = scene.handles in ("routes", "selection") or ShaderOverlay.SMOKE in scene.overlays
    return walker in scene.selection or (shows_all and walker not in scene.hidden)


def _guard_routes(scene: Scene) -> Iterator[Array]:
    """Yield each guard's route and detection ring, and a dashed ring for its range in clear air."""
    for index, patrol in scene.guard_patrols:
        selected = SelectedGuard(index) in scene.selection
        if not _shows_route(scene, SelectedGuard(index)):
            continue
        along_m = np.union1d(patrol.sample_distances_m, patrol.corner_distances_m)
        smoke = scene.hazards.routes.get(index) if scene.hazards else None
        density = np.zeros_like(along_m)
        if smoke is not None and len(smoke) == len(patrol.sample_distances_m):
            density = np.interp(along_m, patrol.sample_distances_m, smoke)
        is_hidden = density[:-1] + density[1:] >= 2 * HIDING_DENSITY
        colours = np.where(is_hidden[:, None], _HIDDEN, _GUARD)
        yield lines.outlined(lines.polyline(patrol.positions_at(along_m), colours, 1.9 if selected else 1.2, 1))
        yield lines.corner_dots(patrol.corners, _GUARD, selected=selected, draggable=scene.handles == "routes")
        position = patrol.pose(scene.time_s)[:2]
        yield lines.outlined(lines.polyline(position + scene.detection_radius_m(index) * lines.CIRCLE, _GUARD, 1, 1))
        yield lines.polyline(position + patrol.guard.detection_m * lines.CIRCLE, _GUARD, 0.6)[::2]


def _crowd_routes(scene: Scene) -> Iterator[Array]:
    """Yield each crowd's route, and a dot on each caught or hidden member, since smoke covers the figure."""
    grid = scene.island.grid
    shown = []
    for number, crowd in enumerate(scene.scenario.crowds):
        selected = SelectedCrowd(number) in scene.selection
        if _shows_route(scene, SelectedCrowd(number)) and grid.cell_at(*crowd.route[0]):
            corners = np.subtract(crowd.route, grid.origin, dtype=float)
            yield lines.outlined(lines.polyline(lines.subdivide(corners), _CROWD, 1.5 if selected else 0.8, 1))
            yield lines.corner_dots(corners, _CROWD, selected=selected, draggable=scene.handles == "routes")
            shown.append(number)
    if shown and scene.crowds:
        states = scene.crowd_states() * np.isin(scene.crowds.members["crowd"], shown)
        places = np.insert(scene.crowds.poses(scene.time_s)[states > 0, :2], 1, 1.0, 1)
        yield lines.dots(places, np.where(states[states > 0, None] == CAUGHT, _CAUGHT, _HIDDEN), 2.6)
