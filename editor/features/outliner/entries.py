"""Everything in the world that has a name, as the lines of the outliner."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pyrelago.editor.app.session.extension import OutlineEntry
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.selected import (
    Selected,
    SelectedCrowd,
    SelectedGuard,
    SelectedObject,
    SelectedPath,
    SelectedSpot,
    SelectedZone,
)
from pyrelago.world.scenario.rules import guard_name

_FOCUS_DISTANCE_M = 70.0


def outline(session: Session) -> Iterator[OutlineEntry]:
    """Yield the islands, the scenarios, the features' own lines, and what is in the current scenario and island."""
    world = session.world
    for island in world.islands:
        detail = "here" if island.id == session.island.id else ""
        yield OutlineEntry("island", island.name, detail, partial(session.go_to, island.id))
    for number, scenario in enumerate(world.scenarios):
        detail = "current" if scenario is session.scenario else ""
        yield OutlineEntry("scenario", scenario.name, detail, partial(session.choose_scenario, number))
    for extension in session.extensions:
        yield from extension.outline()
    yield from _scenario_entries(session)
    yield from _island_entries(session)


def entry_matches(entry: OutlineEntry, words: list[str]) -> bool:
    """Return whether every one of these lower-case words is in an entry's kind, name or detail."""
    text = f"{entry.kind} {entry.name} {entry.detail}".casefold()
    return all(word in text for word in words)


def is_entry_selected(entry: OutlineEntry, selected: Selected) -> bool:
    """Return whether an entry stands for the selected thing, whichever part or point of that was clicked."""
    if isinstance(selected, SelectedObject | SelectedPath):
        selected = type(selected)(selected.name)
    return selected is not None and entry.selected_as == selected


def _selectable(
    session: Session, selected: Selected, kind: str, name: str, detail: str, focus: tuple[float, float, float]
) -> OutlineEntry:
    return OutlineEntry(kind, name, detail, partial(session.selection.select, selected), focus, selected)


def _scenario_entries(session: Session) -> Iterator[OutlineEntry]:
    scenario = session.scenario
    entry = partial(_selectable, session)
    for number, spot in enumerate(scenario.spots):
        kind = "water" if spot.kind == "water" else "ignition"
        focus = (spot.x, spot.z, _FOCUS_DISTANCE_M + 3 * spot.radius_m)
        yield entry(SelectedSpot(number), kind, spot.kind.title(), f"at {clock_text(spot.time_s)}", focus)
    for number, guard in enumerate(scenario.guards):
        yield entry(SelectedGuard(number), "guard", guard_name(number), "", (*guard.route[0], _FOCUS_DISTANCE_M))
    for number, crowd in enumerate(scenario.crowds):
        yield entry(
            SelectedCrowd(number), "crowd", f"{crowd.count:,} {crowd.kind}", "", (*crowd.route[0], _FOCUS_DISTANCE_M)
        )


def _island_entries(session: Session) -> Iterator[OutlineEntry]:
    island = session.island
    west, north = island.grid.origin
    entry = partial(_selectable, session)
    for zone in island.zones:
        east_m, south_m = zone.centre
        width_m = float(np.ptp(zone.outline, axis=0).max())
        focus = (west + east_m, north + south_m, _FOCUS_DISTANCE_M + 1.5 * width_m)
        yield entry(SelectedZone(zone.name), "zone", zone.name, "area" if zone.is_area else "route", focus)
    for path in island.paths.pathways:
        east_m, south_m = path.centre_line[len(path.centre_line) // 2].tolist()
        focus = (west + east_m, north + south_m, _FOCUS_DISTANCE_M + path.length_m)
        yield entry(SelectedPath(path.name), "path", path.name, f"{path.length_m:,.0f} m", focus)
    for placement in island.objects.placements:
        focus = (west + placement.east_m, north + placement.south_m, _FOCUS_DISTANCE_M / 2)
        prefab_name = session.world.prefabs[placement.prefab].name
        yield entry(SelectedObject(placement.name), "object", placement.name, prefab_name, focus)
