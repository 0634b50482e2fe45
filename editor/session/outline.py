"""Everything in the world that has a name, as a list to search."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pyrelago.editor.session.fire.playhead import clock_text
from pyrelago.editor.session.selection import Picked, PickedObject, PickedPath, PickedZone
from pyrelago.editor.session.session import Session
from pyrelago.world.rules import guard_name

_NEAR_M = 70.0


class Entry(NamedTuple):
    kind: str
    name: str
    detail: str
    pick: Callable[[], object]
    place: tuple[float, float, float] | None = None
    """x, z, and a distance to see it from."""

    def is_picked(self, picked: Picked) -> bool:
        named: dict[type, str] = {PickedObject: "object", PickedPath: "path", PickedZone: "zone"}
        return (self.kind, self.name) == (named.get(type(picked)), getattr(picked, "name", None))

    def matches(self, words: list[str]) -> bool:
        text = f"{self.kind} {self.name} {self.detail}".casefold()
        return all(word in text for word in words)


def outline(session: Session) -> Iterator[Entry]:
    """Islands and scenarios, and what is on the island and in the scenario on show."""
    world, island = session.world, session.island
    west, north = island.grid.origin
    for one in world.islands:
        yield Entry("island", one.name, "here" * (one.id == island.id), partial(session.go_to, one.id))
    for number, scenario in enumerate(world.scenarios):
        yield Entry(
            "scenario",
            scenario.name,
            "on show" * (scenario is session.scenario),
            partial(session.choose_scenario, number),
        )
    for number, mark in session.bookmarks.marks.items():
        if home := world.find_island(mark.island_id):
            yield Entry("bookmark", f"Bookmark {number}", home.name, partial(session.recall, number))
    for number, spot in enumerate(session.scenario.spots):
        name, place = spot.kind.title(), (spot.x, spot.z, _NEAR_M + 3 * spot.radius_m)
        yield Entry(
            "water" if spot.kind == "water" else "ignition",
            name,
            f"at {clock_text(spot.time_s)}",
            partial(session.edits.spots.pick, number),
            place,
        )
    for number, guard in enumerate(session.scenario.guards):
        yield Entry(
            "guard", guard_name(number), "", partial(session.edits.guards.pick, number), (*guard.route[0], _NEAR_M)
        )
    for number, crowd in enumerate(session.scenario.crowds):
        yield Entry(
            "crowd",
            f"{crowd.count:,} {crowd.kind}",
            "",
            partial(session.edits.crowds.pick, number),
            (*crowd.route[0], _NEAR_M),
        )
    for zone in island.zones:
        (east_m, south_m), width_m = zone.middle, float(np.ptp(zone.outline, axis=0).max())
        place = west + east_m, north + south_m, _NEAR_M + 1.5 * width_m
        yield Entry(
            "zone", zone.name, "area" if zone.is_area else "route", partial(session.edits.zones.pick, zone.name), place
        )
    for way in island.paths.ways:
        east_m, south_m = way.line[len(way.line) // 2].tolist()
        place = west + east_m, north + south_m, _NEAR_M + way.length_m
        yield Entry("path", way.name, f"{way.length_m:,.0f} m", partial(session.edits.paths.pick, way.name), place)
    for object in island.objects.placements:
        place = west + object.east_m, north + object.south_m, _NEAR_M / 2
        yield Entry(
            "object",
            object.name,
            world.kit[object.prefab].name,
            partial(session.edits.objects.pick, object.name),
            place,
        )
