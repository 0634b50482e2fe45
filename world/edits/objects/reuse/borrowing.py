"""Bringing prefabs and assemblies from another world, where their ids may mean other things."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.record import unused_id, unused_name
from pyrelago.world.model.art import borrow_asset
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, check_assemblies


def borrow_prefabs(world: World, source: PrefabLibrary, ids: Iterable[str]) -> tuple[World, dict[str, str]]:
    """Return the world with some of a library's prefabs and their meshes, and the id that each has there.

    One whose id the world has for a different prefab gets a new id, or the one that it got when it last came.
    """
    new_ids = {}
    for id in sorted(set(ids)):
        world, new_ids[id] = _borrow_prefab(world, source, source[id])
    return world, new_ids


def _borrow_prefab(world: World, source: PrefabLibrary, prefab: Prefab) -> tuple[World, str]:
    library = world.prefabs
    if library.by_id.get(prefab.id) == prefab:
        return world, prefab.id
    if asset := source.asset_of(prefab):
        world, asset = borrow_asset(world, asset)
        prefab = prefab.with_moved_source(asset)
        models = prefab.source_models(asset)
    else:
        lacking = (source.models[checksum] for checksum in set(prefab.model_checksums).difference(library.models))
        models = {file.checksum: file.copy() for file in lacking if isinstance(file, AssetFile)}
    if prefab.id in library.by_id:
        if alike := next((one for one in library.entries if one.replace(id=prefab.id) == prefab), None):
            return world, alike.id
        prefab = prefab.replace(id=unused_id(prefab.id, library.by_id.__contains__))
    return replace(world, prefabs=library.with_prefab(prefab, models)), prefab.id


def borrow_assemblies(
    world: World, assemblies: Sequence[Assembly], prefab_ids: Mapping[str, str]
) -> tuple[World, dict[str, str]]:
    """Return the world with some assemblies, each listed after those that it holds, and the id that each has there.

    One whose id the world has for a different assembly gets a new id, and one whose name is taken a new name.
    """
    by_id = {assembly.id: assembly for assembly in world.assemblies}
    new_ids: dict[str, str] = {}
    for original in assemblies:
        assembly = original.with_references(prefab_ids, new_ids)
        id = assembly.id
        while id in by_id and by_id[id].members != assembly.members:
            id = id_for_name(id)
        new_ids[original.id] = id
        if id not in by_id:
            by_id[id] = assembly.replace(id=id, name=unused_name(assembly.name, (one.name for one in by_id.values())))
    if len(by_id) == len(world.assemblies):
        return world, new_ids
    check_assemblies(list(by_id.values()), world.prefabs)
    return replace(world, assemblies=tuple(by_id.values())), new_ids
