"""The plant mix that the brush scatters, the prefab to place, and edits to the selected asset."""

from typing import Any

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.edits.assets import edit_prefab, edit_species, remove_prefab, remove_species
from pyrelago.world.model.species import Species, all_species, is_built_in
from pyrelago.world.objects.assemblies.assembly import Assembly

_FIRST_PLANT = "oak"
_FIRST_PREFAB = "house"
_FIRST_SHARE = 50.0


class AssetChoice(Extension):
    """The plants and the prefab that the placing tools use.

    An undo can remove an asset, so each choice is checked when it is read.
    """

    prefab_chosen = Signal(Prefab)

    def __init__(self, session: Session) -> None:
        self._selection = session.selection
        self._slow_edits = session.slow_edits
        self._mix = {_FIRST_PLANT: _FIRST_SHARE}
        self._prefab = _FIRST_PREFAB
        self._assembly_id = ""
        self._kit: tuple[PrefabLibrary | None, PrefabLibrary] = None, PrefabLibrary()
        self._species: tuple[object, dict[str, Species]] = None, {}

    @property
    def prefabs(self) -> PrefabLibrary:
        """What can be placed: the world's own prefabs, and those of the frontier kit that it lacks."""
        own = self._selection.world.prefabs
        if self._kit[0] is not own:
            self._kit = own, own.with_missing(frontier_kit().entries)
        return self._kit[1]

    @property
    def species(self) -> dict[str, Species]:
        """Every plant species that can be placed, by id."""
        own = self._selection.world.prototypes
        if self._species[0] is not own:
            self._species = own, all_species(own)
        return self._species[1]

    @property
    def mix(self) -> dict[str, float]:
        """Each species' share of the plant brush's mix, by id. It is never empty."""
        return {id: share for id, share in self._mix.items() if id in self.species} or {_FIRST_PLANT: _FIRST_SHARE}

    @property
    def prefab(self) -> Prefab:
        """The prefab that is chosen for placing."""
        return self.prefabs.by_id.get(self._prefab) or self.prefabs[_FIRST_PREFAB]

    @property
    def assembly(self) -> Assembly | None:
        """The assembly that is chosen for placing, in place of the prefab, if one is."""
        return self._selection.world.find_assembly(self._assembly_id)

    @property
    def prop_id(self) -> str:
        """The id of the assembly or the prefab that is chosen for placing."""
        return (self.assembly or self.prefab).id

    def choose_assembly(self, id: str) -> None:
        """Choose an assembly for placing, or with "" none, and leave the selection as it is."""
        self._assembly_id = id

    @property
    def selected(self) -> Species | Prefab | None:
        """The selected species or prefab, or None if the selection is no asset."""
        asset = self._selection.selected
        if not isinstance(asset, SelectedAsset):
            return None
        return self.species.get(asset.id) if asset.plant else self.prefabs.by_id.get(asset.id)

    @property
    def selected_is_own(self) -> bool:
        """Whether the world has its own copy of the selected asset, which can be removed."""
        asset = self.selected
        if isinstance(asset, Species):
            return bool(asset.prototype_indices)
        return bool(asset and asset.id in self._selection.world.prefabs.by_id)

    def choose(self, asset: SelectedAsset, *, adding: bool = False) -> None:
        """Select an asset and choose it for placing. `adding` puts a plant into the mix, or takes it out."""
        if not asset.plant and self._selection.world.find_assembly(asset.id):
            self._assembly_id = asset.id
        elif not asset.plant:
            self._assembly_id = ""
            self._prefab = asset.id
            self.prefab_chosen.emit(self.prefab)
        elif adding and asset.id in self.mix and len(self.mix) > 1:
            self._mix = {id: share for id, share in self.mix.items() if id != asset.id}
        else:
            self._mix = {**(self.mix if adding else {}), asset.id: _FIRST_SHARE}
        self._selection.select(asset)

    def imported_id(self, name: str, *, plant: bool) -> str:
        """Return the id of the imported species or prefab with this name."""
        if plant:
            return next(one.id for one in self.species.values() if not is_built_in(one.id) and one.name == name)
        return next(prefab.id for prefab in self.prefabs.entries if prefab.model_checksums and prefab.name == name)

    def set_share(self, id: str, share: float) -> None:
        """Set one species' share of the mix."""
        self._mix = {**self.mix, id: share}
        self._selection.changed.emit()

    def edit(self, group: object = None, **changes: Any) -> None:
        """Change fields of the selected asset. Edits with the same `group` merge into one undo step."""
        if asset := self.selected:
            edit = edit_species if isinstance(asset, Species) else edit_prefab
            world = edit(self._selection.world, asset.id, **changes)
            self._selection.document.edit(f"Edit {asset.name}", world, group and (asset.id, group))

    def remove(self) -> None:
        """Remove the selected asset from the world, as an undo step."""
        if isinstance(asset := self.selected, Species):
            self._slow_edits.run(
                f"Remove {asset.name}", lambda world, progress: remove_species(world, asset.id, progress=progress)
            )
        elif asset:
            self._selection.document.edit(f"Remove {asset.name}", remove_prefab(self._selection.world, asset.id))
