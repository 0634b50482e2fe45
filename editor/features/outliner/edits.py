"""What the outliner does to the selection and the world: selecting, renaming and regrouping."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import (
    Selected,
    SelectedGroup,
    SelectedLine,
    SelectedMarker,
    SelectedModifier,
    SelectedObject,
    SelectedZone,
    from_item_set,
)
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.islands import rename_island
from pyrelago.world.edits.modifiers import put_modifier
from pyrelago.world.edits.objects.grouping import move_to_group, rename_group
from pyrelago.world.edits.objects.lines import put_line
from pyrelago.world.edits.objects.markers import put_marker
from pyrelago.world.edits.objects.placing import rename_object
from pyrelago.world.edits.zones import put_zone
from pyrelago.world.objects.groups import group_name, join_groups, parent_group


def select_things(editor: Editor, things: Iterable[Selected]) -> None:
    """Select some things alone, with the tool that shows the gizmo."""
    toolbox = editor.toolbox
    tool = next((tool for tool in toolbox.tools if tool.handles == "selection"), toolbox.current)
    if tool is not toolbox.current:
        toolbox.choose(tool)
    editor.session.selection.select_many(things)


def name_of(thing: Selected) -> str:
    """Return the name by which a thing can be renamed, or "" if it has none, as an ignition has not."""
    if isinstance(thing, SelectedGroup):
        return group_name(thing.path)
    is_named = isinstance(thing, SelectedObject | SelectedMarker | SelectedLine | SelectedZone | SelectedModifier)
    return getattr(thing, "name", "") if is_named else ""


def rename_thing(session: Session, thing: Selected, name: str) -> None:
    """Rename a thing on the current island, as one undo step. If it is selected, it stays so."""
    world = session.world
    island = session.island
    name = name.strip()
    if not name:
        raise InputError(f"{name_of(thing)!r} needs a name. Type one.")
    noun = type(thing).__name__.removeprefix("Selected").lower()
    renamed: Selected
    match thing:
        case SelectedGroup(path):
            world = rename_group(world, path, name, island=island.name)
            renamed = SelectedGroup(join_groups(parent_group(path), name) or "")
        case SelectedObject(old):
            world = rename_object(world, old, name, island=island.name)
            renamed = SelectedObject(name)
        case SelectedMarker(old) if marker := island.marker(old):
            world = put_marker(world, marker.replace(name=name), island=island.name, replacing=old)
            renamed = SelectedMarker(name)
        case SelectedLine(old) if line := island.line(old):
            world = put_line(world, line.replace(name=name), island=island.name, replacing=old, ground=session.ground)
            renamed = SelectedLine(name)
        case SelectedZone(old) if zone := island.zone(old):
            world = put_zone(world, zone.replace(name=name), island=island.name, replacing=old)
            renamed = SelectedZone(name)
        case SelectedModifier(old) if modifier := island.stack.by_name.get(old):
            world = put_modifier(world, modifier.replace(name=name), island=island.name, replacing=old)
            renamed = SelectedModifier(name)
            noun = modifier.noun
        case _:
            raise InputError(f"{name_of(thing)!r} is no longer there.")
    session.selected_items.follow_rename(thing, renamed)
    session.document.edit(f"Rename {noun}", world)


def rename_island_with_id(session: Session, island_id: str, name: str) -> None:
    """Rename any island, as one undo step."""
    old = session.world.island_with_id(island_id)
    session.document.edit("Rename island", rename_island(session.world, old.name, name))


def rename_scenario(session: Session, old_name: str, name: str) -> None:
    """Rename any scenario, as one undo step."""
    world = session.world
    session.document.edit("Rename scenario", world.with_scenario(world.scenario(old_name).replace(name=name), old_name))


def remove_scenario(session: Session, name: str) -> None:
    """Remove any scenario, as one undo step. If another is the current one, it stays so."""
    current = session.scenario.name
    session.document.edit("Remove scenario", session.world.without_scenario(name))
    names = [scenario.name for scenario in session.world.scenarios]
    if current in names and current != session.scenario.name:
        session.selection.choose_scenario(names.index(current))


def can_regroup(thing: Selected) -> bool:
    """Return whether a thing is of a kind that can be in a group."""
    return isinstance(thing, SelectedGroup | SelectedObject | SelectedMarker | SelectedLine)


def regroup_selection(session: Session, group: str | None) -> None:
    """Move the selected things into a group, or to the top level, as one undo step. They stay selected."""
    selected = session.selected_items
    items = selected.items
    old_groups = session.island.groups
    label = f"Move {selected.noun} to {'a group' if group else 'the top level'}"
    selected.edit(label, partial(move_to_group, group=group))
    groups = session.island.groups
    arrived = [path for path in sorted(groups - old_groups) if parent_group(path) == group]
    stayed = [path for path in items.groups if path in groups]
    session.selection.select_many(from_item_set(replace(items, groups=(*stayed, *arrived))))
