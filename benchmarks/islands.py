"""The ground that the benchmarks burn."""

from functools import partial

import numpy as np

from pyrelago.world import Ignition, Scenario, Wind, World, flat_world
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.edits.brushes import paints
from pyrelago.world.edits.brushes.stroke import Brush, LayerStroke
from pyrelago.world.generate.auto_materials import assign_materials
from pyrelago.world.terrain.palette import material_index


def lit(x: float, z: float, speed_m_s: float = 0, bearing_deg: float = 0) -> Scenario:
    return Scenario(
        name="fire", ignitions=[Ignition(x=x, z=z)], wind=Wind(speed_m_s=speed_m_s, bearing_deg=bearing_deg)
    )


def painted_island() -> tuple[World, Scenario]:
    """2048² samples, all of them land: hills, five fuels, uneven flammability, firebreaks and combed wind."""
    world = flat_world(4096)
    island = world.island()
    random = np.random.default_rng(0)
    rect = island.grid.rect
    island = island.with_values(
        height=100 + 45 * noise_over_rect(rect, 300, seed=1, octaves=5),
        flammability=(0.85 + 0.4 * noise_over_rect(rect, 25, seed=2, octaves=3)).clip(0.3, 1),
    )
    island = assign_materials(island, world.palette)
    rock, grass = (
        partial(paints.paint_material, material_index(world.palette, name)) for name in ("rock", "dry-grass")
    )
    wander = [random.uniform(0, 4096, 2) + random.normal(0, 120, (5, 2)).cumsum(0) for _ in range(80)]
    strokes = [("material", rock, 14, path) for path in wander[:50]]
    strokes += [("wind", partial(paints.paint_wind, 10.0), 400, path) for path in wander[50:]]
    strokes += [("material", grass, 900, [(2048, 2048)])]
    for layer, paint, size_m, path in strokes:
        stroke = LayerStroke(island.layers[layer], Brush(size_m=size_m), paint)
        for place in path:
            stroke.move_to(*place)
            island = stroke.apply_to(island)
    scenario = lit(2048, 2048, 5, 70)
    return world.with_island(island).with_scenario(scenario), scenario


def time_to_span(arrival: np.ndarray, span_m: float) -> float:
    """When the burnt ground first measures this much both from west to east and from north to south."""
    return float(max(np.sort(arrival.min(axis))[round(span_m / 2)] for axis in (0, 1)))
