"""Everything in the world that has a name, as a list to search."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.editor.app.session.fire.playhead import clock_text
from pyrelago.editor.app.session.selection import Selected, SelectedObject, SelectedPath, SelectedZone
from pyrelago.editor.app.session.session import Session
from pyrelago.world.scenario.rules import guard_name

_NEAR_M = 70.0


class OutlineEntry(NamedTuple):
    kind: str
    name: str
    detail: str
    select: Callable[[], object]
    focus: tuple[float, float, float] | None = None
    """x, z, and a distance to see it from."""

    def is_selected(self, picked: Selected) -> bool:
        named: dict[type, str] = {SelectedObject: "object", SelectedPath: "path", SelectedZone: "zone"}
        return (self.kind, self.name) == (named.get(type(picked)), getattr(picked, "name", None))

    def matches(self, words: list[str]) -> bool:
        text = f"{self.kind} {self.name} {self.detail}".casefold()
        return all(word in text for word in words)


def outline(session: Session) -> Iterator[OutlineEntry]:
    """Islands and scenarios, and what is on the island and in the scenario on show."""
    world = session.world
    island = session.island
    west, north = island.grid.origin
    for one in world.islands:
        yield OutlineEntry("island", one.name, "here" * (one.id == island.id), partial(session.go_to, one.id))
    for number, scenario in enumerate(world.scenarios):
        yield OutlineEntry(
            "scenario",
            scenario.name,
            "on show" * (scenario is session.scenario),
            partial(session.choose_scenario, number),
        )
    for number, mark in session.bookmarks.marks.items():
        if home := world.find_island(mark.island_id):
            yield OutlineEntry("bookmark", f"Bookmark {number}", home.name, partial(session.recall, number))
    for number, spot in enumerate(session.scenario.spots):
        name = spot.kind.title()
        place = (spot.x, spot.z, _NEAR_M + 3 * spot.radius_m)
        yield OutlineEntry(
            "water" if spot.kind == "water" else "ignition",
            name,
            f"at {clock_text(spot.time_s)}",
            partial(session.edits.spots.select, number),
            place,
        )
    for number, guard in enumerate(session.scenario.guards):
        yield OutlineEntry(
            "guard", guard_name(number), "", partial(session.edits.guards.select, number), (*guard.route[0], _NEAR_M)
        )
    for number, crowd in enumerate(session.scenario.crowds):
        yield OutlineEntry(
            "crowd",
            f"{crowd.count:,} {crowd.kind}",
            "",
            partial(session.edits.crowds.select, number),
            (*crowd.route[0], _NEAR_M),
        )
    for zone in island.zones:
        (east_m, south_m) = zone.centre
        width_m = float(np.ptp(zone.outline, axis=0).max())
        place = west + east_m, north + south_m, _NEAR_M + 1.5 * width_m
        yield OutlineEntry(
            "zone",
            zone.name,
            "area" if zone.is_area else "route",
            partial(session.edits.zones.select, zone.name),
            place,
        )
    for way in island.paths.pathways:
        east_m, south_m = way.centre_line[len(way.centre_line) // 2].tolist()
        place = west + east_m, north + south_m, _NEAR_M + way.length_m
        yield OutlineEntry(
            "path", way.name, f"{way.length_m:,.0f} m", partial(session.edits.paths.select, way.name), place
        )
    for object in island.objects.placements:
        place = west + object.east_m, north + object.south_m, _NEAR_M / 2
        yield OutlineEntry(
            "object",
            object.name,
            world.prefabs[object.prefab].name,
            partial(session.edits.objects.select, object.name),
            place,
        )
