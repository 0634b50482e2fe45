"""The brushes, for scripts. A stroke is a list of places, each an (x, z) in the world's metres."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, WIND, layer_kind_named
from pyrelago.world.core.limits import MAX_HEIGHT_M, MAX_WIND_M_S
from pyrelago.world.edits.brushes import height_paints, paints
from pyrelago.world.edits.brushes.bucket import flood_fill
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.brushes.plant_strokes import ErasePlantsStroke, PlantBrush, ScatterStroke
from pyrelago.world.edits.brushes.stroke import Brush, BrushStroke, LayerStroke, PaintFunction
from pyrelago.world.model.species import species_named
from pyrelago.world.model.world import World
from pyrelago.world.terrain.mask import IslandMask, Mask
from pyrelago.world.terrain.palette import material_index

Positions = Sequence[tuple[float, float]]
_BRUSH = Brush()
_ANYWHERE = Mask()
_RANGES = {FLAMMABILITY: (0, 1), WIND: (0, MAX_WIND_M_S), HEIGHT: (-MAX_HEIGHT_M, MAX_HEIGHT_M)}


def paint(
    world: World,
    layer: str,
    value: str | float,
    places: Positions,
    brush: Brush = _BRUSH,
    *,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Paint a material by its name, a flammability, a wind of this speed along the stroke, or a level height."""
    lay = {
        MATERIAL: paints.paint_material,
        FLAMMABILITY: paints.paint_flammability,
        WIND: paints.paint_wind,
        HEIGHT: height_paints.flatten_height,
    }[layer_kind_named(layer)]
    return _paint_layer(world, layer, partial(lay, _layer_value(world, layer, value)), places, brush, mask, island)  # type: ignore[arg-type]


def sculpt(
    world: World,
    how: str,
    places: Positions,
    brush: Brush = _BRUSH,
    *,
    metres: float = 5.0,
    seed: int = 0,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """`raise`, `lower` or add `noise` by this many metres; `flatten` to this height; or `smooth`."""
    ways = height_paints.sculpt_modes(_layer_value(world, "height", metres), seed)
    if how not in ways:
        raise InputError(f"There is no way to sculpt called {how!r}. There is {', '.join(ways)}.")
    return _paint_layer(world, "height", ways[how], places, brush, mask, island)


def fill(
    world: World,
    layer: str,
    value: str | float,
    place: tuple[float, float],
    *,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Fill the patch of one material that is at a place, with a material or a flammability."""
    target = world.island(island)
    if layer_kind_named(layer) not in (MATERIAL, FLAMMABILITY):
        raise InputError(f"The {layer} cannot be filled. Fill material or flammability.")
    if (cell := target.grid.cell_at(*_check_positions([place])[0])) is None:
        raise InputError(f"({place[0]:g}, {place[1]:g}) is not on {target.name!r}.")
    filled = flood_fill(
        target.layers[layer], _layer_value(world, layer, value), cell, IslandMask(mask, target, world.palette)
    )
    return world.with_island(target.with_layer(filled))


def scatter(
    world: World,
    mix: Mapping[str, float],
    places: Positions,
    brush: Brush = _BRUSH,
    *,
    per_hectare: float = 120.0,
    variety: float = 30.0,
    seed: int = 0,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Scatter plants along a stroke. `mix` gives each species' share."""
    world, chosen = PlantMix.from_weights(world, mix)
    allowance = IslandMask(mask, world.island(island), world.palette)
    options = PlantBrush.create(**dict(brush), per_hectare=per_hectare, variety=variety)
    return _run_stroke(world, ScatterStroke(allowance, options, seed % 2**32, chosen, world.prefabs), places, island)


def erase_plants(
    world: World,
    places: Positions,
    brush: Brush = _BRUSH,
    *,
    species: Sequence[str] | None = None,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Remove these species along a stroke, or all."""
    numbers = (
        None
        if species is None
        else np.array([n for name in species for n in species_named(world, name).prototype_indices])
    )
    allowance = IslandMask(mask, world.island(island), world.palette)
    return _run_stroke(world, ErasePlantsStroke(allowance, PlantBrush(**dict(brush)), 0, numbers), places, island)


def _layer_value(world: World, layer: str, value: str | float) -> float:
    if layer_kind_named(layer) is MATERIAL:
        return material_index(world.palette, str(value))
    low, high = _RANGES[layer_kind_named(layer)]
    if isinstance(value, str) or not low <= value <= high:
        raise InputError(f"The {layer} is {value!r}. It must be a number from {low:,g} to {high:,g}.")
    return value


def _check_positions(places: Positions) -> list[list[float]]:
    try:
        points = np.asarray(places, float)
    except ValueError:
        points = np.zeros(0)
    if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
        raise InputError("A stroke is a list of places, each two numbers: [(x, z), (x, z)].")
    return list(points.tolist())


def _paint_layer(
    world: World, layer: str, lay: PaintFunction, places: Positions, brush: Brush, mask: Mask, island: str | None
) -> World:
    target = world.island(island)
    return _run_stroke(
        world, LayerStroke(target.layers[layer], brush, lay, IslandMask(mask, target, world.palette)), places, island
    )


def _run_stroke(world: World, stroke: BrushStroke, places: Positions, island: str | None) -> World:
    points = _check_positions(places)
    under = [one.name for one in world.islands if any(one.grid.cell_at(x, z) for x, z in points)]
    if island is None and under and (home := world.island().name) not in under:
        raise InputError(f"The stroke lies on {under[0]!r}, and not on the home island, {home!r}. Give its island.")
    for x, z in points:
        stroke.move_to(x, z)
    return world.with_island(stroke.apply_to(world.island(island)))
