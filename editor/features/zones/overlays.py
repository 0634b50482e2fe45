"""Drawing the outlines and the names of zones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.colours import CAUGHT_COLOUR, SELECTED_COLOUR, ZONE_COLOUR
from pyrelago.editor.scene.drawables import Label, RulePlaces
from pyrelago.editor.scene.scene import Overlay, Scene
from pyrelago.editor.scene.selected import SelectedZone
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_ISLAND_ZONES
from pyrelago.world.scenario.zones import Zone


@hookimpl
def pyrelago_overlays() -> Iterator[Overlay]:
    """Register the zones, which show with the Zone tool, while rules are looked at, or when selected."""
    yield Overlay("zones", order=5, lines=_outlines, labels=_names)


def _shown_zones(scene: Scene) -> Sequence[Zone]:
    if scene.handles in ("zones", "selection") or scene.find(RulePlaces) is not None:
        return [zone for zone in scene.island.zones if SelectedZone(zone.name) not in scene.hidden]
    return [zone for zone in scene.island.zones if SelectedZone(zone.name) in scene.selection]


def _names(scene: Scene) -> Iterator[Label]:
    return (Label(*zone.centre, 3.0, zone.name) for zone in _shown_zones(scene))


def _outlines(scene: Scene) -> Iterator[Array]:
    failing = {name for value in scene.data if isinstance(value, RulePlaces) for name in value.failing}
    for zone in _shown_zones(scene):
        yield _outline(zone, SelectedZone(zone.name) in scene.selection, zone.name in failing, scene.handles == "zones")


@lru_cache(maxsize=MAX_ISLAND_ZONES)
def _outline(zone: Zone, selected: bool, failing: bool, draggable: bool) -> Array:
    """Return the line rows of a zone's outline and corners. An area's outline is solid, and a route's is dashed."""
    passing_colour = SELECTED_COLOUR if selected else ZONE_COLOUR
    colour = lines.rgba(CAUGHT_COLOUR if failing else passing_colour)
    line = lines.polyline(lines.subdivide(zone.outline), colour, 1.5 if selected else 1, 1)
    corners = lines.corner_dots(np.array(zone.points), colour, selected=selected, draggable=draggable)
    return np.concatenate([lines.outlined(line if zone.is_area else line[::2]), corners])
