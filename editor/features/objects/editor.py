"""Edits to the selected props and buildings."""

from collections.abc import Callable, Sequence
from typing import Any

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.objects.instances import whole_instances
from pyrelago.world.edits.objects.placing import change_objects, rename_object
from pyrelago.world.edits.objects.settling import settle_items, settle_object
from pyrelago.world.edits.objects.transform import Transform
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.placements import Placement


def clamp_to_island(island: Island, placement: Placement, **changes: Any) -> Placement:
    """Return a placement with these changes, and with its position clamped to the island."""
    position = {name: float(changes.pop(name, getattr(placement, name))) for name in ("east_m", "south_m")}
    clamped = {
        name: min(max(round(offset_m, 2), 0), extent_m)
        for (name, offset_m), extent_m in zip(position.items(), island.grid.extent_m, strict=True)
    }
    return placement.replace(**clamped, **changes)


class ObjectEditor(SelectionEditor):
    """Edits the selected props and buildings. Names and parts are edited only while one alone is selected."""

    panel = "inspect"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection

    @property
    def selected(self) -> Placement | None:
        """The selected object's placement, or None."""
        selected = self._selection.selected
        return self._session.island.objects.by_name.get(selected.name) if isinstance(selected, SelectedObject) else None

    @property
    def names(self) -> Sequence[str]:
        """The names of all the selected objects, with those in the selected groups."""
        return (one.name,) if (one := self.selected) else self._session.selected_items.members.objects

    @property
    def part_is_removable(self) -> bool:
        """Whether a part is selected, and is not the object's last."""
        placement = self.selected
        if not (self._session.selected_part and placement):
            return False
        return len(self._prefab(placement).parts) - len(set(placement.missing)) > 1

    def select(self, name: str, part: str | None = None) -> None:
        """Select an object by name, and optionally one of its parts."""
        self._selection.select(SelectedObject(name, part))

    def with_added(self, world: World, placement: Placement) -> World:
        """Return a world with an object added to the current island, and the plants under it cleared."""
        island = world.island_with_id(self._session.island.id)
        placed = world.with_objects(
            island, island.objects.with_added([placement]), [prefab_named(world, placement.prefab)]
        )
        return settle_object(placed, placement.name, island=island.name, level=False)

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        """Give all the selected objects these values, as `edit_each` does."""
        self.edit_each(label, lambda placement: placement.replace(**changes), group)

    def edit_each(self, label: str, change: Callable[[Placement], Placement], group: object = None) -> None:
        """Change each selected object, as one undo step. Edits with the same `group` merge into one step."""
        names = self.names
        island_id = self._session.island.id
        ground = self._session.ground
        items = self._session.selected_items.items

        def change_all(world: World, progress: Progress) -> World:
            island = world.island_with_id(island_id)
            changed = [change(island.objects.by_name[name]) for name in track_progress(names, label, progress)]
            is_reshaped = any(_shape(one) != _shape(island.objects.by_name[one.name]) for one in changed)
            whole = whole_instances(island, items) if is_reshaped else ()
            world = change_objects(world, island, changed, ground=ground, whole=whole)
            return with_lines_on_ground(world, island, progress)

        self._session.slow_edits.run(label, change_all, group and (names, group))

    @property
    def body_pose(self) -> dict[str, float] | None:
        """While groups are selected, the pose of the selection as one body. Otherwise None.

        Its position is its middle, and its turn, lift and scale are those of its largest object.
        """
        session = self._session
        items = session.selected_items.items
        if not (items.groups and self.names):
            return None
        prefabs = session.world.prefabs
        placements = map(session.island.objects.by_name.__getitem__, self.names)
        largest = max(placements, key=lambda one: round(prefabs[one.prefab].radius_m * one.scale, 3))
        east_m, south_m = items.positions(session.world).mean(0).tolist()
        own = {"turn_deg": largest.turn_deg, "lift_m": largest.lift_m, "scale": largest.scale}
        return {"east_m": east_m, "south_m": south_m, **own}

    def set_field(self, verb: str, field: str, value: float) -> None:
        """Give a value to a field of the selection's `body_pose`, or else to that field of each selected object."""
        selected = self._session.selected_items
        pose = self.body_pose
        if pose is None or field not in pose:
            self.edit(self.label(verb), field, **{field: value})
            return
        amount = value / pose[field] if field == "scale" else value - pose[field]
        change = {"up_m" if field == "lift_m" else field: amount}
        transform = Transform.create(**change, about=(pose["east_m"], pose["south_m"]))
        selected.transform(f"{verb} {selected.noun}", transform, field)

    def label(self, verb: str) -> str:
        """Return the name of an undo step that does something to the selected objects."""
        count = len(self.names)
        return f"{verb} object" if count == 1 else f"{verb} {count:,} objects"

    def rename(self, name: str) -> None:
        """Rename the selected object."""
        session = self._session
        if old := self.selected:
            world = rename_object(session.world, old.name, name, island=session.island.name)
            session.selected_items.follow_rename(
                SelectedObject(old.name), SelectedObject(name.strip(), session.selected_part)
            )
            session.document.edit("Rename object", world)

    def settle(self) -> None:
        """Level the ground under the selected objects, and clear the plants under them and the selected lines."""
        selected = self._session.selected_items
        items = selected.items
        self._session.slow_edits.run(
            f"Level under {selected.noun}", lambda world, progress: settle_items(world, items, progress)
        )

    def remove(self) -> None:
        """Remove the selected object."""
        self._session.selected_items.remove()

    def remove_part(self) -> None:
        """Take the selected part out of its object."""
        if self.selected and self.part_is_removable:
            self.edit("Remove part", missing=(*self.selected.missing, self._session.selected_part))

    def restore_parts(self) -> None:
        """Put back all the parts that were taken out of the selected object."""
        self.edit("Restore parts", missing=())

    def _prefab(self, placement: Placement) -> Prefab:
        return self._selection.world.prefabs[placement.prefab]


def _shape(placement: Placement) -> object:
    """Return what a whole instance of an assembly may change without the other instances following."""
    return placement.pitch_deg, placement.roll_deg, placement.stretch
