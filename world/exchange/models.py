"""Importing a mesh file into a world, as a plant, a prop or a building."""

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
from pyrelago.world.edits.line_pieces import lay_lines_again
from pyrelago.world.io.mesh.reader import NodeMeshes, ground_and_scale, model_size, read_model
from pyrelago.world.io.mesh.simplification import simplify
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.model.species import is_built_in
from pyrelago.world.model.world import World


class ModelDefaults(NamedTuple):
    """The triangle budgets and the default flammability for one use of a model: plant, prop or building."""

    fine_triangles: int
    """The most triangles in the level of detail that is drawn near the camera."""
    coarse_triangles: int
    """The most triangles in the level of detail that is drawn far away."""
    burns: float
    """How readily the model catches fire, from 0 to 1, unless the designer says otherwise."""


DEFAULTS_BY_USE = {
    "plant": ModelDefaults(4000, 300, 0.7),
    "prop": ModelDefaults(8000, 600, 0.5),
    "building": ModelDefaults(20_000, 2000, 0.4),
}
_MIN_SIZE_M = 0.05
_TOUCH_M = 0.3
"""Parts that are nearer to each other, or to the ground, than this are taken to touch."""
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
    """Return the world with a mesh file added as a "plant", a "prop" or a "building".

    A model that was imported earlier under the same name takes the new shape.
    """
    if use not in DEFAULTS_BY_USE:
        raise InputError(f"A mesh cannot be a {use!r}. It can be a {', a '.join(DEFAULTS_BY_USE)}.")
    path = Path(file)
    meshes = read_model(path, DEFAULTS_BY_USE[use].fine_triangles, z_up=z_up, warn=warn, progress=progress)
    meshes = ground_and_scale(meshes, model_scale(path, meshes, use, height_m), on_trunk=use == "plant")
    name = (name or path.stem[:80]).strip()
    if use == "plant":
        return _with_plant(world, Mesh.concatenate(list(meshes.values())), name, burns, progress)
    if use == "building" and len(meshes) > MAX_PREFAB_PARTS:
        raise InputError(f"{path} has {len(meshes):,} parts, and the limit is {MAX_PREFAB_PARTS:,}. Join some.")
    if use == "prop":
        meshes = {"body": Mesh.concatenate(list(meshes.values()))}
    return _with_prefab(world, meshes, use, name, burns, warn, progress)


def model_scale(path: Path, meshes: NodeMeshes, use: str, height_m: float | None) -> float:
    """Return the factor that gives a model its height, or 1 if none is given. A size past the limits is refused."""
    size = np.array(model_size(meshes))
    needs_height = use == "plant" or height_m is not None
    if needs_height and size[1] <= 1e-6 * size.max():
        raise InputError(f"{path} is flat, and has no height. If it lies on its side, give --z-up.")
    scale = 1.0 if height_m is None else height_m / size[1]
    if not (
        (size[1] if needs_height else size.max()) * scale >= 0.01 and size.max() * scale <= MAX_PART_M * (1 + 1e-6)
    ):
        metres = " × ".join(f"{side:,.3g}" for side in size * scale)
        raise InputError(f"{path} would be {metres} m, and must be from 0.01 to {MAX_PART_M:g} m. Give its --height.")
    return float(scale)


