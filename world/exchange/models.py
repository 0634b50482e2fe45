"""Adding a mesh file to a world, as a plant, a prop or a building."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.meshes import lods_to_glb
from pyrelago.world.assets.prefab import Part, Piece, Prefab, PrefabLibrary
from pyrelago.world.assets.prototype import MeshFile, Prototype, PrototypeTraits
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.limits import MAX_PART_M, MAX_PREFAB_PARTS
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.record import unused_id
from pyrelago.world.io.mesh.reader import NodeMeshes, ground_and_scale, model_size, read_model
from pyrelago.world.io.mesh.simplification import simplify
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.species import is_built_in
from pyrelago.world.model.world import World


class ModelDefaults(NamedTuple):
    fine_triangles: int
    coarse_triangles: int
    """The most triangles at each level of detail."""
    burns: float


DEFAULTS_BY_USE = {
    "plant": ModelDefaults(4000, 300, 0.7),
    "prop": ModelDefaults(8000, 600, 0.5),
    "building": ModelDefaults(20_000, 2000, 0.4),
}
_MIN_SIZE_M = 0.05
_TOUCH_M = 0.3
_THIN_M = 2.0
"""A part that is thinner than this fills its box from side to side, whatever juts from it."""
_MIN_TRIANGLES = 24


def import_model(
    world: World,
    use: str,
    file: Path | str,
    *,
    name: str | None = None,
    height_m: float | None = None,
    burns: float | None = None,
    z_up: bool = False,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """The world with a new plant, prop or building. One that was imported under the same name takes the new shape."""
    if use not in DEFAULTS_BY_USE:
        raise InputError(f"A mesh cannot be a {use!r}. It can be a {', a '.join(DEFAULTS_BY_USE)}.")
    path = Path(file)
    shape = read_model(path, DEFAULTS_BY_USE[use].fine_triangles, z_up=z_up, warn=warn, progress=progress)
    shape = ground_and_scale(shape, model_scale(path, shape, use, height_m), on_trunk=use == "plant")
    name = (name or path.stem[:80]).strip()
    if use == "plant":
        return _with_plant(world, Mesh.concatenate(list(shape.values())), name, burns, progress)
    if use == "building" and len(shape) > MAX_PREFAB_PARTS:
        raise InputError(f"{path} has {len(shape):,} parts, and the limit is {MAX_PREFAB_PARTS:,}. Join some.")
    return _with_prefab(
        world,
        shape if use == "building" else {"body": Mesh.concatenate(list(shape.values()))},
        use,
        name,
        burns,
        warn,
        progress,
    )


def model_scale(path: Path, shape: NodeMeshes, use: str, height_m: float | None) -> float:
    size = np.array(model_size(shape))
    stands = use == "plant" or height_m is not None
    if stands and size[1] <= 1e-6 * size.max():
        raise InputError(f"{path} is flat, and has no height. If it lies on its side, give --z-up.")
    scale = 1.0 if height_m is None else height_m / size[1]
    if not ((size[1] if stands else size.max()) * scale >= 0.01 and size.max() * scale <= MAX_PART_M * (1 + 1e-6)):
        metres = " × ".join(f"{side:,.3g}" for side in size * scale)
        raise InputError(f"{path} would be {metres} m, and must be from 0.01 to {MAX_PART_M:g} m. Give its --height.")
    return float(scale)


def _levels_of_detail(mesh: Mesh, use: str, share: float, progress: Progress) -> list[Mesh]:
    fine = _simplify_to(mesh, max(int(share * DEFAULTS_BY_USE[use].fine_triangles), _MIN_TRIANGLES), progress)
    most = min(int(share * DEFAULTS_BY_USE[use].coarse_triangles), len(fine.corners) // 2)
    return [fine, _simplify_to(fine, max(most, 2 * _MIN_TRIANGLES), progress)]


def _simplify_to(mesh: Mesh, most: int, progress: Progress) -> Mesh:
    """Wood and leaves are simplified apart, or a trunk would shrink to a line at the crown's coarseness."""
    wood, leaves = (Mesh(*(array[mesh.leafy == leafy] for array in mesh)) for leafy in (False, True))
    if len(mesh.corners) <= most or not (len(wood.corners) and len(leaves.corners)):
        return simplify(mesh, most, progress)
    wood = simplify(wood, int(most * min(max(len(wood.corners) / len(mesh.corners), 0.3), 0.7)), progress)
    return Mesh.concatenate([wood, simplify(leaves, most - len(wood.corners), progress)])


def _with_plant(world: World, mesh: Mesh, name: str, burns: float | None, progress: Progress) -> World:
    own = (one for one in world.prototypes if not is_built_in(one.traits.id))
    old = next((one.traits for one in own if one.traits.name.casefold() == name.casefold()), None)
    id = (
        old.id
        if old
        else unused_id(name, lambda id: is_built_in(id) or any(id == one.traits.id for one in world.prototypes))
    )
    usual = old.combustibility if old else DEFAULTS_BY_USE["plant"].burns
    height_m = min(round(float(mesh.corners[..., 1].max()), 3), MAX_PART_M)
    traits = PrototypeTraits.create(
        id=id, name=name, height_m=height_m, combustibility=usual if burns is None else burns
    )
    return world.with_prototype(
        Prototype(traits, MeshFile.from_bytes(lods_to_glb(_levels_of_detail(mesh, "plant", 1, progress))))
    )


