"""The plant mix that the brush scatters, the prefab to place, and edits to the selected assets."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import Selected, SelectedAsset
from pyrelago.world.assets.burn_presets import BurnPreset
from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.assets.sources.model import SourceAsset, SourceModel
from pyrelago.world.edits.asset_batches import apply_burn_preset, change_tags, remove_assets, set_burn_value
from pyrelago.world.edits.assets import edit_prefab, edit_species
from pyrelago.world.edits.game_scenes import set_prefab_scene, set_species_scene
from pyrelago.world.model.art import ArtUser
from pyrelago.world.model.species import Species, all_species, traits_of
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly

_FIRST_PLANT = "oak"
_FIRST_PREFAB = "house"
_FIRST_SHARE = 50.0


class AssetChoice(Extension):
    """The plants and the prefab that the placing tools use.

    An undo can remove an asset, so each choice is checked when it is read.
    """

    prefab_chosen = Signal(Prefab)
    imported = Signal(list)
    """These `SelectedAsset`s have just been imported."""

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
        """The selected species or prefab, or None unless it is all that is selected."""
        return self._find(self._selection.selected)

    @property
    def selection(self) -> list[SelectedAsset]:
        """The selected species, prefabs and assemblies."""
        assets = (item for item in self._selection.items if isinstance(item, SelectedAsset))
        return [one for one in assets if self._find(one) or self._is_assembly(one)]

    @property
    def selected_assets(self) -> list[Species | Prefab]:
        """All the selected species and prefabs."""
        return list(filter(None, map(self._find, self._selection.items)))

    @property
    def selected_users(self) -> list[ArtUser]:
        """The selected species and prefabs, as the world's edits name them."""
        return [ArtUser("species" if isinstance(one, Species) else "prefab", one.id) for one in self.selected_assets]

    @property
    def selection_is_removable(self) -> bool:
        """Whether the world has its own copy of any selected asset."""
        return any(map(self._is_own, self.selected_assets))

    @property
    def selection_has_source(self) -> bool:
        """Whether any selected asset can be made again from its files."""
        return any(self.selected_sources())

    def selected_sources(self) -> Iterator[SourceAsset]:
        """Yield the sources of the selected assets that have one."""
        world = self._selection.world
        for asset in filter(self._is_own, self.selected_assets):
            if isinstance(asset, Prefab):
                yield from filter(None, [world.prefabs.asset_of(asset)])
            elif isinstance(model := world.prototypes[asset.prototype_indices[0]].mesh, SourceModel):
                yield model.asset

    def tags_of(self, asset: Species | Prefab) -> tuple[str, ...]:
        """Return the words that an asset is found by."""
        if isinstance(asset, Prefab):
            return asset.tags
        return traits_of(self._selection.world, asset).tags if asset.prototype_indices else ()

    def placed_by(self, kind: str) -> list[SelectedAsset]:
        """Return what a tool that places "plants" or "props" would place now, or nothing for another kind."""
        if kind == "plants":
            return [SelectedAsset(id, True) for id in self.mix]
        return [SelectedAsset(self.prop_id, False)] if kind == "props" else []

    def choose(self, *assets: SelectedAsset) -> None:
        """Select some assets. One is chosen for placing, and so are several plants, as a mix."""
        if all(asset.plant for asset in assets):
            shares = self.mix if len(assets) > 1 else {}
            self._mix = {asset.id: shares.get(asset.id, _FIRST_SHARE) for asset in assets}
        elif len(assets) == 1 and self._is_assembly(assets[0]):
            self._assembly_id = assets[0].id
        elif len(assets) == 1:
            self._assembly_id = ""
            self._prefab = assets[0].id
            self.prefab_chosen.emit(self.prefab)
        self._selection.select_many(assets)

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

    def set_scene(self, scene: str | None) -> None:
        """Have the selected asset stand for one of the game's scenes, or for none."""
        if asset := self.selected:
            edit = set_species_scene if isinstance(asset, Species) else set_prefab_scene
            self._selection.document.edit(
                f"Set the scene of {asset.name}", edit(self._selection.world, asset.id, scene)
            )

    def apply_preset(self, preset: BurnPreset) -> None:
        """Make all the selected assets burn as a preset says, as one undo step."""
        self._edit_all(f"Make {{}} burn like {preset.name.lower()}", partial(apply_burn_preset, preset=preset))

    def set_burn_value(self, field: str, value: float) -> None:
        """Give one of a part's fire properties to all the selected assets, as one undo step."""
        self._edit_all("Edit {}", partial(set_burn_value, field=field, value=value), field)

    def change_tags(self, added: Sequence[str], removed: Sequence[str]) -> None:
        """Give tags to all the selected assets, and take others from them, as one undo step."""
        self._edit_all("Tag {}", partial(change_tags, added=added, removed=removed))

    def remove(self) -> None:
        """Remove the selected assets from the world, as one undo step."""
        self._edit_all("Remove {}", remove_assets, only=self._is_own)

    def _edit_all(
        self, label: str, change: Callable[..., World], group: object = None, only: Callable[[Any], bool] = bool
    ) -> None:
        chosen = {user: one for user, one in zip(self.selected_users, self.selected_assets, strict=True) if only(one)}
        if users := list(chosen):
            noun = chosen[users[0]].name if len(users) == 1 else f"{len(users):,} assets"
            self._slow_edits.run(
                label.format(noun),
                lambda world, progress: change(world, users, progress=progress),
                group and (users, group),
            )

    def _find(self, selected: Selected) -> Species | Prefab | None:
        if not isinstance(selected, SelectedAsset):
            return None
        return self.species.get(selected.id) if selected.plant else self.prefabs.by_id.get(selected.id)

    def _is_assembly(self, asset: SelectedAsset) -> bool:
        return not asset.plant and self._selection.world.find_assembly(asset.id) is not None

    def _is_own(self, asset: Species | Prefab) -> bool:
        if isinstance(asset, Species):
            return bool(asset.prototype_indices)
        return asset.id in self._selection.world.prefabs.by_id


def selection_of(user: ArtUser) -> SelectedAsset:
    """Return the selection of a species or a prefab."""
    return SelectedAsset(user.id, user.kind == "species")
