"""Laying a path on an island, and lifting it again. What was there comes back, so a path can be edited at any time."""

from dataclasses import replace
from itertools import count

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import HEIGHT, MATERIAL, Layer
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.edits.brushes.stroke import MIN_CORE_SAMPLES
from pyrelago.world.edits.clearings import (
    CLEARANCE_M,
    clear_plants,
    is_on_path,
    is_under_objects,
    nearest_on_line,
    split_line,
)
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.paths import CLEARED_PLANT, PATH_SAMPLE, IslandPaths, Pathway
from pyrelago.world.terrain.palette import Palette, material_index
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.vegetation.plants import PACKED_PLANT, chunks_near, unpack_chunk

_PLANT_FIELDS = list(PACKED_PLANT.names or ())
_FIELDS = {HEIGHT: ("old_m", "laid_m"), MATERIAL: ("old", "laid")}
_SAME_M = 0.05
_CHANGED_SHARE = 0.1


def lay_path(
    world: World,
    path: Pathway,
    *,
    island: str | None = None,
    replacing: str | None = None,
    progress: Progress = no_progress,
) -> World:
    """The world with a path laid. It takes the place of the one with its name, or of the one that is named."""
    target = world.island(island)
    ways = target.paths.pathways
    old = target.paths.by_name.get(replacing or path.name)
    number = old.number if old else next(n for n in count() if all(way.number != n for way in ways))
    path = path.replace(number=number)
    new = tuple(path if way is old else way for way in ways) if old else (*ways, path)
    IslandPaths(new).check(world.palette, target.grid.extent_m)
    if path == old:
        return world
    if old and path == old.replace(name=path.name):
        laid = world.with_island(replace(target, paths=replace(target.paths, pathways=new)))
    else:
        laid = world.with_island(_relay_paths(target, world, new, [path, old or path], progress))
    return with_place_renamed(laid, target, old.name, path.name) if old else laid


def remove_path(world: World, name: str, *, island: str | None = None, progress: Progress = no_progress) -> World:
    """The world with a path lifted, and the ground and the plants that it covered put back."""
    target = world.island(island)
    if (old := target.paths.by_name.get(name)) is None:
        raise InputError(f"There is no path called {name!r}. There is {', '.join(target.paths.by_name) or 'none'}.")
    new = tuple(way for way in target.paths.pathways if way is not old)
    return world.with_island(_relay_paths(target, world, new, [old], progress))


def replace_layer_under_paths(layer: Layer, island: Island, world: World) -> Island:
    """The island with a whole new layer. A path that the layer does not already show is laid on it afresh."""
    before, island, under, stale = (
        island.layers[layer.kind.name],
        island.with_layer(layer),
        dict(island.paths.covered),
        [],
    )
    for way in island.paths.pathways if layer.kind in _FIELDS else ():
        if region := under.get((way.number, 0)):
            bed = region.read().copy()
            was, now = (one.at(bed["row"].astype(np.intp), bed["column"].astype(np.intp)) for one in (before, layer))
            if (abs(now - was.astype(float)) > _SAME_M).mean() > _CHANGED_SHARE:
                for field in _FIELDS[layer.kind]:
                    bed[field] = now
                under[way.number, 0] = Region.from_array(bed)
                stale.append(way)
    island = replace(island, paths=replace(island.paths, covered=under)) if stale else island
    for way in stale:
        island = _relay_paths(island, world, island.paths.pathways, [way], no_progress)
    return island


def _relay_paths(
    island: Island, world: World, ways: tuple[Pathway, ...], edited: list[Pathway], progress: Progress
) -> Island:
    """Later paths that cross the edited one lie on top of it, so they are lifted first and laid again after it."""
    numbers = [way.number for way in island.paths.pathways]
    moved = {edited[0].number}
    tiles = set[TileKey]().union(*(_reached_tiles(way, island.grid) for way in edited))
    for way in island.paths.pathways[numbers.index(edited[0].number) + 1 :] if edited[0].number in numbers else ():
        if not tiles.isdisjoint(own := _reached_tiles(way, island.grid)):
            moved = moved | {way.number}
            tiles = tiles | own
    for number in track_progress(
        [number for number in reversed(numbers) if number in moved], "Lifting the path", progress
    ):
        island = _lift_path(island, number, world.prefabs)
    island = replace(island, paths=replace(island.paths, pathways=ways))
    for way in ways:
        island = _apply_path(island, world.palette, way, progress) if way.number in moved else island
    return island


