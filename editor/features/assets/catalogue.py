"""All that can be placed, as one list to search."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable
from functools import partial
from typing import NamedTuple

from pyrelago.editor.app.previews.thumbnails import assembly_mesh, prefab_mesh, species_mesh
from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.record import natural_order
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.species import Species, is_built_in
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, needed_assemblies


class CatalogueEntry(NamedTuple):
    """A species, a prefab or an assembly."""

    asset: SelectedAsset
    record: Species | Prefab | Assembly
    tags: tuple[str, ...]
    is_built_in: bool

    @property
    def name(self) -> str:
        """What the designer calls it."""
        return self.record.name


class AssetFilter(NamedTuple):
    """What the browser is to list."""

    plants: bool | None = None
    """Only plants, or only the others, or with None both."""
    text: str = ""
    """Each of its words must be in the name or in a tag."""
    tag: str = ""
    among: Container[SelectedAsset] | None = None

    def apply(self, entries: Iterable[CatalogueEntry]) -> list[CatalogueEntry]:
        """Return the entries that pass."""
        words = self.text.casefold().split()
        return [
            entry
            for entry in entries
            if self.plants in (None, entry.asset.plant)
            and (self.among is None or entry.asset in self.among)
            and (not self.tag or self.tag.casefold() in map(str.casefold, entry.tags))
            and all(word in " ".join([entry.name, *entry.tags]).casefold() for word in words)
        ]


def list_assets(world: World, choice: AssetChoice) -> list[CatalogueEntry]:
    """Return the assemblies, then the team's own models by name, and then the built-in plants and props."""
    assemblies = [CatalogueEntry(SelectedAsset(one.id, False), one, (), False) for one in world.assemblies]
    plants = [
        CatalogueEntry(SelectedAsset(id, True), one, choice.tags_of(one), is_built_in(id))
        for id, one in choice.species.items()
    ]
    props = [
        CatalogueEntry(SelectedAsset(one.id, False), one, one.tags, not one.model_checksums)
        for one in choice.prefabs.entries
    ]
    own = (entry for entry in plants + props if not entry.is_built_in)
    return [
        *sorted(assemblies, key=_by_name),
        *sorted(own, key=_by_name),
        *(entry for entry in sorted(props, key=_by_name) + plants if entry.is_built_in),
    ]


def count_tags(entries: Iterable[CatalogueEntry]) -> dict[str, int]:
    """Return how many entries have each tag, in the order of the alphabet, and in small letters."""
    return dict(sorted(Counter(tag.casefold() for entry in entries for tag in entry.tags).items()))


def thumbnail_key(world: World, entry: CatalogueEntry) -> Hashable:
    """Return a value that differs whenever an entry's thumbnail would."""
    record = entry.record
    if isinstance(record, Species):
        return world.prototypes[record.prototype_indices[0]].mesh.checksum if record.prototype_indices else record.id
    if isinstance(record, Prefab):
        return _looks(record)
    members = [member for one in needed_assemblies(world.assemblies, [record.id]) for member in one.members]
    prefabs = filter(None, (world.prefabs.by_id.get(getattr(member, "prefab", "")) for member in members))
    looks = {prefab.id: prefab for prefab in prefabs}.values()
    return hash(tuple(member.model_dump_json() for member in members)), *map(_looks, looks)


def mesh_reader(world: World, choice: AssetChoice, entry: CatalogueEntry) -> Callable[[], Mesh]:
    """Return a function, for a worker, that reads the mesh of an entry's thumbnail."""
    if isinstance(entry.record, Species):
        return partial(species_mesh, world, entry.record)
    if isinstance(entry.record, Prefab):
        return partial(prefab_mesh, entry.record, choice.prefabs)
    return partial(assembly_mesh, world, entry.record)


def _looks(prefab: Prefab) -> int:
    return hash(tuple(part.pieces or part.size for part in prefab.parts))


def _by_name(entry: CatalogueEntry) -> list[str | int]:
    return natural_order(entry.name)
