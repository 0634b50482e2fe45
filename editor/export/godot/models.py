"""The levels of detail of plants and prefabs, as the add-on's scenery/models.gd reads them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyrelago.editor.export.common.meshes import prefab_level_count
from pyrelago.editor.export.godot.land.forests import impostor_data
from pyrelago.editor.export.godot.surfaces import plain_surface, textured_surface
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh, pieces_of
from pyrelago.world.assets.prefab import Part, PieceFinish, PrefabLibrary
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.model import ModelSource, SourceModel
from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.materials import SurfaceMaterial
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.species import species_id_of
from pyrelago.world.model.world import World
from pyrelago.world.objects.placements import Placement, random_key_of
from pyrelago.world.vegetation.trunks import fit_trunks


def plant_data(prototype: Prototype) -> dict[str, Any]:
    """Return the surfaces of a plant's levels of detail, its impostor, its species and its collision cylinders."""
    combustibility = prototype.traits.combustibility
    levels = read_prototype_lods(prototype)
    return {
        "levels": [list(_plant_surfaces(mesh, combustibility)) for mesh in levels],
        "impostor": impostor_data(levels[-1], prototype.traits.height_m),
        "species": species_id_of(prototype.traits.id),
        "trunks": np.array(fit_trunks(levels[0]), np.float32).ravel(),
    }


def prop_name(placement: Placement) -> str:
    """Return the name of a placement's model, which differs for each set of missing parts."""
    missing_suffix = f"_{random_key_of(' '.join(sorted(placement.missing))):08x}" if placement.missing else ""
    return f"prop_{placement.prefab}{missing_suffix}"


def prop_data(library: PrefabLibrary, placement: Placement) -> dict[str, Any]:
    """Return the surfaces of each of a placement's levels of detail, without its missing parts."""
    prefab = library[placement.prefab]
    parts = [part for part in prefab.parts if part.id not in placement.missing]
    levels = range(prefab_level_count(prefab, library))
    return {"levels": [list(_prop_surfaces(library, parts, level)) for level in levels]}


def scenes_data(world: World) -> dict[str, Any]:
    """Return the game's scenes, with their scales: by a prefab's id, a prototype's index and a marker's kind."""
    prefabs = (prefab for prefab in world.prefabs.entries if prefab.scene)
    plants = ((index, one) for index, one in enumerate(world.prototypes) if one.traits.scene)
    return {
        "prefab_scenes": {one.id: {"path": one.scene, "scale": _scene_scale(one.source)} for one in prefabs},
        "plant_scenes": {index: {"path": one.traits.scene, "scale": _plant_scene_scale(one)} for index, one in plants},
        "marker_scenes": {kind: {"path": path, "scale": 1.0} for kind, path in world.game.marker_scenes.items()},
    }


def _scene_scale(source: ModelSource | None) -> float:
    """A scene is scaled as the model that was made from it is. Any other model has a size of its own."""
    return source.scale if source and source.from_scene else 1.0


def _plant_scene_scale(prototype: Prototype) -> float:
    source = prototype.mesh.asset.source if isinstance(prototype.mesh, SourceModel) else None
    return source.scale * prototype.traits.height_m / source.size_m[1] if source and source.from_scene else 1.0


def _prop_surfaces(library: PrefabLibrary, parts: list[Part], level: int) -> Iterator[dict[str, Any]]:
    """Yield a surface for all the plain pieces, and one for each material. UV2 is a corner's part and its finish."""
    plain: list[tuple[Mesh, Array, Array]] = []
    textured: dict[SurfaceMaterial, list[tuple[Mesh, Array]]] = defaultdict(list)
    for row, part in enumerate(parts):
        for piece in pieces_of(part):
            mesh, uv_m = build_piece_mesh(piece, library, level)
            part_and_finish = row, list(PieceFinish).index(piece.finish)
            if mesh.is_plain:
                plain.append((mesh, uv_m, _at_each_corner(mesh, part_and_finish)))
                continue
            for material, own in mesh.by_material():
                textured[material].append((own, _at_each_corner(own, part_and_finish)))
    if plain:
        meshes, uvs, uv2s = zip(*plain, strict=True)
        yield plain_surface(Mesh.concatenate(meshes), uv=np.concatenate(uvs), uv2=np.concatenate(uv2s))
    for pieces in textured.values():
        meshes, uv2s = zip(*pieces, strict=True)
        yield textured_surface(Mesh.concatenate(meshes), np.concatenate(uv2s))


def _plant_surfaces(mesh: Mesh, combustibility: float) -> Iterator[dict[str, Any]]:
    if mesh.is_plain:
        uv = np.full((len(mesh.corners), 3, 2), combustibility)
        uv[..., 0] = 0.1 + 0.8 * (0.618 * np.arange(len(uv))[:, None] % 1)
        yield plain_surface(mesh, uv=uv)
        return
    for _, own in mesh.by_material():
        yield textured_surface(own, _at_each_corner(own, (0, combustibility)))


def _at_each_corner(mesh: Mesh, pair: tuple[float, float]) -> Array:
    return np.broadcast_to(pair, (len(mesh.corners), 3, 2))