def _reached_tiles(way: Pathway, grid: Grid) -> set[TileKey]:
    """The 16 m squares that it may reach."""
    span = int((way.width_m / 2 + way.bank_m + CLEARANCE_M + grid.spacing_m) // 16) + 1
    middles = np.unique(way.centre_line // 16, axis=0).astype(int).tolist()
    return {
        (z + down, x + across)
        for x, z in middles
        for down in range(-span, span + 1)
        for across in range(-span, span + 1)
    }


def _lift_path(island: Island, number: int, kit: PrefabLibrary) -> Island:
    """What has been sculpted since is kept as a difference, and what has been painted since stays."""
    under = dict(island.paths.covered)
    if region := under.pop((number, 0), None):
        bed = region.read()
        rows, columns = (
            bed[axis].astype(np.intp).clip(0, side - 1)
            for axis, side in zip(("row", "column"), island.grid.shape, strict=True)
        )
        now_m = island.height.at(rows, columns)
        now = island.material.at(rows, columns)
        island = island.with_layer(island.height.write_samples(rows, columns, bed["old_m"] + (now_m - bed["laid_m"])))
        island = island.with_layer(
            island.material.write_samples(rows, columns, np.where(now == bed["laid"], bed["old"], now))
        )
    if region := under.pop((number, 1), None):
        felled = region.read()
        keys = {(int(row), int(column)) for row, column in felled[["row", "column"]].tolist()}
        back = {
            key: felled[(felled["row"] == key[0]) & (felled["column"] == key[1])][_PLANT_FIELDS].astype(PACKED_PLANT)
            for key in keys
        }
        for key, records in back.items():
            plants = unpack_chunk(key, records)
            back[key] = records[~is_under_objects(island, kit, plants["x"], plants["z"])]
        island = replace(island, plants=island.plants.with_added(back.items()))
    return replace(island, paths=replace(island.paths, covered=under))


def _apply_path(island: Island, palette: Palette, way: Pathway, progress: Progress) -> Island:
    if len(way.points) == 1:
        return island
    half_m = max(way.width_m / 2, MIN_CORE_SAMPLES * island.grid.spacing_m)
    flat_m = half_m + island.grid.spacing_m / 2
    rows, columns, away_m, along = _samples_near(
        way.centre_line, flat_m + way.bank_m if way.level else half_m, island.grid, progress
    )
    bed = np.empty(len(rows), PATH_SAMPLE)
    bed["row"] = rows
    bed["column"] = columns
    bed["old_m"] = island.height.at(rows, columns)
    bed["old"] = island.material.at(rows, columns)
    share = way.level / 100 * smoothstep(flat_m + way.bank_m + 1e-6, flat_m, away_m)
    bed["laid_m"] = bed["old_m"] + share * (
        np.interp(along, np.arange(len(way.centre_line)), _eased_heights(island, way)) - bed["old_m"]
    )
    bed["laid"] = (
        np.where(away_m <= half_m, material_index(palette, way.material), bed["old"]) if way.material else bed["old"]
    )
    progress("Laying the path", 1)
    island = island.with_layer(island.height.write_samples(rows, columns, bed["laid_m"]))
    island = island.with_layer(island.material.write_samples(rows, columns, bed["laid"]))
    keys = (
        {key for _, run in split_line(way.centre_line) for key in chunks_near(run, half_m + CLEARANCE_M)}
        if way.clears
        else ()
    )
    island, removed = clear_plants(
        island, track_progress(sorted(keys), "Clearing the path", progress), lambda x, z: is_on_path(way, x, z)
    )
    felled = np.array([(*key, *plant) for key, records in removed.items() for plant in records.tolist()], CLEARED_PLANT)
    under = {(way.number, at): Region.from_array(records) for at, records in enumerate((bed, felled)) if len(records)}
    return replace(island, paths=replace(island.paths, covered={**island.paths.covered, **under}))


def _eased_heights(island: Island, way: Pathway) -> Array:
    """The heights along it, eased. Mirroring through each end keeps a slope, and the ends on the ground."""
    ground = interpolate_heights(island.height, *(way.centre_line[:, ::-1] / island.grid.spacing_m).T)
    reach = min(round(way.ease_m / max(way.length_m, 1) * (len(ground) - 1)), len(ground) - 1)
    weights = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(ground, reach, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")


def _samples_near(line: Array, reach_m: float, grid: Grid, progress: Progress) -> tuple[Array, Array, Array, Array]:
    """The rows and columns within reach of a line; how far each is from it, and where along it."""
    found = [(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))]
    for first, run in track_progress(list(split_line(line)), "Laying the path", progress):
        (left, top) = (run.min(0) - reach_m) // grid.spacing_m
        (right, bottom) = (run.max(0) + reach_m) // grid.spacing_m + 1
        if not (rect := Rect(*map(int, (top, left, bottom, right))).clipped(grid.rect)).is_empty:
            rows, columns = np.mgrid[rect.slices].reshape(2, -1)
            away_m, along = nearest_on_line(run, columns * grid.spacing_m, rows * grid.spacing_m)
            near = away_m <= reach_m
            found.append(((rows * grid.columns + columns)[near], away_m[near], along[near] + first))
    codes, away_m, along = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((away_m, codes))
    nearest = order[np.unique(codes[order], return_index=True)[1]]
    rows, columns = np.divmod(codes[nearest], grid.columns)
    return rows, columns, away_m[nearest], along[nearest]
