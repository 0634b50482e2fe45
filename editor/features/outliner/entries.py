"""The outliner's rows for all that is in no group: islands, scenarios and what is in them, zones and modifiers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.extension import OutlineEntry
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.outliner import edits
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.editor.scene.selected import (
    Selected,
    SelectedCrowd,
    SelectedGuard,
    SelectedModifier,
    SelectedSpot,
    SelectedZone,
)
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.scenario.rules import guard_name

FOCUS_DISTANCE_M = 70.0
_MenuItem = tuple[str, Callable[[], object]]


def entry_matches(entry: OutlineEntry, words: Sequence[str]) -> bool:
    """Return whether every one of these lower-case words is in an entry's kind, name or detail."""
    text = f"{entry.kind} {entry.name} {entry.detail}".casefold()
    return all(word in text for word in words)


def selectable_entry(
    editor: Editor, thing: Selected, kind: str, name: str, detail: str, focus: tuple[float, float, float] | None = None
) -> OutlineEntry:
    """Return the row of a thing that can be selected."""
    rename = partial(edits.rename_thing, editor.session, thing) if edits.name_of(thing) else None
    return OutlineEntry(kind, name, detail, partial(edits.select_things, editor, [thing]), focus, thing, rename)


def world_entries(editor: Editor) -> Iterator[OutlineEntry]:
    """Yield the islands, the scenarios, and the features' own rows."""
    yield from _islands(editor)
    yield from _scenarios(editor)
    for extension in editor.session.extensions:
        yield from extension.outline()


def scenario_entries(editor: Editor) -> Iterator[OutlineEntry]:
    """Yield the current scenario's ignitions, water, guards and crowds."""
    scenario = editor.session.scenario
    entry = partial(selectable_entry, editor)
    for number, spot in enumerate(scenario.spots):
        kind = "water" if spot.kind == "water" else "ignition"
        focus = (spot.x, spot.z, FOCUS_DISTANCE_M + 3 * spot.radius_m)
        yield entry(SelectedSpot(number), kind, spot.kind.title(), f"at {clock_text(spot.time_s)}", focus)
    for number, guard in enumerate(scenario.guards):
        yield entry(SelectedGuard(number), "guard", guard_name(number), "", (*guard.route[0], FOCUS_DISTANCE_M))
    for number, crowd in enumerate(scenario.crowds):
        yield entry(
            SelectedCrowd(number), "crowd", f"{crowd.count:,} {crowd.kind}", "", (*crowd.route[0], FOCUS_DISTANCE_M)
        )


def place_entries(editor: Editor) -> Iterator[OutlineEntry]:
    """Yield the current island's zones, and those of its modifiers that have a place."""
    island = editor.island
    west, north = island.grid.origin
    entry = partial(selectable_entry, editor)
    for zone in island.zones:
        east_m, south_m = zone.centre
        width_m = float(np.ptp(zone.outline, axis=0).max())
        focus = (west + east_m, north + south_m, FOCUS_DISTANCE_M + 1.5 * width_m)
        yield entry(SelectedZone(zone.name), "zone", zone.name, "area" if zone.is_area else "route", focus)
    for name, modifier in island.stack.placed.items():
        low, high = modifier.outline.min(0), modifier.outline.max(0)
        east_m, south_m = ((low + high) / 2).tolist()
        focus = (west + east_m, north + south_m, FOCUS_DISTANCE_M + 1.5 * float((high - low).max()))
        detail = f"{modifier.length_m:,.0f} m" if isinstance(modifier, SplineModifier) else ""
        yield entry(SelectedModifier(name), modifier.kind, name, detail, focus)


def selection_focus(session: Session) -> tuple[float, float, float]:
    """Return the x and z of the middle of the selected things, and a distance to see them all from."""
    positions = session.selected_items.items.positions(session.world)
    x, z = ((positions.min(0) + positions.max(0)) / 2 + session.island.grid.origin).tolist()
    return x, z, FOCUS_DISTANCE_M / 2 + 1.5 * float(np.ptp(positions, axis=0).max())


def _islands(editor: Editor) -> Iterator[OutlineEntry]:
    """The Islands menu's commands are for the current island, so another's row offers to go there first."""
    session = editor.session
    current = session.island
    for island in session.world.islands:
        go_there = partial(session.go_to, island.id)
        is_current = island.id == current.id
        menu = _commands(editor, "view.all", "island.edit", "island.remove") if is_current else [("Go there", go_there)]
        menu += _commands(editor, "view.map")
        rename = partial(edits.rename_island_with_id, session, island.id)
        yield OutlineEntry("island", island.name, "here" if is_current else "", go_there, rename=rename, menu=menu)


def _scenarios(editor: Editor) -> Iterator[OutlineEntry]:
    session = editor.session
    for number, scenario in enumerate(session.world.scenarios):
        choose = partial(session.choose_scenario, number)
        is_current = scenario is session.scenario
        menu = _commands(editor, "scenario.add", "scenario.view") if is_current else [("Switch to it", choose)]
        menu.append(("Remove the scenario", partial(edits.remove_scenario, session, scenario.name)))
        rename = partial(edits.rename_scenario, session, scenario.name)
        yield OutlineEntry("scenario", scenario.name, "current" if is_current else "", choose, rename=rename, menu=menu)


def _commands(editor: Editor, *ids: str) -> list[_MenuItem]:
    """Return menu items for those of some other features' commands that are there and can be used."""
    actions = [editor.actions[id] for id in ids if id in editor.actions]
    return [(action.text(), action.trigger) for action in actions if action.isEnabled()]
