"""Edits that lay paths on an island and lift them again.

Lifting a path restores the ground and the plants that it replaced, so a path can be edited at any time.
"""

from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import MIN_LINE_RADIUS_SAMPLES, Grid, Rect, TileKey
from pyrelago.world.core.ids import put_named
from pyrelago.world.core.layer import HEIGHT, MATERIAL, Layer
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.edits.clearings import (
    CLEARANCE_M,
    clear_plants,
    is_on_path,
    is_under_objects,
    nearest_on_line,
    split_line,
)
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.paths import (
    CLEARED_PLANT,
    COVERED_GROUND,
    COVERED_PLANTS,
    PATH_SAMPLE,
    IslandPaths,
    Pathway,
)
from pyrelago.world.terrain.palette import Palette, material_index
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.vegetation.plants import PACKED_PLANT, chunks_near, unpack_chunk

_PLANT_FIELDS = list(PACKED_PLANT.names or ())
_SAMPLE_FIELDS = {HEIGHT: ("old_m", "laid_m"), MATERIAL: ("old", "laid")}
"""The fields of a `PATH_SAMPLE` that hold each layer's value before and after the path was laid."""
_SAME_VALUE_TOLERANCE = 0.05
_MAX_CHANGED_SHARE = 0.1
"""A new layer still shows a path if no more than this share of the path's samples differ."""
_TILE_M = 16