def _with_prefab(
    world: World, shape: NodeMeshes, use: str, name: str, burns: float | None, warn: Warn, progress: Progress
) -> World:
    own = (one for one in world.prefabs.entries if one.model_checksums)
    old = next((one for one in own if one.name.casefold() == name.casefold()), None)
    id = old.id if old else unused_id(name, lambda id: id in world.prefabs.by_id or id in frontier_kit().by_id)
    total = sum(len(mesh.corners) for mesh in shape.values())
    parts = list[Part]()
    models = dict(world.prefabs.models)
    rising = sorted(shape.items(), key=lambda item: item[1].corners[..., 1].min())
    for node, mesh in track_progress(rising, "Making the parts", progress):
        low = mesh.corners.min((0, 1)).astype(float)
        high = mesh.corners.max((0, 1)).astype(float)
        at = (low + high) / 2 - (0, (high - low)[1] / 2, 0)
        size = (high - low).clip(_MIN_SIZE_M, MAX_PART_M)
        box = {"at": at.round(3).tolist(), "size": size.round(3).tolist()}
        levels = _levels_of_detail(mesh._replace(leafy=0 * mesh.leafy > 0), use, len(mesh.corners) / total, progress)
        file = MeshFile.from_bytes(
            lods_to_glb([level._replace(corners=(level.corners - at) / size) for level in levels])
        )
        models.setdefault(file.checksum, file)
        part_id = unused_id(node, lambda id: any(id == part.id for part in parts))
        fills_box = _fills_box(mesh)
        if use == "building" and _is_bulky(size) and not fills_box:
            warn(
                f"The part {node!r} does not fill its box, so the wind and ground fire pass through it. "
                "Give each of its walls a node of its own, lying along an axis."
            )
        habits = _fire_properties(old, part_id, use, size, fills_box) | (
            {} if burns is None else {"flammability": burns}
        )
        piece = Piece.create(**box, model=file.checksum)
        parts.append(Part.create(id=part_id, **box, **habits, **_supports(low, high, parts), pieces=[piece]))
    return _replace_prefab(world, Prefab.create(id=id, name=name, parts=parts), models)


def _fire_properties(old: Prefab | None, part_id: str, use: str, size: Array, fills_box: bool) -> dict[str, Any]:
    """How a part burns: as the one that it replaces, or else for longer the larger it is."""
    if part := next((one for one in (old.parts if old else ()) if one.id == part_id), None):
        return {name: getattr(part, name) for name in (*Part.quantities(), "solid")}
    fuel_s = round(float(np.clip(25 * np.linalg.norm(size), 20, 240)))
    building = use == "building"
    return {
        "flammability": DEFAULTS_BY_USE[use].burns,
        "fuel_s": fuel_s,
        "ember_yield": 0.5 * building,
        "solid": building and _is_bulky(size) and fills_box,
    }


def _is_bulky(size: Array) -> bool:
    return bool(size[1] > 1.5 and size.max() > 2)


def _fills_box(mesh: Mesh) -> bool:
    """Whether a mesh, seen from above, is fairly stood for by its box. A round tower is, and an L of walls is not."""
    points = mesh.corners.reshape(-1, 3)[:, ::2]
    low, high = points.min(0), points.max(0)
    corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])])
    gaps = (abs(points[:, None] - corners) / (high - low).clip(_THIN_M)).sum(2).min(0)
    return bool(gaps.max() < 0.5)


def _supports(low: Array, high: Array, lower: list[Part]) -> dict[str, Any]:
    """A part that is off the ground stands on the lower ones that it touches, and falls with half of them."""

    def touches(part: Part) -> bool:
        start = np.subtract(part.at, (part.size[0] / 2, 0, part.size[2] / 2))
        return bool(
            part.at[1] < low[1] - _MIN_SIZE_M
            and (start - _TOUCH_M <= high).all()
            and (low <= start + part.size + _TOUCH_M).all()
        )

    held_by = [part.id for part in lower if touches(part)] if low[1] > _TOUCH_M else []
    return {"held_by": held_by, "needs": len(held_by) // 2 + 1}


def _replace_prefab(world: World, prefab: Prefab, models: dict[str, MeshFile]) -> World:
    """Copies of the old one cannot lack parts that the new one does not have."""
    ids = {part.id for part in prefab.parts}
    for island in world.islands:
        for one in island.objects.placements:
            if one.prefab == prefab.id and not set(one.missing) < ids:
                objects = world.island_with_id(island.id).objects.with_replaced(one.name, one.replace(missing=()))
                world = world.with_island(replace(island, objects=objects))
    world = replace(world, prefabs=PrefabLibrary(world.prefabs.entries, models).with_prefab(prefab))
    for island in world.islands:
        island.objects.check(world.prefabs, island.grid.extent_m)
    return world
