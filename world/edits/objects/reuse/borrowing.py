"""Bringing prefabs and assemblies from another world, where their ids may mean other things."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.record import unused_id, unused_name
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, check_assemblies


def borrow_prefabs(world: World, source: PrefabLibrary, ids: Iterable[str]) -> tuple[World, dict[str, str]]:
    """Return the world with some of a library's prefabs and their meshes, and the id that each has there.

    One whose id the world has for a different prefab gets a new id, or the one that it got when it last came.
    """
    library = world.prefabs
    new_ids = {}
    for id in sorted(set(ids)):
        prefab = source[id]
        if library.by_id.get(id, prefab) != prefab:
            alike = (one for one in library.entries if one.replace(id=id) == prefab)
            prefab = next(alike, None) or prefab.replace(id=unused_id(id, library.by_id.__contains__))
        new_ids[id] = prefab.id
        if prefab.id not in library.by_id:
            lacking = set(prefab.model_checksums).difference(library.models)
            models = {checksum: source.models[checksum].copy() for checksum in lacking}
            library = replace(library, models={**library.models, **models}).with_prefab(prefab)
    return world if library is world.prefabs else replace(world, prefabs=library), new_ids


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
