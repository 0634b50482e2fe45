"""The plants that are mixed for the brush, the prefab that is chosen to build, and edits to the picked one."""

from collections.abc import Iterable
from typing import Any

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.edits.assets import edit_prefab, edit_species, remove_prefab, remove_species
from pyrelago.world.model.species import Species, all_species, is_built_in

_FIRST_PLANT = "oak"
_FIRST_PREFAB = "house"
_FIRST_SHARE = 50.0


class AssetChoice(Extension):
    """An undo can take an asset away, so what is chosen is checked when it is read."""

    def __init__(self, session: Session) -> None:
        self._selection = session.selection
        self._slow = session.slow_edits
        self._mix = {_FIRST_PLANT: _FIRST_SHARE}
        self._prefab = _FIRST_PREFAB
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
        own = self._selection.world.prototypes
        if self._species[0] is not own:
            self._species = own, all_species(own)
        return self._species[1]

    @property
    def mix(self) -> dict[str, float]:
        return {id: share for id, share in self._mix.items() if id in self.species} or {_FIRST_PLANT: _FIRST_SHARE}

    @property
    def prefab(self) -> Prefab:
        return self.prefabs.by_id.get(self._prefab) or self.prefabs[_FIRST_PREFAB]

    @property
    def selected(self) -> Species | Prefab | None:
        picked = self._selection.selected
        return (
            (self.species if picked.plant else self.prefabs.by_id).get(picked.id)
            if isinstance(picked, SelectedAsset)
            else None
        )

    @property
    def selected_is_own(self) -> bool:
        """Whether the world has its own copy, to remove."""
        picked = self.selected
        return (
            bool(picked.prototype_indices)
            if isinstance(picked, Species)
            else bool(picked and picked.id in self._selection.world.prefabs.by_id)
        )

    def choose(self, asset: SelectedAsset, *, adding: bool = False) -> None:
        """`adding` puts a plant into the mix, or takes it out."""
        if not asset.plant:
            self._prefab = asset.id
        elif adding and asset.id in self.mix and len(self.mix) > 1:
            self._mix = {id: share for id, share in self.mix.items() if id != asset.id}
        else:
            self._mix = {**(self.mix if adding else {}), asset.id: _FIRST_SHARE}
        self._selection.select(asset)

    def imported_id(self, name: str, *, plant: bool) -> str:
        species = (one for one in self.species.values() if not is_built_in(one.id))
        own: Iterable[Species | Prefab] = (
            species if plant else (one for one in self.prefabs.entries if one.model_checksums)
        )
        return next(one.id for one in own if one.name == name)

    def set_share(self, id: str, share: float) -> None:
        self._mix = {**self.mix, id: share}
        self._selection.changed.emit()

    def edit(self, group: object = None, **changes: Any) -> None:
        if picked := self.selected:
            edit = edit_species if isinstance(picked, Species) else edit_prefab
            world = edit(self._selection.world, picked.id, **changes)
            self._selection.document.edit(f"Edit {picked.name}", world, group and (picked.id, group))

    def remove(self) -> None:
        if isinstance(picked := self.selected, Species):
            self._slow.run(
                f"Remove {picked.name}", lambda world, progress: remove_species(world, picked.id, progress=progress)
            )
        elif picked:
            self._selection.document.edit(f"Remove {picked.name}", remove_prefab(self._selection.world, picked.id))