def _levels_of_detail(mesh: Mesh, use: str, share: float, progress: Progress) -> list[Mesh]:
    """Return a mesh's fine and coarse versions, within its `share` of the model's triangle budgets."""
    fine = _simplify_to(mesh, max(int(share * DEFAULTS_BY_USE[use].fine_triangles), _MIN_TRIANGLES), progress)
    max_triangles = min(int(share * DEFAULTS_BY_USE[use].coarse_triangles), len(fine.corners) // 2)
    return [fine, _simplify_to(fine, max(max_triangles, 2 * _MIN_TRIANGLES), progress)]


def _simplify_to(mesh: Mesh, max_triangles: int, progress: Progress) -> Mesh:
    """Simplify a mesh's wood and leaves separately, or a trunk would shrink to a line at the crown's coarseness."""
    wood, leaves = (Mesh(*(array[mesh.leafy == leafy] for array in mesh)) for leafy in (False, True))
    if len(mesh.corners) <= max_triangles or not (len(wood.corners) and len(leaves.corners)):
        return simplify(mesh, max_triangles, progress)
    wood = simplify(wood, int(max_triangles * min(max(len(wood.corners) / len(mesh.corners), 0.3), 0.7)), progress)
    return Mesh.concatenate([wood, simplify(leaves, max_triangles - len(wood.corners), progress)])


def _with_plant(world: World, mesh: Mesh, name: str, burns: float | None, progress: Progress) -> World:
    """Return the world with a mesh as a new plant prototype, or in place of the imported one of that name."""
    imported = (prototype for prototype in world.prototypes if not is_built_in(prototype.traits.id))
    old = next(
        (prototype.traits for prototype in imported if prototype.traits.name.casefold() == name.casefold()), None
    )
    taken = {prototype.traits.id for prototype in world.prototypes}
    id = old.id if old else unused_id(name, lambda id: is_built_in(id) or id in taken)
    if burns is None:
        burns = old.combustibility if old else DEFAULTS_BY_USE["plant"].burns
    height_m = min(round(float(mesh.corners[..., 1].max()), 3), MAX_PART_M)
    traits = PrototypeTraits.create(id=id, name=name, height_m=height_m, combustibility=burns)
    file = MeshFile.from_bytes(lods_to_glb(_levels_of_detail(mesh, "plant", 1, progress)))
    return world.with_prototype(Prototype(traits, file))


def _with_prefab(
    world: World, meshes: NodeMeshes, use: str, name: str, burns: float | None, warn: Warn, progress: Progress
) -> World:
    """Return the world with a prefab that has a part for each mesh, in place of any imported one of that name."""
    imported = (prefab for prefab in world.prefabs.entries if prefab.model_checksums)
    old = next((prefab for prefab in imported if prefab.name.casefold() == name.casefold()), None)
    id = old.id if old else unused_id(name, lambda id: id in world.prefabs.by_id or id in frontier_kit().by_id)
    total_triangles = sum(len(mesh.corners) for mesh in meshes.values())
    parts = list[Part]()
    models = dict(world.prefabs.models)
    lowest_first = sorted(meshes.items(), key=lambda item: item[1].corners[..., 1].min())
    for node, mesh in track_progress(lowest_first, "Making the parts", progress):
        low = mesh.corners.min((0, 1)).astype(float)
        high = mesh.corners.max((0, 1)).astype(float)
        base = (low + high) / 2 - (0, (high - low)[1] / 2, 0)
        size = (high - low).clip(_MIN_SIZE_M, MAX_PART_M)
        box = {"at": base.round(3).tolist(), "size": size.round(3).tolist()}
        leafless = mesh._replace(leafy=np.zeros(len(mesh.leafy), bool))
        levels = _levels_of_detail(leafless, use, len(mesh.corners) / total_triangles, progress)
        file = MeshFile.from_bytes(
            lods_to_glb([level._replace(corners=(level.corners - base) / size) for level in levels])
        )
        models.setdefault(file.checksum, file)
        part_id = unused_id(node, lambda id: any(id == part.id for part in parts))
        fills_box = _fills_box(mesh)
        if use == "building" and _is_bulky(size) and not fills_box:
            warn(
                f"The part {node!r} does not fill its box, so the wind and ground fire pass through it. "
                "Give each of its walls a node of its own, lying along an axis."
            )
        properties = _fire_properties(old, part_id, use, size, fills_box)
        if burns is not None:
            properties["flammability"] = burns
        piece = Piece.create(**box, model=file.checksum)
        parts.append(Part.create(id=part_id, **box, **properties, **_supports(low, high, parts), pieces=[piece]))
    return _replace_prefab(world, Prefab.create(id=id, name=name, parts=parts), models)


def _fire_properties(old: Prefab | None, part_id: str, use: str, size: Array, fills_box: bool) -> dict[str, Any]:
    """Return a part's fire properties: those of the part that it replaces, or else defaults for its size."""
    if old_part := next((part for part in (old.parts if old else ()) if part.id == part_id), None):
        return {name: getattr(old_part, name) for name in (*Part.quantities(), "solid")}
    fuel_s = round(float(np.clip(25 * np.linalg.norm(size), 20, 240)))
    is_building = use == "building"
    return {
        "flammability": DEFAULTS_BY_USE[use].burns,
        "fuel_s": fuel_s,
        "ember_yield": 0.5 if is_building else 0.0,
        "solid": is_building and _is_bulky(size) and fills_box,
    }


def _is_bulky(size: Array) -> bool:
    return bool(size[1] > 1.5 and size.max() > 2)


def _fills_box(mesh: Mesh) -> bool:
    """Return whether a mesh, seen from above, roughly fills its box. A round tower does, and an L of walls does not."""
    points = mesh.corners.reshape(-1, 3)[:, ::2]
    low, high = points.min(0), points.max(0)
    corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])])
    gaps = (abs(points[:, None] - corners) / (high - low).clip(_THIN_M)).sum(2).min(0)
    return bool(gaps.max() < 0.5)


def _supports(low: Array, high: Array, lower: list[Part]) -> dict[str, Any]:
    """Return a part's `held_by` and `needs` fields.

    A part that is off the ground stands on the lower parts that it touches, and falls when half of them have.
    """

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
    """Return the world with a prefab added or replaced, and with the lines that are made of it laid again.

    A placement becomes whole again if it was missing a part that the new prefab lacks, or all that it has.
    """
    part_ids = {part.id for part in prefab.parts}
    for island in world.islands:
        for placement in island.objects.placements:
            if placement.prefab == prefab.id and not set(placement.missing) < part_ids:
                objects = world.island_with_id(island.id).objects.with_replaced(
                    {placement.name: placement.replace(missing=())}
                )
                world = world.with_island(replace(island, objects=objects))
    world = replace(world, prefabs=PrefabLibrary(world.prefabs.entries, models).with_prefab(prefab))
    for island in world.islands:
        world = lay_lines_again(world, island, [line for line in island.lines if line.prefab == prefab.id])
    for island in world.islands:
        island.objects.check(world.prefabs, island.grid.extent_m)
    return world
