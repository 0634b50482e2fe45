"""Edits to the properties of all the selected objects, markers and lines."""

from collections.abc import Callable, Container
from contextlib import suppress

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.inspector.property_values import PropertyType, converted, typed_value, value_text
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.lines import put_line
from pyrelago.world.edits.objects.markers import with_markers
from pyrelago.world.edits.objects.placing import change_objects
from pyrelago.world.edits.scene_properties import shared_variables, variable_for
from pyrelago.world.io.godot.variables import SceneVariable
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.item import IslandItem, Item
from pyrelago.world.objects.properties import PropertyValue

_Values = dict[str, PropertyValue]


def has_properties(members: ItemSet) -> bool:
    """Return whether a set has anything in it that can have properties."""
    return bool(members.objects or members.markers or members.lines)


def property_holders(island: Island, members: ItemSet) -> list[IslandItem]:
    """Return a set's objects, markers and lines."""
    return [
        *map(island.objects.by_name.__getitem__, members.objects),
        *_named(island.markers, set(members.markers)),
        *_named(island.lines, set(members.lines)),
    ]


class PropertyEdits:
    """Changes the properties of the selected things. Each change is one undo step."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def variables(self) -> dict[str, SceneVariable]:
        """Return the exported variables that the scenes of all of them have."""
        session = self._session
        return shared_variables(session.world, property_holders(session.island, session.selected_items.members))

    def add(self, name: str, value: PropertyValue = "") -> None:
        """Give all of them a property."""
        self._edit("Add property", lambda values: values | {name: value})

    def set(self, name: str, value: PropertyValue) -> None:
        """Give all of them a value, whether or not they had the property."""
        self._edit("Edit property", lambda values: values | {name: value})

    def set_from_text(self, name: str, text: str, kind: PropertyType | None) -> None:
        """Give all of them a typed value. With no `kind` each keeps its own type, and one that had none gets text."""

        def change(values: _Values) -> _Values:
            return values | {name: typed_value(text, kind or type(values.get(name, "")))}

        self._edit("Edit property", change)

    def set_type(self, name: str, kind: PropertyType) -> None:
        """Convert the value of each that has a property."""

        def change(values: _Values) -> _Values:
            return values | {name: converted(values[name], kind)} if name in values else values

        self._edit("Change a property's type", change)

    def rename(self, name: str, new_name: str) -> None:
        """Rename a property on each that has it. Under the name of a scene's variable, it takes that one's type."""
        variable = variable_for(new_name, self.variables())

        def change(values: _Values) -> _Values:
            if name in values and new_name in values:
                raise InputError(f"There is a property called {new_name!r} already. Choose another name.")
            if variable and name in values:
                values = values | {name: _fitted(values[name], variable)}
            return {new_name if old == name else old: value for old, value in values.items()}

        if not new_name:
            raise InputError(f"The property {name!r} needs a name. Type one, or remove it.")
        if new_name != name:
            self._edit("Rename property", change)

    def remove(self, name: str) -> None:
        """Take a property from each that has it."""
        self._edit("Remove property", lambda values: {other: values[other] for other in values if other != name})

    def _edit(self, label: str, change: Callable[[_Values], _Values]) -> None:
        members = self._session.selected_items.members
        ground = self._session.ground

        def changed(item: Item) -> Item:
            return item.replace(properties=change(dict(item.properties)))

        def change_all(world: World, progress: Progress) -> World:
            island = world.island_with_id(members.island_id)
            names = track_progress(members.objects, label, progress)
            world = change_objects(
                world, island, [changed(island.objects.by_name[name]) for name in names], ground=ground
            )
            island = world.island_with_id(island.id)
            if chosen := set(members.markers):
                markers = (changed(marker) if marker.name in chosen else marker for marker in island.markers)
                world = with_markers(world, island, markers)
            for line in track_progress(_named(island.lines, set(members.lines)), label, progress):
                world = put_line(world, changed(line), island=island.name, ground=ground)
            return world

        self._session.slow_edits.run(label, change_all)


def _fitted(value: PropertyValue, variable: SceneVariable) -> PropertyValue:
    """Return a value as a variable's type, if that loses nothing. Empty text becomes the variable's default."""
    start = variable.start_value
    if start is not None and not variable.fits(value):
        with suppress(InputError):
            return start if value == "" else typed_value(value_text(value), type(start))
    return value


def _named(items: tuple[Item, ...], names: Container[str]) -> list[Item]:
    return [item for item in items if item.name in names]
