"""The commands that select in bulk, and that group and ungroup."""

from dataclasses import replace
from functools import partial

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.selection.group_levels import group_of, open_groups, outermost_closed
from pyrelago.editor.scene.selected import (
    Selected,
    SelectedCrowd,
    SelectedGroup,
    SelectedGuard,
    SelectedLine,
    SelectedMarker,
    SelectedModifier,
    SelectedObject,
    SelectedSpot,
    SelectedZone,
    from_item_set,
    to_item_set,
)
from pyrelago.world.edits.objects.grouping import move_to_group, new_group_path, ungroup
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.attachments import object_under
from pyrelago.world.model.world import World
from pyrelago.world.objects.groups import enclosing_groups, parent_group
from pyrelago.world.scenario.scenario import Ignition


def select_all(session: Session) -> None:
    """Select all on the island that is neither hidden nor locked, by its outermost groups."""
    session.selection.select_many(_by_whole_groups(_selectable(session), session))


def invert_selection(session: Session) -> None:
    """Select all that is not selected, and neither hidden nor locked."""
    selected = session.selected_items.expanded
    session.selection.select_many(
        _by_whole_groups([one for one in _selectable(session) if one not in selected], session)
    )


def select_similar(session: Session) -> None:
    """Select all that is of the same prefab or kind as anything that is selected."""
    kinds = {_kind_of(thing, session) for thing in session.selected_items.expanded.things}
    session.selection.select_many(thing for thing in _selectable(session) if _kind_of(thing, session) in kinds)


def select_parents(session: Session) -> None:
    """Select the groups that the selected things are in."""
    groups = ((thing, group_of(thing, session.island)) for thing in session.selection.items)
    session.selection.select_many(SelectedGroup(path) if path else thing for thing, path in groups)


def can_group(session: Session) -> bool:
    """Return whether anything is selected that can be in a group."""
    items = session.selected_items.items
    return bool(items.objects or items.markers or items.lines or items.groups)


def group_selection(session: Session) -> None:
    """Put the selected objects, markers, lines and groups into a new group, and select that in their place.

    The ignitions on its objects follow it anyway, and so leave the selection.
    """
    items = session.selected_items.items
    path = new_group_path(session.island, items)
    session.selected_items.edit(f"Group {session.selected_items.noun}", partial(move_to_group, group=path))
    members = session.island.objects.names_by_group.get(path, ())
    spots = session.scenario.spots
    loose_spots = tuple(number for number in items.spots if _object_under(spots[number], session) not in members)
    others = replace(items, groups=(), objects=(), markers=(), lines=(), spots=loose_spots)
    session.selection.select_many([*from_item_set(others), SelectedGroup(path)])


def ungroup_selection(session: Session) -> None:
    """Dissolve the selected groups, and select what was in them."""
    members = session.selected_items.expanded.things

    warnings: list[str] = []

    def dissolve(world: World, items: ItemSet) -> World:
        for path in sorted(items.groups, reverse=True):
            world = ungroup(world, path, island=session.island.name, warn=warnings.append)
        return world

    parents = {parent_group(path) for path in session.selected_items.items.groups}
    opened = {SelectedGroup(group) for path in parents for group in enclosing_groups(path)}
    session.selected_items.edit("Ungroup", dissolve)
    if warnings:
        session.selected_items.warned.emit("\n".join(warnings))
    things = (thing for thing in members if not isinstance(thing, SelectedGroup))
    session.selection.select_many(
        sorted({outermost_closed(thing, session.island, opened) for thing in things}, key=repr)
    )


def _object_under(spot: object, session: Session) -> str | None:
    return object_under(spot, session.island) if isinstance(spot, Ignition) else None


def _selectable(session: Session) -> list[Selected]:
    island = session.island
    scenario = session.scenario
    everything: list[Selected] = [
        *map(SelectedSpot, range(len(scenario.spots))),
        *map(SelectedGuard, range(len(scenario.guards))),
        *map(SelectedCrowd, range(len(scenario.crowds))),
        *(SelectedZone(zone.name) for zone in island.zones),
        *map(SelectedModifier, island.stack.placed),
        *(SelectedMarker(marker.name) for marker in island.markers),
        *(SelectedLine(line.name) for line in island.lines),
        *(SelectedObject(one.name) for one in island.objects.placements if not (one.line and island.line(one.line))),
    ]
    hidden = session.selected_items.hidden
    locked = session.selected_items.locked
    on_island = from_item_set(to_item_set(everything, island, scenario))
    return [thing for thing in on_island if thing not in hidden and thing not in locked]


def _by_whole_groups(things: list[Selected], session: Session) -> list[Selected]:
    """Return some things with each group that is wholly among them in place of its members."""
    island = session.island
    chosen = set(things)
    in_groups = ItemSet(island.id, groups=tuple(island.groups)).with_members(island)
    left_out = [thing for thing in from_item_set(replace(in_groups, groups=())) if thing not in chosen]
    opened = open_groups(left_out, island)
    return [outermost_closed(thing, island, opened) for thing in things]


def _kind_of(thing: Selected, session: Session) -> object:
    island = session.island
    match thing:
        case SelectedObject(name):
            return SelectedObject, island.objects.by_name[name].prefab
        case SelectedLine(name) if line := island.line(name):
            return SelectedLine, line.prefab
        case SelectedMarker(name) if marker := island.marker(name):
            return SelectedMarker, marker.kind
        case SelectedModifier(name):
            return SelectedModifier, island.stack.by_name[name].kind
        case SelectedSpot(number):
            return SelectedSpot, session.scenario.spots[number].kind
    return type(thing)
