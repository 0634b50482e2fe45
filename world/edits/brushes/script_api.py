"""The brushes as functions for scripts.

A stroke is a list of `places`, each an (x, z) in the world's metres, or an (x, z, pressure) of a pen. It goes on
the base, unless `on` names a layer.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, WIND, layer_kind_named
from pyrelago.world.core.limits import MAX_HEIGHT_M, MAX_WIND_M_S
from pyrelago.world.edits.brushes import height_paints, paints
from pyrelago.world.edits.brushes.bucket import fill_patch, find_patch
from pyrelago.world.edits.brushes.erosion_paint import EROSION_MODES, ErosionPaint
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.named_layers import (
    brush_target,
    erase_layer,
    hole_stroke,
    layer_named,
    layers_for,
    new_layer,
)
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.brushes.plant_strokes import ErasePlantsStroke, PlantBrush, ScatterStroke
from pyrelago.world.edits.brushes.ramp import ramp_between
from pyrelago.world.edits.brushes.stroke import Brush, BrushStroke, BrushTarget, LayerStroke, PaintFunction
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import species_named
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import HOLES
from pyrelago.world.terrain.mask import Mask
from pyrelago.world.terrain.palette import material_index

Positions = Sequence[tuple[float, float]] | Sequence[tuple[float, float, float]]
_DEFAULT_SHAPE = height_paints.SculptShape()
_DEFAULT_BRUSH = Brush()
_ANYWHERE = Mask()
_RANGES = {FLAMMABILITY: (0, 1), WIND: (0, MAX_WIND_M_S), HEIGHT: (-MAX_HEIGHT_M, MAX_HEIGHT_M)}


def paint(
    world: World,
    layer: str,
    value: str | float | None,
    places: Positions,
    brush: Brush = _DEFAULT_BRUSH,
    *,
    on: str | None = None,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Return the world with a stroke painted on a layer.

    `value` is a material's name, a flammability, the speed of a wind that blows along the stroke, or a level height.
    None erases the named layer.
    """
    return _paint_layer(world, layer, _paint_function(world, layer, value), places, brush, on, mask, island)


