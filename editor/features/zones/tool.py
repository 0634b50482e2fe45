"""The tool that draws zones."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.tools.polyline import Polyline, PolylineTool
from pyrelago.editor.app.tools.tool import ToolMode
from pyrelago.editor.features.zones.editor import ZoneEditor
from pyrelago.editor.scene.selected import SelectedZone
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.record import unused_name
from pyrelago.world.edits.zones import put_zone
from pyrelago.world.model.world import World
from pyrelago.world.scenario.zones import Zone


class ZoneTool(PolylineTool):
    """Draws and reshapes the areas and routes that rules can name."""

    label = "Zone"
    icon = "mdi6.vector-polygon"
    key = "Shift+Z"
    order = 52
    hint = "Click out its corners; Esc ends it. Drag a corner; Ctrl-click removes it. Rules can then name it."
    panel = "inspect"
    mode = "area"
    handles = "zones"
    selects = SelectedZone

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return (
            ToolMode("area", "Area", "mdi6.vector-polygon", "All that is within its corners"),
            ToolMode("route", "Route", "mdi6.vector-polyline", "A strip through its corners"),
        )

    @override
    def lines(self) -> list[Polyline]:
        island = self.session.island
        west, north = island.grid.origin
        return [[(west + east_m, north + south_m) for east_m, south_m in zone.points] for zone in island.zones]

    @override
    def selected_index(self) -> int | None:
        zone = self.session.extension(ZoneEditor).selected
        return None if zone is None else self.session.island.zones.index(zone)

    @override
    def select(self, number: int) -> None:
        self.session.extension(ZoneEditor).select(self.session.island.zones[number].name)

    @override
    def close(self, number: int, route: Polyline) -> Polyline:
        """Close a route into a loop. An area is always closed, so this only ends the drawing of it."""
        if self.session.island.zones[number].route:
            return super().close(number, route)
        self.session.selection.select(None)
        return route

    @override
    def line_setter(self, number: int) -> Callable[[Polyline], World]:
        world = self.session.world
        island = self.session.island
        name = unused_name(
            self.mode, (*(zone.name for zone in island.zones), *island.paths.by_name, *island.objects.by_name)
        )
        zone = (*island.zones, Zone(name=name, id=random_id(), points=((0, 0),), route=self.mode == "route"))[number]

        def put(route: Polyline) -> World:
            points = np.subtract(route, island.grid.origin).round(6).clip(0, island.grid.extent_m).tolist()
            return put_zone(world, zone.replace(points=points), island=island.name)

        return put
