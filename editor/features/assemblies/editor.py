"""The assembly that the selection has to do with, and the edits to it."""

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedAsset, SelectedGroup
from pyrelago.world.core.record import numbered_name, unused_name
from pyrelago.world.edits.objects.grouping import move_to_group, new_group_path
from pyrelago.world.edits.objects.instances import unlink_instance
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.reuse.assemblies import remove_assembly, rename_assembly, save_assembly
from pyrelago.world.model.instances.member_edits import owner_finder
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.groups import (
    SEPARATOR,
    enclosing_groups,
    group_name,
    join_groups,
    parent_group,
    unused_group_path,
)


class AssemblyEditor(Extension):
    """Saves the selection as an assembly, and edits the assembly that is selected in Assets or by an instance."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._found: tuple[ItemSet | None, set[str], list[str]] = None, set(), []

    @property
    def instances(self) -> list[AssemblyInstance]:
        """The instances that are selected, or that selected things are members of."""
        island = self._session.island
        items = self._session.selected_items.items
        if not (island.instances and items):
            return []
        if self._found[0] is not items or self._found[1] != island.instances.keys():
            innermost = (
                next(filter(island.instances.__contains__, reversed(enclosing_groups(path))), None)
                for path in items.groups
            )
            owners = filter(None, map(owner_finder(island.instances), items.records(island)))
            paths = dict.fromkeys([*filter(None, innermost), *(owner.path for owner in owners)])
            self._found = items, set(island.instances), list(paths)
        return [island.instances[path] for path in self._found[2]]

    @property
    def assembly(self) -> Assembly | None:
        """The assembly that is selected in Assets, or the one that all the `instances` are of."""
        selected = self._session.selection.selected
        ids = {selected.id} if isinstance(selected, SelectedAsset) else {one.assembly for one in self.instances}
        return self._session.world.find_assembly(ids.pop()) if len(ids) == 1 else None

    @property
    def can_save(self) -> bool:
        """Whether anything is selected that can be in a group, and is not just one instance."""
        items = self._session.selected_items.items
        has_members = bool(items.objects or items.markers or items.lines or items.groups)
        return has_members and self._lone_group not in self._session.island.instances

    @property
    def suggested_name(self) -> str:
        """An unused name for a new assembly: that of the selected group, or else a numbered one."""
        taken = {assembly.name for assembly in self._session.world.assemblies}
        group = self._lone_group
        return unused_name(group_name(group), taken) if group else numbered_name("assembly", taken)

    def save(self, name: str) -> None:
        """Save the selected group as an assembly. Any other selection is first grouped, in the same undo step."""
        session = self._session
        world = session.world
        group = self._lone_group
        if group is None:
            items = session.selected_items.items
            parent = parent_group(new_group_path(session.island, items))
            wanted = join_groups(parent, name.replace(SEPARATOR, "-").strip() or "group")
            group = unused_group_path(wanted or "", session.island.groups)
            world = move_to_group(world, items, group)
        world = save_assembly(world, group, name, island=session.island.name)
        session.document.edit("Save as an assembly", world)
        session.selection.select(SelectedGroup(group))
        session.extension(AssetChoice).choose_assembly(world.assemblies[-1].id)

    def select_instances(self) -> None:
        """Select all the assembly's instances on the current island."""
        if assembly := self.assembly:
            instances = self._session.island.instances.values()
            self._session.selection.select_many(
                SelectedGroup(one.path) for one in instances if one.assembly == assembly.id
            )

    def unlink(self) -> None:
        """Make the `instances` plain groups."""
        session = self._session
        world = session.world
        for instance in self.instances:
            if instance.path in world.island_with_id(session.island.id).instances:  # or it followed an earlier one
                world = unlink_instance(world, instance.path, island=session.island.name)
        session.document.edit("Unlink instance", world)

    def rename(self, name: str) -> None:
        """Rename the assembly."""
        if assembly := self.assembly:
            self._session.document.edit("Rename assembly", rename_assembly(self._session.world, assembly.name, name))

    def remove(self) -> None:
        """Remove the assembly from the world, and leave its instances as plain groups."""
        if assembly := self.assembly:
            self._session.document.edit("Remove assembly", remove_assembly(self._session.world, assembly.name))

    @property
    def _lone_group(self) -> str | None:
        selected = self._session.selection.selected
        return selected.path if isinstance(selected, SelectedGroup) else None
