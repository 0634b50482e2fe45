"""The kind of the next marker, and edits to the selected ones."""

from typing_extensions import override

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.markers.kinds import BUILT_IN_KINDS
from pyrelago.editor.scene.selected import SelectedMarker
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.record import numbered_name
from pyrelago.world.edits.game_scenes import set_marker_scene
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.markers import put_marker, with_markers
from pyrelago.world.model.world import World
from pyrelago.world.objects.markers import Marker

_MAX_STEM_CHARACTERS = 70


class MarkerEditor(SelectionEditor):
    """Makes new markers, and edits the selected ones together."""

    panel = "inspect"
    ends_on_escape = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self.kind = next(iter(BUILT_IN_KINDS))
        """The kind of the next marker."""

    @property
    @override
    def selected(self) -> list[Marker] | None:
        """The selected markers, if there are any and nothing else is selected."""
        things = self._session.selection.items
        names = {thing.name for thing in things if isinstance(thing, SelectedMarker)}
        if not names or len(names) < len(things):
            return None
        return [marker for marker in self._session.island.markers if marker.name in names] or None

    def new_marker(self, east_m: float, south_m: float) -> Marker:
        """Return a marker that is not in the world yet, with the size of the last one of its kind."""
        island = self._session.island
        taken = {item.name for item in (*island.markers, *island.lines)} | {zone.name for zone in island.zones}
        taken.update(island.paths.by_name, island.objects.indices)
        usual_size_m = BUILT_IN_KINDS[self.kind].size_m if self.kind in BUILT_IN_KINDS else 0.0
        return Marker.create(
            name=numbered_name(self.kind[:_MAX_STEM_CHARACTERS].replace("/", "-"), taken),
            id=random_id(),
            kind=self.kind,
            east_m=east_m,
            south_m=south_m,
            size_m=next((one.size_m for one in reversed(island.markers) if one.kind == self.kind), usual_size_m),
        )

    def edit(self, group: object = None, **changes: object) -> None:
        """Change fields of all the selected markers. Edits with the same `group` merge into one undo step."""

        def change(world: World, items: ItemSet) -> World:
            island = world.island_with_id(items.island_id)
            names = set(items.markers)
            return with_markers(
                world, island, (one.replace(**changes) if one.name in names else one for one in island.markers)
            )

        self._session.selected_items.edit(f"Edit {self._session.selected_items.noun}", change, group)

    def set_kind(self, kind: str) -> None:
        """Give the selected markers a kind, which the next one has too."""
        self.edit(kind=kind)
        self.kind = kind.strip()
        self._session.world_changed.emit()

    def set_scene(self, scene: str | None) -> None:
        """Have the selected markers' kind stand for one of the game's scenes, or for none."""
        if markers := self.selected:
            kind = markers[0].kind
            self._session.document.edit(f"Set the scene of {kind}", set_marker_scene(self._session.world, kind, scene))

    def rename(self, name: str) -> None:
        """Rename the selected marker. Rules that name it follow."""
        session = self._session
        if (markers := self.selected) and len(markers) == 1:
            old = markers[0]
            new = old.replace(name=name)
            world = put_marker(session.world, new, island=session.island.name, replacing=old.name)
            session.selected_items.follow_rename(SelectedMarker(old.name), SelectedMarker(new.name))
            session.document.edit("Rename marker", world)

    @override
    def remove(self) -> None:
        self._session.selected_items.remove()
