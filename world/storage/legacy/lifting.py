"""Lifting the paths of formats 1 to 9 out of an island's layers, so that they become modifiers over a base.

The ground that results is the saved ground to the bit. What the paths do not account for goes into layers over them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.ids import with_distinct_ids
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.record import unused_name
from pyrelago.world.model.island import Island
from pyrelago.world.model.spared_plants import with_plants_shown
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.layers import MATERIAL_COVER, PAINTED_MATERIAL, SCULPTED, PaintLayer, SculptLayer
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.modifiers.stack import ModifierStack
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import outline_distances_m, outline_radii_m, part_table
from pyrelago.world.storage.legacy.covered import CLEARED_PLANT, Covered, CoveredReaders
from pyrelago.world.vegetation.plants import CHUNK_M, CLEARANCE_M, PACKED_PLANT, Plants, unpack_chunk

_Samples = tuple[Array, Array, Array]
"""The rows, the columns and the values of some samples."""


def with_paths_lifted(world: World, readers: CoveredReaders) -> World:
    """Return a world that has just been read, with the paths that its layers hold lifted out of them.

    Where a file that this needs is damaged, the island keeps its layers, and those paths are switched off. The error is
    noted in the world's provenance.
    """
    for island_id, own in readers.items():
        island = world.island_with_id(island_id)
        try:
            island = _lifted(world, island, own)
        except InputError as error:
            world.provenance.upgrade_errors.append(str(error))
            modifiers = (one.replace(enabled=False) if one.id in own else one for one in island.stack.modifiers)
            island = island.with_stack(island.stack.with_modifiers(modifiers))
        world = world.with_island(island)
    return world


def _lifted(world: World, saved: Island, readers: Mapping[str, Callable[[], Covered]]) -> Island:
    """Return an island with its old paths on top of any modifiers that it has, as it can after a merge."""
    paths = [(path, readers[path.id]()) for path in saved.paths.pathways if path.id in readers]
    others = tuple(one for one in saved.stack.modifiers if one.id not in readers)
    builder = _StackBuilder(saved)
    height, material = saved.base.height, saved.base.material
    levelled, painted = np.zeros((2, *saved.grid.shape), np.bool_)
    """The samples that the paths above have changed."""
    for path, covered in reversed(paths):
        samples = covered.samples[: len(covered.samples) if path.level else 0]
        rows, columns = _positions(samples, saved)
        since_m = height.at(rows, columns).astype(float) - samples["laid_m"]
        is_buried = (since_m != 0) & levelled[rows, columns]
        builder.add_sculpting(path.name, [(rows[is_buried], columns[is_buried], since_m[is_buried])], 0)
        height = height.write_samples(rows, columns, samples["old_m"])
        levelled[rows, columns] = True

        samples = covered.samples[covered.samples["old"] != covered.samples["laid"]]
        rows, columns = _positions(samples, saved)
        shown = material.at(rows, columns)
        is_buried = (shown != samples["laid"]) & painted[rows, columns]
        builder.add_paint(path.name, [(rows[is_buried], columns[is_buried], shown[is_buried])], 0)
        material = material.write_samples(rows, columns, samples["old"])
        painted[rows, columns] = True
        builder.modifiers.insert(0, path)

    bare = replace(saved, objects=IslandObjects()).with_layer(height).with_layer(material).with_stack(builder.stack)
    laid = world.with_island(bare.with_plants(Plants())).island_with_id(saved.id)
    top = len(builder.modifiers)
    builder.add_paint("paths", _differences(saved.base.material, laid.material, lambda wanted, _: wanted), top)
    builder.add_sculpting("paths", _differences(saved.base.height, laid.height, _rise_m), top)

    under_paths = sorted({key for path, _ in paths for key in path.hiding_effects()} & saved.base.plants.chunks.keys())
    standing = ((key, saved.base.plants.chunks[key].read()) for key in under_paths)
    stack = with_plants_shown(bare.with_stack(builder.stack), standing).stack
    cleared = np.concatenate([np.empty(0, CLEARED_PLANT), *(covered.plants for _, covered in paths)])
    plants = saved.base.plants.with_added(
        _hidden_plants(cleared, stack, part_table(saved.objects, world.prefabs).objects)
    )
    stack = ModifierStack((*others, *stack.modifiers), {**saved.stack.rasters, **stack.rasters})
    return replace(saved, base=replace(bare.base, plants=plants), stack=stack)


class _StackBuilder:
    """The old paths of an island, and the layers between and over them."""

    def __init__(self, island: Island) -> None:
        self._grid = island.grid
        self._made = list(island.stack.modifiers)
        self._rasters = ModifierStack()
        self.modifiers: list[Modifier] = []

    @property
    def stack(self) -> ModifierStack:
        return ModifierStack(tuple(self.modifiers), self._rasters.rasters)

    def add_sculpting(self, over: str, rises_m: Iterable[_Samples], index: int) -> None:
        """Put a sculpt layer at an index, unless it would be empty."""
        layer = Layer(SCULPTED, self._grid)
        for samples in rises_m:
            layer = layer.write_samples(*samples)
        self._add(SculptLayer, f"Sculpting over {over}", index, layer)

    def add_paint(self, over: str, materials: Iterable[_Samples], index: int) -> None:
        """Put a paint layer at an index, unless it would be empty."""
        cover, painted = Layer(MATERIAL_COVER, self._grid), Layer(PAINTED_MATERIAL, self._grid)
        for rows, columns, values in materials:
            cover = cover.write_samples(rows, columns, np.ones(len(rows)))
            painted = painted.write_samples(rows, columns, values)
        self._add(PaintLayer, f"Paint over {over}", index, cover, painted)

    def _add(self, kind: type[SculptLayer | PaintLayer], name: str, index: int, *rasters: Layer) -> None:
        if rasters[0].regions:
            named = kind(name=unused_name(name[:72], (one.name for one in self._made)))
            self._made = list(with_distinct_ids((*self._made, named)))
            self.modifiers.insert(index, self._made[-1])
            for raster in rasters:
                self._rasters = self._rasters.with_raster(self._made[-1], raster)


def _positions(samples: Array, island: Island) -> tuple[Array, Array]:
    """Return the rows and the columns of some `PATH_SAMPLE` records."""
    rows = samples["row"].astype(np.intp).clip(0, island.grid.rows - 1)
    columns = samples["column"].astype(np.intp).clip(0, island.grid.columns - 1)
    return rows, columns


def _rise_m(wanted_m: Array, own_m: Array) -> Array:
    return np.asarray(wanted_m.astype(float) - own_m)


def _differences(wanted: Layer, own: Layer, value: Callable[[Array, Array], Array]) -> Iterable[_Samples]:
    """Yield the samples in which two layers differ, with a value that is made from what each has there."""
    for key in sorted(wanted.changed_since(own)):
        rect = wanted.grid.region_rect(key)
        first, second = wanted.view(rect), own.view(rect)
        rows, columns = where = np.nonzero(first != second)
        yield rows + rect.top, columns + rect.left, value(first[where], second[where])


def _hidden_plants(cleared: Array, stack: ModifierStack, parts: Array) -> Iterable[tuple[TileKey, Array]]:
    """Yield, by chunk, the `CLEARED_PLANT`s to put back: those that a path hides, and that are under no object."""
    effects = defaultdict(list)
    for path in stack.modifiers:
        for key, effect in path.hiding_effects().items() if isinstance(path, Pathway) else ():
            effects[key].append(effect)
    shapes = parts["shape"]
    reach_m = outline_radii_m(shapes) + CLEARANCE_M + CHUNK_M / 2
    for key in sorted(effects.keys() & set(cleared[["row", "column"]].tolist())):
        in_chunk = (cleared["row"] == key[0]) & (cleared["column"] == key[1])
        records = cleared[in_chunk][list(PACKED_PLANT.names or ())].astype(PACKED_PLANT)
        plants = unpack_chunk(key, records)
        kept = np.logical_or.reduce([effect.hides(plants["x"], plants["z"]) for effect in effects[key]])
        z, x = ((index + 0.5) * CHUNK_M for index in key)
        for shape in shapes[(abs(shapes["x"] - x) <= reach_m) & (abs(shapes["z"] - z) <= reach_m)]:
            kept &= outline_distances_m(shape, plants["x"], plants["z"]) > CLEARANCE_M
        if kept.any():
            yield key, records[kept]