def sculpt(
    world: World,
    how: str,
    places: Positions,
    brush: Brush = _DEFAULT_BRUSH,
    *,
    metres: float = 5.0,
    scale_m: float | None = None,
    step_m: float = _DEFAULT_SHAPE.step_m,
    sharpness: float = _DEFAULT_SHAPE.sharpness,
    talus_deg: float = _DEFAULT_SHAPE.talus_deg,
    heights_m: tuple[float, float] | None = None,
    seed: int = 0,
    on: str | None = None,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Return the world with the ground sculpted along a stroke.

    `how` is "raise", "lower" or "noise", by this many metres; "flatten", to this height; "smooth"; "terrace", in steps
    of `step_m`; or "ramp", between the `heights_m` at two places, which are by default the ground's. The largest bumps
    of noise are `scale_m` wide, by default a third of the brush. "hydraulic" cuts gullies that far apart, and "thermal"
    crumbles what is steeper than `talus_deg`. "erase" takes sculpting off a named layer.
    """
    scale_m = max(brush.size_m / 3, 1) if scale_m is None else scale_m
    shape = height_paints.SculptShape.create(scale_m=scale_m, step_m=step_m, sharpness=sharpness, talus_deg=talus_deg)
    modes = height_paints.sculpt_modes(_layer_value(world, "height", metres), seed, shape)
    modes |= {mode: ErosionPaint(mode, shape, seed) for mode in EROSION_MODES}
    modes["erase"] = erase_layer
    if how == "ramp":
        modes[how] = _ramp(world, places, heights_m)
    if how not in modes:
        raise InputError(f"There is no way to sculpt called {how!r}. There is {', '.join(modes)}, ramp.")
    return _paint_layer(world, "height", modes[how], places, brush, on, mask, island)


def fill(
    world: World,
    layer: str,
    value: str | float | None,
    place: tuple[float, float],
    *,
    on: str | None = None,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Return the world with the patch of one material at a position filled with a material or a flammability."""
    target = world.island(island)
    if layer_kind_named(layer) not in (MATERIAL, FLAMMABILITY):
        raise InputError(f"The {layer} cannot be filled. Fill material or flammability.")
    cell = target.grid.cell_at(*_check_positions([place])[0][:2])
    if cell is None:
        raise InputError(f"({place[0]:g}, {place[1]:g}) is not on {target.name!r}.")
    paint_function = _paint_function(world, layer, value)
    patch = find_patch(cell, IslandMask(mask, target.evaluated(), world.palette))
    return world.with_island(fill_patch(target, _target_on(target, layer, on), paint_function, patch))


def cut_holes(
    world: World,
    places: Positions,
    brush: Brush = _DEFAULT_BRUSH,
    *,
    fill_in: bool = False,
    on: str | None = None,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Return the world with holes cut along a stroke, or filled in. By default on the top layer, or a new one."""
    target = world.island(island)
    if on is None:
        layer = next(reversed(layers_for(target, HOLES)), None) or new_layer(target, HOLES)
    else:
        layer = layer_named(target, HOLES, on)
    stroke = hole_stroke(target, layer, brush, _mask_on(world, target, mask), fill_in=fill_in)
    return _run_stroke(world, stroke, places, island)


def scatter(
    world: World,
    mix: Mapping[str, float],
    places: Positions,
    brush: Brush = _DEFAULT_BRUSH,
    *,
    per_hectare: float = 120.0,
    variety: float = 30.0,
    seed: int = 0,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Return the world with plants scattered along a stroke. `mix` gives each species' share."""
    world, plant_mix = PlantMix.from_weights(world, mix)
    island_mask = IslandMask(mask, world.island(island).evaluated(), world.palette)
    plant_brush = PlantBrush.create(**dict(brush), per_hectare=per_hectare, variety=variety)
    return _run_stroke(
        world, ScatterStroke(island_mask, plant_brush, seed % 2**32, plant_mix, world.prefabs), places, island
    )


def erase_plants(
    world: World,
    places: Positions,
    brush: Brush = _DEFAULT_BRUSH,
    *,
    species: Sequence[str] | None = None,
    mask: Mask = _ANYWHERE,
    island: str | None = None,
) -> World:
    """Return the world without the plants of these species along a stroke, or without all if none are listed."""
    prototypes = None
    if species is not None:
        prototypes = np.array([index for name in species for index in species_named(world, name).prototype_indices])
    island_mask = _mask_on(world, world.island(island), mask)
    return _run_stroke(world, ErasePlantsStroke(island_mask, PlantBrush(**dict(brush)), 0, prototypes), places, island)


def _paint_function(world: World, layer: str, value: str | float | None) -> PaintFunction:
    kind = layer_kind_named(layer)
    if value is None:
        return erase_layer
    number = _layer_value(world, layer, value)
    if kind in (MATERIAL, FLAMMABILITY):
        return paints.SolidPaint(number)
    return partial(paints.paint_wind if kind is WIND else height_paints.flatten_height, number)


def _mask_on(world: World, island: Island, mask: Mask) -> IslandMask:
    """Bind a mask to an island. Its limits are held against the exact ground, which the console may have put off."""
    bound = IslandMask(mask, island, world.palette)
    return bound.on_ground(island.result.exact().ground()) if bound.has_limits else bound


def _target_on(island: Island, layer: str, on: str | None) -> BrushTarget:
    kind = layer_kind_named(layer)
    if on is None:
        return brush_target(island, kind, None)
    return brush_target(island.evaluated() if kind is HEIGHT else island, kind, layer_named(island, kind, on))


def _layer_value(world: World, layer: str, value: str | float) -> float:
    """Return the number that a layer stores for a user's value, or raise `InputError`."""
    if layer_kind_named(layer) is MATERIAL:
        return material_index(world.palette, str(value))
    low, high = _RANGES[layer_kind_named(layer)]
    if isinstance(value, str) or not low <= value <= high:
        raise InputError(f"The {layer} is {value!r}. It must be a number from {low:,g} to {high:,g}.")
    return value


def _ramp(world: World, places: Positions, heights_m: tuple[float, float] | None) -> PaintFunction:
    points = _check_positions(places)
    if len(points) != 2 or points[0][:2] == points[1][:2]:
        raise InputError("A ramp runs between two different places: [(x, z), (x, z)].")
    if heights_m is not None:
        if np.shape(heights_m) != (2,):
            raise InputError("A ramp's heights_m are two numbers, one for each of its ends.")
        heights_m = _layer_value(world, "height", heights_m[0]), _layer_value(world, "height", heights_m[1])
    start, end = ((point[0], point[1]) for point in points)
    return ramp_between(start, end, heights_m)


def _check_positions(places: Positions) -> list[list[float]]:
    try:
        points = np.asarray(places, float)
    except ValueError:
        points = np.zeros(0)
    if points.ndim != 2 or points.shape[1] not in (2, 3) or not np.isfinite(points).all():
        raise InputError("A stroke is a list of places, each two numbers: [(x, z), (x, z)].")
    if ((points[:, 2:] < 0) | (points[:, 2:] > 1)).any():
        raise InputError("A place's third number is a pen's pressure, from 0 to 1. A place has no height.")
    return list(points.tolist())


def _paint_layer(
    world: World,
    layer: str,
    paint_function: PaintFunction,
    places: Positions,
    brush: Brush,
    on: str | None,
    mask: Mask,
    island: str | None,
) -> World:
    target = world.island(island)
    stroke = LayerStroke(_target_on(target, layer, on), brush, paint_function, _mask_on(world, target, mask))
    return _run_stroke(world, stroke, places, island)


def _run_stroke(world: World, stroke: BrushStroke, places: Positions, island: str | None) -> World:
    points = _check_positions(places)
    target = world.island(island)
    touched = [other.name for other in world.islands if any(other.grid.cell_at(x, z) for x, z, *_ in points)]
    if island is None and touched and target.name not in touched:
        raise InputError(
            f"The stroke lies on {touched[0]!r}, and not on the home island, {target.name!r}. Give its island."
        )
    for point in points:
        stroke.move_to(*point)
    stroke.lift()
    return with_lines_on_ground(world.with_island(stroke.apply_to(target)), target)
