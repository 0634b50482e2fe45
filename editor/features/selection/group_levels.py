"""Which level of its groups a click on a thing selects."""

from collections.abc import Container, Iterable

from pyrelago.editor.scene.selected import Selected, SelectedGroup, SelectedLine, SelectedMarker, SelectedObject
from pyrelago.world.model.island import Island
from pyrelago.world.objects.groups import enclosing_groups, parent_group
from pyrelago.world.objects.item import IslandItem


def group_of(thing: Selected, island: Island) -> str | None:
    """Return the path of the group that a thing is directly in, if it is in one."""
    item: IslandItem | None = None
    match thing:
        case SelectedGroup(path):
            return parent_group(path)
        case SelectedObject(name):
            item = island.objects.by_name.get(name)
        case SelectedMarker(name):
            item = island.marker(name)
        case SelectedLine(name):
            item = island.line(name)
    return item.group if item else None


def levels_of(thing: Selected, island: Island) -> list[Selected]:
    """Return the groups that a thing is in, from the outermost, and then the thing."""
    return [*map(SelectedGroup, enclosing_groups(group_of(thing, island))), thing]


def open_groups(selection: Iterable[Selected], island: Island) -> set[Selected]:
    """Return the groups that the designer is working inside, which are those round the selected things."""
    paths = {group_of(thing, island) for thing in selection}
    return {SelectedGroup(group) for path in paths for group in enclosing_groups(path)}


def outermost_closed(thing: Selected, island: Island, opened: Container[Selected]) -> Selected:
    """Return what a click on a thing selects: its outermost group that is not open, or else the thing itself."""
    return next(level for level in levels_of(thing, island) if level not in opened)