def lay_path(
    world: World,
    path: Pathway,
    *,
    island: str | None = None,
    replacing: str | None = None,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a path laid, replacing the one with its name or the one named by `replacing`."""
    target = world.island(island)
    existing = target.paths.pathways
    old = target.paths.by_name.get(replacing or path.name)
    path = path.replace(number=old.number if old else _unused_number(existing))
    pathways = put_named(existing, path, replacing)
    IslandPaths(pathways).check(world.palette, target.grid.extent_m)
    if path == old:
        return world
    if old and path == old.replace(name=path.name):
        world = world.with_island(target.with_pathways(pathways))
    else:
        world = world.with_island(_rebuild_paths(target, world, pathways, [path, old or path], progress))
        world = with_lines_on_ground(world, target, progress)
    return with_place_renamed(world, target, old.name, path.name) if old else world


def remove_path(world: World, name: str, *, island: str | None = None, progress: Progress = no_progress) -> World:
    """Return the world without a path, and with the ground and the plants that it replaced put back."""
    target = world.island(island)
    old = target.paths.by_name.get(name)
    if old is None:
        raise InputError(f"There is no path called {name!r}. There is {', '.join(target.paths.by_name) or 'none'}.")
    pathways = tuple(path for path in target.paths.pathways if path is not old)
    world = world.with_island(_rebuild_paths(target, world, pathways, [old], progress))
    return with_lines_on_ground(world, target, progress)


def lay_path_again(world: World, island: Island, name: str, progress: Progress = no_progress) -> World:
    """Return the world with one of an island's paths laid afresh, on the ground as that is now."""
    pathways = island.paths.pathways
    world = world.with_island(_rebuild_paths(island, world, pathways, [island.paths.by_name[name]], progress))
    return with_lines_on_ground(world, island, progress)


def replace_layer_under_paths(layer: Layer, island: Island, world: World) -> Island:
    """Return the island with a whole layer replaced. Paths that the new layer does not show are laid on it again."""
    old_layer = island.layers[layer.kind.name]
    island = island.with_layer(layer)
    if layer.kind not in _SAMPLE_FIELDS:
        return island
    covered = dict(island.paths.covered)
    erased = []
    for path in island.paths.pathways:
        if region := covered.get((path.number, COVERED_GROUND)):
            samples = region.read().copy()
            rows, columns = samples["row"].astype(np.intp), samples["column"].astype(np.intp)
            values = layer.at(rows, columns)
            differs = abs(values - old_layer.at(rows, columns).astype(float)) > _SAME_VALUE_TOLERANCE
            if differs.mean() > _MAX_CHANGED_SHARE:
                for field in _SAMPLE_FIELDS[layer.kind]:
                    samples[field] = values
                covered[path.number, COVERED_GROUND] = Region.from_array(samples)
                erased.append(path)
    if erased:
        island = island.with_covered(covered)
    for path in erased:
        island = _rebuild_paths(island, world, island.paths.pathways, [path], no_progress)
    return island


def _unused_number(pathways: tuple[Pathway, ...]) -> int:
    taken = {path.number for path in pathways}
    return next(number for number in count() if number not in taken)


def _rebuild_paths(
    island: Island, world: World, pathways: tuple[Pathway, ...], versions: list[Pathway], progress: Progress
) -> Island:
    """Return the island with `pathways` as its paths, given the versions of the one path that was edited.

    Later paths that cross the edited one lie on top of it, so they are lifted first and laid again after it.
    """
    affected = _affected_numbers(island, versions)
    to_lift = [path.number for path in reversed(island.paths.pathways) if path.number in affected]
    for number in track_progress(to_lift, "Lifting the path", progress):
        island = _lift_path(island, number, world.prefabs)
    island = island.with_pathways(pathways)
    for path in pathways:
        if path.number in affected:
            island = _apply_path(island, world.palette, path, progress)
    return island


def _affected_numbers(island: Island, versions: list[Pathway]) -> set[int]:
    """Return the numbers of an edited path and of the later paths that may lie on it, directly or through others."""
    edited = versions[0].number
    affected = {edited}
    numbers = [path.number for path in island.paths.pathways]
    if edited not in numbers:
        return affected
    tiles = {tile for path in versions for tile in _reached_tiles(path, island.grid)}
    for path in island.paths.pathways[numbers.index(edited) + 1 :]:
        reached = _reached_tiles(path, island.grid)
        if not tiles.isdisjoint(reached):
            affected.add(path.number)
            tiles |= reached
    return affected


def _reached_tiles(path: Pathway, grid: Grid) -> set[TileKey]:
    """Return the coarse squares in which a path may change the ground or the plants."""
    span = int((path.width_m / 2 + path.bank_m + CLEARANCE_M + grid.spacing_m) // _TILE_M) + 1
    offsets = range(-span, span + 1)
    crossed = np.unique(path.centre_line // _TILE_M, axis=0).astype(int).tolist()
    return {(z + down, x + across) for x, z in crossed for down in offsets for across in offsets}


def _lift_path(island: Island, number: int, prefabs: PrefabLibrary) -> Island:
    """Return the island with the ground and the plants that one path replaced put back."""
    covered = dict(island.paths.covered)
    if region := covered.pop((number, COVERED_GROUND), None):
        island = _restore_ground(island, region.read())
    if region := covered.pop((number, COVERED_PLANTS), None):
        island = _restore_plants(island, region.read(), prefabs)
    return island.with_covered(covered)


def _restore_ground(island: Island, samples: Array) -> Island:
    """Put back the ground under a path. Sculpting done since is kept as a difference, and painting done since stays."""
    rows = samples["row"].astype(np.intp).clip(0, island.grid.rows - 1)
    columns = samples["column"].astype(np.intp).clip(0, island.grid.columns - 1)
    heights_m = samples["old_m"] + (island.height.at(rows, columns) - samples["laid_m"])
    current = island.material.at(rows, columns)
    materials = np.where(current == samples["laid"], samples["old"], current)
    return _write_ground(island, rows, columns, heights_m, materials)


def _restore_plants(island: Island, cleared: Array, prefabs: PrefabLibrary) -> Island:
    """Put back the plants that a path removed, except where an object now stands."""
    restored = {}
    for row, column in set(cleared[["row", "column"]].tolist()):
        in_chunk = (cleared["row"] == row) & (cleared["column"] == column)
        records = cleared[in_chunk][_PLANT_FIELDS].astype(PACKED_PLANT)
        plants = unpack_chunk((row, column), records)
        restored[row, column] = records[~is_under_objects(island, prefabs, plants["x"], plants["z"])]
    return replace(island, plants=island.plants.with_added(restored.items()))


def _apply_path(island: Island, palette: Palette, path: Pathway, progress: Progress) -> Island:
    """Return the island levelled, painted and cleared along a path, with a record of what that replaced."""
    if len(path.points) == 1:
        return island
    half_width_m = max(path.width_m / 2, MIN_LINE_RADIUS_SAMPLES * island.grid.spacing_m)
    samples = _path_samples(island, palette, path, half_width_m, progress)
    progress("Laying the path", 1)
    rows, columns = samples["row"].astype(np.intp), samples["column"].astype(np.intp)
    island = _write_ground(island, rows, columns, samples["laid_m"], samples["laid"])
    covered = dict(island.paths.covered)
    if len(samples):
        covered[path.number, COVERED_GROUND] = Region.from_array(samples)
    if path.clears:
        island, cleared = _clear_path(island, path, half_width_m, progress)
        if len(cleared):
            covered[path.number, COVERED_PLANTS] = Region.from_array(cleared)
    return island.with_covered(covered)


def _path_samples(island: Island, palette: Palette, path: Pathway, half_width_m: float, progress: Progress) -> Array:
    """Return a `PATH_SAMPLE` record for each sample that a path levels or paints."""
    flat_m = half_width_m + island.grid.spacing_m / 2
    reach_m = flat_m + path.bank_m if path.level else half_width_m
    rows, columns, distances_m, along = _samples_near(path.centre_line, reach_m, island.grid, progress)
    samples = np.empty(len(rows), PATH_SAMPLE)
    samples["row"] = rows
    samples["column"] = columns
    samples["old_m"] = island.height.at(rows, columns)
    samples["old"] = samples["laid"] = island.material.at(rows, columns)
    weights = path.level / 100 * smoothstep(flat_m + path.bank_m + 1e-6, flat_m, distances_m)
    path_heights_m = np.interp(along, np.arange(len(path.centre_line)), _eased_heights(island, path))
    samples["laid_m"] = samples["old_m"] + weights * (path_heights_m - samples["old_m"])
    if path.material:
        samples["laid"][distances_m <= half_width_m] = material_index(palette, path.material)
    return samples


def _clear_path(island: Island, path: Pathway, half_width_m: float, progress: Progress) -> tuple[Island, Array]:
    """Return the island without the plants on a path, and those plants as `CLEARED_PLANT` records."""
    runs = split_line(path.centre_line)
    keys = sorted({key for _, run in runs for key in chunks_near(run, half_width_m + CLEARANCE_M)})
    island, removed = clear_plants(
        island, track_progress(keys, "Clearing the path", progress), partial(is_on_path, path)
    )
    rows = [(*key, *plant) for key, records in removed.items() for plant in records.tolist()]
    return island, np.array(rows, CLEARED_PLANT)


def _write_ground(island: Island, rows: Array, columns: Array, heights_m: Array, materials: Array) -> Island:
    island = island.with_layer(island.height.write_samples(rows, columns, heights_m))
    return island.with_layer(island.material.write_samples(rows, columns, materials))


def _eased_heights(island: Island, path: Pathway) -> Array:
    """Return the smoothed heights along a path. Mirroring at each end keeps slopes, and the ends on the ground."""
    columns, rows = (path.centre_line / island.grid.spacing_m).T
    ground = interpolate_heights(island.height, rows, columns)
    radius = min(round(path.ease_m / max(path.length_m, 1) * (len(ground) - 1)), len(ground) - 1)
    weights = np.hanning(2 * radius + 3)[1:-1]
    return np.convolve(np.pad(ground, radius, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")


def _samples_near(line: Array, reach_m: float, grid: Grid, progress: Progress) -> tuple[Array, Array, Array, Array]:
    """Return the rows and columns within reach of a line, each one's distance to it, and its fractional index on it."""
    found = [(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))]
    for start, run in track_progress(list(split_line(line)), "Laying the path", progress):
        left, top = (run.min(0) - reach_m) // grid.spacing_m
        right, bottom = (run.max(0) + reach_m) // grid.spacing_m + 1
        rect = Rect(int(top), int(left), int(bottom), int(right)).clipped(grid.rect)
        if not rect.is_empty:
            rows, columns = np.mgrid[rect.slices].reshape(2, -1)
            distances_m, along = nearest_on_line(run, columns * grid.spacing_m, rows * grid.spacing_m)
            near = distances_m <= reach_m
            found.append(((rows * grid.columns + columns)[near], distances_m[near], along[near] + start))
    flat_indices, distances_m, along = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((distances_m, flat_indices))
    nearest = order[np.unique(flat_indices[order], return_index=True)[1]]  # a sample may be near several runs
    rows, columns = np.divmod(flat_indices[nearest], grid.columns)
    return rows, columns, distances_m[nearest], along[nearest]
