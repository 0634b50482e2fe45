"""Where a source's flames are at a moment, and how intense they are."""

from pyrelago.fire.presentation.sources.records import (
    FIRST_GROUND_ID,
    GROUND,
    OBJECT,
    PLANT,
    Position,
)
from pyrelago.fire.solver.core.geometry import gap_in_height, gap_to_point, length
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.kernels.object_ignition import intensity
from pyrelago.world.core.jit import inlined, routine

_FLAME_DEPTH_M = 7.0
_DEPTH_PER_METRE = 1.2
"""A plant is burnt away at a height once the flames have climbed past it by the depth, plus this much for each metre
of that height. scorch.glsl has the same rule."""


@inlined
def source_intensity(source: Struct, time_s: float) -> float:
    """Return a source's intensity at a time, from 0 to 1."""
    return intensity(source, source, time_s)


@inlined
def _fall_progress(source: Struct, time_s: float) -> float:
    """Return how far an object has collapsed, from 0 while it stands to 1 once it is a heap."""
    if time_s <= source["fell_s"]:
        return 0.0
    if time_s >= source["down_s"]:
        return 1.0
    return float((time_s - source["fell_s"]) / (source["down_s"] - source["fell_s"]))


@routine
def flame_extent(source: Struct, time_s: float) -> tuple[int, float, float, float]:
    """Return a source's kind of fire, the bottom and top of its burning part, and its flames' height.

    The bottom and top are heights above the source's ground.
    """
    shape = source["shape"]
    if source["id"] < FIRST_GROUND_ID:
        fallen = _fall_progress(source, time_s)
        top_m = shape["top"] + (source["heap_m"] - shape["top"]) * fallen**2
        return OBJECT, shape["bottom"] * (1.0 - fallen**2), top_m, source["flame_m"] * (1.0 - 0.3 * fallen)
    climbed_m = source["climb_m_s"] * (time_s - source["arrival_s"])
    burnt_m = max(climbed_m - _FLAME_DEPTH_M, 0.0) / (1.0 + _DEPTH_PER_METRE)
    if burnt_m >= source["plant_m"]:
        return GROUND, 0.0, 0.0, source["flame_m"]
    top_m = min(climbed_m, source["plant_m"])
    return PLANT, burnt_m, top_m, max(source["flame_m"], 0.5 * (top_m - burnt_m))


@inlined
def distance_to_source(source: Struct, bottom_m: float, top_m: float, position: Position) -> float:
    """Return the distance from a position to a source's outline, between two heights above its ground."""
    above_m = position[1] - source["ground_m"]
    return length(
        gap_to_point(source["shape"], position[0], position[2]), gap_in_height(bottom_m, top_m, above_m, above_m)
    )


@inlined
def bounding_radius_m(source: Struct) -> float:
    """Return a horizontal distance from a source's centre that its outline never passes."""
    shape = source["shape"]
    return float(shape["half_x"] + shape["half_z"] + shape["radius"])
